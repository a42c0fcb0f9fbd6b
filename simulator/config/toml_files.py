"""The one reader of rule, strategy and batch files: TOML, and what people type when they mean it.

A line that is not quite TOML but has one plain meaning is read that way, with unquoted words as
text for simulator.values to convert. Anything else is refused with its file and line.
"""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from simulator.config.scanning import REST_OF_LINE, Scanner
from simulator.config.text_files import MAX_FILE_BYTES, text_of, tidied
from simulator.config.values import plain_key
from simulator.errors import InputError, located, quoted, unknown

MAX_NESTING = 20
PASTED_FENCE = re.compile("`+(?:toml)?", re.IGNORECASE)
THOUSANDS_GROUP = re.compile(r"(?<=[0-9],)0[0-9]+")
FURTHER_SETTING = re.compile(r"(?<=,)[\w.-]+=")


class TomlTable(dict[str, Any]):
    """A table of a file, with its keys in their one spelling, that knows where each was written."""

    def __init__(self, file: str, line: int | None = None, depth: int = 0) -> None:
        super().__init__()
        self.file, self.line, self.depth = file, line, depth
        self.lines: dict[str, int] = {}

    def where(self, key: str | None = None) -> str:
        """A place for a message: the key's line, else the heading's, else just the file."""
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
    text = text_of(path)
    if not text.strip():
        raise InputError(f"{path} is empty. Write its settings, and check that it was saved.")
    return read_text(text, str(path))


def read_text(text: str, name: str) -> TomlTable:
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{name} is longer than the limit of {MAX_FILE_BYTES:,} characters.")
    return Reader(tidied(text), name).document()


class Reader(Scanner):
    """Builds the tables and lists, keeping the line of each key."""

    def __init__(self, text: str, name: str) -> None:
        super().__init__(text, name)
        self.top = TomlTable(name)
        # By id: the tables that only a longer name has mentioned, and the lists made by [[...]].
        self.implied: set[int] = set()
        self.repeatable: set[int] = set()

    def document(self) -> TomlTable:
        section = self.top
        while self.has_more():
            if self.sees(";", "//"):
                self.take(REST_OF_LINE)
            elif self.sees("```"):
                self.take(PASTED_FENCE)
            elif self.sees("["):
                section = self.heading()
            else:
                self.entry(section, inside_brackets=False)
            if not self.at_line_end():
                raise self.error(
                    f"Cannot read {quoted(self.peek(REST_OF_LINE))} at the end of the line. Write "
                    "one setting on each line, with one pair of quotes round the whole of any text."
                )
        return self.top

    def heading(self) -> TomlTable:
        typed = self.peek(REST_OF_LINE)
        self.skips("[")
        repeated = self.skips("[")
        path = self.dotted_key()
        if not (path and self.skips("]") and (not repeated or self.skips("]"))):
            raise self.error(f"Cannot read the heading {quoted(typed)}. Write [name] or [[name]].")
        parent, key = self.descend(self.top, path[:-1]), path[-1]
        section = self.section_at(parent.depth + 1)
        if repeated:
            if id(parent.get(key)) not in self.repeatable:
                self.repeatable.add(id(self.put(parent, key, [], self.line)))
            parent[key].append(section)
        elif id(parent.get(key)) in self.implied:
            section = parent[key]
            self.implied.remove(id(section))
        else:
            self.put(parent, key, section, self.line)
        return section

    def entry(self, section: TomlTable, inside_brackets: bool) -> None:
        start, line = self.at, self.line
        path = self.dotted_key()
        if not (path and (self.skips("=") or self.skips(":"))):
            self.at = start
            raise self.error(
                f"Cannot read {quoted(self.peek(REST_OF_LINE))}. Write a setting as key = value, "
                "and start a comment with #."
            )
        parent = self.descend(section, path[:-1])
        self.put(parent, path[-1], self.value(parent.depth + 1, inside_brackets), line)

    def descend(self, section: TomlTable, path: list[str]) -> TomlTable:
        for key in path:
            if id(section.get(key)) in self.repeatable:
                section = section[key][-1]
            elif isinstance(section.get(key), TomlTable):
                section = section[key]
            else:
                section = self.put(section, key, self.section_at(section.depth + 1), self.line)
                self.implied.add(id(section))
        return section

    def put(self, section: TomlTable, key: str, value: Any, line: int) -> Any:
        if key in section:
            raise self.error(
                f"{quoted(key)} is given twice, here and on line {section.lines[key]}. Keep one.",
                line,
            )
        section[key], section.lines[key] = value, line
        return value

    def section_at(self, depth: int) -> TomlTable:
        self.check_nesting(depth)
        return TomlTable(self.name, self.line, depth)

    def check_nesting(self, depth: int) -> None:
        if depth > MAX_NESTING:
            raise self.error(f"Lists and tables may be nested at most {MAX_NESTING} deep.")

    def value(self, depth: int, inside_brackets: bool) -> Any:
        self.refuse_curly_quotes()
        if self.sees('"', "'"):
            return self.quoted_text()
        if self.skips("["):
            return self.list_value(depth)
        if self.skips("{"):
            section = self.section_at(depth)
            while self.has_item("}", section.line, first=not section):
                self.entry(section, inside_brackets=True)
            return section
        return self.bare_value(inside_brackets)

    def list_value(self, depth: int) -> list[Any]:
        self.check_nesting(depth)
        items: list[Any] = []
        line, after_setting = self.line, False
        while self.has_item("]", line, first=not items):
            if self.peek(THOUSANDS_GROUP):
                raise self.error(
                    "In a list, a comma separates items. Write numbers as 1000 or 0.05."
                )
            if after_setting and self.peek(FURTHER_SETTING):
                raise self.error(
                    f"The setting after {quoted(items[-1])} may belong to it or be the next item. "
                    "Put each item of the list in quotes."
                )
            bare = not self.sees('"', "'")
            items.append(self.value(depth + 1, inside_brackets=True))
            after_setting = bare and isinstance(items[-1], str) and "=" in items[-1]
        return items

    def has_item(self, closer: str, opened_on: int | None, first: bool) -> bool:
        """Move to the next item between brackets, or past the closing one."""
        self.has_more()
        separated = first or self.skips(",")
        more = self.has_more()
        if self.skips(closer):
            return False
        if more and separated:
            return True
        before = f" or a comma before {quoted(self.peek(REST_OF_LINE))}" if more else ""
        raise self.error(f"The bracket opened here needs its {closer}{before}.", opened_on)
