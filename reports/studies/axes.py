"""The settings that a sweep or a design varies. Each is an axis, with the values to try."""

from collections.abc import Iterable, Sequence
from typing import TypedDict

from reports.measurement.figures import Choice, SettingValue
from simulator.config.values import written
from simulator.rules.options import OPTIONS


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


def setting_columns(settings: Choice) -> dict[str, object]:
    """Return some settings for a frame. A list becomes text, to be grouped by."""
    return {key: written(v) if isinstance(v, list) else v for key, v in settings.items()}


def setting_notes(keys: Iterable[str]) -> list[str]:
    """Say what each rule option is, and that any setting of a pace takes the usual one's place."""
    notes = []
    for key in keys:
        place, _, trait = key.partition(".")
        if key in OPTIONS:
            notes.append(f"{key}: {OPTIONS[key].meaning}.")
        elif trait == "pace":
            notes.append(f"Where {key} is given, player {place} takes that many seconds a turn.")
    return notes
