"""Says whether a measured value meets its target, as far as the games can show."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Final, Literal

from reports.metrics import Metric
from reports.stats.statistic import Estimate, Statistic
from reports.targets.wanted import Target, ends_of, metric_named

TargetStatus = Literal["surely", "perhaps", "unknown", "no"]
SURELY: Final = "surely"
PERHAPS: Final = "perhaps"
UNMEASURED: Final = "unknown"
MISSED: Final = "no"
WORST_FIRST: tuple[TargetStatus, ...] = (MISSED, UNMEASURED, PERHAPS, SURELY)

NOT_APPLICABLE, BROKEN, UNLEARNT = "n/a", "broken", "unlearnt"


class TargetRow(Target):
    """One target at one table, for the JSON."""

    estimate: Statistic
    meets: TargetStatus


@dataclass(frozen=True)
class Judgement:
    """How one table does against one target."""

    target: Target
    metric: Metric
    value: Statistic
    left_out: str  # Why the value would mislead, if it would. It then meets and misses nothing.

    @property
    def status(self) -> TargetStatus:
        return UNMEASURED if self.left_out else target_status(self.value.estimate, self.target)

    @property
    def row(self) -> TargetRow:
        return TargetRow(**self.target, estimate=self.value, meets=self.status)


def overall_status(judgements: Iterable[Judgement]) -> TargetStatus:
    """Say whether a table meets all of the targets, which is its worst status on any of them."""
    return worst_status(each.status for each in judgements)


def worst_status(statuses: Iterable[TargetStatus]) -> TargetStatus:
    return min(statuses, key=WORST_FIRST.index, default=SURELY)


def reason_unjudged(judgements: Iterable[Judgement]) -> str:
    """Say why some target cannot be judged at a table, or return nothing if all can."""
    return max((each.left_out for each in judgements), default="")


def target_status(estimate: Estimate, target: Target) -> TargetStatus:
    """Say whether an estimate's interval is inside a target, outside it or across one end."""
    if estimate.value is None:
        return UNMEASURED
    if estimate.low is None or estimate.high is None:
        return PERHAPS
    least, most = ends_of(target)
    if estimate.high < least or estimate.low > most:
        return MISSED
    return SURELY if least <= estimate.low and estimate.high <= most else PERHAPS


def overhang(estimate: Estimate, target: Target) -> float:
    """Measure how far an estimate's interval reaches outside a target: 0 if it surely meets it.

    The unit is the smallest change in the metric that matters, so that targets can be compared.
    """
    if estimate.value is None:
        return math.inf
    low = estimate.value if estimate.low is None else estimate.low
    high = estimate.value if estimate.high is None else estimate.high
    (least, most), band = ends_of(target), metric_named(target["metric"]).band
    below = (least - low) / band.half_width(least) if low < least else 0.0
    above = (high - most) / band.half_width(most) if high > most else 0.0
    return max(below, above)
