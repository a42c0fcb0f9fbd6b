"""A known name in the wrong place is told each of its homes."""

from pathlib import Path

import pytest

import dossim

pytestmark = pytest.mark.usefixtures("in_empty_folder")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"players": ["first-out", "greedy"]}, "first-out is a rule set: give it with --rules"),
        ({"players": ["greedy:hand_size=5", "greedy"]}, "hand_size is a rule: type hand_size="),
        ({"rules": "planner"}, "planner is a built-in strategy"),
        ({"set": "slip=0.1"}, "slip is a trait of a player"),
        ({"set": "wild_dos=0"}, "wild_dos belongs to move.* Did you mean 'wild_dos_points'"),
        ({"players": ["both.toml", "greedy"]}, "line 1: .* is a rule: .* belongs to move: "),
    ],
)
def test_a_misplaced_name_is_told_where_it_belongs(options, message):
    Path("both.toml").write_text("colour_bonus = 5")
    with pytest.raises(dossim.InputError, match=message):
        dossim.run(**options)
