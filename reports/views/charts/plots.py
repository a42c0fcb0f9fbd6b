"""Dot plots and line plots. Lengths are in inches unless they are marked."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reports.page import Curves, Intervals, Series
from reports.views.charts import layout
from reports.views.charts.layout import GRID, INK, MUTED, NARROW, LegendEntry, as_array
from reports.views.charts.lettering import text_height, text_width, wrap
from reports.views.palette import Palette, SeriesStyle

PLOT_HEIGHT = 2.3
PLOT_WIDTH = NARROW - 0.8  # what a numeric y axis leaves, at least
LABEL_WIDTH = 1.9
SERIES_SPACING = 0.11  # between the dots of one row
TALL = 4.5  # A taller dot plot has its scale at the top as well.
DOT_SIZE = 6  # points
HIDDEN_INTERVALS = "The ranges of doubt are narrower than the dots."


def dot_plot(chart: Intervals, palette: Palette) -> Figure:
    """Draw a row for each label, with a dot and its interval for each series."""
    if not has_values(chart):
        return layout.empty_figure(chart.title)
    labels = [wrap(label, LABEL_WIDTH, max_lines=4) for label in chart.labels]
    dots_height = max(SERIES_SPACING * len(chart.series), 0.9 / max(len(labels), 3))
    edges = np.cumsum([0, *(max(text_height(label), dots_height) + 0.12 for label in labels)])
    panel = layout.new_panel(chart.title, edges[-1])
    axes = panel.subplots()
    label_rows(axes, chart, labels, edges)
    for number, series in enumerate(chart.series):
        ys = midpoints(edges) + SERIES_SPACING * (number - (len(chart.series) - 1) / 2)
        draw_dots(axes, series, ys, row_styles(chart, series, palette))
    entries = [(s.name, Line2D([], [], lw=2, **dot(palette[s.name]))) for s in chart.series]
    layout.add_legend(panel, [*unless_alone(entries), *draw_guides(axes, chart)])
    width = NARROW - max(map(text_width, labels)) - 0.3
    axes.set_xlabel(wrap(chart.axis, width))
    axes.tick_params("x", labeltop=bool(edges[-1] > TALL), gridOn=True)
    layout.set_number_ticks(axes.xaxis, width, chart.percent)
    if dots_hide_intervals(chart, np.ptp(axes.get_xlim()) / width):
        layout.add_note(panel, HIDDEN_INTERVALS)
    return layout.finish(panel)


def label_rows(axes: Axes, chart: Intervals, labels: list[str], edges: np.ndarray) -> None:
    """Label the rows, with a line leading to a single dot or lines between groups of dots."""
    rows = midpoints(edges)
    axes.set_ylim(edges[-1], 0)
    axes.set_yticks(rows, labels, color=INK)
    known = np.isfinite([values_and_bounds(series)[0] for series in chart.series]).any(axis=0)
    if len(chart.series) > 1:
        across = layout.across_panel(axes, axes.transData)
        lines = axes.hlines(edges[:-1], 0.02, 0.98, transform=across)
    else:
        lines = axes.hlines(rows[known], 0, 1, transform=axes.get_yaxis_transform())
    lines.set(color=GRID, linewidth=0.8, zorder=0, clip_on=False, in_layout=False)
    for y in rows[~known]:
        axes.text(0.02, y, "no value", c=MUTED, va="center", transform=axes.get_yaxis_transform())


def row_styles(chart: Intervals, series: Series, palette: Palette) -> list[SeriesStyle]:
    """Choose each row's style. In a lone series, a row named after a player takes theirs."""
    own = palette[series.name]
    if len(chart.series) > 1 or series.name in palette.players:
        return [own for _ in chart.labels]
    return [palette.players.get(label, own) for label in chart.labels]


def draw_dots(axes: Axes, series: Series, ys: np.ndarray, styles: list[SeriesStyle]) -> None:
    """Draw each known value as a dot on its interval."""
    values, lows, highs = values_and_bounds(series)
    for style in dict.fromkeys(styles):
        rows = np.array([each == style for each in styles]) & ~np.isnan(values)
        axes.hlines(ys[rows], lows[rows], highs[rows], style.colour, linewidth=2)
        dots = values[rows], ys[rows]
        axes.plot(*dots, linestyle="none", zorder=3, clip_on=False, in_layout=False, **dot(style))


def dots_hide_intervals(chart: Intervals, units_per_inch: float) -> bool:
    """Tell whether there are intervals, but even the widest is narrower than a dot."""
    _, lows, highs = np.hstack([values_and_bounds(series) for series in chart.series])
    widest = np.nan_to_num(highs - lows).max()
    return bool(0 < widest < units_per_inch * DOT_SIZE / 72)


