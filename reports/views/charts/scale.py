"""A numeric axis: its limits, and round ticks with no more digits than they need."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator

from reports.views.charts.lettering import AXIS


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: list[float]
    labels: list[str]


def numbers(values: Iterable[float | None]) -> np.ndarray:
    """With NaN, which matplotlib skips, for whatever is unknown or endless."""
    array = np.array(list(values), dtype=float)
    return np.where(np.isfinite(array), array, np.nan)


def scale_for(
    values: Iterable[float | None],
    percent: bool = False,
    margins: tuple[float, float] = (0.06, 0.06),
    room: float = math.inf,
    whole: bool = False,
) -> Scale:
    """Covers the values, with labels that fit side by side in `room` inches."""
    known = numbers(values)
    low, high = float(np.nanmin(known)), float(np.nanmax(known))
    rate = percent and 0 <= low <= high <= 1
    if math.isclose(low, high, abs_tol=1e-12):
        reach = 0.05 if percent else max(abs(low) / 10, 1)
        low, high = low - reach, high + reach
    low, high = low - margins[0] * (high - low), high + margins[1] * (high - low)
    first, last = (max(low, 0), min(high, 1)) if rate else (low, high)
    slack = (high - low) * 1e-9
    for bins in (6, 5, 4, 3, 2):
        locator = MaxNLocator(bins, steps=[1, 2, 5, 10], integer=whole)
        ticks = [float(t) for t in locator.tick_values(low, high)]
        step = ticks[1] - ticks[0]
        ticks = [tick for tick in ticks if first - slack <= tick <= last + slack]
        labels = [tick_label(tick, step, percent) for tick in ticks]
        if AXIS.width(*labels) + 0.1 <= room * step / (high - low):
            break
    return Scale(low, high, ticks, labels)


def tick_label(tick: float, step: float, percent: bool) -> str:
    factor, unit = (100, "%") if percent else (1, "")
    decimals = max(0, -math.floor(math.log10(step * factor) + 1e-6))
    return f"{tick * factor:z,.{decimals}f}{unit}".replace("-", "−")
