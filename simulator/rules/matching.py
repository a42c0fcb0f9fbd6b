"""Which cards match which under a rule set, as arrays that are indexed by card or by rank."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from simulator.cards import (
    CARD_CODES,
    RANKS,
    NewCard,
    all_cards,
    colours_of,
    numbers_of,
    rank_of,
)
from simulator.rules.options import ALLOWED, OPERATIONS, Rules

Flags = NDArray[np.bool_]
NUMBERS = range(21)  # All that a card can stand for.
# The codes above the last rank are no card's, so they have rank 0.
RANK_BY_CARD = np.array([rank_of(card) * (rank_of(card) < RANKS) for card in range(CARD_CODES)])


@dataclass(frozen=True)
class Matching:
    """The part of a rule set that says what matches. Tables are cached by it."""

    single_match: str
    double_match: str
    triple_match: bool
    cards: tuple[NewCard, ...]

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
    stands_for, can_be = np.zeros((RANKS, len(NUMBERS)), bool), np.zeros((CARD_CODES, 4), bool)
    for card in all_cards(matching.cards):
        stands_for[rank_of(card), list(numbers_of(card, matching.cards))] = True
        can_be[card, list(colours_of(card, matching.cards))] = True
    doubles = by_rank(made_by(ALLOWED[matching.double_match]), stands_for)
    centre, one, other, third = np.ix_(*[NUMBERS] * 4)
    triples = by_rank((centre == one + other + third) & matching.triple_match, stands_for)
    return Matches(*singles_under(matching, stands_for[RANK_BY_CARD], can_be), doubles, triples)


def singles_under(matching: Matching, stands_for: Flags, can_be: Flags) -> tuple[Flags, Flags]:
    """Return all singles, and those made by number. Both arguments are indexed by card."""
    by_colour, exists = can_be @ can_be.T, can_be.sum(axis=1) > 0
    by_number = stands_for @ stands_for.T & (matching.single_match != "off")
    by_name = RANK_BY_CARD[:, None] == RANK_BY_CARD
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
