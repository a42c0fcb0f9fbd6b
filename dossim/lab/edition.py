"""Editions on disk: each is a rule file, and a folder beside it with its versions and choices.

The rule file is the truth. Whatever it holds, by whosever hand, is kept as a version before
anything is written over it.
"""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import count
from pathlib import Path
from threading import Lock, RLock
from typing import TypedDict, TypeVar

from filelock import FileLock, Timeout

from dossim.lab.rewriting import in_full, rewritten, rules_in_text
from reports.words.changes import changes_phrase
from simulator.config.text_files import read_bytes, text_of
from simulator.errors import DossimError, InputError, TooNewError, located, quoted
from simulator.results.tags import Json
from simulator.results.writing import write_whole
from simulator.rules.additions import Additions
from simulator.rules.files import load_rules, preset_or_path, short_rule_file
from simulator.rules.options import Rules

Saved = TypeVar("Saved")

FORMAT = 1  # Of the JSON files in an edition's folder.
OFFICIAL = 0  # In place of a version's number.

HOME = Path("dossim-editions")  # Where new editions are made.
PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the examples inside the package, and a checkout beside it.
EXAMPLES = next(
    (each for each in [PACKAGE / "examples"] if each.is_dir()), PACKAGE.parent / "examples/rules"
)
NEW_NAME = "My edition"


class Figures(TypedDict):
    """The main figures of a version, as they were last shown for casual players."""

    players: int
    minutes: str
    skill: str
    starter: str


@dataclass(frozen=True)
class Version:
    """The rules as they stood after one change."""

    number: int
    settings: Json  # In full, since a file that they extend may change.
    saved: str
    change: str
    previous: int | None  # The version that undoing this one leads to.
    note: str = ""
    figures: Figures | None = None

    @cached_property
    def rules(self) -> Rules:
        with located(f"Version {self.number} is damaged"):
            return Rules(**self.settings)


class Wish(TypedDict):
    """What the designer asks `design` for, as it was typed."""

    vary: dict[str, list[str]]  # By setting: the ends of its range, or nothing for every value.
    want: list[list[str]]  # Each is a metric, and the ends of its range.


@dataclass(frozen=True)
class Choices:
    """What the designer has chosen to look at. None of it changes the rules."""

    against: int = OFFICIAL
    players: int | None = None
    pace: float | None = None
    wish: Wish | None = None
    bots: list[str] = field(default_factory=list)


def write_json(path: Path, content: Json) -> None:
    text = json.dumps({"format": FORMAT, **content}, indent=1, ensure_ascii=False)
    write_whole(path, text.encode(errors="replace"))


def read_json(path: Path, make: Callable[..., Saved]) -> Saved:
    """Read one of the lab's files, whose keys are the arguments of `make`."""
    try:
        content = dict(json.loads(path.read_bytes()))
        if content.pop("format") <= FORMAT:
            return make(**content)
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise InputError(
            f"Cannot read {path} ({error}). Restore it from a copy, or move it out of that folder."
        ) from None
    raise TooNewError(f"{path} was saved by a newer dossim. Upgrade dossim to open it.")


def numbered_files(folder: Path) -> list[Path]:
    files = (path for path in folder.glob("*.json") if path.stem.isdecimal())
    return sorted(files, key=lambda path: int(path.stem))


def change_between(old: Rules, new: Rules) -> str:
    """Say what an edit did, in words that can stand alone."""
    for before, after in ((old.entries(key), new.entries(key)) for key in Additions._fields):
        renamed = [
            (a.name, b.name) for a, b in zip(before, after, strict=False) if a.name != b.name
        ]
        if len(before) == len(after) and len(renamed) == 1:
            return "“{}” is now “{}”".format(*renamed[0])
    if change := changes_phrase(old, new):
        return f"Now with {change}"
    if old.name != new.name:
        return f"Now called “{new.name}”"
    return "A change to its description" if in_full(old) != in_full(new) else "No change of rule"


