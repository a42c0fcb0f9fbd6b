"""Card notation."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.cards import CARDS, card_name, parse_cards
from simulator.errors import InputError
from tests.refusals import unless_refused


def names(typed):
    return " ".join(map(card_name, parse_cards(typed)))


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
    assert parse_cards(map(card_name, CARDS)) == list(CARDS)


PIECES = [*"rGbyw#0127 ,;-", "red", "wild", "dos", "10"]


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_any_text_gives_cards_or_an_input_error(text):
    if cards := unless_refused(parse_cards, text):
        assert set(cards) <= set(CARDS)
        assert parse_cards(map(card_name, cards)) == cards
