"""Regroups the engine's fine histograms into a chart with a few dozen bins of equal width."""

import math
from collections.abc import Collection

import numpy as np

from reports.page import Distribution, Quartiles
from reports.stats.estimates import Numbers, whole_quantile
from reports.wording import join_sentences, magnitude, prose_list

MAX_BINS = 40
SHARE_SHOWN = 0.995  # A rare extreme would otherwise squeeze everything else into a corner.
OFF_THE_CHART = "The highest values, 0.5% at most, are off the chart."


def distribution_chart(
    histograms: dict[str, Numbers],
    edges: Numbers,
    *,
    slug: str,
    title: str,
    axis: str,
    population: str,
    caption: str = "",
) -> list[Distribution]:
    """Draw named histograms in one chart. Return it in a list, or [] if they are all empty.

    `edges` are those of the histograms' bins, and `population` says what they count: "games".
    """
    cdfs = {
        name: np.concatenate([[0], counts.cumsum() / counts.sum()])
        for name, counts in histograms.items()
        if counts.sum() > 0
    }
    if not cdfs:
        return []
    chart_edges = equal_bins(cdfs.values(), edges)
    shares = {name: np.diff(np.interp(chart_edges, edges, cdf)) for name, cdf in cdfs.items()}
    if any(each.sum() < 1 - 1e-9 for each in shares.values()):
        caption = join_sentences(caption, OFF_THE_CHART)
    if empty := [name for name in histograms if name not in cdfs]:
        caption = join_sentences(caption, f"There is nothing to draw for {prose_list(empty)}.")
    # A bin that holds a single value is centred on that value.
    offset = 0.5 if chart_edges[1] - chart_edges[0] == 1 else 0.0
    chart = Distribution(
        slug=slug,
        title=title,
        alt=f"Histogram of {axis}, from {chart_edges[0]:,} to {chart_edges[-1]:,} in bins of "
        f"{chart_edges[1] - chart_edges[0]:,}, with medians and quartiles. {title}.",
        caption=caption,
        percent=True,
        edges=(chart_edges - offset).tolist(),
        shares={name: each.tolist() for name, each in shares.items()},
        axis=axis,
        share_axis=f"share of {population}",
        quartiles={name: quartiles_of(histograms[name], edges) for name in cdfs},
    )
    return [chart]


def quartiles_of(counts: Numbers, edges: Numbers) -> Quartiles:
    return Quartiles(*(whole_quantile(counts, edges, share) for share in (0.25, 0.5, 0.75)))


def equal_bins(cdfs: Collection[Numbers], edges: Numbers) -> Numbers:
    """Choose the edges of equal bins that cover at least SHARE_SHOWN of every distribution.

    Each of `cdfs` gives the share of its values that lie below each of `edges`.
    """
    lowest = min(int(edges[np.flatnonzero(cdf)[0] - 1]) for cdf in cdfs)
    highest = max(int(edges[np.searchsorted(cdf, SHARE_SHOWN)]) for cdf in cdfs)
    width = bin_width(highest - lowest)
    return np.arange(lowest // width * width, highest + width, width)


def bin_width(span: float) -> int:
    """Choose the smallest width out of 1, 2, 5, 10, 20... that covers `span` in MAX_BINS bins."""
    narrowest = max(1, math.ceil(span / MAX_BINS))
    unit = 10 ** magnitude(narrowest)
    return next(step * unit for step in (1, 2, 5, 10) if step * unit >= narrowest)
