"""The words of a settings file: keys, quoted text and bare values, read with a moving cursor."""

import bisect
import re
import tomllib
from typing import Any

from simulator.config.text_files import CONTROL
from simulator.config.values import DOTTED_THOUSANDS, plain_key
from simulator.errors import InputError, quoted

CURLY_QUOTES = tuple("“”„‟‘’‚‛«»″")
STRAIGHTEN = (
    'Curly quotes, as a word processor types them, cannot enclose text. Use straight ones: "'
)
# Python reads huge integers slowly or not at all, and no number or date of any use is longer.
LONGEST_LITERAL = 100

INVISIBLE = re.compile(r"[\u200b\u200e\u200f\u2060\ufeff]")
SPACE = re.compile(rf"(?:[^\S\n]|{INVISIBLE.pattern})*+")
GAP = re.compile(rf"(?:\s|{INVISIBLE.pattern}|#.*)*+")
REST_OF_LINE = re.compile(r".*")
BARE_KEY = re.compile(r"""[^=:.,"'#\[\]{}\n]*""")
ESCAPED_TEXT = re.compile(r'"(?:[^"\\\n]|\\.)*+"(?=[^\S\n]*(?:[,.:=#\]}\n]|$))')
LITERAL_TEXT = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
LONG_TEXT = re.compile(r'"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}' r"|'''(?:[^']|'(?!''))*+'{3,5}", re.S)
BARE_ITEM = re.compile(r"(?:[^,()\[\]{}#\n]|\([^()\n]*\)|\[[^\[\]\n]*\]|[()]|(?<=\S)#)*+")
BARE_VALUE = re.compile(r"(?:[^#\n]|(?<=\S)#)*+")


def toml_value(literal: str) -> Any:
    """What TOML makes of a literal, or None if it is not TOML."""
    try:
        return tomllib.loads(f"value = {literal}")["value"]
    except tomllib.TOMLDecodeError:
        return None


def toml_scalar(text: str) -> Any:
    return toml_value(text) if len(text) <= LONGEST_LITERAL else None


def visible(text: str) -> str:
    """Unquoted text as it looks on the screen: every kind of space is a plain one."""
    return re.sub(r"\s", " ", INVISIBLE.sub("", text)).strip()


class Scanner:
    def __init__(self, text: str, name: str) -> None:
        self.text, self.name, self.at = text, name, 0
        self.line_ends = [found.start() for found in re.finditer("\n", text)]
        if control := CONTROL.search(text):
            self.at = control.start()
            raise self.error(f"Delete the control character {quoted(control[0])}.")

    @property
    def line(self) -> int:
        return bisect.bisect_left(self.line_ends, self.at) + 1

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"{self.name}, line {line or self.line}: {message}")

    def peek(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.at)
        return found[0] if found else ""

    def take(self, pattern: re.Pattern[str]) -> str:
        text = self.peek(pattern)
        self.at += len(text)
        return text

    def sees(self, *marks: str) -> bool:
        """Whether one of these comes next on the line, after any spaces."""
        self.take(SPACE)
        return self.text.startswith(marks, self.at)

    def skips(self, mark: str) -> bool:
        seen = self.sees(mark)
        self.at += len(mark) * seen
        return seen

    def has_more(self) -> bool:
        """Pass over blank lines and comments, and say whether anything is left."""
        self.take(GAP)
        return self.at < len(self.text)

    def at_line_end(self) -> bool:
        return self.sees("\n", "#") or self.at == len(self.text)

    def refuse_curly_quotes(self) -> None:
        if self.sees(*CURLY_QUOTES):
            raise self.error(STRAIGHTEN)

    def dotted_key(self) -> list[str]:
        """The parts of a key such as weights.shed, or none if no key comes next."""
        parts = []
        while True:
            self.refuse_curly_quotes()
            if self.sees('"', "'"):
                parts.append(plain_key(self.quoted_text()))
            elif part := visible(self.take(BARE_KEY)):
                parts.append(plain_key(part))
            else:
                return []
            if not self.skips("."):
                return parts

    def quoted_text(self) -> str:
        if self.sees('"""', "'''"):
            line = self.line
            text = toml_value(self.take(LONG_TEXT))
            if text is None:
                raise self.error(
                    "Text in triple quotes must end in them, with each backslash doubled.", line
                )
            return str(text)
        text = toml_value(self.peek(ESCAPED_TEXT))
        # No setting has a use for control characters, so "C:\new\table.toml" is a path as typed.
        if text is not None and ('"' in text or not re.search("[\b\t\n\f\r]", text)):
            self.take(ESCAPED_TEXT)
            return str(text)
        if literal := self.take(LITERAL_TEXT):
            return literal[1:-1]
        rest = self.peek(REST_OF_LINE)
        curly = any(quote in rest for quote in CURLY_QUOTES)
        raise self.error(STRAIGHTEN if curly else f"Close the quote opened at {quoted(rest)}.")

    def bare_value(self, inside_brackets: bool) -> Any:
        """A number, date or boolean as TOML reads it; anything else as text."""
        typed = self.peek(BARE_ITEM if inside_brackets else BARE_VALUE)
        before_comment = typed.partition("#")[0]
        literal = visible(before_comment)
        value = toml_scalar(literal)
        if value is not None:
            self.at += len(before_comment)
            return literal if DOTTED_THOUSANDS.fullmatch(literal) else value
        self.at += len(typed)
        text = visible(typed)
        if not text:
            raise self.error("A value is missing. Write one, or delete the line.")
        if text.count('"') % 2 or text.count("”") > text.count("“"):
            raise self.error(f"{quoted(text)} has a quote without its pair. Add or delete one.")
        if re.match("#[0-9]", self.text[self.at : self.at + 2]):
            raise self.error(
                f"The # after {quoted(text)} may start a comment or belong to the text. "
                "Put the text in quotes."
            )
        return text
