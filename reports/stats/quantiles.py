"""Quantiles read from histograms. Those of the length of a game have their errors too."""

import math
from dataclasses import replace

import numpy as np

from reports.stats.estimates import Numbers, ratio, read_counter
from reports.stats.statistic import UNKNOWN, Statistic
from simulator.results.tallies import LENGTH_EDGES, Tally

# A quantile has bounds once this many deals lie on each side of it.
DEALS_BEYOND_QUANTILE = 5


def whole_quantile(histogram: Numbers, edges: Numbers, share: float) -> int:
    """Find the least whole value that `share` of a histogram's values do not exceed.

    In a bin that holds several values, they are taken to be equally common.
    """
    cumulative = histogram.cumsum()
    rank = share * cumulative[-1]
    index = int(np.searchsorted(cumulative, rank))
    part_of_bin = 1 - (cumulative[index] - rank) / histogram[index]
    values_in_bin = edges[index + 1] - edges[index]
    return int(edges[index]) + max(0, math.ceil(part_of_bin * values_in_bin - 1e-9) - 1)


def length_quantile(tally: Tally, share: float) -> Statistic:
    """Measure the number of turns within which `share` of the games end."""
    return binned_quantile(read_counter(tally, "lengths.game_turns"), share, tally.deals)


def binned_quantile(lengths: Numbers, share: float, deals: int) -> Statistic:
    """Measure a quantile of the games' lengths, given a histogram of them for each bucket.

    Leaving out a bucket moves a quantile in jerks, which makes its jackknife erratic. So the share
    of games below the quantile is jackknifed instead, and turned into a length by the local slope
    (Woodruff's method).
    """
    if not lengths.sum() > 0:
        return UNKNOWN
    histogram = lengths.sum(axis=0)
    value = interpolated_quantile(histogram, share)
    if deals * min(share, 1 - share) < DEALS_BEYOND_QUANTILE - 1e-9:
        return replace(UNKNOWN, value=value)
    part_of_bin_below = np.clip((value + 0.5 - LENGTH_EDGES[:-1]) / np.diff(LENGTH_EDGES), 0, 1)
    share_below = ratio(lengths @ part_of_bin_below, lengths.sum(axis=1), deals)
    # More games below a given length means a lower quantile, hence the minus sign.
    return replace(share_below.scaled(-local_slope(histogram, share, deals)), value=value)


def local_slope(histogram: Numbers, share: float, deals: int) -> float:
    """Return how fast the quantile rises with `share`, over two standard errors either way."""
    margin = 2 * math.sqrt(share * (1 - share) / deals)
    low, high = (interpolated_quantile(histogram, end) for end in (share - margin, share + margin))
    return (high - low) / (2 * margin)


def interpolated_quantile(histogram: Numbers, share: float) -> float:
    """Read a quantile from a histogram of lengths, keeping it within the lengths seen.

    The games of k turns are taken to be spread evenly from k − ½ to k + ½.
    """
    cumulative, filled = histogram.cumsum(), np.flatnonzero(histogram)
    rank = share * cumulative[-1]
    index = int(np.searchsorted(cumulative, rank))
    part_of_bin = 1 - (cumulative[index] - rank) / histogram[index]
    start, end = LENGTH_EDGES[index], LENGTH_EDGES[index + 1]
    shortest, longest = LENGTH_EDGES[filled[0]], LENGTH_EDGES[filled[-1] + 1] - 1
    return float(min(max(start - 0.5 + part_of_bin * (end - start), shortest), longest))
