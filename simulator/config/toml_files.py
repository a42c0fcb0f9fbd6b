"""Reading rule, strategy and batch files: TOML, and what people type when they mean it.

`rewrite` turns the forgiving forms into TOML, token by token, and tomllib parses that. The pass
checks no structure: commas, closing brackets and repeated keys are left to tomllib. Unquoted words
stay text, for a ValueType to convert.

tomllib reports no lines, so each key is given a companion that holds its line. On line 3,
`Color-Bonus: off` becomes `"colour_bonus LINE" = 3` and `"colour_bonus" = "off"`.
"""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date, time
from pathlib import Path
from typing import TypeAlias, cast

from simulator.config.text_files import CONTROL_CHARACTER, MAX_FILE_BYTES, normalise_text, text_of
from simulator.config.values import (
    CURLY_QUOTES,
    DOTTED_THOUSANDS,
    USE_STRAIGHT_QUOTES,
    T,
    ValueType,
    plain_key,
    read_value,
    written,
)
from simulator.errors import InputError, Location, located, quoted, unknown

TomlValue: TypeAlias = "str | int | float | date | time | list[TomlValue] | TomlTable"
Parsed: TypeAlias = "str | int | float | date | time | list[Parsed] | dict[str, Parsed]"


MAX_NESTING = 20
MAX_LITERAL_LENGTH = 100  # Python reads huge integers slowly or not at all.
LINE_SUFFIX = " LINE"  # No real key ends in this, since plain_key leaves no space or capital.
HEADING_LINE = f'"HEADING{LINE_SUFFIX}"'  # A heading's companion, which is its table's first key.
REMEDY = (
    "Write one key = value or [heading] on each line. Close each quote and bracket, "
    "and put commas between the items of a list."
)

# Repeats are possessive (*+, ++), so that no input makes a pattern backtrack for long.
INVISIBLE = r"[\u200b\u200e\u200f\u2060\ufeff]"
CURLY = f"[{''.join(CURLY_QUOTES)}]"
SPACE = rf"(?:[^\S\n]|{INVISIBLE})*+"
BLANK = rf"(?:{SPACE}(?:#.*)?\n)++"  # Line ends, with any comments.
REMARK = rf"^{SPACE}(?:(?:;|//).*|```+(?i:toml)?(?={BLANK}))"  # A ; or // line, or a pasted fence.
LONG_STRING = r'"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{3,5}' r"|'''(?:[^']|'(?!''))*+'{3,5}"
# \" is an escape only if the string then ends where a string can. In "D:\out\" it is not one.
ESCAPED = rf'"(?:[^"\\\n]|\\["\\btnfr]|\\[uU][0-9A-Fa-f]{{4}})*+"(?={SPACE}[,.:=#\]}}\n])'
STRING = rf"""(?>{ESCAPED}|"[^"\n]*+"|'[^'\n]*+')"""
# One name of a dotted key, quoted or not.
NAME = rf"""{SPACE}({STRING}|(?!{CURLY}|```)[^=:.,"'#\[\]{{}}\n]++){SPACE}"""
KEY = rf"{NAME}(?:\.{NAME})*+"
HEADING = rf"(?P<before>\[\[?)(?P<heading>{KEY})(?P<after>\]\]?)"
QUOTED_OR_OPENER = rf"(?P<string>{LONG_STRING}|{STRING})|(?P<opener>[\[{{])"
# Unquoted text runs to a comment, but the # of the card G# starts none. Between brackets it also
# stops at a comma, unless that is inside brackets of its own, as in max(a, b).
BARE_VALUE = r"(?:[^#\n]|(?<=\S)#)++"
BARE_ITEM = r"(?:\([^()\n]*+\)|\[[^\[\]\n]*+\]|[^,\[\]{}#\n]|(?<=\S)#)++"
VALUE, ITEM = (
    rf"""{SPACE}(?:{QUOTED_OR_OPENER}|(?!["']|{CURLY})(?P<bare>{bare}))"""
    for bare in (BARE_VALUE, BARE_ITEM)
)
LAST_COMMA = rf",(?=(?:{BLANK})?{SPACE}\}})"  # TOML allows one in a list, but not in a {table}.
MARK = rf"{SPACE}(?P<mark>[,\]}}])"
# The tokens depend on the innermost open bracket: a=1 is a setting in {a=1}, but text in [a=1].
TOKENS = {
    "": re.compile(rf"(?m)(?P<blank>{BLANK}|{REMARK})|{SPACE}{HEADING}|(?P<key>{KEY})[=:]{VALUE}"),
    "{": re.compile(rf"(?P<blank>{BLANK}|{SPACE}{LAST_COMMA})|{MARK}|(?P<key>{KEY})[=:]{ITEM}"),
    "[": re.compile(rf"(?P<blank>{BLANK})|{MARK}|{ITEM}"),
}
SPLIT_NUMBER = re.compile("(?<=[0-9],)0[0-9]")  # The 000 of [1,000].
NEXT_SETTING = re.compile(rf"(?:{BLANK})?{SPACE},(?:[\w.-]|[^\0-~])++=")  # The ,b= of [a=1,b=2].
# Python reads TOML 1.1 from 3.15 on. Its new forms stay text, so that a file means one thing.
NEWER_ESCAPE = re.compile(r"(?<!\\)(?:\\\\)*+\\[ex]")
TIME_WITHOUT_SECONDS = re.compile(r"(?:^|[Tt ])[0-9]{2}:[0-9]{2}(?!:)")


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

    def read(self, key: str, value_type: ValueType[T]) -> T:
        """Convert the value of a key, or refuse it at its line."""
        with located(self.where(key)):
            return read_value(key, value_type, self[key])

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


