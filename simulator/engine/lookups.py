"""Plain Python that turns rules into the engine's tables, so that no rule recompiles anything."""

from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np

from simulator.cards import CARD_CODES, CARDS, NO_CARD, colours_of, numbers_of
from simulator.engine.cardsets import EVERY_RANK, gathered
from simulator.engine.state import ALL_COLOURS, LOOKUPS, NO_COLOUR, RANK_SETS, RANKS, code
from simulator.rules.options import Rules, copies_of, deck_of, points_of

ALL_RANKS = range(1, RANKS)
RANK_CARDS = np.array([0, *(ALL_COLOURS << 4 * rank for rank in ALL_RANKS)]) & (2**CARD_CODES - 1)
HOLDS = np.arange(RANK_SETS)[:, None] & gathered(RANK_CARDS & EVERY_RANK) != 0  # [ranks, rank]


@lru_cache(maxsize=64)
def lookups_for(rules: Rules) -> Any:
    """A LOOKUPS record. Callers copy it, and do not change it.

    `coverage[ranks]` is the share of the deck in `reach[ranks]`; the other tables are explained
    where they are made.
    """
    tables = np.zeros((), LOOKUPS)
    for key, value in rules.to_dict().items():
        tables[key] = code(key, value) if isinstance(value, str) else value
    deck = deck_of(rules)
    tables["deck_size"] = len(deck)
    tables["deck"][: len(deck)] = deck
    for card in CARDS:
        tables["worth"][card] = points_of(card, rules)
        tables["copies"][card] = copies_of(card, rules)
        tables["colours_of"][card] = sum(1 << colour for colour in colours_of(card))
    tables["colours_of"][NO_CARD] = NO_COLOUR
    tables["single_bonus"] = rules.colour_bonus in ("both", "single")
    tables["double_bonus"] = rules.colour_bonus in ("both", "double")
    for name, table in (bonus_tables(tables) | matching_tables(rules.double_match)).items():
        tables[name] = table
    shares = tables["copies"] / max(len(deck), 1)
    tables["coverage"] = ((tables["reach"][:, None] >> np.arange(CARD_CODES) & 1) * shares).sum(
        axis=1
    )
    tables["ease"] = ease(shares, rules.double_match)
    tables["usual_ease"] = (tables["ease"] * shares).sum()
    return tables


def bonus_tables(tables: Any) -> dict[str, Any]:
    """By the colours that the centre card and first card share, then by the second card.

    A lay shares no colours, and only passing shares NO_COLOUR.
    """
    shared, second = np.ogrid[: NO_COLOUR + 1, :64]
    is_double = second != NO_CARD
    left = shared & np.where(is_double, np.resize(tables["colours_of"], 64), ALL_COLOURS)
    bonus = (left != 0) & np.where(is_double, tables["double_bonus"], tables["single_bonus"])
    return {"bonus": bonus, "shed": 1 * (shared != NO_COLOUR) + is_double + bonus}


@cache
def rank_matches(double_match: str) -> tuple[Any, Any]:
    """Which ranks match which: singles[centre, played] and doubles[centre, one, other]."""
    singles, doubles = np.zeros((RANKS,) * 2, bool), np.zeros((RANKS,) * 3, bool)
    numbers = {rank: set(numbers_of(4 * rank)) for rank in ALL_RANKS}
    for one, other in product(ALL_RANKS, repeat=2):
        singles[one, other] = bool(numbers[one] & numbers[other])
        sums = {a + b for a in numbers[one] for b in numbers[other]}
        gaps = {abs(a - b) for a in numbers[one] for b in numbers[other]}
        made = {"sum": sums, "difference": gaps, "either": sums | gaps, "off": set()}[double_match]
        doubles[1:, one, other] = [bool(made & numbers[centre]) for centre in ALL_RANKS]
    return singles, doubles


@cache
def matching_tables(double_match: str) -> dict[str, Any]:
    """The tables that find matches. Each entry is a set of cards; `ranks` is from `ranks_in`.

    partners[centre rank, first card]  second cards, no lower than the first; NO_CARD for a single
    openers[centre rank, half, 6 bits] first cards that are singles, or pair with a higher rank
    twin_openers[centre rank]          first cards whose partner can be of their own rank
    reach_by[ranks].single             centre cards that one of these ranks matches
    reach_by[ranks].double             centre cards that two different ranks of these match
    reach[ranks]                       both of those
    twin_reach[ranks]                  centre cards that two cards of one of these ranks match
    """
    singles, doubles = rank_matches(double_match)

    def union(cards_by_rank: Any, held: Any = HOLDS) -> Any:
        return np.bitwise_or.reduce(held * cards_by_rank, axis=-1)

    cards = np.arange(64) % CARD_CODES  # Rows of 64 are quicker to index.
    partners = (doubles @ RANK_CARDS)[:, cards // 4] >> cards << cards | singles[:, cards // 4]
    lower_cards = np.tril(doubles, -1) @ RANK_CARDS  # [centre, the higher card's rank]
    halves = HOLDS[np.arange(64) << np.array([[0], [6]])]
    openers = union(lower_cards[:, None, None], halves) | (singles @ RANK_CARDS)[:, None, None]
    centres = np.tensordot(RANK_CARDS, doubles, 1)  # [one, other]
    single_reach = union(RANK_CARDS @ singles)
    double_reach = union(np.stack([union(row) for row in np.triu(centres, 1)], axis=1))
    return {
        "partners": partners,
        "openers": openers,
        "twin_openers": np.diagonal(doubles, axis1=1, axis2=2) @ RANK_CARDS,
        "reach_by": np.rec.fromarrays([single_reach, double_reach]),
        "reach": single_reach | double_reach,
        "twin_reach": union(np.diagonal(centres)),
    }


def ease(shares: Any, double_match: str) -> Any:
    """For each centre card, the chance that three cards, each from a full deck, hold a match."""
    singles, doubles = rank_matches(double_match)
    ranks = np.arange(CARD_CODES) // 4
    by_rank = np.bincount(ranks, shares)
    two = doubles | singles[:, :, None] | singles[:, None, :]
    three = two[:, :, :, None] | two[:, :, None, :] | two[:, None, :, :]
    return np.einsum("cijk,i,j,k->c", three, by_rank, by_rank, by_rank)[ranks]
