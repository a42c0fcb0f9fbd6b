"""Every possible play, against the oracle and the published counts."""

from collections import Counter
from itertools import combinations_with_replacement
from math import comb, prod

import numpy as np
import pytest

import dossim
from simulator.cards import MAX_NEW_CARDS, all_cards
from simulator.engine.state import MAX_MOVES
from simulator.rules.new_cards import NUMBER
from simulator.running.positions import set_position
from tests import oracle
from tests.oracle.moves import height

OFFICIAL = dossim.Rules().to_dict()
OFFICIAL_CARDS = oracle.in_order(set(oracle.deck(OFFICIAL)))
EVERY_OPERATION = "sum+difference+product+quotient"


def legal(hand, row, **options):
    found = dossim.legal_matches(hand=hand, row=row, rules=dossim.Rules(**options))
    return [oracle.Move(match.on, tuple(match.cards), match.bonus) for match in found]


def check_every_play(cards, /, **options):
    """With three copies of each card in the hand and one in the row."""
    expected = oracle.matches(cards * 3, cards, OFFICIAL | options)
    assert legal(cards * 3, cards, **options) == sorted(expected, key=height)


def test_the_36_982_official_plays():
    found = legal(" ".join(OFFICIAL_CARDS * 2), " ".join(OFFICIAL_CARDS))
    kinds = Counter((len(match.cards), match.bonus) for match in found)
    assert kinds == {(1, False): 336, (1, True): 121, (2, False): 5_076, (2, True): 456}
    assert len(OFFICIAL_CARDS) * (41 + 861) - len(found) == 30_993
    check_every_play(OFFICIAL_CARDS)


@pytest.mark.parametrize("colour_bonus", ["both", "single", "double", "off"])
@pytest.mark.parametrize("double_match", ["sum", "difference", "either", "off"])
def test_every_play_with_coloured_twos_in_every_mode(double_match, colour_bonus):
    cards = list(oracle.cards_of(OFFICIAL).values())
    check_every_play(cards, double_match=double_match, colour_bonus=colour_bonus)


@pytest.mark.parametrize(
    "options",
    [
        {"double_match": "product", "single_match": "off"},
        {"double_match": "quotient", "single_match": "number-or-colour"},
        {"double_match": EVERY_OPERATION, "triple_match": True, "colour_bonus": "double"},
    ],
    ids=str,
)
def test_every_play_in_two_colours_with_new_cards(options):
    new = [{"name": "Zero", "number": 0}, {"name": "Swap", "wild": True}]
    options = options | {"cards": [*new, {"name": "Dozen", "number": 12}]}
    cards = [card for card in oracle.cards_of(OFFICIAL | options).values() if card[0] in "RYW"]
    check_every_play(cards, **options)


def count_triples(new_numbers):
    """For each row of numbers that some new kinds may have, count the triples that involve all."""
    new = range(12, 12 + len(new_numbers[0]))
    cards = np.array([4] * 11 + [1] + [4] * len(new))
    box = ([*range(1, 11), 1, 2], [*range(1, 11), 10, 2])  # The least and most, by rank.
    least, most = (np.array([[*ends, *row] for row in new_numbers], np.int8) for ends in box)
    total = np.zeros(len(new_numbers), int)
    for three in combinations_with_replacement(range(len(cards)), 3):
        ways = prod(comb(cards[rank] + n - 1, n) for rank, n in Counter(three).items())
        centres = [rank for rank in range(len(cards)) if {*new} <= {*three, rank}]
        low, high = (each[:, three].sum(axis=1, keepdims=True) for each in (least, most))
        total += ways * (((low <= most[:, centres]) & (least[:, centres] <= high)) @ cards[centres])
    return total


def test_the_list_of_moves_has_room_for_every_match_under_any_rules():
    """A triple involves at most four new kinds, so it is enough to try every four numbers.

    A new kind that is wild or has no number gives fewer triples than one of these.
    """
    most = 0
    for kinds in range(5):
        triples = count_triples([*combinations_with_replacement(range(NUMBER.high + 1), kinds)])
        assert triples.argmax() == 0  # Zeros give the most.
        most += comb(MAX_NEW_CARDS, kinds) * triples[0]
    zeros = [{"name": f"New{at}", "number": 0} for at in range(MAX_NEW_CARDS)]
    rules = dossim.Rules(cards=zeros, triple_match=True, single_match="off", double_match="off")
    cards = all_cards(rules.cards)
    assert most + len(cards) * (len(cards) + comb(len(cards) + 1, 2)) <= MAX_MOVES
    _, (_, *listed) = set_position(rules, cards * 3, cards)
    assert len(listed) == most


@pytest.mark.parametrize(
    ("centre", "played", "result"),
    [
        ("R7", "B7", "match"),
        ("R7", "R3 R4", "bonus"),
        ("R7", "R5 W2", "bonus"),
        ("R7", "R3 B4", "match"),
        ("R4", "W2 W2", "bonus"),
        ("G#", "G4 G6", "bonus"),
        ("G#", "W2", "bonus"),
        ("W2", "W2", "bonus"),
        ("W2", "Y#", "bonus"),
        ("W2", "R1 R1", "bonus"),
        ("W2", "R1 G1", "match"),
        ("R1", "R# R#", None),
        ("R3", "R10 R#", None),
        ("G#", "G5 G6", None),
    ],
)
def test_the_examples_in_the_rules(centre, played, result):
    results = {m.cards: "bonus" if m.bonus else "match" for m in legal(played, centre)}
    assert results.get(tuple(played.split())) == result


def test_a_card_does_not_pair_with_itself_and_copies_add_no_matches():
    assert legal("R4", "R8") == []
    assert legal("R4 R4 R4 R4 R4", "R8 R8") == [("R8", ("R4", "R4"), True)]
