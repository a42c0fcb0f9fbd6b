"""Reading rule, strategy and batch files: TOML, and what people type when they mean it.

toml_rewriting turns the forgiving forms into TOML, and tomllib parses it. Unquoted words stay
text, for a ValueType to convert.
"""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date, time
from pathlib import Path
from typing import TypeAlias, cast

from simulator.config.text_files import CONTROL_CHARACTER, MAX_FILE_BYTES, normalise_text, text_of
from simulator.config.toml_rewriting import LINE_SUFFIX, REMEDY, rewrite
from simulator.config.values import plain_key
from simulator.errors import InputError, Location, located, quoted, unknown

TomlValue: TypeAlias = "str | int | float | date | time | list[TomlValue] | TomlTable"
Parsed: TypeAlias = "str | int | float | date | time | list[Parsed] | dict[str, Parsed]"


class TomlTable(dict[str, TomlValue]):
    """A table of a file. Its keys have their standard spelling, and it knows the line of each."""

    def __init__(self, location: Location) -> None:
        super().__init__()
        self.location = location
        self.lines: dict[str, int] = {}

    def where(self, key: str | None = None) -> Location:
        """Locate the table, or one of its keys. A key that it lacks has the heading's line."""
        if key is None:
            return self.location
        return inside(self.location, plain_key(key), self.lines.get(plain_key(key)))

    def only(
        self, allowed: Iterable[str], what: str = "key", meanings: Mapping[str, str] | None = None
    ) -> None:
        """Refuse any key that is not allowed, so that a misspelt one is never ignored."""
        known = [plain_key(key) for key in allowed]
        for key in self:
            if key not in known:
                with located(self.where(key)):
                    raise unknown(what, key, known, meanings, self[key])


def inside(outer: Location, key: str, line: int | None) -> Location:
    """Locate one key of a table, or one item of a list by its place."""
    field = f"{outer.field}.{key}" if outer.field else key
    return replace(outer, field=field, line=line or outer.line)


def as_toml_table(given: Mapping[str, object], location: Location) -> TomlTable:
    """Give a mapping the form of a table read from a file, with its keys in their one spelling."""
    if isinstance(given, TomlTable):
        return given
    entries = TomlTable(location)
    for spelling, value in given.items():
        key = plain_key(str(spelling))
        if key in entries:
            raise InputError(f"{key} is given twice. Keep one.", entries.where(key))
        entries[key] = cast(TomlValue, value)  # Each is checked as it is read.
    return entries


def read_file(path: Path) -> TomlTable:
    """Read a settings file. An empty one is refused, since it was probably never saved."""
    text = text_of(path)
    if not text.strip():
        raise InputError(f"{path} is empty. Write its settings, and check that it was saved.")
    return read_text(text, str(path))


def read_text(text: str, name: str) -> TomlTable:
    """Read the text of a settings file, which messages call by the given name."""
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{name} is longer than the limit of {MAX_FILE_BYTES:,} characters.")
    text = normalise_text(text)
    if found := CONTROL_CHARACTER.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(f"Delete the control character {quoted(found[0])}.", Location(name, line))
    toml, origins = rewrite(text, name)
    try:
        return to_table(tomllib.loads(toml), Location(name))
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)  # Otherwise the place is "end of document".
        line = origins[int(found[1]) - 1 if found else -1]
        shown = quoted(text.split("\n")[line - 1].strip())
        raise InputError(explain(reason, shown), Location(name, line)) from None


def explain(reason: str, shown: str) -> str:
    """Word tomllib's reason for refusing a setting, with a remedy."""
    if reason.startswith(("Cannot", "Duplicate")):  # As in "Cannot overwrite a value".
        return f"A key or heading in {shown} is given twice. Keep one."
    return f"Cannot read {shown} ({reason}). {REMEDY}"


def to_table(parsed: dict[str, Parsed], location: Location) -> TomlTable:
    """Make a TomlTable of a parsed table, moving each key's line out of its companion."""
    table = TomlTable(location)
    for key, value in parsed.items():
        if not key.endswith(LINE_SUFFIX):
            table.lines[key] = first_line(parsed.get(key + LINE_SUFFIX, value))
            table[key] = to_value(value, table.where(key))
    return table


def to_value(parsed: Parsed, location: Location) -> TomlValue:
    if isinstance(parsed, list):
        lines = (first_line(item) if item and isinstance(item, dict) else None for item in parsed)
        return [
            to_value(parsed[index], inside(location, str(index + 1), line))
            for index, line in enumerate(lines)
        ]
    return to_table(parsed, location) if isinstance(parsed, dict) else parsed


def first_line(parsed: Parsed) -> int:
    """Find the line on which a table starts. Companions come first, so it is the first value."""
    while isinstance(parsed, dict | list):
        parsed = next(iter(parsed.values() if isinstance(parsed, dict) else parsed))
    assert isinstance(parsed, int)
    return parsed
