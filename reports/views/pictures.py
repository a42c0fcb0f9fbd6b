"""Drawing a page's charts side by side. matplotlib cannot use threads, so this takes processes."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

from reports.page import Chart
from reports.views.palette import Palette
from simulator.processes import in_another_process

if TYPE_CHECKING:
    from reports.views.charts import Picture

FEWEST_FOR_A_PROCESS = 4  # Starting one takes about as long as drawing this many charts.


def draw_charts(charts: Sequence[Chart], palette: Palette, cores: int = 1) -> dict[str, "Picture"]:
    """Draw some charts on at most this many cores, and return their pictures by slug."""
    count = max(1, min(cores, len(charts) // FEWEST_FOR_A_PROCESS))
    own, *others = (partial(draw_here, charts[first::count], palette) for first in range(count))
    with ExitStack() as stack:
        answers = [stack.enter_context(in_another_process(share)) for share in others]
        pictures = own()
        for answer in answers:
            pictures |= answer()
    return {chart.slug: pictures[chart.slug] for chart in charts}


def draw_here(charts: Sequence[Chart], palette: Palette) -> dict[str, "Picture"]:
    if not charts:
        return {}
    from reports.views.charts import draw  # matplotlib takes a while to load

    return {chart.slug: draw(chart, palette) for chart in charts}
