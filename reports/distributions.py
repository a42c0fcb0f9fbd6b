"""The engine's histograms, regrouped into a few dozen equal bins for a chart."""

import math

import numpy as np

from reports.page import Distribution
from reports.stats.estimates import Numbers
from reports.wording import joined, magnitude

MOST_BINS = 40
SHOWN = 0.995  # A rare extreme would otherwise squeeze everything else into a corner.


def round_width(span: float) -> int:
    least = max(1, math.ceil(span / MOST_BINS))
    unit = 10 ** magnitude(least)
    return next(step * unit for step in (1, 2, 5, 10) if step * unit >= least)


def distribution(
    histograms: dict[str, Numbers],
    edges: Numbers,
    *,
    slug: str,
    title: str,
    axis: str,
    of: str,
    caption: str = "",
) -> list[Distribution]:
    """One chart of these histograms overlaid, or none if they are all empty."""
    running = {
        name: np.concatenate([[0], counts.cumsum() / counts.sum()])
        for name, counts in histograms.items()
        if counts.sum() > 0
    }
    if not running:
        return []
    least = min(int(edges[np.flatnonzero(shares)[0] - 1]) for shares in running.values())
    most = max(int(edges[np.searchsorted(shares, SHOWN)]) for shares in running.values())
    width = round_width(most - least)
    cuts = np.arange(least // width * width, most + width, width)
    binned = {name: np.diff(np.interp(cuts, edges, shares)) for name, shares in running.items()}
    cut_off = any(shares.sum() < 1 - 1e-9 for shares in binned.values())
    chart = Distribution(
        slug=slug,
        title=title,
        alt=f"Histogram of {axis}, from {cuts[0]:,} to {cuts[-1]:,}. {title}.",
        caption=joined(caption, "The highest values, 0.5% at most, are off the chart." * cut_off),
        percent=True,
        edges=(cuts - (0.5 if width == 1 else 0.0)).tolist(),
        shares={name: shares.tolist() for name, shares in binned.items()},
        axis=axis,
        share_axis=f"share of {of}",
    )
    return [chart]
