"""Drawing a page's charts side by side. matplotlib cannot use threads, so this takes processes.

They are not multiprocessing's, which would either fork a process that has threads or run the
user's script again. Each runs this module, with its charts on stdin and their pictures on stdout.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from reports.page import Chart
from reports.views.palette import Palette

if TYPE_CHECKING:
    from reports.views.charts import Picture

FEWEST_FOR_A_PROCESS = 4  # Starting one takes about as long as drawing this many charts.
HOME = Path(__file__).parents[2]


def draw_charts(charts: Sequence[Chart], palette: Palette, cores: int = 1) -> dict[str, "Picture"]:
    """Draw some charts on at most this many cores, and return their pictures by slug."""
    count = max(1, min(cores, len(charts) // FEWEST_FOR_A_PROCESS))
    own, *others = (charts[first::count] for first in range(count))
    with ThreadPoolExecutor(count) as threads:
        elsewhere = [threads.submit(draw_elsewhere, share, palette) for share in others]
        pictures = draw_here(own, palette)
        for share, drawn in zip(others, elsewhere, strict=True):
            pictures |= drawn.result() or draw_here(share, palette)
    return {chart.slug: pictures[chart.slug] for chart in charts}


def draw_here(charts: Sequence[Chart], palette: Palette) -> dict[str, "Picture"]:
    if not charts:
        return {}
    from reports.views.charts import draw  # matplotlib takes a while to load

    return {chart.slug: draw(chart, palette) for chart in charts}


def draw_elsewhere(charts: Sequence[Chart], palette: Palette) -> dict[str, "Picture"]:
    """Draw some charts in a new process. If that fails, return none: any fault will recur here."""
    path = os.pathsep.join(filter(None, [str(HOME), os.environ.get("PYTHONPATH")]))
    with suppress(OSError, subprocess.CalledProcessError, pickle.UnpicklingError):
        process = subprocess.run(
            [sys.executable, "-P", "-m", __name__],  # -P keeps the user's files off the path.
            input=pickle.dumps((charts, palette)),
            env=os.environ | {"PYTHONPATH": path},
            capture_output=True,
            check=True,
        )
        return dict(pickle.loads(process.stdout))
    return {}


if __name__ == "__main__":
    pickle.dump(draw_here(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
