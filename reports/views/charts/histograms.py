"""Histograms with their quartiles: one or two overlaid, or more as small multiples.

Lengths are in inches unless they are marked.
"""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from reports.page import Distribution, Quartiles
from reports.views.charts import layout
from reports.views.charts.layout import GRID, INK, MUTED, NARROW, LegendEntry
from reports.views.charts.lettering import wrap
from reports.views.charts.plots import PLOT_HEIGHT, PLOT_WIDTH, set_x_numbers, unless_alone
from reports.views.palette import NEUTRAL, Palette, SeriesStyle

MOST_OVERLAID = 2  # More histograms than this hide one another.
MULTIPLES_HEIGHT = 2.3  # shared among the small multiples,
LEAST_HEIGHT = 0.56  # but each has at least this
STRIP_HEIGHT = 0.15  # under the bars, for one series' quartiles
SPIKE = 2.5  # A first bar this many times the height of the rest is cut short.
STRIP_WIDTH = 3.5  # points


def histogram(chart: Distribution, palette: Palette) -> Figure:
    """Draw the distributions on common axes, each with its quartiles under its bars."""
    arrange = overlaid if len(chart.shares) <= MOST_OVERLAID else small_multiples
    panel = arrange(chart, palette)
    for axes in panel.axes:
        set_x_numbers(axes, np.array(chart.edges), margin=0.02, integer=True)
    bin_width = chart.edges[1] - chart.edges[0]
    panel.axes[-1].set_xlabel(wrap(f"{chart.axis} (each bar spans {bin_width:,g})", PLOT_WIDTH))
    return layout.finish(panel)


def overlaid(chart: Distribution, palette: Palette) -> SubFigure:
    """Draw the distributions over one another, in a single plot."""
    panel = layout.new_panel(chart.title, PLOT_HEIGHT)
    axes, count = panel.subplots(), len(chart.shares)
    strip = set_share_scale(axes, chart, PLOT_HEIGHT, strips=count)
    entries: list[LegendEntry] = []
    for number, (name, each) in enumerate(chart.shares.items()):
        # A lone series has no legend, so dashes, or any colour but a player's, would mean nothing.
        plain = SeriesStyle(palette.players.get(name, NEUTRAL).colour)
        style = palette[name] if count > 1 else plain
        entries.append((name, draw_bars(axes, chart.edges, each, style, opacity=0.3 / count)))
        draw_quartiles(axes, chart.quartiles[name], -strip * (number + 0.55), style)
        label_cut_bar(axes, chart.edges, each[0], name if count > 1 else "", line=number)
    layout.add_legend(panel, [*unless_alone(entries), *quartile_key()])
    layout.name_y_axis(axes, chart.share_axis)
    return panel


def small_multiples(chart: Distribution, palette: Palette) -> SubFigure:
    """Draw each distribution in a plot of its own under its name, all to the same scales."""
    count = len(chart.shares)
    height = max(LEAST_HEIGHT, MULTIPLES_HEIGHT / count)
    panel = layout.new_panel(chart.title, height * count)
    for axes, (name, each) in zip(panel.subplots(count), chart.shares.items(), strict=True):
        style = SeriesStyle(palette[name].colour)
        strip = set_share_scale(axes, chart, height, strips=1)
        draw_bars(axes, chart.edges, each, style, opacity=0.45)
        draw_quartiles(axes, chart.quartiles[name], -strip * 0.55, style)
        label_cut_bar(axes, chart.edges, each[0])
        layout.name_y_axis(axes, wrap(name, NARROW - 2 * layout.MARGIN, max_lines=2))
        axes.title.set_color(INK)
        axes.grid(axis="x")
    for axes in panel.axes[:-1]:
        axes.tick_params("x", bottom=False, labelbottom=False)
        axes.spines["bottom"].set_visible(False)
    bars = (chart.share_axis, Patch(color=MUTED, alpha=0.45, linewidth=0))
    layout.add_legend(panel, [bars, *quartile_key()])
    return panel


def scale_top(chart: Distribution) -> float:
    """Choose the top of the scale. A spike at the start, of scores of 0, may go past it."""
    first = max(each[0] for each in chart.shares.values())
    rest = max(max(each[1:], default=0) for each in chart.shares.values())
    return 1.4 * rest if first > SPIKE * rest > 0 else 1.05 * max(first, rest)


def label_cut_bar(
    axes: Axes, edges: list[float], share: float, name: str = "", line: int = 0
) -> None:
    """Write the first bar's share beside its top, if it goes past the top of the scale."""
    top = axes.get_ylim()[1]
    if share > top:
        text = wrap(f"← this bar reaches {share:.0%} {name}", PLOT_WIDTH / 2, max_lines=1)
        label = axes.annotate(text, (edges[1], top), (4, -12 * line), textcoords="offset points")
        label.set(size=9, va="top", in_layout=False, bbox={"color": "white", "pad": 0.5})


def set_share_scale(axes: Axes, chart: Distribution, height: float, strips: int) -> float:
    """Scale the y axis to the bars, with strips below zero. Return the depth of one."""
    top = scale_top(chart)
    strip = top * STRIP_HEIGHT / (height - strips * STRIP_HEIGHT)
    axes.set_ylim(-strip * (strips + 0.15), top)
    ticks = np.array(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, top))
    axes.yaxis.set_major_formatter(layout.tick_format(ticks[1], percent=True))
    ticks = ticks[ticks <= top]
    axes.set_yticks(ticks if height >= PLOT_HEIGHT else ticks[[0, -1]])
    axes.grid(axis="y", color=GRID)
    return strip


def draw_bars(
    axes: Axes, edges: list[float], shares: list[float], style: SeriesStyle, opacity: float
) -> Line2D:
    """Draw a filled histogram, and return its outline for the legend."""
    xs, ys = np.repeat(edges, 2), np.pad(np.repeat(shares, 2), 1)
    axes.fill(xs, ys, color=style.colour, alpha=opacity, linewidth=0)
    return axes.plot(xs, ys, color=style.colour, dashes=style.dashes, linewidth=1.2)[0]


def draw_quartiles(axes: Axes, quartiles: Quartiles, y: float, style: SeriesStyle) -> None:
    """Draw a line from the lower quartile to the upper, with a dot at the median."""
    axes.add_line(middle_half([quartiles.lower, quartiles.upper], [y, y], style.colour))
    axes.add_line(median_dot([quartiles.median], [y]))


def quartile_key() -> list[LegendEntry]:
    return [("middle half", middle_half([], [], MUTED)), ("median", median_dot([], []))]


def middle_half(xs: list[float], ys: list[float], colour: str) -> Line2D:
    return Line2D(xs, ys, color=colour, linewidth=STRIP_WIDTH, solid_capstyle="butt")


def median_dot(xs: list[float], ys: list[float]) -> Line2D:
    return Line2D(xs, ys, linestyle="none", marker="o", ms=5.5, mfc="white", mec=INK, mew=1.2)
