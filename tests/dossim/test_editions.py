"""What a rule file says of who it is for, and the cards to print."""

import re
import shlex
from collections import Counter
from pathlib import Path

import pytest

import dossim
from dossim.execution.identity import options_of
from dossim.kinds import STUDIES
from dossim.studies import plan_study
from dossim.studies.seating import usual_size, usual_sizes
from reports.sheet.faces import face_of, initials_of
from reports.views.html import render_brief
from simulator.cards import card_name, parse_cards
from simulator.rules.deck import deck_of
from simulator.rules.files import load_rules
from simulator.rules.options import Rules, differences
from strategies.players import Roster
from tests.commands import essence, interrupt, invoke
from tests.reports.synthetic import checked_analysis

pytestmark = pytest.mark.usefixtures("in_empty_folder")

SHOWDOWN = Path(__file__).parents[2] / "examples" / "rules" / "showdown.toml"
PLAIN = 'target_score = 60\n[[cards]]\nname = "Joker"\nwild = true\n'
EDITION = f'players = "3..5"\nages = "8+"\nabout = "For <us>."\n{PLAIN}text = "Ha ha."\n'
DESCRIPTION = ((3, 4, 5), "8+", "For <us>.", "Ha ha.")
QUICK = {"games": 300, "seed": 1, "report": False}


def written(text, name="ours.toml"):
    Path(name).write_text(text, "utf-8")
    return name


def description_of(rules):
    return rules.players, rules.ages, rules.about, rules.cards[0].text


@pytest.mark.parametrize("typed", ['"3..5"', "3..5", '"3-5"', "3 to 5", "[5, 3, 4]", '"3, 4..5"'])
def test_a_range_may_be_written_in_several_ways(typed):
    assert load_rules(written(f"players = {typed}")).players == (3, 4, 5)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('players = "5..3"', "a range such as"),
        ("players = 11", "from 2 to 10"),
        ("players = []", "from 2 to 10"),
        ('players = "4..6"\nteam_size = 2', r"5 players do not make .* \[4, 6, 8, 10\]"),
        ('players = "2..4"\nhand_size = 30', "too small to deal 4 hands"),
        (f'ages = "{"x" * 21}"', "20 characters"),
        (f'about = "{"x" * 301}"', "300 characters"),
    ],
)
def test_a_bad_description_is_refused_with_its_line(line, cause):
    with pytest.raises(dossim.InputError, match=f"ours.toml.*2.*{cause}"):
        load_rules(written(f"# Ours\n{line}"))


@pytest.mark.parametrize("changes", [{}, {"colours": 1}, {"decks": 2, "hand_size": 30}])
def test_the_sizes_that_can_be_dealt_follow_the_deck(changes):
    rules = load_rules(SHOWDOWN).replace(**changes)
    most = (len(deck_of(rules)) - rules.row_size) // rules.hand_size
    assert rules.table_sizes == list(range(2, min(most, 10) + 1))


def test_a_description_changes_no_game():
    plain, described = load_rules(written(PLAIN)), load_rules(written(EDITION))
    assert (plain, hash(plain), plain.to_dict()) == (
        described,
        hash(described),
        described.to_dict(),
    )
    assert differences(plain, described) == {}
    assert differences(Rules(), plain) == differences(Rules(), described)
    learner = Roster().player("learner")
    jobs = (
        learner.strategy.training_job(learner.parameters, each, 3) for each in (plain, described)
    )
    assert len({job.key for job in jobs}) == 1
    games = [dossim.replay(["casual"] * 3, rules=each, seed=1) for each in (plain, described)]
    assert list(games[0]) == list(games[1])


def test_a_description_is_inherited_and_printed_again():
    written(EDITION)
    assert description_of(load_rules(written('extends = "ours.toml"', "b.toml"))) == DESCRIPTION
    printed = invoke("rules", "ours.toml", "--set", "hand_size=5")
    assert description_of(load_rules(written(printed, "c.toml"))) == DESCRIPTION
    printed = invoke("rules", "ours.toml", "--set", "team_size=2")
    assert load_rules(written(printed, "c.toml")).players == (4,)
    assert 'text = "Ho"' in invoke("rules", "ours.toml", "--set", "cards.Joker.text=Ho")


def test_studies_keep_to_the_range():
    few, many = Rules(players="2..3"), Rules(players="5..10")
    assert [usual_size(4, [each]) for each in (few, many, Rules())] == [3, 5, 4]
    assert usual_sizes([2, 3, 4], [many, few]) == [5, 7, 10]
    assert usual_sizes([2, 3, 4], [Rules(), many, few]) == [2, 6, 10]
    assert usual_sizes([2, 3, 4], [many, Rules(team_size=2)]) == [6, 8, 10]


@pytest.mark.parametrize(
    ("kind", "given", "size"),
    [
        ("run", {}, 5),
        ("tournament", {}, 5),
        ("sweep", {"settings": "hand_size=5,6"}, 5),
        ("sweep", {"settings": "team_size=1,2"}, 6),
        ("sweep", {"settings": "hand_size=5,6", "play": ["child", "casual"]}, 2),
        ("design", {"settings": "team_size=1,2", "want": "minutes=..9"}, 6),
    ],
)
def test_a_study_of_one_table_takes_the_nearest_size(kind, given, size):
    planned = plan_study(STUDIES[kind], Roster(), given | {"rules": Rules(players="5..6")})
    assert {len(table.players) for table in planned.plan.tables} == {size}


