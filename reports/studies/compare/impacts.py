"""Picks, from each group of metrics, the one that a variant moved most, and puts it in words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reports.metrics import METRICS, Metric
from reports.stats.verdicts import HIGHER, LOWER, SAME, UNDECIDED
from reports.studies.cautions import too_many_stalls
from reports.studies.compare.changes import (
    JUDGED_METRICS,
    Change,
    TableKind,
    Variant,
    example_table_kind,
)
from reports.studies.compare.saved import RETUNED
from reports.wording import format_distinctly, prose_list

WIN_RATE_GROUPS = ("Fairness", "Skill")  # The groups whose metrics are made of win rates.
MAX_RELATIVE_ERROR = 0.025  # A change is given as a percentage only if known this closely.


@dataclass(frozen=True)
class Impact:
    """How a variant changes one metric, over several kinds of table.

    It can be put in words only if at least one of its changes matters.
    """

    metric: Metric
    changes: list[Change]

    @property
    def importance(self) -> float:
        """The mean over all tables, so that a widespread impact outranks a local one."""
        return total_importance(self.changes) / len(self.changes)

    def by_direction(self) -> list[list[Change]]:
        """Split the changes that matter into rises and falls, with the more important first."""
        rises = [change for change in self.changes if change.verdict == HIGHER]
        falls = [change for change in self.changes if change.verdict == LOWER]
        return sorted((part for part in (rises, falls) if part), key=total_importance, reverse=True)

    @property
    def reverses(self) -> bool:
        """Whether the metric rises at some tables and falls at others."""
        return len(self.by_direction()) > 1

    @property
    def headline(self) -> str:
        """What changes and where, without figures: "games take longer (at all 9 tables)"."""
        main, *opposite = self.by_direction()
        text = direction_phrase(main[0]) + in_brackets(self._scope(main))
        return f"{text}, but this reverses {self._scope(opposite[0])}" if opposite else text

    @property
    def sentence(self) -> str:
        """What changes and where, with an example in figures for each direction."""
        main, *opposite = self.by_direction()
        what, where, example = direction_phrase(main[0]), self._scope(main), self._example(main)
        if not opposite:
            return f"{what}{in_brackets(where + relative_change_phrase(main))}: {example}"
        return (
            f"{what} {where} ({example}), but this reverses {self._scope(opposite[0])} "
            f"({self._example(opposite[0])})"
        )

    def _scope(self, some: Sequence[Change]) -> str:
        """Name the tables of some of the changes, adding "only" if all the rest are SAME."""
        text = tables_phrase(kinds_of(some), kinds_of(self.changes))
        other_verdicts = {change.verdict for change in self.changes if change not in some}
        is_bare_count = " of the " in text  # "at 2 of the 9 tables" says "only" already.
        return f"{text} only" if other_verdicts == {SAME} and not is_bare_count else text

    def _example(self, some: Sequence[Change]) -> str:
        """Give the figures of the change at the example table, or else of a middling one."""
        kind = example_table_kind(kinds_of(self.changes))
        middling = sorted(some, key=lambda change: change.importance)[(len(some) - 1) // 2]
        shown = next((change for change in some if change.table_kind == kind), middling)
        figures = figures_phrase(shown)
        return f"{figures} at a {shown.table_kind}" if len(some) > 1 else figures


def main_impacts(variant: Variant) -> list[Impact]:
    """Find a variant's impacts away from the retuned tables, which get a finding of their own."""
    return impacts([change for change in variant.changes if change.table_kind.level != RETUNED])


def impacts(changes: Sequence[Change]) -> list[Impact]:
    """Choose at most one impact from each group of metrics, and put the most important first."""
    trusted = without_confounded(changes)
    by_group: dict[str, list[Impact]] = {}
    for metric in JUDGED_METRICS:
        own = [change for change in trusted if change.metric is metric]
        if any(change.matters for change in own):
            by_group.setdefault(metric.group, []).append(Impact(metric, own))
    chosen = [
        max(group, key=lambda impact: (impact.metric.leads_group, impact.importance))
        for group in by_group.values()
    ]
    return sorted(chosen, key=lambda impact: -impact.importance)


