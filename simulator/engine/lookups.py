"""Turning a rule set into the engine's data, in plain Python, so that no rule compiles anything."""

from functools import cache, lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from simulator.cards import (
    CARD_CODES,
    CARDS,
    NO_CARD,
    RANKS,
    colours_of,
    first_card_of,
    numbers_of,
    rank_of,
)
from simulator.engine.cardsets import ranks_of_reds
from simulator.engine.state import (
    ALL_COLOURS,
    NO_COLOUR,
    RANK_SETS,
    Lookups,
    RuleValues,
    choice_code,
)
from simulator.rules.deck import copies_of, deck_of, points_of
from simulator.rules.options import Rules

Flags = NDArray[np.bool_]
CardSets = NDArray[np.int64]
Shares = NDArray[np.float64]

REAL_RANKS = range(1, RANKS)
RANK_BY_CARD = np.array([rank_of(card) for card in range(CARD_CODES)])
CARDS_BY_RANK = np.array(
    [sum(1 << card for card in CARDS if rank_of(card) == rank) for rank in range(RANKS)]
)
with np.errstate(over="ignore"):  # The multiplication that packs ranks is meant to wrap round.
    RANK_BITS = np.array([0, *(ranks_of_reds(1 << first_card_of(rank)) for rank in REAL_RANKS)])
INCLUDES = np.arange(RANK_SETS)[:, None] & RANK_BITS != 0  # [set of ranks, rank]


def rule_values(rules: Rules) -> RuleValues:
    """Write a rule set's options as whole numbers."""
    values = RuleValues.zeroed()
    for key, value in rules.to_dict().items():
        values.raw[key] = choice_code(key, value) if isinstance(value, str) else value
    return values


@lru_cache(maxsize=64)
def lookups_for(rules: Rules) -> Lookups:
    """Work out a rule set's look-up tables. Callers copy the result, and must not change it."""
    lookups = Lookups.zeroed()
    fill_cards(lookups, rules)
    fill_bonuses(lookups, rules)
    for name, table in matching_tables(rules.double_match).items():
        lookups.raw[name] = table
    fill_chances(lookups, rules)
    return lookups


def fill_cards(lookups: Lookups, rules: Rules) -> None:
    """Fill in the `deck`, and each card's `points`, `copies` and `colours_of`."""
    deck = deck_of(rules)
    lookups.deck_size = len(deck)
    lookups.deck[: len(deck)] = deck
    for card in CARDS:
        lookups.points[card] = points_of(card, rules)
        lookups.copies[card] = copies_of(card, rules)
        lookups.colours_of[card] = sum(1 << colour for colour in colours_of(card))
    lookups.colours_of[NO_CARD] = NO_COLOUR


def fill_bonuses(lookups: Lookups, rules: Rules) -> None:
    """Fill in whether a move earns a `bonus`, and how many cards it will `shed`.

    Both are indexed by the move's `shared_colours` and then by its second card. A lay shares no
    colours, and only passing shares NO_COLOUR.
    """
    lookups.single_bonus = rules.colour_bonus in ("both", "single")
    lookups.double_bonus = rules.colour_bonus in ("both", "double")
    shared, second = np.ogrid[: NO_COLOUR + 1, :64]
    is_double = second != NO_CARD
    left = shared & np.where(is_double, np.resize(list(lookups.colours_of), 64), ALL_COLOURS)
    bonus = (left != 0) & np.where(is_double, lookups.double_bonus, lookups.single_bonus)
    lookups.bonus[:] = bonus
    lookups.shed[:] = (shared != NO_COLOUR).astype(int) + is_double + bonus


def fill_chances(lookups: Lookups, rules: Rules) -> None:
    """Fill in the tables that only strategies read.

    coverage[ranks]  the share of the deck that is in reach[ranks]
    ease[card]       the chance that three cards, each from a full deck, hold a match for it
    mean_ease        that chance for a random card
    """
    shares = np.asarray(lookups.copies) / max(lookups.deck_size, 1)
    in_reach = np.asarray(lookups.reach)[:, None] >> np.arange(CARD_CODES) & 1
    ease = ease_of_matching(shares, rules.double_match)
    lookups.coverage[:] = (in_reach * shares).sum(axis=1)
    lookups.ease[:] = ease
    lookups.mean_ease = (ease * shares).sum()


