"""Reading a sweep's axes: which settings it varies, and the values of each."""

import math
import re
from collections.abc import Mapping
from itertools import islice
from typing import cast

from dossim.limits import MAX_CELLS
from dossim.running.planning import StudyContext
from reports.studies.sweep.saved import SettingValue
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
from simulator.errors import InputError, advice_for, quoted, unknown
from simulator.rules.additions import field_setting, is_addition
from simulator.rules.options import MEANINGS, OPTIONS, TABLE_SIZE
from strategies.specs import split_spec
from strategies.traits import TRAITS

PLAYER_KEY = re.compile(r"([0-9]{1,2})\.(.+)")
RANGE = re.compile(r"(.*?)\.\.(.*?)(?::(.*))?")
CARD_FILTER_KEY = re.compile(r"(effects\.[^.]+)\.cards")


class TypedCards:
    """The cards that set an effect off, kept as text. The rules check them, for each cell."""

    allowed = "a number, a colour, a card, or a list of them such as [5,7]"

    def convert(self, value: object) -> str | None:
        return str(value).strip() or None


def assignments(given: object) -> list[str]:
    """Write each item as KEY=VALUES, whether it was given as text or in a mapping."""
    texts = []
    for part in as_list(given):
        if isinstance(part, Mapping):
            for key, values in with_dotted_keys(part).items():
                some = list(islice(values, MAX_CELLS + 1)) if isinstance(values, range) else values
                texts.append(f"{key}={','.join(map(written, as_list(some)))}")
        else:
            texts.append(str(part))
    return texts


def read_axes(
    context: StudyContext, typed: list[str], specs: list[str]
) -> dict[str, list[SettingValue]]:
    """Read one or two KEY=VALUES into each key's distinct values. `specs` are the players."""
    for text in typed:
        if not text.partition("=")[2].strip():
            raise InputError(
                f"Write {quoted(text)} as KEY=VALUES: hand_size=5..9 or bonus_draw=0,1,2. "
                f"{advice_for(text)}".rstrip()
            )
    if len(typed) not in (1, 2):
        raise InputError(
            f"A sweep takes one or two settings, such as hand_size=5..9, not {len(typed)}."
        )
    axes: dict[str, list[SettingValue]] = {}
    for text in typed:
        spelling, _, values = text.partition("=")
        key, value_type = setting_named(context, plain_key(spelling), specs)
        if key in axes:
            raise InputError(f"{key} is swept twice. Give all its values at once.")
        read = [read_value(key, value_type, value) for value in values_in(values, value_type)]
        axes[key] = [as_setting(value) for value in dict.fromkeys(read)]
    check_cells(math.prod(map(len, axes.values())))
    return axes


def as_setting(value: object) -> SettingValue:
    """Return a checked value as JSON holds it."""
    return list(value) if isinstance(value, tuple) else cast(SettingValue, value)


def check_cells(cells: float) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            f"A sweep may have {MAX_CELLS} cells at most. Take larger steps, as in 100..500:50."
        )


def setting_named(
    context: StudyContext, key: str, specs: list[str]
) -> tuple[str, ValueType[object]]:
    """Return a key as it is properly spelt, and what its values may be."""
    rules = context.rules
    if found := CARD_FILTER_KEY.fullmatch(key):
        return f"{field_setting(found[1], rules.effects)[0]}.cards", TypedCards()
    if is_addition(key):
        return field_setting(key, rules.cards if key.startswith("cards") else rules.effects)
    return key, value_type_of(context, key, specs)


def value_type_of(context: StudyContext, key: str, specs: list[str]) -> ValueType[object]:
    """Return what a key's values may be: a rule's, the table size's, or a player's setting's."""
    if key == "players":
        return TABLE_SIZE
    if key in OPTIONS:
        return OPTIONS[key].value_type
    found = PLAYER_KEY.fullmatch(key)
    if not found:
        traits = {f"1.{name}": trait.meaning for name, trait in TRAITS.items()}
        meanings = MEANINGS | {"players": "seats at the table"} | traits
        raise unknown("setting", key, meanings, meanings)
    if not 1 <= int(found[1]) <= len(specs):
        raise InputError(
            f"{key} names player {found[1]}, but the players count from 1 to {len(specs)}."
        )
    strategy = context.roster.source(split_spec(specs[int(found[1]) - 1])[0]).strategy
    value_types = {name: trait.value_type for name, trait in TRAITS.items()}
    value_types |= {plain_key(name): each.value_type for name, each in strategy.parameters.items()}
    if found[2] not in value_types:
        raise unknown(f"setting of {strategy.name}", found[2], value_types)
    return value_types[found[2]]


def values_in(text: str, value_type: ValueType[object]) -> list[str]:
    """List the values in VALUES, as text, with every range written out."""
    text = text.strip()
    takes_lists = isinstance(value_type, IntList | TypedCards)
    if text.startswith("[") and text.endswith("]") and not takes_lists:
        text = text[1:-1]
    return [value for part in split_commas(text) for value in expand_range(part.strip())]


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
    if (
        low is None
        or high is None
        or step is None
        or step <= 0
        or high - low < step * (high != low)
    ):
        raise InputError(
            f"Cannot read the range {quoted(text)}. Write LOW..HIGH, or with a step, 0..0.5:0.1."
        )
    check_cells(float((high - low) / step))
    return [f"{low + step * count}{unit}" for count in range(int((high - low) / step) + 1)]
