"""Heatmaps, with the values written in where there is room."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import Colormap, LinearSegmentedColormap, Normalize

from reports.page import Heatmap
from reports.views.charts.lettering import AXIS, INK, MUTED, SMALL
from reports.views.charts.scale import Scale, numbers, scale_for
from reports.views.charts.sheet import GAP, MARGIN, NARROW, WIDE, Plot, Sheet
from reports.views.text import one_line

LABEL_WIDTH = 1.45
PADDING = 0.05  # round the text in a cell
MOST_WRITTEN = 400  # cells: any more are slow to draw and no help to read
UNKNOWN: dict[str, Any] = {"marker": "_", "markersize": 5, "linestyle": "none", "color": MUTED}
ONE_SIDED = LinearSegmentedColormap.from_list("one-sided", ["#e4f0f4", "#5fa3bd", "#14355f"])
TWO_SIDED = LinearSegmentedColormap.from_list("two-sided", colormaps["PuOr"](np.linspace(0.1, 0.9)))


def heatmap(chart: Heatmap) -> Sheet:
    values = np.array([numbers(row) for row in chart.values])
    if np.isnan(values).all():
        return Sheet(chart.title).saying_nothing()
    rows = [SMALL.wrap(row, LABEL_WIDTH, 3 if len(values) <= 12 else 2) for row in chart.rows]
    left = MARGIN + SMALL.width(*rows) + GAP
    width, written = sheet_width(chart, left)
    sheet = Sheet(chart.title, width)
    sheet.paragraph(chart.row_axis, AXIS)
    row_height = max(SMALL.height(*rows) + PADDING, min(0.42, 2.4 / len(rows)))
    plot = sheet.plot(left, row_height * len(rows))
    colours, scale = colour_scale(chart, values, plot.width)
    shades = colours(Normalize(scale.low, scale.high)(np.ma.masked_invalid(values)))
    plot.axes.pcolormesh(shades, edgecolors="white", linewidth=0.6)
    down, across = np.nonzero(np.isnan(values))
    plot.axes.plot(across + 0.5, down + 0.5, **UNKNOWN)
    plot.axes.set(xlim=(0, len(chart.columns)), ylim=(len(rows), 0))
    for number, row in enumerate(rows):
        sheet.write(row, left - GAP, plot.y_at(number + 0.5), SMALL, ha="right", va="center")
    if written:
        write_cells(sheet, plot, chart, shades)
    label_columns(sheet, plot, chart.columns)
    sheet.name_x_axis(plot, chart.column_axis)
    colour_bar(sheet, left, colours, scale, chart)
    return sheet


def sheet_width(chart: Heatmap, left: float) -> tuple[float, bool]:
    """The width to draw at, and whether the cells then have room for their text."""
    count = len(chart.columns)
    if count * len(chart.rows) <= MOST_WRITTEN:
        cell = SMALL.width(*(one_line(text) for row in chart.texts for text in row)) + PADDING
        for width in (NARROW, WIDE):
            if left + count * max(cell, SMALL.height("")) + 2 * MARGIN <= width:
                return width, True
    return NARROW if count <= 16 else WIDE, False


def colour_scale(chart: Heatmap, values: np.ndarray, room: float) -> tuple[Colormap, Scale]:
    colours, ends = ONE_SIDED, [np.nanmin(values), np.nanmax(values)]
    if chart.centre is not None:
        reach = np.nanmax(abs(values - chart.centre))
        colours, ends = TWO_SIDED, [chart.centre - reach, chart.centre + reach]
    return colours, scale_for(ends, chart.percent, margins=(0, 0), room=room)


def write_cells(sheet: Sheet, plot: Plot, chart: Heatmap, shades: np.ndarray) -> None:
    for row, texts in enumerate(chart.texts):
        for column, text in enumerate(texts):
            red, green, blue, opacity = shades[row, column]
            if not opacity:
                continue
            dark = 0.3 * red + 0.59 * green + 0.11 * blue < 0.52
            x, y, ink = plot.x_at(column + 0.5), plot.y_at(row + 0.5), "white" if dark else INK
            sheet.write(one_line(text), x, y, SMALL, color=ink, ha="center", va="center")


def label_columns(sheet: Sheet, plot: Plot, columns: list[str]) -> None:
    """Level if every word fits under its column, and otherwise on end."""
    cell = plot.width / len(columns)
    words = [word for column in columns for word in one_line(column).replace("-", "- ").split()]
    level = SMALL.width(*words) <= cell - PADDING
    if level:
        labels = [SMALL.wrap(column, cell - PADDING, most_lines=4) for column in columns]
    else:
        lines = int(np.clip((cell - PADDING) // SMALL.height(""), 1, 3))
        labels = [SMALL.wrap(column, LABEL_WIDTH, lines) for column in columns]
    placing = {} if level else {"rotation": 90, "multialignment": "right"}
    for number, label in enumerate(labels):
        x = plot.x_at(number + 0.5)
        sheet.write(label, x, sheet.y + GAP, SMALL, ha="center", va="top", **placing)
    sheet.y += (SMALL.height(*labels) if level else SMALL.width(*labels)) + 2 * GAP


def colour_bar(sheet: Sheet, left: float, colours: Colormap, scale: Scale, chart: Heatmap) -> None:
    sheet.y += GAP
    bar = sheet.plot(left, 0.11)
    edges = np.linspace(scale.low, scale.high, 65)
    bar.axes.pcolormesh(edges, [0, 1], colours(np.linspace(0, 1, 64))[np.newaxis], shading="flat")
    if chart.centre is not None:
        bar.axes.axvline(chart.centre, color=INK, linewidth=1)
    sheet.x_scale(bar, scale)
    sheet.name_x_axis(bar, chart.scale)
