"""Turning a function that scores one move into a policy: the compiled function that picks a move.

A policy is given its own record, the public state, the rules and the legal moves, and so cannot see
a hidden card. It is compiled together with its scoring function, so an unread word costs nothing.
"""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from simulator.compiler.intrinsics import ordinal, select, widen
from simulator.compiler.jit import Arguments, Entry, Returned, cold_kernel, compile_entry, kernel
from simulator.digests import digest, source_digest
from simulator.engine.moves import PASS, fold_lays, fold_matches, list_moves
from simulator.engine.state import LegalMoves, Lookups, Move, PlayerState, PublicState, RuleValues
from strategies.features.candidate import CandidateMove, parts_of
from strategies.memory import as_memory

Score = Callable[[CandidateMove], float]
Policy = Entry[[PlayerState, PublicState, RuleValues, Lookups, LegalMoves], Move]
# A scoring function, and all that its policy was given.
Scoring = tuple[Score, PlayerState, PublicState, RuleValues, Lookups, LegalMoves]

LOWEST_RATING = -(2**63)

score_move: Score  # `compile_policy` gives each copy of `scoring_policy` its own.


class Best(NamedTuple):
    """The best of the moves scored so far."""

    move: Move
    rating: int  # The `ordinal` of its score.
    any_nan: bool


@kernel
def consider(scoring: Scoring, best: Best, move: Move, is_plain: bool) -> Best:
    """Score one more move. Moves come lowest first, so a tie goes to the highest."""
    score_of, me, public, rules, lookups, legal = scoring
    cards, detail = (move, 0) if is_plain else parts_of(move, public)
    score = score_of(CandidateMove(me, public, rules, lookups, legal, cards, detail, is_plain))
    rating = ordinal(score)
    return Best(
        select(rating >= best.rating, move, best.move),
        max(rating, best.rating),
        best.any_nan | math.isnan(score),
    )


@kernel
def consider_plain(scoring: Scoring, best: Best, move: Move) -> Best:
    is_plain = bool(np.bool_(True))  # A literal would have every word compiled a second time.
    return consider(scoring, best, move, is_plain)


@kernel
def consider_any(scoring: Scoring, best: Best, move: Move) -> Best:
    _, _, _, _, lookups, _ = scoring
    return consider(scoring, best, move, lookups.is_plain)


@cold_kernel
def best_match_with_extras(scoring: Scoring, best: Best) -> Best:
    _, me, _, _, lookups, legal = scoring
    return fold_matches(consider_any, scoring, best, legal, me.hand, lookups)


@kernel
def best_move(scoring: Scoring) -> Move:
    """Score every legal move, and return the one with the highest score."""
    _, me, _, _, lookups, legal = scoring
    as_memory(me.memory).plan.is_known = False
    best = Best(PASS, LOWEST_RATING, False)
    if legal.may_pass:
        best = consider_plain(scoring, best, PASS)  # Its words are the same under any rules.
    if legal.centres and not (legal.listed or lookups.is_plain):
        best = best_match_with_extras(scoring, best)
    elif legal.listed or not lookups.is_plain:
        list_moves(legal, me.hand, lookups)
        for index in range(legal.count):
            best = consider_any(scoring, best, widen(legal.moves[index]))
    elif legal.centres:
        best = fold_matches(consider_plain, scoring, best, legal, me.hand, lookups)
    else:
        best = fold_lays(consider_plain, scoring, best, me.hand.held)
    if best.any_nan:
        raise ValueError("a move's score is NaN")
    return best.move


def scoring_policy(
    me: PlayerState, public: PublicState, rules: RuleValues, lookups: Lookups, legal: LegalMoves
) -> Move:
    return best_move((score_move, me, public, rules, lookups, legal))  # noqa: F821


def compile_policy(score: Score, description: str, key: str, cached: bool = True) -> Policy:
    """Compile the policy that plays by a scoring kernel, which `key` must identify."""
    return compile_here(scoring_policy, description, key, {"score_move": score}, cached=cached)


def compile_here(
    function: Callable[Arguments, Returned],
    description: str,
    key: str = "",
    new_globals: Mapping[str, object] | None = None,
    *,
    cached: bool = True,
    releases_gil: bool = True,
) -> Entry[Arguments, Returned]:
    """Do as `compile_entry` does, for a function that may use any kernel in this package."""
    key = digest(source_digest(Path(__file__).parent, "**/*.py"), key)
    return compile_entry(
        function,
        description,
        key,
        new_globals=new_globals,
        cached=cached,
        releases_gil=releases_gil,
    )
