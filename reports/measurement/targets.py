"""What --want asks of a metric, and whether a figure meets it, as far as the games can show."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final, Literal, NotRequired, TypedDict

from reports.measurement.figures import Case, Figure, Measurement
from reports.measurement.metrics import Metric, overrun_metric
from reports.measurement.players import metric_named
from reports.stats.statistic import Estimate, Statistic

# The figures that can fall below zero.
SIGNED = ("starter_edge_round", "starter_edge_game", "starting_advantage", "skill", "final_score")


class Target(TypedDict):
    """One --want. An open end is None."""

    metric: str  # "minutes", or with a player's place at the table, "1.wins".
    low: float | None
    high: float | None
    label: NotRequired[str]  # That player's, if they have one.
    players: NotRequired[int]  # The table size that it is for, in a design that has several.


def metric_of(target: Target) -> Metric:
    """Look up what a target names, calling a player by any label."""
    return metric_named(target["metric"], target.get("label", ""))


def possible_range(metric: Metric) -> tuple[float, float]:
    """Return the least and the most that a metric can be, whatever the rules."""
    most = 1.0 if metric.is_rate else math.inf
    return -most if metric.name.rpartition(".")[2] in SIGNED else 0.0, most


def sizes_in(targets: Iterable[Target]) -> list[int]:
    """List the table sizes that some targets name. There are none unless there are several."""
    return sorted({target["players"] for target in targets if "players" in target})


def as_wanted(targets: Iterable[Target]) -> list[Target]:
    """List targets as they were asked for: once each, and not once for each table size."""
    targets = list(targets)
    first = [each.copy() for each in targets if each.get("players") == targets[0].get("players")]
    for target in first:
        target.pop("players", None)
    return first


def wants_skill(targets: Iterable[Target]) -> bool:
    return any(target["metric"] == "skill" for target in targets)


def time_limit(targets: Iterable[Target]) -> float | None:
    """Return the most minutes that are wanted of an average or a median game, if any are."""
    timed = (each for each in targets if each["metric"] in ("minutes", "median_minutes"))
    return min((each["high"] for each in timed if each["high"] is not None), default=None)


def overrun_metrics(targets: Iterable[Target]) -> list[Metric]:
    """Declare the games that take longer than is wanted of a usual one, if that is limited."""
    limit = time_limit(targets)
    return [] if limit is None else [overrun_metric(limit)]


def given_ends(target: Target) -> list[float]:
    return [end for end in (target["low"], target["high"]) if end is not None]


def ends_of(target: Target) -> tuple[float, float]:
    """Return the least and the most that a target allows. An open end is infinite."""
    low, high = target["low"], target["high"]
    return -math.inf if low is None else low, math.inf if high is None else high


TargetStatus = Literal["surely", "perhaps", "unknown", "no"]
SURELY: Final = "surely"
PERHAPS: Final = "perhaps"
UNMEASURED: Final = "unknown"
MISSED: Final = "no"
WORST_FIRST: tuple[TargetStatus, ...] = (MISSED, UNMEASURED, PERHAPS, SURELY)


class TargetRow(Target):
    """One target in one case, for the JSON."""

    estimate: Statistic
    meets: TargetStatus
    caveat: str | None


@dataclass(frozen=True)
class Judgement(Figure):
    """A figure set against a target. One that has a caveat meets and misses nothing."""

    target: Target
    in_doubt: int = 1  # The judgements that share its chance of an error: see `judged_together`.

    @cached_property
    def bounds(self) -> Estimate:
        """The interval that it is judged by."""
        return replace(self.sound, best_of=self.statistic.best_of * self.in_doubt).estimate

    @property
    def status(self) -> TargetStatus:
        return target_status(self.bounds, self.target)

    @property
    def row(self) -> TargetRow:
        caveat = self.caveat.value if self.caveat else None
        return TargetRow(**self.target, estimate=self.statistic, meets=self.status, caveat=caveat)

    def columns(self) -> dict[str, object]:
        return super().columns() | self.row


def judge_alone(case: Case, targets: Iterable[Target]) -> list[Judgement]:
    """Judge one case against each target for its size, with no allowance for others."""
    size = case.lineup.size
    own = (target for target in targets if target.get("players", size) == size)
    figures = ((case.figure(metric_of(target)), target) for target in own)
    return [
        Judgement(case, each.metric, each.statistic, each.caveat, target)
        for each, target in figures
    ]


def judge(cases: Iterable[Case], targets: Sequence[Target]) -> Measurement[Judgement]:
    """Judge some cases, from which one may be picked."""
    alone = [each for case in cases for each in judge_alone(case, targets)]
    return Measurement.of(judged_together(alone))


def judged_together(alone: Sequence[Judgement]) -> list[Judgement]:
    """Apply Holm's correction, since of many that only just miss a target one would pass by luck.

    The intervals are widened for all the judgements, and then for only those that this leaves in
    doubt, and so on.
    """
    in_doubt = len(alone)
    while True:
        judged = [replace(each, in_doubt=max(in_doubt, 1)) for each in alone]
        left = sum(each.status == PERHAPS for each in judged)
        if left == in_doubt:
            return judged
        in_doubt = left


def overall_status(judgements: Iterable[Judgement]) -> TargetStatus:
    """Say whether a table meets all of the targets, which is its worst status on any of them."""
    return worst_status(each.status for each in judgements)


def worst_status(statuses: Iterable[TargetStatus]) -> TargetStatus:
    return min(statuses, key=WORST_FIRST.index, default=SURELY)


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
