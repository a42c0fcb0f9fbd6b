"""Charts as PNG pictures, drawn with matplotlib but without touching its global state."""

import warnings

from reports.page import Chart, Curves, Distribution, Heatmap, Intervals
from reports.views.charts import heatmap, plots
from reports.views.charts.sheet import Picture, Sheet
from reports.views.palette import Palette


def draw(chart: Chart, palette: Palette) -> Picture:
    with warnings.catch_warnings():
        # A character that no installed font has is drawn as a box; the page has it as text.
        warnings.filterwarnings("ignore", message=r"Glyph \d+ .* missing from")
        warnings.filterwarnings("ignore", message=r"Matplotlib currently does not support")
        return sheet_for(chart, palette).picture()


def sheet_for(chart: Chart, palette: Palette) -> Sheet:
    match chart:
        case Intervals():
            return plots.intervals(chart, palette)
        case Distribution():
            return plots.distribution(chart, palette)
        case Curves():
            return plots.curves(chart, palette)
        case Heatmap():
            return heatmap.heatmap(chart)
    raise TypeError(f"There is no way to draw a {type(chart).__name__}.")
