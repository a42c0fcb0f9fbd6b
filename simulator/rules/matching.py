"""Which cards match which under a rule set, as arrays that are indexed by card or by rank."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from simulator.cards import (
    COLOUR_COUNT,
    FIRST_NEW_RANK,
    NewCard,
    all_cards,
    colours_of,
    first_card_of,
    numbers_of,
    rank_of,
)
from simulator.rules.options import ALLOWED, OPERATIONS, Rules

Flags = NDArray[np.bool_]
NUMBERS = range(21)  # All that a card can stand for.


@dataclass(frozen=True)
class Matching:
    """The part of a rule set that says what matches. Tables are cached by it."""

    single_match: str
    double_match: str
    triple_match: bool
    cards: tuple[NewCard, ...]

    @property
    def ranks(self) -> int:
        """The length of its arrays by rank. Those by card are four times as long."""
        return FIRST_NEW_RANK + len(self.cards)

    @property
    def rank_by_card(self) -> NDArray[np.int64]:
        return np.array([rank_of(card) for card in range(first_card_of(self.ranks))])

    @property
    def goes_by_rank(self) -> bool:
        """Whether every match is one or two of the box's cards, whatever their colours."""
        return not (self.cards or self.triple_match or self.single_match == "number-or-colour")


@dataclass(frozen=True)
class Matches:
    """Every match that a rule set allows. The first index is always the centre card's."""

    singles: Flags  # by card and card
    singles_by_number: Flags  # Those of them that could earn a bonus.
    doubles: Flags  # by three ranks
    triples: Flags  # by four ranks


def matching_of(rules: Rules) -> Matching:
    cards = tuple(replace(kind, copies=0, points=0) for kind in rules.cards)
    return Matching(rules.single_match, rules.double_match, rules.triple_match, cards)


@lru_cache(maxsize=64)
def matches_under(matching: Matching) -> Matches:
    rank_by_card = matching.rank_by_card
    stands_for = np.zeros((matching.ranks, len(NUMBERS)), bool)
    can_be = np.zeros((len(rank_by_card), COLOUR_COUNT), bool)
    for card in all_cards(matching.cards):
        stands_for[rank_of(card), list(numbers_of(card, matching.cards))] = True
        can_be[card, list(colours_of(card, matching.cards))] = True
    doubles = by_rank(made_by(ALLOWED[matching.double_match]), stands_for)
    centre, one, other, third = np.ix_(*[NUMBERS] * 4)
    triples = by_rank((centre == one + other + third) & matching.triple_match, stands_for)
    return Matches(*singles_under(matching, stands_for[rank_by_card], can_be), doubles, triples)


def singles_under(matching: Matching, stands_for: Flags, can_be: Flags) -> tuple[Flags, Flags]:
    """Return all singles, and those made by number. Both arguments are indexed by card."""
    by_colour, exists = can_be @ can_be.T, can_be.sum(axis=1) > 0
    by_number = stands_for @ stands_for.T & (matching.single_match != "off")
    by_name = matching.rank_by_card[:, None] == matching.rank_by_card
    numberless = stands_for.sum(axis=1) == 0
    singles = np.where(
        numberless[:, None] | numberless,
        by_colour | by_name,
        by_number | by_colour & (matching.single_match == "number-or-colour"),
    )
    return singles & exists[:, None] & exists, by_number


def made_by(operations: tuple[str, ...]) -> Flags:
    """Say which two numbers make which: made[centre, one, other]."""
    made = np.zeros((len(NUMBERS),) * 3, bool)
    for name, one, other in product(operations, NUMBERS, NUMBERS):
        if (result := OPERATIONS[name](one, other)) in NUMBERS:
            made[result, one, other] = True
    return made


def by_rank(by_number: Flags, stands_for: Flags) -> Flags:
    """Turn a relation among numbers into one among the ranks that can stand for them."""
    relation = by_number.astype(np.float32)
    for _ in range(relation.ndim):  # Each pass turns the first axis, and puts it last.
        relation = np.tensordot(relation, stands_for.astype(np.float32), axes=(0, 1))
    return relation > 0
