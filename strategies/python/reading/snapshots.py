"""Copying a user's function with all that it refers to, as it stands now.

The copy can be compiled, or sent to a cluster, whether it came from a file or a notebook cell.
"""

import dis
import re
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import CellType, CodeType, FunctionType, ModuleType
from typing import cast

import numpy as np

from simulator.digests import digest
from simulator.errors import InputError

# Names that code reads, each with the attributes that it goes on to read: a.b is {"a": {"b": {}}}.
References = dict[str, "References"]
Scope = Mapping[str, object]

LIBRARIES = ("numpy", "numba", "scipy")
STANDARD_LIBRARY = sysconfig.get_path("stdlib")
UNSEEDED = ("random", "numpy.random", "secrets")


def plain_function(function: object) -> FunctionType:
    """Return a function as Python has it, even if the user compiled it with their own @njit."""
    return cast(FunctionType, getattr(function, "py_func", function))


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """Yield a function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def references(code: CodeType) -> References:
    """Find the global and enclosing names that some code reads."""
    names: References = {}
    for each in codes_in(code):
        chain: References = {}
        for step in dis.get_instructions(each):
            if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF", "LOAD_NAME"):
                chain = names.setdefault(step.argval, {})
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
                chain = chain.setdefault(step.argval, {})
            elif step.opname != "EXTENDED_ARG":
                chain = {}
    return names


def is_from(name: object, packages: Iterable[str]) -> bool:
    """Say whether a module's name is one of these packages, or lies inside one."""
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def takes_chance(origin: object) -> str:
    return (
        f"It takes chance from {origin}, so a seed could not repeat its games. "
        "Use view.random, a random number from 0 to 1, as in `if view.random < 0.65`."
    )


def is_library(scope: Scope) -> bool:
    """Say whether these are a library's globals. A user's file may have a library's name."""
    name, file = scope.get("__name__"), scope.get("__file__")
    if getattr(sys.modules.get(str(name)), "__dict__", None) is not scope:
        return False
    is_standard = is_from(name, sys.stdlib_module_names)
    return is_from(name, LIBRARIES) or (is_standard and (not file or STANDARD_LIBRARY in str(file)))


def stable_form(value: object) -> object:
    """Describe a constant so that its repr is the same in any process."""
    if isinstance(value, CodeType):
        names = value.co_names, value.co_varnames, value.co_freevars, value.co_argcount
        return value.co_code, value.co_exceptiontable, stable_form(value.co_consts), names
    if isinstance(value, np.ndarray):
        return str(value.dtype), value.shape, value.tobytes()
    if isinstance(value, tuple | list):
        return getattr(value, "_fields", ()), [stable_form(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(repr, value))
    if isinstance(value, ModuleType):
        return value.__name__
    return re.sub(" at 0x[0-9a-fA-F]+", "", repr(value))


class Snapshot:
    """A copy, `root`, of a function and of the user's own functions and constants that it reads.

    `convert` is applied to each function copied and each constant met. `bytecode_digest` was the
    fingerprint in dossim 0.1, and must stay as it is for that version's studies to be recognised.
    """

    def __init__(
        self, function: FunctionType, convert: Callable[[object], object] = lambda value: value
    ) -> None:
        self.convert = convert
        self.copies: dict[int, object] = {}
        self.copying: list[FunctionType] = []
        self.parts: list[object] = []
        self.codes: list[CodeType] = []
        self.recursive: set[CodeType] = set()  # One function, at least, of each cycle of calls.
        self.root = self.copy(function, {})
        self.bytecode_digest = digest(self.parts)

    def copy(self, value: object, attributes: References) -> object:
        """Copy a value that the function reads, and add it to the digest."""
        value = getattr(value, "py_func", value) if callable(value) else value  # Their own @njit.
        origin = value.__name__ if isinstance(value, ModuleType) else origin_of(value)
        if is_from(origin, UNSEEDED) or (origin == "numpy" and "random" in attributes):
            raise InputError(takes_chance(origin))
        if isinstance(value, FunctionType) and not is_library(value.__globals__):
            return self.copy_function(value)
        if isinstance(value, ModuleType) and not is_library(vars(value)):
            module = ModuleType(f"{origin} as used")
            vars(module).update(self.copy_scope(vars(value), attributes))
            return module
        self.parts.append(stable_form(value))
        if isinstance(wrapped := getattr(value, "__wrapped__", None), FunctionType):
            self.parts.append(stable_form(wrapped.__code__))  # Such as their own @vectorize.
        return value if isinstance(value, FunctionType) else self.convert(value)

    def copy_scope(self, scope: Scope, names: References) -> dict[str, object]:
        return {name: self.copy(scope[name], more) for name, more in names.items() if name in scope}

    def copy_function(self, function: FunctionType) -> object:
        """Copy a function, giving it globals and a closure that hold only copies."""
        key, code = id(function), function.__code__
        if function in self.copying:
            self.recursive.add(code)
        if key in self.copies:
            self.parts.append(list(self.copies).index(key))
            return self.copies[key]
        scope: dict[str, object] = {"__name__": __name__, "__builtins__": __builtins__}
        cells = tuple(CellType() for _ in code.co_freevars)
        copy = FunctionType(code, scope, function.__name__, function.__defaults__, cells)
        copy.__kwdefaults__ = function.__kwdefaults__
        vars(copy).update({k: v for k, v in vars(function).items() if k[:2] != "__"})
        self.copies[key] = self.convert(copy)
        self.codes.extend(codes_in(code))
        self.parts.append(stable_form((code, function.__defaults__, function.__kwdefaults__)))
        self.copying.append(function)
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
    """Name the module of a function or an object, or of the object whose method it is."""
    own = getattr(value, "__module__", None)
    return own or type(getattr(value, "__self__", value)).__module__
