"""A known name in the wrong place is told each of its homes, in words for where the user is."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from simulator.similarity import close_names

import dossim
from dossim.running.plans.kinds import kind_named
from dossim.running.plans.planning import plan_study
from simulator.names import homes_of, writing_in
from simulator.rules.options import MEANINGS
from strategies.players import Roster
from tests.source_copies import HOME, PACKAGES

pytestmark = pytest.mark.usefixtures("in_empty_folder")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": ["first-out", "greedy"]}, 'first-out is a rule set: pass rules="first-out"'),
        ({"players": ["greedy:hand_size=5", "greedy"]}, 'is a rule: pass set="hand_size=5"'),
        ({"hand_size": 5}, 'hand_size is a rule: pass set="hand_size='),
        ({"rules": "planner"}, r"planner is a built-in strategy: .* dossim\.run\("),
        ({"set": "slip=0.1"}, "slip is a trait of a player: .* greedy:slip=0.1"),
        ({"set": "hand_size=5..9"}, r'call dossim\.sweep\("hand_size=5\.\.9"\)'),
        ({"set": "swap=7"}, r'do = "swap-hands"\. In Python, pass rules=dossim\.Rules\(effects='),
        ({"players": ["greedy", "casual:cards=3..5"]}, r'\["2.cards=3..5"], play=\["greedy", "cas'),
        ({"table_size": 3}, "table_size is an option of sweep, design, tournament and tune"),
        ({"rules": "preset.toml"}, 'line 1: .* write extends = "simplified"'),
        ({"players": ["trait.toml", "greedy"]}, r"line 1: .* under \[traits\]"),
        ({"players": ["both.toml", "greedy"]}, "line 1: .* is a rule: .* belongs to move: "),
    ],
)
def test_a_misplaced_name_is_told_where_it_belongs_in_python(options, message):
    Path("both.toml").write_text("colour_bonus = 5")
    Path("preset.toml").write_text("simplified = true")
    Path("trait.toml").write_text("slip = 0.1")
    with pytest.raises(dossim.InputError, match=message) as caught:
        dossim.run(**options)
    assert "--" not in str(caught.value)


def test_looking_for_a_range_does_not_use_up_a_generator_of_players():
    planned = plan_study(kind_named("run"), Roster(), {"players": iter(["greedy", "random"])})
    assert planned.study.arguments["players"] == ["greedy", "random"]


def test_a_python_strategy_is_told_only_of_what_it_can_read():
    with writing_in("command"), writing_in("python_strategy"):
        assert homes_of("row_limit") == homes_of("seed") == []
        assert "view.rules.decks" in homes_of("decks")[0]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("wild_dos", ["wild_dos_copies", "wild_dos_points"]),
        ("number_of_wild_dos", ["wild_dos_copies", "wild_dos_points"]),
        ("wild_dos_count", ["wild_dos_copies"]),
        ("wild_dos_copys", ["wild_dos_copies"]),
        ("number_of_decks", ["decks"]),
        ("number_of_rounds", ["rounds"]),
        ("do", []),
        ("max_turns", ["turn_limit"]),
        ("max_rounds", ["round_limit"]),
        ("match_limit", ["max_matches"]),
        ("points_to_win", ["scoring", "target_score"]),
        ("color", ["colours", "colour_bonus"]),
        ("handsize", ["hand_size"]),
        ("hnad_size", ["hand_size"]),
        ("max_hand_size", []),
        ("deck_size", []),
        ("row_limit", []),
        ("number_of_players", []),
        ("", []),
    ],
)
def test_suggestions_go_by_meaning(typed, meant):
    assert close_names(typed, MEANINGS, MEANINGS) == meant


def test_too_many_candidates_are_none():
    assert close_names("lay", [f"lay_{rank}" for rank in range(1, 11)], {}) == []


@pytest.mark.slow
def test_a_look_up_finds_every_name_whatever_was_imported():
    declaring = {
        ".".join(path.relative_to(HOME).with_suffix("").parts)
        for package in PACKAGES
        for path in (HOME / package).rglob("*.py")
        if re.search(r"^ *declare_names\(", path.read_text("utf-8"), re.MULTILINE)
    }
    code = """
import sys, dossim
try:
    dossim.Rules(shed=1)
except dossim.InputError as error:
    print(error, *sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "shed belongs to move" in printed
    assert declaring and declaring <= set(printed.split())
