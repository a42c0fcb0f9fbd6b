import json

import pytest

import dossim
from tests.strategies.playing import command


def advice(hand, row, **options):
    moves = dossim.advise(hand, row, **{"rollouts": 300, "seed": 1} | options).to_dict()["moves"]
    return {move["text"]: move["wins_round"]["value"] for move in moves}


def test_going_out_is_best_and_certain():
    typed = "--hand", "red 3, 4R, b10", "--row", "r7 green 3", "--opponents", "1,5"
    output = command("advise", *typed, "--rollouts", "2k", "--json")
    best, *others = json.loads(output)["moves"]
    assert best["text"] == "Play R3 + R4 on R7 (colour bonus)"
    assert best["wins_round"]["value"] == 1
    assert {move["text"] for move in others} == {"Play R3 on G3", "Draw a card"}
    assert all(move["wins_round"]["high"] < best["wins_round"]["low"] for move in others)


def test_the_way_cards_are_typed_changes_nothing():
    plain = advice("R7 G# W2 B10", "R9 B7", opponents=[5, 3])
    assert (
        advice(["red 7", "green wild", "wild dos", "10B"], "9r, blue 7", opponents="5 3") == plain
    )


def test_the_moves_are_the_legal_ones():
    hand, row = "R3 R4 W2 G5 B#", "R7 G9"
    assert len(advice(hand, row)) == len(dossim.legal_matches(hand, row)) + 1
    assert "Draw a card" not in advice(hand, row, set="must_match=true")


def test_after_a_draw():
    position = {"hand": "B7 G9 Y1", "row": "R7 R9", "drawn": "G9"}
    assert set(advice(**position)) == {"Play B7 on R7", "Play G9 on R9", "Make no match"}
    assert set(advice(**position, rules="simplified")) == {"Play G9 on R9"}
    assert set(advice(**position, set="after_draw=none")) == {"Make no match"}


def test_lays():
    assert set(advice("B7 B7 W2", "R7 R9", lays=1)) == {"Lay B7", "Lay W2"}
    optional = advice("B7 W2", "R7 R9", lays=2, set="bonus_lay=optional")
    assert optional["Lay B7"] == optional["Lay W2"] == 1 > optional["Lay nothing"]
    after_a_draw = advice("B8 W2", "R7 R9", lays=1, drawn="W2", set="bonus_lay=optional")
    assert "Lay nothing" not in after_a_draw


def test_opponents_who_are_nearly_out_lower_the_chances():
    far, near = (advice("R7 B9 G10 Y8", "B7 R1", opponents=sizes) for sizes in ([12], [1, 1, 1]))
    assert far["Play R7 on B7"] > near["Play R7 on B7"] + 0.3


def test_discarded_cards_are_in_nobodys_hand():
    """With the other 9 discarded, the opponent can only hold the 5, and goes out on it."""
    deck = {"colours": 1, "number_copies": [0, 0, 0, 0, 2, 0, 1, 1, 2, 0], "hand_size": 1}
    rules = dossim.Rules(**deck, wild_number_copies=0, wild_dos_copies=0, after_draw="none")
    position = {"hand": "R7 R8 R9", "row": "R5", "opponents": 1, "lays": 1, "rules": rules}
    assert advice(**position, discards="R9")["Lay R7"] == 0 < advice(**position)["Lay R7"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hand": "R7 X9"}, "hand: Cannot read a card at 'x9'"),
        ({"hand": ""}, "The hand is empty"),
        ({"hand": "R7 R7", "row": "R7"}, "impossible: it shows 3 of R7, and the deck has 2"),
        ({"discards": "B9 B9"}, "impossible: it shows 3 of B9"),
        ({"row": "R2"}, "the deck has none. Did you mean Wild DOS"),
        ({"hand": "G#", "rules": "simplified"}, "it shows 1 of G#, and the deck has none"),
        ({"opponents": "60,60"}, "the opponents hold 120 cards, and only 104 are out of sight"),
        ({"opponents": "0"}, "hand size must be a whole number from 1"),
        ({"opponents": [1] * 10}, "9 opponents at most"),
        ({"drawn": "Y1"}, "the hand must include it"),
        ({"drawn": "R7", "lays": 2}, "makes no match owes one lay"),
        ({"drawn": "R7", "lays": 1, "rules": "simplified"}, "owes no lay"),
        ({"lays": 1, "rules": "no-colour-bonus"}, "these rules have no colour bonus"),
    ],
)
def test_an_impossible_position_is_named(options, message):
    with pytest.raises(dossim.InputError, match=message):
        advice(**{"hand": "R7 B9", "row": "G7 Y5"} | options)
