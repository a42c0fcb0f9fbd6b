"""Card notation."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.cards import BOX_CARDS, NewCard, all_cards, card_name, parse_cards
from simulator.errors import InputError
from tests.refusals import unless_refused

NEW = (NewCard("Skip", 2, 20), NewCard("Swap", 2, 20, wild=True), NewCard("Skip2", 2, 0, number=0))


def names(typed, new_cards=()):
    return " ".join(card_name(card, new_cards) for card in parse_cards(typed, new_cards))


@pytest.mark.parametrize(
    ("typed", "cards"),
    [
        ("r7 B10", "R7 B10"),
        ("red 7, Wild DOS; green wild #", "R7 W2 G#"),
        ("7R 10 blue #y", "R7 B10 Y#"),
        (["R7", "w2"], "R7 W2"),
        ("red wild dos", "W2"),
        ("R7 blue wild 2 wild green dos", "R7 W2 W2"),
        ("red wild, dos", "R# W2"),
        ("red wild wild dos, red # dos", "R# W2 R# W2"),
        ("wild dos red 7", "W2 R7"),
        ("wild red 2 green", "R# G2"),
        ("green wild number", "G#"),
        ("", ""),
    ],
)
def test_cards_are_read_as_people_type_them(typed, cards):
    assert names(typed) == cards


@pytest.mark.parametrize("typed", ["R11", "R0", "P7", "7", "R7 purple", "W3", 7])
def test_what_is_not_a_card_is_refused_with_an_example(typed):
    with pytest.raises(InputError, match=r"such as '?R7"):
        parse_cards(typed)


def test_cards_sort_by_rank_and_then_colour():
    cards = parse_cards("R1 G1 B1 Y1 R2 Y10 R# Y# W2")
    assert cards == sorted(cards)


def test_every_name_reads_back():
    cards = all_cards(NEW)
    assert parse_cards([card_name(card, NEW) for card in cards], NEW) == cards
    assert len(cards) == len(BOX_CARDS) + 4 + 1 + 4


def test_new_cards_are_read_as_people_type_them_and_rank_above_wild_dos_as_declared():
    typed = "w2, r-skip yellow Skip swap W-Swap wild swap, rskip2"
    assert names(typed, NEW) == "W2 R-Skip Y-Skip W-Swap W-Swap W-Swap R-Skip2"
    assert parse_cards(typed, NEW) == sorted(parse_cards(typed, NEW))


@pytest.mark.parametrize("typed", ["Skip", "W-Skip", "R-Swap", "R-Hop"])
def test_a_new_card_needs_the_colour_and_the_name_that_its_rules_give(typed):
    with pytest.raises(InputError, match="as in R-Skip, W-Swap, R-Skip2"):
        parse_cards(typed, NEW)
    with pytest.raises(InputError, match="needs the rules that declare it"):
        parse_cards(typed)


PIECES = [*"rGbyw#0127 ,;-", "red", "wild", "dos", "10"]


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_any_text_gives_cards_or_an_input_error(text):
    if cards := unless_refused(parse_cards, text):
        assert set(cards) <= set(BOX_CARDS)
        assert parse_cards(names(text)) == cards
