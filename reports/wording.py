"""Writes numbers and lists as a reader meets them, with digits that stop where the precision does.

A function whose name ends in `_cell` makes a cell of a grid. The others make text.
"""

import math
import re
from collections.abc import Iterable, Sequence

from reports.measurement.metrics import Metric
from reports.page import Cell, Prose, cited, pieces_of
from reports.stats.statistic import Estimate, Statistic

UNKNOWN_TEXT = "–"
PROSE_DIGITS, GRID_DIGITS = 2, 6  # The most significant digits shown in a sentence and in a grid.
WIDE_INTERVAL = 0.04  # A sentence gives a win rate's bounds if they are further apart than this.


def magnitude(number: float) -> int:
    """Return the power of ten of a number's first digit: 2 for 345, and −1 for 0.6."""
    return math.floor(math.log10(abs(number))) if number else 0


def decimal_places(estimate: Estimate, percent: bool, digits: int) -> int:
    """Choose how many decimal places to show. A negative number rounds to tens or hundreds.

    Digits go down to the first digit of the margin of error, with at most `digits` in all.
    """
    scale = 100 if percent else 1
    value = (estimate.value or 0) * scale
    if estimate.low is None or estimate.high is None or estimate.low == estimate.high:
        is_whole = float(round(value, 9)).is_integer()
        return 0 if is_whole else max(0, PROSE_DIGITS - 1 - magnitude(value))
    margin = (estimate.high - estimate.low) / 2 * scale
    # Rounding to tens would distort a margin of 12 too much, but not one of 40.
    supported = -magnitude(margin if margin < 3 else margin / 3)
    most = max(0, digits - 1 - max(magnitude(value), -1))
    fewest = 0 if percent else min(0, 1 - magnitude(value))
    return max(fewest, min(supported, most))


def format_number(value: float, decimals: int, percent: bool = False, signed: bool = False) -> str:
    """Write a number with commas and a true minus sign. `signed` gives a positive one a plus."""
    rounded = round(value * (100 if percent else 1), decimals)
    sign = "−" if rounded < 0 else "+" if signed and rounded > 0 else ""
    return f"{sign}{abs(rounded):,.{max(0, decimals)}f}{'%' if percent else ''}"


def format_value(estimate: Estimate, percent: bool = False, digits: int = PROSE_DIGITS) -> str:
    """Write an estimate's value without its bounds. A share is never rounded to 0% or 100%."""
    if estimate.value is None:
        return UNKNOWN_TEXT
    decimals = decimal_places(estimate, percent, digits)
    if percent and estimate.value in (0, 1) and digits < GRID_DIGITS:
        decimals = 0
    elif percent and 0 < estimate.value < 1:
        while not 0 < round(estimate.value * 100, decimals) < 100:
            decimals += 1
    return format_number(estimate.value, decimals, percent)


def format_bounds(estimate: Estimate, percent: bool = False, signed: bool = False) -> str:
    """Write an estimate's bounds, as "22% to 28%", or nothing if they are unknown or equal."""
    if estimate.low is None or estimate.high is None or estimate.low == estimate.high:
        return ""
    decimals = decimal_places(estimate, percent, GRID_DIGITS)
    low = format_number(estimate.low, decimals, percent, signed)
    high = format_number(estimate.high, decimals, percent, signed)
    return f"{low} to {high}"


def format_win_rate(estimate: Estimate) -> str:
    """Write a win rate for a sentence, with its bounds if they are wide enough to matter."""
    if (estimate.high or 0) - (estimate.low or 0) > WIDE_INTERVAL:
        return f"{format_value(estimate, True, GRID_DIGITS)} ({format_bounds(estimate, True)})"
    return format_value(estimate, percent=True, digits=3)


def format_exact_share(share: float) -> str:
    """Write a share that was not measured, such as a fair share: "25%", "33.3%"."""
    return f"{round(share * 100, 1):g}%"


def unit_after(figure: str, unit: str) -> str:
    """Make a unit agree with the figure before it: 1 "minute", but 1.0 "minutes"."""
    return re.sub(r"s\b", "", unit, count=1) if figure.rpartition(" ")[2] == "1" else unit