def as_toml(value: object) -> str:
    """Write text, a number, a boolean or a list as TOML, which spells them as JSON does."""
    return written(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


def toml_lines(settings: Mapping[str, object], heading: str = "") -> list[str]:
    """Write any settings as lines of TOML. A heading, such as [weights], follows a blank line."""
    lines = [f"{k if k.isascii() else as_toml(k)} = {as_toml(v)}" for k, v in settings.items()]
    return ["", heading, *lines] if heading and lines else lines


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
        problem = f"Cannot read {shown} ({reason}). {REMEDY}"
        if reason.startswith(("Cannot", "Duplicate")):  # As in "Cannot overwrite a value".
            problem = (
                f"A key or heading in {shown} is given twice. Keep one. If it belongs to a new "
                "entry, begin that with a heading in [[double brackets]]."
            )
        raise InputError(problem, Location(name, line)) from None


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


def rewrite(text: str, name: str) -> tuple[str, list[int]]:
    """Return a text as TOML, and for each line of that, the line on which its setting starts."""
    text += "\n"
    pieces: list[str] = []
    origins: list[int] = []
    scopes = [("", 0)]  # The current heading and each open bracket, with its depth of nesting.
    at, line, start = 0, 1, 1
    while at < len(text):
        try:
            token = token_at(text, at, TOKENS[scopes[-1][0]])
            pieces.append(rewrite_token(token, scopes, line))
        except InputError as error:
            later = f"This setting runs on to line {line}. " if line > start else ""
            raise InputError(f"{later}{error}", Location(name, start)) from None
        origins += [start] * pieces[-1].count("\n")
        at, line = token.end(), line + token[0].count("\n")
        start = line if pieces[-1] == "\n" else start
    return " ".join(pieces), [*origins, start]


def token_at(text: str, at: int, pattern: re.Pattern[str]) -> re.Match[str]:
    """Match the next token. A # straight after a number starts a comment, as it does in TOML."""
    if not (token := pattern.match(text, at)):
        rest = text[at : text.index("\n", at)].strip()
        remedy = USE_STRAIGHT_QUOTES if re.search(rf"\B{CURLY}|{CURLY}\B", rest) else REMEDY
        raise InputError(f"Cannot read {quoted(rest)}. {remedy}")
    before, hash_sign, _ = (token["bare"] or "").partition("#")
    if hash_sign and is_literal(visible_text(before)):
        return pattern.match(text, at, token.start("bare") + len(before)) or token
    return token


def rewrite_token(token: re.Match[str], scopes: list[tuple[str, int]], line: int) -> str:
    """Return a token's TOML, and note any scope that it opens or closes."""
    found, (bracket, depth) = token.groupdict(), scopes[-1]
    if found["blank"]:
        return " " if bracket else "\n"  # TOML wants a {table} on one line.
    if mark := found.get("mark"):
        if mark != ",":
            scopes.pop()
        return mark
    names = re.findall(NAME, found.get("heading") or found.get("key") or "")
    if found.get("heading"):
        scopes[0] = ("", checked_depth(len(names)))
        return f"{found['before']}{rewrite_key(names)}{found['after']}\n{HEADING_LINE} = {line}"
    depth = checked_depth(depth + len(names[1:]))
    if value := found["opener"]:
        scopes.append((value, checked_depth(depth + 1)))
    else:
        value = rewrite_string(found["string"]) if found["string"] else rewrite_bare(token)
    if not names:
        return value
    separator = ", " if bracket else "\n"
    return f"{rewrite_key(names, LINE_SUFFIX)} = {line}{separator}{rewrite_key(names)} = {value}"


def checked_depth(depth: int) -> int:
    if depth > MAX_NESTING:
        raise InputError(f"Lists and tables may be nested at most {MAX_NESTING} deep.")
    return depth


def rewrite_key(names: list[str], suffix: str = "") -> str:
    """Write a dotted key with each of its names in the standard spelling."""
    *parents, last = (
        plain_key(str(parse(rewrite_string(name))) if name[0] in "\"'" else visible_text(name))
        for name in names
    )
    return ".".join(map(as_toml, [*parents, last + suffix]))


def rewrite_string(typed: str) -> str:
    r"""Leave a quoted string as it is, unless it is a Windows path such as "C:\new\table.toml".

    A path is one whose backslashes TOML rejects, or turns into control characters.
    """
    if typed[0] == "'":
        return typed
    has_newer_escape = NEWER_ESCAPE.search(typed)
    if '"' in typed[1:-1]:
        if has_newer_escape:
            raise InputError(f"Cannot read a backslash in {quoted(typed)}. Write each one twice.")
        return typed
    text = None if has_newer_escape else parse(typed)
    return as_toml(typed[1:-1]) if text is None or re.search("[\b\t\n\f\r]", str(text)) else typed


def rewrite_bare(token: re.Match[str]) -> str:
    """Leave a number, date or boolean as it is, and quote other text unless it is ambiguous."""
    text, source, is_list_item = visible_text(token["bare"]), token.string, token.re is TOKENS["["]
    # As text, 1.000 can be refused where a whole number is wanted. As a float it would be 1.
    if is_literal(text):
        return as_toml(text) if DOTTED_THOUSANDS.fullmatch(text) else text
    if is_list_item and SPLIT_NUMBER.match(source, token.start("bare")):
        raise InputError("In a list, a comma separates items. Write numbers as 1000 or 0.05.")
    if is_list_item and "=" in text and NEXT_SETTING.match(source, token.end()):
        raise InputError(
            f"The setting after {quoted(text)} may belong to it or be the next item. "
            "Put each item of the list in quotes."
        )
    if text.count('"') % 2 or text.count("”") > text.count("“"):
        raise InputError(f"{quoted(text)} has a quote without its pair. Add or delete one.")
    if re.match("#[0-9]", source[token.end() : token.end() + 2]):
        raise InputError(
            f"The # after {quoted(text)} may start a comment or belong to the text. "
            "Put the text in quotes."
        )
    return as_toml(text)


def is_literal(text: str) -> bool:
    if len(text) > MAX_LITERAL_LENGTH or TIME_WITHOUT_SECONDS.search(text):
        return False
    return parse(text) is not None


def parse(literal: str) -> object:
    """Return the value that TOML gives a literal, or None if it is not TOML."""
    try:
        return tomllib.loads(f"value = {literal}")["value"]
    except tomllib.TOMLDecodeError:
        return None


def visible_text(text: str) -> str:
    """Drop invisible characters from unquoted text, and make every kind of space a plain one."""
    return re.sub(r"\s", " ", re.sub(INVISIBLE, "", text)).strip()
