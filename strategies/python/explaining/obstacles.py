"""Finding, in a strategy's source, the Python that never compiles.

numba stops at the first obstacle, and often names neither it nor its line. The source shows them
all, so that one round of rewriting is enough.
"""

import ast
import builtins
import inspect
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property, reduce
from logging import Logger
from types import FunctionType, MethodType, ModuleType
from typing import NamedTuple

from strategies.python.dialect import is_namespace
from strategies.python.explaining.rewrites import Rewrite
from strategies.python.reading.fingerprints import is_users, outer_values
from strategies.python.reading.snapshots import LIBRARIES, is_from, origin_of
from strategies.python.reading.syntax import definition_of

# The modules of which some part compiles. numba's own message tells of the rest.
PARTLY_COMPILED = (*LIBRARIES, "builtins", "math", "cmath", "_heapq", "_operator", "dossim")
BY_MODULE = {
    "itertools": Rewrite.LOOPS,
    "statistics": Rewrite.ARITHMETIC,
    "operator": Rewrite.LAMBDA,
    "logging": Rewrite.PRINT,
    "functools": Rewrite.PLAIN_FUNCTION,
}
BY_SYNTAX: dict[type[ast.AST], tuple[str, Rewrite]] = {
    ast.Import: ("An import inside a function", Rewrite.IMPORT_ABOVE),
    ast.ImportFrom: ("An import inside a function", Rewrite.IMPORT_ABOVE),
    ast.ClassDef: ("A class inside a function", Rewrite.NAMED_TUPLE),
    ast.MatchSequence: ("This pattern of `match`", Rewrite.IF),
    ast.MatchClass: ("This pattern of `match`", Rewrite.IF),
    ast.MatchMapping: ("This pattern of `match`", Rewrite.IF),
}
METHODS = (FunctionType, property, cached_property, staticmethod, classmethod)
COLLECTIONS = (list, tuple, set, frozenset)
NOT_RUN = ("annotation", "returns")  # Fields of a node.

Finding = tuple[str, Rewrite]


class Obstacle(NamedTuple):
    """Something that does not compile, where it is, and what does."""

    file: str
    line: int
    construct: str
    rewrite: Rewrite


def stalls_numba(function: FunctionType) -> bool:
    """Say whether a function is a generator that holds `view` or `move`.

    numba copies all their records into it, and then does not finish compiling.
    """
    code = function.__code__
    holds_proxy = not {"view", "move"}.isdisjoint((*code.co_varnames, *code.co_cellvars))
    return inspect.isgeneratorfunction(function) and holds_proxy


def obstacles_in(function: FunctionType) -> Iterator[Obstacle]:
    """Yield the obstacles in one function. With no source, few can be found."""
    code = function.__code__
    if stalls_numba(function):
        construct = "A function with `yield` that is given view or move"
        yield Obstacle(code.co_filename, code.co_firstlineno, construct, Rewrite.FILL_AT_ONCE)
    if not (definition := definition_of(code)):
        return
    if definition.args.kwarg:
        yield Obstacle(code.co_filename, definition.lineno, "**kwargs", Rewrite.NAMED_ARGUMENTS)
    own = {*code.co_varnames, *code.co_cellvars}
    scope = {k: v for k, v in (vars(builtins) | outer_values(function)).items() if k not in own}
    body = definition.body if isinstance(definition.body, list) else [definition.body]
    for node in (each for statement in body for each in nodes_run(statement)):
        if found := in_syntax(node) or in_use(node, scope):
            yield Obstacle(code.co_filename, getattr(node, "lineno", definition.lineno), *found)


def nodes_run(node: ast.AST) -> Iterator[ast.AST]:
    """Yield a node and those inside it, leaving out annotations."""
    yield node
    idle = [getattr(node, field, None) for field in NOT_RUN]
    for child in ast.iter_child_nodes(node):
        if child not in idle and not isinstance(node, ast.ClassDef):
            yield from nodes_run(child)


