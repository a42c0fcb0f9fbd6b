"""Says an effect's `if` in plain words: "only 2 players are in the round"."""

from collections.abc import Iterable
from typing import NamedTuple

from reports.wording import counted
from simulator.config import expressions as op
from simulator.rules.terms import CONDITION_WORDS

SIGNS = {op.PLUS: "plus", op.MINUS: "minus", op.TIMES: "times", op.DIVIDE: "divided by"}
# Each comparison, as it stands and as it is denied.
RELATIONS = {
    op.LESS: ("less than", "at least"),
    op.AT_MOST: ("at most", "more than"),
    op.EQUAL: ("exactly", "not"),
}
MIRRORED = {"less than": "more than", "at most": "at least"}
MIRRORED |= {after: before for before, after in MIRRORED.items()}
FEWEST_PLAYERS = ("players", "exactly", 2)


class Node(NamedTuple):
    """One step of an expression, with its operands."""

    operation: int
    argument: float | str = 0
    operands: tuple["Node", ...] = ()


def condition_clause(steps: Iterable[op.Step]) -> str:
    """Say a condition in words that can follow "if"."""
    stack: list[Node] = []
    for operation, argument in steps:
        count = {op.NUMBER: 0, op.WORD: 0, op.NOT: 1, op.NEGATE: 1}.get(operation, 2)
        first = len(stack) - count
        stack[first:] = [Node(operation, argument, tuple(stack[first:]))]
    return statement(stack[0])


def statement(node: Node, is_denied: bool = False, within: str = "") -> str:
    """Say that something holds, or does not. `within` is any "and" or "or" that it is part of."""
    if node.operation == op.NOT:
        return statement(node.operands[0], not is_denied, within)
    if node.operation in (op.AND, op.OR):
        joint = "and" if (node.operation == op.AND) != is_denied else "or"
        text = f" {joint} ".join(statement(each, is_denied, joint) for each in node.operands)
        return text if within in ("", joint) else f"({text})"
    if node.operation in RELATIONS:
        return comparison(node.operands[0], RELATIONS[node.operation][is_denied], node.operands[1])
    return f"{quantity(node)} is {'0' if is_denied else 'not 0'}"


def comparison(left: Node, relation: str, right: Node) -> str:
    if left.operation == op.NUMBER:
        left, relation, right = right, MIRRORED.get(relation, relation), left
    word = CONDITION_WORDS.get(str(left.argument))
    is_count = right.operation == op.NUMBER and float(right.argument).is_integer()
    if not (word and word.clause and is_count) or relation == "not":
        return f"{quantity(left)} is {relation} {quantity(right)}"
    if (left.argument, relation, right.argument) == FEWEST_PLAYERS:
        relation = "only"
    count = counted(int(right.argument), word.unit)
    return word.clause.format(f"{relation.replace('less', 'fewer')} {count}")


def quantity(node: Node, is_operand: bool = False) -> str:
    """Name a number. Arithmetic that is the operand of more arithmetic goes in brackets."""
    if node.operation == op.NUMBER:
        return f"{node.argument:,.12g}"
    if node.operation == op.WORD:
        return CONDITION_WORDS[str(node.argument)].phrase
    if node.operation == op.NEGATE:
        return f"minus {quantity(node.operands[0], True)}"
    if node.operation not in SIGNS:
        return f"(1 if {statement(node)}, and otherwise 0)"
    text = f" {SIGNS[node.operation]} ".join(quantity(each, True) for each in node.operands)
    return f"({text})" if is_operand else text
