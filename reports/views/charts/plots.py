"""Dot plots, histograms and curves."""

import math
from typing import Any

import numpy as np

from reports.page import Curves, Distribution, Intervals, Series
from reports.views.charts.lettering import AXIS, LABEL, MUTED, RULE
from reports.views.charts.scale import Scale, numbers, scale_for
from reports.views.charts.sheet import GAP, MARGIN, Key, Plot, Sheet
from reports.views.palette import NEUTRAL, Look, Palette

PLOT_HEIGHT = 2.3
LABEL_WIDTH = 1.9
SERIES_SPACING = 0.11  # within a row
TALL = 4.5  # a taller plot has its scale at the top as well
MOST_FILLED = 2  # more histograms than this tangle, and are drawn as lines through their bins
DOT = 6  # points
REFERENCE: dict[str, Any] = {"color": MUTED, "linewidth": 1, "linestyle": (0, (4, 3))}
BAND: dict[str, Any] = {"color": "#8795a5", "alpha": 0.18}
HIDDEN_INTERVALS = "The 95% intervals are narrower than the dots."


def intervals(chart: Intervals, palette: Palette) -> Sheet:
    sheet = Sheet(chart.title)
    if not has_values(chart):
        return sheet.saying_nothing()
    keys = [(s.name, dot(palette[s.name]) | {"linewidth": 2}) for s in chart.series]
    sheet.legend((keys if len(keys) > 1 else []) + guide_keys(chart))
    labels = [LABEL.wrap(label, LABEL_WIDTH, most_lines=4) for label in chart.labels]
    group = max(SERIES_SPACING * len(chart.series), 0.9 / max(len(labels), 3))
    heights = np.array([max(LABEL.height(label), group) + 1.5 * GAP for label in labels])
    middles = heights.cumsum() - heights / 2
    tall = heights.sum() > TALL
    sheet.y += AXIS.height("") + GAP if tall else 0
    plot = sheet.plot(MARGIN + LABEL.width(*labels) + 1.5 * GAP, heights.sum())
    plot.axes.set_ylim(plot.height, 0)
    label_rows(sheet, plot, chart, labels, heights)
    for number, series in enumerate(chart.series):
        ys = middles + SERIES_SPACING * (number - (len(chart.series) - 1) / 2)
        draw_dots(plot, series, ys, looks_by_row(chart, series, palette))
    if chart.band:
        plot.axes.axvspan(*chart.band[:2], linewidth=0, **BAND)
    if chart.reference:
        plot.axes.axvline(chart.reference[0], **REFERENCE)
    scale = scale_for(extent(chart), chart.percent, room=plot.width)
    sheet.x_scale(plot, scale, grid=True, on_top_too=tall)
    sheet.name_x_axis(plot, chart.axis)
    if dots_hide_intervals(chart, (scale.high - scale.low) / plot.width):
        sheet.paragraph(HIDDEN_INTERVALS, AXIS)
    return sheet


def label_rows(
    sheet: Sheet, plot: Plot, chart: Intervals, labels: list[str], heights: np.ndarray
) -> None:
    """With a rule leading to a single dot, or rules between groups of them."""
    known = np.isfinite([columns(series)[0] for series in chart.series]).sum(axis=0)
    top, right = plot.top, plot.left + plot.width
    for label, height, has_value in zip(labels, heights, known, strict=True):
        middle = top + height / 2
        sheet.write(label, plot.left - 1.5 * GAP, middle, LABEL, ha="right", va="center")
        if len(chart.series) > 1:
            sheet.rule([MARGIN, right], [top, top], RULE)
        elif has_value:
            sheet.rule([plot.left, right], [middle, middle], RULE)
        if not has_value:
            sheet.write("no value", plot.left + GAP, middle, AXIS, va="center")
        top += height


def looks_by_row(chart: Intervals, series: Series, palette: Palette) -> list[Look]:
    own = palette[series.name]
    if len(chart.series) > 1 or series.name in palette.players:
        return [own] * len(chart.labels)
    return [palette.players.get(label, own) for label in chart.labels]


def draw_dots(plot: Plot, series: Series, ys: np.ndarray, looks: list[Look]) -> None:
    values, lows, highs = columns(series)
    for look in dict.fromkeys(looks):
        rows = np.array([each == look for each in looks]) & ~np.isnan(values)
        plot.axes.hlines(ys[rows], lows[rows], highs[rows], color=look.colour, linewidth=2)
        plot.axes.plot(values[rows], ys[rows], linestyle="none", zorder=3, **dot(look))


def dots_hide_intervals(chart: Intervals, units_per_inch: float) -> bool:
    widths = np.concatenate([highs - lows for _, lows, highs in map(columns, chart.series)])
    widest = widths[~np.isnan(widths)].max(initial=0)
    return bool(0 < widest < units_per_inch * DOT / 72)


