"""Closing gaps between numba's Python and the one that users know.

Powers and constant dictionaries are two more such gaps, which simulator/compiler closes.
"""

import ast
import math
from collections.abc import Iterable, Mapping
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import TypeVar

import numpy as np

from simulator.compiler.dictionaries import ConstantDict
from simulator.compiler.jit import cold_kernel, kernel_from
from simulator.digests import digest
from strategies.python.fingerprints import fingerprint_of
from strategies.python.source import Definition, is_users, outer_values, rewritten

Item = TypeVar("Item")
Keyed = list[tuple[float, Item]]  # Each item with its key, which may be anything that has an order.

READABLE = (int, float, str, tuple, list, set, frozenset, dict, np.ndarray, np.generic, Enum)
SET_METHODS = ("union", "intersection", "difference", "symmetric_difference", "copy")
SEES_ORDER = ("max", "min", "sorted", "list", "tuple", "iter", "enumerate", "zip", "map", "filter")


@cold_kernel
def any_of(items: Iterable[object]) -> bool:
    return len([1 for item in items if item]) > 0


@cold_kernel
def all_of(items: Iterable[object]) -> bool:
    return len([1 for item in items if not item]) == 0


@cold_kernel
def best_by_key(keyed: Keyed[Item], highest: bool) -> Item:
    """Do as `max` does, or else as `min` does."""
    best = keyed[0]
    for each in keyed:
        if each[0] > best[0] if highest else each[0] < best[0]:
            best = each
    return best[1]


@cold_kernel
def best_by_key_or(keyed: Keyed[Item], highest: bool, default: Item) -> Item:
    return best_by_key(keyed, highest) if len(keyed) else default


@cold_kernel
def sorted_by_key(keyed: Keyed[Item], reverse: bool = False) -> list[Item]:
    """Sort by insertion, which keeps equal items in order, as Python does."""
    for end in range(1, len(keyed)):
        moving, place = keyed[end], end
        while place and (
            keyed[place - 1][0] < moving[0] if reverse else moving[0] < keyed[place - 1][0]
        ):
            keyed[place], place = keyed[place - 1], place - 1
        keyed[place] = moving
    return [each[1] for each in keyed]


@cold_kernel
def first_item(items: list[Item]) -> Item:
    return items[0]


@cold_kernel
def first_item_or(items: list[Item], default: Item) -> Item:
    return items[0] if len(items) else default


@cold_kernel
def backwards(items: Iterable[Item]) -> list[Item]:
    return list(items)[::-1]


@cold_kernel
def dictionary_of(pairs: Iterable[tuple[object, Item]]) -> dict[object, Item]:
    made = {}
    for key, value in pairs:
        made[key] = value
    return made


# These replace Python's own in a compiled strategy, unless the user has given the name a meaning.
BUILT_INS = {"any": any_of, "all": all_of, "pow": math.pow, "reversed": backwards}
# Rewritten code calls these, by names that no user's can clash with.
HELPERS = {
    f"<{helper.__name__}>": helper
    for helper in (
        *(best_by_key, best_by_key_or, sorted_by_key),
        *(first_item, first_item_or, dictionary_of, list, set),
    )
} | {"<in_order>": sorted}


def helper_call(name: str, *arguments: ast.expr) -> ast.expr:
    """Write a call of one of our helpers, by a name that no user's can clash with."""
    return ast.Call(ast.Name(f"<{name}>", ast.Load()), list(arguments), [])


def values_assigned(definition: Definition) -> dict[str, list[ast.expr | None]]:
    """List what each name in a function is set to: None unless it is by a plain `name = value`."""
    plain: dict[ast.AST, ast.expr | None] = {}
    updated: set[ast.AST] = set()
    values: dict[str, list[ast.expr | None]] = {}
    for node in ast.walk(definition):  # It meets a statement before the names in it.
        match node:
            case ast.Assign(targets=[ast.Tuple(names)], value=ast.Tuple(parts)):
                plain.update(zip(names, parts, strict=False))
            case ast.Assign(targets=[target]) | ast.AnnAssign(target=target):
                plain[target] = node.value
            case ast.AugAssign():
                updated.add(node.target)
            case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) if node not in updated:
                values.setdefault(name, []).append(plain.get(node))
    return values


def in_order(items: Iterable[object]) -> list[object]:
    """Sort some items, by how they print if they have no order of their own."""
    try:
        return sorted(items)  # type: ignore[type-var]
    except TypeError:
        return sorted(items, key=repr)


