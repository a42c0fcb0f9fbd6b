"""The arithmetic of `when` clauses. Python's parser reads it; only a few forms are allowed."""

import ast
import re
import warnings
from functools import lru_cache

from simulator.config.values import FloatRange, read_value
from simulator.errors import InputError, quoted, unknown
from strategies.features.families import new_card_word
from strategies.features.vocabulary import WORDS
from strategies.memory import MAX_DEPTH
from strategies.weighted import opcodes as op

MAX_LENGTH = 400

# An operation and its argument: the number itself for NUMBER, and the word's name for WORD.
Step = tuple[int, float | str]

ARITHMETIC = {ast.Add: op.PLUS, ast.Sub: op.MINUS, ast.Mult: op.TIMES, ast.Div: op.DIVIDE}
COMPARISONS = {
    ast.Lt: [op.LESS],
    ast.LtE: [op.AT_MOST],
    ast.Eq: [op.EQUAL],
    ast.GtE: [op.LESS, op.NOT],
    ast.Gt: [op.AT_MOST, op.NOT],
    ast.NotEq: [op.EQUAL, op.NOT],
}
CONSTANTS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
SYMBOLS = {"≥": ">=", "≤": "<=", "≠": "!=", "−": "-", "×": "*", "&&": " and ", "||": " or "}
FORMS = "Use words and numbers with < <= == != >= >, + - * /, and, or, not, and brackets."


def plain_spelling(text: str) -> str:
    """Rewrite an expression as Python, with every word in its one spelling."""
    text = " ".join(text.lower().replace("color", "colour").replace("center", "centre").split())
    for symbol, plain in SYMBOLS.items():
        text = text.replace(symbol, plain)
    text = re.sub(r"\b(move|view)\.", "", text)
    for name in sorted(WORDS, key=len, reverse=True):
        text = re.sub(rf"\b{name.replace('_', '[-_ ]')}\b", name, text)
    return re.sub(r"(?<![<>=!])=(?!=)", "==", text).strip()


@lru_cache(maxsize=1_000)  # A strategy is installed afresh for each chunk of games.
def parse_expression(text: str) -> list[Step]:
    """Turn a clause's condition or amount into postfix steps, or explain why it cannot be read."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The rule is longer than {MAX_LENGTH} characters. Split it in two.")
    try:
        if "#" in text:  # Python would silently drop the rest, as a comment.
            raise SyntaxError
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(plain_spelling(text), mode="eval")
        return steps_of(tree.body, depth=1)
    except InputError:
        raise
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(f"Cannot read {quoted(text)}. {FORMS}") from None


def steps_of(node: ast.expr, depth: int) -> list[Step]:
    """Turn a node into postfix steps. `depth` is the stack's size once its value is pushed."""
    if depth > MAX_DEPTH - 2:
        raise InputError("The rule has too many brackets within brackets. Split it in two.")
    match node:
        case ast.Constant(value=int() | float() as number):
            return [(op.NUMBER, read_value("A number in a rule", FloatRange(), number))]
        case ast.Name(id=name) if name in CONSTANTS:
            return [(op.NUMBER, CONSTANTS[name])]
        case ast.Name(id=name):
            if name not in WORDS and not new_card_word(name):
                raise unknown("word", name, WORDS)
            return [(op.WORD, name)]
        case ast.UnaryOp(op=ast.UAdd()):
            return steps_of(node.operand, depth)
        case ast.UnaryOp(op=ast.Not() | ast.USub()):
            sign = op.NOT if isinstance(node.op, ast.Not) else op.NEGATE
            return [*steps_of(node.operand, depth), (sign, 0)]
        case ast.BinOp() if type(node.op) in ARITHMETIC:
            return binary_steps([ARITHMETIC[type(node.op)]], node.left, node.right, depth)
        case ast.BoolOp():
            joiner = op.AND if isinstance(node.op, ast.And) else op.OR
            return chained_steps(joiner, [steps_of(value, depth + 1) for value in node.values])
        case ast.Compare() if all(type(each) in COMPARISONS for each in node.ops):
            links = zip(node.ops, [node.left, *node.comparators], node.comparators, strict=False)
            return chained_steps(
                op.AND, [binary_steps(COMPARISONS[type(o)], a, b, depth + 1) for o, a, b in links]
            )
    raise SyntaxError


def binary_steps(operations: list[int], left: ast.expr, right: ast.expr, depth: int) -> list[Step]:
    operands = steps_of(left, depth) + steps_of(right, depth + 1)
    return [*operands, *((operation, 0) for operation in operations)]


def chained_steps(operation: int, parts: list[list[Step]]) -> list[Step]:
    """Join several operands with one operation, such as `and`."""
    return parts[0] + [step for part in parts[1:] for step in [*part, (operation, 0)]]