def test_a_comparison_plays_the_range_and_its_brief_says_who_it_is_for():
    result = dossim.compare(written(EDITION), play="casual", skilled="greedy", out="out", **QUICK)
    saved = dossim.load("out")
    assert saved._study.arguments["table_sizes"] == [3, 4, 5]
    assert (
        "For 3 to 5 players, ages 8+. For &lt;us&gt;."
        in render_brief(saved._analysis.brief).decode()
    )
    again = plan_study(STUDIES["compare"], Roster(), options_of(saved._study) | {"seed": 1})
    assert again.study.arguments == result._study.arguments
    assert "--players 3,4,5" in saved._study.output["command"]


def test_a_design_meets_its_targets_at_every_size_of_the_range():
    settings, want = "target_score=40..200:40", "rounds_per_game=1.6..8.5"
    result = dossim.design(settings, want=want, rules=written(EDITION), out="out", **QUICK)
    found = result.to_dict()
    swept = dossim.sweep(
        [settings, "players=3..5"], want=want, rules="ours.toml", skilled="greedy", **QUICK
    )
    met = Counter(each["target_score"] for each in swept.to_dict()["want"]["surely"])
    best = {each["changes"]["target_score"] for each in found["best"]}
    assert best == {score for score in met if met[score] == 3} and set() < best < set(met)
    assert [each["players"] for each in found["best"][0]["targets"]] == [3, 4, 5]
    assert [each["table_size"] for each in found["best"][0]["sizes"]] == [3, 4, 5]
    assert "for 3, 4 and 5 players" in result.findings[0]
    assert description_of(load_rules("out/1.toml")) == DESCRIPTION
    checked_analysis(result._study)
    invoke(*shlex.split(found["output"]["command"])[1:], "--out", "again", "--no-report")
    assert essence(dossim.load("again").to_dict())["best"] == essence(found)["best"]


@pytest.mark.parametrize("after", [2, 8])
def test_a_resumed_design_keeps_its_sizes_and_its_description(after):
    options = {"settings": "target_score=80,120", "want": "rounds_per_game=1.6..8.5"} | QUICK
    whole = dossim.design(**options, rules=written(EDITION)).to_dict()
    interrupt(dossim.design, **options, rules="ours.toml", out="out", workers=1, after=after)
    assert "has not finished" in " ".join(dossim.load("out").findings)
    Path("ours.toml").unlink()
    assert essence(dossim.resume("out", report=False).to_dict()) == essence(whole)
    assert description_of(load_rules("out/1.toml")) == DESCRIPTION


def test_a_batch_gives_a_design_several_sizes():
    study = 'kind = "design"\nsettings = "hand_size=5,7"\nwant = "minutes=..1"\ngames = 200'
    (result,) = dossim.batch(
        written(f"[[study]]\n{study}\nplayers = [2, 3]"), report=False
    ).values()
    assert [each["players"] for each in result.to_dict()["targets"]] == [2, 3]
    assert "with 2 players" in " ".join(result.findings)


def test_a_design_cannot_both_choose_a_size_and_suit_several():
    with pytest.raises(dossim.InputError, match="Keep one"):
        dossim.design("players=2..4", want="minutes=..9", table_size=[3, 4])


def test_a_design_cannot_vary_a_player_whom_its_smallest_table_lacks():
    with pytest.raises(dossim.InputError, match="count from 1 to 3"):
        dossim.design("4.slip=0,0.5", want="minutes=..9", rules=written(EDITION))


def printed_cards(rules, **options):
    page = dossim.card_sheet("cards.html", rules, overwrite=True, **options).read_text("utf-8")
    return Counter(re.findall('data-card="(.*?)"', page)), page


def test_the_cards_to_make_are_those_that_the_box_lacks():
    numbers = [4, 1, 3, 3, 3, 2, 2, 2, 2, 0]
    rules = Rules(colours=2, number_copies=numbers, cards=[{"name": "Joker", "wild": True}])
    cards, page = printed_cards(rules)
    assert cards == {"R1": 1, "G1": 1, "R2": 1, "G2": 1, "W-Joker": 2}
    assert "Every blue and yellow card." in page and "4 cards numbered 10" in page
    deck = Counter(card_name(card, rules.cards) for card in deck_of(rules))
    assert printed_cards(rules, all=True)[0] == deck
    assert "No card has to be made" in printed_cards(None)[1]


def test_a_card_has_its_text_or_else_its_effects_and_answers():
    def words(name, rules):
        (card,) = parse_cards(name, rules.cards)
        return " ".join(" ".join(each) for each in face_of(card, rules).rule).strip()

    showdown = load_rules(SHOWDOWN)
    assert re.search("draws 2 cards.*Answer.*2 cards added", words("R-DrawTwo", showdown))
    assert "swaps hands" in words("G7", showdown) and not words("G8", showdown)
    assert words("W-Joker", load_rules(written(EDITION))) == "Ha ha."


def test_no_two_cards_share_their_initials():
    names = ["Skip", "Skin", "Sk", "S", "S 1", "Draw Two", "DrawTen"]
    signs = initials_of(Rules(cards=[{"name": name} for name in names]).cards)
    assert list(signs.values()) == ["Sk", "Si", "S*", "S*2", "S*3", "DT", "Dr"]


@pytest.mark.parametrize(
    "flags", ["--cards kept.html", "--cards kept.html --sheet new.html", "--all", "--cards a.pdf",
              "--cards new.html --sheet new.html"]
)  # fmt: skip
def test_a_refusal_to_print_writes_nothing(flags):
    written("mine", "kept.html")
    with pytest.raises(dossim.InputError):
        invoke("rules", "official", *flags.split())
    assert [(each.name, each.read_text()) for each in Path().iterdir()] == [("kept.html", "mine")]
