"""The shuffle is fair, and depends on the seed, the deal and the round alone."""

from collections import Counter
from itertools import permutations

import pytest
from scipy.stats import chisquare

import dossim
from simulator.cards import card_name
from simulator.rules.deck import deck_of

ONE_ROUND = dossim.Rules(single_round=True)


def deals(players, games, rules=ONE_ROUND):
    events = dossim.replay(players, games=games, seed=5, rules=rules)
    return [event for event in events if event["event"] == "deal"]


@pytest.fixture(scope="module")
def dealt():
    return [
        [*deal["hands"][0], *deal["hands"][1], *deal["row"]] for deal in deals(["greedy"] * 2, 4000)
    ]


def test_every_place_in_the_deal_gets_every_card_equally(dealt):
    deck = Counter(card_name(card, ()) for card in deck_of(ONE_ROUND))
    for place in range(16):
        seen = Counter(cards[place] for cards in dealt)
        expected = [len(dealt) * copies / deck.total() for copies in deck.values()]
        assert chisquare([seen[card] for card in deck], expected).pvalue > 0.001 / 16


def test_a_card_says_nothing_of_the_next_but_that_it_is_gone(dealt):
    deck = Counter(card_name(card, ())[0] for card in deck_of(ONE_ROUND))
    seen = Counter((cards[at][0], cards[at + 1][0]) for cards in dealt for at in range(0, 16, 2))
    chances = {(a, b): deck[a] * (deck[b] - (a == b)) / (108 * 107) for a in deck for b in deck}
    expected = [seen.total() * chance for chance in chances.values()]
    assert chisquare([seen[pair] for pair in chances], expected).pvalue > 0.001


def test_each_deal_is_played_from_every_seat_and_the_order_varies():
    names = ["greedy", "random", "blocker"]
    played = deals(names, 600)
    for first in range(0, 600, 3):
        one, *others = played[first : first + 3]
        for turned, other in enumerate(others, 1):
            assert other["hands"] == one["hands"]
            assert other["seating"] == one["seating"][turned:] + one["seating"][:turned]
    orders = Counter(tuple(deal["seating"]) for deal in played[::3])
    assert chisquare([orders[order] for order in permutations(names)]).pvalue > 0.001


def test_changing_a_strategy_leaves_every_round_s_shuffle_alone():
    five_rounds = dossim.Rules(round_limit=5, target_score=10_000)
    one, other = (deals(["greedy", name], 40, five_rounds) for name in ("random", "casual"))
    assert len(one) == 200
    assert [(deal["hands"], deal["row"]) for deal in one] == [(d["hands"], d["row"]) for d in other]
