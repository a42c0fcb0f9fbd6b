"""Short messages about a user's Python, with their own file and line."""

import linecache
import os
import traceback
from types import CodeType, FunctionType

from simulator.compiler.runaways import MAX_CALL_DEPTH, MAX_STEPS
from simulator.errors import InputError, unknown
from simulator.names import writing_in
from strategies.python.proxies import attributes_of

USE_HISTORY = "Read what has happened in this round from view.history."
ADD_UNCOMPILED = (
    "Add it to the command (uncompiled=True in Python). That plays only tens or hundreds of "
    "games a second, so ask for 2,000 or fewer."
)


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


@writing_in("python_strategy")
def misspelt_word(owner: str, name: str) -> str:
    return str(unknown(f"word of {owner}", name, attributes_of(owner)))
