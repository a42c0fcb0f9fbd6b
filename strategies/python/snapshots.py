"""Copying a user's function with all that it refers to, as it stands now.

The copy can be compiled, or sent to a cluster, and its fingerprint changes when the function, a
helper or a constant does, whether it came from a file or a notebook cell.
"""

import dis
import re
import sys
import sysconfig
from collections.abc import Callable, Iterator
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from simulator.digests import digest
from simulator.errors import InputError

LIBRARIES = ("numpy", "numba", "scipy")
STANDARD_LIBRARY = sysconfig.get_path("stdlib")
UNSEEDED = ("random", "numpy.random", "secrets")


def codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def references(code: CodeType) -> dict[str, dict[str, Any]]:
    """The outer names that code reads, each with the attributes that it goes on to read."""
    names: dict[str, Any] = {}
    for each in codes_in(code):
        chain: dict[str, Any] = {}
        for step in dis.get_instructions(each):
            if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
                chain = names.setdefault(step.argval, {})
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                chain = chain.setdefault(step.argval, {})
            elif step.opname != "EXTENDED_ARG":
                chain = {}
    return names


def is_from(name: object, packages: Any) -> bool:
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def is_library(scope: dict[str, Any]) -> bool:
    """Whether these are a library's globals. A user's own file may have a library's name."""
    name, file = scope.get("__name__"), scope.get("__file__")
    if getattr(sys.modules.get(str(name)), "__dict__", None) is not scope:
        return False
    is_standard = is_from(name, sys.stdlib_module_names)
    return is_from(name, LIBRARIES) or (is_standard and (not file or STANDARD_LIBRARY in file))


def described(value: object) -> object:
    """Equal for equal constants, in any process."""
    if isinstance(value, CodeType):
        names = value.co_names, value.co_varnames, value.co_freevars, value.co_argcount
        return value.co_code, value.co_exceptiontable, described(value.co_consts), names
    if isinstance(value, np.ndarray):
        return str(value.dtype), value.shape, value.tobytes()
    if isinstance(value, tuple | list):
        return getattr(value, "_fields", ()), [described(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    if isinstance(value, ModuleType):
        return value.__name__
    return re.sub(" at 0x[0-9a-fA-F]+", "", repr(value))


class Snapshot:
    """`convert` is applied to each function copied and each constant met."""

    def __init__(self, function: Any, convert: Callable[[Any], Any] = lambda value: value) -> None:
        self.convert = convert
        self.copies: dict[int, Any] = {}
        self.copying: list[int] = []
        self.parts: list[object] = []
        self.codes: list[CodeType] = []
        self.recursive = False
        self.function = self.copy(function, {})
        self.fingerprint = digest(self.parts)

    def copy(self, value: Any, attributes: dict[str, Any]) -> Any:
        value = getattr(value, "py_func", value) if callable(value) else value  # Their own @njit.
        origin = value.__name__ if isinstance(value, ModuleType) else origin_of(value)
        if is_from(origin, UNSEEDED) or (origin == "numpy" and "random" in attributes):
            raise InputError(
                f"It takes chance from {origin}, so a seed could not repeat its games. "
                "Use view.random, a random number from 0 to 1."
            )
        if isinstance(value, FunctionType) and not is_library(value.__globals__):
            return self.copy_function(value)
        if isinstance(value, ModuleType) and not is_library(vars(value)):
            module = ModuleType(f"{origin} as used")
            vars(module).update(self.copy_scope(vars(value), attributes))
            return module
        self.parts.append(described(value))
        if isinstance(wrapped := getattr(value, "__wrapped__", None), FunctionType):
            self.parts.append(described(wrapped.__code__))  # Such as their own @vectorize.
        return value if callable(value) else self.convert(value)

    def copy_scope(self, scope: dict[str, Any], names: dict[str, Any]) -> dict[str, Any]:
        return {name: self.copy(scope[name], more) for name, more in names.items() if name in scope}

    def copy_function(self, function: FunctionType) -> Any:
        key, code = id(function), function.__code__
        self.recursive |= key in self.copying
        if key in self.copies:
            self.parts.append(list(self.copies).index(key))
            return self.copies[key]
        scope = {"__name__": __name__, "__builtins__": __builtins__}
        cells = tuple(CellType() for _ in code.co_freevars)
        copy = FunctionType(code, scope, function.__name__, function.__defaults__, cells)
        copy.__kwdefaults__ = function.__kwdefaults__
        self.copies[key] = self.convert(copy)
        self.codes.extend(codes_in(code))
        self.parts.append(described((code, function.__defaults__, function.__kwdefaults__)))
        self.copying.append(key)
        names = references(code)
        scope |= self.copy_scope(function.__globals__, names)
        for name, cell, old in zip(
            code.co_freevars, cells, function.__closure__ or (), strict=True
        ):
            if old != CellType():  # Reading an empty one is a NameError, in the copy as well.
                cell.cell_contents = self.copy(old.cell_contents, names.get(name, {}))
        self.copying.pop()
        return self.copies[key]


def origin_of(value: object) -> object:
    """The module of a function or an object, or of the object whose method it is."""
    own = getattr(value, "__module__", None)
    return own or type(getattr(value, "__self__", value)).__module__
