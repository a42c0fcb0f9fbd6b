"""Turning a rule set into the engine's data, in plain Python, so that no rule compiles anything."""

from functools import lru_cache

import numpy as np

from simulator.cards import (
    CARD_CODES,
    NO_CARD,
    all_cards,
    colours_of,
    name_key,
    numbers_of,
)
from simulator.engine.lookups.chances import fill_chances
from simulator.engine.lookups.matches import card_tables, rank_tables, set_of
from simulator.engine.state import (
    ALL_COLOURS,
    NO_BONUS_ALONE,
    NO_COLOUR,
    NO_NUMBER,
    SHARINGS,
    Lookups,
    RuleValues,
    choice_code,
)
from simulator.rules.deck import copies_of, deck_of, points_of
from simulator.rules.effects import DO, MATCH_FILTERS, WHEN, WHO, cards_passing
from simulator.rules.matching import matches_under, matching_of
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
