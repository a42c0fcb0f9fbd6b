"""Reading a batch file into the name, kind and options of each study."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from dossim.execution.planning import CONTEXT_OPTIONS
from dossim.kinds import STUDIES, StudyKind
from dossim.limits import MAX_STUDIES
from simulator.config.toml_files import TomlTable, read_file
from simulator.config.values import Name, as_list, plain_word, read_value, written
from simulator.errors import InputError, Location, located, quoted, unknown
from simulator.rules.changes import read_changes

Options = dict[str, object]  # By the names that the study's Python function gives them.

STUDY_KEYS = ("study", "studies")
NEVER_SHARED = ("name", "save", "save_games")
STOPPING_KEYS = ("games", "precision")
SIZE_KEYS = ("table_size", "table_sizes")
SIZES = re.compile(r"\[?[0-9][0-9., –-]*\]?")


@dataclass(frozen=True)
class ListedStudy:
    """A study as its file lists it."""

    name: str
    kind: StudyKind
    options: Options
    heading: Location  # Of its [[study]],
    locations: dict[str, Location]  # and of each option.

    @contextmanager
    def locating_errors(self) -> Iterator[None]:
        """Give an error the line of the option that it is about, or else the study's."""
        try:
            yield
        except InputError as error:
            with located(self.locations.get(error.option or "", self.heading)):
                raise


def read_batch(path: Path) -> list[ListedStudy]:
    file = read_file(path)
    sections, defaults = study_sections(file), defaults_in(file)
    kinds = [kind_of(section, defaults) for section in sections]
    check_defaults(defaults, kinds)
    studies: list[ListedStudy] = []
    for section, kind in zip(sections, kinds, strict=True):
        studies.append(read_study(section, kind, defaults, {each.name for each in studies}))
    return studies


def study_sections(file: TomlTable) -> list[TomlTable]:
    """Return the entries under each [[study]]."""
    keys = [key for key in STUDY_KEYS if key in file]
    found = file[keys[0]] if len(keys) == 1 else None
    items = found if isinstance(found, list) else [found]
    sections = [each for each in items if isinstance(each, TomlTable)]
    if len(sections) < len(items):
        raise InputError("Begin each study with [[study]] on a line of its own.", file.where())
    if not 1 <= len(sections) <= MAX_STUDIES:
        raise InputError(f"A batch lists 1 to {MAX_STUDIES:,} studies.", file.where())
    return sections


def defaults_in(file: TomlTable) -> TomlTable:
    """Return the entries under [defaults], or those with no heading above the first study."""
    if "defaults" in file:
        file.only(["defaults", *STUDY_KEYS])
        defaults = file["defaults"]
        if not isinstance(defaults, TomlTable):
            raise InputError("Write [defaults] on a line of its own.", file.where("defaults"))
        return defaults
    defaults = TomlTable(file.where())
    defaults.update((key, value) for key, value in file.items() if key not in STUDY_KEYS)
    defaults.lines = file.lines
    return defaults


def kind_of(section: TomlTable, defaults: TomlTable) -> StudyKind:
    source = defaults if "kind" in defaults and "kind" not in section else section
    with located(source.where("kind")):
        if "kind" not in source:
            raise InputError(f"The study has no kind. Add kind = one of {', '.join(STUDIES)}.")
        if plain_word(source["kind"]) not in STUDIES:
            raise unknown("kind of study", source["kind"], STUDIES)
    return STUDIES[plain_word(source["kind"])]


def keys_of(kind: StudyKind) -> list[str]:
    """List the keys that a study of this kind may have."""
    keys = ["name", "kind", *kind.own_options, *CONTEXT_OPTIONS]
    if kind.own_options.keys() & SIZE_KEYS and "players" not in keys:
        keys.append("players")
    if kind.saves_games:
        keys.append("save_games")
    return keys


