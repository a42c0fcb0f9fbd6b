"""Sets of cards as bit masks: four bits to a rank, one for each colour, with red the lowest.

A mask of 64 bits holds the box's cards and three new kinds, and is all that matching by rank needs.
Whatever serves any rules takes wide masks, whose high cards are read from the counts.
"""

import numpy as np

from simulator.cards import (
    WILD_DOS,
    WILD_DOS_RANK,
    Card,
    Colour,
    card_of,
    colour_of,
    first_card_of,
    rank_of,
)
from simulator.compiler.intrinsics import places_above, select
from simulator.compiler.jit import kernel
from simulator.compiler.wide import WORD_BITS, from_words
from simulator.engine.state import Cards, CardSet, Lookups, RankSet, WideSet

# cards.py is read without numba, so its accessors become kernels here.
for accessor in (card_of, first_card_of, rank_of, colour_of):
    kernel(accessor)

RED_CARDS = sum(1 << first_card_of(rank) for rank in range(1, WILD_DOS_RANK + 1))
GATHER = np.uint64(1 + 2**11 + 2**22 + 2**33)


@kernel
def add(cards: Cards, card: Card, lookups: Lookups) -> None:
    """Put a card into a hand or the row."""
    cards.twice |= cards.held & lookups.bit[card]
    cards.held |= lookups.bit[card]
    cards.count[card] += 1
    cards.size += 1
    cards.points += lookups.points[card]


@kernel
def take(cards: Cards, card: Card, lookups: Lookups) -> None:
    """Take a card out of a hand or the row."""
    left, bit = cards.count[card] - 1, lookups.bit[card]
    cards.count[card] = left
    cards.held &= cards.twice | ~bit
    cards.twice &= ~select(left < 2, bit, 0)
    cards.size -= 1
    cards.points -= lookups.points[card]


@kernel
def distinct_cards(cards: Cards) -> WideSet:
    return from_words(cards.held, places_above(cards.count, 0, WORD_BITS))


@kernel
def repeated_cards(cards: Cards) -> WideSet:
    return from_words(cards.twice, places_above(cards.count, 1, WORD_BITS))


@kernel
def left_after(cards: Cards, first: Card, second: Card) -> tuple[CardSet, CardSet]:
    """Return what `held` and `twice` would be without one or two cards."""
    one, other = 1 << first, 1 << second
    held = cards.held & (cards.twice | ~one)
    twice = cards.twice & ~((cards.count[first] < 3) << first)
    others_left = cards.count[second] - 1 - (first == second)
    return held & (twice | ~other), twice & ~((others_left < 2) << second)


@kernel
def ranks_of_reds(red_cards: CardSet) -> RankSet:
    """Pack a set of red cards into 12 bits, one for each rank, to index a look-up table.

    The multiplication lays four groups of three ranks over each other with no two bits meeting.
    So the ranks' bits are not in order, which does not matter to an index.
    """
    packed = (np.uint64(red_cards) * GATHER >> np.uint64(37)) & np.uint64(0xFFF)
    return int(np.int64(packed))


@kernel
def ranks_in(cards: CardSet) -> RankSet:
    """Return the ranks of which there is a card of any colour."""
    cards |= cards >> 2
    return ranks_of_reds((cards | cards >> 1) & RED_CARDS)


@kernel
def paired_ranks(held: CardSet, twice: CardSet) -> RankSet:
    """Return the ranks of which there are two cards, of one colour or of two."""
    second_colours = held & ((held | 8 * RED_CARDS) - RED_CARDS)
    return ranks_in(twice | second_colours)


@kernel
def lower_twins(held: CardSet, twice: CardSet) -> CardSet:
    """Return the cards that have another of their rank with them, no lower than they are."""
    higher = held >> 1 & 7 * RED_CARDS | held >> 2 & 3 * RED_CARDS | held >> 3 & RED_CARDS
    return twice | held & higher


@kernel
def ranks_of_colour(cards: CardSet, colour: Colour) -> RankSet:
    """Return the ranks of the cards that can be of one colour, Wild DOS included."""
    return ranks_of_reds((cards >> colour | cards & (1 << WILD_DOS)) & RED_CARDS)


@kernel
def in_every_colour(cards: CardSet) -> CardSet:
    """Return all the cards of the ranks that some cards have."""
    cards |= cards >> 2
    reds = (cards | cards >> 1) & 0x1111_1111_1111_1111
    return reds | reds << 1 | reds << 2 | reds << 3
