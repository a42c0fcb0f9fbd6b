"""Turning a function that scores one move into a compiled chooser, which the engine calls."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from simulator.compiler.intrinsics import select
from simulator.compiler.jit import compile_entry, kernel
from simulator.digests import digest, source_digest
from simulator.engine.moves import PASS, fold_lays, fold_matches
from simulator.engine.state import CHOOSER, LegalMoves, Lookups, PlayerState, PublicState
from strategies.features.vocabulary import Candidate

Score = Callable[[Candidate], float]

# A plug-in's chooser is a copy of `best_move` with its own `score_move`, so the two compile as one.
score_move: Score


class Best(NamedTuple):
    move: int
    score: float
    unordered: bool  # Whether any score was NaN.


@kernel
def consider(decision: Any, best: Best, move: int) -> Best:
    """Moves come lowest first, so a tie goes to the highest."""
    score_of, me, table, rules, offer = decision
    score = score_of(Candidate(me, table, rules, offer, move))
    return Best(
        select(score >= best.score, move, best.move),
        select(score > best.score, score, best.score),
        best.unordered | math.isnan(score),
    )


@kernel
def best_by(
    score_of: Score, me: PlayerState, table: PublicState, rules: Lookups, offer: LegalMoves
) -> int:
    decision, best = (score_of, me, table, rules, offer), Best(PASS, -math.inf, False)
    if offer.may_pass:
        best = consider(decision, best, PASS)
    if offer.listed:
        for index in range(offer.count):
            best = consider(decision, best, offer.moves[index] | PASS)
    elif offer.centres:
        best = fold_matches(consider, decision, best, offer, me.hand, rules)
    else:
        best = fold_lays(consider, decision, best, me.hand)
    if best.unordered:
        raise ValueError("a move's score is NaN")
    return best.move


def best_move(me: PlayerState, table: PublicState, rules: Lookups, offer: LegalMoves) -> int:
    return best_by(score_move, me, table, rules, offer)  # noqa: F821


def compile_strategy(
    function: Any, what: str, key: str = "", signature: Any = CHOOSER, **how: Any
) -> Any:
    sources = source_digest(Path(__file__).parent, "**/*.py")
    return compile_entry(function, signature, what, digest(sources, key), **how)


def kernel_from(name: str, arguments: str, body: list[str], /, **scope: object) -> Any:
    """Write a kernel with a line for each of a list of things, which numba cannot loop over.

    The lines are made from this package's own names and numbers, never from a user's text.
    """
    scope["__name__"] = __name__
    exec(f"def {name}({arguments}):" + "".join(f"\n    {line}" for line in body), scope)
    return kernel(scope[name])  # type: ignore[type-var]
