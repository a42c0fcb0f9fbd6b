"""Loading the strategies in a user's Python file."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from simulator.config.text_files import text_of
from simulator.errors import InputError, located, unknown
from strategies.python.faults import raised_fault
from strategies.python.marker import is_strategy


@contextmanager
def importing_beside(path: Path) -> Iterator[None]:
    """Let a plug-in import its neighbours, then forget them.

    Its folder goes last, so that a strategies.py there cannot shadow ours. Forgetting lets two
    plug-ins each have a helpers.py, and lets an edit take effect in a notebook.
    """
    folder, known, wrote_none = path.resolve().parent, set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.path_importer_cache.pop(str(folder), None)  # It may not list a file saved just now.
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = wrote_none
        for name in set(sys.modules) - known:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if (
                file.is_relative_to(folder / name.partition(".")[0])
                or file == folder / f"{name}.py"
            ):
                del sys.modules[name]
        sys.path.reverse()
        sys.path.remove(str(folder))
        sys.path.reverse()


def strategies_in(path: Path) -> dict[str, Callable[..., object]]:
    """Run the file, and return its @strategy functions by name."""
    source, module = text_of(path), ModuleType(f"plug-in {path.stem}")
    module.__file__ = str(path)
    if re.search(r"^(\[weights\]|\[\[rules\]\]|\[traits\])$", source, re.MULTILINE):
        raise InputError(f"{path} is written in TOML. Rename it {path.stem}.toml.")
    sys.modules[module.__name__] = module  # dataclasses look a class's module up.
    try:
        with importing_beside(path):
            exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        raise raised_fault(error, str(path), "Loading it") from None
    finally:
        del sys.modules[module.__name__]
    found = {name: value for name, value in vars(module).items() if is_strategy(value)}
    own = {name: value for name, value in found.items() if value.__module__ == module.__name__}
    if not found:
        raise InputError(
            f"{path} has no strategy. Write `from dossim import strategy`, and put @strategy on "
            "the line above your function."
        )
    return own or found


def strategy_in(path: Path, name: str) -> Callable[..., object]:
    """Run the file, and return the strategy called `name`, or its only one if that is empty."""
    functions = strategies_in(path)
    if not name and len(set(functions.values())) > 1:
        choices = ", ".join(f"{path}::{each}" for each in functions)
        raise InputError(f"{path} has several strategies. Name one: {choices}.")
    name = name.strip().replace("-", "_") or next(iter(functions))
    if name not in functions:
        with located(str(path)):
            raise unknown("strategy", name, functions)
    return functions[name]
