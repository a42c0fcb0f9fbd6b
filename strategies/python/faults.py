"""Saying why a strategy fails or does not compile, with the user's own file and line."""

import inspect
import linecache
import os
import re
import traceback
from types import CodeType, FunctionType
from typing import NamedTuple

from simulator.compiler.user_code import MAX_CALL_DEPTH, MAX_STEPS
from simulator.errors import InputError, Location, unknown
from simulator.names import hints_for, writing_in
from strategies.python import watchdog
from strategies.python.domains import ATTRIBUTES, OWNERS
from strategies.python.source import line_of, steps_in

Place = tuple[str, int]  # A file and a line.

ADD_UNCOMPILED = (
    "Add it to the command (uncompiled=True in Python). That plays only tens or hundreds of "
    "games a second, so ask for 2,000 or fewer."
)
NUMBA_PLACE = re.compile(r'File "(.+)", line (\d+)|Raised from (.+) \((\d+)\)')
NUMBA_WORD = re.compile(
    r"Unknown attribute '(?!_|count'|index')(\w+)' of type (view|move|rules|CardView|EventView)\b"
)
NUMBA_NAME = re.compile(r"NameError: name '(\w+)' is not defined")


class Obstacle(NamedTuple):
    """Python that does not compile, and what to write in its place."""

    symptom: str  # A pattern for the compiler's message. Its group fills the {} of `construct`.
    construct: str
    advice: str
    example: str


# The first whose symptom is found is the one explained.
OBSTACLES = [
    Obstacle(
        r"'Counter'",
        "Counter",
        "Count in a dictionary that starts as {}",
        "counts[card.colour] = counts.get(card.colour, 0) + 1",
    ),
    Obstacle(
        r"'defaultdict'|setitem\(DictType.*list\(|Undecided type(?s:.*)setdefault",
        "A defaultdict, or a dictionary of lists,",
        "Pick out each group where it is needed",
        "[c for c in view.hand if c.colour == card.colour]",
    ),
    Obstacle(
        r"(?:use of|of type) (?:Module\(<module '(\w+)'>|(?!Module|Function|\w*Tuple)([A-Z]\w*)\()",
        "Making an object of the class {}, or calling its methods,",
        "Use a typing.NamedTuple and plain functions",
        "total(Plan(move.shed, move.points))",
    ),
    Obstacle(
        r"name '(\w+)': Cannot determine Numba type of <class 'tuple'>",
        "{}, a collection of functions or objects,",
        "Call each function by its name, and make each object a typing.NamedTuple",
        "worth(card, 2) + 3 * total(PLAN)",
    ),
    Obstacle(
        r"function (getattr|hasattr)>",
        "{}() with a name that varies",
        "Write each word out",
        "3 * move.shed + 0.5 * move.points",
    ),
    Obstacle(
        r"exception_match",
        "This `except`",
        "Test for the case first",
        "1 / move.points if move.points else 0",
    ),
    Obstacle(r"IMPORT_NAME", "An import inside a function", "Put it at the top of the file", ""),
    Obstacle(
        r"imprecise type",
        "Starting a collection empty and filling it in this way",
        "Build it in one step",
        "[c.number for c in view.hand if c.points > 3]",
    ),
    Obstacle(
        r"unify|setitem\(DictType|getitem\(Tuple|literal list|getiter.*\bTuple",
        "Mixing different kinds of value",
        "Keep each name and collection to one kind, such as fractions",
        'weights = {"R": 0.0, "G": 0.5}',
    ),
    Obstacle(
        r"(?:attribute '|global name '|Function\(<(?:class '|function ))(\w+)",
        "This use of {}",
        "Use loops, numpy and your own functions, with no decorator",
        "np.array([worth(c, 2) for c in view.hand]).mean()",
    ),
    Obstacle(
        r"",
        "Something here",
        "Work it out with numbers, lists, loops and your own functions",
        "sum(c.points for c in view.hand if c not in move.cards)",
    ),
]


def start_of(code: CodeType) -> Place:
    """Return the place of a function's `def`. Python gives that of its first decorator."""
    linecache.checkcache(code.co_filename)
    lines = [line.lstrip() for line in linecache.getlines(code.co_filename)][
        code.co_firstlineno - 1 :
    ]
    below = (at for at, line in enumerate(lines) if lines[0][:1] == "@" and line.startswith("def "))
    return code.co_filename, code.co_firstlineno + next(below, 0)


def place_of(function: FunctionType) -> str:
    return "{}, line {}".format(*start_of(function.__code__))


def fault_at(file: str, line: int, problem: str) -> InputError:
    """Make an error that names a line of the user's, and quotes it."""
    linecache.checkcache(file)
    source = linecache.getline(file, line).strip()
    quotation = f"\n    {source}" if source else ""
    return InputError(f"{problem}{quotation}", Location(file, line))


@writing_in("python_strategy")
def misspelt_word(owner: str, name: str) -> str:
    return str(unknown(f"word of {owner}", name, ATTRIBUTES[OWNERS[owner]]))


def endless_loop(file: str, line: int) -> str:
    problem = f"This loop went round {MAX_STEPS:,} times for one move. Make sure that it ends."
    return str(fault_at(file, line, problem))


