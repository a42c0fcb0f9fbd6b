"""Turning a rule set into the engine's data, in plain Python, so that no rule compiles anything.

There are two families of tables that find matches, and each entry is a set of cards. The card
tables serve any rules, and listing.py reads them. The rank tables are quicker, but serve only rules
under which matches go by rank; moves.py reads them. Only strategies read the tables of chances.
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
    colours_of,
    first_card_of,
    name_key,
    numbers_of,
)
from simulator.engine.cardsets import ranks_of_reds
from simulator.engine.state import (
    ALL_COLOURS,
    NO_BONUS_ALONE,
    NO_COLOUR,
    NO_NUMBER,
    RANK_SETS,
    SHARINGS,
    CardSet,
    Lookups,
    RuleValues,
    choice_code,
)
from simulator.rules.deck import copies_of, deck_of, points_of
from simulator.rules.effects import DO, MATCH_FILTERS, WHEN, WHO, cards_passing
from simulator.rules.matching import RANK_BY_CARD, Flags, Matching, matches_under, matching_of
from simulator.rules.options import OPTIONS, Rules


def rule_values(rules: Rules) -> RuleValues:
    """Write a rule set's options as whole numbers."""
    values = RuleValues.zeroed()
    for key in OPTIONS:
        value = getattr(rules, key)
        values.raw[key] = choice_code(key, value) if isinstance(value, str) else value
    return values


@lru_cache(maxsize=8)  # Each is 0.3 MB, and tables are played one after another.
def lookups_for(rules: Rules) -> Lookups:
    """Work out a rule set's look-up tables. Callers copy the result, and must not change it."""
    lookups, matching = Lookups.zeroed(), matching_of(rules)
    fill_cards(lookups, rules)
    fill_bonuses(lookups, rules)
    fill_effects(lookups, rules)
    tables = card_tables(matching) | (rank_tables(matching) if matching.goes_by_rank else {})
    for name, table in tables.items():
        lookups.raw[name] = table
    lookups.lists_matches, lookups.has_triples = not matching.goes_by_rank, rules.triple_match
    lookups.draws_more = rules.turn_draw > 1 or rules.draw_until_match
    lookups.has_extras = bool(
        rules.effects or rules.clear_row_after or rules.played_card == "stays"
    )
    lookups.is_plain = not (lookups.lists_matches or lookups.has_extras)
    fill_chances(lookups, matching)
    return lookups


def fill_cards(lookups: Lookups, rules: Rules) -> None:
    """Fill in the `deck`, each card's `points`, `copies`, `number` and `colours_of`, and names."""
    deck = deck_of(rules)
    lookups.deck_size = len(deck)
    lookups.deck[: len(deck)] = deck
    for card in all_cards(rules.cards):
        lookups.points[card] = points_of(card, rules)
        lookups.copies[card] = copies_of(card, rules)
        lookups.colours_of[card] = sum(1 << colour for colour in colours_of(card, rules.cards))
        numbers = numbers_of(card, rules.cards)
        lookups.number[card] = numbers.pop() if len(numbers) == 1 else NO_NUMBER
    lookups.colours_of[NO_CARD], lookups.number[NO_CARD] = NO_COLOUR, NO_NUMBER
    for place, kind in enumerate(rules.cards):
        lookups.new_names[place].length = len(kind.name)
        lookups.new_names[place].letters[: len(kind.name)] = [*map(ord, kind.name)]
        lookups.new_names[place].key = name_key(kind.name)


def fill_bonuses(lookups: Lookups, rules: Rules) -> None:
    """Fill in whether a move of two cards or fewer earns a `bonus`, and how many it will `shed`.

    Both are indexed by what the centre card and the first card have `shared`, and then by the
    second card. A lay shares no colours, and only passing shares NO_COLOUR.
    """
    lookups.single_bonus = rules.colour_bonus in ("both", "single")
    lookups.double_bonus = rules.colour_bonus in ("both", "double")
    colours, matches = np.asarray(lookups.colours_of), matches_under(matching_of(rules))
    by_colour_only = matches.singles & ~matches.singles_by_number
    lookups.shared[:] = colours[:, None] & colours | by_colour_only * NO_BONUS_ALONE
    shared, second = np.ogrid[:SHARINGS, :CARD_CODES]
    is_double = second != NO_CARD
    left = shared & np.where(is_double, colours, ALL_COLOURS)
    may_alone = lookups.single_bonus & (shared & NO_BONUS_ALONE == 0)
    bonus = (left != 0) & np.where(is_double, lookups.double_bonus, may_alone)
    lookups.bonus[:] = bonus
    lookups.shed[:] = (shared != NO_COLOUR).astype(int) + is_double + bonus


def fill_effects(lookups: Lookups, rules: Rules) -> None:
    lookups.effect_count = len(rules.effects)
    lookups.effects_change_play = any(effect.do != "count" for effect in rules.effects)
    for data, effect in zip(lookups.effects, rules.effects, strict=False):
        data.when, data.do = WHEN.words.index(effect.when), DO.words.index(effect.do)
        data.who, data.amount = WHO.words.index(effect.who or "me"), effect.amount or 0
        data.has_targets = effect.who is not None
        data.cards = set_of(cards_passing(effect.cards, rules.cards))
        sizes, data.needs_bonus = MATCH_FILTERS[effect.match]
        data.match_sizes = sum(1 << size for size in sizes)
        if effect.when in ("played", "laid"):
            lookups.firing_played |= data.cards
        elif effect.when == "matched":
            lookups.firing_centres |= data.cards
        else:
            lookups.fires_at_step_three = True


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
