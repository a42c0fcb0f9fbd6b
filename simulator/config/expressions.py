"""The arithmetic of a strategy's `when` and an effect's `if`, read into postfix steps.

Python's parser reads it, but only a few forms are allowed, and nothing is run.
"""

import ast
import re
import warnings
from collections.abc import Callable, Collection

from simulator.config.values import FloatRange, read_value
from simulator.errors import InputError, quoted, unknown

MAX_LENGTH = 400
MAX_DEPTH = 64  # Of the stack.

# A strategy's fingerprint holds these numbers, so a new operation goes at the end.
(
    END,
    NUMBER,  # Push a number.
    WORD,  # Push a word's value.
    WHEN,  # Only in a strategy: pop, and if that is zero, go on at the place given.
    ADD,  # Likewise: pop, add to the score, and note that the clause given applied.
    NOT,
    NEGATE,
    PLUS,
    MINUS,
    TIMES,
    DIVIDE,
    LESS,
    AT_MOST,
    EQUAL,
    AND,
    OR,
) = range(16)

# An operation and its argument: the number itself for NUMBER, and the word's name for WORD.
Step = tuple[int, float | str]

ARITHMETIC = {ast.Add: PLUS, ast.Sub: MINUS, ast.Mult: TIMES, ast.Div: DIVIDE}
COMPARISONS = {
    ast.Lt: [LESS],
    ast.LtE: [AT_MOST],
    ast.Eq: [EQUAL],
    ast.GtE: [LESS, NOT],
    ast.Gt: [AT_MOST, NOT],
    ast.NotEq: [EQUAL, NOT],
}
CONSTANTS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
SYMBOLS = {"≥": ">=", "≤": "<=", "≠": "!=", "−": "-", "×": "*", "&&": " and ", "||": " or "}
FORMS = "Use words and numbers with < <= == != >= >, + - * /, and, or, not, and brackets."


def plain_spelling(text: str, words: Collection[str]) -> str:
    """Rewrite an expression as Python, with every word in its one spelling."""
    text = " ".join(text.lower().replace("color", "colour").replace("center", "centre").split())
    for symbol, plain in SYMBOLS.items():
        text = text.replace(symbol, plain)
    text = re.sub(r"\b(move|view)\.", "", text)
    for name in sorted(words, key=len, reverse=True):
        text = re.sub(rf"\b{name.replace('_', '[-_ ]')}\b", name, text)
    return re.sub(r"(?<![<>=!])=(?!=)", "==", text).strip()


def parse_expression(
    text: str, words: Collection[str], is_also_word: Callable[[str], object] = lambda _: False
) -> list[Step]:
    """Turn an expression over some words into postfix steps, or explain why it cannot be read."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The rule is longer than {MAX_LENGTH} characters. Split it in two.")
    try:
        if "#" in text:  # Python would silently drop the rest, as a comment.
            raise SyntaxError
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(plain_spelling(text, words), mode="eval")
        steps = steps_of(tree.body, depth=1)
    except InputError:
        raise
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(f"Cannot read {quoted(text)}. {FORMS}") from None
    for _, name in steps:
        if isinstance(name, str) and name not in words and not is_also_word(name):
            raise unknown("word", name, words)
    return steps


def steps_of(node: ast.expr, depth: int) -> list[Step]:
    """Turn a node into postfix steps. `depth` is the stack's size once its value is pushed."""
    if depth > MAX_DEPTH - 2:
        raise InputError("The rule has too many brackets within brackets. Split it in two.")
    match node:
        case ast.Constant(value=int() | float() as number):
            return [(NUMBER, read_value("A number in a rule", FloatRange(), number))]
        case ast.Name(id=name) if name in CONSTANTS:
            return [(NUMBER, CONSTANTS[name])]
        case ast.Name(id=name):
            return [(WORD, name)]
        case ast.UnaryOp(op=ast.UAdd()):
            return steps_of(node.operand, depth)
        case ast.UnaryOp(op=ast.Not() | ast.USub()):
            sign = NOT if isinstance(node.op, ast.Not) else NEGATE
            return [*steps_of(node.operand, depth), (sign, 0)]
        case ast.BinOp() if type(node.op) in ARITHMETIC:
            return binary_steps([ARITHMETIC[type(node.op)]], node.left, node.right, depth)
        case ast.BoolOp():
            joiner = AND if isinstance(node.op, ast.And) else OR
            return chained_steps(joiner, [steps_of(value, depth + 1) for value in node.values])
        case ast.Compare() if all(type(each) in COMPARISONS for each in node.ops):
            links = zip(node.ops, [node.left, *node.comparators], node.comparators, strict=False)
            return chained_steps(
                AND, [binary_steps(COMPARISONS[type(o)], a, b, depth + 1) for o, a, b in links]
            )
    raise SyntaxError


def binary_steps(operations: list[int], left: ast.expr, right: ast.expr, depth: int) -> list[Step]:
    operands = steps_of(left, depth) + steps_of(right, depth + 1)
    return [*operands, *((operation, 0) for operation in operations)]


def chained_steps(operation: int, parts: list[list[Step]]) -> list[Step]:
    """Join several operands with one operation, such as `and`."""
    return parts[0] + [step for part in parts[1:] for step in [*part, (operation, 0)]]
