"""The types of value that users give, each read the same way from a file, a flag or Python."""

import math
import numbers
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol, TypeVar

from simulator.errors import InputError, Location, quoted
from simulator.names import did_you_mean, phrase_hints

YES = {"true", "yes", "on", "1"}
NO = {"false", "no", "off", "0"}
NUMBER = re.compile(r"[+-]?(?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:e[+-]?[0-9]{1,3})?")
THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+")
# Much of the world writes a thousand this way, so reading it as 1 could be a silent misreading.
DOTTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.000")
BARE_WORD = re.compile(r"(?!(?:true|false|inf|nan)$)[A-Za-z][A-Za-z0-9-]*")
ENTRY_KEY = re.compile(r"(?:cards|effects|answers)\.[^.]+")  # It keeps or removes an entry.
RANGE = re.compile(r"-?[0-9.%]+ ?\.\. ?-?[0-9.%]+(?::[0-9.%]+)?|[0-9]+[-–][0-9]+")
MAX_NAME = 80  # Characters.
MULTIPLES = {"k": 1_000, "m": 1_000_000}
CURLY_QUOTES = tuple("“”„‟‘’‚‛«»″")
USE_STRAIGHT_QUOTES = (
    'Curly quotes, as a word processor types them, cannot enclose text. Use straight ones: "'
)
USE_A_SWEEP = (
    "To try several values of a rule or a trait, give a sweep a setting such as hand_size=5..9, "
    "or 1.slip=0,0.1 for its first player."
)

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


def composed(text: str) -> str:
    """Give text its standard Unicode form, in which é is the same however a keyboard made it."""
    return unicodedata.normalize("NFC", text)


def plain_key(key: str) -> str:
    """Give a key its standard spelling: "Color-Bonus" and "colour bonus" become colour_bonus."""
    return re.sub(r"[\s_-]+", "_", composed(key.strip().lower())).replace("color", "colour")


def plain_word(word: object) -> str:
    """Give a name or choice its standard spelling: "No_Color Bonus" becomes no-colour-bonus."""
    narrow = unicodedata.normalize("NFKC", str(word))  # East Asian keyboards type wide letters.
    return plain_key(narrow).replace("_", "-")


def exact_number(value: object) -> Decimal | None:
    """Read a finite number, such as 5, "5.0", "1e6", "250k" or "1,000", or else return None."""
    if isinstance(value, bool) or not isinstance(value, str | numbers.Real):
        return None
    if isinstance(value, numbers.Integral):
        return Decimal(int(value))
    if not isinstance(value, str):
        return Decimal(float(value)) if math.isfinite(value) else None
    return parse_number(value)


def parse_number(typed: str) -> Decimal | None:
    """Read a number from text, as a Decimal so that a large whole number keeps every digit."""
    text = typed.strip().lower().replace("_", "").replace("−", "-")
    if THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    multiple = MULTIPLES.get(text[-1:], 1)
    text = text if multiple == 1 else text[:-1]
    return Decimal(text) * multiple if NUMBER.fullmatch(text) else None


class ValueType(Protocol[T_co]):
    """The values that a setting accepts, and how to convert what a user gave into one of them."""

    @property
    def allowed(self) -> str:
        """Describe the accepted values, in words that can follow "must be"."""

    def convert(self, value: object) -> T_co | None:
        """Convert a value to this type, or return None if it is not accepted."""


def read_value(name: str, kind: ValueType[T], value: object, field: str = "") -> T:
    """Convert the value of the named setting, or refuse it and say what is accepted.

    `field` is the setting's own name, if messages call it by another.
    """
    converted = kind.convert(value)
    if converted is None:
        refusal = f"{name} must be {kind.allowed}, not {quoted(value)}. {value_hint(kind, value)}"
        raise InputError(refusal.rstrip(), Location(field=field or name))
    return converted


def value_hint(kind: ValueType[object], value: object) -> str:
    """Say what a word that is no choice may mean, or how to write a number."""
    text = str(value).strip()
    if isinstance(kind, Choice):
        return did_you_mean(text, kind.words) or " ".join(phrase_hints(text))
    if not isinstance(kind, IntRange | FloatRange):
        return ""
    if RANGE.fullmatch(text):
        return USE_A_SWEEP
    is_plain = exact_number(value) is not None and not DOTTED_THOUSANDS.fullmatch(text)
    return "" if is_plain and "," not in text else f"Write it in figures, as in {kind.examples}."


@dataclass(frozen=True)
class IntRange:
    """A whole number from low to high, both included."""

    low: int
    high: int

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    @property
    def examples(self) -> str:
        if self.high >= 10**6:
            return "250000, 250k, 1M or 1e6"
        return "1000 or 1k" if self.high >= 1_000 else str(min(max(self.low, 3), self.high))

    def convert(self, value: object) -> int | None:
        number = exact_number(value)
        if number is None or not self.low <= number <= self.high or number != int(number):
            return None
        return None if DOTTED_THOUSANDS.fullmatch(str(value).strip()) else int(number)


