"""Short messages about a user's Python, with their own file and line."""

import dis
import linecache
import os
import re
import traceback
from types import CodeType, FunctionType

from simulator.compiler.runaways import MAX_CALL_DEPTH, MAX_STEPS
from simulator.errors import InputError, unknown
from simulator.names import homes_of, writing_in
from strategies.python.proxies import attributes_of

NUMBA_PREAMBLE = re.compile(r"Failed in \w+ mode|During:|\s*$")
NUMBA_PLACE = re.compile(r'File "(.+)", line (\d+)|Raised from (.+) \((\d+)\)')
NUMBA_WORD = re.compile(r"Unknown attribute '(\w+)' of type (view|move|rules|CardView|EventView)\b")
NUMBA_NAME = re.compile(r"NameError: name '(\w+)' is not defined")
CHANGED_GLOBAL = (
    r"STORE_GLOBAL|setitem\((?:readonly|UniTuple|Tuple|dictionary)"
    r"|'(?:append|extend|add|insert|pop|update|clear)' of type (?:UniTuple|Tuple|dictionary)"
)
OR_UNCOMPILED = ", or run any Python, more slowly, with --uncompiled."
USE_HISTORY = "Read what has happened in this round from view.history."

# Python that does not compile, as numba names it: what the user knows it as, and what does compile.
REWRITES = {
    r"Counter|defaultdict": (
        "A Counter or defaultdict",
        '[c.colour for c in view.hand].count("R")',
    ),
    r"itertools|combinations|permutations|product": (
        "itertools",
        "[(a, b) for i, a in enumerate(view.hand) for b in view.hand[:i]]",
    ),
    r"statistics|'(?:f?mean|median)'": (
        "statistics",
        "sum(c.points for c in view.hand) / len(view.hand)",
    ),
    r"yield in a closure|generator": ("This generator", "sum([c.points for c in view.hand])"),
    r"(?:function (?:max|min)>.*key)|attribute 'sort'|sort.*key=|Cannot capture": (
        "This use of key=",
        "sorted(view.hand, key=lambda c: c.points)[-1]",
    ),
    r"attribute 'add' of type iter|set\(.*CardView|<class 'set'>": (
        "This set",
        "len({c.number for c in view.hand})",
    ),
    r"<class 'tuple'>": ("tuple() of a list", "[c.number for c in view.hand]"),
    r"MATCH_(?:SEQUENCE|CLASS|MAPPING)": ("This pattern of `match`", "len(move.cards) == 2"),
    r"UNPACK_EX": ("Unpacking with *", "view.hand[0], view.hand[1:]"),
    r"format|FORMAT": ("Formatting text", "move.centre.colour + str(move.centre.number)"),
}

# What numba says, and what that means for a strategy.
REASONS = {
    r"Invalid use of (?:int64|float64|bool) with": "It calls a number. Remove the brackets.",
    r"runaway recursion": "It calls itself with no way to stop. Begin with an `if` that returns.",
    CHANGED_GLOBAL: (
        f"It changes a global, and a strategy keeps nothing from move to move. {USE_HISTORY}"
    ),
    r"Module\(<module '(\w+)'>\)": (
        "It makes a {} or calls one of its methods. Use a plain function of its numbers"
        + OR_UNCOMPILED
    ),
    r"global name '(breakpoint|input)'": "{}() needs --uncompiled.",
    r"global name '(\w+)'": "It uses {}. Keep to numbers, tuples and functions" + OR_UNCOMPILED,
    r"IMPORT_NAME": "Move the import to the top of the file.",
    r"unify return type": "It must return a number for every move.",
}


def line_of(code: CodeType) -> int:
    """Return the line of a function's `def`. Python gives that of its first decorator."""
    linecache.checkcache(code.co_filename)
    lines = linecache.getlines(code.co_filename)[code.co_firstlineno - 1 :]
    if not lines or not lines[0].lstrip().startswith("@"):
        return int(code.co_firstlineno)
    below = next((at for at, line in enumerate(lines) if line.lstrip().startswith("def ")), 0)
    return int(code.co_firstlineno + below)


def place_of(function: FunctionType) -> str:
    return f"{function.__code__.co_filename}, line {line_of(function.__code__)}"


def fault_at(file: str, line: int, problem: str) -> InputError:
    """Make an error that names a line of the user's, and quotes it."""
    linecache.checkcache(file)
    source = linecache.getline(file, line).strip()
    quotation = f"\n    {source}" if source else ""
    return InputError(f"{file}, line {line}: {problem}{quotation}")


