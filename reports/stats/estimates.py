"""From counts in buckets to estimates with intervals, by one mechanism: the jackknife.

A statistic is worked out again without each bucket of deals in turn, and how far that moves it
gives its error. The moves are kept, so subtracting two statistics pairs them deal by deal.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reports.page import Estimate
from reports.stats import student
from simulator.results.tallies import BUCKETS, LENGTH_EDGES, Tally

Floats = NDArray[np.float64]
Numbers = NDArray[Any]

ALPHA = 0.05
# That something never varied, or never differed, means little in fewer deals than this.
ENOUGH_DEALS = 100
# A quantile has bounds once this many deals lie on each side of it.
DEALS_BEYOND_QUANTILE = 5


@dataclass(frozen=True, eq=False)
class Statistic:
    """A statistic and what is known of its error. NaN stands for unknown, in here only."""

    value: float
    deviations: Floats  # one for each bucket; their squares add up to the variance
    buckets: int  # those with anything in them
    deals: int
    limits: tuple[float, float] | None = None  # a rate, or anything made of rates, has these
    slack: float = 0.0  # a standard error that the buckets cannot show
    picks: int = 1  # it was chosen as the best of this many, so its bounds are wider

    @property
    def known(self) -> bool:
        return math.isfinite(self.value)

    @cached_property
    def error(self) -> float:
        return math.sqrt(float(self.deviations @ self.deviations) + self.slack**2)

    def scaled(self, factor: float, shift: float = 0.0) -> "Statistic":
        ends = [limit * factor + shift for limit in self.limits or ()]
        return replace(
            self,
            value=self.value * factor + shift,
            deviations=self.deviations * factor,
            limits=(min(ends), max(ends)) if ends else None,
            slack=self.slack * abs(factor),
        )

    def __sub__(self, other: "Statistic") -> "Statistic":
        mine, theirs = self.limits, other.limits
        return Statistic(
            self.value - other.value,
            self.deviations - other.deviations,
            min(self.buckets, other.buckets),
            min(self.deals, other.deals),
            (mine[0] - theirs[1], mine[1] - theirs[0]) if mine and theirs else None,
            self.slack + other.slack,
            max(self.picks, other.picks),
        )

    @cached_property
    def estimate(self) -> Estimate:
        if not self.known:
            return Estimate()
        risk = ALPHA / self.picks
        if self.limits:
            floor, ceiling = self.limits
            low, high = (floor + (ceiling - floor) * end for end in self._rate_bounds(risk))
            return Estimate(self.value, min(low, self.value), max(high, self.value))
        if not self._has_error:
            return Estimate(self.value)
        reach = student.critical(risk, self.buckets - 1) * self.error
        return Estimate(self.value, self.value - reach, self.value + reach)

    def p_value(self, supposed: float) -> float:
        """Two-sided, and below 0.05 exactly when the supposed value is outside the bounds."""
        if not self.known or supposed == self.value:
            return 1.0
        if self.limits:
            chance = self._rate_p_value(self._as_rate(supposed))
        elif not self._has_error:
            chance = 1.0
        else:
            gap = self.value - supposed
            chance = student.tails(gap / self.error, self.buckets - 1) if self.error else 0.0
        return min(1.0, chance * self.picks)

    @property
    def _has_error(self) -> bool:
        steady = self.error == 0 and self.deals >= ENOUGH_DEALS
        return self.buckets > 1 and (self.error > 0 or steady)

    def _as_rate(self, value: float) -> float:
        floor, ceiling = self.limits or (0, 1)
        return (value - floor) / (ceiling - floor)

    @property
    def _trials(self) -> float:
        """How many independent trials would give this error; 0 if no deal differed from another."""
        floor, ceiling = self.limits or (0, 1)
        spread = (self.value - floor) * (ceiling - self.value)
        return spread / self.error**2 if self.buckets > 1 and self.error > 0 else 0.0

    @property
    def _like_deals(self) -> int:
        return self.deals if self.buckets > 1 else 1

    def _rate_bounds(self, risk: float) -> tuple[float, float]:
        rate, trials = self._as_rate(self.value), self._trials
        if trials <= 0:
            # Every deal went the same way, but this share of deals could go another and be unseen.
            unseen = 1 - (risk / 2) ** (1 / self._like_deals)
            return rate * (1 - unseen), rate + (1 - rate) * unseen
        pull = student.critical(risk, self.buckets - 1) ** 2 / trials
        centre, reach = rate + pull / 2, math.sqrt(pull * rate * (1 - rate) + pull**2 / 4)
        return max(0.0, (centre - reach) / (1 + pull)), min(1.0, (centre + reach) / (1 + pull))

    def _rate_p_value(self, supposed: float) -> float:
        rate, trials = self._as_rate(self.value), self._trials
        if not 0 < supposed < 1:
            return 0.0
        if trials <= 0:
            usual = supposed / rate if supposed < rate else (1 - supposed) / (1 - rate)
            return 2 * usual**self._like_deals
        score = (rate - supposed) / math.sqrt(supposed * (1 - supposed) / trials)
        return student.tails(score, self.buckets - 1)


UNKNOWN = Statistic(math.nan, np.full(BUCKETS, math.nan), 0, 0)


def count(tally: Tally, name: str) -> Numbers:
    """A counter, or NaN in its shape if the tally was saved before it existed."""
    if name in tally.counts:
        return tally[name]
    return np.full(Tally.empty(seats(tally))[name].shape, math.nan)


def seats(tally: Tally) -> int:
    return int(tally["player.wins"].shape[1])


def leaving_out(counts: Numbers) -> Floats:
    """The total over all buckets, followed by the total without each bucket in turn."""
    total = counts.sum(axis=0, keepdims=True)
    return np.concatenate([total, total - counts]).astype(float)


def jackknife(values: Floats, used: NDArray[np.bool_], deals: int) -> Statistic:
    """Measure a statistic from its values on each row of `leaving_out`."""
    value, others = float(values[0]), values[1:][used]
    buckets, deviations = len(others), np.zeros(BUCKETS)
    if buckets < 2:
        deviations[:] = math.nan
    elif not np.abs(others - value).max() <= 1e-13 * abs(value):  # Less is rounding error.
        deviations[used] = (others - others.mean()) * math.sqrt((buckets - 1) / buckets)
    return Statistic(value, deviations, buckets, deals)


def ratio(top: Numbers, bottom: Numbers, deals: int) -> Statistic:
    """One total over another, each given by bucket."""
    total = float(bottom.sum())
    if not total > 0:
        return UNKNOWN
    with np.errstate(invalid="ignore", divide="ignore"):
        values = leaving_out(top) / leaving_out(bottom)
    return jackknife(values, bottom > 0, min(deals, math.ceil(total)))


def rate(successes: Numbers, trials: Numbers, deals: int) -> Statistic:
    return replace(ratio(successes, trials, deals), limits=(0.0, 1.0))


def independent(means: Floats, variances: Floats, samples: Numbers) -> list[Statistic]:
    """Means of separate samples that were not kept in buckets: each has an error all its own."""
    errors = np.diag(np.sqrt(np.maximum(variances, 0) / np.maximum(samples - 1, 1)))
    return [
        Statistic(float(mean), error, min(int(size), BUCKETS), int(size))
        for mean, error, size in zip(means, errors, samples, strict=True)
    ]


def win_rate(tally: Tally, player: int) -> Statistic:
    return rate(tally["player.wins"][:, player], tally["game.games"], tally.deals)


def win_rates(tally: Tally) -> list[Estimate]:
    """Each player's share of all games, unfinished ones included."""
    return [win_rate(tally, player).estimate for player in range(seats(tally))]


