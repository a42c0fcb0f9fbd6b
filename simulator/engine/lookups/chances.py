"""The tables of chances, which only strategies read."""

import numpy as np
from numpy.typing import NDArray

from simulator.cards import BOX_CARDS, CARD_CODES, RANKS
from simulator.engine.lookups.matches import box_matches
from simulator.engine.state import Lookups
from simulator.rules.matching import RANK_BY_CARD, Matching, matches_under

Shares = NDArray[np.float64]


def fill_chances(lookups: Lookups, matching: Matching) -> None:
    """Fill in these, once the cards and the matches are known.

    ease[card]       the chance that three cards, each from a full deck, hold a match for it
    mean_ease        that chance for a random card
    coverage[ranks]  the share of the deck that is in reach[ranks], where matches go by rank
    """
    shares = np.asarray(lookups.copies) / max(lookups.deck_size, 1)
    if matching.goes_by_rank:
        # Leaving out the unused codes keeps the order of the sums, and so every seed's games.
        shares = shares[: BOX_CARDS.stop]
        in_reach = np.asarray(lookups.reach)[:, None] >> np.arange(len(shares)) & 1
        lookups.coverage[:] = (in_reach * shares).sum(axis=1)
    ease = (ease_by_rank if matching.goes_by_rank else ease_by_card)(shares, matching)
    lookups.ease[: len(ease)] = ease
    lookups.mean_ease = (ease * shares).sum()


def ease_by_rank(shares: Shares, matching: Matching) -> Shares:
    singles, doubles = box_matches(matching)
    ranks = RANK_BY_CARD[: len(shares)]
    by_rank = np.bincount(ranks, shares)
    two = doubles | singles[:, :, None] | singles[:, None, :]
    three = two[:, :, :, None] | two[:, :, None, :] | two[:, None, :, :]
    return np.asarray(np.einsum("cijk,i,j,k->c", three, by_rank, by_rank, by_rank)[ranks])


def ease_by_card(shares: Shares, matching: Matching) -> Shares:
    """Work out the chance of no match: three cards that are no singles, in no double or triple."""
    matches = matches_under(matching)
    pairs = matches.doubles
    several = matches.triples | pairs[:, :, :, None] | pairs[:, :, None, :] | pairs[:, None, :, :]
    by_rank = (~matches.singles * shares).reshape(CARD_CODES, RANKS, -1).sum(axis=2)
    none = np.einsum("cijk,ci,cj,ck->c", ~several[RANK_BY_CARD], by_rank, by_rank, by_rank)
    return np.asarray(np.where(matches.singles.any(axis=1) | (none < 1), 1 - none, 0).round(12))
