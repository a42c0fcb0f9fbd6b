"""The editions that one lab can open: any file that it was given, and those that it has made."""

from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Lock

from dossim.lab.edition import Edition
from simulator.errors import InputError, quoted
from simulator.results.writing import write_whole
from simulator.rules.files import load_rules, preset_or_path, short_rule_file
from simulator.rules.options import Rules

HOME = Path("dossim-editions")  # Where new editions are made.
PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the examples inside the package, and a checkout beside it.
EXAMPLES = next(
    (each for each in [PACKAGE / "examples"] if each.is_dir()), PACKAGE.parent / "examples/rules"
)
NEW_NAME = "My edition"


def examples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(EXAMPLES.glob("*.toml"))}


def title_of(path: Path) -> str:
    """Return the name that an edition gives itself, or that of its file if it cannot be read."""
    with suppress(InputError):
        return str(load_rules(path).name)
    return path.stem


class Library:
    """Finds each edition by a name that is fit for an address, and opens it once."""

    def __init__(self) -> None:
        self.home, self.lock = HOME.absolute(), Lock()
        self.opened: dict[str, Edition] = {}

    def paths(self) -> dict[str, Path]:
        made = {path.stem: path for path in sorted(self.home.glob("*.toml"))}
        return made | {name: edition.path for name, edition in [*self.opened.items()]}

    def edition(self, name: str) -> Edition:
        with self.lock:
            if name not in self.opened:
                if name not in self.paths():
                    raise InputError(f"There is no edition called {quoted(name)}.")
                self.opened[name] = Edition(self.paths()[name])
            return self.opened[name]

    def open(self, typed: str) -> str:
        """Open the FILE of the command, or a copy if it is not the user's own. Return its name."""
        found = preset_or_path(typed, Path())
        if isinstance(found, Rules):
            return self.create(found)
        if found.resolve().parent == EXAMPLES and found.stem in examples():
            return self.create(examples()[found.stem])
        self.opened[found.stem] = Edition(found)
        return found.stem

    def create(self, start: Rules | Path) -> str:
        """Make a new edition from some rules or an example, and return its name."""
        if isinstance(start, Rules):
            stem, text = "my-edition", short_rule_file(start.replace(name=NEW_NAME), []).lstrip()
        else:  # An example extends only presets, so its text holds in any folder.
            stem, text = start.stem, start.read_text(encoding="utf-8")
        with self.lock:
            names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
            taken = {*self.opened, *(path.stem for path in self.home.glob("*"))}
            name = next(each for each in names if each not in taken)
            write_whole(self.home / f"{name}.toml", text.encode())
        return name
