import math
import re
from collections.abc import Mapping
from decimal import Decimal
from itertools import islice, product
from typing import Any

from dossim.limits import MAX_CELLS
from dossim.running.execution import study
from dossim.running.planning import Plan, StoppingRule, StudyContext, read_pace
from dossim.studies.seating import filled, with_skill_table
from reports.metrics import METRICS, PACE, ROUND_PACE
from simulator.config.settings import split_commas
from simulator.config.values import (
    IntList,
    ValueType,
    as_list,
    exact_number,
    plain_key,
    read_value,
    settings_text,
    written,
)
from simulator.errors import InputError, located, quoted, unknown
from simulator.results.tags import Json
from simulator.rules.options import OPTIONS, TABLE_SIZE
from simulator.running.runner import Runner
from simulator.running.tables import TableSetup
from strategies.players import split_spec, with_settings
from strategies.traits import TRAITS

PLAYER_KEY = re.compile(r"([0-9]{1,2})\.(.+)")
SPAN = re.compile(r"(.*?)\.\.(.*?)(?::(.*))?")


@study
def sweep(
    setting: StudyContext,
    settings: Any,
    *,
    play: Any = (),
    table_size: int | None = None,
    want: Any = (),
    games: int | str | None = None,
    precision: float | None = None,
    pace: float = PACE,
    round_pace: float = ROUND_PACE,
) -> Plan:
    """How does the game respond to one or two settings, such as {"hand_size": range(5, 10)}?"""
    specs = setting.roster.specs_of(play) or ["casual"]
    usual_size = len(specs) if len(specs) > 1 else 4
    size = read_value("players", TABLE_SIZE, usual_size if table_size is None else table_size)
    axes = read_axes(setting, assignments(settings), filled(specs, max(size, len(specs))))
    wants, amount = assignments(want), StoppingRule.read(games, precision, 20_000)
    tables = []
    for cell, values in enumerate(product(*axes.values())):
        chosen = dict(zip(axes, values, strict=True))
        table = table_for(setting, chosen, specs, size)
        tables += with_skill_table(setting, table, {"cell": cell, "settings": chosen})

    def play_all(runner: Runner) -> None:
        amount.play(runner, tables)

    typed = [f"{key}={','.join(map(written, values))}" for key, values in axes.items()]
    arguments = {"settings": typed, "play": specs, "table_size": size, "want": wants}
    notes = {
        "axes": [{"key": key, "values": values} for key, values in axes.items()],
        "want": [read_want(each) for each in wants],
    }
    arguments |= amount.arguments() | read_pace(pace, round_pace)
    return Plan(arguments, play_all, [table for _, table in tables], notes=notes)


def assignments(given: Any) -> list[str]:
    """KEY=VALUES as text, from text or from a mapping."""
    texts = []
    for part in as_list(given):
        if isinstance(part, Mapping):
            for key, values in part.items():
                some = list(islice(values, MAX_CELLS + 1)) if isinstance(values, range) else values
                texts.append(f"{key}={','.join(map(written, as_list(some)))}")
        else:
            texts.append(str(part))
    return texts


def read_axes(setting: StudyContext, typed: list[str], specs: list[str]) -> dict[str, list[Any]]:
    if len(typed) not in (1, 2):
        raise InputError(
            f"A sweep takes one or two settings, such as hand_size=5..9, not {len(typed)}."
        )
    axes: dict[str, list[Any]] = {}
    for text in typed:
        spelling, equals, values = text.partition("=")
        key = plain_key(spelling)
        if not equals or not values.strip():
            raise InputError(
                f"Write {quoted(text)} as KEY=VALUES: hand_size=5..9 or bonus_draw=0,1,2."
            )
        if key in axes:
            raise InputError(f"{key} is swept twice. Give all its values at once.")
        kind = kind_of(setting, key, specs)
        read = [read_value(key, kind, value) for value in values_in(values, kind)]
        axes[key] = [list(v) if isinstance(v, tuple) else v for v in dict.fromkeys(read)]
    check_cells(math.prod(map(len, axes.values())))
    return axes