def without_confounded(changes: Sequence[Change]) -> list[Change]:
    """Turn to UNDECIDED each verdict that a change in stalls at its table could explain."""
    stall_changes = {
        change.table_kind: change
        for change in changes
        if change.metric is METRICS["unfinished"] and change.matters
    }
    return [
        replace(change, verdict=UNDECIDED)
        if confounded_by_stalls(change, stall_changes.get(change.table_kind))
        else change
        for change in changes
    ]


def confounded_by_stalls(change: Change, stall_change: Change | None) -> bool:
    """Say whether a change may be no more than a side effect of the change in stalls.

    Any change in stalls moves every win rate. Where many games stall, it moves every metric.
    """
    if stall_change is None or stall_change is change:
        return False
    most_stalls = max(stall_change.before.value, stall_change.after.value)
    return too_many_stalls(most_stalls) or change.metric.group in WIN_RATE_GROUPS


def total_importance(changes: Sequence[Change]) -> float:
    return sum(change.importance for change in changes)


def kinds_of(changes: Sequence[Change]) -> list[TableKind]:
    return [change.table_kind for change in changes]


def in_brackets(text: str) -> str:
    return f" ({text})" if text else ""


def direction_phrase(change: Change) -> str:
    """Say which way a change that matters went: "games take longer"."""
    return change.metric.rise_phrase if change.verdict == HIGHER else change.metric.fall_phrase


def tables_phrase(some: Sequence[TableKind], played: Sequence[TableKind]) -> str:
    """Name some of the tables played by what they have in common, or else by their number.

    If only one table was played there is nothing to say, and the phrase is empty.
    """
    if len(some) == len(played):
        return {1: "", 2: "at both tables"}.get(len(some), f"at all {len(some)} tables")
    sizes = sorted({kind.size for kind in some})
    levels = list(dict.fromkeys(kind.level for kind in some))
    if sum(kind.size in sizes for kind in played) == len(some):
        return f"with {prose_list(sizes, 'or')} players"
    if sum(kind.level in levels for kind in played) == len(some):
        return f"at {prose_list(levels)} tables"
    if len(sizes) * len(levels) == len(some):
        return f"at {prose_list(levels)} tables of {prose_list(sizes, 'or')}"
    return f"at {len(some)} of the {len(played)} tables"


def relative_change_phrase(changes: Sequence[Change]) -> str:
    """Give the range of the relative changes over several tables: ", by 20% to 41%".

    It is left out for a rate, where it could be taken for percentage points.
    """
    if len(changes) < 2 or changes[0].metric.is_rate:
        return ""
    if not all(
        change.difference.standard_error < MAX_RELATIVE_ERROR * change.before.value
        for change in changes
    ):
        return ""
    shares = [abs(change.difference.value / change.before.value) for change in changes]
    two_digits = [float(f"{share:.2g}") for share in (min(shares), max(shares))]
    return f", by {' to '.join(dict.fromkeys(f'{share:,.0%}' for share in two_digits))}"


def figures_phrase(change: Change) -> str:
    """Give a change in figures: "34 minutes instead of 24"."""
    metric = change.metric
    if metric is METRICS["skill"]:
        # A win rate is easier to picture than the metric, so the rescaling is undone.
        fair = 1 / change.table_kind.size
        before, after = change.before.scaled(1 - fair, fair), change.after.scaled(1 - fair, fair)
        old, new = format_distinctly(before, after, percent=True)
        return f"a strong player wins {new} of games instead of {old}"
    old, new = format_distinctly(change.before, change.after, metric.is_rate)
    return f"{new} {metric.unit_words} instead of {old}"