class Edition:
    """One rule file, with all its versions. Any thread may use it."""

    def __init__(self, path: Path) -> None:
        load_rules(path)  # A file that cannot be read gets no folder.
        # A link is read as commands read it, so what it extends is looked for beside the link.
        self.path, real, self.lock = path.absolute(), Path(os.path.realpath(path)), RLock()
        self.folder = real.with_name(f"{real.name.removesuffix('.toml')}.lab")
        self.in_use = FileLock(self.folder / "lock", timeout=0, thread_local=False)
        try:
            self.folder.mkdir(exist_ok=True)
            self.in_use.acquire()
        except Timeout:
            raise InputError(f"Another lab has {path} open. Use that one, or stop it.") from None
        except OSError as error:
            raise InputError(
                f"Cannot keep the versions of {path} in {self.folder}: {error.strerror}. Copy the "
                "file to a folder in which you can save, and open the copy."
            ) from None
        try:
            self.load()
        except DossimError:
            self.in_use.release()  # It can be opened again once it is mended.
            raise

    def load(self) -> None:
        files, chosen = numbered_files(self.folder / "versions"), self.folder / "choices.json"
        self.versions = {int(each.stem): read_json(each, Version) for each in files}
        self.choices = read_json(chosen, Choices) if chosen.exists() else Choices()
        self.text = self.text_of(max(self.versions)) if self.versions else ""
        self.fault = ""  # Why the file cannot be read now, if it cannot.
        # Pages ask twice a second. A text that was checked, and names no other, is not read again.
        self.checked: str | None = None
        self.refresh()

    @property
    def current(self) -> Version:
        with self.lock:
            return next(reversed(self.versions.values()))

    def file_of(self, number: int, suffix: str) -> Path:
        return self.folder / "versions" / f"{number}{suffix}"

    def text_of(self, number: int) -> str:
        return text_of(self.file_of(number, ".toml"))

    def version(self, number: int) -> Version:
        if number not in self.versions:
            raise InputError(f"There is no version {number}. Reload the page.")
        return self.versions[number]

    def refresh(self) -> Version:
        """Keep as a version any edit that was made elsewhere, and return the current version."""
        with self.lock:
            try:
                found, text = read_bytes(self.path), text_of(self.path)
                if text == self.text == self.checked:
                    self.fault = ""
                    return self.current
                rules, self.fault = rules_in_text(text, self.path), ""
            except InputError as error:
                if not self.versions:
                    raise
                self.fault = str(error)
                return self.current
            if not self.versions:
                self.keep(found, text, rules, "The rules that you began with", None)
            elif text != self.text or in_full(rules) != self.current.settings:
                change = f"{change_between(self.current.rules, rules)}, edited outside the lab"
                self.keep(found, text, rules, change, self.current.number)
            self.checked = None if "extends" in text.lower() else text
            return self.current

    def keep(self, raw: bytes, text: str, rules: Rules, change: str, previous: int | None) -> None:
        """Add a version. Its file has the very bytes, in case their encoding was misjudged."""
        number = max(self.versions, default=0) + 1
        saved = datetime.now().astimezone().isoformat(timespec="seconds")
        write_whole(self.file_of(number, ".toml"), raw)
        self.save(Version(number, in_full(rules), saved, change, previous))
        self.text = text

    def save(self, version: Version) -> None:
        write_json(self.file_of(version.number, ".json"), asdict(version))
        self.versions[version.number] = version

    def edit(self, edited: Callable[[Rules], Rules]) -> None:
        """Change the rules that the file has now, and keep the result as a new version."""
        with self.lock:
            old = self.refresh()
            if self.fault:
                raise InputError(f"The file was edited elsewhere, and cannot be read. {self.fault}")
            new = edited(old.rules)
            if in_full(new) != old.settings:
                text = rewritten(self.text, self.path, old.rules, new)
                self.write(text, change_between(old.rules, new), old.number)

    def undo(self) -> None:
        """Go back by one change. Undoing again then goes further back."""
        with self.lock:
            if number := self.refresh().previous:
                self.restore(number, is_undoing=True)

    def restore(self, number: int, is_undoing: bool = False) -> None:
        """Make an earlier version the latest again. Those in between are kept."""
        with self.lock:
            wanted, text = self.version(number), self.text_of(number)
            if self.refresh().settings == wanted.settings and text == self.text and not self.fault:
                return
            if self.fault and self.path.is_file():
                names = (self.folder / f"unreadable-{place}.toml" for place in count(1))
                write_whole(
                    next(each for each in names if not each.exists()), self.path.read_bytes()
                )
            try:
                text = rewritten(text, self.path, rules_in_text(text, self.path), wanted.rules)
            except InputError:  # The file that it extends has gone, or no longer suits it.
                text = rewritten(text, self.path, wanted.rules, wanted.rules)
            previous = wanted.previous if is_undoing else self.current.number
            self.write(text, f"Back to version {number}", previous)

    def write(self, text: str, change: str, previous: int | None) -> None:
        rules = rules_in_text(text, self.path)
        write_whole(Path(os.path.realpath(self.path)), text.encode())
        self.fault = ""
        self.keep(text.encode(), text, rules, change, previous)

    def annotate(self, number: int, note: str) -> None:
        with self.lock:
            self.save(replace(self.version(number), note=note))

    def record(self, number: int, figures: Figures) -> None:
        with self.lock:
            if self.version(number).figures != figures:
                self.save(replace(self.version(number), figures=figures))

    def choose(self, change: Callable[[Choices], Choices]) -> None:
        with self.lock:
            choices = change(self.choices)
            write_json(self.folder / "choices.json", asdict(choices))
            self.choices = choices


def examples() -> dict[str, Path]:
    return {path.stem: path for path in sorted(EXAMPLES.glob("*.toml"))}


def title_of(path: Path) -> str:
    """Return the name that an edition gives itself, or that of its file if it cannot be read."""
    with suppress(InputError):
        return str(load_rules(path).name)
    return path.stem


class Library:
    """The editions that one lab was given or has made, by names that are fit for an address."""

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