def endless_recursion(code: CodeType) -> str:
    problem = (
        f"{code.co_name} calls itself without end: over {MAX_CALL_DEPTH:,} calls deep, or "
        "millions in all, for one move. Make sure that it always reaches a case that stops."
    )
    return str(fault_at(*start_of(code), problem))


def calls_beside(error: BaseException, file: str) -> list[tuple[CodeType, int]]:
    """List the code and line of each call in a traceback that is in `file` or a file beside it."""

    def is_beside(other: str) -> bool:
        folders = {os.path.dirname(os.path.realpath(each)) for each in (file, other)}
        return file == other or (os.path.isfile(other) and len(folders) == 1)

    calls = ((frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__))
    return [(code, line) for code, line in calls if is_beside(code.co_filename)]


def last_place(error: BaseException, file: str) -> Place | None:
    calls = calls_beside(error, file)
    return next(((code.co_filename, line) for code, line in reversed(calls) if line), None)


def raised_fault(error: BaseException, file: str, doing: str) -> InputError:
    """Explain an exception by the last line of the user's that it passed through."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return fault_at(error.filename, error.lineno, f"This is not valid Python: {error.msg}.")
    detail = f"{type(error).__name__}: {error}".removesuffix(": ")
    return fault_at(*last_place(error, file) or (file, 1), f"{doing} raised {detail}")


def recursion_fault(error: RecursionError, function: FunctionType) -> InputError:
    """Name the function of the user's that appears most often in a traceback."""
    codes = [code for code, _ in calls_beside(error, function.__code__.co_filename)]
    return InputError(endless_recursion(max(codes, key=lambda c: (codes.count(c), c.co_name))))


def overdue_fault(error: watchdog.Overdue, function: FunctionType) -> InputError:
    code = function.__code__
    problem = (
        f"{function.__name__} was stopped here, after {watchdog.MAX_SECONDS:g} seconds on one "
        "decision. Make sure that each loop and recursion ends, and do any slow preparation at "
        "the top of the file."
    )
    return fault_at(*last_place(error, code.co_filename) or start_of(code), problem)


def refusal(functions: list[FunctionType], error: Exception) -> InputError | None:
    """Explain a failure to compile that running uncompiled would not get round, if it is one.

    `functions` are the strategy and then its helpers.
    """
    name, start = functions[0].__name__, start_of(functions[0].__code__)
    message = plain_text(error)
    if found := NUMBA_WORD.search(message):
        place = place_in(message, functions)
        reason = misspelt_word(found[2].removesuffix("View").lower(), found[1])
    elif found := NUMBA_NAME.search(message):
        remedy = " ".join(hints_for(found[1])) or "Check its spelling, or import it."
        place = first_use(found[1], functions)
        reason = f"The name '{found[1]}' is not defined. {remedy}"
    elif place := first_use("breakpoint", functions):  # Unasked, it could stall a night's batch.
        reason = f"breakpoint() needs --uncompiled. {ADD_UNCOMPILED}"
    else:
        return None
    return fault_at(*place or start, f"{name} cannot be compiled. {reason}")


def obstacle_in(functions: list[FunctionType], error: Exception) -> InputError:
    """Say what the compiler stopped at, and how to rewrite it."""
    message = plain_text(error)
    found, obstacle = next(
        (m, each) for each in OBSTACLES if (m := re.search(each.symptom, message))
    )
    construct = obstacle.construct.format(*filter(None, found.groups()))
    ending = f", as in: {obstacle.example}" if obstacle.example else "."
    problem = f"{construct} does not compile. {obstacle.advice}{ending}"
    return fault_at(*place_in(message, functions) or start_of(functions[0].__code__), problem)


def stalling_generator(functions: list[FunctionType]) -> InputError | None:
    """Find a generator that holds `view` or `move`, which numba would never finish compiling."""
    for code in (each.__code__ for each in functions if inspect.isgeneratorfunction(each)):
        if {"view", "move"} & {*code.co_varnames, *code.co_cellvars}:
            problem = "A function with `yield` that is given view or move does not compile."
            return fault_at(*start_of(code), f"{problem} Return a list.")
    return None


def plain_text(error: Exception) -> str:
    """Return numba's message without its colours."""
    return re.sub(r"\x1b\[[0-9;]*m", "", str(error))


def place_in(message: str, functions: list[FunctionType]) -> Place | None:
    """Find the user's file and line that one of numba's messages is about."""
    files = {os.path.abspath(f.__code__.co_filename): f.__code__.co_filename for f in functions}
    for found in NUMBA_PLACE.finditer(message):
        file, line = filter(None, found.groups())
        if os.path.abspath(file) in files:  # numba shortens paths.
            return files[os.path.abspath(file)], int(line)
    return None


def first_use(name: str, functions: list[FunctionType]) -> Place | None:
    """Find the file and line where a global name is first read."""
    for code in (function.__code__ for function in functions):
        for step in steps_in(code):
            if step.opname == "LOAD_GLOBAL" and step.argval == name:
                return code.co_filename, line_of(step)
    return None
