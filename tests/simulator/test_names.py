"""A known name in the wrong place is told where it goes, in words for where the user is."""

import subprocess
import sys
from pathlib import Path

import pytest

import dossim
from dossim.cli.hints import ACTIONS_FOR, RULES_FOR, hint_table
from simulator.names import close_names, hints_for, writing_in
from simulator.rules.changes import read_changes
from simulator.rules.effects import ACTIONS
from simulator.rules.options import MEANINGS

pytestmark = pytest.mark.usefixtures("in_empty_folder")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": ["first-out", "greedy"]}, 'is a rule set: .* rules="first-out"'),
        ({"players": ["greedy:hand_size=5", "greedy"]}, 'is a rule: .* set="hand_size=5"'),
        ({"hand_size": 5}, 'hand_size is a rule: .* set="hand_size='),
        ({"rules": "planner"}, 'planner is a built-in strategy: .* play="planner"'),
        ({"set": "slip=0.1"}, "slip is a trait of a player: .* greedy:slip=0.1"),
        ({"set": "minutes=5"}, 'minutes is a metric.* want="minutes='),
        ({"set": "partners=2"}, 'set="team_size=2"'),
        ({"set": "swap=7"}, 'do = "swap-hands"'),
        ({"table_size": 3}, "table_size is an option of cards, sweep, design, tournament and tune"),
        ({"rules": "preset.toml"}, 'line 1: .* write extends = "simplified"'),
        ({"players": ["trait.toml", "greedy"]}, r"line 1: .* under \[traits\]"),
    ],
)
def test_a_misplaced_name_is_told_where_it_belongs_in_python(options, message):
    Path("preset.toml").write_text("simplified = true")
    Path("trait.toml").write_text("slip = 0.1")
    with pytest.raises(dossim.InputError, match=message) as caught:
        dossim.run(**options)
    assert "--" not in str(caught.value)


def test_a_name_with_two_meanings_is_told_both():
    with writing_in("toml_strategy"):
        rule, word = hints_for("color-bonus")
    assert "is a rule" in rule and "belongs to move" in word


def test_every_rule_that_a_hint_suggests_is_one():
    for _, setting in RULES_FOR.values():
        assert read_changes(setting)
    assert {action for _, action in ACTIONS_FOR.values()} <= ACTIONS.keys()


def test_every_sentence_can_be_filled_in():
    for sentence in (each for hint in hint_table() for each in hint.sentences.values()):
        assert "{" not in sentence.format(name="a", value="b", dossim="c")


def test_a_python_strategy_is_told_only_of_what_it_can_read():
    with writing_in("command"), writing_in("python_strategy"):
        assert hints_for("row_limit") == hints_for("seed") == []
        assert "view.rules.decks" in hints_for("decks")[0]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("wild_dos", ["wild_dos_copies", "wild_dos_points"]),
        ("number_of_wild_dos", ["wild_dos_copies", "wild_dos_points"]),
        ("wild_dos_count", ["wild_dos_copies"]),
        ("wild_dos_copys", ["wild_dos_copies"]),
        ("number_of_decks", ["decks"]),
        ("cards_dealt", ["hand_size"]),
        ("do", []),
        ("max_turns", ["turn_limit"]),
        ("max_rounds", ["round_limit"]),
        ("match_limit", ["max_matches"]),
        ("points_to_win", ["target_score"]),
        ("color", ["colours", "colour_bonus"]),
        ("handsize", ["hand_size"]),
        ("hnad_size", ["hand_size"]),
        ("dekcs", ["decks"]),
        ("number_of_players", []),
        ("", []),
    ],
)
def test_suggestions_go_by_words_and_then_by_letters(typed, meant):
    assert close_names(typed, MEANINGS, MEANINGS) == meant


def test_too_many_candidates_are_none():
    assert close_names("lay", [f"lay_{rank}" for rank in range(1, 11)], {}) == []


@pytest.mark.slow
def test_a_hint_does_not_depend_on_what_has_been_imported():
    code = "import dossim; dossim.Rules(slip=1)"
    failed = subprocess.run([sys.executable, "-c", code], text=True, capture_output=True)
    assert "slip is a trait" in failed.stderr
