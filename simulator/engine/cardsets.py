"""Sets of cards as bit masks: four bits to a rank, one for each colour."""

from typing import Any

import numpy as np

from simulator.cards import WILD_DOS, WILD_DOS_RANK
from simulator.compiler.jit import kernel
from simulator.engine.state import Cards, Lookups

EVERY_RANK = sum(1 << 4 * rank for rank in range(1, WILD_DOS_RANK + 1))  # The red bit of each.
GATHER = np.uint64(1 + 2**11 + 2**22 + 2**33)


@kernel
def add(cards: Cards, card: int, rules: Lookups) -> None:
    cards.twice |= cards.held & (1 << card)
    cards.held |= 1 << card
    cards.count[card] += 1
    cards.size += 1
    cards.points += rules.worth[card]


@kernel
def take(cards: Cards, card: int, rules: Lookups) -> None:
    left = cards.count[card] - 1
    cards.count[card] = left
    cards.held &= cards.twice | ~(1 << card)
    cards.twice &= ~((left < 2) << card)
    cards.size -= 1
    cards.points -= rules.worth[card]


@kernel
def left_after(cards: Cards, first: int, second: int) -> tuple[int, int]:
    """What `held` and `twice` would be without one or two cards."""
    one, other = 1 << first, 1 << second
    held = cards.held & (cards.twice | ~one)
    twice = cards.twice & ~((cards.count[first] < 3) << first)
    others_left = cards.count[second] - 1 - (first == second)
    return held & (twice | ~other), twice & ~((others_left < 2) << second)


@kernel
def gathered(red_bits: Any) -> Any:
    """Pack the red bit of each rank into 12 bits, to index a table.

    The multiplication lays four groups of three ranks over each other with no two bits meeting.
    """
    return np.int64((np.uint64(red_bits) * GATHER >> np.uint64(37)) & np.uint64(0xFFF))


@kernel
def ranks_in(cards: int) -> int:
    cards |= cards >> 2
    return gathered((cards | cards >> 1) & EVERY_RANK)


@kernel
def paired_ranks(held: int, twice: int) -> int:
    """The ranks of which there are two cards, of one colour or of two."""
    second_colours = held & ((held | 8 * EVERY_RANK) - EVERY_RANK)
    return ranks_in(twice | second_colours)


@kernel
def lower_twins(held: int, twice: int) -> int:
    """The cards that have another of their rank with them, no lower than they are."""
    higher = held >> 1 & 7 * EVERY_RANK | held >> 2 & 3 * EVERY_RANK | held >> 3 & EVERY_RANK
    return twice | held & higher


@kernel
def all_but_lowest(cards: int) -> int:
    return cards & (cards - 1)


@kernel
def ranks_of_colour(cards: int, colour: int) -> int:
    return gathered((cards >> colour | cards & (1 << WILD_DOS)) & EVERY_RANK)
