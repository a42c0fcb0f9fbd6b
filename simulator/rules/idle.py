"""Settings, effects and answers that are allowed, but can never matter under the other rules."""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from math import prod

import numpy as np

from simulator.cards import (
    WILD_DOS,
    WILD_NUMBER_RANK,
    Card,
    printed_colour,
    printed_number,
    rank_of,
)
from simulator.config import expressions as op
from simulator.rules.answers import BONUS, Answer, effects_answered
from simulator.rules.deck import deck_of
from simulator.rules.effects import CardFilter, Effect, cards_passing
from simulator.rules.matching import matches_under, matching_of
from simulator.rules.options import MAX_PLAYERS, Rules
from simulator.rules.terms import CONDITION_WORDS, LIKENESSES, MATCH_KINDS

OFFICIAL = Rules()
BONUS_SIZES = {"both": (1, 2, 3), "single": (1,), "double": (2, 3), "off": ()}
PRINTED = {"colour": printed_colour, "number": printed_number}


def idle_warnings(rules: Rules, players: int) -> list[str]:
    """Say in a sentence each what cannot matter at a table of this size, or is likely a slip."""
    return [
        *setting_warnings(rules, players),
        *(each for effect in rules.effects for each in effect_warnings(effect, rules, players)),
        *(each for answer in rules.answers for each in answer_warnings(answer, rules)),
    ]


def in_deck(card_filter: CardFilter | None, rules: Rules) -> set[Card]:
    return set(deck_of(rules)).intersection(cards_passing(card_filter, rules.cards))


def is_number_card(card: Card, rules: Rules) -> bool:
    return all(printed(card, rules.cards) is not None for printed in PRINTED.values())


def twos_remedy(card_filter: CardFilter | None, key: str, rules: Rules) -> str:
    """Say how to mend a list that has a plain 2 and not Wild DOS, which is the deck's only 2."""
    lists_a_two = not {2, "R2", "G2", "B2", "Y2"}.isdisjoint(card_filter or ())
    if lists_a_two and not in_deck((2,), rules) and rules.wild_dos_copies:
        remedy = f' The 2s in the deck are Wild DOS cards: write "W2" in its {key}.'
        return "" if WILD_DOS in in_deck(card_filter, rules) else remedy
    return ""


# Options


def setting_warnings(rules: Rules, players: int) -> Iterator[str]:
    if rules.single_round and rules.scoring != OFFICIAL.scoring:
        keys = "scoring and elimination do" if rules.elimination else "scoring does"
        yield f"{keys} not matter with single_round=true, since the first player out wins."
    elif rules.elimination and players == 2:
        yield "elimination does not matter with two players, since the game ends as one leaves."
    if rules.rounds and rules.target_score != OFFICIAL.target_score:
        yield f"target_score does not matter with rounds={rules.rounds}, which ends the game."
    if rules.rounds > rules.round_limit:
        yield "No game can finish, since round_limit is below rounds. Raise round_limit."
    to_target = not rules.rounds and not rules.single_round
    if rules.scoring == "rounds-won" and to_target and rules.target_score == OFFICIAL.target_score:
        yield (
            f"With scoring=rounds-won, it takes {rules.target_score} rounds won to win a game. "
            "For a shorter one, set target_score=3 or rounds=5."
        )
    if rules.call_at != OFFICIAL.call_at and not rules.call_penalty:
        yield "call_at does not matter with call_penalty=0, since a missed call costs nothing."
    if rules.jump_in and (reason := why_nobody_jumps_in(rules, players)):
        yield f"jump_in does not matter {reason}."
    if rules.opening_row != OFFICIAL.opening_row:
        kinds = {is_number_card(card, rules) for card in deck_of(rules)}
        if len(kinds) == 1:
            which = "only" if True in kinds else "no"
            yield f"opening_row does not matter, since the deck has {which} number cards."


def why_nobody_jumps_in(rules: Rules, players: int) -> str:
    if players == 2:
        return "with two players, since neither the last to play nor the next may jump in"
    deck, singles = deck_of(rules), matches_under(matching_of(rules)).singles
    twins = {
        card
        for card in set(deck)
        if deck.count(card) > 1 and rank_of(card) != WILD_NUMBER_RANK
        if printed_colour(card, rules.cards) is not None
    }
    if not twins:
        return "in a deck with no two cards alike, apart from wilds"
    if not any(singles[card, card] for card in twins):
        return "with single_match=off, since a jump-in is a single"
    return ""


# Effects


