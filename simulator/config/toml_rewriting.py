"""Rewriting what people type in a settings file as strict TOML, for tomllib to read.

Unquoted text gains quotes, `:` becomes `=` and comments go. Each key is replaced by its index in a
list of keys, because tomllib reports no lines and would take two spellings for two keys. So
`Color-Bonus: off` becomes `0 = "off"`, and key 0 is `Key("colour_bonus", line=1, mark="=")`.
"""

import json
import re
import tomllib
from typing import NamedTuple

from simulator.config.values import CURLY_QUOTES, DOTTED_THOUSANDS, USE_STRAIGHT_QUOTES, plain_key
from simulator.errors import InputError, quoted

MAX_NESTING = 20
TOO_DEEP = f"Lists and tables may be nested at most {MAX_NESTING} deep."
# Python reads huge integers slowly or not at all, and no number or date of any use is longer.
MAX_LITERAL_LENGTH = 100

# Repeats are possessive (*+), so that no input makes a pattern backtrack for long.
INVISIBLE = r"[\u200b\u200e\u200f\u2060\ufeff]"
CURLY = f"[{''.join(CURLY_QUOTES)}]"
SPACES = rf"(?:[^\S\n]|{INVISIBLE})*+"
END_OF_LINE = r"(?=[#\n]|\Z)"
BETWEEN_ITEMS = rf"(?:\s|{INVISIBLE}|#.*)*+"
BETWEEN_LINES = rf"(?:\s|{INVISIBLE}|(?:#|;|//).*|`{{3,}}+(?i:toml)?{SPACES}{END_OF_LINE})*+"
LONG_STRING = r'"""(?:[^"\\]|\\[\s\S]|"(?!""))*+"{3,5}' r"|'''(?:[^']|'(?!''))*+'{3,5}"
ESCAPE = r'\\(?:["\\btnfr]|[uU][0-9A-Fa-f]{4})'
ESCAPED_STRING = rf'"(?:[^"\\\n]|{ESCAPE})*+"(?={SPACES}(?:[,.:=#\]}}\n]|\Z))'
STRING = rf"""(?>{LONG_STRING}|(?!"{{3}}|'{{3}})(?:{ESCAPED_STRING}|"[^"\n]*+"|'[^'\n]*+'))"""
KEY_PART = rf"""(?:{STRING}|(?!{CURLY}|```)[^=:.,"'#\[\]{{}}\n]++)"""
KEY = rf"(?P<key>{SPACES}{KEY_PART}{SPACES}(?:\.{SPACES}{KEY_PART}{SPACES})*+)"
HEADING = rf"\[{SPACES}(?P<twice>\[)?{KEY}\](?(twice){SPACES}\])"
BARE_VALUE = r"(?:[^#\n]|(?<=\S)#)++"
BARE_ITEM = r"(?:\([^()\n]*+\)|\[[^\[\]\n]*+\]|[^,\[\]{}#\n]|(?<=\S)#)++"

TRIPLE_QUOTES_REMEDY = "Text in triple quotes must end in them, with each backslash doubled."
# If text that cannot be read starts with one of these patterns, its quotes are the cause.
BEFORE_QUOTE = r"""(?:[^=:"']*\.)?[\[\s]*+"""
QUOTE_REMEDIES = {
    "\"{3}|'{3}": TRIPLE_QUOTES_REMEDY,
    rf"""{BEFORE_QUOTE}(?:["'].*)?{CURLY}""": USE_STRAIGHT_QUOTES,
    rf"""{BEFORE_QUOTE}(?:"[^"]*|'[^']*)$""": "Close the quote.",
}


class Key(NamedTuple):
    """One key of a file, or one part of a dotted key."""

    name: str
    line: int
    mark: str  # What follows it: "=" for a value, "." for a sub-key, "]" or "]]" for a heading.