@cache
def rank_matches(double_match: str) -> tuple[Flags, Flags]:
    """Work out which ranks match which: singles[centre, played] and doubles[centre, one, other]."""
    singles, doubles = np.zeros((RANKS,) * 2, bool), np.zeros((RANKS,) * 3, bool)
    numbers = {rank: set(numbers_of(first_card_of(rank))) for rank in REAL_RANKS}
    for one, other in product(REAL_RANKS, repeat=2):
        singles[one, other] = bool(numbers[one] & numbers[other])
        sums = {a + b for a in numbers[one] for b in numbers[other]}
        gaps = {abs(a - b) for a in numbers[one] for b in numbers[other]}
        made = {"sum": sums, "difference": gaps, "either": sums | gaps, "off": set()}[double_match]
        doubles[1:, one, other] = [bool(made & numbers[centre]) for centre in REAL_RANKS]
    return singles, doubles


@cache
def matching_tables(double_match: str) -> dict[str, NDArray[np.generic]]:
    """Work out the tables that find matches. Each entry is a set of cards.

    partners[centre rank, first card]  second cards, no lower than the first; NO_CARD for a single
    openers[centre rank, half, 6 bits] first cards that are singles, or pair with a higher rank
    twin_openers[centre rank]          first cards whose partner can be of their own rank
    reach_by[ranks].single             centre cards that one of these ranks matches
    reach_by[ranks].double             centre cards that two different ranks of these match
    reach[ranks]                       both of those
    twin_reach[ranks]                  centre cards that two cards of one of these ranks match
    """
    singles, doubles = rank_matches(double_match)
    cards = np.arange(64) % CARD_CODES  # Rows of 64 are quicker to index.
    ranks = RANK_BY_CARD[cards]
    partners = (doubles @ CARDS_BY_RANK)[:, ranks] >> cards << cards | singles[:, ranks]
    lower_cards = np.tril(doubles, -1) @ CARDS_BY_RANK  # [centre, the higher card's rank]
    halves = INCLUDES[np.arange(64) << np.array([[0], [6]])]
    openers = union(lower_cards[:, None, None], halves) | (singles @ CARDS_BY_RANK)[:, None, None]
    centres = np.tensordot(CARDS_BY_RANK, doubles, 1)  # [one, other]
    single_reach = union(CARDS_BY_RANK @ singles)
    double_reach = union(np.stack([union(row) for row in np.triu(centres, 1)], axis=1))
    return {
        "partners": partners,
        "openers": openers,
        "twin_openers": np.diagonal(doubles, axis1=1, axis2=2) @ CARDS_BY_RANK,
        "reach_by": np.rec.fromarrays([single_reach, double_reach]),
        "reach": single_reach | double_reach,
        "twin_reach": union(np.diagonal(centres)),
    }


def union(cards_by_rank: CardSets, included: Flags = INCLUDES) -> CardSets:
    """For each set of ranks, join the sets of cards that its ranks have in `cards_by_rank`."""
    return np.asarray(np.bitwise_or.reduce(included * cards_by_rank, axis=-1))


def ease_of_matching(shares: Shares, double_match: str) -> Shares:
    """For each centre card, the chance that three cards, each from a full deck, hold a match."""
    singles, doubles = rank_matches(double_match)
    by_rank = np.bincount(RANK_BY_CARD, shares)
    two = doubles | singles[:, :, None] | singles[:, None, :]
    three = two[:, :, :, None] | two[:, :, None, :] | two[:, None, :, :]
    return np.asarray(np.einsum("cijk,i,j,k->c", three, by_rank, by_rank, by_rank)[RANK_BY_CARD])
