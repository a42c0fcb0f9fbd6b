"""Running a strategy as plain Python, where print and a debugger work.

Compiled code still works out every word, so a strategy plays the same game in both modes.
"""

import copy
import math
import numbers
from bdb import BdbQuit
from functools import cache
from types import FunctionType, SimpleNamespace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from simulator.compiler.jit import objmode
from simulator.compiler.records import Record
from simulator.config.values import Choice, Flag
from simulator.digests import digest
from simulator.engine.moves import PASS, list_moves
from simulator.engine.state import LegalMoves, Lookups, Move, PlayerState, PublicState, RuleValues
from simulator.errors import InputError, quoted
from simulator.rules.options import OPTIONS
from simulator.running.tables import ParameterValues
from strategies.features.candidate import Candidate
from strategies.features.families import new_card_word
from strategies.features.slots import SLOT_COUNT, SLOTS, slot_of, word_at
from strategies.features.vocabulary import WORDS
from strategies.memory import as_memory, memory_of
from strategies.policies import Policy, compile_here
from strategies.python import faults
from strategies.python.checks.tracing import Runaway, step_budget
from strategies.python.proxies import CARD_WORDS, spellings, usual_spelling

# Compiled code can pass on only a number, so a player's record holds a key to this.
installed: dict[int, tuple[FunctionType, ParameterValues]] = {}

NO_LEGAL_MOVES = LegalMoves.zeroed()  # The words that Python works out do not read them.


class PythonProxy:
    """`view` or `move`. Printing one shows the words that are not zero."""

    def __init__(self, owner: str, at: Candidate, values: list[float]) -> None:
        self._owner, self._at, self._values = owner, at, values
        self._built: dict[str, object] = {}  # Lists are slow to build, and quick to copy.

    def __getattr__(self, spelling: str) -> object:
        name = usual_spelling(spelling)
        if name in WORDS and WORDS[name].owner == self._owner:
            return WORDS[name].value_type(self._values[SLOTS[name]])
        if (word := new_card_word(name)) and word.owner == self._owner:
            slot = slot_of(name, self._at.lookups)
            return 0 if slot is None else int(self._values[slot])
        if name in CARD_WORDS[self._owner]:
            if name not in self._built:
                self._built[name] = CARD_WORDS[self._owner][name](self._at)
            return copy.copy(self._built[name])
        if name == "rules" and self._owner == "view":
            values = {key: option_in(self._at.rules, key) for key in OPTIONS}
            return SimpleNamespace(**{s: values[key] for key in values for s in spellings(key)})
        raise AttributeError(faults.misspelt_word(self._owner, spelling))

    def __repr__(self) -> str:
        own = {name: getattr(self, name) for name in WORDS if WORDS[name].owner == self._owner}
        shown = (f"{name}={value:.3g}" for name, value in own.items() if value)
        return f"{self._owner}({', '.join(shown)})"


def option_in(rules: RuleValues, key: str) -> object:
    """Read an option back from the engine's number to the value that Rules would give."""
    value_type, value = OPTIONS[key].value_type, rules.raw[key].tolist()
    if isinstance(value_type, Choice):
        return value_type.words[value]
    return bool(value) if isinstance(value_type, Flag) else value


def score_in_python(at: Candidate, values: list[float]) -> float:
    """Call the player's function for one move, whose words have these values, by slot."""
    function, arguments = installed[memory_of(at.me).function_key]
    view, move = PythonProxy("view", at, values), PythonProxy("move", at, values)
    try:
        with step_budget():
            score = function(view, move, **arguments)
    except Runaway as runaway:
        raise InputError(str(runaway)) from None
    except RecursionError as error:
        raise faults.recursion_fault(error, function.__code__.co_filename) from None
    except BdbQuit:
        raise KeyboardInterrupt from None
    except (Exception, SystemExit) as error:
        raise faults.raised_fault(error, function.__code__.co_filename, function.__name__) from None
    if not isinstance(score, numbers.Real | np.bool_) or math.isnan(score):
        raise InputError(
            f"{faults.place_of(function)}: {function.__name__} returned "
            f"{'NaN' if isinstance(score, float) else quoted(score)} for {move}. "
            "It must return a number for every move."
        )
    return float(score)


def choose_in_python(
    me: Record,
    public: Record,
    rules: Record,
    lookups: Record,
    moves: NDArray[np.int64],
    values: NDArray[np.float64],
) -> Move:
    """Return the move with the highest score, given the value of each word for each move."""
    # Leaving compiled code has made each record a bare numpy one, which needs its view again.
    raw = [cast(np.void, record) for record in (me, public, rules, lookups)]
    state = PlayerState(raw[0]), PublicState(raw[1]), RuleValues(raw[2]), Lookups(raw[3])
    scored = [
        (score_in_python(Candidate(*state, NO_LEGAL_MOVES, move, False), row), move)
        for move, row in zip(moves.tolist(), values.tolist(), strict=True)
    ]
    return int(max(scored)[1])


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
    with objmode(chosen="int64"):
        chosen = choose_in_python(me, public, rules, lookups, moves, values)
    return chosen  # noqa: RET504  # numba cannot return from inside objmode.


@cache
def compiled_bridge() -> Policy:
    return compile_here(python_policy, "the bridge to uncompiled strategies", releases_gil=False)


def install_uncompiled(
    player: PlayerState, function: FunctionType, arguments: ParameterValues
) -> None:
    """Make a player's policy call a Python function."""
    key = int(digest(id(function), arguments)[:15], 16)
    installed[key] = function, arguments
    memory_of(player).function_key = key
    player.policy = compiled_bridge().address
