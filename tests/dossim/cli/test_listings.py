"""The commands that list and print strategies and rules, and the manual's lists."""

import json
import re
from dataclasses import fields

import pytest

import dossim
from simulator.cards import NewCard
from simulator.rules.answers import Answer
from simulator.rules.effects import Effect
from simulator.rules.files import load_rules
from simulator.rules.options import OPTIONS, PRESETS
from strategies.builtin.catalogue import LEARNERS, NAMES
from strategies.builtin.fixed import HEURISTICS
from strategies.features.vocabulary import glossary
from strategies.settings import TRAITS
from tests.commands import HOUSE_RULES
from tests.strategies.playing import EXAMPLES, ROOT, command, play_of, plug_in, saved


def documented(heading):
    """The first table under a heading of the reference, by its first column."""
    page = (ROOT / "docs" / "strategies.md").read_text(encoding="utf-8")
    section = page.split(f"# {heading}\n")[1].split("\n#")[0]
    return dict(re.findall(r"^\| `(\S+)` \| (.*) \|$", section, re.MULTILINE))


@pytest.mark.parametrize("owner", ["move", "view"])
def test_the_manual_and_the_command_give_the_vocabulary(owner):
    assert documented(f"Words of `{owner}`") == glossary(owner)
    listed = json.loads(command("strategies", "--words", "--json"))
    assert listed[owner] == glossary(owner)


def test_the_manual_and_the_command_give_every_strategy_and_trait():
    assert list(documented("Built-in strategies")) == NAMES
    assert documented("Traits") == {name: trait.meaning for name, trait in TRAITS.items()}
    output = command("strategies")
    assert {*NAMES, *TRAITS, "release_at=2"} <= set(output.replace(",", " ").split())
    listed = json.loads(command("strategies", "--json"))["strategies"]
    assert [each["name"] for each in listed] == NAMES


@pytest.mark.parametrize("name", [name for name in NAMES if name not in LEARNERS])
def test_a_printed_strategy_plays_as_the_built_in_does(tmp_path, name):
    text = command("strategies", name)
    suffix = ".py" if name in HEURISTICS else ".toml"
    assert suffix in text.splitlines()[0]
    assert play_of(saved(tmp_path / f"copy{suffix}", text)) == play_of(name)


def test_expert_is_not_a_file():
    with pytest.raises(dossim.InputError, match="expert:rollouts="):
        command("strategies", "expert")


@pytest.mark.slow
def test_checking_a_file_plays_it(tmp_path):
    output = command("strategies", EXAMPLES / "strategies" / "careful.toml", "--json")
    [found] = json.loads(output)["strategies"]
    assert found["parameters"] == {"shed": 10, "follow_up": 10, "rule_1": -8}
    faulty = saved(tmp_path / "mine.py", plug_in("x = 1\nreturn x / move.points"))
    with pytest.raises(dossim.InputError, match="line 6: mine raised ZeroDivisionError"):
        command("strategies", faulty)


@pytest.mark.parametrize("name", PRESETS)
def test_printed_rules_read_back_the_same(tmp_path, name):
    text = command("rules", name, "--set", "hand_size=5")
    expected = dossim.Rules(**PRESETS[name].to_dict() | {"hand_size": 5})
    assert load_rules(saved(tmp_path / "house.toml", text)).to_dict() == expected.to_dict()


def test_the_list_of_rules():
    listed = json.loads(command("rules", "--json"))
    assert (list(listed["presets"]), list(listed["options"])) == (list(PRESETS), list(OPTIONS))
    assert {"hand_size=7", "team_size=1", "[[cards]]", "swap-hands"} <= set(
        command("rules").split()
    )
    for heading, entry in {"cards": NewCard, "effects": Effect, "answers": Answer}.items():
        assert listed[heading].keys() == {each.name.rstrip("_") for each in fields(entry)}
    assert {"[[answers]]", "cards_held", "pass-on"} <= set(command("rules").split())


def test_printed_cards_and_effects_read_back_the_same(tmp_path):
    file = saved(tmp_path / "house.toml", HOUSE_RULES)
    assert load_rules(saved(tmp_path / "copy.toml", command("rules", file))) == load_rules(file)
    assert dossim.Rules(**json.loads(command("rules", file, "--json"))) == load_rules(file)


def test_the_printed_examples_work_once_their_comment_signs_are_deleted(tmp_path):
    text = re.sub(r"(?m)^# (?=\[\[\w+]]$|\w+ = )", "", command("rules", "official"))
    rules = load_rules(saved(tmp_path / "house.toml", text))
    assert [each.name for each in rules.cards + rules.effects] == ["Skip", "Skip", "Seven swap"]
    assert [each.name for each in rules.answers] == ["Block"]


@pytest.mark.slow
def test_a_strategy_that_names_a_new_card_is_checked_with_one(tmp_path, caplog):
    file = saved(tmp_path / "mine.toml", "[weights]\nshed = 1\nplayed_Skip = 3\n")
    assert "without a fault" in command("strategies", file)
    assert "'skip'" in caplog.text
    party = EXAMPLES / "rules" / "party.toml"
    assert "without a fault" in command("strategies", file, "--rules", party)
    with pytest.raises(dossim.InputError, match="line 3: Unknown word 'played_skip'"):
        command("strategies", file, "--rules", "official")
