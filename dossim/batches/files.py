"""Reading a batch file into the name, kind and options of each study."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from inspect import Parameter
from pathlib import Path
from typing import Any

from dossim.limits import MAX_STUDIES
from dossim.running.command_lines import POSITIONAL
from dossim.running.options import ROW_KINDS
from dossim.running.planning import options_of, parameters_of, planner_of
from reports.studies import KINDS
from simulator.config.toml_files import TomlTable, read_file
from simulator.config.values import Name, as_list, plain_word, read_value, written
from simulator.errors import InputError, located, quoted, unknown
from simulator.results.tags import Json
from simulator.rules.changes import read_changes

STUDY_KEYS = ("study", "studies")
NEVER_SHARED = ("name", "save", "save_games")
COMMAND_LINE_ONLY = ("out", "overwrite", "workers", "scheduler", "no_report", "json")
LISTS_OF_NAMES = ("players", "play", "against", "variants")
AMOUNTS = ("games", "precision")
SIZES = re.compile(r"\[?[0-9., ]+\]?")


@dataclass(frozen=True)
class ListedStudy:
    """A study as its file lists it."""

    name: str
    kind: str
    options: Json  # By the names that the study's Python function gives them.
    heading: str  # The file and line of its [[study]],
    places: dict[str, str]  # and of each option.

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Name the line of the one option that an error is about, or else the study's."""
        try:
            yield
        except InputError as error:
            keys = [key for key, value in self.options.items() if is_about(str(error), key, value)]
            place = self.places.get(keys[0]) if len(keys) == 1 else None
            raise InputError(f"{place or self.heading}: {error}") from None


def is_about(message: str, key: str, value: Any) -> bool:
    if message.startswith(f"{'players' if key.startswith('table_size') else key} "):
        return True
    return any(quoted(each) in message for each in as_list(value) if isinstance(each, str))


def read_batch(path: Path) -> list[ListedStudy]:
    file = read_file(path)
    sections, defaults = study_sections(file), defaults_in(file)
    kinds = [kind_of(section, defaults) for section in sections]
    check_defaults(defaults, set(kinds))
    studies: list[ListedStudy] = []
    for section, kind in zip(sections, kinds, strict=True):
        studies.append(read_study(section, kind, defaults, {each.name for each in studies}))
    return studies


def study_sections(file: TomlTable) -> list[TomlTable]:
    keys = [key for key in STUDY_KEYS if key in file]
    found = file[keys[0]] if len(keys) == 1 else None
    sections = [found] if isinstance(found, TomlTable) else found
    if not isinstance(sections, list) or not all(isinstance(each, TomlTable) for each in sections):
        raise InputError(f"{file.where()}: Begin each study with [[study]] on a line of its own.")
    if not 1 <= len(sections) <= MAX_STUDIES:
        raise InputError(f"{file.where()}: A batch lists 1 to {MAX_STUDIES:,} studies.")
    return sections


def defaults_in(file: TomlTable) -> TomlTable:
    """Under [defaults], or with no heading above the first study."""
    if "defaults" in file:
        file.only(["defaults", *STUDY_KEYS])
        if not isinstance(file["defaults"], TomlTable):
            raise InputError(f"{file.where('defaults')}: Write [defaults] on a line of its own.")
        return file["defaults"]
    defaults = TomlTable(file.file)
    defaults.update((key, value) for key, value in file.items() if key not in STUDY_KEYS)
    defaults.lines = file.lines
    return defaults


def kind_of(section: TomlTable, defaults: TomlTable) -> str:
    source = defaults if "kind" in defaults and "kind" not in section else section
    with located(source.where("kind")):
        if "kind" not in source:
            raise InputError(f"The study has no kind. Add kind = one of {', '.join(KINDS)}.")
        if plain_word(source["kind"]) not in KINDS:
            raise unknown("kind of study", source["kind"], KINDS)
    return plain_word(source["kind"])


def keys_of(kind: str) -> list[str]:
    rows = ["save_games"] if kind in ROW_KINDS else []
    sized = ["players"] if {"table_size", "table_sizes"} & {*options_of(kind)} else []
    return list(dict.fromkeys(["name", "kind", *options_of(kind), *sized, *rows]))


