"""A figure filled from the top down, in inches, that ends as tall as its contents.

It is narrow so that its text stays legible on a phone. Placing everything by measurement keeps
labels from overlapping, and is much quicker than matplotlib's layout engines.
"""

import io
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D, BboxTransformTo, ScaledTranslation
from PIL import Image

from reports.views.charts.lettering import AXIS, DPI, LABEL, MUTED, RULE, TITLE, Lettering
from reports.views.charts.scale import Scale

NARROW, WIDE = 4.8, 7.6
MARGIN = 0.08
GAP = 0.08
SAMPLE = 0.28  # the length of a line in the legend
NOTHING_TO_DRAW = "There is nothing to draw: no values are known."

Key = tuple[str, dict[str, Any]]  # a legend entry: its name, and the options of its Line2D


@dataclass(frozen=True)
class Picture:
    png: bytes
    untitled_png: bytes  # for the page, which sets the title as text
    untitled_size: tuple[int, int]
    wide: bool


@dataclass(frozen=True)
class Plot:
    axes: Axes
    left: float
    top: float
    width: float
    height: float

    def x_at(self, value: float) -> float:
        low, high = self.axes.get_xlim()
        return self.left + self.width * (value - low) / (high - low)

    def y_at(self, value: float) -> float:
        low, high = self.axes.get_ylim()
        return self.top + self.height * (high - value) / (high - low)


class Sheet:
    def __init__(self, title: str, width: float = NARROW) -> None:
        self.figure = Figure(dpi=DPI, facecolor="white")
        self.figure.set_layout_engine("none")
        top_left = ScaledTranslation(0, 1, BboxTransformTo(self.figure.bbox))
        self.inches = Affine2D().scale(DPI, -DPI) + top_left
        self.width = width
        self.y = MARGIN
        self.plots: list[Plot] = []
        self.paragraph(title, TITLE)
        self.title_height = self.y
        self.y += GAP / 2

    def write(self, text: str, x: float, y: float, lettering: Lettering, **placing: Any) -> None:
        self.figure.text(x, y, text, transform=self.inches, **lettering.options | placing)

    def paragraph(self, text: str, lettering: Lettering) -> None:
        if text:
            wrapped = lettering.wrap(text, self.width - 2 * MARGIN)
            self.write(wrapped, MARGIN, self.y, lettering, va="top")
            self.y += lettering.height(wrapped) + GAP

    def saying_nothing(self) -> "Sheet":
        self.paragraph(NOTHING_TO_DRAW, AXIS)
        return self

    def legend(self, keys: list[Key]) -> None:
        """Entries follow one another like words, above the plot, where they hide nothing."""
        x, tallest, line = MARGIN, 0.0, LABEL.height("")
        for name, options in keys:
            text = LABEL.wrap(name, self.width - 2 * MARGIN - SAMPLE - GAP, most_lines=2)
            width = SAMPLE + GAP + LABEL.width(text)
            if x > MARGIN and x + width > self.width - MARGIN:
                x, tallest, self.y = MARGIN, 0.0, self.y + tallest
            xs, ys = [x, x + SAMPLE / 2, x + SAMPLE], [self.y + line * 0.45] * 3
            self.figure.add_artist(Line2D(xs, ys, markevery=[1], transform=self.inches, **options))
            self.write(text, x + SAMPLE + GAP, self.y, LABEL, va="top")
            x, tallest = x + width + 2 * GAP, max(tallest, LABEL.height(text) + GAP / 2)
        self.y += tallest + GAP if keys else 0

    def plot(self, left: float, height: float, right: float = 2 * MARGIN) -> Plot:
        """Bare axes: the sheet writes their labels."""
        axes = self.figure.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        self.plots.append(Plot(axes, left, self.y, self.width - left - right, height))
        self.y += height
        return self.plots[-1]

    def x_scale(
        self, plot: Plot, scale: Scale, grid: bool = False, on_top_too: bool = False
    ) -> None:
        plot.axes.set_xlim(scale.low, scale.high)
        self.rule([plot.left, plot.left + plot.width], [self.y, self.y], MUTED)
        for tick, label in zip(scale.ticks, scale.labels, strict=True):
            x, half = plot.x_at(tick), AXIS.width(label) / 2
            if grid:
                self.rule([x, x], [plot.top, self.y], RULE)
            self.rule([x, x], [self.y, self.y + GAP / 2], MUTED)
            inside = min(max(x, half + 0.02), self.width - half - 0.02)
            self.write(label, inside, self.y + GAP, AXIS, ha="center", va="top")
            if on_top_too:
                self.write(label, inside, plot.top - GAP / 2, AXIS, ha="center", va="bottom")
        self.y += AXIS.height(*scale.labels) + 1.5 * GAP

    def plot_with_y_scale(self, scale: Scale, name: str, height: float) -> Plot:
        """The axis is named above the plot, where it reads level and takes no width."""
        self.paragraph(name, AXIS)
        self.y += GAP / 2
        plot = self.plot(MARGIN + AXIS.width(*scale.labels) + GAP, height)
        plot.axes.set_ylim(scale.low, scale.high)
        for tick, label in zip(scale.ticks, scale.labels, strict=True):
            y = plot.y_at(tick)
            self.rule([plot.left, plot.left + plot.width], [y, y], RULE)
            self.write(label, plot.left - GAP, y, AXIS, ha="right", va="center")
        return plot

    def name_x_axis(self, plot: Plot, name: str) -> None:
        """Centred under the plot, or as near as its length allows."""
        if name:
            text = AXIS.wrap(name, self.width - 2 * MARGIN)
            x = min(plot.left + plot.width / 2, self.width - MARGIN - AXIS.width(text) / 2)
            self.write(text, x, self.y, AXIS, ha="center", va="top")
            self.y += AXIS.height(text) + GAP

    def rule(self, xs: list[float], ys: list[float], colour: str) -> None:
        line = Line2D(xs, ys, color=colour, linewidth=0.7, transform=self.inches, zorder=-1)
        self.figure.add_artist(line)

    def picture(self) -> Picture:
        height = self.y + MARGIN / 2
        self.figure.set_size_inches(self.width, height)
        for plot in self.plots:
            left, bottom = plot.left / self.width, 1 - (plot.top + plot.height) / height
            plot.axes.set_position((left, bottom, plot.width / self.width, plot.height / height))
        canvas = FigureCanvasAgg(self.figure)
        canvas.draw()
        image = in_256_colours(Image.fromarray(np.asarray(canvas.buffer_rgba())))
        untitled = image.crop((0, round(self.title_height * DPI), *image.size))
        return Picture(png(image), png(untitled), untitled.size, self.width > NARROW)


def in_256_colours(image: Image.Image) -> Image.Image:
    """A third of the size as a PNG. Averaging leaves the paper faintly grey, so it is restored."""
    indexed = image.convert("RGB").quantize(256, Image.Quantize.FASTOCTREE)
    colours = np.array(indexed.getpalette(), dtype=np.uint8).reshape(-1, 3)
    colours[np.asarray(indexed)[0, 0]] = 255
    indexed.putpalette(colours.tobytes())
    return indexed


def png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", dpi=(DPI, DPI))
    return buffer.getvalue()