def distribution(chart: Distribution, palette: Palette) -> Sheet:
    sheet = Sheet(chart.title)
    shares = {name: np.nan_to_num(numbers(each)) for name, each in chart.shares.items()}
    shares = {name: each for name, each in shares.items() if each.any()}
    if not shares:
        return sheet.saying_nothing()
    if len(chart.shares) > 1:
        sheet.legend([(name, line(palette[name])) for name in shares])
    tallest = max(each.max() for each in shares.values())
    heights = scale_for([0, tallest], percent=True, margins=(0, 0.06))
    plot = sheet.plot_with_y_scale(heights, chart.share_axis, PLOT_HEIGHT)
    edges = np.array(chart.edges)
    for name, each in shares.items():
        look = palette[name] if len(chart.shares) > 1 else alone(name, palette)
        if len(shares) <= MOST_FILLED or len(each) == 1:
            xs, ys = np.repeat(edges, 2), np.pad(np.repeat(each, 2), 1)
            plot.axes.fill(xs, ys, color=look.colour, alpha=0.2 / len(shares), linewidth=0)
        else:
            xs, ys = (edges[:-1] + edges[1:]) / 2, each
        plot.axes.plot(xs, ys, **line(look))
    widths = scale_for(chart.edges, margins=(0.01, 0.01), room=plot.width, whole=True)
    sheet.x_scale(plot, widths)
    sheet.name_x_axis(plot, chart.axis)
    return sheet


def alone(name: str, palette: Palette) -> Look:
    """With no legend to explain them, dashes and colours other than a player's mean nothing."""
    return Look(palette.players.get(name, NEUTRAL).colour)


def curves(chart: Curves, palette: Palette) -> Sheet:
    sheet = Sheet(chart.title)
    if not has_values(chart):
        return sheet.saying_nothing()
    keys = [(s.name, line(palette[s.name]) | dot(palette[s.name])) for s in chart.series]
    sheet.legend((keys if len(keys) > 1 else []) + guide_keys(chart))
    heights = scale_for(extent(chart), chart.percent)
    plot = sheet.plot_with_y_scale(heights, chart.y_axis, PLOT_HEIGHT)
    xs, widths = x_positions(chart, plot.width)
    for series in chart.series:
        draw_curve(plot, series, xs, palette[series.name])
    if chart.band:
        plot.axes.axhspan(*chart.band[:2], linewidth=0, **BAND)
    if chart.reference:
        plot.axes.axhline(chart.reference[0], **REFERENCE)
    sheet.x_scale(plot, widths)
    sheet.name_x_axis(plot, chart.x_axis)
    return sheet


def x_positions(chart: Curves, room: float) -> tuple[np.ndarray, Scale]:
    settings = [x for x in chart.x if not isinstance(x, str | bool)]
    if len(settings) == len(chart.x):
        whole = all(float(x).is_integer() for x in settings)
        return numbers(settings), scale_for(settings, room=room, whole=whole)
    count = len(chart.x)
    every = math.ceil(0.5 * count / room)  # a label needs half an inch
    ticks = list(range(0, count, every))
    labels = [AXIS.wrap(str(chart.x[i]), every * room / count - GAP, 4) for i in ticks]
    return np.arange(count), Scale(-0.5, count - 0.5, list(map(float, ticks)), labels)


def draw_curve(plot: Plot, series: Series, xs: np.ndarray, look: Look) -> None:
    order = np.argsort(xs)
    xs, (values, lows, highs) = xs[order], columns(series)[:, order]
    plot.axes.fill_between(xs, lows, highs, color=look.colour, alpha=0.16, linewidth=0)
    # A point with no known neighbour has no band, and would seem to have no interval.
    banded = np.pad(~np.isnan(highs - lows), 1)
    isolated = banded[1:-1] & ~banded[:-2] & ~banded[2:]
    plot.axes.vlines(xs[isolated], lows[isolated], highs[isolated], color=look.colour, linewidth=2)
    size = DOT - 1 if len(xs) <= 20 else DOT / 2
    plot.axes.plot(xs, values, zorder=3, **line(look) | dot(look, size))


def columns(series: Series) -> np.ndarray:
    """The values, the lower bounds and the upper bounds."""
    return numbers(n for p in series.points for n in (p.value, p.low, p.high)).reshape(-1, 3).T


def has_values(chart: Intervals | Curves) -> bool:
    return any(not np.isnan(columns(series)[0]).all() for series in chart.series)


def extent(chart: Intervals | Curves) -> list[float]:
    """Every number that the value axis must reach."""
    guides = [*(chart.reference or ())[:1], *(chart.band or ())[:2]]
    return [*guides, *(n for series in chart.series for n in columns(series).flat)]


def guide_keys(chart: Intervals | Curves) -> list[Key]:
    keys: list[Key] = []
    if chart.reference and chart.reference[1]:
        keys.append((chart.reference[1], REFERENCE))
    if chart.band and chart.band[2]:
        keys.append((chart.band[2], BAND | {"linewidth": 9, "solid_capstyle": "butt"}))
    return keys


def dot(look: Look, size: float = DOT) -> dict[str, Any]:
    size *= 1 if look.marker in "osD" else 1.2  # triangles and crosses look smaller
    edge = {"markeredgecolor": "#00000066", "markeredgewidth": 0.4}  # so that pale dots stand out
    return {"color": look.colour, "marker": look.marker, "markersize": size, **edge}


def line(look: Look) -> dict[str, Any]:
    style = (0, look.dashes) if look.dashes else "solid"
    return {"color": look.colour, "linewidth": 1.5, "linestyle": style}
