"""Running a strategy as plain Python, where print and a debugger work.

Compiled code still works out every word, so a strategy plays the same game in both modes.
"""

import math
import numbers
from bdb import BdbQuit
from functools import cache
from types import SimpleNamespace
from typing import Any

import numba
import numpy as np

from simulator.compiler.jit import address_of
from simulator.config.values import Choice, Flag
from simulator.digests import digest
from simulator.engine.moves import PASS, list_offer
from simulator.engine.state import LegalMoves, Lookups, PlayerState, PublicState
from simulator.errors import InputError, quoted
from simulator.rules.options import OPTIONS
from strategies.features.vocabulary import WORDS, Candidate
from strategies.policies import compile_strategy
from strategies.python import faults
from strategies.python.proxies import CARD_WORDS
from strategies.weighted.interpreter import word_at
from strategies.weighted.opcodes import FIRST_NUMBER, SLOTS

# Compiled code can pass on only a number, so a player's record holds a key to this.
installed: dict[int, tuple[Any, dict[str, Any]]] = {}


class Facet:
    """`view` or `move`. Printing one shows the words that are not zero."""

    def __init__(self, owner: str, at: Candidate, values: list[float]) -> None:
        self._owner, self._at, self._values = owner, at, values

    def __getattr__(self, name: str) -> Any:
        if name in WORDS and WORDS[name].owner == self._owner:
            return WORDS[name].kind(self._values[SLOTS[name]])
        for function in CARD_WORDS[self._owner]:
            if function.__name__ == name:
                return function(self._at)
        if name == "rules" and self._owner == "view":
            return SimpleNamespace(**{key: option_in(self._at.rules, key) for key in OPTIONS})
        raise AttributeError(faults.misspelt_word(self._owner, name))

    def __repr__(self) -> str:
        own = {name: getattr(self, name) for name in WORDS if WORDS[name].owner == self._owner}
        shown = (f"{name}={value:.3g}" for name, value in own.items() if value)
        return f"{self._owner}({', '.join(shown)})"


def option_in(rules: Lookups, key: str) -> Any:
    kind, value = OPTIONS[key].kind, rules[key].tolist()
    if isinstance(kind, Choice):
        return kind.words[value]
    return bool(value) if isinstance(kind, Flag) else value


def score_in_python(function: Any, arguments: dict[str, Any], at: Candidate, values: Any) -> float:
    try:
        score = function(Facet("view", at, values), Facet("move", at, values), **arguments)
    except BdbQuit:
        raise KeyboardInterrupt from None
    except (Exception, SystemExit) as error:
        raise faults.raised_fault(error, function.__code__.co_filename, function.__name__) from None
    if not isinstance(score, numbers.Real | np.bool_) or math.isnan(score):
        raise InputError(
            f"{faults.place_of(function)}: {function.__name__} returned "
            f"{'NaN' if isinstance(score, float) else quoted(score)} for "
            f"{Facet('move', at, values)}. It must return a number for every move."
        )
    return float(score)


def choose_in_python(
    me: PlayerState, table: PublicState, rules: Lookups, moves: Any, values: Any
) -> int:
    function, arguments = installed[int(me.helper)]
    scored = [
        (score_in_python(function, arguments, Candidate(me, table, rules, None, move), row), move)
        for move, row in zip(moves.tolist(), values.tolist(), strict=True)
    ]
    return int(max(scored)[1])


def ask_python(me: PlayerState, table: PublicState, rules: Lookups, offer: LegalMoves) -> int:
    list_offer(offer, me.hand, rules)
    moves = np.full(offer.may_pass + offer.count, PASS)
    values = np.empty((len(moves), FIRST_NUMBER))
    for index in range(offer.count):
        moves[offer.may_pass + index] = offer.moves[index]
    for index, move in enumerate(moves):
        for slot in range(FIRST_NUMBER):
            values[index, slot] = word_at(Candidate(me, table, rules, offer, move), slot)
    with numba.objmode(chosen="int64"):
        chosen = choose_in_python(me, table, rules, moves, values)
    return chosen  # noqa: RET504  # numba cannot return from inside objmode.


@cache
def compiled_bridge() -> Any:
    return compile_strategy(ask_python, "the bridge to uncompiled strategies", nogil=False)


def install_uncompiled(record: Any, function: Any, arguments: dict[str, Any]) -> None:
    key = int(digest(id(function), arguments)[:15], 16)
    installed[key] = function, arguments
    record["helper"], record["chooser"] = key, address_of(compiled_bridge())
