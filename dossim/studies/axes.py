"""The axes of a sweep or a design: the settings that it varies, their values, and their tables."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import prod
from typing import Self, cast

from dossim.execution.planning import Arguments, StudyContext
from dossim.limits import MAX_VALUES
from dossim.studies.seating import fitting_teams, repeated_to, usual_size
from reports.measurement.figures import Choice, SettingValue
from reports.studies.axes import Axis
from simulator.config.settings import split_commas, with_dotted_keys
from simulator.config.values import (
    IntList,
    ValueType,
    as_list,
    exact_number,
    plain_key,
    read_value,
    written,
)
from simulator.errors import InputError, Location, located, quoted, reading, remedy_for, unknown
from simulator.rules.additions import field_setting, is_addition
from simulator.rules.changes import meaning_of
from simulator.rules.effects import Typed
from simulator.rules.options import MEANINGS, OPTIONS, TABLE_SIZE, Rules, is_rule
from simulator.running.tables import TableSetup
from strategies.settings import TRAITS
from strategies.specs import split_spec, with_settings

PLAYER_KEY = re.compile(r"([0-9]{1,2})\.(.+)")
RANGE = re.compile(r"(.*?)\.\.(.*?)(?::(.*))?")
LARGER_STEPS = "Take larger steps, as in 100..500:50."


def assignments(given: object) -> list[str]:
    """Write each item as KEY=VALUES, whether it was given as text or in a mapping."""
    texts = []
    for part in as_list(given):
        if isinstance(part, Mapping):
            for key, values in with_dotted_keys(part).items():
                some = values[: MAX_VALUES + 1] if isinstance(values, range) else values
                texts.append(f"{key}={','.join(map(written, as_list(some)))}")
        else:
            texts.append(str(part))
    return texts


def read_axes(
    context: StudyContext, typed: list[str], specs: list[str]
) -> dict[str, list[SettingValue]]:
    """Read each KEY=VALUES into its key's distinct values. `specs` are the players."""
    if not typed:
        raise InputError("Give a setting to vary, such as hand_size=5..9.")
    axes: dict[str, list[SettingValue]] = {}
    for text in typed:
        with reading(text):
            key, values = read_axis(context, text, specs)
            if meaning_of(key, context.rules) in (meaning_of(each, context.rules) for each in axes):
                raise InputError(f"{key} is varied twice. Give all its values at once.")
        axes[key] = values
    return axes


def read_axis(context: StudyContext, text: str, specs: list[str]) -> tuple[str, list[SettingValue]]:
    spelling, _, values = text.partition("=")
    if not values.strip():
        raise InputError(
            f"Write {quoted(text)} as KEY=VALUES, with no spaces: hand_size=5..9 or "
            f"bonus_draw=0,1,2. {remedy_for(text)}".rstrip()
        )
    key, value_type = setting_named(context, plain_key(spelling), specs)
    with located(Location(field=key)):
        read = [read_value(key, value_type, value) for value in values_in(values, value_type)]
    return key, [as_setting(value) for value in dict.fromkeys(read)]


def axis_text(key: str, values: list[SettingValue]) -> str:
    """Write an axis as KEY=VALUES, with evenly spaced whole numbers as a range."""
    numbers = [value for value in values if type(value) is int]
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    if len(numbers) == len(values) > 2 and len(steps) == 1 and (step := steps.pop()) > 0:
        return f"{key}={numbers[0]}..{numbers[-1]}{f':{step}' if step > 1 else ''}"
    return f"{key}={','.join(map(written, values))}"


def as_typed(axis: str) -> str:
    """Write a saved KEY=VALUES for a command, in which a card, effect or answer is on or off."""
    key, _, values = axis.partition("=")
    words = {written(value): written(value, key) for value in (True, False)}
    return f"{key}={','.join(words.get(value, value) for value in values.split(','))}"


def as_setting(value: object) -> SettingValue:
    """Return a checked value as JSON holds it."""
    return list(value) if isinstance(value, tuple) else cast(SettingValue, value)


def setting_named(
    context: StudyContext, key: str, specs: list[str]
) -> tuple[str, ValueType[object]]:
    """Return a key as it is properly spelt, and what its values may be."""
    if is_addition(key):
        return field_setting(key, context.rules.entries(key))
    if key == "players":
        return key, TABLE_SIZE
    if key in OPTIONS:
        return key, OPTIONS[key].value_type
    found = PLAYER_KEY.fullmatch(key)
    if not found:
        traits = {f"1.{name}": trait.meaning for name, trait in TRAITS.items()}
        meanings = MEANINGS | {"players": "seats at the table"} | traits
        raise unknown("setting", key, meanings, meanings)
    if not 1 <= int(found[1]) <= len(specs):
        raise InputError(
            f"{key} names player {found[1]}, but the players count from 1 to {len(specs)}."
        )
    source, _ = split_spec(specs[int(found[1]) - 1])
    strategy = context.roster.source(source, [found[2]]).strategy
    value_types = {name: trait.value_type for name, trait in TRAITS.items()}
    value_types |= {plain_key(name): each.value_type for name, each in strategy.parameters.items()}
    if found[2] not in value_types:
        raise unknown(f"setting of {strategy.name}", found[2], value_types)
    return key, value_types[found[2]]


