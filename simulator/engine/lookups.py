"""Turning a rule set into the engine's data, in plain Python, so that no rule compiles anything.

There are two families of tables that find matches, and each entry is a set of cards. The card
tables serve any rules, and listing.py reads them. The rank tables are quicker, but know nothing of
triples or of new cards' numbers; moves.py reads them. Only strategies read the tables of chances.
"""

from collections.abc import Collection
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from simulator.cards import (
    BOX_CARDS,
    CARD_CODES,
    COLOUR_COUNT,
    FIRST_NEW_RANK,
    NO_CARD,
    WILD_DOS,
    WILD_NUMBER_RANK,
    Card,
    all_cards,
    colours_of,
    first_card_of,
    name_key,
    numbers_of,
    printed_colour,
    printed_number,
    rank_of,
)
from simulator.compiler.wide import WORD_BITS, WideField
from simulator.engine.cardsets import ranks_of_reds
from simulator.engine.state import (
    ALL_COLOURS,
    BONUS_EFFECT,
    NO_BONUS_ALONE,
    NO_COLOUR,
    NO_NUMBER,
    OPENING,
    RANK_SETS,
    SHARINGS,
    STARTING,
    EffectData,
    Lookups,
    RuleValues,
    choice_code,
)
from simulator.rules.answers import BONUS, REPLY
from simulator.rules.deck import copies_of, deck_of, points_of
from simulator.rules.effects import DO, WHEN, WHICH, WHO, Effect, cards_passing
from simulator.rules.matching import Flags, Matching, matches_under, matching_of
from simulator.rules.options import OPTIONS, Rules
from simulator.rules.terms import CONDITION_WORDS, MATCH_KINDS, TARGETS


def rule_values(rules: Rules) -> RuleValues:
    """Write a rule set's options as whole numbers."""
    values = RuleValues.zeroed()
    for key in OPTIONS:
        value = getattr(rules, key)
        values.raw[key] = choice_code(key, value) if isinstance(value, str) else value
    return values


@lru_cache(maxsize=8)  # Each is 0.8 MB, and tables are played one after another.
def lookups_for(rules: Rules) -> Lookups:
    """Work out a rule set's look-up tables. Callers copy the result, and must not change it."""
    lookups, matching = Lookups.zeroed(), matching_of(rules)
    fill_cards(lookups, rules)
    fill_bonuses(lookups, rules)
    fill_effects(lookups, rules)
    fill_answers(lookups, rules)
    fill_flags(lookups, rules)
    by_card = not (lookups.goes_by_rank or lookups.lists_matches)
    lookups.centre_shift = 0 if by_card else (COLOUR_COUNT - 1).bit_length()
    tables = card_tables(matching) | opener_tables(matching, by_card) | rank_tables(matching)
    for name, table in tables.items():
        lookups.raw[name][tuple(map(slice, table.shape))] = table
    fill_chances(lookups, matching)
    return lookups


def fill_flags(lookups: Lookups, rules: Rules) -> None:
    """Fill in what spares the usual rules some tests."""
    whens = {effect.when for effect in rules.effects}
    lookups.goes_by_rank, lookups.has_triples = matching_of(rules).goes_by_rank, rules.triple_match
    is_numbered = any(kind.number is not None for kind in rules.cards)
    lookups.has_simple_doubles = not (rules.triple_match or is_numbered)
    lookups.lists_matches = not lookups.has_simple_doubles or lookups.card_codes > WORD_BITS
    lookups.draws_more = rules.turn_draw > 1 or rules.draw_until_match or "drawn" in whens
    is_bonus_answered = bool(lookups.effects[BONUS_EFFECT].answers)
    # Only there do those who were knocked out come back to be scored.
    knocks_out = any(effect.do == "knock-out" for effect in rules.effects)
    fires_late = bool(whens & {"drawn", "last-card", "turn-end"})
    lookups.always_resolves = fires_late or is_bonus_answered or rules.jump_in or knocks_out
    has_opening = "turned-up" in whens or rules.opening_row != "any"
    lookups.first_phase = OPENING if has_opening else STARTING
    changes_row = rules.clear_row_after or rules.played_card == "stays"
    lookups.has_extras = bool(rules.effects or changes_row or lookups.always_resolves)
    lookups.is_plain = lookups.goes_by_rank and not lookups.has_extras


