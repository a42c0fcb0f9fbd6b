"""The alarm that good play breaks a game, which is judged against the baseline."""

import numpy as np
import pytest

import dossim
from reports.page import ReplayBlock
from simulator.rules.options import Rules
from tests.reports.synthetic import checked_analysis, grid_titled, study_of, table_of, tally_of

OFFICIAL = {"novice": (8, 12), "typical": (8, 12), "skilled": (4, 8)}  # Rounds, and turns in each.
SMASH = """
name = "Smash"
cards = [
    { name = "Smash", wild = true, copies = 4, points = 50 },
    { name = "Again", copies = 2 },
    { name = "Dump", copies = 1, points = 30 },
]
effects = [
    { when = "played", cards = ["Smash"], do = "draw", amount = 4, who = "fewest-cards" },
    { name = "Again", when = "played", cards = ["Again"], do = "play-again" },
    { when = "played", cards = ["Dump"], do = "lay", amount = 2 },
    { name = "Bounty", when = "row-cleared", do = "draw", who = "leader" },
]
"""


def warnings_when(changed, **options):
    """A variant under which some levels' games have other rounds and turns."""
    tables, sides = [], [Rules(), Rules(hand_size=8, **options)]
    for side, lengths in enumerate([OFFICIAL, OFFICIAL | changed]):
        for level, (rounds, turns) in lengths.items():
            played = 1 + np.random.default_rng(side).poisson(rounds - 1, 3000)
            tally = tally_of([[0]] * 3000, 4, played[:, None] * turns, rounds=played)
            tally["answers.given"][:, 0] = tally["game.rounds"] * (level == "skilled")
            tags = {"role": "main", "side": side, "table": level, "players": 4}
            tables.append(table_of(tally, [f"a ({n})" for n in range(4)], sides[side], **tags))
    notes = {"sides": [{"name": f"v{n}", "rules": each.to_dict()} for n, each in enumerate(sides)]}
    return checked_analysis(study_of("compare", tables, notes)).summary["warnings"]


def test_a_game_that_experts_end_in_a_round_or_two_comes_first_with_its_minutes():
    warning, *_ = warnings_when({"novice": (5, 12), "typical": (5, 12), "skilled": (1.5, 8)})
    assert warning == (
        "Good play breaks the game under “v1”: for 4 experts it is over in a round or two. It "
        "takes them 3.1 minutes instead of 8.4, and lasts 1.5 rounds; 4 a players take 14 minutes."
    )


@pytest.mark.parametrize(
    ("changed", "words"),
    [
        ({"skilled": (4, 40)}, "for 4 experts it drags far more"),
        (
            {"novice": (8, 60), "typical": (8, 15)},
            "The game breaks under “v1”: for 4 a players it drags",
        ),
        ({"typical": (3, 6)}, "shrinks far more"),
        (dict.fromkeys(OFFICIAL, (1.2, 12)), "over in a round or two"),
    ],
)
def test_one_kind_of_player_s_game_that_moves_far_more_raises_it(changed, words):
    (warning,) = warnings_when(changed)
    assert words in warning


@pytest.mark.parametrize(
    ("changed", "options"),
    [
        ({"novice": (2, 12), "typical": (2, 12), "skilled": (1.2, 8)}, {"target_score": 40}),
        (dict.fromkeys(OFFICIAL, (1, 12)), {"single_round": True}),
        (dict.fromkeys(OFFICIAL, (1.9, 12)), {"rounds": 2}),
        ({"novice": (8, 30), "typical": (8, 30), "skilled": (4, 22)}, {}),
        ({"novice": (8, 4), "typical": (8, 4), "skilled": (4, 3)}, {}),
    ],
)
def test_a_game_that_is_simply_shorter_or_longer_does_not(changed, options):
    assert warnings_when(changed, **options) == []


def test_an_alarm_names_an_answer_that_they_lean_on():
    effects = [{"name": "Skip", "when": "played", "do": "skip"}]
    answers = [{"name": "Nope", "to": ["Skip"], "with": [7], "do": "cancel"}]
    (warning,) = warnings_when({"skilled": (4, 40)}, effects=effects, answers=answers)[:1]
    assert "Experts use the answer “Nope” (when “Skip” is about to fall on a player" in warning


@pytest.mark.slow
def test_a_real_alarm_names_what_experts_lean_on_and_links_to_their_game(tmp_path):
    (tmp_path / "smash.toml").write_text(SMASH)
    result = dossim.compare(tmp_path / "smash.toml", table_sizes=4, games=400, seed=1)
    page = checked_analysis(result._study).page
    assert result.findings[0].startswith("Good play breaks the game under “Smash”: for 4 experts")
    assert "“Again”" in result.findings[0] and grid_titled(page, "What 4 experts do differently")
    (game,) = (b for b in page.blocks if isinstance(b, ReplayBlock) and b.anchor)
    assert game.anchor in dict(page.warnings[0].pieces).values()
    assert sum(event["event"] == "deal" for event in game.replay.events) <= 2
    assert game.replay.events[0]["seating"][0].startswith("learner")
