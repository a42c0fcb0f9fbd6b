"""The tables that find matches. Each entry is a set of cards.

There are two families. The card tables serve any rules, and listing.py reads them. The rank tables
are quicker, but serve only rules under which matches go by rank; moves.py reads them.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from simulator.cards import (
    BOX_CARDS,
    CARD_CODES,
    FIRST_NEW_RANK,
    NO_CARD,
    RANKS,
    Card,
    all_cards,
    first_card_of,
)
from simulator.engine.cardsets import ranks_of_reds
from simulator.engine.state import RANK_SETS, CardSet
from simulator.rules.matching import RANK_BY_CARD, Flags, Matching, matches_under

CardSets = NDArray[np.int64]
Tables = dict[str, NDArray[np.generic]]

CARD_BITS = np.left_shift(1, np.arange(CARD_CODES))  # The last is the sign bit.
BOX_RANKS = slice(FIRST_NEW_RANK)
REDS = [first_card_of(rank) for rank in range(FIRST_NEW_RANK)]
with np.errstate(over="ignore"):  # The multiplication that packs ranks is meant to wrap round.
    RANK_BITS = np.array([0, *(ranks_of_reds(1 << card) for card in REDS[1:])])
INCLUDES = np.arange(RANK_SETS)[:, None] & RANK_BITS != 0  # [set of ranks, rank]


def set_of(cards: Iterable[Card]) -> CardSet:
    return int(CARD_BITS[list(cards)].sum())


def cards_by_rank(cards: Iterable[Card]) -> CardSets:
    listed = list(cards)
    return np.array([set_of(c for c in listed if RANK_BY_CARD[c] == rank) for rank in range(RANKS)])


@lru_cache(maxsize=64)
def card_tables(matching: Matching) -> Tables:
    """Work out which cards can follow which in a match, in which they are played lowest first.

    seconds[centre, first]                        cards that can follow; NO_CARD for a single
    thirds[centre rank, first rank, second rank]  likewise; NO_CARD if the match can end there
    single_reach[card]                            centre cards that it matches alone
    double_reach[rank, rank]                      centre cards that two cards match
    triple_reach[rank, rank, rank]                and that three do
    """
    matches, by_rank = matches_under(matching), cards_by_rank(all_cards(matching.cards))
    ranks = np.arange(RANKS)
    thirds = (matches.triples & (ranks[:, None] <= ranks)) @ by_rank | matches.doubles
    seconds = ((thirds != 0) @ by_rank)[RANK_BY_CARD][:, RANK_BY_CARD] & -CARD_BITS
    exists = CARD_BITS & by_rank.sum() != 0
    seconds = (seconds | matches.singles) * exists * exists[:, None]
    thirds[:, :, NO_CARD] = 1 << NO_CARD
    return {
        "seconds": seconds,
        "thirds": thirds,
        "single_reach": CARD_BITS @ matches.singles,
        "double_reach": np.tensordot(by_rank, matches.doubles, 1),
        "triple_reach": np.tensordot(by_rank, matches.triples, 1),
    }


@lru_cache(maxsize=64)
def rank_tables(matching: Matching) -> Tables:
    """Work out the tables that find matches from the set of ranks in a hand.

    partners[centre rank, first card]  second cards, no lower than the first; NO_CARD for a single
    openers[centre rank, half, 6 bits] first cards that are singles, or pair with a higher rank
    twin_openers[centre rank]          first cards whose partner can be of their own rank
    reach_by[ranks].single             centre cards that one of these ranks matches
    reach_by[ranks].double             centre cards that two different ranks of these match
    reach[ranks]                       both of those
    twin_reach[ranks]                  centre cards that two cards of one of these ranks match
    """
    singles, doubles = box_matches(matching)
    by_rank = cards_by_rank(BOX_CARDS)[BOX_RANKS]
    lower_cards = np.tril(doubles, -1) @ by_rank  # [centre, the higher card's rank]
    halves = INCLUDES[np.arange(64) << np.array([[0], [6]])]
    openers = union(lower_cards[:, None, None], halves) | (singles @ by_rank)[:, None, None]
    centres = np.tensordot(by_rank, doubles, 1)  # [one, other]
    single_reach = union(by_rank @ singles)
    double_reach = union(np.stack([union(row) for row in np.triu(centres, 1)], axis=1))
    return {
        "partners": card_tables(matching)["seconds"][REDS],
        "openers": openers,
        "twin_openers": np.diagonal(doubles, axis1=1, axis2=2) @ by_rank,
        "reach_by": np.rec.fromarrays([single_reach, double_reach]),
        "reach": single_reach | double_reach,
        "twin_reach": union(np.diagonal(centres)),
    }


def box_matches(matching: Matching) -> tuple[Flags, Flags]:
    """Return the singles and the doubles among the box's ranks, where matches go by rank."""
    matches = matches_under(matching)
    return matches.singles[REDS][:, REDS], matches.doubles[BOX_RANKS, BOX_RANKS, BOX_RANKS]


def union(by_rank: CardSets, included: Flags = INCLUDES) -> CardSets:
    """For each set of ranks, join the sets of cards that its ranks have in `by_rank`."""
    return np.asarray(np.bitwise_or.reduce(included * by_rank, axis=-1))
