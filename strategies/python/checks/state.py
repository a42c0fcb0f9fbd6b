"""Noticing that a strategy keeps state from one move to the next, in a global or the like."""

import ast
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from types import FunctionType, ModuleType, SimpleNamespace

import numpy as np

from simulator.errors import InputError
from strategies.python.explaining.faults import fault_at, keeps_state
from strategies.python.reading.fingerprints import is_users
from strategies.python.reading.syntax import definition_of

MUTATORS = (
    *("append", "appendleft", "extend", "insert", "pop", "popleft", "popitem", "remove", "clear"),
    *("add", "discard", "update", "setdefault", "subtract", "sort", "reverse", "rotate", "fill"),
)
CHANGEABLE = (list, dict, set, deque, bytearray, np.ndarray, SimpleNamespace, Iterator)


@dataclass(frozen=True)
class Change:
    """A line that changes something which outlives the call."""

    file: str
    line: int
    name: str  # as the line has it
    root: ast.Name | None  # The global that the line starts from, if it only writes to it.


class KeptState:
    """The changes that a strategy makes to what outlives a move, and the globals that it reads."""

    def __init__(self) -> None:
        self.changes: list[Change] = []
        self.reads: set[ast.Name] = set()

    def read(self, name: ast.Name) -> None:
        self.reads.add(name)

    def change(
        self,
        function: FunctionType,
        target: ast.expr,
        owners: list[object],
        is_keyed: bool = False,
        is_read: bool = False,
    ) -> None:
        """Note that `target`, which may be any of `owners`, is changed in place."""
        if any(map(outlives_a_move, owners)) and not (is_keyed and is_memo(function, target)):
            root = next((n for n in ast.walk(target) if isinstance(n, ast.Name)), None)
            root = root if root in self.reads and not is_read else None
            file = function.__code__.co_filename
            self.changes.append(Change(file, target.lineno, ast.unparse(target), root))

    def rebind(self, function: FunctionType, name: str) -> None:
        """Note the assignments to a name that a function declares `global` or `nonlocal`."""
        nodes = ast.walk(definition_of(function.__code__) or ast.Pass())
        names = [node for node in nodes if isinstance(node, ast.Name) and node.id == name]
        is_read = any(isinstance(node.ctx, ast.Load) for node in names)
        for node in (node for node in names if isinstance(node.ctx, ast.Store)):
            file = function.__code__.co_filename
            self.changes.append(Change(file, node.lineno, name, None if is_read else node))

    def fault(self) -> InputError | None:
        """Explain the first change that could bear on play. One that is never read is a log."""
        roots = {change.root for change in self.changes}
        read = {node.id for node in self.reads - roots}
        for change in self.changes:
            if change.root is None or change.root.id in read:
                return fault_at(change.file, change.line, keeps_state(change.name))
        return None


def outlives_a_move(value: object) -> bool:
    """Say whether a value is a real and changeable object, as only one made on loading can be."""
    if isinstance(value, FunctionType | type | ModuleType):
        return is_users(value)
    is_ours = type(value).__module__.startswith(__package__)
    return isinstance(value, CHANGEABLE) or (is_users(type(value)) and not is_ours)


def is_memo(function: FunctionType, target: ast.expr) -> bool:
    """Say whether a helper that sees no `view` only keeps answers that it first looked for."""
    nodes = ast.walk(definition_of(function.__code__) or ast.Pass())
    tests = [
        n for n in nodes if isinstance(n, ast.Compare) and type(n.ops[0]) in (ast.In, ast.NotIn)
    ]
    looks = any(ast.unparse(test.comparators[0]) == ast.unparse(target) for test in tests)
    return looks and "view" not in function.__code__.co_varnames
