"""What all charts share: a titled figure, a legend and numeric axes. Lengths are in inches.

A figure holds its title and one subfigure, the panel, which holds everything else. Constrained
layout places the parts.
"""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import FixedLocator, MaxNLocator
from matplotlib.transforms import Transform, blended_transform_factory

from reports.views.charts.lettering import text_width, wrap

INK, MUTED, GRID = "#1d242c", "#56606b", "#e3e6ea"  # as in charts.mplstyle
NARROW, WIDE = 4.8, 7.6  # A narrow figure's text is still legible on a phone.
MARGIN = 0.08
PADDING = 0.14  # what the layout leaves above and below each part
TITLE_SIZE = 11.5  # points
MOST_BINS = 6  # between the ticks of an axis
LEGEND_HANDLE = 0.5  # an entry's sample line, with the space on both sides of it
NOTHING_TO_DRAW = "There is nothing to draw: no values are known."

LegendEntry = tuple[str, Artist]


def new_panel(title: str, plot_height: float, width: float = NARROW) -> SubFigure:
    """Start a figure as tall as its plots will be. `finish` adds the room for its text."""
    figure = Figure(figsize=(width, plot_height), layout="constrained")
    FigureCanvasAgg(figure)  # Text is measured by the canvas's renderer.
    text = wrap(title, width - 2 * MARGIN, size=TITLE_SIZE, weight="bold")
    figure.suptitle(text, x=MARGIN / width, ha="left", size=TITLE_SIZE, weight="bold")
    return figure.add_subfigure(figure.add_gridspec()[0], frameon=False)


def finish(panel: SubFigure) -> Figure:
    """Make the figure taller by the height of its text, which would otherwise squash the plots."""
    figure = panel.figure
    for axes in panel.axes:
        axes.yaxis.set_label_coords(0, 0.5)  # The label is empty, yet slow to place automatically.
    texts = [*figure.texts, *panel.texts, *panel.legends]
    pixels = [text.get_window_extent().height for text in texts]
    pixels += [(axes.get_tightbbox() or axes.bbox).height - axes.bbox.height for axes in panel.axes]
    figure.set_figheight(figure.get_figheight() + sum(p / figure.dpi + PADDING for p in pixels))
    return figure


def empty_figure(title: str) -> Figure:
    panel = new_panel(title, plot_height=0.1)
    panel.subplots().set_axis_off()
    add_note(panel, NOTHING_TO_DRAW)
    return finish(panel)


def add_note(panel: SubFigure, text: str) -> None:
    """Write a line of text under the plots."""
    panel.supxlabel(text, x=MARGIN / panel.figure.get_figwidth(), ha="left", color=MUTED)


def add_legend(panel: SubFigure, entries: Sequence[LegendEntry]) -> None:
    """Put a legend above the plots, where it hides nothing."""
    if not entries:
        return
    labels = [wrap(name, NARROW - 2 * MARGIN - LEGEND_HANDLE, max_lines=2) for name, _ in entries]
    handles = [handle for _, handle in entries]
    panel.legend(handles, labels, loc="outside upper left", ncols=legend_columns(labels))


def legend_columns(labels: list[str]) -> int:
    """Count the columns that fit these labels into the fewest rows."""
    widths = np.array([text_width(label) + LEGEND_HANDLE for label in labels])
    for rows in range(1, len(labels)):
        columns = np.array_split(widths, math.ceil(len(labels) / rows))
        if sum(map(max, columns)) <= NARROW - MARGIN:
            return len(columns)
    return 1


def name_y_axis(axes: Axes, name: str) -> None:
    """Write the name above the plot's left edge, where it reads level and takes no width."""
    width = axes.figure.bbox.width / axes.figure.dpi
    transform = across_panel(axes, axes.title.get_transform())
    axes.set_title(wrap(name, width - 2 * MARGIN), x=MARGIN / width, ha="left", transform=transform)


def across_panel(axes: Axes, y: Transform) -> Transform:
    """Make a transform whose x runs from 0 to 1 across the whole panel, labels included."""
    return blended_transform_factory(axes.figure.transSubfigure, y)


def set_number_ticks(axis: Axis, room: float, percent: bool = False, integer: bool = False) -> None:
    """Put ticks at round numbers, few enough to fit in `room`."""
    low, high = axis.get_view_interval()
    finest = tick_format((high - low) / MOST_BINS, percent)
    widest = max(text_width(finest.format(x=end)) for end in (low, high))
    bins, fewest = int(np.clip(room / (widest + 0.1), 2, MOST_BINS)), 1 if integer else 2
    locator = MaxNLocator(bins, steps=[1, 2, 5, 10], integer=integer, min_n_ticks=fewest)
    ticks = np.array(locator.tick_values(low, high))
    if percent:  # A margin round 0% or 100% gets no ticks, but a change can be truly negative.
        least, most = axis.get_data_interval()
        low, high = max(low, min(least, 0)), min(high, max(most, 1))
    axis.set_major_locator(FixedLocator([t for t in ticks.round(12) if low <= t <= high]))
    axis.set_major_formatter(tick_format(ticks[1] - ticks[0], percent))


def tick_format(step: float, percent: bool) -> str:
    """Make a format string with just enough decimals to tell apart ticks `step` apart."""
    decimals = max(0, -math.floor(math.log10(step * 100 if percent else step) + 1e-6))
    return f"{{x:z,.{decimals}{'%' if percent else 'f'}}}"


def as_array(values: Sequence[float | None] | Sequence[Sequence[float | None]]) -> np.ndarray:
    """Convert values to floats, with NaN, which matplotlib skips, for the unknown or infinite."""
    array = np.array(values, dtype=float).round(10)  # Rounding error must not set the scale.
    return np.where(np.isfinite(array), array, np.nan)
