"""Judges how a metric changes from one case to another, and finds the changes worth telling."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import comb

from reports.measurement.figures import TYPICAL, Case, Caveat, Figure, Lineup
from reports.measurement.metrics import HEADLINES, METRICS, SKILL, STRONG_WINS, UNFINISHED, Metric
from reports.measurement.players import is_wins
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import (
    HIGHER,
    LOWER,
    MAIN_WEIGHT,
    ONLY_LOOK,
    SAME,
    UNDECIDED,
    Claim,
    Look,
    Verdict,
    change_claim,
    verdicts,
)
from simulator.results.stalls import stalled_share

GROW_WITH_ROUNDS = ("largest_hand", "largest_row", "reshuffles")  # They are taken over a game.
STARTERS_WINS = ("starter_wins_round", "starter_wins_game")
# With teams, whoever leads, comes back, wins no round or loses one is a team and not a player.
ABOUT_TEAMS = ("lead_changes", "comebacks", "winning_margin", "shutouts", "points_per_round")


@dataclass(frozen=True)
class Change(Figure):
    """A figure set against the same metric in another case. Its caveat is that of the two."""

    before: Figure
    after: Figure
    verdict: Verdict = UNDECIDED  # Until it is `judged`.
    look: Look = ONLY_LOOK  # The last that both tables have reached.
    picked_from: int = 1  # The pairs of cases among which these two differ most.
    is_unused: bool = False  # Whether these players never met or used the rule that differs.

    @cached_property
    def difference(self) -> Statistic:
        return self.statistic - self.before.statistic

    @cached_property
    def relative_difference(self) -> Statistic:
        """The difference as a share of the baseline. It is unknown for a rate, or from zero."""
        before, after = self.before.statistic, self.statistic
        if self.metric.is_rate or not before.value > 0 or not after.known:
            return UNKNOWN
        ratio = after.value / before.value
        return (after - before.scaled(ratio)).scaled(1 / before.value, ratio - 1)

    @property
    def is_main(self) -> bool:
        """Whether its table plays on until it is settled, if the games are not given."""
        return self.metric in (*HEADLINES, UNFINISHED) or is_wins(self.metric)

    @cached_property
    def claim(self) -> Claim:
        """The verdict that the figures point to, to be judged with all the others."""
        claim = change_claim(self.before.statistic, self.statistic, self.metric.band)
        chances = 1 if claim.verdict == SAME else self.picked_from
        weight = MAIN_WEIGHT if self.is_main and self.look != ONLY_LOOK else 1.0
        return claim._replace(share=self.look.share / chances, weight=weight)

    @property
    def is_sound(self) -> bool:
        """Whether it was measured, and says something of the rules."""
        return self.caveat is None and self.difference.known

    @property
    def is_open(self) -> bool:
        """Whether its table should play on for its sake."""
        return self.is_main and self.is_sound and self.look.is_open(self.claim, self.verdict)

    @property
    def outcome(self) -> str:
        """The verdict, or else why it is to be ignored."""
        return str(self.caveat or self.verdict)

    @property
    def matters(self) -> bool:
        return self.outcome in (HIGHER, LOWER)

    @property
    def importance(self) -> float:
        """The size of the change in bands, for putting findings in order. 0 unless it matters."""
        size = self.metric.band.change_size
        return size(self.before.statistic.value, self.statistic.value) if self.matters else 0.0

    @property
    def keeps_fair_share(self) -> bool:
        return self.before.table.fair_share == self.table.fair_share

    @cached_property
    def in_wins(self) -> "Change":
        """A change in skill as the strong player's wins, which are easier to picture."""
        wins = change(self.before.case, self.case, STRONG_WINS)
        return replace(wins, verdict=self.verdict, caveat=self.caveat)

    @property
    def quoted(self) -> "Change":
        """The change whose figures a sentence gives."""
        places = {each.strong and each.strong.place for each in (self.before.case, self.case)}
        is_like_for_like = self.keeps_fair_share and len(places) == 1
        return self.in_wins if self.metric is SKILL and is_like_for_like else self

    def columns(self) -> dict[str, object]:
        return super().columns() | {
            "before": self.before.statistic,
            "after": self.statistic,
            "difference": self.difference,
            "verdict": self.verdict,
            "games": self.table.tally.games,
        }


def change_between(before: Figure, after: Figure) -> Change:
    caveat = next((each for each in Caveat if each in (before.caveat, after.caveat)), None)
    return Change(after.case, after.metric, after.statistic, caveat, before, after)


def change(before: Case, after: Case, metric: Metric) -> Change:
    return change_between(before.figure(metric), after.figure(metric))