def option_for(kind: StudyKind, key: str, value: object) -> tuple[str, object] | None:
    """Return the option and value that a line stands for, if it suits this kind of study.

    As on the command line, `players` is the size of the table if it is a number.
    """
    if key == "players" and SIZES.fullmatch(written(value)):
        sizes = written(value).strip("[]").replace(",", " ").split()
        key = "table_sizes" if "table_sizes" in kind.own_options else "table_size"
        takes_list = key in kind.own_options and kind.own_options[key].form == "list"
        if not takes_list and len(sizes) != 1:
            return None
        value = sizes if takes_list else sizes[0]
    elif key == "players" and key not in kind.own_options:
        return None
    elif kind.takes_several(key) and isinstance(value, str) and "=" not in value:
        value = [name.strip() for name in value.split(",")]
    return (key, value) if key in keys_of(kind) else None


def check_defaults(defaults: TomlTable, kinds: list[StudyKind]) -> None:
    """Refuse a default that is unknown, that cannot be shared, or that no study can use."""
    defaults.only(sorted({key for kind in STUDIES.values() for key in keys_of(kind)}), "default")
    for key, value in defaults.items():
        with located(defaults.where(key)):
            if key in NEVER_SHARED:
                raise InputError(f"Studies cannot share {key}. Move it under one [[study]].")
            if not any(option_for(kind, key, value) for kind in kinds):
                raise InputError(
                    f"No study in the file can use {key} = {written(value)}. Delete the line."
                )


def read_study(
    section: TomlTable, kind: StudyKind, defaults: TomlTable, taken: set[str]
) -> ListedStudy:
    """Read one [[study]]. `taken` are the names of those before it."""
    section.only(keys_of(kind), f"option of {kind.name}")
    own, locations = options_in(section, kind, strict=True)
    shared, shared_locations = options_in(defaults, kind, strict=False)
    options = seated(kind, merged(shared, own), own)
    for name in kind.own_options:
        if name not in options and name not in kind.defaults:
            raise InputError(f"This study needs a line that begins {name} =", section.where())
    with located(section.where("name")):
        name = read_value("name", Name(), options.pop("name", default_name(kind, options, taken)))
    return ListedStudy(name, kind, options, section.where(), shared_locations | locations)


def merged(shared: Options, own: Options) -> Options:
    """Lay a study's options over the defaults.

    Its `set` adds to the default's, and its `games` or `precision` replaces either.
    """
    if own.keys() & STOPPING_KEYS:
        shared = {key: value for key, value in shared.items() if key not in STOPPING_KEYS}
    changes = read_changes(shared.get("set")) | read_changes(own.get("set"))
    return {key: value for key, value in (shared | own).items() if key != "kind"} | {"set": changes}


def seated(kind: StudyKind, options: Options, own: Options) -> Options:
    """Fill a study's named seats, such as `weak` and `strong`, from `players` if need be.

    The defaults' `players` is for studies that name nobody, and a study's own replaces their seats.
    """
    seats = kind.positional[:-1] if "players" in kind.positional else []
    if not seats or "players" not in options:
        return options
    if "players" not in own and options.keys() & seats:
        return {key: value for key, value in options.items() if key != "players"}
    if own.keys() & seats:
        return options
    players = as_list(options["players"])
    rest = {key: value for key, value in options.items() if key not in seats}
    return rest | dict(zip(seats, players, strict=False)) | {"players": players[len(seats) :]}


def options_in(
    section: TomlTable, kind: StudyKind, strict: bool
) -> tuple[Options, dict[str, Location]]:
    """Return a section's options and their lines. Unless `strict`, skip any that do not suit."""
    options: Options = {}
    locations = {}
    for key, typed in section.items():
        with located(section.where(key)):
            if option := option_for(kind, key, typed):
                name, value = option
                if name in options:
                    raise InputError("players and table_size say the same thing. Keep one.")
                options[name] = read_changes(value) if name == "set" else value
                locations[name] = section.where(key)
            elif strict:
                refusal = f"players cannot be {quoted(written(typed))} here."
                raise InputError(f"{refusal} {kind.batch_players_hint}")
    return options, locations


def default_name(kind: StudyKind, options: Options, taken: set[str]) -> str:
    """Name a study by what it studies, not where it stands, so that adding one renames no other."""
    subjects = [each for key in kind.positional for each in as_list(options.get(key))]
    words = [Name().convert(each) or "" for each in subjects]
    name = wanted = " ".join(" ".join([kind.name, *words]).split())[:50].rstrip()
    number = 1
    while name in taken:
        number += 1
        name = f"{wanted} ({number})"
    return name
