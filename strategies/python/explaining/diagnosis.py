"""Saying why a strategy does not compile, in the user's terms and never in numba's.

A mistake, which plain Python would stop at too, is an error. Anything else is only a warning, since
the strategy can run uncompiled.
"""

import ast
import dis
import linecache
import os
import re
from collections.abc import Iterator
from types import CodeType, FunctionType

from simulator.errors import InputError
from simulator.names import homes_of
from strategies.python.explaining.faults import ADD_UNCOMPILED, fault_at, line_of, misspelt_word
from strategies.python.explaining.obstacles import Obstacle, obstacles_in
from strategies.python.explaining.rewrites import Rewrite
from strategies.python.reading.snapshots import codes_in
from strategies.python.reading.syntax import definition_of

Place = tuple[str, int]

MOST_SHOWN = 8
NUMBA_PLACE = re.compile(r'File "(.+)", line (\d+)|Raised from (.+) \((\d+)\)')
NUMBA_WORD = re.compile(
    r"Unknown attribute '(?!_|count'|index')(\w+)' of type (view|move|rules|CardView|EventView)\b"
)
NUMBA_NAME = re.compile(r"NameError: name '(\w+)' is not defined")
NUMBA_GLOBAL = re.compile(r"global name '(\w+)'")
NUMBA_SUBJECT = re.compile(r"(?:attribute '|global name '|<class '|(?:<|built-in )function )(\w+)")

# What numba says of things that the source alone does not show, and what the user knows them as.
SYMPTOMS = {
    r"variable '([A-Za-z]\w*)[.\d]*', have imprecise type": (
        "Starting {} empty and filling it in this way",
        Rewrite.FILL_AT_ONCE,
    ),
    r"setitem\(DictType\[\w+,int64\].*float64\)|unify DictType\[\w+,int64\].*float64\]": (
        "Mixing fractions and whole numbers in a dictionary",
        Rewrite.START_AS_FRACTION,
    ),
    r"setitem\(DictType.*list\(|Undecided type(?s:.*)\.setdefault\(": (
        "A dictionary of lists",
        Rewrite.GROUP,
    ),
    r"Cannot unify|unify return type|getitem\(Tuple|literal list|getiter.*\bTuple": (
        "Mixing different kinds of value",
        Rewrite.ONE_KIND,
    ),
    r"sort.*key=|Cannot capture": ("This use of a function as a value", Rewrite.LAMBDA),
    r"Unknown attribute '(\w+)' of type (?!Literal|Module|\w*Tuple|Dict)[A-Z]\w*\(": (
        "The method or attribute .{}",
        Rewrite.NO_METHODS,
    ),
    r"Invalid use of (?:int64|float64|bool) with": ("Calling a number", Rewrite.NO_BRACKETS),
    r"runaway recursion": ("A function that always calls itself", Rewrite.BASE_CASE),
}
# Signs, by what numba calls them.
SIGNS = {
    "add": "+", "sub": "-", "mul": "*", "truediv": "/", "and_": "&", "or_": "|", "xor": "^",
    "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!=", "contains": "in",
    "getitem": "[...]", "setitem": "[...] =",
}  # fmt: skip


def plain_text(error: Exception) -> str:
    return re.sub(r"\x1b\[[0-9;]*m", "", str(error))


def codes_of(functions: list[FunctionType]) -> list[CodeType]:
    return [code for function in functions for code in codes_in(function.__code__)]


def start_of(function: FunctionType) -> Place:
    return function.__code__.co_filename, line_of(function.__code__)


def refusal(functions: list[FunctionType], error: Exception | None) -> InputError | None:
    """Explain a failure to compile that running uncompiled would not get round, if it is one.

    `functions` are the strategy and then its helpers. `error` is None if only its result is wrong.
    """
    message, codes = plain_text(error) if error else "", codes_of(functions)
    if not error:
        problem = f"{functions[0].__name__} must return one number: the move's score."
        return fault_at(*start_of(functions[0]), problem)
    if found := NUMBA_WORD.search(message):
        place = place_in(message, codes)
        reason = misspelt_word(found[2].removesuffix("View").lower(), found[1])
    elif found := NUMBA_NAME.search(message):
        place, reason = first_use(found[1], codes), undefined(found[1])
    elif place := first_use("breakpoint", codes):  # Unasked, it could stall a night's batch.
        reason = f"breakpoint() needs --uncompiled. {ADD_UNCOMPILED}"
    else:
        return None
    problem = f"{functions[0].__name__} cannot be compiled. {reason}"
    return fault_at(*place or start_of(functions[0]), problem)