@dataclass(frozen=True)
class FloatRange:
    """A number from low to high, both included. One from 0 to 1 may be given as a percentage."""

    low: float = -1e12
    high: float = 1e12

    @property
    def allowed(self) -> str:
        example = "0.5 or 50%" if self.is_fraction else "0.5"
        return f"a number (such as {example}) from {self.low:g} to {self.high:g}"

    @property
    def examples(self) -> str:
        return "0.25 or 25%" if self.is_fraction else "2 or 0.5, with a point and no unit"

    @property
    def is_fraction(self) -> bool:
        return (self.low, self.high) == (0, 1)

    def convert(self, value: object) -> float | None:
        number = exact_number(value)
        if self.is_fraction and isinstance(value, str) and value.rstrip().endswith("%"):
            percent = exact_number(value.rstrip().removesuffix("%"))
            number = None if percent is None else percent / 100
        if number is None or "," in str(value):  # 1,500 is one and a half in much of the world.
            return None
        return float(number) if self.low <= float(number) <= self.high else None


@dataclass(frozen=True)
class Flag:
    """True or false, which may also be written as yes or no, on or off, and 1 or 0."""

    allowed = "true or false"

    def convert(self, value: object) -> bool | None:
        word = plain_word(value)
        if word in YES | NO:
            return word in YES
        return None


@dataclass(frozen=True)
class Choice:
    """One of a few words. If they include "off", false means "off" and true the first word."""

    words: tuple[str, ...]

    @property
    def allowed(self) -> str:
        return f"{', '.join(self.words[:-1])} or {self.words[-1]}"

    def convert(self, value: object) -> str | None:
        word = plain_word(value)
        if "off" in self.words and word in YES | NO:
            return self.words[0] if word in YES else "off"
        return word if word in self.words else None


@dataclass(frozen=True)
class IntList:
    """A fixed number of whole numbers, given as a list or as text such as "3, 0, 2"."""

    length: int
    each: IntRange

    @property
    def allowed(self) -> str:
        return f"a list of {self.length} whole numbers from {self.each.low} to {self.each.high}"

    def convert(self, value: object) -> tuple[int, ...] | None:
        if isinstance(value, str):
            value = re.split(r"[\s,]+", value.strip("[]() ,"))
        if not isinstance(value, list | tuple) or len(value) != self.length:
            return None
        items = tuple(item for item in map(self.each.convert, value) if item is not None)
        return items if len(items) == self.length else None


@dataclass(frozen=True)
class IntSet:
    """Some whole numbers, put in order: one, a list, or a range such as "3..5" or "3-5"."""

    each: IntRange

    @property
    def allowed(self) -> str:
        return f"{self.each.allowed}, a list of them or a range such as 3..5"

    def convert(self, value: object) -> tuple[int, ...] | None:
        found: set[int] = set()
        for part in value.strip("[] ").split(",") if isinstance(value, str) else as_list(value):
            ends = (
                re.split(r"\.\.|[-–]| to ", part, maxsplit=1) if isinstance(part, str) else [part]
            )
            low, high = self.each.convert(ends[0]), self.each.convert(ends[-1])
            if low is None or high is None or low > high:
                return None
            found.update(range(low, high + 1))
        return tuple(sorted(found)) or None


@dataclass(frozen=True)
class Name:
    """A short line of text, with each run of white space reduced to one space."""

    longest: int = MAX_NAME

    @property
    def allowed(self) -> str:
        return f"one line of text, 1 to {self.longest} characters long"

    def convert(self, value: object) -> str | None:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            return None
        text = " ".join(str(value).split())
        has_unprintable = re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", text)
        return text if 1 <= len(text) <= self.longest and not has_unprintable else None


def written(value: object, key: str = "") -> str:
    """Write a value as it is typed after KEY= on the command line."""
    if isinstance(value, bool) and ENTRY_KEY.fullmatch(key):
        return "on" if value else "off"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Mapping):
        return f"{{{','.join(f'{key}={written_inside(each)}' for key, each in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{','.join(map(written, value))}]"
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def written_inside(value: object) -> str:
    """Write a value between the braces of a card or an effect, where only a word can go bare."""
    if isinstance(value, list | tuple):
        return f"[{','.join(map(written_inside, value))}]"
    if isinstance(value, str) and not BARE_WORD.fullmatch(value):
        return '"' + re.sub(r'["\\]', lambda found: f"\\u{ord(found[0]):04X}", value) + '"'
    return written(value)


def as_list(given: object) -> list[object]:
    """List what was given for an option that takes several things, one thing or None."""
    if given is None:
        return []
    if isinstance(given, Iterable) and not isinstance(given, str | Mapping):
        return list(given)
    return [given]


def settings_text(settings: Mapping[str, object], separator: str = ", ") -> str:
    """Write settings as KEY=VALUE pairs, as they are typed on the command line."""
    return separator.join(f"{key}={written(value, key)}" for key, value in settings.items())
