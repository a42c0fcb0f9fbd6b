"""Heatmaps, with the values written in where there is room. Lengths are in inches."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.patheffects import withStroke

from reports.page import Heatmap, Outline
from reports.views.charts import layout
from reports.views.charts.layout import INK, MUTED, NARROW, WIDE, LegendEntry
from reports.views.charts.lettering import text_height, text_width, wrap
from reports.views.text import one_line

SMALL = 9  # points
LABEL_WIDTH = 1.45
BAR_HEIGHT = 0.11
CELL_PADDING = 0.05  # round the text in a cell
OUTLINE_INSET = 0.035
MOST_WRITTEN = 400  # Text in any more cells is slow to draw and no help to read.
SEQUENTIAL = LinearSegmentedColormap.from_list("sequential", ["#e4f0f4", "#5fa3bd", "#14355f"])
DIVERGING = LinearSegmentedColormap.from_list("diverging", colormaps["PuOr"](np.linspace(0.1, 0.9)))


def heatmap(chart: Heatmap) -> Figure:
    """Draw a grid of coloured cells, with a colour bar under it."""
    values = layout.as_array(chart.values)
    if np.isnan(values).all():
        return layout.empty_figure(chart.title)
    rows = [wrap(row, LABEL_WIDTH, 3 if len(values) <= 12 else 2, SMALL) for row in chart.rows]
    margins = max(text_width(row, SMALL) for row in rows) + 0.3
    width, has_room_for_text = choose_width(chart, margins)
    tallest = max(text_height(row, SMALL) for row in rows)
    height = len(rows) * max(tallest + CELL_PADDING, min(0.42, 2.4 / len(rows)))
    panel = layout.new_panel(chart.title, height + BAR_HEIGHT, width)
    axes, bar = panel.subplots(2, height_ratios=[height, BAR_HEIGHT])
    mesh = draw_cells(axes, values, chart.centre)
    panel.colorbar(mesh, cax=bar, orientation="horizontal")
    if chart.percent and chart.centre:  # A scale about a fair share may reach past 0% or 100%.
        bar.set_xlim(*np.clip(bar.get_xlim(), 0, 1))
    bar.xaxis.set_data_interval(np.nanmin(values), np.nanmax(values), ignore=True)
    label_colour_bar(bar, chart, width - margins)
    label_grid(axes, chart, rows, width - margins)
    if has_room_for_text:
        write_cells(axes, mesh, values, chart.texts)
    size = (width - margins) / len(chart.columns), height / len(rows)
    layout.add_legend(panel, [draw_outline(axes, each, size) for each in chart.outlines])
    return layout.finish(panel)


def choose_width(chart: Heatmap, margins: float) -> tuple[float, bool]:
    """Return the figure's width, and whether its cells then have room for their text."""
    count = len(chart.columns)
    if count * len(chart.rows) <= MOST_WRITTEN:
        widest = max(text_width(one_line(text), SMALL) for row in chart.texts for text in row)
        for width in (NARROW, WIDE):
            if margins + count * max(widest + CELL_PADDING, text_height("", SMALL)) <= width:
                return width, True
    return NARROW if count <= 16 else WIDE, False


def draw_cells(axes: Axes, values: np.ndarray, centre: float | None) -> QuadMesh:
    """Colour the cells, the first row at the top, with a dash where a value is unknown."""
    colours, norm = (SEQUENTIAL, None) if centre is None else (DIVERGING, CenteredNorm(centre))
    mesh = axes.pcolormesh(values, cmap=colours, norm=norm, edgecolors="white", linewidth=0.6)
    rows, columns = np.nonzero(np.isnan(values))
    axes.plot(columns + 0.5, rows + 0.5, "_", markersize=5, mec=MUTED, mew=1)
    axes.invert_yaxis()
    return mesh


def write_cells(axes: Axes, mesh: QuadMesh, values: np.ndarray, texts: list[list[str]]) -> None:
    """Write each known cell's text, in white where the cell is dark."""
    brightness = mesh.to_rgba(values)[..., :3] @ [0.3, 0.59, 0.11]
    for row, column in np.argwhere(~np.isnan(values)):
        colour = "white" if brightness[row, column] < 0.52 else INK
        text = axes.text(column + 0.5, row + 0.5, one_line(texts[row][column]), in_layout=False)
        text.set(color=colour, size=SMALL, ha="center", va="center")


def draw_outline(axes: Axes, outline: Outline, size: tuple[float, float]) -> LegendEntry:
    """Frame cells of this width and height just inside their edges, and return the key to them."""
    x, y = (min(OUTLINE_INSET / side, 0.15) for side in size)
    for row, column in outline.cells:
        frame = outline_box((column + x, row + y), 1 - 2 * x, 1 - 2 * y, outline.dashed)
        frame.set_path_effects([withStroke(linewidth=3, foreground="white")])  # for dark cells
        axes.add_artist(frame)
    return outline.label, outline_box((0, 0), 1, 1, outline.dashed)


def outline_box(
    corner: tuple[float, float], width: float, height: float, dashed: bool
) -> Rectangle:
    box = Rectangle(corner, width, height, fill=False, edgecolor=INK, in_layout=False)
    box.set(linewidth=1.1 if dashed else 1.7, linestyle=(0, (2.5, 2)) if dashed else "solid")
    return box


def label_grid(axes: Axes, chart: Heatmap, rows: list[str], width: float) -> None:
    columns, rotation = column_labels(chart.columns, width / len(chart.columns) - CELL_PADDING)
    axes.set_frame_on(False)
    axes.tick_params(length=0, labelsize=SMALL, labelcolor=INK)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
    alignment = "right" if rotation else "center"
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns, rotation=rotation, ma=alignment)
    axes.set_xlabel(wrap(chart.column_axis, width))
    layout.name_y_axis(axes, chart.row_axis)


def column_labels(columns: list[str], room: float) -> tuple[list[str], int]:
    """Wrap the labels and choose their rotation: level if every word fits, otherwise on end."""
    words = [word for column in columns for word in one_line(column).replace("-", "- ").split()]
    if all(text_width(word, SMALL) <= room for word in words):
        return [wrap(column, room, 4, SMALL) for column in columns], 0
    lines = int(np.clip(room // text_height("", SMALL), 1, 3))
    return [wrap(column, LABEL_WIDTH, lines, SMALL) for column in columns], 90


def label_colour_bar(bar: Axes, chart: Heatmap, width: float) -> None:
    bar.set_frame_on(False)
    bar.set_xlabel(wrap(chart.scale, width))
    layout.set_number_ticks(bar.xaxis, width, chart.percent)
    if chart.centre is not None:
        bar.axvline(chart.centre, color=INK, linewidth=1)
