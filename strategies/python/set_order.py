"""Making a strategy go through its sets in sorted order, compiled or not.

The order of a set of text or cards changes each time that Python starts. So a tie in
`max(set(colours), key=...)` would go differently in a run and in its replay.
"""

import ast
from collections.abc import Iterable
from types import CodeType, FunctionType

from strategies.python.reading.fingerprints import outer_values
from strategies.python.reading.syntax import Definition, helper_call, rewritten, values_assigned

SET_METHODS = ("union", "intersection", "difference", "symmetric_difference", "copy")
SEES_ORDER = ("max", "min", "sorted", "list", "tuple", "iter", "enumerate", "zip", "map", "filter")


def in_order(items: Iterable[object]) -> list[object]:
    """Sort some items, by how they print if they have no order of their own."""
    try:
        return sorted(items)  # type: ignore[type-var]
    except TypeError:
        return sorted(items, key=repr)


def with_ordered_sets(function: FunctionType) -> CodeType:
    """Return a function's code, rewritten if it goes through a set and has its source."""
    return rewritten(function.__code__, lambda tree: SetOrder(function, tree).generic_visit(tree))


class SetOrder(ast.NodeTransformer):
    """Wraps a set in `in_order` wherever the function shows that it is one, and goes through it."""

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
