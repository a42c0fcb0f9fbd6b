"""Numbers and lists as a reader meets them, with digits that stop where the precision does."""

import math
from collections.abc import Iterable

from reports.metrics import Metric
from reports.page import Cell, Estimate

UNKNOWN_TEXT = "–"
PROSE_DIGITS, TABLE_DIGITS = 2, 6


def magnitude(number: float) -> int:
    return math.floor(math.log10(abs(number))) if number else 0


def places(estimate: Estimate, percent: bool, digits: int) -> int:
    """Decimal places: down to the first digit of the margin of error, within `digits` in all."""
    scale = 100 if percent else 1
    size = magnitude((estimate.value or 0) * scale)
    if estimate.low is None or estimate.high is None or estimate.low == estimate.high:
        exact = float(round((estimate.value or 0) * scale, 9)).is_integer()
        return 0 if exact else max(0, PROSE_DIGITS - 1 - size)
    margin = (estimate.high - estimate.low) / 2 * scale
    # Rounding to tens would distort a margin of 12 too much, but not one of 40.
    supported = -magnitude(margin if margin < 3 else margin / 3)
    coarsest = min(0, 1 - size) if not percent else 0
    return max(coarsest, min(supported, max(0, digits - 1 - max(size, -1))))


def number(value: float, decimals: int, percent: bool = False, signed: bool = False) -> str:
    rounded = round(value * (100 if percent else 1), decimals)
    sign = "−" if rounded < 0 else "+" if signed and rounded > 0 else ""
    return f"{sign}{abs(rounded):,.{max(0, decimals)}f}{'%' if percent else ''}"


def figure(estimate: Estimate, percent: bool = False, digits: int = PROSE_DIGITS) -> str:
    """The value alone. A share is never rounded to all or to none."""
    if estimate.value is None:
        return UNKNOWN_TEXT
    decimals = places(estimate, percent, digits)
    if percent and estimate.value in (0, 1) and digits < TABLE_DIGITS:
        decimals = 0
    elif percent and 0 < estimate.value < 1:
        while not 0 < round(estimate.value * 100, decimals) < 100:
            decimals += 1
    return number(estimate.value, decimals, percent)


def bounds(estimate: Estimate, percent: bool = False, signed: bool = False) -> str:
    if estimate.low is None or estimate.high is None or estimate.low == estimate.high:
        return ""
    decimals = places(estimate, percent, TABLE_DIGITS)
    low, high = (number(end, decimals, percent, signed) for end in (estimate.low, estimate.high))
    return f"{low} to {high}"


def with_bounds(estimate: Estimate, percent: bool = False) -> str:
    text, interval = figure(estimate, percent, TABLE_DIGITS), bounds(estimate, percent)
    return f"{text} ({interval})" if interval else text


def percentage(estimate: Estimate) -> str:
    """A win rate in a sentence, with its bounds if they are wide enough to matter."""
    if (estimate.high or 0) - (estimate.low or 0) > 0.04:
        return with_bounds(estimate, percent=True)
    return figure(estimate, percent=True, digits=3)


def exact_percentage(share: float) -> str:
    return f"{round(share * 100, 1):g}%"


def amount(estimate: Estimate, metric: Metric) -> str:
    """A metric's value with its unit: "41 minutes", "21% of games"."""
    return f"{figure(estimate, metric.is_rate)} {metric.unit.removeprefix('% ')}"


def how_often(estimate: Estimate, noun: str) -> str:
    """As it would follow "in": "about 1 game in 5", "43% of games", "10% to 40% of games"."""
    value, low, high = estimate.value or 0, estimate.low or 0, estimate.high or 0
    if value in (0, 1):
        return f"{'all' if value else 'none'} of the {noun}s played"
    if high - low > min(0.1, value / 2):
        return f"{bounds(estimate, percent=True)} of {noun}s"
    one_in = round(1 / value, min(0, 1 - magnitude(1 / value)))
    if one_in > 2 and abs(one_in * value - 1) < 0.05:
        return f"about 1 {noun} in {one_in:,.0f}"
    return f"{figure(estimate, percent=True)} of {noun}s"


def cell(
    estimate: Estimate, percent: bool = False, *, signed: bool = False, strong: bool = False
) -> Cell:
    if estimate.value is None:
        return Cell(UNKNOWN_TEXT)
    text = figure(estimate, percent, TABLE_DIGITS)
    if percent and estimate.value == 0:
        text = "0%"  # It never happened, and decimals would suggest that it was merely rare.
    if signed:
        text = number(estimate.value, places(estimate, percent, TABLE_DIGITS), percent, signed)
    return Cell(text, estimate.value, bounds(estimate, percent, signed), strong)


def count_cell(count: int) -> Cell:
    return Cell(f"{count:,}", count)


def player_cell(name: str, strong: bool = False) -> Cell:
    return Cell(name, player=name, strong=strong)


def metric_cell(metric: Metric) -> Cell:
    return Cell(metric.label, note=metric.definition)


def heading(metric: Metric) -> str:
    """The label, with the unit where that would be a guess."""
    return f"{metric.label} (minutes)" if metric.unit == "minutes" else metric.label


def axis(metric: Metric) -> str:
    if metric.is_rate:
        return metric.unit.replace("%", "share")
    return metric.unit


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def prose_list(items: Iterable[object], last: str = "and") -> str:
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def capital(text: str) -> str:
    """Only for our own words: a name keeps the case that it was given."""
    return text[:1].upper() + text[1:]


def joined(*sentences: str) -> str:
    return " ".join(sentence for sentence in sentences if sentence)
