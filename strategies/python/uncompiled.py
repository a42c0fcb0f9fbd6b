"""Running a strategy as plain Python, where any construct, print and a debugger work.

Compiled code still works out every word, so a strategy plays the same game in both modes.
"""

import math
import numbers
from bdb import BdbQuit
from dataclasses import dataclass
from types import FunctionType
from typing import cast

import numpy as np
from numpy.typing import NDArray

from simulator.compiler.jit import kernel, objmode
from simulator.compiler.lifetimes import made_once
from simulator.compiler.records import Array
from simulator.digests import digest
from simulator.engine.moves import PASS, list_moves
from simulator.engine.state import LegalMoves, Lookups, Move, PlayerState, PublicState, RuleValues
from simulator.errors import InputError, quoted
from simulator.rules.options import Rules
from simulator.running.tables import ParameterValues
from strategies.features.candidate import Candidate
from strategies.features.slots import SLOT_COUNT, word_at
from strategies.memory import as_memory, memory_of
from strategies.policies import Policy, compile_here
from strategies.python import card_views
from strategies.python.checks.tracing import Runaway, step_budget
from strategies.python.checks.watchdog import watchdog
from strategies.python.explaining import faults
from strategies.python.stand_ins import (
    Catalogue,
    Decision,
    MoveStandIn,
    Numbers,
    RulesStandIn,
    ViewStandIn,
    catalogue_for,
)

Choices = list[tuple[ViewStandIn, MoveStandIn]]


@dataclass(frozen=True)
class Scorer:
    """A user's function, as one player at one table uses it."""

    function: FunctionType
    arguments: ParameterValues
    catalogue: Catalogue

    def scores(self, choices: Choices) -> list[float]:
        """Score each move. If that takes suspiciously long, start again and count every step."""
        quickly = watchdog.attempt(lambda: [self.score(*choice) for choice in choices])
        return quickly or [self.counted_score(*choice) for choice in choices]

    def counted_score(self, view: ViewStandIn, move: MoveStandIn) -> float:
        try:
            with step_budget():
                return self.score(view, move)
        except Runaway as runaway:
            raise InputError(str(runaway)) from None

    def score(self, view: ViewStandIn, move: MoveStandIn) -> float:
        function = self.function
        try:
            score = function(view, move, **self.arguments)
        except RecursionError as error:
            raise faults.recursion_fault(error, function.__code__.co_filename) from None
        except BdbQuit:
            raise KeyboardInterrupt from None
        except (Exception, SystemExit) as error:
            file = function.__code__.co_filename
            raise faults.raised_fault(error, file, function.__name__) from None
        if not isinstance(score, NUMBERS) or math.isnan(score):
            raise InputError(
                f"{faults.place_of(function)}: {function.__name__} returned "
                f"{'NaN' if isinstance(score, float) else quoted(score)} for {move}. "
                "It must return a number for every move."
            )
        return float(score)


NUMBERS = (int, float, np.bool_, numbers.Real)  # The last covers the first two, but slowly.

# Compiled code can pass on only a number, so a player's record holds a key to this.
installed: dict[int, Scorer] = {}


def choose_in_python(
    key: int, rules: RuleValues, moves: Numbers, values: NDArray[np.float64], *seen: Numbers
) -> Move:
    """Return the move with the highest score, given the value of each word for each move."""
    scorer, listed = installed[key], moves.tolist()
    # Leaving compiled code has made the record a bare numpy one, which needs its view again.
    options = RulesStandIn(RuleValues(cast(np.void, rules)))
    decision = Decision(scorer.catalogue, options, *seen)
    choices = [
        (ViewStandIn(decision, move, words), MoveStandIn(decision, move, words))
        for move, words in zip(listed, (row.data for row in values), strict=True)
    ]
    return int(max(zip(scorer.scores(choices), listed, strict=True))[1])


@kernel
def event_columns(at: Candidate) -> Numbers:
    past = card_views.history_at(at.me.history)
    places = card_views.places_kept(past)
    columns = np.empty((4, len(places)), np.int64)
    for index, place in enumerate(places):
        for row, field in enumerate(card_views.event_fields(at, past, place)):
            columns[row, index] = field
    return columns


def python_policy(
    me: PlayerState, public: PublicState, rules: RuleValues, lookups: Lookups, legal: LegalMoves
) -> Move:
    """Work out every word for every legal move, and let Python choose."""
    as_memory(me.memory).plan.is_known = False
    list_moves(legal, me.hand, lookups)
    moves = np.full(legal.may_pass + legal.count, PASS)
    values = np.empty((len(moves), SLOT_COUNT))
    for index in range(legal.count):
        moves[legal.may_pass + index] = legal.moves[index]
    for index, move in enumerate(moves):
        at = Candidate(me, public, rules, lookups, legal, move, lookups.is_plain)
        for slot in range(SLOT_COUNT):
            values[index, slot] = word_at(at, slot)
    # Python is given copies, since a strategy may keep a view for longer than the game lasts.
    at = Candidate(me, public, rules, lookups, legal, PASS, lookups.is_plain)
    hand, row = copied(me.hand.count), copied(public.row.count)
    discards, sizes = copied(public.discards[: public.discarded]), copied(card_views.hand_sizes(at))
    key, events = as_memory(me.memory).function_key, event_columns(at)
    with objmode(chosen="int64"):
        chosen = choose_in_python(key, rules, moves, values, hand, row, discards, sizes, events)
    return chosen  # noqa: RET504  # numba cannot return from inside objmode.


@kernel
def copied(items: Array[int] | list[int]) -> Numbers:
    copy = np.empty(len(items), np.int64)
    for index in range(len(items)):
        copy[index] = items[index]
    return copy


@made_once
def compiled_bridge() -> Policy:
    return compile_here(python_policy, "what plain Python strategies need", releases_gil=False)


def install_uncompiled(
    player: PlayerState, function: FunctionType, arguments: ParameterValues, rules: Rules
) -> None:
    """Make a player's policy call a Python function."""
    key = int(digest(id(function), arguments, rules.to_dict())[:15], 16)
    installed[key] = Scorer(function, arguments, catalogue_for(rules))
    memory_of(player).function_key = key
    player.policy, player.reads_history = compiled_bridge().address, True
