"""A statistic with its sampling error, and the interval and p-values that follow from them.

A Statistic keeps each bucket's share of its error and not just the total. Two tables with one seed
put the same deals in the same bucket, so subtracting two Statistics gives a paired difference.
"""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from simulator.engine.recording.counters import BUCKETS

Floats = NDArray[np.float64]

ALPHA = 0.05
# That something never varied, or never differed, means little in fewer deals than this.
ENOUGH_DEALS = 100


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value with its 95% bounds. What is unknown is None, never NaN."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, eq=False, slots=True)  # A large sweep has 40,000.
class Statistic:
    """A measured value and what is known of its error.

    An unknown value is NaN, so that it carries through arithmetic. `estimate` turns it into None.
    """

    value: float
    deviations: Floats  # One for each bucket. Their squares add up to the variance.
    buckets: float  # How many have anything in them: one more than the degrees of freedom.
    deals: int
    limits: tuple[float, float] | None = None  # The possible range of anything made of rates.
    extra_error: float = 0.0  # A standard error that the buckets cannot show.
    best_of: int = 1  # It was picked as the best of this many, which widens its bounds.
    learners: tuple[str, ...] = ()  # The one in each bucket, if it pools the games of several.
    _estimate: Estimate | None = field(default=None, init=False, repr=False)

    @property
    def known(self) -> bool:
        return math.isfinite(self.value)

    @property
    def standard_error(self) -> float:
        return math.sqrt(float(self.deviations @ self.deviations) + self.extra_error**2)

    def scaled(self, factor: float, shift: float = 0.0) -> "Statistic":
        """Return the statistic `factor` × this + `shift`, with its error and limits to match."""
        limits = [limit * factor + shift for limit in self.limits or ()]
        return replace(
            self,
            value=self.value * factor + shift,
            deviations=self.deviations * factor,
            limits=(min(limits), max(limits)) if limits else None,
            extra_error=self.extra_error * abs(factor),
        )

    def __sub__(self, other: "Statistic") -> "Statistic":
        """Return the difference. It is paired, so that the luck which both sides share cancels.

        Different learners share no luck worth the name. Their errors are added instead, which with
        so few buckets gives up to twice the degrees of freedom (Welch's method).
        """
        mine, theirs = self.limits, other.limits
        paired = Statistic(
            value=self.value - other.value,
            deviations=self.deviations - other.deviations,
            buckets=min(self.buckets, other.buckets),
            deals=min(self.deals, other.deals),
            limits=(mine[0] - theirs[1], mine[1] - theirs[0]) if mine and theirs else None,
            extra_error=self.extra_error + other.extra_error,
            best_of=max(self.best_of, other.best_of),
            learners=self.learners or other.learners,
        )
        variance = self.standard_error**2 + other.standard_error**2
        if self.learners == other.learners or not variance > 0:
            return paired
        df = 1 / sum((each.standard_error**2 / variance) ** 2 / each._df for each in (self, other))
        return replace(
            paired, deviations=np.zeros(BUCKETS), extra_error=math.sqrt(variance), buckets=df + 1
        )

    @property
    def estimate(self) -> Estimate:
        """The value with its 95% bounds: Wilson's if it has limits, and otherwise Student's."""
        estimate = self._estimate or self._with_bounds()
        object.__setattr__(self, "_estimate", estimate)  # cached_property cannot use slots.
        return estimate

    def _with_bounds(self) -> Estimate:
        if not self.known:
            return Estimate()
        alpha = ALPHA / self.best_of
        if self.limits:
            floor, ceiling = self.limits
            low, high = (floor + (ceiling - floor) * bound for bound in self._rate_bounds(alpha))
            return Estimate(self.value, min(low, self.value), max(high, self.value))
        if not self._error_is_known:
            return Estimate(self.value)
        margin = t_critical_value(alpha, self._df) * self.standard_error
        return Estimate(self.value, self.value - margin, self.value + margin)

    def p_value(self, null_value: float) -> float:
        """Test, on both sides, the hypothesis that the true value is `null_value`.

        The p-value is below ALPHA exactly when `null_value` is outside the bounds of `estimate`.
        """
        if not self.known or null_value == self.value:
            return 1.0
        if self.limits:
            p_value = self._rate_p_value(self._as_rate(null_value))
        elif not self._error_is_known:
            p_value = 1.0
        elif not self.standard_error:
            p_value = 0.0
        else:
            p_value = t_p_value((self.value - null_value) / self.standard_error, self._df)
        return min(1.0, p_value * self.best_of)

    @property
    def _df(self) -> float:
        return self.buckets - 1

    @property
    def _error_is_known(self) -> bool:
        """Whether the standard error can be trusted. An error of zero takes many deals to show."""
        constant = self.standard_error == 0 and self.deals >= ENOUGH_DEALS
        return self.buckets > 1 and (self.standard_error > 0 or constant)

    def _as_rate(self, value: float) -> float:
        """Rescale a value so that the limits become 0 and 1."""
        floor, ceiling = self.limits or (0, 1)
        return (value - floor) / (ceiling - floor)

    @property
    def _effective_trials(self) -> float:
        """How many independent trials would give this error, or 0 if all deals went alike."""
        if not (self.buckets > 1 and self.standard_error > 0):
            return 0.0
        floor, ceiling = self.limits or (0, 1)
        trial_variance = (self.value - floor) * (ceiling - self.value)
        return trial_variance / self.standard_error**2

    @property
    def _deals_alike(self) -> int:
        """How many deals are known to have gone alike. A single bucket shows no more than one."""
        return self.deals if self.buckets > 1 else 1

    def _rate_bounds(self, alpha: float) -> tuple[float, float]:
        """Return Wilson's score interval on the scale from 0 to 1, for the effective trials."""
        rate, trials = self._as_rate(self.value), self._effective_trials
        if trials <= 0:
            # Every deal went the same way, but this share of deals could go another and be unseen.
            unseen = 1 - (alpha / 2) ** (1 / self._deals_alike)
            return rate * (1 - unseen), rate + (1 - rate) * unseen
        weight = t_critical_value(alpha, self._df) ** 2 / trials
        centre, margin = rate + weight / 2, math.sqrt(weight * rate * (1 - rate) + weight**2 / 4)
        low, high = (centre - margin) / (1 + weight), (centre + margin) / (1 + weight)
        return max(0.0, low), min(1.0, high)

    def _rate_p_value(self, null_rate: float) -> float:
        """Return the p-value of the score test, which is the test that `_rate_bounds` inverts."""
        rate, trials = self._as_rate(self.value), self._effective_trials
        if not 0 < null_rate < 1:
            return 0.0
        if trials <= 0:
            # The largest share of deals that could go the way that they all did, under the null.
            alike = null_rate / rate if null_rate < rate else (1 - null_rate) / (1 - rate)
            return 2 * alike**self._deals_alike
        score = (rate - null_rate) / math.sqrt(null_rate * (1 - null_rate) / trials)
        return t_p_value(score, self._df)


UNKNOWN = Statistic(math.nan, np.full(BUCKETS, math.nan), buckets=0, deals=0)


def t_p_value(t: float, df: float) -> float:
    """Return the chance that Student's t lies further from zero than `t`, on either side."""
    from scipy.special import stdtr  # The terminal views load this module, and must start fast.

    return 2 * float(stdtr(df, -abs(t)))


def t_critical_value(alpha: float, df: float) -> float:
    """Return the distance from zero that Student's t exceeds with chance `alpha`."""
    from scipy.special import stdtrit  # Imported late, as in t_p_value.

    return -float(stdtrit(df, alpha / 2))
