"""Charts as PNG pictures, drawn by matplotlib without pyplot or the user's settings."""

import gc
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from reports.page import Chart, Curves, Distribution, Heatmap, Intervals
from reports.views.charts import heatmap, histograms, layout, lettering, plots
from reports.views.palette import Palette
from simulator.garbage import no_collections

STYLE_SHEET = Path(__file__).parents[1] / "assets" / "charts.mplstyle"


@dataclass(frozen=True)
class Picture:
    png: bytes
    untitled_png: bytes  # for the page, which sets the title as text
    untitled_size: tuple[int, int]
    wide: bool


def draw(chart: Chart, palette: Palette) -> Picture:
    """Draw a chart in our own style, and put the user's matplotlib settings back afterwards."""
    with matplotlib.style.context(["default", STYLE_SHEET]), lettering.quietly():
        matplotlib.rcParams["font.family"] = lettering.families_for(repr(chart))
        with freeing_cycles():
            return rasterise(figure_for(chart, palette))


@contextmanager
def freeing_cycles() -> Iterator[None]:
    """Free the reference cycles that are made inside, such as a figure's, as soon as it ends.

    Otherwise each figure's 6 MB waits for a full collection, which is slow and therefore rare.
    With the collector paused they stay in its youngest generation, which is quick to collect.
    """
    with no_collections():
        try:
            yield
        finally:
            gc.collect(0)


def figure_for(chart: Chart, palette: Palette) -> Figure:
    match chart:
        case Intervals():
            return plots.dot_plot(chart, palette)
        case Distribution():
            return histograms.histogram(chart, palette)
        case Curves():
            return plots.line_plot(chart, palette)
        case Heatmap():
            return heatmap.heatmap(chart)
    raise TypeError(f"There is no way to draw a {type(chart).__name__}.")


def rasterise(figure: Figure) -> Picture:
    """Draw the figure once, and crop it to its panel for the picture without a title."""
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    image = in_256_colours(Image.fromarray(np.asarray(canvas.buffer_rgba())))
    untitled = image.crop((0, image.height - round(figure.subfigs[0].bbox.y1), *image.size))
    wide = figure.get_figwidth() > layout.NARROW
    return Picture(as_png(image, figure.dpi), as_png(untitled, figure.dpi), untitled.size, wide)


def in_256_colours(image: Image.Image) -> Image.Image:
    """Reduce the image to 256 colours, which makes its PNG a third of the size."""
    indexed = image.convert("RGB").quantize(256, Image.Quantize.FASTOCTREE)
    colours = np.array(indexed.getpalette(), dtype=np.uint8).reshape(-1, 3)
    colours[np.asarray(indexed)[0, 0]] = 255  # Averaging leaves the background faintly grey.
    indexed.putpalette(colours.tobytes())
    return indexed


def as_png(image: Image.Image, dpi: float) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "PNG", dpi=(dpi, dpi))
    return buffer.getvalue()