def in_syntax(node: ast.AST) -> Finding | None:
    """Recognise an obstacle by its form alone."""
    match node:
        case ast.Starred(ctx=ast.Store()):
            return "Unpacking with *", Rewrite.SLICES
        case ast.ExceptHandler(type=ast.expr() as caught) if ast.unparse(caught) != "Exception":
            return f"`except {ast.unparse(caught)}`", Rewrite.TEST_FIRST
        case ast.Attribute(value=ast.Name(id="dict"), attr="fromkeys"):
            return "dict.fromkeys", Rewrite.COMPREHENSION
        case ast.ExceptHandler(name=str()):
            return "`except ... as`", Rewrite.TEST_FIRST
        case (
            ast.FormattedValue(format_spec=ast.JoinedStr())
            | ast.Attribute(value=ast.Constant(), attr="format")
            | ast.BinOp(left=ast.Constant(value=str()), op=ast.Mod())
        ):
            return "Formatting text", Rewrite.JOIN_TEXT
    return BY_SYNTAX.get(type(node))


def value_of(node: ast.AST, scope: Mapping[str, object]) -> object:
    """Return what a name such as `a.b` stands for, or None if that is not known before play."""
    if isinstance(node, ast.Attribute):
        owner = value_of(node.value, scope)
        return None if owner is None else inspect.getattr_static(owner, node.attr, None)
    return scope.get(node.id) if isinstance(node, ast.Name) else None


def in_use(node: ast.AST, scope: Mapping[str, object]) -> Finding | None:
    """Recognise an obstacle by what its names stand for."""
    if isinstance(node, ast.Call):
        return in_call(node, value_of(node.func, scope))
    if not isinstance(node, ast.Name | ast.Attribute) or (value := value_of(node, scope)) is None:
        return None
    name, owner = ast.unparse(node), value_of(getattr(node, "value", ast.Pass()), scope)
    if isinstance(owner, Logger):
        return "Logging", Rewrite.PRINT
    if owner is None or isinstance(owner, ModuleType):
        return in_value(name, value)
    if isinstance(value, METHODS) and is_users(owner if isinstance(owner, type) else type(owner)):
        return f"The method {name}", Rewrite.NO_METHODS
    return in_collection(name, value)


def in_call(call: ast.Call, callee: object) -> Finding | None:
    name = ast.unparse(call.func)
    if isinstance(callee, type) and is_namespace(callee) and not issubclass(callee, BaseException):
        return f"Making an object of the class {name}", Rewrite.NAMED_TUPLE
    if is_namespace(callee) and not isinstance(callee, type):
        return f"Calling the object {name}", Rewrite.NO_METHODS
    if callee is reduce and any(isinstance(each, ast.Lambda) for each in call.args):
        return f"{name} with a lambda", Rewrite.SIMPLER
    is_fixed = all(isinstance(each, ast.Constant) for each in call.args[1:])
    if callee in (getattr, hasattr) and not is_fixed:
        return f"{name}() with a name that varies", Rewrite.EACH_WORD
    return (f"{name}()", Rewrite.LIST) if callee in (tuple, frozenset) else None


def in_value(name: str, value: object) -> Finding | None:
    """Recognise a library's function or class that does not compile, or a collection."""
    if isinstance(value, type) and issubclass(value, BaseException):
        return None  # It can be raised, and catching it is found as syntax.
    if value is Counter or value is defaultdict:
        return name, Rewrite.COUNT if value is Counter else Rewrite.GROUP
    if isinstance(value, MethodType) and is_users(value.__func__):
        return f"The method {name}", Rewrite.NO_METHODS
    if hasattr(value, "cache_info"):
        return f"The cache on {name}", Rewrite.PLAIN_FUNCTION
    module = str(origin_of(value))
    is_theirs = is_users(value) or is_users(type(value))
    if callable(value) and not (is_theirs or is_from(module, PARTLY_COMPILED) or value is reduce):
        return name, BY_MODULE.get(module, Rewrite.SIMPLER)
    return in_collection(name, value)


def in_collection(name: str, value: object) -> Finding | None:
    """Recognise a constant list or dictionary that holds what compiled code cannot."""
    for item in items_within(value):
        if is_namespace(item):
            return f"{name}, a collection of objects,", Rewrite.NAMED_TUPLE
        if callable(item):
            return f"{name}, a collection of functions,", Rewrite.CALL_EACH
    return None


def items_within(value: object, depth: int = 4) -> Iterator[object]:
    """Yield all that a collection holds. The depth ends one that holds itself."""
    items = [*value.items()] if isinstance(value, dict) else value
    if depth and isinstance(items, COLLECTIONS):
        for item in items:
            yield item
            yield from items_within(item, depth - 1)
