"""The settings that a sweep or a design varies. Each is an axis, with the values to try."""

from collections.abc import Sequence
from typing import TypedDict

from simulator.config.values import written

SettingValue = int | float | str | list[int]
Choice = dict[str, SettingValue]  # A value for each of some axes, by its key.


class Axis(TypedDict):
    key: str
    values: list[SettingValue]


def value_texts(axis: Axis) -> list[str]:
    return [written(value, axis["key"]) for value in axis["values"]]


def as_number(value: SettingValue) -> float | None:
    """Return a setting's value if it is a number. True and false are words here, not numbers."""
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def as_numbers(values: Sequence[SettingValue]) -> list[float] | None:
    """Return a setting's values if all of them are numbers, so that they can be put in order."""
    numbers = [number for value in values if (number := as_number(value)) is not None]
    return numbers if len(numbers) == len(values) else None


def as_column(value: SettingValue) -> SettingValue:
    """Return a setting's value for a frame. A list becomes text, to be grouped by."""
    return written(value) if isinstance(value, list) else value