def line_plot(chart: Curves, palette: Palette) -> Figure:
    """Draw a line for each series, with its interval as a band."""
    if not has_values(chart):
        return layout.empty_figure(chart.title)
    panel = layout.new_panel(chart.title, PLOT_HEIGHT)
    axes = panel.subplots()
    numeric = not any(isinstance(x, str | bool) for x in chart.x)
    xs = np.array(chart.x, dtype=float) if numeric else np.arange(len(chart.x))
    entries = [(s.name, draw_curve(axes, s, xs, palette[s.name])) for s in chart.series]
    layout.add_legend(panel, [*unless_alone(entries), *draw_guides(axes, chart)])
    if numeric:
        set_x_numbers(axes, xs, margin=0.05, integer=not np.any(xs % 1))
    else:
        set_x_words(axes, [str(x) for x in chart.x])
    label_axes(axes, chart.x_axis, chart.y_axis, chart.percent)
    return layout.finish(panel)


def draw_curve(axes: Axes, series: Series, xs: np.ndarray, style: SeriesStyle) -> Line2D:
    """Draw a series and its band, and return its line for the legend."""
    order = np.argsort(xs)
    xs, (values, lows, highs) = xs[order], values_and_bounds(series)[:, order]
    axes.fill_between(xs, lows, highs, color=style.colour, alpha=0.16, linewidth=0)
    # A point with no known neighbour has no band, and would seem to have no interval.
    banded = np.pad(~np.isnan(highs - lows), 1)
    isolated = banded[1:-1] & ~banded[:-2] & ~banded[2:]
    axes.vlines(xs[isolated], lows[isolated], highs[isolated], style.colour, linewidth=2)
    size = DOT_SIZE - 1 if len(xs) <= 20 else DOT_SIZE / 2
    return axes.plot(xs, values, dashes=style.dashes, zorder=3, **dot(style, size))[0]


def set_x_numbers(axes: Axes, xs: np.ndarray, margin: float, integer: bool) -> None:
    """Make the x axis cover every x, even one with no value, plus a share of their range."""
    extra = margin * np.ptp(xs) or 1
    axes.set_xlim(xs.min() - extra, xs.max() + extra)
    layout.set_number_ticks(axes.xaxis, PLOT_WIDTH, integer=integer)


def set_x_words(axes: Axes, words: list[str]) -> None:
    """Space the words evenly along the x axis, skipping some if each has under half an inch."""
    spacing = PLOT_WIDTH / len(words)
    every = math.ceil(0.5 / spacing)
    labels = [wrap(word, every * spacing - 0.08, max_lines=4) for word in words[::every]]
    axes.set_xticks(range(0, len(words), every), labels)
    axes.set_xlim(-0.5, len(words) - 0.5)


def label_axes(axes: Axes, x_name: str, y_name: str, percent: bool) -> None:
    """Name both axes, and give the y axis its numbers and grid lines."""
    axes.set_xlabel(wrap(x_name, PLOT_WIDTH))
    layout.name_y_axis(axes, y_name)
    layout.set_number_ticks(axes.yaxis, math.inf, percent)
    axes.grid(axis="y")


def draw_guides(axes: Axes, chart: Intervals | Curves) -> list[LegendEntry]:
    """Draw the chart's reference line and band, and return legend entries for the named ones."""
    upright = isinstance(chart, Intervals)
    line, span = (axes.axvline, axes.axvspan) if upright else (axes.axhline, axes.axhspan)
    entries: list[LegendEntry] = []
    if chart.reference:
        value, name = chart.reference
        entries.append((name, line(value, color=MUTED, linewidth=1, dashes=(4, 3))))
    if chart.band:
        low, high, name = chart.band
        entries.append((name, span(low, high, color="#8795a5", alpha=0.18, linewidth=0)))
    axes.use_sticky_edges = False  # Without a margin, a band would seem to go on past the edge.
    axes.autoscale_view()
    return [(name, handle) for name, handle in entries if name]


def unless_alone(entries: Sequence[LegendEntry]) -> Sequence[LegendEntry]:
    """Leave a lone series out of the legend, since its axis already names it."""
    return entries if len(entries) > 1 else []


def dot(style: SeriesStyle, size: float = DOT_SIZE) -> dict[str, Any]:
    """Give the keyword arguments of a line with this style's dots."""
    scale = 1 if style.marker in "osD" else 1.2  # Triangles and crosses look smaller.
    return {"color": style.colour, "marker": style.marker, "markersize": size * scale}


def values_and_bounds(series: Series) -> np.ndarray:
    """Arrange a series in three rows: its values, its lower bounds and its upper bounds."""
    return as_array([(p.value, p.low, p.high) for p in series.points]).reshape(-1, 3).T


def has_values(chart: Intervals | Curves) -> bool:
    return any(np.isfinite(values_and_bounds(series)[0]).any() for series in chart.series)


def midpoints(edges: np.ndarray) -> np.ndarray:
    return (edges[:-1] + edges[1:]) / 2