def fill_cards(lookups: Lookups, rules: Rules) -> None:
    """Fill in the `deck`, and all that is kept for each card or kind of card."""
    deck = deck_of(rules)
    lookups.deck_size = len(deck)
    lookups.deck[: len(deck)] = deck
    lookups.card_codes, lookups.bit[:WORD_BITS] = all_cards(rules.cards)[-1] + 1, CARD_BITS
    singles, jumping = matches_under(matching_of(rules)).singles, []
    for card in all_cards(rules.cards):
        is_wild = printed_colour(card, rules.cards) is None or rank_of(card) == WILD_NUMBER_RANK
        has_number = printed_number(card, rules.cards) is not None
        lookups.is_number_card[card] = has_number and not is_wild
        jumping += [card] if singles[card, card] and not is_wild else []
        lookups.points[card] = points_of(card, rules)
        lookups.copies[card] = copies_of(card, rules)
        lookups.colours_of[card] = sum(1 << colour for colour in colours_of(card, rules.cards))
        numbers = numbers_of(card, rules.cards)
        lookups.number[card] = numbers.pop() if len(numbers) == 1 else NO_NUMBER
    numbered = [c for c in all_cards(rules.cards) if c > WILD_DOS and numbers_of(c, rules.cards)]
    lookups.raw["numbered_new"] = wide_sets(flags_of(numbered))
    lookups.raw["jumping"] = wide_sets(flags_of(jumping))
    for place, printed in enumerate((printed_colour, printed_number)):
        marks = np.full(CARD_CODES, np.nan)
        marks[all_cards(rules.cards)] = [printed(c, rules.cards) for c in all_cards(rules.cards)]
        lookups.raw["alike"][place] = wide_sets(marks[:, None] == marks)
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
    by_colour_only = np.pad(
        matches.singles & ~matches.singles_by_number, (0, CARD_CODES - len(matches.singles))
    )
    lookups.shared[:] = colours[:, None] & colours | by_colour_only * NO_BONUS_ALONE
    shared, second = np.ogrid[:SHARINGS, :CARD_CODES]
    is_double = second != NO_CARD
    left = shared & np.where(is_double, colours, ALL_COLOURS)
    may_alone = lookups.single_bonus & (shared & NO_BONUS_ALONE == 0)
    bonus = (left != 0) & np.where(is_double, lookups.double_bonus, may_alone)
    lookups.bonus[:] = bonus
    lookups.shed[:] = (shared != NO_COLOUR).astype(int) + is_double + bonus


def fill_effects(lookups: Lookups, rules: Rules) -> None:
    acting = [effect for effect in rules.effects if effect.do != "count"]
    lookups.effect_count, lookups.effects_change_play = len(rules.effects), bool(acting)
    for index, (data, effect) in enumerate(zip(lookups.effects, rules.effects, strict=False)):
        fill_effect(data, effect, rules)
        data.acting_place = acting.index(effect) if effect in acting else BONUS_EFFECT
        lookups.fired_by[data.when] |= 1 << index
        lookups.earning_lays |= (effect.do == "lay") << index
        lookups.raw["allowing"][data.raw["cards"] != 0] |= 1 << index
        if effect.when == "drawn" and effect.cards:
            lookups.raw["is_shown"] |= data.raw["cards"]
    bonus = lookups.effects[BONUS_EFFECT]
    fill_effect(bonus, BONUS, rules)
    bonus.amount, bonus.acting_place = rules.bonus_draw, BONUS_EFFECT


def fill_effect(data: EffectData, effect: Effect, rules: Rules) -> None:
    data.when, data.do = WHEN.words.index(effect.when), DO.words.index(effect.do)
    data.who, data.has_targets = WHO.words.index(effect.who or "me"), effect.who is not None
    data.picks_opponent = effect.who == "chosen" or TARGETS[effect.who or "me"].is_ranked
    data.cards[:] = flags_of(cards_passing(effect.cards, rules.cards))
    data.match_sizes = sum(1 << size for size in MATCH_KINDS[effect.match].sizes)
    data.needs_bonus = MATCH_KINDS[effect.match].needs_bonus
    data.amount, data.up_to = effect.amount or 0, effect.up_to or 0
    data.which = 1 + WHICH.words.index(effect.which) if effect.which else 0
    data.misses_turn, data.is_optional = bool(effect.misses_turn), bool(effect.optional)
    data.outlasts_going_out, data.harm = effect.action.outlasts_going_out, effect.action.harm
    if effect.do == "score":
        data.harm = 1 if (data.amount > 0) == (rules.scoring == "own-hand") else -1
    if effect.until:
        wanted, deck = cards_passing(effect.until, rules.cards), deck_of(rules)
        data.draws_until, data.until[:] = True, flags_of(wanted)
        data.amount = len(deck) // (1 + sum(copies_of(card, rules) for card in wanted)) + 1
    data.step_count = len(effect.condition)
    for step, (operation, argument) in zip(data.steps, effect.condition, strict=False):
        is_word = isinstance(argument, str)
        step.operation = operation
        step.argument = list(CONDITION_WORDS).index(str(argument)) if is_word else float(argument)