def keeps_state(name: str) -> str:
    return (
        f"It keeps state in {name}, which outlives the move. Games are played in any order, so a "
        f"seed could not repeat them. {USE_HISTORY}"
    )


def endless_loop(file: str, line: int, limit: int = MAX_STEPS) -> str:
    problem = f"This loop went round {limit:,} times for one move. Make sure that it ends."
    return str(fault_at(file, line, problem))


def endless_recursion(code: CodeType) -> str:
    problem = (
        f"{code.co_name} calls itself without end: over {MAX_CALL_DEPTH:,} calls deep, or "
        "millions in all, for one move. Make sure that it always reaches a case that stops."
    )
    return str(fault_at(code.co_filename, line_of(code), problem))


def recursion_fault(error: RecursionError, file: str) -> InputError:
    """Name the function of the user's that appears most often in a traceback."""
    codes = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
    own = [code for code in set(codes) if is_beside(code.co_filename, file)]
    return InputError(endless_recursion(max(own, key=lambda c: (codes.count(c), c.co_name))))


def raised_fault(error: BaseException, file: str, doing: str) -> InputError:
    """Explain an exception by the last line it passed through in `file` or a file beside it."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return fault_at(error.filename, error.lineno, f"This is not valid Python: {error.msg}.")
    frames = traceback.extract_tb(error.__traceback__)
    own = [(f.filename, f.lineno or 1) for f in frames if is_beside(f.filename, file)]
    detail = f"{type(error).__name__}: {error}".removesuffix(": ")
    return fault_at(*own[-1] if own else (file, 1), f"{doing} raised {detail}")


def is_beside(file: str, other: str) -> bool:
    folders = {os.path.dirname(os.path.realpath(each)) for each in (file, other)}
    return file == other or (os.path.isfile(file) and len(folders) == 1)


def compile_fault(
    function: FunctionType, codes: list[CodeType], error: Exception | None
) -> InputError:
    """Explain why a strategy does not compile. `error` is None if only its result is wrong."""
    message = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    reason = reason_in(message) if error else "It must return a number, the move's score."
    code = function.__code__
    file, line = place_in(message, codes) or (code.co_filename, line_of(code))
    return fault_at(file, line, f"{function.__name__} cannot be compiled. {reason}")


def place_in(message: str, codes: list[CodeType]) -> tuple[str, int] | None:
    """Find the user's file and line that one of numba's messages is about."""
    if name := NUMBA_NAME.search(message):
        return first_use(name[1], codes)
    files = {os.path.abspath(code.co_filename): code.co_filename for code in codes}
    for found in NUMBA_PLACE.finditer(message):
        file, line = filter(None, found.groups())
        if os.path.abspath(file) in files:  # numba shortens paths.
            return files[os.path.abspath(file)], int(line)
    return None


def first_use(name: str, codes: list[CodeType]) -> tuple[str, int] | None:
    """Find the file and line where a global name is first read."""
    for code in codes:
        for step in dis.get_instructions(code):
            if step.opname == "LOAD_GLOBAL" and step.argval == name and step.positions:
                return code.co_filename, step.positions.lineno or code.co_firstlineno
    return None


def undefined(name: str) -> str:
    remedy = " ".join(homes_of(name)) or "Check its spelling, or import it."
    return f"The name '{name}' is not defined. {remedy}"


@writing_in("python_strategy")
def misspelt_word(owner: str, name: str) -> str:
    return str(unknown(f"word of {owner}", name, attributes_of(owner)))


def reason_in(message: str) -> str:
    """Turn one of numba's messages into a sentence or two for the strategy's author."""
    if found := NUMBA_WORD.search(message):
        return misspelt_word(found[2].removesuffix("View").lower(), found[1])
    if found := NUMBA_NAME.search(message):
        return undefined(found[1])
    summary = message.partition("During:")[0]
    for pattern, (construct, rewrite) in REWRITES.items():
        if re.search(pattern, summary.partition("There are")[0].partition('File "')[0]):
            return f"{construct} does not compile. Write something like {rewrite}{OR_UNCOMPILED}"
    for pattern, reason in REASONS.items():
        if found := re.search(pattern, message):
            return reason.format(*found.groups())
    lines = (line for line in message.splitlines() if not NUMBA_PREAMBLE.match(line))
    first = re.sub(r"Function\(<(?:.*?function|class) '?([\w.]+).*?>\)", r"\1", next(lines, ""))
    first = first.partition(" Raised from")[0].replace("found for signature", "fits these values")
    return (
        f"{first.strip()[:200].rstrip('.:')}. Keep to numbers, loops, tuples and your own functions"
        + OR_UNCOMPILED
    )