def format_distinctly(first: Statistic, second: Statistic, percent: bool) -> tuple[str, str]:
    """Write two values that are shown to differ, adding digits if they would read the same.

    Their paired difference may be known more closely than either of them is.
    """
    texts = format_value(first.estimate, percent), format_value(second.estimate, percent)
    if texts[0] != texts[1]:
        return texts
    margin = abs(second.value - first.value) / 2

    def to_the_gap(value: float) -> str:
        estimate = Estimate(value, value - margin, value + margin)
        return format_value(estimate, percent, PROSE_DIGITS + 2)

    return to_the_gap(first.value), to_the_gap(second.value)


def format_frequency(estimate: Estimate, noun: str) -> str:
    """Say how often something happens, in words that can follow "in".

    For example: "43% of games", or if that is unsure, "roughly 25% of games".
    """
    value, low, high = estimate.value or 0, estimate.low or 0, estimate.high or 0
    if value in (0, 1):
        return f"{'all' if value else 'none'} of the {noun}s played"
    # Bounds here would read as a spread from game to game.
    roughly = "roughly " if high - low > min(0.1, value / 2) else ""
    return f"{roughly}{format_value(estimate, percent=True)} of {noun}s"


def estimate_cell(
    estimate: Estimate,
    percent: bool = False,
    *,
    signed: bool = False,
    strong: bool = False,
    anchor: str = "",
) -> Cell:
    """Make a cell that shows a value, with its bounds as the note. `signed` suits a change."""
    if estimate.value is None:
        return Cell(UNKNOWN_TEXT, anchor=anchor)
    if signed:
        decimals = decimal_places(estimate, percent, GRID_DIGITS)
        text = format_number(estimate.value, decimals, percent, signed)
    elif percent and estimate.value == 0:
        text = "0%"  # It never happened, and decimals would suggest that it was merely rare.
    else:
        text = format_value(estimate, percent, GRID_DIGITS)
    return Cell(
        text, estimate.value, format_bounds(estimate, percent, signed), strong, anchor=anchor
    )


def count_cell(count: int, anchor: str = "") -> Cell:
    return Cell(f"{count:,}", count, anchor=anchor)


def player_cell(name: str) -> Cell:
    return Cell(name, player=name)


def metric_cell(metric: Metric) -> Cell:
    return Cell(metric_heading(metric), note=metric.definition)


def metric_heading(metric: Metric) -> str:
    """Return a metric's label for a grid, with the unit if the reader would have to guess it."""
    return f"{metric.label} (minutes)" if metric.unit == "minutes" else metric.label


def metric_axis(metric: Metric) -> str:
    """Return a metric's unit for an axis or a frame, where a rate is a share: "share of games"."""
    return metric.unit.replace("%", "share")


def counted(count: int, noun: str, plural: str = "") -> str:
    """Write a count with its noun: "1 game", "1,200 games". Give `plural` if it is irregular."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def joined(texts: Iterable[str], separator: str) -> Prose:
    """Join any texts that are not empty, keeping the links of their figures."""
    return Prose(*[each for text in texts if text for each in (separator, text)][1:])


def prose_list(items: Iterable[object], conjunction: str = "and") -> Prose:
    """Write items as a list in a sentence: "a, b and c"."""
    words = [item if isinstance(item, str) else str(item) for item in items]
    return joined([joined(words[:-1], ", "), *words[-1:]], f" {conjunction} ")


def range_or_list(sizes: Sequence[int]) -> str:
    """Write some numbers of players: "3 to 5", "4 or 6"."""
    is_range = len(sizes) > 2 and sizes[-1] - sizes[0] < len(sizes)
    return f"{sizes[0]} to {sizes[-1]}" if is_range else prose_list(sizes, "or")


def audience_phrase(sizes: Sequence[int] | None, ages: str | None) -> str:
    """Say whom an edition is for, as far as that is known: "for 3 to 5 players, ages 8+"."""
    parts = [
        sizes and f"{range_or_list(sizes)} players",
        ages and f"ages {ages.replace('..', ' to ')}",
    ]
    return f"for {', '.join(str(part) for part in parts if part)}" if any(parts) else ""


def capitalise(text: str) -> Prose:
    """Put the first letter in upper case. Use it only on our own words: names keep their case."""
    pieces = pieces_of(text)
    raised = [(words[:1].upper() + words[1:], anchor) for words, anchor in pieces[:1]]
    return Prose(*(cited(*piece) for piece in [*raised, *pieces[1:]]))


def join_sentences(*sentences: str) -> Prose:
    """Join sentences into a paragraph, leaving out any that are empty."""
    return joined(sentences, " ")