def effect_warnings(effect: Effect, rules: Rules, players: int) -> Iterator[str]:
    opening, twos = f"The effect “{effect.name}”", twos_remedy(effect.cards, "cards", rules)
    if reason := why_never(effect, rules):
        yield f"{opening} can never happen: {reason}.{twos}"
    elif twos:
        yield f"{opening} lists a 2, but no 2 sets it off.{twos}"
    elif reason := why_idle(effect, rules):
        yield f"{opening} can never matter: {reason}."
    elif reason := why_idle_among(players, effect, rules):
        if not has_stand_in(effect, rules, players):
            yield f"{opening} can never matter: {reason}."
    elif effect.until and not in_deck(effect.until, rules):
        yield (
            f"{opening} draws every card that is left: the deck has none of its `until` cards."
            + twos_remedy(effect.until, "`until`", rules)
        )
    elif words_of(effect) and outcomes_of(effect, rules) == {True}:
        yield f"{opening} has an `if` that always holds: {effect.if_}. Mend it, or remove it."


def why_never(effect: Effect, rules: Rules, players: int | None = None) -> str:
    """Explain why an effect cannot happen, at this table size or else at any, if it cannot."""
    deck, cards = set(deck_of(rules)), in_deck(effect.cards, rules)
    match = f"{effect.match} match" if effect.match else "match"
    if effect.trigger.use and not cards:
        return "the deck has none of its cards"
    if True not in outcomes_of(effect, rules, players):
        return f"its `if`, {effect.if_}, never holds" + " with this many players" * bool(players)
    if effect.when == "laid" and not anyone_lays(rules):
        return "under these rules nobody ever lays a card"
    if effect.trigger.stage == "start" and are_all_replaced(cards, rules, players or MAX_PLAYERS):
        return "opening_row=numbers replaces all of its cards first"
    if not effect.trigger.needs_match:
        return ""
    if not has_match(effect.match, deck, deck, rules):
        return f"these rules have no {match}"
    centres, played = (deck, cards) if effect.when == "played" else (cards, deck)
    if not has_match(effect.match, centres, played, rules):
        return f"none of its cards can be {effect.when} in a {match}"
    return ""


def are_all_replaced(cards: set[Card], rules: Rules, players: int) -> bool:
    """Say whether some cards never stay in a first row, since a deal leaves enough number cards."""
    numbers = [card for card in deck_of(rules) if is_number_card(card, rules)]
    are_enough = len(numbers) >= players * rules.hand_size + rules.row_size
    return rules.opening_row == "numbers" and are_enough and cards.isdisjoint(numbers)


def anyone_lays(rules: Rules) -> bool:
    deck = set(deck_of(rules))
    by_effect = any(effect.do == "lay" for effect in rules.effects)
    return rules.lay_after_draw or by_effect or has_match("bonus", deck, deck, rules)


def has_match(word: str | None, centres: set[Card], played: set[Card], rules: Rules) -> bool:
    """Say whether a match that an effect's `match` allows can put one of `played` on a centre."""
    matches, kind = matches_under(matching_of(rules)), MATCH_KINDS[word]
    sizes, needs_bonus = kind.sizes, kind.needs_bonus
    singles = matches.singles_by_number if needs_bonus else matches.singles
    on, first, other = (list({*map(rank_of, each)}) for each in (centres, played, deck_of(rules)))
    found = {
        1: singles[np.ix_(list(centres), list(played))],
        2: matches.doubles[np.ix_(on, first, other)],
        3: matches.triples[np.ix_(on, first, other, other)],
    }
    allowed = BONUS_SIZES[rules.colour_bonus] if needs_bonus else sizes
    return any(found[size].any() for size in sizes if size in allowed)


def why_idle(effect: Effect, rules: Rules) -> str:
    """Explain why carrying an effect out changes nothing, or return nothing if it may."""
    action, is_last = effect.action, effect.trigger.stage == "step 5"
    if effect.do == "score" and rules.single_round:
        return "with single_round=true the first player out wins, whatever the scores"
    if likeness := LIKENESSES.get(effect.which or ""):
        printed = {PRINTED[likeness](card, rules.cards) for card in in_deck(effect.cards, rules)}
        if printed == {None}:
            return f"none of its cards has a {likeness} printed on it"
    if effect.up_to == 1 and not is_last:
        return "with up_to = 1 nobody draws, since a player who holds no card has gone out"
    is_own_loss = effect.do == "give" or (action.sheds and effect.who == "me")
    if is_own_loss and finds_hand_empty(effect, rules):
        return "its player has no cards left by then"
    if is_last and not action.outlasts_going_out and not any(map(stops_going_out, rules.effects)):
        return "its player has gone out, so the round is over"
    return ""


def stops_going_out(effect: Effect) -> bool:
    """Say whether an effect might keep a player who has emptied their hand from going out."""
    may_do_so = effect.action.changes_hands or effect.do == "knock-out"
    return effect.trigger.stage == "step 5" and may_do_so


def finds_hand_empty(effect: Effect, rules: Rules) -> bool:
    """Say whether an effect's player is sure to hold no cards when it is carried out."""
    others = (each for each in rules.effects if each != effect)
    return effect.trigger.stage == "step 5" and not any(map(stops_going_out, others))


def why_idle_among(players: int, effect: Effect, rules: Rules) -> str:
    """Explain why an effect that may matter at other tables cannot at one of this size."""
    if effect.do == "reverse" and players == 2:
        return "with two players, play goes the same way in either direction"
    return why_never(effect, rules, players)