def widest_change(figures: Iterable[Figure]) -> Change | None:
    """Set the later of the lowest and highest sound figures against the earlier, if two are."""
    sound = [figure for figure in figures if figure.sound.known]
    if len(sound) < 2:
        return None
    lowest, *_, highest = sorted(range(len(sound)), key=lambda at: sound[at].statistic.value)
    before, after = (sound[at] for at in sorted((lowest, highest)))
    return replace(change_between(before, after), picked_from=comb(len(sound), 2))


def judged(changes: Iterable[Change]) -> list[Change]:
    """Give each change its verdict, with one correction over them all, and any caveat.

    A metric that was not measured makes no claim. Counting it would let each new metric unsettle
    the verdicts of a result that was saved without it.
    """
    changes = list(changes)
    measured = iter(verdicts([each.claim for each in changes if each.difference.known]))
    found = [next(measured) if each.difference.known else UNDECIDED for each in changes]
    return [
        replace(each, verdict=verdict, caveat=each.caveat or caveat_on(each, verdict))
        for each, verdict in zip(changes, found, strict=True)
    ]


def caveat_on(change: Change, verdict: Verdict) -> Caveat | None:
    """Say why a verdict on two sound figures tells nothing of the rules, if that is so."""
    metric, has_moved = change.metric, verdict in (HIGHER, LOWER)
    if (metric.name in STARTERS_WINS or is_wins(metric)) and not change.keeps_fair_share:
        return Caveat.TEAMS
    teams_differ = change.before.table.rules.team_size != change.table.rules.team_size
    if metric.name in ABOUT_TEAMS and teams_differ:
        return Caveat.TEAMS
    if change.is_unused and not has_moved:
        return Caveat.UNUSED
    if metric.group in ("Fairness", "Skill") or is_wins(metric):  # Any stall moves these.
        more_stalls = stalled_share(change.table.tally) - stalled_share(change.before.table.tally)
        if abs(more_stalls) > UNFINISHED.band.amount:
            return Caveat.STALLS
    return Caveat.LENGTH if has_moved and follows_length(change) else None


def follows_length(moved: Change) -> bool:
    """Say whether a change may only be that a game has more or fewer of the same rounds."""
    if moved.metric.name not in GROW_WITH_ROUNDS:
        return False
    lengths = (METRICS[name] for name in ("rounds_per_game", "turns_per_round"))
    rounds, turns = (
        each.difference.value / each.metric.band.half_width(each.before.statistic.value)
        for each in (change(moved.before.case, moved.case, metric) for metric in lengths)
    )
    return abs(turns) < 1 < abs(rounds) and rounds * moved.difference.value > 0


@dataclass(frozen=True)
class Finding:
    """What a variant does to one metric, for each of some line-ups."""

    changes: Sequence[Change]

    @property
    def metric(self) -> Metric:
        return self.changes[0].metric

    @property
    def importance(self) -> float:
        """The mean over all line-ups, so that a widespread change outranks a local one."""
        return total_importance(self.changes) / len(self.changes)

    def with_outcome(self, outcome: str) -> list[Change]:
        return [each for each in self.changes if each.outcome == outcome and each.difference.known]

    @property
    def shifts(self) -> list[list[Change]]:
        """The rises and the falls that matter, if there are any, the more important first."""
        parts = filter(None, map(self.with_outcome, (HIGHER, LOWER)))
        return sorted(parts, key=total_importance, reverse=True)


def total_importance(changes: Iterable[Change]) -> float:
    return sum(each.importance for each in changes)


def largest_findings(by_metric: Iterable[Sequence[Change]]) -> list[Finding]:
    """Choose the metric that shifts most in each group. Stalls come first, and then the largest."""
    by_group: dict[str, list[Finding]] = {}
    for finding in map(Finding, by_metric):
        if finding.shifts:
            by_group.setdefault(finding.metric.group, []).append(finding)
    chosen = [
        max(group, key=lambda each: (each.metric.leads_group, each.importance))
        for group in by_group.values()
    ]
    return sorted(chosen, key=lambda each: (each.metric is not UNFINISHED, -each.importance))


def example_lineup(lineups: Iterable[Lineup]) -> Lineup:
    """Choose whom examples are drawn from: typical players if there are any, at the middle size."""
    lineups = list(lineups)
    level = TYPICAL if any(each.level == TYPICAL for each in lineups) else lineups[0].level
    by_size = sorted(each for each in lineups if each.level == level)
    return by_size[(len(by_size) - 1) // 2]


def example_change(changes: Sequence[Change]) -> Change:
    """Choose which of one metric's changes to quote. For stalls it is the largest."""
    if changes[0].metric is UNFINISHED:
        return max(changes, key=lambda each: each.importance)
    lineup = example_lineup(each.case.lineup for each in changes)
    return next(each for each in changes if each.case.lineup == lineup)
