"""Turning a function that scores one move into a compiled chooser, which the engine calls."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

from simulator.digests import digest, source_digest
from simulator.engine.jit import compile_entry, kernel, renamed
from simulator.engine.machine import either
from simulator.engine.moves import PASS
from simulator.engine.state import CHOOSER, Lookups, Offer, Player, Table
from strategies.vocabulary import Position

# Every file of this package that holds kernels.
KERNEL_SOURCES = (
    "choosers.py",
    "facets.py",
    "interpreter.py",
    "lookahead.py",
    "opcodes.py",
    "search.py",
    "uncompiled.py",
    "vocabulary.py",
)

# Each chooser is a copy of `best_move` with its own `score_move`, so that the two compile as one.
score_move: Callable[[Position], float]


def best_move(me: Player, table: Table, rules: Lookups, offer: Offer) -> int:
    """The move with the highest score. Moves come lowest first, so ties go to the highest."""
    best, top, unordered = PASS, -math.inf, False
    if offer.may_pass:
        top = score_move(Position(me, table, rules, offer, PASS))  # noqa: F821
        unordered = math.isnan(top)
    for index in range(offer.count):
        move = offer.moves[index] | PASS
        score = score_move(Position(me, table, rules, offer, move))  # noqa: F821
        unordered |= math.isnan(score)
        best, top = either(score >= top, move, best), either(score > top, score, top)
    if unordered:
        raise ValueError("a move's score is NaN")
    return best


def best_move_by(score: Callable[[Position], float]) -> Any:
    """`best_move` as a kernel, for a chooser that has more to do."""
    return kernel(renamed(best_move, f"best_by_{score.__name__}", score_move=score))


def compile_strategy(
    function: Any, what: str, key: str = "", signature: Any = CHOOSER, **how: Any
) -> Any:
    sources = source_digest(Path(__file__).parent, *KERNEL_SOURCES)
    return compile_entry(function, signature, what, digest(sources, key), **how)


def kernel_from(name: str, arguments: str, body: list[str], /, **scope: object) -> Any:
    """Write a kernel with a line for each of a list of things, which numba cannot loop over.

    The lines are made from this package's own names and numbers, never from a user's text.
    """
    scope["__name__"] = __name__
    exec(f"def {name}({arguments}):" + "".join(f"\n    {line}" for line in body), scope)
    return kernel(scope[name])  # type: ignore[type-var]