def check_cells(cells: float) -> None:
    if cells > MAX_CELLS:
        raise InputError(
            f"A sweep may have {MAX_CELLS} cells at most. Take larger steps, as in 100..500:50."
        )


def kind_of(setting: StudyContext, key: str, specs: list[str]) -> ValueType:
    if key == "players":
        return TABLE_SIZE
    if key in OPTIONS:
        return OPTIONS[key].kind
    found = PLAYER_KEY.fullmatch(key)
    if not found:
        raise unknown("setting", key, [*OPTIONS, "players", *(f"1.{trait}" for trait in TRAITS)])
    if not 1 <= int(found[1]) <= len(specs):
        raise InputError(
            f"{key} names player {found[1]}, but the players count from 1 to {len(specs)}."
        )
    strategy = setting.roster.strategy(split_spec(specs[int(found[1]) - 1])[0])
    kinds = TRAITS | {plain_key(name): each.kind for name, each in strategy.parameters.items()}
    if found[2] not in kinds:
        raise unknown(f"setting of {strategy.name}", found[2], kinds)
    return kinds[found[2]]


def values_in(text: str, kind: ValueType) -> list[str]:
    text = text.strip()
    if text.startswith("[") and text.endswith("]") and not isinstance(kind, IntList):
        text = text[1:-1]
    return [value for part in split_commas(text) for value in spanned(part.strip())]


def spanned(text: str) -> list[str]:
    """5..9 is every whole number from 5 to 9, and 0..1:0.25 goes in quarters."""
    span = SPAN.fullmatch(text)
    if re.fullmatch("[0-9]+ ?[-–] ?[0-9]+", text):
        raise InputError(f"Write the range {text} with two dots: {re.sub(' ?[-–] ?', '..', text)}")
    if not span:
        return [text]
    low, high, step = (exact_number(part) for part in (span[1], span[2], span[3] or "1"))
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
    return [str(low + step * Decimal(count)) for count in range(int((high - low) / step) + 1)]


def table_for(setting: StudyContext, chosen: Json, specs: list[str], size: int) -> TableSetup:
    with located(settings_text(chosen)):
        seated = filled(specs, chosen.get("players", size))
        if len(seated) < len(specs):
            raise InputError(
                f"--play names {len(specs)} players, too many for a table of {len(seated)}."
            )
        for key, value in chosen.items():
            if found := PLAYER_KEY.fullmatch(key):
                place = int(found[1]) - 1
                if place >= len(seated):
                    raise InputError(f"A table of {len(seated)} has no player {found[1]}.")
                seated[place] = with_settings(seated[place], {found[2]: value})
        rules = setting.rules.replace(**{k: v for k, v in chosen.items() if k in OPTIONS})
        return setting.table(seated, rules)


def read_want(text: str) -> Json:
    spelling, _, bounds = text.partition("=")
    name, span = plain_key(spelling), SPAN.fullmatch(bounds.strip())
    if not span or span[3] or not (span[1].strip() or span[2].strip()):
        raise InputError(
            f"Cannot read the target {quoted(text)}. Write minutes=15..20, or leave an end open: "
            "minutes=..20."
        )
    if name not in METRICS:
        raise unknown("metric", spelling, METRICS)
    low, high = (read_bound(name, end.strip(), "%" in bounds) for end in (span[1], span[2]))
    if low is not None and high is not None and low > high:
        raise InputError(f"The target {quoted(text)} is empty. Put the lower end first.")
    return {"metric": name, "low": low, "high": high}


def read_bound(name: str, text: str, in_percent: bool) -> float | None:
    if not text:
        return None
    number, is_rate = exact_number(text.removesuffix("%")), METRICS[name].is_rate
    if number is None or abs(number) > 10**12 or (in_percent and not is_rate):
        raise InputError(f"A target for {name} must be a number, not {quoted(text)}.")
    if is_rate and not in_percent and abs(number) > 1:
        raise InputError(f"{name} is a rate. Write {text}% or {number / 100}.")
    return float(number / 100 if in_percent else number)
