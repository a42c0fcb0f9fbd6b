"""The compiled choosers that play TOML strategies, reading them as data."""

from collections.abc import Container
from functools import cache
from typing import Any

from simulator.compiler.jit import kernel
from simulator.digests import digest
from simulator.engine.moves import centre_of, first_of, second_of
from simulator.engine.state import RANKS, LegalMoves, Lookups, PlayerState, PublicState
from strategies.features.vocabulary import (
    MOVE_WORDS,
    WORDS,
    Candidate,
    is_match,
    laid,
    matched,
    played,
)
from strategies.policies import best_by, best_move, compile_strategy, kernel_from
from strategies.weighted import opcodes as op
from strategies.weighted.opcodes import LAID, MATCHED, PLAYED, SLOTS

PLAIN_WORDS = {name: word.function for name, word in WORDS.items() if not word.rank}

PLAIN_MOVE_WORDS = tuple(name for name in PLAIN_WORDS if name in MOVE_WORDS)


def weigher(words: tuple[str, ...], tested: bool) -> Any:
    """A kernel that adds up weight × word. If `tested`, it skips a word whose weight is zero."""
    lines = [
        f"if weights[{SLOTS[name]}]: " * tested + f"total += weights[{SLOTS[name]}] * {name}(at)"
        for name in words
    ]
    body = [
        "weights = at.me.parameters",
        "total = weigh_ranks(at, weights)",
        *lines,
        "return total",
    ]
    name = f"weigh_{digest(words, tested)}"
    return kernel_from(name, "at", body, weigh_ranks=weigh_ranks, **PLAIN_WORDS)


plain_word_at = kernel_from(
    "plain_word_at",
    "at, slot",
    [*(f"if slot == {SLOTS[name]}: return 1.0 * {name}(at)" for name in PLAIN_WORDS), "return 0.0"],
    **PLAIN_WORDS,
)


@kernel
def word_at(at: Candidate, slot: int) -> float:
    if slot >= MATCHED + RANKS:
        return plain_word_at(at, slot)
    if slot >= MATCHED:
        return matched(at, slot - MATCHED)
    return laid(at, slot - LAID) if slot >= LAID else played(at, slot - PLAYED)


@kernel
def weigh_ranks(at: Candidate, weights: Any) -> float:
    first = weights[(PLAYED if is_match(at) else LAID) + (first_of(at.move) >> 2)]
    second = weights[PLAYED + (second_of(at.move) >> 2)]
    return first + second + weights[MATCHED + (centre_of(at.move) >> 2)]


@kernel
def combined(operation: int, left: float, right: float) -> float:
    if operation == op.LESS:
        return left < right
    if operation == op.AT_MOST:
        return left <= right
    if operation == op.EQUAL:
        return left == right
    if operation == op.AND:
        return (left != 0) & (right != 0)
    if operation == op.OR:
        return (left != 0) | (right != 0)
    if operation == op.PLUS:
        return left + right
    if operation == op.MINUS:
        return left - right
    if operation == op.TIMES:
        return left * right
    return left / right if right else 0.0


@kernel
def run_rules(at: Candidate) -> float:
    program, stack = at.me.program, at.offer.stack
    total, step, top = 0.0, 0, -1
    while program[step] != op.END:
        operation, argument = program[step] + 0, program[step + 1] + 0
        step += 2
        if operation in (op.NUMBER, op.WORD):
            top += 1
            stack[top] = (
                word_at(at, argument) if operation == op.WORD else at.me.parameters[argument]
            )
        elif operation == op.WHEN:
            step, top = step if stack[top] else argument, top - 1
        elif operation == op.ADD:
            total, top = total + stack[top], top - 1
            at.offer.applied |= 1 << argument
        elif operation == op.NOT:
            stack[top] = stack[top] == 0
        elif operation == op.NEGATE:
            stack[top] = -stack[top]
        else:
            top -= 1
            stack[top] = combined(operation, stack[top], stack[top + 1])
    return total


weigh_any_words = weigher(PLAIN_MOVE_WORDS, tested=True)


@kernel
def weights_and_rules(at: Candidate) -> float:
    return weigh_any_words(at) + run_rules(at)


def choose_by_rules(me: PlayerState, table: PublicState, rules: Lookups, offer: LegalMoves) -> int:
    offer.applied = 0
    move = best_by(weights_and_rules, me, table, rules, offer)
    me.decisions += 1
    applied, rule = offer.applied, 0
    while applied:
        me.fired[rule] += applied & 1
        applied, rule = applied >> 1, rule + 1
    return move


def chooser_for(weighted: Container[str], with_rules: bool) -> Any:
    """Weights alone get a chooser for just their words, which is faster. Values are always data."""
    if with_rules:
        return compiled_for_rules()
    return compiled_for_weights(tuple(name for name in PLAIN_MOVE_WORDS if name in weighted))


@cache
def compiled_for_rules() -> Any:
    return compile_strategy(choose_by_rules, "the player of `when` rules")


@cache
def compiled_for_weights(words: tuple[str, ...]) -> Any:
    uses = {"score_move": weigher(words, tested=False)}
    return compile_strategy(best_move, "a player of weights", digest(words), uses=uses)
