"""Says whether a measured value meets its target, as far as the games can show."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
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
    in_doubt: int = 1  # The judgements that share its chance of an error: see `judged_together`.

    @cached_property
    def bounds(self) -> Estimate:
        """The interval that it is judged by. It has no value if it is left out."""
        widened = replace(self.value, best_of=self.value.best_of * self.in_doubt)
        return Estimate() if self.left_out else widened.estimate

    @property
    def status(self) -> TargetStatus:
        return target_status(self.bounds, self.target)

    @property
    def row(self) -> TargetRow:
        return TargetRow(**self.target, estimate=self.value, meets=self.status)


def judged_together(tables: Sequence[Sequence[Judgement]]) -> list[list[Judgement]]:
    """Apply Holm's correction to the judgements of some tables, from which one may be picked.

    Of many tables that only just miss a target, one would otherwise pass by luck. The intervals are
    widened for all the judgements, and then for only those that this leaves in doubt, and so on.
    """
    in_doubt = sum(map(len, tables))
    while True:
        judged = [[replace(each, in_doubt=max(in_doubt, 1)) for each in own] for own in tables]
        left = sum(each.status == PERHAPS for own in judged for each in own)
        if left == in_doubt:
            return judged
        in_doubt = left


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