def length_quantile(tally: Tally, share: float) -> Statistic:
    """The number of turns within which this share of games end.

    Leaving out a bucket moves a quantile in jerks, which makes its jackknife erratic. So the share
    of games below the quantile is jackknifed instead, and turned into turns by the local slope.
    """
    lengths = count(tally, "lengths.game_turns")
    if not lengths.sum() > 0:
        return UNKNOWN
    histogram = lengths.sum(axis=0)
    value = interpolated(histogram, share)
    if tally.deals * min(share, 1 - share) < DEALS_BEYOND_QUANTILE - 1e-9:
        return replace(UNKNOWN, value=value)
    part_below = np.clip((value + 0.5 - LENGTH_EDGES[:-1]) / np.diff(LENGTH_EDGES), 0, 1)
    below = ratio(lengths @ part_below, lengths.sum(axis=1), tally.deals)
    reach = 2 * math.sqrt(share * (1 - share) / tally.deals)
    rise = interpolated(histogram, share + reach) - interpolated(histogram, share - reach)
    return replace(below.scaled(-rise / (2 * reach)), value=value)


def interpolated(histogram: Numbers, share: float) -> float:
    """A quantile, with a length of k turns spread evenly from k − ½ to k + ½."""
    running, filled = histogram.cumsum(), np.flatnonzero(histogram)
    wanted = share * running[-1]
    found = int(np.searchsorted(running, wanted))
    through = 1 - (running[found] - wanted) / histogram[found]
    start, end = LENGTH_EDGES[found], LENGTH_EDGES[found + 1]
    shortest, longest = LENGTH_EDGES[filled[0]], LENGTH_EDGES[filled[-1] + 1] - 1
    return float(min(max(start - 0.5 + through * (end - start), shortest), longest))
