"""Reading a user's function: its syntax tree, the values that it reads, and a copy of it all.

The function may be from a file, from a notebook's cell, or have no source at all.
"""

import ast
import dis
import linecache
import os
import re
import sys
import sysconfig
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import cast

import numpy as np

from simulator.config.text_files import text_of
from simulator.errors import InputError

# Names that code reads, each with the attributes that it goes on to read: a.b is {"a": {"b": {}}}.
References = dict[str, "References"]
Scope = Mapping[str, object]
Definition = ast.FunctionDef | ast.Lambda

LIBRARIES = ("numpy", "numba", "scipy")
STANDARD_LIBRARY = sysconfig.get_path("stdlib")
GLOBAL_READS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")


def plain_function(function: object) -> FunctionType:
    """Return a function as Python has it, even if the user compiled it with their own @njit."""
    return cast(FunctionType, getattr(function, "py_func", function))


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """Yield a function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def steps_in(code: CodeType) -> Iterator[dis.Instruction]:
    for each in codes_in(code):
        yield from dis.get_instructions(each)


def line_of(step: dis.Instruction) -> int:
    return (step.positions and step.positions.lineno) or 1


def references(code: CodeType) -> References:
    """Find the global and enclosing names that some code reads."""
    names: References = {name: {} for name in code.co_freevars}
    chain: References = {}
    for step in steps_in(code):
        is_enclosing = step.opname == "LOAD_DEREF" and step.argval in code.co_freevars
        if is_enclosing or step.opname in GLOBAL_READS:
            chain = names.setdefault(step.argval, {})
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            chain = chain.setdefault(step.argval, {})
        elif step.opname != "EXTENDED_ARG":
            chain = {}
    return names


def outer_values(function: FunctionType) -> dict[str, object]:
    """Return the globals and the closure that a function reads, by name."""
    code, scope = function.__code__, function.__globals__
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    values = {name: scope[name] for name in references(code) if name in scope}
    return values | {name: cell.cell_contents for name, cell in cells if cell != CellType()}


def is_from(name: object, packages: Iterable[str]) -> bool:
    """Say whether a module's name is one of these packages, or lies inside one."""
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def is_library(scope: Scope) -> bool:
    """Say whether these are a library's globals. A user's file may have a library's name."""
    name, file = scope.get("__name__"), scope.get("__file__")
    if getattr(sys.modules.get(str(name)), "__dict__", None) is not scope:
        return False
    is_standard = is_from(name, sys.stdlib_module_names)
    return is_from(name, LIBRARIES) or (is_standard and (not file or STANDARD_LIBRARY in str(file)))


def is_users(value: object) -> bool:
    """Say whether a function, class or module is the user's own, and so may be edited."""
    if isinstance(value, FunctionType):
        return not is_library(value.__globals__)
    if isinstance(value, ModuleType):
        return not is_library(vars(value))
    if not isinstance(value, type):
        return False
    home = sys.modules.get(value.__module__)
    if value.__module__ == "builtins":  # As is a class that was given to `exec`.
        return isinstance(vars(value).get("__module__"), str)
    return home is None or is_users(home)


