"""How each sort of new card matches and scores, on a stacked pile."""

import pytest

from tests.simulator.engine.scripted import check_begins, events_of

SKIP, SWAP = {"name": "Skip"}, {"name": "Swap", "wild": True}
DOZEN, ZERO = {"name": "Dozen", "number": 12}, {"name": "Zero", "number": 0}
SEVEN = {"name": "Seven", "number": 7, "wild": True}
OUT = "B7 on R7, refill Y5, end, 0 out for"


@pytest.mark.parametrize(
    ("card", "deal", "expected"),
    [
        (SKIP, "R-Skip B10 | G1 G1 | R7 G9 | Y5", "R-Skip on R7, refill Y5, end"),
        (SKIP, "R3 B10 | G1 G1 | R-Skip G9 | Y5", "R3 on R-Skip, refill Y5, end"),
        (SKIP, "W2 B10 | G1 G1 | R-Skip G9 | Y5", "W2 on R-Skip, refill Y5, end"),
        (SKIP, "B-Skip B10 | G1 G1 | R-Skip G9 | Y5", "B-Skip on R-Skip, refill Y5, end"),
        (SKIP, "R-Skip B10 | G1 G1 | R-Skip G9 | Y5", "R-Skip on R-Skip, refill Y5, end"),
        (SKIP, "B-Skip B7 | G1 G1 | R7 G9 | Y5", "B7 on R7, refill Y5, end"),
        (SKIP, "B# B10 | G1 G1 | R-Skip G-Skip | Y5", "draw Y5, lay B#, end"),
        (SWAP, "W-Swap B10 | G1 G1 | R7 G9 | Y5", "W-Swap on G9, refill Y5, end"),
        (SWAP, "Y3 B10 | G1 G1 | W-Swap G9 | Y5", "B10 on W-Swap, refill Y5, end"),
        (DOZEN, "R5 R7 B10 | G1 G1 G1 | R-Dozen G9 | Y5", "R5+R7 on R-Dozen!"),
        (DOZEN, "G# | G1 | R-Dozen B-Dozen | Y5", "draw Y5, Y5+G# on B-Dozen"),
        (DOZEN, "G-Dozen | G1 | G# G9 | Y5", "draw Y5, Y5 on G#"),
        (ZERO, "R-Zero R7 | G1 G1 | R7 G9 | Y5", "R7+R-Zero on R7!"),
        (SEVEN, "W-Seven B10 | G1 G1 | R7 G9 | Y5", "W-Seven on R7!"),
        (SKIP, "B7 | G-Skip | R7 G9 | Y5", f"{OUT} 20 (20-0)"),
        (DOZEN, "B7 | G-Dozen | R7 G9 | Y5", f"{OUT} 12 (12-0)"),
        (DOZEN | {"points": 3}, "B7 | G-Dozen | R7 G9 | Y5", f"{OUT} 3 (3-0)"),
    ],
    ids=str,
)
def test_a_new_card_in_play(card, deal, expected):
    hand_size = len(deal.split("|")[0].split())
    check_begins(events_of(deal, cards=[card], hand_size=hand_size), expected)


def test_a_card_without_a_number_matches_even_where_singles_are_off():
    events = events_of(
        "R-Skip G9 | G1 G1 | R7 G9 | Y5", cards=[SKIP], hand_size=2, single_match="off"
    )
    check_begins(events, "R-Skip on R7, refill Y5, end")


@pytest.mark.parametrize(("item", "fires"), [("Seven", True), (7, True), ("red", False)])
def test_an_effect_knows_a_new_card_by_its_name_and_number(item, fires):
    effects = [{"when": "played", "cards": [item], "do": "count"}]
    events = events_of("W-Seven | G1 | R7 G9 | Y5", cards=[SEVEN], hand_size=1, effects=effects)
    check_begins(events, f"W-Seven on R7!, refill Y5, {'[count], ' * fires}end")