def fill_answers(lookups: Lookups, rules: Rules) -> None:
    places = {BONUS.name: BONUS_EFFECT} | {e.name: at for at, e in enumerate(rules.effects)}
    answering = np.zeros((BONUS_EFFECT + 1, CARD_CODES), bool)
    for index, (data, answer) in enumerate(zip(lookups.answers, rules.answers, strict=False)):
        data.do, data.add = REPLY.words.index(answer.do), answer.add or 0
        data.cards[:] = flags_of(cards_passing(answer.with_, rules.cards))
        for name in answer.to:
            lookups.effects[places[name]].answers |= 1 << index
            answering[places[name]] |= data.raw["cards"] != 0
    lookups.raw["effects"]["answering"] = wide_sets(answering)


CardSets = NDArray[np.int64]
Tables = dict[str, NDArray[np.generic]]

CARD_BITS = np.left_shift(1, np.arange(WORD_BITS))  # The last is the sign bit.
REDS = [first_card_of(rank) for rank in range(FIRST_NEW_RANK)]
with np.errstate(over="ignore"):  # The multiplication that packs ranks is meant to wrap round.
    RANK_BITS = np.array([0, *(ranks_of_reds(1 << card) for card in REDS[1:])])
BOX_BY_RANK = np.array(
    [sum(1 << card for card in BOX_CARDS if rank_of(card) == rank) for rank in range(len(REDS))]
)
INCLUDES = np.arange(RANK_SETS)[:, None] & RANK_BITS != 0  # [set of ranks, rank]


def flags_of(cards: Collection[Card]) -> Flags:
    return np.isin(np.arange(CARD_CODES), list(cards))


def wide_sets(by_card: Flags) -> NDArray[np.void]:
    """Turn the last axis of an array of flags, which goes by card, into a set."""
    whole = np.zeros((*by_card.shape[:-1], CARD_CODES), bool)
    whole[..., : by_card.shape[-1]] = by_card
    words = np.packbits(whole, axis=-1, bitorder="little").view("<i8").astype(np.int64)
    return words.view(WideField.dtype)[..., 0]


def pairs_of(matching: Matching) -> Flags:
    """Say which two ranks can be the lowest of a double or a triple: [centre, one, other]."""
    matches, ranks = matches_under(matching), np.arange(matching.ranks)
    highest = np.maximum.outer(ranks, ranks)[..., None]
    return np.asarray(matches.doubles | (matches.triples & (highest <= ranks)).any(axis=-1))


@lru_cache(maxsize=16)
def card_tables(matching: Matching) -> Tables:
    """Work out which cards can follow which in a match, in which they are played lowest first.

    singles[centre]                               cards that match it alone
    firsts[centre rank, second rank]              cards that can come before one of that rank
    seconds[centre rank, first rank]              cards that can follow one of that rank
    thirds[centre rank, first rank, second rank]  likewise; NO_CARD if the match can end there
    single_reach[card]                            centre cards that it matches alone
    double_reach[rank, rank]                      centre cards that two cards match
    triple_reach[rank, rank, rank]                and that three do
    """
    matches, rank = matches_under(matching), matching.rank_by_card
    cards, ranks = np.arange(len(rank)), np.arange(matching.ranks)
    exists = np.isin(cards, all_cards(matching.cards))
    thirds = (matches.triples & (ranks[:, None] <= ranks))[..., rank] & exists
    thirds[..., NO_CARD] = matches.doubles
    thirds[:, :, NO_CARD] = cards == NO_CARD
    by_card = {
        "seconds": pairs_of(matching)[..., rank] & exists,
        "singles": matches.singles,
        "firsts": ((pairs_of(matching) & (ranks <= ranks[:, None]))[..., rank] & exists),
        "thirds": thirds,
        "single_reach": matches.singles.T,
        "double_reach": np.moveaxis(matches.doubles[rank], 0, -1) & exists,
        "triple_reach": np.moveaxis(matches.triples[rank], 0, -1) & exists,
    }
    return {name: wide_sets(flags) for name, flags in by_card.items()}


