"""Whether an effect's `if` can be true, and whether it can be false, under a rule set."""

import operator
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import prod

from simulator.config import expressions as op
from simulator.rules.deck import deck_of
from simulator.rules.effects import Effect
from simulator.rules.options import MAX_PLAYERS, Rules
from simulator.rules.terms import CONDITION_WORDS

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