def undefined(name: str) -> str:
    remedy = " ".join(homes_of(name)) or "Check its spelling, or import it."
    return f"The name '{name}' is not defined. {remedy}"


def fallback_warning(functions: list[FunctionType], error: Exception) -> str:
    """Say that a strategy will run uncompiled, and what to rewrite for it to compile."""
    found = [each for function in functions for each in obstacles_in(function)]
    first_of_each = {each.construct: each for each in reversed(found)}
    shown = sorted(first_of_each.values(), key=lambda each: each[:3])[:MOST_SHOWN]
    lines = [
        str(fault_at(file, line, f"{construct} does not compile. {rewrite}"))
        for file, line, construct, rewrite in shown or [symptom_of(functions, plain_text(error))]
    ]
    heading = (
        f"Warning: {functions[0].__name__} cannot be compiled, so it runs as plain Python. That "
        "plays the same games, but tens or hundreds a second and not thousands. For full speed:"
    )
    return "\n".join([heading, *lines])


def symptom_of(functions: list[FunctionType], message: str) -> Obstacle:
    """Make what can be made of numba's message."""
    codes = codes_of(functions)
    place = place_in(message, codes)
    if "cannot be determined" in message and (walrus := next(walruses(functions), None)):
        return Obstacle(*walrus, "This use of :=", Rewrite.OWN_LINE)
    if named := NUMBA_GLOBAL.search(message):
        place = first_use(named[1], codes) or place
    for pattern, (construct, rewrite) in SYMPTOMS.items():
        if found := re.search(pattern, message):
            where = place or start_of(functions[0])
            return Obstacle(*where, construct.format(*found.groups()), rewrite)
    if not place:
        return Obstacle(*start_of(functions[0]), "Something in this function", Rewrite.SIMPLER)
    return Obstacle(*place, culprit_at(place, message), Rewrite.SIMPLER)


def culprit_at(place: Place, message: str) -> str:
    """Name the part of a line that numba's message speaks of first."""
    line = linecache.getline(*place)
    used = {name.rpartition(".")[2]: name for name in re.findall(r"[A-Za-z_][\w.]*", line)}
    for subject in NUMBA_SUBJECT.findall(message):
        if subject.removeprefix("i") in SIGNS:  # iadd is +=, and so on.
            return f"This use of `{SIGNS[subject.removeprefix('i')]}`"
        # numba's own version of a method has a name such as set_issubset.
        if name := used.get(subject) or used.get(subject.partition("_")[2]):
            return f"This use of {name}"
    return "Something on this line"


def walruses(functions: list[FunctionType]) -> Iterator[Place]:
    for code in (function.__code__ for function in functions):
        for node in ast.walk(definition_of(code) or ast.Pass()):
            if isinstance(node, ast.NamedExpr):
                yield code.co_filename, node.lineno


def place_in(message: str, codes: list[CodeType]) -> Place | None:
    """Find the user's file and line that one of numba's messages is about."""
    files = {os.path.abspath(code.co_filename): code.co_filename for code in codes}
    for found in NUMBA_PLACE.finditer(message):
        file, line = filter(None, found.groups())
        if os.path.abspath(file) in files:  # numba shortens paths.
            return files[os.path.abspath(file)], int(line)
    return None


def first_use(name: str, codes: list[CodeType]) -> Place | None:
    """Find the file and line where a global name is first read."""
    for code in codes:
        for step in dis.get_instructions(code):
            if step.opname == "LOAD_GLOBAL" and step.argval == name and step.positions:
                return code.co_filename, step.positions.lineno or code.co_firstlineno
    return None
