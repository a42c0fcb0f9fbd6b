"""A Python strategy's fingerprint: a digest of its syntax and of every value that it can reach.

It changes with any edit that could change play, and not with comments, layout, annotations or the
version of Python. Only code with no source falls back on its bytecode, which does follow that.
"""

import ast
import dataclasses
import os
import sys
from enum import Enum
from functools import cached_property
from types import FunctionType, ModuleType

import numpy as np

from simulator.digests import digest
from strategies.python.source import (
    References,
    definition_of,
    is_users,
    outer_values,
    plain_function,
    references,
    stable_form,
)

# What a decorator did is found in the value that it returned.
IDLE_FIELDS = {"annotation", "returns", "decorator_list", "type_comment", "ctx", "kind"}
INSTALL_FOLDERS = {"site-packages", "dist-packages"}
PLAIN = (type(None), bool, int, float, complex, str, bytes, range)


def fingerprint_of(root: object, *more: object) -> str:
    return digest(Describer(package_of(root)).describe((root, *more)))


def functions_reached(root: FunctionType) -> list[FunctionType]:
    """List the user's functions that one can reach, as methods or in collections too."""
    describer = Describer(package_of(root))
    describer.describe(root)
    met = (plain_function(value) for _, value in describer.met.values() if callable(value))
    functions = (each for each in met if isinstance(each, FunctionType) and is_users(each))
    return [each for each in functions if not describer.is_foreign(each)]


def package_of(value: object) -> str:
    """Name the top-level package of a module, or of the module that defines a function or class."""
    name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    return str(name).partition(".")[0]


def is_installed(package: str) -> bool:
    """Say whether a package is dossim or one that pip installed, and so is not being edited."""
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return package == "dossim" or not INSTALL_FOLDERS.isdisjoint(file.split(os.sep))


def normal_form(node: object) -> object:
    """Describe a syntax tree by the fields that are set, as each Python adds some that are not."""
    if isinstance(node, list):
        return [normal_form(item) for item in node if not is_idle(item)]
    if not isinstance(node, ast.AST):
        return node
    if isinstance(node, ast.JoinedStr):  # Some versions put empty text between its parts.
        return "JoinedStr", [normal_form(n) for n in node.values if getattr(n, "value", "") != ""]
    fields = [(k, normal_form(v)) for k, v in ast.iter_fields(node) if k not in IDLE_FIELDS]
    return type(node).__name__, sorted((k, v) for k, v in fields if v is not None and v != [])


def is_idle(statement: object) -> bool:
    """Say whether a statement is only a constant, as a docstring is."""
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def is_generated(owner: type, name: str, member: object) -> bool:
    """Say whether Python put a member in a class. Such members vary with its version."""
    function = getattr(member, "__func__", member)
    is_special = name.startswith("_") and name.endswith("_")
    if name.startswith("__annotate"):  # From Python 3.14 on, annotations are made into a function.
        return True
    if not isinstance(function, FunctionType):
        return (
            is_special
            or name.startswith("_abc_")
            or hasattr(member, "__set__") > isinstance(member, property)
        )
    is_made = dataclasses.is_dataclass(owner) or issubclass(owner, tuple)
    return not is_users(function) or (is_made and is_special and not written_in(owner, function))


def written_in(owner: type, method: FunctionType) -> bool:
    return method.__code__.co_qualname.startswith(owner.__qualname__)


class Describer:
    """Describes values by their content, with a repr that is the same in any process."""

    def __init__(self, home: str) -> None:
        self.home = home  # The strategy's own package, which counts even if it is installed.
        self.met: dict[int, tuple[int, object]] = {}  # Keeping a value keeps its id unique.

    def describe(self, value: object, attributes: References | None = None) -> object:
        """Describe a value. Of a user's module, only the `attributes` that are read count."""
        if type(value) in PLAIN:
            return value
        if type(value) is tuple:
            return tuple(map(self.describe, value))
        if (
            isinstance(value, ModuleType)
            and attributes
            and is_users(value)
            and not self.is_foreign(value)
        ):
            used = sorted(attributes.keys() & vars(value).keys())
            return [(name, self.describe(vars(value)[name], attributes[name])) for name in used]
        if id(value) in self.met:
            return "met before", self.met[id(value)][0]
        self.met[id(value)] = len(self.met), value
        return self.describe_object(getattr(value, "py_func", value) if callable(value) else value)

    def is_foreign(self, value: object) -> bool:
        """Say whether to describe a value by its name alone. Following pandas would never end."""
        package = package_of(value)
        return is_users(value) and package != self.home and is_installed(package)

    def describe_object(self, value: object) -> object:
        match value:
            case FunctionType() | type() | ModuleType() if self.is_foreign(value):
                return package_of(value), value.__name__
            case FunctionType() if is_users(value):
                return self.describe_function(value)
            case type() if is_users(value):
                return self.describe_class(value)
            case ModuleType() if is_users(value):
                return self.by_name({k: v for k, v in vars(value).items() if k[:2] != "__"})
            case property() | cached_property():
                return self.describe(value.fget if isinstance(value, property) else value.func)
            case _ if callable(wrapped := getattr(value, "__wrapped__", None)):
                return type(value).__name__, self.describe(wrapped)
            case FunctionType() | type() | ModuleType():
                return str(getattr(value, "__module__", "")).partition(".")[0], value.__name__
        return self.describe(type(value)), self.describe_content(value)

    def describe_content(self, value: object) -> object:
        match value:
            case Enum():
                return value.name, self.describe(value.value)
            case np.ndarray() | np.generic():
                return str(value.dtype), value.shape, self.describe(value.tolist())
            case dict():
                return self.describe((*value.items(), getattr(value, "default_factory", None)))
            case list() | tuple():
                return self.describe(tuple(value))
            case set() | frozenset():
                return sorted(map(fingerprint_of, value))
            case os.PathLike():
                return os.fspath(value)
        try:
            return self.describe(value.__reduce_ex__(4))  # All that pickle would save.
        except Exception:
            return stable_form(value)

    def by_name(self, values: dict[str, object]) -> object:
        return [(name, self.describe(values[name])) for name in sorted(values)]

    def describe_function(self, function: FunctionType) -> object:
        code, values = function.__code__, outer_values(function)
        definition, read = definition_of(code), references(code)
        return (
            normal_form(definition) if definition else stable_form(code),
            self.describe((function.__defaults__, function.__kwdefaults__)),
            self.by_name({k: v for k, v in vars(function).items() if k[:2] != "__"}),
            [(name, self.describe(values[name], read.get(name))) for name in sorted(values)],
        )

    def describe_class(self, owner: type) -> object:
        members = {k: v for k, v in vars(owner).items() if not is_generated(owner, k, v)}
        if issubclass(owner, Enum):
            members = {k: v for k, v in members.items() if k[0] != "_" or callable(v)}
            members |= owner.__members__
        fields = dataclasses.fields(owner) if dataclasses.is_dataclass(owner) else ()
        defaults = [
            (
                each.name,
                *(v for v in (each.default, each.default_factory) if v is not dataclasses.MISSING),
            )
            for each in fields
        ]
        tuple_defaults = (
            getattr(owner.__new__, "__defaults__", None) if tuple in owner.__bases__ else None
        )
        return self.describe((owner.__bases__, defaults, tuple_defaults)), self.by_name(members)
