"""Turns counts in buckets into ratios and quantiles, with their errors from the jackknife.

A statistic is worked out again without each bucket of deals in turn, and how far that moves it
gives its error.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reports.stats.statistic import UNKNOWN, Estimate, Floats, Statistic
from simulator.engine.recording.counters import BUCKETS
from simulator.results.tallies import LENGTH_EDGES, Tally

Numbers = NDArray[Any]  # Whole counts, or floats where they are weighted or unknown.

ROUNDING_ERROR = 1e-13  # Relative. Values that are this close count as equal.


def read_counter(tally: Tally, name: str) -> Numbers:
    """Return a tally's counter, or NaN in its shape if the tally was saved before it existed."""
    if name in tally.counts:
        return tally[name]
    return np.full(Tally.empty(table_size(tally))[name].shape, math.nan)


def table_size(tally: Tally) -> int:
    """Return the number of players at the tally's table."""
    return int(tally["player.wins"].shape[1])


def leave_one_out_totals(counts: Numbers) -> Floats:
    """Return the total over all buckets, followed by the total without each bucket in turn."""
    total = counts.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - counts]).astype(float)


def jackknife(values: Floats, non_empty: NDArray[np.bool_], deals: int) -> Statistic:
    """Make a statistic from its value on each row of `leave_one_out_totals`.

    `non_empty` marks the buckets that have any data. Only they say anything about the error.
    """
    value, replicates = float(values[0]), values[1:][non_empty]
    buckets, deviations = len(replicates), np.zeros(BUCKETS)
    if buckets < 2:
        deviations[:] = math.nan
    elif not np.abs(replicates - value).max() <= ROUNDING_ERROR * abs(value):  # NaN enters too.
        scale = math.sqrt((buckets - 1) / buckets)
        deviations[non_empty] = (replicates - replicates.mean()) * scale
    return Statistic(value, deviations, buckets, deals)


def ratio(numerator: Numbers, denominator: Numbers, deals: int) -> Statistic:
    """Divide one total by another, given each of them by bucket."""
    total = float(denominator.sum())
    if not total > 0:
        return UNKNOWN
    with np.errstate(invalid="ignore", divide="ignore"):
        values = leave_one_out_totals(numerator) / leave_one_out_totals(denominator)
    return jackknife(values, denominator > 0, min(deals, math.ceil(total)))


def rate(successes: Numbers, trials: Numbers, deals: int) -> Statistic:
    """Measure a ratio that lies between 0 and 1, so that its bounds do too."""
    return replace(ratio(successes, trials, deals), limits=(0.0, 1.0))


def stratified_difference(
    successes: Numbers, trials: Numbers, all_successes: Numbers, all_trials: Numbers, deals: int
) -> Statistic:
    """Measure how far a rate in some trials is above the rate in the rest, within each stratum.

    Each count is by bucket and stratum. The strata's differences are averaged with Mantel and
    Haenszel's weights, so a stratum that is both likelier to succeed and likelier to be among
    `trials` adds no difference of its own.
    """
    some_won, some, all_won, total = map(
        leave_one_out_totals, (successes, trials, all_successes, all_trials)
    )
    rest_won, rest = all_won - some_won, total - some
    with np.errstate(invalid="ignore", divide="ignore"):
        weights = (some * rest / total).sum(axis=1)
        values = ((some_won * rest - rest_won * some) / total).sum(axis=1) / weights
    if not weights[0] > 0:
        return UNKNOWN
    return replace(jackknife(values, all_trials.sum(axis=1) > 0, deals), limits=(-1.0, 1.0))


def independent_means(means: Floats, variances: Floats, sizes: Numbers) -> list[Statistic]:
    """Make statistics from the means of separate samples that were not kept in buckets.

    Each one's error is put in a position of its own, so nothing cancels when two are subtracted.
    """
    errors = np.diag(np.sqrt(np.maximum(variances, 0) / np.maximum(sizes - 1, 1)))
    return [
        Statistic(float(mean), deviations, buckets=min(int(size), BUCKETS), deals=int(size))
        for mean, deviations, size in zip(means, errors, sizes, strict=True)
    ]


def with_learners(statistic: Statistic, tally: Tally) -> Statistic:
    """Note which learners' games a statistic was made from, unless that is known already."""
    if statistic.learners or not tally.learners:
        return statistic
    return replace(statistic, learners=tally.learners)


def win_rate(tally: Tally, player: int) -> Statistic:
    """Measure one player's share of all games, unfinished ones included."""
    wins = rate(tally["player.wins"][:, player], tally["game.games"], tally.deals)
    return with_learners(wins, tally)


def win_rates(tally: Tally) -> list[Estimate]:
    """Estimate each player's share of all games, unfinished ones included."""
    return [win_rate(tally, player).estimate for player in range(table_size(tally))]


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
