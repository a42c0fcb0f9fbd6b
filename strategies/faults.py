"""Short messages about a user's Python, with their own file and line."""

import linecache
import os
import re
import traceback
from typing import Any

from simulator.errors import InputError, unknown
from strategies.facets import attributes_of

NUMBA_PREAMBLE = re.compile(r"Failed in \w+ mode|During:|\s*$")


def place_of(function: Any) -> str:
    return f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"


def fault_at(file: str, line: int, problem: str) -> InputError:
    linecache.checkcache(file)
    source = linecache.getline(file, line).strip()
    return InputError(f"{file}, line {line}: {problem}" + f"\n    {source}" * bool(source))


def raised_fault(error: BaseException, file: str, doing: str) -> InputError:
    """The last line of the user's file that an exception passed through."""
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
    ]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return fault_at(error.filename, error.lineno, f"This is not valid Python: {error.msg}.")
    line = frames[-1].lineno if frames else None
    detail = f"{type(error).__name__}: {error}".removesuffix(": ")
    return fault_at(file, line or 1, f"{doing} raised {detail}")


def compile_fault(function: Any, files: set[str], error: Exception) -> InputError:
    message = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    code = function.__code__
    places = [(file, int(line)) for file, line in re.findall(r'File "(.+)", line (\d+)', message)]
    own = (place for place in places if is_among(place[0], files))
    file, line = next(own, (code.co_filename, code.co_firstlineno))
    return fault_at(file, line, f"{function.__name__} cannot be compiled. {reason_in(message)}")


def is_among(file: str, files: set[str]) -> bool:
    """numba prints paths relative to the current folder."""
    return os.path.abspath(file) in map(os.path.abspath, files)


def misspelt_word(owner: str, name: str) -> str:
    other = "view" if owner == "move" else "move"
    if name in attributes_of(other):
        return f"{name} belongs to {other}: write {other}.{name}."
    return str(unknown(f"word of {owner}", name, attributes_of(owner)))


def reason_in(message: str) -> str:
    if found := re.search(r"Unknown attribute '(\w+)' of type (view|move|rules)\b", message):
        return misspelt_word(found[2], found[1])
    if found := re.search(r"NameError: (.*)", message):
        return f"The {found[1]}."
    if re.search(r"float\((none|unicode_type|Literal\[str|.*(?:list|Tuple))", message):
        return "It must return a number, the move's score."
    lines = (line for line in message.splitlines() if not NUMBA_PREAMBLE.match(line))
    return (
        f"{next(lines, '').strip()[:200].rstrip('.:')}. Keep to numbers, loops, tuples and your "
        "own functions, or run any Python, more slowly, with --uncompiled."
    )
