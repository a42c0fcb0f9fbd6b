"""Says how large a variant's impacts are once strategies are tuned afresh for each set of rules."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from reports.page import Finding
from reports.stats.verdicts import SAME, shown_signs
from reports.studies.compare.changes import SKILL, Change, Variant
from reports.studies.compare.impacts import Impact, impacts
from reports.studies.compare.saved import CUSTOM, RETUNED, SKILLED
from reports.wording import estimate_cell

LEAD = "among players tuned afresh for each set of rules"
SIMILAR = 0.75  # Two effects are much the same if the smaller is at least this share of the larger.


class RetuneOutcome(StrEnum):
    """What retuning does to an effect, with the most surprising first."""

    REVERSES = "reverses"
    VANISHES = "is too small to matter"
    SHRINKS = "is smaller"
    GROWS = "is larger"
    UNSETTLED = "is not settled"
    HOLDS = "is much the same"


class Check(NamedTuple):
    """A change that matters, and the same one at the retuned table of its size."""

    original: Change
    retuned: Change

    @property
    def outcome(self) -> RetuneOutcome:
        old, new = self.original.difference, self.retuned.difference
        if self.retuned.verdict == SAME:
            return RetuneOutcome.VANISHES
        kept = new.value / old.value
        if self.retuned.matters and kept < 0:
            return RetuneOutcome.REVERSES
        if SIMILAR <= kept <= 1 / SIMILAR:
            return RetuneOutcome.HOLDS if self.retuned.matters else RetuneOutcome.UNSETTLED
        if shown_signs([new - old]) == [0] or kept < 0:
            return RetuneOutcome.UNSETTLED
        return RetuneOutcome.SHRINKS if kept < 1 else RetuneOutcome.GROWS

    @property
    def rank(self) -> int:
        return list(RetuneOutcome).index(self.outcome)


def retuning_findings(variant: Variant, main: Sequence[Impact]) -> list[Finding]:
    """Give the size of each main impact after retuning, from the one that it alters most.

    An impact that only the retuned tables show comes second. There are no findings if no retuned
    tables were played.
    """
    retuned = [change for change in variant.changes if change.table_kind.level == RETUNED]
    if not retuned:
        return []
    by_impact = [checks for impact in main if (checks := checks_of(impact, retuned))]
    worst = [min(checks, key=lambda check: check.rank) for checks in by_impact]
    found = [check_finding(check) for check in sorted(worst, key=lambda check: check.rank)]
    known_groups = {impact.metric.group for impact in main}
    new = [each.finding for each in impacts(retuned) if each.metric.group not in known_groups]
    found[1:1] = [Finding(f"{LEAD}, {each}", each.grids, each.metrics) for each in new[:1]]
    return found or [Finding(f"{LEAD}, no further change is shown")]


def checks_of(impact: Impact, retuned: Sequence[Change]) -> list[Check]:
    """Pair each change that retuning puts to the test with the retuned one at its table size.

    Skill among the players given with --play is measured against other opponents than retuned skill
    is, so the two cannot be compared.
    """
    levels = (SKILLED,) if impact.metric is SKILL else (SKILLED, CUSTOM)
    by_size = {
        change.table_kind.size: change
        for change in retuned
        if change.metric is impact.metric and change.telling
    }
    return [
        Check(change, by_size[change.table_kind.size])
        for change in impact.changes
        if change.matters
        and change.table_kind.level in levels
        and change.table_kind.size in by_size
    ]


def check_finding(check: Check) -> Finding:
    """Give an effect's size with retuning and without."""
    metric, kind = check.original.metric, check.original.table_kind
    old, new = (
        estimate_cell(change.difference.estimate, metric.is_rate, signed=True).text.rstrip("%")
        for change in check
    )
    unit = "percentage points" if metric.is_rate else metric.unit
    others = "skilled players" if kind.level == SKILLED else "the players that you named"
    text = (
        f'{LEAD}, the effect on "{metric.label}" {check.outcome} at a table of {kind.size}: '
        f"{new} {unit}, against {old} among {others}"
    )
    return Finding(text, [change.grid for change in check], [metric.name])
