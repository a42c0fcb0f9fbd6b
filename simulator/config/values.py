"""The kinds of value that users type, each read the same way from a file, a flag or Python."""

import math
import numbers
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Protocol

from simulator.errors import InputError, quoted

YES = {"true", "yes", "on", "1"}
NO = {"false", "no", "off", "0"}
NUMBER = re.compile(r"[+-]?(?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:e[+-]?[0-9]{1,3})?")
THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{3})+")
# Much of the world writes a thousand this way, so reading it as 1 could be a silent misreading.
DOTTED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}\.000")
MULTIPLES = {"k": 1_000, "m": 1_000_000}


def plain_key(key: str) -> str:
    """The one spelling of a key: "Color-Bonus" and "colour bonus" are both colour_bonus."""
    return re.sub(r"[\s_-]+", "_", key.strip().lower()).replace("color", "colour")


def plain_word(word: object) -> str:
    """The one spelling of a name or choice: "No_Color Bonus" is no-colour-bonus."""
    return plain_key(str(word)).replace("_", "-")


def exact_number(value: object) -> Decimal | None:
    """The finite number that a value spells, if any: 5, "5.0", "1e6", "250k" or "1,000"."""
    if isinstance(value, bool) or not isinstance(value, str | numbers.Real):
        return None
    if isinstance(value, numbers.Integral):
        return Decimal(int(value))
    if not isinstance(value, str):
        return Decimal(float(value)) if math.isfinite(value) else None
    text = value.strip().lower().replace("_", "").replace("−", "-")
    if THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    multiple = MULTIPLES.get(text[-1:], 1)
    text = text if multiple == 1 else text[:-1]
    return Decimal(text) * multiple if NUMBER.fullmatch(text) else None


class ValueType(Protocol):
    @property
    def allowed(self) -> str:
        """What may be written, as it would follow "must be"."""

    def convert(self, value: object) -> Any:
        """The value in its one proper form, or None if it is not allowed."""


def read_value(name: str, kind: ValueType, value: object) -> Any:
    converted = kind.convert(value)
    if converted is None:
        raise InputError(f"{name} must be {kind.allowed}, not {quoted(value)}.")
    return converted


@dataclass(frozen=True)
class IntRange:
    low: int
    high: int

    @property
    def allowed(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def convert(self, value: object) -> int | None:
        number = exact_number(value)
        if number is None or not self.low <= number <= self.high or number != int(number):
            return None
        return None if DOTTED_THOUSANDS.fullmatch(str(value).strip()) else int(number)


@dataclass(frozen=True)
class FloatRange:
    low: float = -1e12
    high: float = 1e12

    @property
    def allowed(self) -> str:
        return f"a number (such as 0.5) from {self.low:g} to {self.high:g}"

    def convert(self, value: object) -> float | None:
        number = exact_number(value)
        if number is None or "," in str(value):  # 1,500 is one and a half in much of the world.
            return None
        return float(number) if self.low <= float(number) <= self.high else None


@dataclass(frozen=True)
class Flag:
    allowed = "true or false"

    def convert(self, value: object) -> bool | None:
        word = plain_word(value)
        return True if word in YES else False if word in NO else None


@dataclass(frozen=True)
class Choice:
    """One of a few words. If one of them is "off", false means that and true means the first."""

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
    length: int
    each: IntRange

    @property
    def allowed(self) -> str:
        return f"a list of {self.length} whole numbers from {self.each.low} to {self.each.high}"

    def convert(self, value: object) -> tuple[int | None, ...] | None:
        if isinstance(value, str):
            value = re.split(r"[\s,]+", value.strip("[]() ,"))
        if not isinstance(value, list | tuple) or len(value) != self.length:
            return None
        items = tuple(self.each.convert(item) for item in value)
        return None if None in items else items


@dataclass(frozen=True)
class Name:
    allowed = "one line of text, 1 to 80 characters long"

    def convert(self, value: object) -> str | None:
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            return None
        text = " ".join(str(value).split())
        hidden = re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", text)
        return text if 1 <= len(text) <= 80 and not hidden else None


def written(value: object) -> str:
    """A value as it is typed after KEY= on the command line."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return f"[{','.join(map(written, value))}]"
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def as_list(given: Any) -> list[Any]:
    """An option that takes several things also takes one, or none."""
    if given is None:
        return []
    several = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
    return list(given) if several else [given]


def settings_text(settings: Mapping[str, object], separator: str = ", ") -> str:
    return separator.join(f"{key}={written(value)}" for key, value in settings.items())
