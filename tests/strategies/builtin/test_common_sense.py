"""`greedy`, and so `child` and `casual`, weigh what a move's effects plainly do."""

import pytest

import dossim
from tests.strategies.playing import EXAMPLES, first_turn

SMALL, LARGE = "Y1", "Y1 Y1 Y3 Y3 Y4 Y4 Y5 Y5"


def first_match(player, rival, options=None, hand="B7 B4 G10 G10 Y10", **effect):
    """What is played on a 7 and a 4, when 7s have the effect. With none, it would be the 7."""
    effects = [{"when": "played", "cards": [7], **effect}]
    rules = dossim.Rules(effects=effects, round_limit=1, max_matches=1, **options or {})
    players = [f"{player}cards={len(hand.split())}", f"random:cards={len(rival.split())}"]
    event = first_turn(players, f"{hand} | {rival} | R7 R4 | Y9 Y9", rules)[0]
    return event["cards"][0] if event["event"] == "match" else None


@pytest.mark.parametrize(
    "player", ["greedy:", "colour-first:", "casual:slip=0,", "child:slip=0,overlook=0,"]
)
@pytest.mark.parametrize("do", ["swap-hands", "pass-hands"])
def test_a_hand_is_given_up_only_for_a_smaller_one(player, do):
    assert first_match(player, SMALL, do=do) == "B7"
    assert first_match(player, LARGE, do=do) == "B4"


@pytest.mark.parametrize(
    ("effect", "options", "card"),
    [
        ({"do": "count"}, {}, "B7"),
        ({"do": "draw", "who": "me"}, {}, "B4"),
        ({"do": "skip", "who": "me"}, {}, "B4"),
        ({"do": "score", "who": "next"}, {}, "B4"),
        ({"do": "score", "who": "next"}, {"scoring": "own-hand"}, "B7"),
        ({"do": "score", "who": "me"}, {"scoring": "own-hand"}, "B4"),
        ({"do": "draw", "cards": [4]}, {}, "B4"),
        ({"do": "skip", "cards": [4]}, {}, "B4"),
        ({"do": "play-again", "cards": [4]}, {}, "B4"),
        ({"do": "lay", "cards": [4]}, {}, "B4"),
    ],
)
def test_an_effect_that_helps_is_sought_and_one_that_hurts_is_avoided(effect, options, card):
    assert first_match("greedy:", LARGE, options, **effect) == card


def test_it_draws_rather_than_take_a_large_hand_but_never_passes_up_going_out():
    assert first_match("greedy:", LARGE, hand="B7 G10", do="swap-hands") is None
    assert first_match("greedy:", LARGE, hand="B7", do="swap-hands") == "B7"
    assert first_match("greedy:", LARGE, hand="B7", do="score", who="next", amount=90) == "B7"


def test_the_party_edition_is_not_cut_short_by_foolish_swaps():
    result = dossim.run(["casual"] * 4, rules=EXAMPLES / "rules/party.toml", games=20_000, seed=1)
    assert 16 < result.to_dict()["metrics"]["minutes"]["value"] < 17.2
    assert not result.to_dict()["warnings"]