def stable_form(value: object) -> object:
    """Describe code or a constant so that its repr is the same in any process of one Python."""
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

    It can be compiled, or sent to a cluster, and a later change to a global does not reach it.
    `convert` is applied to each function copied and each constant met.
    """

    def __init__(
        self, function: FunctionType, convert: Callable[[object], object] = lambda value: value
    ) -> None:
        self.convert = convert
        self.copies: dict[FunctionType, object] = {}  # by the original
        self.constants: list[object] = []
        self.recursive: set[CodeType] = set()  # One function, at least, of each cycle of calls.
        self.copying: list[FunctionType] = []
        self.root = self.copy(function, {})

    def copy(self, value: object, attributes: References) -> object:
        """Copy a value that is read. Of a user's module, only the `attributes` are needed."""
        value = plain_function(value) if callable(value) else value
        if isinstance(value, FunctionType) and is_users(value):
            return self.copy_function(value)
        if isinstance(value, ModuleType) and is_users(value):
            module = ModuleType(f"{value.__name__} as used")
            vars(module).update(self.copy_scope(vars(value), attributes))
            return module
        self.constants.append(value)
        if isinstance(wrapped := getattr(value, "__wrapped__", None), FunctionType):
            self.constants.append(wrapped.__code__)  # Such as that of a @vectorize.
        return value if isinstance(value, FunctionType) else self.convert(value)

    def copy_scope(self, scope: Scope, names: References) -> dict[str, object]:
        return {name: self.copy(scope[name], more) for name, more in names.items() if name in scope}

    def copy_function(self, function: FunctionType) -> object:
        """Copy a function, giving it globals and a closure that hold only copies."""
        code = function.__code__
        if function in self.copying:
            self.recursive.add(code)
        if function in self.copies:
            return self.copies[function]
        scope: dict[str, object] = {"__name__": __name__, "__builtins__": __builtins__}
        cells = {name: CellType() for name in code.co_freevars}
        copy = FunctionType(code, scope, function.__name__, None, tuple(cells.values()))
        copy.__defaults__, copy.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
        vars(copy).update({k: v for k, v in vars(function).items() if k[:2] != "__"})
        self.copies[function] = self.convert(copy)
        self.copying.append(function)
        for name, value in self.copy_scope(outer_values(function), references(code)).items():
            if name in cells:
                cells[name].cell_contents = value
            else:
                scope[name] = value
        self.copying.pop()
        return self.copies[function]


def definition_of(code: CodeType) -> Definition | None:
    """Return the tree that some code was compiled from, which must not be changed.

    There is none for code given to `exec`, or whose file has been edited since it was imported.
    """
    with suppress(InputError, SyntaxError, ValueError):
        file = code.co_filename
        source = text_of(Path(file)) if os.path.isfile(file) else "".join(linecache.getlines(file))
        return definition_in(source, code)
    return None


@lru_cache(maxsize=1_000)
def definition_in(source: str, code: CodeType) -> Definition | None:
    module = parsed(source)
    for statement in module.body:
        found = [node for node in ast.walk(statement) if begins_like(node, code)]
        # A notebook compiles each statement alone, which can give other bytecode.
        alone = ast.Module([statement], [])
        if len(found) == 1 and (compiles_to(alone, code) or compiles_to(module, code)):
            return found[0] if isinstance(found[0], Definition) else None
    return None


@lru_cache(maxsize=20)
def parsed(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # Loading it has given them already.
        return ast.parse(source)


def begins_like(node: ast.AST, code: CodeType) -> bool:
    """Say whether a node defines a function with this code's name and first line."""
    if isinstance(node, ast.FunctionDef):
        first = node.decorator_list[0] if node.decorator_list else node
        return (node.name, first.lineno) == (code.co_name, code.co_firstlineno)
    is_lambda = code.co_name == "<lambda>"
    return is_lambda and isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno


def compiled(module: ast.Module, file: str) -> list[CodeType]:
    """Compile a tree without running it, and list the code of all that it defines."""
    with warnings.catch_warnings(action="ignore"):
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        return list(codes_in(compile(module, file, "exec", flags, dont_inherit=True)))


def compiles_to(module: ast.Module, code: CodeType) -> bool:
    namesakes = (each for each in compiled(module, "") if each.co_name == code.co_name)
    return stable_form(code) in map(stable_form, namesakes)


def rewritten(code: CodeType, change: Callable[[Definition], object]) -> CodeType:
    """Return some code as it is once `change` has been at a copy of its tree, if it has one."""
    if not (definition := definition_of(code)):
        return code
    changed = deepcopy(definition)
    change(changed)
    return code if ast.dump(changed) == ast.dump(definition) else recompiled(changed, code)


def recompiled(definition: Definition, code: CodeType) -> CodeType:
    """Compile a changed definition as a stand-in for `code`, with the same closure and lines."""
    module = ast.parse(f"def outer({', '.join(code.co_freevars)}): pass")
    (outer,) = module.body
    assert isinstance(outer, ast.FunctionDef)
    outer.body = [ast.Expr(definition) if isinstance(definition, ast.Lambda) else definition]
    if isinstance(definition, ast.FunctionDef) and definition.name not in code.co_freevars:
        outer.body.insert(0, ast.Global([definition.name]))  # In case it calls itself.
    codes = compiled(ast.fix_missing_locations(module), code.co_filename)
    return next(each for each in codes[2:] if each.co_name == code.co_name)