@lru_cache(maxsize=64)
def opener_tables(matching: Matching, by_card: bool) -> Tables:
    """Work out which of the box's cards can begin a match, from the set of its ranks in a hand.

    openers[centre rank, half, 6 bits] cards that are singles by rank, or pair with a higher rank
    twin_openers[centre rank]          cards whose partner can be of their own rank
    partners[centre rank, first card]  second cards, none lower; NO_CARD for a single by rank

    With `by_card`, there is a row for each centre card in place of each rank, with all its singles.
    """
    pairs = pairs_of(matching)[:, :FIRST_NEW_RANK, :FIRST_NEW_RANK]
    lower_cards = np.tril(pairs, -1) @ BOX_BY_RANK  # [centre, the higher card's rank]
    halves = INCLUDES[np.arange(64) << np.array([[0], [6]])]
    openers = union(lower_cards[:, None, None], halves)
    rank = matching.rank_by_card[: first_card_of(FIRST_NEW_RANK)]
    partners = (pairs @ BOX_BY_RANK)[:, rank] & -CARD_BITS[: len(rank)]
    singles, _ = box_matches(matching)
    openers[:FIRST_NEW_RANK] |= (singles @ BOX_BY_RANK)[:, None, None]
    partners[:FIRST_NEW_RANK] |= singles[:, rank]
    twins = np.diagonal(pairs, axis1=1, axis2=2) @ BOX_BY_RANK
    if by_card:
        singles, rank = matches_under(matching).singles, matching.rank_by_card
        openers = openers[rank] | (singles @ CARD_BITS[: len(rank)])[:, None, None]
        partners = np.pad(partners[rank], ((0, 0), (0, len(rank) - partners.shape[1]))) | singles
        twins = twins[rank]
    return {"openers": openers, "twin_openers": twins, "partners": partners}


@lru_cache(maxsize=64)
def rank_tables(matching: Matching) -> Tables:
    """Work out the tables that find what a hand can match, mostly from the set of its ranks.

    reach_by[ranks].single             centre cards that one of these ranks matches
    reach_by[ranks].double             centre cards that two different ranks of these match
    reach[ranks]                       both of those
    twin_reach[ranks]                  centre cards that two cards of one of these ranks match
    reach_by_byte[place, byte]         centre cards that a card in one byte of a set matches alone
    """
    singles, doubles = box_matches(matching)
    centres = np.tensordot(BOX_BY_RANK, doubles, 1)  # [one, other]
    single_reach = union(BOX_BY_RANK @ singles)
    double_reach = union(np.stack([union(row) for row in np.triu(centres, 1)], axis=1))
    alone = np.zeros((WORD_BITS, WORD_BITS), bool)
    low = matches_under(matching).singles[:WORD_BITS, :WORD_BITS]
    alone[: len(low), : len(low)] = low
    in_byte = np.arange(256)[:, None] >> np.arange(8) & 1 != 0
    return {
        "reach_by_byte": union((CARD_BITS @ alone).reshape(-1, 1, 8), in_byte),
        "reach_by": np.rec.fromarrays([single_reach, double_reach]),
        "reach": single_reach | double_reach,
        "twin_reach": union(np.diagonal(centres)),
    }


def box_matches(matching: Matching) -> tuple[Flags, Flags]:
    """Return the singles among the box's ranks, if all go by rank, and the doubles."""
    matches, box = matches_under(matching), slice(FIRST_NEW_RANK)
    return matches.singles[REDS][:, REDS] & matching.goes_by_rank, matches.doubles[box, box, box]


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
    lookups.mean_ease = (np.asarray(lookups.ease)[: len(shares)] * shares).sum()


def ease_by_rank(shares: Shares, matching: Matching) -> Shares:
    singles, doubles = box_matches(matching)
    ranks = matching.rank_by_card[: len(shares)]
    by_rank = np.bincount(ranks, shares)
    two = doubles | singles[:, :, None] | singles[:, None, :]
    three = two[:, :, :, None] | two[:, :, None, :] | two[:, None, :, :]
    return np.asarray(np.einsum("cijk,i,j,k->c", three, by_rank, by_rank, by_rank)[ranks])


def ease_by_card(shares: Shares, matching: Matching) -> Shares:
    """Work out the chance of no match: three cards that are no singles, in no double or triple."""
    matches = matches_under(matching)
    pairs = matches.doubles
    several = matches.triples | pairs[:, :, :, None] | pairs[:, :, None, :] | pairs[:, None, :, :]
    cards = len(matches.singles)
    by_rank = (~matches.singles * shares[:cards]).reshape(cards, matching.ranks, -1).sum(axis=2)
    unmatched = ~several[matching.rank_by_card]
    none = np.einsum("cijk,ci,cj,ck->c", unmatched, by_rank, by_rank, by_rank)
    return np.asarray(np.where(matches.singles.any(axis=1) | (none < 1), 1 - none, 0).round(12))