def values_in(text: str, value_type: ValueType[object]) -> list[str]:
    """List the values in VALUES, as text, with every range written out."""
    text = text.strip()
    takes_lists = isinstance(value_type, IntList | Typed)
    if text.startswith("[") and text.endswith("]") and not takes_lists:
        text = text[1:-1]
    values: list[str] = []
    for part in split_commas(text):
        values += expand_range(part.strip())
        if len(values) > MAX_VALUES:
            raise InputError(f"A setting may have {MAX_VALUES} values at most. {LARGER_STEPS}")
    return values


def expand_range(text: str) -> list[str]:
    """Write out a range: 5..9 is every whole number, and 0..1:0.25 or 0..100%:25% quarters."""
    found = RANGE.fullmatch(text)
    if re.fullmatch("[0-9]+ ?[-–] ?[0-9]+", text):
        raise InputError(f"Write the range {text} with two dots: {re.sub(' ?[-–] ?', '..', text)}")
    if not found:
        return [text]
    unit = "%" if found[2].rstrip().endswith("%") else ""
    parts = (found[1], found[2], found[3] or f"1{unit}")
    low, high, step = (exact_number(part.rstrip().removesuffix(unit)) for part in parts)
    if unit and (not parts[2].rstrip().endswith(unit) or (low and unit not in parts[0])):
        raise InputError(f"Give each number in {quoted(text)} its %, as in 10%..50%:5%.")
    if low is None or high is None or not step or step < 0 or (high != low and high - low < step):
        raise InputError(
            f"Cannot read the range {quoted(text)}. Write LOW..HIGH, with two dots and the lower "
            "end first: 5..9, or with a step, 0..0.5:0.1."
        )
    steps = math.floor(min(MAX_VALUES * step, high - low) / step)  # One too many is refused.
    return [f"{low + step * count}{unit}" for count in range(steps + 1)]


def default_size(specs: list[str], rule_sets: list[Rules]) -> int:
    """Choose a table for as many players as are named, or else for about four."""
    return fitting_teams([len(specs)], rule_sets)[0] if specs[1:] else usual_size(4, rule_sets)


def with_each_team_size(rules: Rules, axes: Mapping[str, list[SettingValue]]) -> list[Rules]:
    """Return rule sets that have only an edition's range of players, and each team size tried."""
    ranged = Rules(players=rules.players)
    return [ranged.replace(team_size=each) for each in axes.get("team_size", [rules.team_size])]


@dataclass(frozen=True)
class Variations:
    """A baseline table, and the values to try for some of its settings."""

    context: StudyContext
    specs: list[str]  # From --play. They repeat to fill the table.
    size: int
    axes: dict[str, list[SettingValue]]

    @classmethod
    def read(cls, context: StudyContext, given: Arguments) -> Self:
        """Read the options `settings`, `play` and `table_size`."""
        specs = context.roster.specs_of(given.play) or ["casual"]
        size = given.table_size or default_size(specs, [context.rules])
        seated = repeated_to(specs, max(size, len(specs)))
        axes = read_axes(context, assignments(given.settings), seated)
        if "team_size" in axes and "players" not in axes:
            size = given.table_size or default_size(specs, with_each_team_size(context.rules, axes))
        return cls(context, specs, size, axes)

    @property
    def combinations(self) -> int:
        return prod(map(len, self.axes.values()))

    @property
    def table_sizes(self) -> list[int]:
        return cast(list[int], self.axes.get("players", [self.size]))

    @property
    def saved_axes(self) -> list[Axis]:
        return [Axis(key=key, values=values) for key, values in self.axes.items()]

    def table(self, settings: Choice) -> TableSetup:
        """Apply some settings to the table's size, its players and its rules."""
        size = read_value("players", TABLE_SIZE, settings.get("players", self.size))
        seated = repeated_to(self.specs, size)
        if size < len(self.specs):
            raise InputError(
                f"--play names {len(self.specs)} players, too many for a table of {size}."
            )
        for key, value in settings.items():
            if found := PLAYER_KEY.fullmatch(key):
                place = int(found[1]) - 1
                if place >= size:
                    raise InputError(f"A table of {size} has no player {found[1]}.")
                seated[place] = with_settings(seated[place], {found[2]: value})
        changes = {key: value for key, value in settings.items() if is_rule(key)}
        return self.context.table(seated, self.context.rules.replace(name=None, **changes))
