"""Refusing chance that a seed could not repeat, wherever a strategy takes it from."""

import dis
from types import FunctionType

from simulator.errors import located
from strategies.python.explaining.faults import fault_at, place_of
from strategies.python.reading.snapshots import UNSEEDED, Snapshot, codes_in, is_from, takes_chance


def check_chance(function: FunctionType) -> None:
    """Refuse a function that uses `random` or the like, as a global or by its own import."""
    with located(place_of(function)):
        Snapshot(function)  # Taking one refuses such a global.
    for code in codes_in(function.__code__):
        for step in dis.get_instructions(code):
            if step.opname == "IMPORT_NAME" and is_from(step.argval, UNSEEDED):
                line = step.positions.lineno if step.positions else None
                problem = takes_chance(step.argval)
                raise fault_at(code.co_filename, line or code.co_firstlineno, problem)
