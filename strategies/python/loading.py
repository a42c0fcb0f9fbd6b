"""Loading the strategies in a user's Python file, and remembering which files they trust."""

import os
import pkgutil
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

import platformdirs

from simulator.config.text_files import text_of
from simulator.digests import digest
from simulator.errors import InputError, located, unknown
from strategies.python.faults import raised_fault
from strategies.python.marker import is_strategy
from strategies.python.source import LIBRARIES, is_from

OUR_PACKAGES = ("dossim", "reports", "simulator", "strategies")

named_in_this_process: set[Path] = set()  # In case the marks of trust cannot be written.


class FreshLoader(SourceFileLoader):
    """Reads a module from its source. Cached bytecode can miss an edit made within a second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class Neighbours:
    """Finds the modules beside a plug-in, ahead of any others of the same names.

    Python's own modules and ours are not among them, so a strategies.py there hides nothing.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        names = {each.name for each in pkgutil.iter_modules([str(folder)])}
        self.names = names - {*sys.stdlib_module_names, *OUR_PACKAGES, *LIBRARIES, "__main__"}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None, /
    ) -> ModuleSpec | None:
        if not is_from(name, self.names):
            return None
        spec = PathFinder.find_spec(name, path or [str(self.folder)])
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = FreshLoader(name, spec.origin)
        return spec

    def take_loaded(self) -> dict[str, ModuleType]:
        """Take the modules of these names out of `sys.modules`."""
        taken = [name for name in list(sys.modules) if name.partition(".")[0] in self.names]
        return {name: sys.modules.pop(name) for name in taken}


@contextmanager
def importing_beside(path: Path) -> Iterator[None]:
    """Let a plug-in import its neighbours, then forget them.

    Forgetting lets two plug-ins each have a helpers.py, and lets an edit take effect in a notebook.
    """
    folder, known, wrote_none = path.resolve().parent, set(sys.modules), sys.dont_write_bytecode
    sys.path_importer_cache.pop(str(folder), None)  # It may not list a file saved just now.
    neighbours = Neighbours(folder)
    namesakes = neighbours.take_loaded()
    sys.meta_path.insert(0, neighbours)
    sys.path.append(str(folder))  # For a folder of helpers that has no __init__.py.
    sys.dont_write_bytecode = True
    try:
        yield
    finally:
        sys.dont_write_bytecode = wrote_none
        sys.meta_path.remove(neighbours)
        neighbours.take_loaded()
        for name in set(sys.modules) - known:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if file.is_relative_to(folder / name.partition(".")[0]):
                del sys.modules[name]
        sys.modules.update(namesakes)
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


def mark_of(path: Path) -> Path:
    """Return where a file's mark of trust is kept: not in the cache, which may be deleted."""
    data = Path(os.environ.get("DOSSIM_DATA") or platformdirs.user_data_dir("dossim"))
    return data / "trusted" / digest(str(path.resolve()))


def trust(path: Path) -> None:
    """Remember that the user has named this file, so that a TOML strategy may be based on it.

    A TOML file looks like data, and may come from a stranger, so it must not run unknown code.
    """
    named_in_this_process.add(path.resolve())
    with suppress(OSError):
        mark_of(path).mkdir(parents=True, exist_ok=True)


def is_trusted(path: Path) -> bool:
    """Say whether the user has named this file."""
    return path.resolve() in named_in_this_process or os.path.isdir(mark_of(path))
