"""Reading rule, strategy and batch files: TOML, and what people type when they mean it.

toml_rewriting turns the text into strict TOML, tomllib parses that, and the result is gathered
into tables that know the line of each key. Unquoted words stay text, for a ValueType to convert.
"""

import tomllib
from collections.abc import Iterable
from datetime import date, time
from pathlib import Path
from typing import TypeAlias

from simulator.config.text_files import CONTROL_CHARACTER, MAX_FILE_BYTES, normalise_text, text_of
from simulator.config.toml_rewriting import MAX_NESTING, TOO_DEEP, Key, Rewriter
from simulator.config.values import plain_key
from simulator.errors import InputError, located, quoted, unknown

TomlValue: TypeAlias = "str | int | float | date | time | list[TomlValue] | TomlTable"
# What tomllib makes of rewritten text, in which every key is a number.
Parsed: TypeAlias = "str | int | float | date | time | list[Parsed] | dict[str, Parsed]"


class TomlTable(dict[str, TomlValue]):
    """A table of a file. Its keys have their standard spelling, and it knows the line of each."""

    def __init__(self, file: str, line: int | None = None) -> None:
        super().__init__()
        self.file, self.line = file, line
        self.lines: dict[str, int] = {}

    def where(self, key: str | None = None) -> str:
        """Name a place for a message: the key's line, else the heading's, else just the file."""
        line = self.line if key is None else self.lines.get(plain_key(key), self.line)
        return f"{self.file}, line {line}" if line else self.file

    def only(self, allowed: Iterable[str], what: str = "key") -> None:
        """Refuse any key that is not allowed, so that a misspelt one is never ignored."""
        known = [plain_key(key) for key in allowed]
        for key in self:
            if key not in known:
                with located(self.where(key)):
                    raise unknown(what, key, known)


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
        raise InputError(f"{name}, line {line}: Delete the control character {quoted(found[0])}.")
    rewriter = Rewriter(text)
    try:
        toml = rewriter.document()
    except InputError as error:
        raise InputError(f"{name}, line {rewriter.line}: {error}") from None
    return TableBuilder(name, rewriter.keys).fill(TomlTable(name), tomllib.loads(toml), depth=0)


class TableBuilder:
    """Gives parsed TOML its keys back, joining the parts of a table and refusing repeated keys."""

    def __init__(self, file: str, keys: list[Key]) -> None:
        self.file, self.keys = file, keys
        # The mark with which each key was defined, by the id of its table and its name.
        self.marks: dict[tuple[int, str], str] = {}

    def fill(self, table: TomlTable, parsed: dict[str, Parsed], depth: int) -> TomlTable:
        """Add parsed settings to a table, and return it."""
        for number, value in parsed.items():
            key = self.keys[int(number)]
            if key.name in table:
                self.extend(table, key, value, depth + 1)
            else:
                table[key.name] = self.convert(key, value, depth + 1)
                table.lines[key.name], self.marks[id(table), key.name] = key.line, key.mark
        return table

    def convert(self, key: Key, value: Parsed, depth: int) -> TomlValue:
        """Turn each dictionary in a parsed value into a TomlTable."""
        if not isinstance(value, dict | list):
            return value
        if depth > MAX_NESTING:
            raise InputError(f"{self.file}, line {key.line}: {TOO_DEEP}")
        if isinstance(value, dict):
            return self.fill(TomlTable(self.file, key.line), value, depth)
        return [self.convert(self.place_of(item, key), item, depth + 1) for item in value]

    def place_of(self, item: Parsed, list_key: Key) -> Key:
        """Choose the key that locates a list's item: its own first key, if it is a {table}."""
        if list_key.mark == "=" and isinstance(item, dict) and item:
            return self.keys[int(next(iter(item)))]
        return list_key

    def extend(self, table: TomlTable, key: Key, value: Parsed, depth: int) -> None:
        """Add to what a key already holds. Only a table or a list of [[tables]] can be added to."""
        match self.marks[id(table), key.name], key.mark, table[key.name], value:
            case "]]", "]]", list(tables), list([new]):  # [[a]], then [[a]]
                tables.append(self.convert(key, new, depth + 1))
            case "]]", ".", [*_, TomlTable() as last], dict(more):  # [[a]], then [a.b]
                self.fill(last, more, depth + 1)
            case _, ".", TomlTable() as inner, dict(more):  # a.b = 1, then a.c = 2
                self.fill(inner, more, depth)
            case ".", "]", TomlTable() as inner, dict(more):  # [a.b], then [a]
                self.marks[id(table), key.name] = key.mark
                self.fill(inner, more, depth)
            case _:
                raise InputError(
                    f"{self.file}, line {key.line}: {quoted(key.name)} is given twice, "
                    f"here and on line {table.lines[key.name]}. Keep one."
                )