class SetOrder(ast.NodeTransformer):
    """Wraps a set in `in_order` wherever the function shows that it is one, and goes through it.

    The order of a set of text or cards changes each time that Python starts. So a tie in
    `max(set(colours), key=...)` would go differently in a run and in its replay.
    """

    def __init__(self, function: FunctionType, definition: Definition) -> None:
        outer = outer_values(function)
        self.sets = {name for name, value in outer.items() if isinstance(value, set | frozenset)}
        for name, values in values_assigned(definition).items():
            self.sets.add(name)  # For now, since a line such as `left = left - used` has it.
            if not all(map(self.is_set, values)):
                self.sets.remove(name)

    def is_set(self, node: ast.AST | None) -> bool:
        match node:
            case ast.Set() | ast.SetComp() | ast.Call(func=ast.Name(id="set" | "frozenset")):
                return True
            case ast.Name(id=name):
                return name in self.sets
            case ast.BinOp():
                return self.is_set(node.left) or self.is_set(node.right)
            case ast.Call(func=ast.Attribute(value=owner, attr=method)):
                return method in SET_METHODS and self.is_set(owner)
        return False

    def ordered(self, node: ast.expr) -> ast.expr:
        return ast.copy_location(helper_call("in_order", node), node) if self.is_set(node) else node

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = self.ordered(node.iter)
        return node

    visit_comprehension = visit_For

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if getattr(node.func, "id", "") in SEES_ORDER:
            node.args = [self.ordered(each) for each in node.args]
        return node


def keyed_list(items: ast.expr, key: ast.expr | None) -> ast.expr:
    """Write `[(key(item), item) for item in items]`, with a lambda's body in place of its call."""
    name = key.args.args[0].arg if isinstance(key, ast.Lambda) else "<item>"
    item = ast.Name(name, ast.Load())
    value = key.body if isinstance(key, ast.Lambda) else ast.Call(key, [item], []) if key else item
    loop = ast.comprehension(ast.Name(name, ast.Store()), items, [], 0)
    return ast.ListComp(ast.Tuple([value, item], ast.Load()), [loop])


class Rewriter(ast.NodeTransformer):
    """Rewrites common Python that numba refuses as Python that means the same."""

    def __init__(self, function: FunctionType, definition: Definition) -> None:
        self.outer, assigned = outer_values(function), values_assigned(definition)
        self.own_names = {*self.outer, *assigned, *function.__code__.co_varnames}
        self.empty = {name for name, set_to in assigned.items() if is_empty_dictionary(set_to[0])}

    def constant(self, node: ast.expr) -> object:
        return self.outer.get(node.id) if isinstance(node, ast.Name) else None

    def as_set(self, node: ast.expr) -> ast.expr:
        """Make a plain set of a constant one, which numba cannot combine with any other."""
        if isinstance(node, ast.Set):
            return helper_call("set", ast.List(node.elts, ast.Load()))
        is_set = isinstance(self.constant(node), set | frozenset)
        return helper_call("set", node) if is_set else node

    def visit(self, node: ast.AST) -> ast.AST:
        return ast.copy_location(super().visit(node), node)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.expr:
        self.generic_visit(node)
        return ast.ListComp(node.elt, node.generators)

    def visit_SetComp(self, node: ast.SetComp) -> ast.expr:
        self.generic_visit(node)
        return helper_call("set", ast.ListComp(node.elt, node.generators))

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        return ast.BinOp(self.as_set(node.left), node.op, self.as_set(node.right))

    def visit_Call(self, node: ast.Call) -> ast.expr:
        takes_generator = bool(node.args) and isinstance(node.args[0], ast.GeneratorExp)
        self.generic_visit(node)
        return self.dictionary_call(node) or self.built_in_call(node, takes_generator)

    def dictionary_call(self, node: ast.Call) -> ast.expr | None:
        """Rewrite one of the few uses of a dictionary that numba lacks."""
        match node:
            case ast.Call(ast.Attribute(ast.Name(name) as table, "get"), [key, default]) if (
                name in self.empty  # numba cannot yet tell what it holds.
            ):
                has_key = ast.Compare(key, [ast.In()], [table])
                return ast.IfExp(has_key, ast.Subscript(table, key, ast.Load()), default)
            case ast.Call(ast.Attribute(table, "copy"), []) | ast.Call(
                ast.Name("dict"), [table], []
            ) if isinstance(self.constant(table), Mapping):
                items = ast.Call(ast.Attribute(table, "items", ast.Load()), [], [])
                return helper_call("dictionary_of", items)
            case ast.Call(ast.Name("sum"), [ast.Call(ast.Attribute(_, "values" | "keys")), *_]):
                node.args[0] = helper_call("list", node.args[0])
        return None

    def built_in_call(self, node: ast.Call, takes_generator: bool) -> ast.expr:
        """Rewrite a call of next, max, min or sorted in a form that numba lacks."""
        name = getattr(node.func, "id", "")
        options = {keyword.arg: keyword.value for keyword in node.keywords}
        key, given = options.pop("key", None), node.args
        is_odd_lambda = isinstance(key, ast.Lambda) and len(key.args.args) != 1
        if name in self.own_names or not given or is_odd_lambda:
            return node
        if name == "next" and takes_generator:
            return helper_call("first_item_or" if given[1:] else "first_item", *given)
        if name in ("max", "min") and node.keywords and options.keys() <= {"default"}:
            keyed = keyed_list(ast.List(given, ast.Load()) if given[1:] else given[0], key)
            helper = "best_by_key_or" if options else "best_by_key"
            return helper_call(helper, keyed, ast.Constant(name == "max"), *options.values())
        if name == "sorted" and key and options.keys() <= {"reverse"}:
            return helper_call("sorted_by_key", keyed_list(given[0], key), *options.values())
        return node


