"""Finds what a design's answer changes besides the things that were asked of it."""

from typing import NamedTuple

from reports.metrics import GROW_WITH_ROUNDS, METRICS, Metric
from reports.page import Finding
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import HIGHER, LOWER, change_claim, verdicts
from reports.studies.design.blocks import EVERY_METRIC, WINS
from reports.studies.design.candidates import Candidate, Design
from reports.targets.phrases import with_unit
from reports.targets.wanted import in_sentence, metric_named, value_named
from reports.wording import estimate_cell

MOST_NAMED = 4
LENGTH, PLAYERS, SKILL = (metric_named(name).group for name in ("minutes", "1.wins", "skill"))


class SideEffect(NamedTuple):
    metric: Metric
    before: Statistic
    after: Statistic

    @property
    def size(self) -> float:
        return self.metric.band.change_size(self.before.value, self.after.value)

    @property
    def phrase(self) -> str:
        """Give its figures as the grids do: "shut-outs from 12.1% to 75.0%"."""
        metric = self.metric
        before, after = (
            estimate_cell(each.estimate, metric.is_rate).text for each in (self.before, self.after)
        )
        return f"{in_sentence(metric.label)} from {before} to {with_unit(after, metric)}"


def side_effect_findings(design: Design, candidate: Candidate) -> list[Finding]:
    """Name the largest unasked changes from the baseline, at most one from each group."""
    if not design.baseline or not candidate.changes:
        return []
    largest: dict[str, SideEffect] = {}
    for each in sorted(side_effects(design, design.baseline, candidate), key=lambda e: -e.size):
        largest.setdefault(each.metric.group, each)
    if not (named := list(largest.values())[:MOST_NAMED]):
        return []
    text = (
        f"With {candidate.name}, other things change by enough to matter. The largest: "
        f"{'; '.join(each.phrase for each in named)}. To hold one back, give a target for it."
    )
    names = [each.metric.name for each in named if each.metric.name in METRICS]
    return [Finding(text, [EVERY_METRIC, WINS], names)]


def side_effects(design: Design, baseline: Candidate, candidate: Candidate) -> list[SideEffect]:
    """List every unasked change that is shown to matter."""
    measured = [
        SideEffect(metric, value_at(baseline, metric), value_at(candidate, metric))
        for metric in unasked_metrics(design, baseline, candidate)
    ]
    known = [each for each in measured if each.before.known and each.after.known]
    judged = verdicts([change_claim(each.before, each.after, each.metric.band) for each in known])
    return [each for each, verdict in zip(known, judged, strict=True) if verdict in (HIGHER, LOWER)]


def unasked_metrics(design: Design, baseline: Candidate, candidate: Candidate) -> list[Metric]:
    """List the metrics that are not wanted, and whose change would not merely follow from those."""
    wanted = [metric_named(target["metric"]) for target in design.targets]
    names = {metric.name for metric in wanted} | {metric.restates for metric in wanted}
    groups = {metric.group for metric in wanted} & {LENGTH, PLAYERS}
    if candidate.table_changes:  # The strong player's wins then measure more than the rules.
        groups.add(SKILL)
    rounds = METRICS["rounds_per_game"]
    if SideEffect(rounds, *(each.metrics[rounds.name] for each in (baseline, candidate))).size > 1:
        names |= set(GROW_WITH_ROUNDS)
    if baseline.table.teams == candidate.table.teams:
        wins = [metric_named(f"{n}.wins") for n, _ in enumerate(baseline.table.players, 1)]
        metrics = [*wins, *(each for each in METRICS.values() if not each.restates)]
    else:  # A fair share differs, so the starter's edges stand in for the starter's wins.
        restated = {each.restates for each in METRICS.values()}
        metrics = [each for each in METRICS.values() if each.name not in restated]
    return [each for each in metrics if each.name not in names and each.group not in groups]


def value_at(candidate: Candidate, metric: Metric) -> Statistic:
    """Return a metric's value, which is unknown where it would mislead."""
    if candidate.left_out(metric):
        return UNKNOWN
    return value_named(metric.name, candidate.table, candidate.metrics)
