"""Players, rules, cards and effects are called what the user called them, in any script."""

import re
import tomllib
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest

import dossim
from dossim.execution.identity import is_same_study
from dossim.kinds import STUDIES
from dossim.studies import plan_study
from simulator.cards import card_name, parse_cards
from simulator.config.values import Choice
from simulator.rules.files import load_rules
from simulator.rules.idle import idle_warnings
from strategies.players import Roster, read_players
from tests.commands import interrupt, invoke

PARTY = """
name = "Party"
target_score = 30
cards = [{ name = "Smash" }]
effects = [{ name = "Smash", when = "played", cards = ["Smash"], do = "draw" }]
"""
SIBLINGS = ["child:label=Elder", "child:label=Younger"]
SMALL = {"rules": "party.toml", "games": 20, "seed": 1}
NAMES = ["Đổi", "छोड़ें", "น้ำ", "건너뛰기"]  # Python's parser respells the Thai one.


@pytest.fixture(autouse=True)
def files(in_empty_folder):
    Path("party.toml").write_text(PARTY)
    Path("teen.toml").write_text("[weights]\nshed = 10\n")


def all_text(folder):
    """What a study wrote for people to read."""
    paths = (path for path in Path(folder).rglob("*") if path.suffix in (".html", ".csv", ".toml"))
    return "\n".join(path.read_text("utf-8") for path in paths)


def test_a_design_names_both_of_two_alike_players_and_the_effect():
    options = {"want": "turns_per_round=..99", "play": SIBLINGS, "set": "hand_size=5", **SMALL}
    dossim.design("effects.smash=on,off", out="out", **options)
    text = all_text("out")
    assert "Played by Elder and Younger" in text
    assert "The mistakes of Elder and Younger are" in text
    assert "Party with hand_size=5" in text
    assert "design effects.Smash=on,off" in text


def test_a_comparison_names_them_in_its_report_and_its_brief():
    options = {"play": SIBLINGS, "skilled": "tuned", "set": "hand_size=5", **SMALL}
    variants = ["effects.smash=off", {"effects.1.amount": 2}]
    result = dossim.compare(variants, out="out", **options)
    names = {row["variant"] for row in result.to_dict()["changes"]}
    assert names == {"effects.Smash=off", "effects.1.amount=2"}
    text = all_text("out")
    assert "compared with rules: Party with hand_size=5" in text
    assert "<small>Elder and Younger</small>" in text
    assert not re.search(r"Everyone plays as|effects\.\w+=false|official rules with", text)


def test_a_sweep_shows_an_effect_as_on_or_off_and_keeps_switches_in_its_data():
    settings = ["effects.smash=on,off", "hand_size=4,5"]
    result = dossim.sweep(settings, table_size=2, skilled="tuned", out="out", **SMALL)
    assert result.to_dict()["axes"][0] == {"key": "effects.Smash", "values": [True, False]}
    page = Path("out/report.html").read_text("utf-8")
    assert ">off<" in page
    assert not re.search(r"effects\.1|Smash=(true|false)", page)


def test_one_field_cannot_be_varied_under_two_names():
    with pytest.raises(dossim.InputError, match="varied twice"):
        dossim.sweep(["effects.1.amount=1,2", "effects.Smash.amount=1,2"], **SMALL)


def test_each_of_two_alike_players_is_warned_of():
    Path("odd.toml").write_text('[[rules]]\nwhen = "shed > 99"\nadd = 1\n')
    players = [f"odd.toml:head_start=5,label={name}" for name in ("Ann", "Bo", "Bo")]
    warnings = dossim.run(players, rules="first-out", games=20, seed=1).to_dict()["warnings"]
    subjects = [re.match(r"(.*?) (?:does|\(when)", each)[1] for each in warnings]
    assert subjects == [f"{w} of {n}" for w in ("The head start", "Rule 1") for n in ("Ann", "Bo")]


def test_changed_rules_keep_their_name_in_a_file_a_sheet_and_a_replay():
    changed, title = ["--set", "effects.smash=off"], "Party with effects.Smash=off"
    assert tomllib.loads(invoke("rules", "party.toml", *changed))["name"] == title
    invoke("rules", "party.toml", *changed, "--sheet", "sheet.html")
    invoke("replay", "greedy", "random", "--rules", "party.toml", *changed, "--html", "game.html")
    for file in ("sheet.html", "game.html"):
        assert title in Path(file).read_text("utf-8")


def test_changed_rules_keep_their_name_when_resumed():
    options = SMALL | {"set": "hand_size=5", "out": "out"}
    interrupt(dossim.run, ["greedy", "random"], after=0, **options)
    dossim.resume("out")
    assert "rules: Party with hand_size=5" in all_text("out")


def planned(kind, **options):
    options |= {"play": "greedy", "skilled": "tuned", "set": "hand_size=5", **SMALL}
    return plan_study(STUDIES[kind], Roster(), options).study


@pytest.mark.parametrize(("kind", "more"), [("sweep", {}), ("design", {"want": "minutes=..9"})])
def test_a_finished_search_that_numbered_its_effects_is_the_same_study(kind, more):
    wanted = planned(kind, settings="effects.Smash=on,off", **more)
    former = wanted.arguments | {"settings": ["effects.1=true,false"], "rules_name": None}
    saved = replace(wanted, arguments=former, complete=True)
    assert is_same_study(saved, wanted)
    assert not is_same_study(saved, planned(kind, settings="effects.Smash.amount=1,2", **more))