def is_empty_dictionary(node: ast.expr | None) -> bool:
    return node is not None and ast.unparse(node) in ("{}", "dict()")


def compilable_code(function: FunctionType) -> CodeType:
    """Return a function's code, rewritten for numba if it needs to be and has its source."""

    def change(definition: Definition) -> None:
        SetOrder(function, definition).generic_visit(definition)
        Rewriter(function, definition).generic_visit(definition)

    return rewritten(function.__code__, change)


def plain_code(function: FunctionType) -> CodeType:
    """Return a function's code for plain Python, with its sets ordered as they are compiled."""
    return rewritten(function.__code__, lambda tree: SetOrder(function, tree).generic_visit(tree))


def as_constant(value: object) -> object:
    """Turn a value that a strategy reads into one of the few kinds of constant that numba can."""
    if isinstance(value, Mapping) and value:
        return ConstantDict(of_one_type(value.keys()), of_one_type(value.values()))
    if isinstance(value, Iterable) and type(value) in (list, tuple, set, frozenset):
        return of_one_type(in_order(value) if isinstance(value, set | frozenset) else value)
    if isinstance(value, type) and getattr(value, "_field_defaults", None):
        return constructor_of(value)
    return as_module(value) if is_namespace(value) else value


def of_one_type(items: Iterable[object]) -> tuple[object, ...]:
    """Make a tuple of constants, with any mixture of numbers as the widest of them."""
    kinds = {type(item) for item in items}
    if len(kinds) > 1 and kinds <= {bool, int, float}:
        return tuple(np.array(list(items)).tolist())
    return tuple(map(as_constant, items))


def constructor_of(named_tuple: type) -> FunctionType:
    """Write a function that makes a named tuple and fills in its defaults, which numba forgets."""
    fields = ", ".join(vars(named_tuple).get("_fields") or named_tuple._fields)  # type: ignore[attr-defined]
    name = f"make_{digest(fingerprint_of(named_tuple), named_tuple.__name__)}"
    make = kernel_from(name, fields, [f"return _made({fields})"], _made=named_tuple)
    make.__defaults__ = named_tuple.__new__.__defaults__
    return make


def is_namespace(value: object) -> bool:
    """Say whether a value is a class or an object that can stand for its attributes."""
    owner = value if isinstance(value, type) else type(value)
    is_plain = is_users(owner) or owner.__name__ == "SimpleNamespace"
    return is_plain and not issubclass(owner, READABLE) and not hasattr(owner, "_numba_type_")


def as_module(namespace: object) -> ModuleType:
    """Copy the data of a class or an object, such as a dataclass of weights, into a module."""
    module = ModuleType(getattr(namespace, "__name__", type(namespace).__name__))
    for name in [*(each for each in dir(namespace) if each[:2] != "__"), "__call__"]:
        is_computed = isinstance(getattr(type(namespace), name, None), property)
        value = None if is_computed else getattr(namespace, name, None)
        # numba gives the line that reads an object() here, but not one that reads nothing.
        setattr(module, name, as_constant(value) if isinstance(value, READABLE) else object())
    return module