def has_stand_in(effect: Effect, rules: Rules, players: int) -> bool:
    """Say whether the same cards are meant to do something else at a table of this size."""
    return any(
        (other.when, other.cards) == (effect.when, effect.cards)
        and "players" in words_of(effect) | words_of(other)
        and not why_idle_among(players, other, rules)
        for other in rules.effects
    )


# An effect's `if`

MOST_TRIALS = 5_000
UNBOUNDED = 10**15
UNARY: dict[int, Callable[[float], float]] = {op.NOT: operator.not_, op.NEGATE: operator.neg}
BINARY: dict[int, Callable[[float, float], float]] = {
    op.LESS: operator.lt,
    op.AT_MOST: operator.le,
    op.EQUAL: operator.eq,
    op.AND: lambda one, other: bool(one and other),
    op.OR: lambda one, other: bool(one or other),
}


def words_of(effect: Effect) -> set[str]:
    return {word for _, word in effect.condition if isinstance(word, str)}


def outcomes_of(effect: Effect, rules: Rules, players: int | None = None) -> set[bool]:
    """Return what an `if` may come to, at this table size or else at any. If in doubt, both.

    Comparisons change only near the numbers that they name, so only those values are tried. That
    is not so of arithmetic, which is left in doubt.
    """
    steps = effect.condition
    if not steps:
        return {True}
    if any(operation not in (op.NUMBER, op.WORD, *UNARY, *BINARY) for operation, _ in steps):
        return {True, False}
    ranges = {word: range_of(word, rules, players) for _, word in steps if isinstance(word, str)}
    named = {int(number) for _, number in steps if not isinstance(number, str)}
    marks = {0, *named, *(end for each in ranges.values() for end in (each[0], each[-1]))}
    offsets = range(-len(ranges), len(ranges) + 1)
    near = {sign * mark + offset for mark in marks for sign in (1, -1) for offset in offsets}
    trials = [[value for value in near if value in each] for each in ranges.values()]
    if prod(map(len, trials)) > MOST_TRIALS:
        return {True, False}
    return {holds(steps, dict(zip(ranges, values, strict=True))) for values in product(*trials)}


def range_of(word: str, rules: Rules, players: int | None) -> range:
    """Return a range that holds every value that a word can have."""
    if word == "players":
        fewest = 2 if rules.elimination else players or 2
        # The last player left still carries out the effects that outlast going out.
        has_knock_outs = any(effect.do == "knock-out" for effect in rules.effects)
        return range(1 if has_knock_outs else fewest, (players or MAX_PLAYERS) + 1)
    if CONDITION_WORDS[word].clause:  # It counts cards.
        return range(len(deck_of(rules)) + 1)
    if word == "turn":
        return range(rules.turn_limit + 1)
    can_fall = any((effect.amount or 0) < 0 for effect in rules.effects)
    return range(-UNBOUNDED * can_fall, UNBOUNDED)


def holds(steps: Sequence[op.Step], values: Mapping[str, int]) -> bool:
    stack: list[float] = []
    for operation, argument in steps:
        if operation in UNARY:
            stack.append(UNARY[operation](stack.pop()))
        elif operation in BINARY:
            stack[-2:] = [BINARY[operation](*stack[-2:])]
        else:
            stack.append(values[argument] if isinstance(argument, str) else argument)
    return bool(stack[0])


# Answers


def answer_warnings(answer: Answer, rules: Rules) -> Iterator[str]:
    opening, twos = f"The answer “{answer.name}”", twos_remedy(answer.with_, "`with`", rules)
    if reason := why_never_given(answer, rules):
        yield f"{opening} can never be given: {reason}.{twos}"
    elif twos:
        yield f"{opening} lists a 2, but no 2 gives it.{twos}"


def opponents_draw(rules: Rules) -> bool:
    """Say whether step 6 can ever make anyone draw."""
    deck = set(deck_of(rules))
    return bool(rules.bonus_draw) and has_match("double-bonus", deck, deck, rules)


def why_never_given(answer: Answer, rules: Rules, players: int | None = None) -> str:
    """Explain why an answer cannot be given, at this table size or else at any, if it cannot."""
    if not in_deck(answer.with_, rules):
        return "the deck has none of its cards"
    reasons = [
        why_never_met(each, rules, players) for each in effects_answered(answer, rules.effects)
    ]
    return ", and ".join(reasons) if all(reasons) else ""


def why_never_met(effect: Effect, rules: Rules, players: int | None) -> str:
    """Explain why an effect never falls on a player who could answer it, if it never does."""
    if effect == BONUS:
        return "" if opponents_draw(rules) else "nobody draws for a double colour match"
    if why_never(effect, rules, players):
        return f"“{effect.name}” never happens"
    if effect.who == "me" and finds_hand_empty(effect, rules):
        return f"“{effect.name}” falls on a player who has no cards"
    return ""