def test_so_is_a_finished_comparison():
    wanted = planned("compare", variants="effects.Smash=off")
    variants = [wanted.arguments["variants"][0] | {"name": "effects.1=false"}]
    saved = replace(wanted, arguments=wanted.arguments | {"variants": variants}, complete=True)
    assert is_same_study(saved, wanted)
    assert not is_same_study(saved, planned("compare", variants="effects.Smash.amount=2"))


def cards_played(player, **options):
    result = dossim.run([player, "greedy"], **SMALL | options)
    return result.to_dict()["effects"][0]["fired"]


def test_a_new_card_s_word_is_a_parameter():
    Path("shy.toml").write_text("[weights]\nshed = 10\nplayed_Smash = -100\n")
    shy = cards_played("teen.toml:played_Smash=-100")
    assert shy == cards_played("shy.toml") < cards_played("teen.toml")
    with pytest.raises(dossim.InputError, match="Did you mean 'played_Smash'"):
        cards_played("teen.toml:played_Smahs=-100")


def test_it_can_be_swept_and_designed():
    axis, options = "1.played_Smash=-100,0", {"play": ["teen.toml", "greedy"], **SMALL}
    assert len(dossim.sweep(axis, **options).to_dict()["cells"]) == 2
    assert dossim.design(axis, want="minutes=..99", **options).to_dict()["best"][0]["changes"] == {}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("forms", [("NFD", "NFC"), ("NFC", "NFD")])
def test_a_name_is_one_name_however_it_is_composed(name, forms):
    declared, typed = (unicodedata.normalize(form, name) for form in forms)
    Path("party.toml").write_text(PARTY.replace("Smash", declared), "utf-8")
    rules = load_rules("party.toml")
    assert rules.cards[0].name == rules.effects[0].name == name
    assert card_name(*parse_cards(f"red {typed}", rules.cards), rules.cards) == f"R-{name}"
    changes = {f"cards.{typed}.copies": 3, f"effects.{typed}.cards": f"[{typed},7]"}
    changed = rules.replace(**changes)
    assert (changed.cards[0].copies, changed.effects[0].cards) == (3, (name, 7))
    players = read_players([f"greedy:label={declared}", f"greedy:label={typed}"])
    assert [each.name for each in players] == [name, f"{name} (2)"]

    teen = Path("teen.toml").read_text()
    Path("weight.toml").write_text(f"{teen}played_{typed} = -100", "utf-8")
    Path("rule.toml").write_text(f'{teen}[[rules]]\nwhen = 1\nadd = "-100*played_{typed}"', "utf-8")
    shy = {*map(cards_played, ["weight.toml", "rule.toml", f"teen.toml:played_{typed}=-100"])}
    assert len(shy) == 1 and shy.pop() < cards_played("teen.toml")


def test_a_choice_may_be_typed_in_wide_letters():
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in "Played")
    assert Choice(("played", "laid")).convert(wide) == "played"


@pytest.mark.parametrize(
    ("cards", "options", "is_told"),
    [
        ([2], {}, True),
        (["R2"], {}, True),
        ([2, 7], {}, True),
        ([2, "W2"], {}, False),
        ([2], {"number_copies": [3] * 10}, False),
        ([2], {"wild_dos_copies": 0}, False),
    ],
)
def test_an_effect_on_2s_is_told_how_they_are_written(cards, options, is_told):
    rules = dossim.Rules(effects=[{"when": "played", "cards": cards, "do": "draw"}], **options)
    assert ('write "W2"' in " ".join(idle_warnings(rules, 4))) == is_told


@pytest.mark.parametrize(
    ("text", "encoding", "shown"),
    [
        ('# Été\nname = "Fête"', "cp1252", 'name = "Fête"'),
        ('name = "Правила дома"', "cp1251", 'name = "Ïðàâèëà äîìà"'),
        ('cards = [{name = "Été"}]\nname = "Zoë"', "cp1252", 'name = "Zoë"'),
        ("row_size = 3  # Été", "cp1252", None),
        ('name = "Правила дома"', "utf-8", None),
    ],
)
def test_a_file_that_is_not_unicode_shows_once_how_it_was_read(
    text, encoding, shown, caplog, tmp_path
):
    (tmp_path / "house.toml").write_text(f"{text}\nhand_size = 5\n", encoding)
    for _ in range(2):
        assert load_rules(tmp_path / "house.toml").hand_size == 5
    assert [re.search("gives '(.*)'", each)[1] for each in caplog.messages] == [shown] * bool(shown)


def test_variants_that_change_one_card_are_told_apart():
    variants = ["cards.Smash.copies=1", "cards.Smash.copies=4"]
    result = dossim.compare(variants, play="greedy", skilled="tuned", table_sizes=2, **SMALL)
    assert all(f"“{variant}”" in result._analysis.page.title for variant in variants)
    assert {text.partition(",")[0] for text in result.findings} >= {f"With “{v}”" for v in variants}