def translated(kind: str, key: str, value: Any) -> tuple[str, Any] | None:
    """The option that a line stands for in this kind of study, if it suits that kind.

    As on the command line, `players` is the size of the table if it is a number.
    """
    if key == "players" and SIZES.fullmatch(written(value)):
        sizes = written(value).strip("[]").replace(",", " ").split()
        if kind == "compare" or len(sizes) != 1:
            key, value = "table_sizes", sizes
        else:
            key, value = "table_size", sizes[0]
    elif key == "players" and key not in options_of(kind):
        return None
    elif key in LISTS_OF_NAMES and isinstance(value, str) and "=" not in value:
        value = [name.strip() for name in value.split(",")]
    return (key, value) if key in keys_of(kind) else None


def check_keys(section: TomlTable, allowed: list[str], what: str) -> None:
    for key in section:
        if key in COMMAND_LINE_ONLY:
            raise InputError(
                f"{section.where(key)}: {key} belongs to the command, not the file. "
                f"Give `dossim batch` the option --{plain_word(key)}."
            )
    section.only(allowed, what)


def check_defaults(defaults: TomlTable, kinds: set[str]) -> None:
    check_keys(defaults, sorted({key for kind in KINDS for key in keys_of(kind)}), "default")
    for key, value in defaults.items():
        with located(defaults.where(key)):
            if key in NEVER_SHARED:
                raise InputError(f"Studies cannot share {key}. Move it under one [[study]].")
            if not any(translated(kind, key, value) for kind in kinds):
                raise InputError(
                    f"No study in the file can use {key} = {written(value)}. Delete the line."
                )


def read_study(section: TomlTable, kind: str, defaults: TomlTable, taken: set[str]) -> ListedStudy:
    """A study's own keys win. Its `set` adds to the default's, and its amount replaces either."""
    check_keys(section, keys_of(kind), f"option of {kind}")
    own, places = options_in(section, kind, strict=True)
    shared, shared_places = options_in(defaults, kind, strict=False)
    if own.keys() & AMOUNTS:
        shared = {key: value for key, value in shared.items() if key not in AMOUNTS}
    options = shared | own | {"set": shared.get("set", {}) | own.get("set", {})}
    options.pop("kind", None)
    for parameter in parameters_of(planner_of(kind)):
        if parameter.default is Parameter.empty and parameter.name not in options:
            raise InputError(
                f"{section.where()}: This study needs a line that begins {parameter.name} ="
            )
    with located(section.where("name")):
        name = read_value("name", Name(), options.pop("name", usual_name(kind, options, taken)))
    return ListedStudy(name, kind, options, section.where(), shared_places | places)


def options_in(section: TomlTable, kind: str, strict: bool) -> tuple[Json, dict[str, str]]:
    """The options and their places. Unless `strict`, those that do not suit the kind are left."""
    options: Json = {}
    places = {}
    for key, typed in section.items():
        with located(section.where(key)):
            if option := translated(kind, key, typed):
                name, value = option
                if name in options:
                    raise InputError("players and table_size say the same thing. Keep one.")
                options[name] = read_changes(value) if name == "set" else value
                places[name] = section.where(key)
            elif strict:
                raise InputError(f"players cannot be {quoted(written(typed))} here. {ADVICE[kind]}")
    return options, places


ADVICE = {
    "run": 'Name them: players = ["greedy", "random"].',
    "tournament": "Name the strategies, or give one table size: players = 4.",
    "compare": "It is the table sizes: players = [2, 3]. Name strategies with play.",
    "sweep": 'Give one table size, or sweep "players=2,3". Name strategies with play.',
    "tune": "Give one table size: players = 4. Name strategies with player and against.",
}


def usual_name(kind: str, options: Json, taken: set[str]) -> str:
    """From what it studies, not where it stands, so that adding a study renames no other."""
    subjects = [each for key in POSITIONAL.get(kind, []) for each in as_list(options.get(key))]
    words = [Name().convert(each) or "" for each in subjects]
    name = wanted = " ".join(" ".join([kind, *words]).split())[:50].rstrip()
    number = 1
    while name in taken:
        number += 1
        name = f"{wanted} ({number})"
    return name
