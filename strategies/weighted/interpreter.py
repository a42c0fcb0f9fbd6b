"""The policies that play TOML strategies, whose weights and clauses they read as data."""

from collections.abc import Container

from simulator.cards import rank_of
from simulator.compiler.intrinsics import widen
from simulator.compiler.jit import kernel, kernel_from
from simulator.compiler.lifetimes import made_once
from simulator.compiler.records import Array
from simulator.config import expressions as op
from simulator.digests import digest
from simulator.engine.effects.conditions import operate
from simulator.engine.moves import centre_of, first_of, second_of, third_of
from simulator.engine.recording.counters import ClauseCounts
from simulator.engine.state import LegalMoves, Lookups, Move, PlayerState, PublicState, RuleValues
from strategies.features.candidate import CandidateMove
from strategies.features.families import is_laying
from strategies.features.slots import LAID, MATCHED, PLAIN_WORDS, PLAYED, SLOTS, word_at
from strategies.features.vocabulary import MOVE_WORDS
from strategies.memory import as_memory
from strategies.policies import Policy, Score, best_move, compile_here, compile_policy

PLAIN_MOVE_WORDS = tuple(name for name in PLAIN_WORDS if name in MOVE_WORDS)


@kernel
def weigh_ranks(at: CandidateMove, weights: Array[float]) -> float:
    """Add up the weights of the families played_N, laid_N and matched_N, by look-ups."""
    first = weights[(LAID if is_laying(at) else PLAYED) + rank_of(first_of(at.move))]
    second = weights[PLAYED + rank_of(second_of(at.move))]
    total = first + second + weights[MATCHED + rank_of(centre_of(at.move))]
    return total + weights[PLAYED + rank_of(third_of(at.move))] if third_of(at.move) else total


def weighted_sum(words: tuple[str, ...], skips_zeros: bool) -> Score:
    """Write a kernel that adds up weight × word, for the families and these plain words."""
    body = [
        "weights = as_memory(at.me.memory).numbers",
        f"if is_pass(at): return weights[{SLOTS['is_pass']}]",  # Every other word is then zero.
        "total = weigh_ranks(at, weights)",
    ]
    for name in words:
        weight = f"weights[{SLOTS[name]}]"
        term = f"total += {weight} * {name}(at)"
        body.append(f"if {weight}: {term}" if skips_zeros else term)
    scope = {"as_memory": as_memory, "weigh_ranks": weigh_ranks, **PLAIN_WORDS}
    name = f"weigh_{digest(words, skips_zeros)}"
    return kernel_from(name, "at", [*body, "return total"], **scope)


@kernel
def run_clauses(at: CandidateMove) -> float:
    """Run the program of clauses for one move, and return what they add to its score."""
    memory = as_memory(at.me.memory)
    program, stack = memory.program, at.me.stack
    total, step, top = 0.0, 0, -1
    while program[step] != op.END:
        operation, argument = widen(program[step]), widen(program[step + 1])
        step += 2
        if operation in (op.NUMBER, op.WORD):
            top += 1
            stack[top] = word_at(at, argument) if operation == op.WORD else memory.numbers[argument]
        elif operation == op.WHEN:
            step, top = step if stack[top] else argument, top - 1
        elif operation == op.ADD:
            total, top = total + stack[top], top - 1
            memory.applied |= 1 << argument
        else:
            top = operate(operation, stack, top)
    return total


weigh_any_words = weighted_sum(PLAIN_MOVE_WORDS, skips_zeros=True)


@kernel
def score_with_clauses(at: CandidateMove) -> float:
    return weigh_any_words(at) + run_clauses(at)


@kernel
def count_clauses(counts: ClauseCounts, applied: int) -> None:
    counts.decisions += 1
    clause = 0
    while applied:
        counts.fired[clause] += applied & 1
        applied, clause = applied >> 1, clause + 1


def clauses_policy(
    me: PlayerState, public: PublicState, rules: RuleValues, lookups: Lookups, legal: LegalMoves
) -> Move:
    """Play by any weights and clauses, and count the clauses that applied to some move."""
    memory = as_memory(me.memory)
    memory.applied = 0
    move = best_move((score_with_clauses, me, public, rules, lookups, legal))
    count_clauses(me.clauses, memory.applied)
    return move


def policy_for(weighted_words: Container[str], has_clauses: bool) -> Policy:
    """Return the policy for a TOML strategy. Weights alone get a faster one of their own."""
    if has_clauses:
        return compiled_for_clauses()
    return compiled_for_weights(tuple(name for name in PLAIN_MOVE_WORDS if name in weighted_words))


@made_once
def compiled_for_clauses() -> Policy:
    return compile_here(clauses_policy, "the player of `when` rules")


@made_once
def compiled_for_weights(words: tuple[str, ...]) -> Policy:
    score = weighted_sum(words, skips_zeros=False)
    return compile_policy(score, "a player of weights", digest(words))
