"""A variant's effects: for each group of metrics the one that moved most, in words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reports.metrics import METRICS, Metric
from reports.page import Estimate
from reports.stats.estimates import Statistic
from reports.stats.verdicts import HIGHER, LOWER, SAME, UNDECIDED
from reports.studies.common import MOSTLY_FINISHED
from reports.studies.compare.changes import JUDGED, RETUNED, Change, Place, Variant, usual_place
from reports.wording import PROSE_DIGITS, figure, prose_list


@dataclass(frozen=True)
class Effect:
    """One metric's changes, of which at least one matters."""

    metric: Metric
    changes: list[Change]

    @property
    def size(self) -> float:
        """The mean over all tables, so that a widespread effect outranks a local one."""
        return total_size(self.changes) / len(self.changes)

    def directions(self) -> list[list[Change]]:
        """The changes that matter, split by direction, the larger first."""
        split = [[c for c in self.changes if c.verdict == verdict] for verdict in (HIGHER, LOWER)]
        return sorted((part for part in split if part), key=total_size, reverse=True)

    @property
    def reverses(self) -> bool:
        return len(self.directions()) > 1

    @property
    def headline(self) -> str:
        main, *opposite = self.directions()
        said = phrase(main[0]) + bracketed(scope(main, self.changes))
        return f"{said}, but this reverses {scope(opposite[0], self.changes)}" if opposite else said

    @property
    def sentence(self) -> str:
        main, *opposite = self.directions()
        at, numbers = scope(main, self.changes), example(main, self.changes)
        if not opposite:
            return f"{phrase(main[0])}{bracketed(at + extent(main))}: {numbers}"
        return (
            f"{phrase(main[0])} {at} ({numbers}), but this reverses "
            f"{scope(opposite[0], self.changes)} ({example(opposite[0], self.changes)})"
        )


def bracketed(text: str) -> str:
    return f" ({text})" if text else ""


def total_size(changes: Sequence[Change]) -> float:
    return sum(change.size for change in changes)


def effects(changes: Sequence[Change]) -> list[Effect]:
    """At most one for each group of metrics, the largest first."""
    stalls = {c.place: c for c in changes if c.metric.name == "unfinished" and c.matters}
    groups: dict[str, list[Effect]] = {}
    for metric in JUDGED:
        own = [
            replace(change, verdict=UNDECIDED) if muddied(change, stalls) else change
            for change in changes
            if change.metric is metric
        ]
        if any(change.matters for change in own):
            groups.setdefault(metric.group, []).append(Effect(metric, own))
    chosen = [max(group, key=lambda e: (e.metric.leads, e.size)) for group in groups.values()]
    return sorted(chosen, key=lambda effect: -effect.size)


def muddied(change: Change, stalls: dict[Place, Change]) -> bool:
    """Any change in stalls moves every win rate, and where many games stall it moves everything."""
    stalled = stalls.get(change.place, change)
    if stalled is change:
        return False
    many = max(stalled.before.value, stalled.after.value) > 1 - MOSTLY_FINISHED
    return many or change.metric.group in ("Fairness", "Skill")


def main_effects(variant: Variant) -> list[Effect]:
    return effects([change for change in variant.changes if change.place.level != RETUNED])


def phrase(change: Change) -> str:
    return change.metric.higher if change.verdict == HIGHER else change.metric.lower


def where(some: Sequence[Place], everywhere: Sequence[Place]) -> str:
    """Name some tables by what they have in common, if anything."""
    if len(some) == len(everywhere):
        return {1: "", 2: "at both tables"}.get(len(some), f"at all {len(some)} tables")
    sizes = sorted({place.players for place in some})
    levels = list(dict.fromkeys(place.level for place in some))
    if sum(place.players in sizes for place in everywhere) == len(some):
        return f"with {prose_list(sizes, 'or')} players"
    if sum(place.level in levels for place in everywhere) == len(some):
        return f"at {prose_list(levels)} tables"
    if len(sizes) * len(levels) == len(some):
        return f"at {prose_list(levels)} tables of {prose_list(sizes, 'or')}"
    return f"at {len(some)} of the {len(everywhere)} tables"


def scope(some: Sequence[Change], changes: Sequence[Change]) -> str:
    said = where([change.place for change in some], [change.place for change in changes])
    others = {change.verdict for change in changes if change not in some}
    return f"{said} only" if others == {SAME} and " of the " not in said else said


def extent(changes: Sequence[Change]) -> str:
    """The range of relative changes over several tables, if each is known closely enough."""
    if len(changes) < 2 or changes[0].metric.is_rate:
        return ""
    if any(not change.difference.error < 0.025 * change.before.value for change in changes):
        return ""
    shares = [abs(change.difference.value / change.before.value) for change in changes]
    ends = dict.fromkeys(f"{float(f'{share:.2g}'):,.0%}" for share in (min(shares), max(shares)))
    return f", by {' to '.join(ends)}"


def example(some: Sequence[Change], changes: Sequence[Change]) -> str:
    """The numbers at the usual table, or else at one where the effect is of middling size."""
    usual = usual_place([change.place for change in changes])
    by_size = sorted(some, key=lambda change: change.size)
    shown = next((c for c in some if c.place == usual), by_size[(len(some) - 1) // 2])
    return instead_of(shown) + (f" at a {shown.place}" if len(some) > 1 else "")


def instead_of(change: Change) -> str:
    metric, before, after = change.metric, change.before, change.after
    if metric is METRICS["skill"]:
        fair = 1 / change.place.players
        old, new = told_apart(before.scaled(1 - fair, fair), after.scaled(1 - fair, fair), True)
        return f"a strong player wins {new} of games instead of {old}"
    old, new = told_apart(before, after, metric.is_rate)
    return f"{new} {metric.unit.removeprefix('% ')} instead of {old}"


def told_apart(before: Statistic, after: Statistic, percent: bool) -> tuple[str, str]:
    """Two figures. Their paired difference may be known more closely than either one is."""
    old, new = figure(before.estimate, percent), figure(after.estimate, percent)
    if old != new:
        return old, new
    reach = abs(after.value - before.value) / 2
    first, second = (Estimate(m.value, m.value - reach, m.value + reach) for m in (before, after))
    return figure(first, percent, PROSE_DIGITS + 2), figure(second, percent, PROSE_DIGITS + 2)
