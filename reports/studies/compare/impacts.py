"""Picks, from each group of metrics, the one that a variant moved most, and puts it in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from reports.metrics import METRICS, Metric
from reports.page import Finding
from reports.stats.verdicts import HIGHER, LOWER, SAME, UNDECIDED
from reports.studies.compare.changes import (
    JUDGED_METRICS,
    SKILL,
    UNFINISHED,
    Caveat,
    Change,
    TableKind,
    Variant,
    example_change,
)
from reports.studies.compare.saved import RETUNED
from reports.studies.skill import is_handicapped
from reports.wording import (
    capitalise,
    format_distinctly,
    format_exact_share,
    format_number,
    format_value,
    prose_list,
)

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
        rises = [change for change in self.changes if change.outcome == HIGHER]
        falls = [change for change in self.changes if change.outcome == LOWER]
        return sorted((part for part in (rises, falls) if part), key=total_importance, reverse=True)

    @property
    def reverses(self) -> bool:
        """Whether the metric rises at some tables and falls at others."""
        return len(self.by_direction()) > 1

    @property
    def headline(self) -> str:
        """What changes and where, without figures: "games take longer at all 9 tables"."""
        main, *opposite = self.by_direction()
        text = spaced(direction_phrase(main[0]), self._scope(main))
        return f"{text}, but this reverses {self._scope(opposite[0])}" if opposite else text

    @property
    def finding(self) -> Finding:
        """What changes and where, with an example in figures, and a sentence on any reversal."""
        main, *opposite = self.by_direction()
        shown, extremes = [example_change(part) for part in (main, *opposite)], extremes_of(main)
        text = spaced(direction_phrase(shown[0]), self._scope(main)) + range_phrase(extremes)
        text += f": {example_phrase(shown[0], main)}"
        if opposite:
            where, example = self._scope(opposite[0]), example_phrase(shown[1], opposite[0])
            text += f". This reverses {where}: {example}"
        return finding_on(text + self._rest, [*shown, *extremes])

    @property
    def _rest(self) -> str:
        """Say what holds at the tables where no change is shown to matter, if that is one thing."""
        rest = [change for change in self.changes if not change.matters]
        where = self._scope(rest) if rest else ""
        if " of the " in where:
            where = f"at the other {len(rest)} tables" if len(rest) > 1 else "at the other table"
        outcomes = {change.outcome for change in rest}
        if outcomes == {SAME}:
            return f". {capitalise(where)} any change is too small to matter"
        return f". {capitalise(where)} it is not settled" if outcomes == {UNDECIDED} else ""

    def _scope(self, some: Sequence[Change]) -> str:
        return tables_phrase(kinds_of(some), kinds_of(self.changes))


def finding_on(text: str, changes: Sequence[Change]) -> Finding:
    """Make a finding that cites the grids of the changes which it quotes."""
    metrics = dict.fromkeys(each.metric.name for each in changes if each.metric.name in METRICS)
    return Finding(text, [change.quoted.grid for change in changes], metrics)


def main_impacts(variant: Variant) -> list[Impact]:
    """Find a variant's impacts away from the retuned tables, which get findings of their own."""
    return impacts([change for change in variant.changes if change.table_kind.level != RETUNED])


def impacts(changes: Sequence[Change]) -> list[Impact]:
    """Choose at most one impact from each group of metrics, and put the most important first."""
    by_group: dict[str, list[Impact]] = {}
    for metric in JUDGED_METRICS:
        own = [change for change in changes if change.metric is metric]
        if any(change.matters for change in own):
            by_group.setdefault(metric.group, []).append(Impact(metric, own))
    chosen = [
        max(group, key=lambda impact: (impact.metric.leads_group, impact.importance))
        for group in by_group.values()
    ]
    return sorted(chosen, key=lambda each: (each.metric is not UNFINISHED, -each.importance))


def total_importance(changes: Sequence[Change]) -> float:
    return sum(change.importance for change in changes)


def kinds_of(changes: Sequence[Change]) -> list[TableKind]:
    return list(dict.fromkeys(change.table_kind for change in changes))


def spaced(*parts: str) -> str:
    """Join words with spaces, leaving out any that are empty."""
    return " ".join(part for part in parts if part)


def direction_phrase(change: Change) -> str:
    """Say which way a change that matters went: "games take longer"."""
    rose = change.verdict == HIGHER
    phrase = change.metric.rise_phrase if rose else change.metric.fall_phrase
    if change.metric is not SKILL:
        return phrase
    if is_handicapped(change.tables.after):
        return f"{phrase} against the handicap"
    if is_handicapped(change.tables.before):
        return f"{phrase} (the handicap does not count under these rules)"
    # One who wins less than a fair share is not the strong player under those rules.
    if min(change.before.value, change.after.value) < 0:
        return "a different kind of play is rewarded"
    return phrase


def tables_phrase(some: Sequence[TableKind], played: Sequence[TableKind]) -> str:
    """Name some of the tables played by what they have in common, or else by their number.

    If only one table was played there is nothing to say, and the phrase is empty.
    """
    if len(some) == len(played):
        return {1: "", 2: "at both tables"}.get(len(some), f"at all {len(some)} tables")
    sizes = sorted({kind.size for kind in some})
    levels = list(dict.fromkeys(kind.level for kind in some))
    if sum(kind.size in sizes for kind in played) == len(some):
        return f"at tables of {prose_list(sizes, 'or')}"
    if sum(kind.level in levels for kind in played) == len(some):
        return f"at {prose_list(levels)} tables"
    if len(sizes) * len(levels) == len(some):
        return f"at {prose_list(levels)} tables of {prose_list(sizes, 'or')}"
    return f"at {len(some)} of the {len(played)} tables"


def extremes_of(changes: Sequence[Change]) -> list[Change]:
    """Return the smallest and largest of several relative changes, if all are closely known."""
    errors = [change.relative_difference.standard_error for change in changes]
    if len(changes) < 2 or not all(error < MAX_RELATIVE_ERROR for error in errors):
        return []
    by_size = sorted(changes, key=lambda change: abs(change.relative_difference.value))
    return [by_size[0], by_size[-1]]


def range_phrase(extremes: Sequence[Change]) -> str:
    """Give the range of some relative changes: ", by 20% to 41%"."""
    shares = [format_number(abs(each.relative_difference.value), 0, True) for each in extremes]
    return f", by {' to '.join(dict.fromkeys(shares))}" if shares else ""


def example_phrase(shown: Change, among: Sequence[Change]) -> str:
    """Give one change in figures, and its table unless the sentence has already singled it out."""
    figures, kind = figures_phrase(shown), shown.table_kind
    if len(among) == 1:
        return figures
    # A skill table's players are named, and are not those of its level.
    return f"{figures} at a {f'table of {kind.size}' if shown.stands_for else kind}"


def figures_phrase(change: Change) -> str:
    """Give a change in figures: "34 minutes instead of 24", or "24 minutes either way"."""
    shown = change.quoted
    metric = shown.metric
    old, new = (format_value(each.estimate, metric.is_rate) for each in (shown.before, shown.after))
    if change.matters:
        old, new = format_distinctly(shown.before, shown.after, metric.is_rate)
    figures = f"{new} {metric.unit_words} {'either way' if old == new else f'instead of {old}'}"
    before, after = shown.tables.before.fair_share, shown.tables.after.fair_share
    if before != after and (shown.subject or shown.caveat is Caveat.TEAMS):
        shares = " instead of ".join(map(format_exact_share, (after, before)))
        figures += f" (a fair share is {shares})"
    return f"{shown.subject} wins {figures}" if shown.subject else figures