class Rewriter:
    """A cursor in a file. A method named for a part of a file passes it and returns its TOML."""

    def __init__(self, text: str) -> None:
        self.text, self.at, self.line = text, 0, 1
        self.keys: list[Key] = []

    def peek(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(self.text, self.at)

    def take(self, pattern: str) -> re.Match[str] | None:
        """Pass over a pattern, if it comes next, and any spaces after it."""
        if found := self.peek(f"(?:{pattern}){SPACES}"):
            self.at, self.line = found.end(), self.line + found[0].count("\n")
        return found

    def rest_of_line(self) -> str:
        return self.text[self.at :].partition("\n")[0]

    def unreadable(self, remedy: str = "") -> InputError:
        rest = self.rest_of_line()
        remedy = next((fix for sign, fix in QUOTE_REMEDIES.items() if re.match(sign, rest)), remedy)
        return InputError(f"Cannot read {quoted(rest)}. {remedy}")

    def document(self) -> str:
        lines = []
        while self.take(BETWEEN_LINES) and self.at < len(self.text):
            lines.append(self.heading() if self.peek(r"\[") else self.setting(depth=0))
            if not self.peek(END_OF_LINE):
                raise InputError(
                    f"Cannot read {quoted(self.rest_of_line())} at the end of the line. Write one "
                    "setting on each line, with one pair of quotes round the whole of any text."
                )
        return "\n".join(lines)

    def heading(self) -> str:
        if not (found := self.take(HEADING)):
            raise self.unreadable("Write a heading as [name] or [[name]].")
        opener, closer = ("[[", "]]") if found["twice"] else ("[", "]")
        return opener + self.number_key(found["key"], closer) + closer

    def setting(self, depth: int) -> str:
        if not (found := self.take(f"{KEY}[=:]")):
            raise self.unreadable("Write a setting as key = value, and start a comment with #.")
        return f"{self.number_key(found['key'], '=')} = {self.value(depth)}"

    def number_key(self, dotted_key: str, mark: str) -> str:
        """Add each part of a key to the list of keys, and return their indexes joined by dots."""
        *parents, last = re.findall(f"{SPACES}({KEY_PART})", dotted_key)
        if len(parents) > MAX_NESTING:
            raise InputError(TOO_DEEP)
        first = len(self.keys)
        self.keys += [Key(key_name(parent), self.line, ".") for parent in parents]
        self.keys.append(Key(key_name(last), self.line, mark))
        return ".".join(map(str, range(first, len(self.keys))))

    def value(self, depth: int) -> str:
        if opener := self.take(r"([\[{])"):
            return self.list_or_table(opener[1], depth + 1)
        if string := self.peek(STRING):
            toml = rewrite_string(string[0])  # Before moving on, so that an error has this line.
            self.take(STRING)
            return toml
        if self.peek(f"[\"']|{CURLY}"):
            raise self.unreadable()
        return self.bare_value(BARE_ITEM if depth else BARE_VALUE)

    def list_or_table(self, opener: str, depth: int) -> str:
        if depth > MAX_NESTING:
            raise InputError(TOO_DEEP)
        closer, item = ("]", self.list_item) if opener == "[" else ("}", self.setting)
        opened_on, separated, items = self.line, True, []
        while self.take(BETWEEN_ITEMS) and not self.take(closer):
            if not separated or self.at == len(self.text):
                self.line, rest = opened_on, self.rest_of_line()
                or_comma = f" or a comma before {quoted(rest)}" if rest else ""
                raise InputError(f"The bracket opened here needs its {closer}{or_comma}.")
            items.append(item(depth))
            separated = bool(self.take(f"{BETWEEN_ITEMS},"))
        return opener + ", ".join(items) + closer

    def list_item(self, depth: int) -> str:
        """Rewrite an item, unless it is ambiguous like those of [1,000] and [a=1,b=2]."""
        if self.peek("(?<=[0-9],)0[0-9]"):
            raise InputError("In a list, a comma separates items. Write numbers as 1000 or 0.05.")
        is_bare, item = not self.peek(r"""["'\[{]"""), self.value(depth)
        if is_bare and "=" in item and self.peek(rf"{BETWEEN_ITEMS},[\w.-]++="):
            raise InputError(
                f"The setting after {item} may belong to it or be the next item. "
                "Put each item of the list in quotes."
            )
        return item

    def bare_value(self, pattern: str) -> str:
        """Leave a number, date or boolean as it is, and put anything else in quotes."""
        typed = found[0] if (found := self.peek(pattern)) else ""
        before_comment = typed.partition("#")[0]
        literal, text = visible_text(before_comment), visible_text(typed)
        if len(literal) <= MAX_LITERAL_LENGTH and parse_value(literal) is not None:
            self.at += len(before_comment)
            # As text, 1.000 can be refused where a whole number is wanted. As a float it is 1.
            return quote(literal) if DOTTED_THOUSANDS.fullmatch(literal) else literal
        self.at += len(typed)
        if not text:
            raise InputError("A value is missing. Write one, or delete the line.")
        if text.count('"') % 2 or text.count("”") > text.count("“"):
            raise InputError(f"{quoted(text)} has a quote without its pair. Add or delete one.")
        if self.peek("#[0-9]"):
            raise InputError(
                f"The # after {quoted(text)} may start a comment or belong to the text. "
                "Put the text in quotes."
            )
        return quote(text)


def key_name(typed: str) -> str:
    is_quoted = typed[0] in "\"'"
    return plain_key(str(parse_value(rewrite_string(typed))) if is_quoted else visible_text(typed))


def rewrite_string(typed: str) -> str:
    r"""Leave a quoted string as it is, unless it is a Windows path such as "C:\new\table.toml".

    A path is one whose backslashes TOML rejects, or turns into control characters.
    """
    text = parse_value(typed)
    if typed.startswith(('"""', "'''")):
        if text is None:
            raise InputError(TRIPLE_QUOTES_REMEDY)
        return typed
    is_path = not isinstance(text, str) or ('"' not in text and re.search("[\b\t\n\f\r]", text))
    return quote(typed[1:-1]) if is_path else typed


def parse_value(literal: str) -> object:
    """Return the value that TOML gives a literal, or None if it is not TOML."""
    try:
        return tomllib.loads(f"value = {literal}")["value"]
    except tomllib.TOMLDecodeError:
        return None


def quote(text: str) -> str:
    """Write text as a TOML string, which has the same escapes as a JSON one."""
    return json.dumps(text, ensure_ascii=False)


def visible_text(text: str) -> str:
    """Drop invisible characters from unquoted text, and make every kind of space a plain one."""
    return re.sub(r"\s", " ", re.sub(INVISIBLE, "", text)).strip()
