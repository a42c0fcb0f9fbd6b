"""Measures what each variant changes, and gives a verdict on every metric at every kind of table.

A side is one set of rules: side 0 is the baseline, and each variant is a further side.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypedDict

import numpy as np

from reports.metrics import METRICS, Metric, MetricValues, Pace, measure_all
from reports.stats.matchups import EntrantTable, identical_groups
from reports.stats.ratings import ratings
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import (
    HIGHER,
    LOWER,
    OrderedPairs,
    Verdict,
    change_claim,
    shown_ahead,
    verdicts,
)
from reports.studies.compare.saved import (
    CUSTOM,
    RETUNED,
    TYPICAL,
    LevelSkillTable,
    LevelTable,
    RankingTable,
    SideTags,
    notes_of,
)
from reports.studies.skill import best_player_win_rate, skill_table_win_rate
from reports.studies.tables import table_with_games, tables_with_games
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.rules.options import Rules, differences

BASELINE = 0
JUDGED_METRICS = [metric for metric in METRICS.values() if not metric.restates]
PAIRED_ROLES: tuple[type[SideTags], ...] = (LevelTable, LevelSkillTable, RankingTable)


@dataclass(frozen=True)
class TableKind:
    """A level of play and a number of players. Each side has one table of each kind."""

    level: str
    size: int

    def __str__(self) -> str:
        level = "" if self.level == CUSTOM else f"{self.level} "
        return f"{level}table of {self.size}"

    def tags(self, side: int) -> LevelTable:
        return LevelTable(side=side, table=self.level, players=self.size)

    def skill_tags(self, side: int) -> LevelSkillTable:
        return LevelSkillTable(side=side, table=self.level, players=self.size)


@dataclass(frozen=True)
class Change:
    """One metric at one kind of table, under the baseline and under a variant."""

    table_kind: TableKind
    metric: Metric
    before: Statistic
    after: Statistic
    verdict: Verdict

    @cached_property
    def difference(self) -> Statistic:
        return self.after - self.before

    @property
    def matters(self) -> bool:
        """Whether the change is shown to go beyond the metric's band."""
        return self.verdict in (HIGHER, LOWER)

    @property
    def importance(self) -> float:
        """The size of the change in bands, for putting findings in order. 0 unless it matters."""
        if not self.matters:
            return 0
        return self.metric.band.change_size(self.before.value, self.after.value)

    @property
    def difference_in_bands(self) -> Statistic:
        """The difference, in multiples of the smallest one that matters."""
        return self.difference.scaled(1 / self.metric.band.half_width(self.before.value))


@dataclass(frozen=True)
class Side:
    """Everything that was measured under one set of rules."""

    name: str
    rules: Rules
    metrics: dict[TableKind, MetricValues]
    ratings: list[Statistic]  # One for each entrant of the two-player round robin.
    identical: list[list[int]]  # Groups of entrants who played identically.

    @cached_property
    def rated_above(self) -> OrderedPairs:
        return shown_ahead(self.ratings)


@dataclass(frozen=True)
class TablePair:
    """One table, as played under the baseline and under a variant."""

    tags: SideTags  # Those of the variant's table.
    before: PlayedTable
    after: PlayedTable

    @property
    def played_alike(self) -> bool:
        """Whether every count is equal on the two sides, which means that no game changed."""
        return all(
            np.array_equal(counts, self.after.tally.counts.get(name, counts))
            for name, counts in self.before.tally.counts.items()
        )


class OptionChange(TypedDict):
    """The values of one rule option under the baseline and under a variant."""

    before: object
    after: object


@dataclass(frozen=True)
class Variant:
    """One variant, set against the baseline."""

    side_number: int
    before: Side
    after: Side
    changes: list[Change]
    table_pairs: list[TablePair]

    @property
    def name(self) -> str:
        return self.after.name

    @cached_property
    def changed_options(self) -> dict[str, OptionChange]:
        """The rule options in which it differs from the baseline."""
        old = self.before.rules.to_dict()
        changed = differences(self.before.rules, self.after.rules)
        return {key: OptionChange(before=old[key], after=value) for key, value in changed.items()}

    @cached_property
    def table_kinds(self) -> list[TableKind]:
        """The kinds of table that have been played on both sides."""
        return list(dict.fromkeys(change.table_kind for change in self.changes))

    @cached_property
    def changed_no_game(self) -> bool:
        return bool(self.table_pairs) and all(pair.played_alike for pair in self.table_pairs)

    def changes_in(self, metric: Metric) -> list[Change]:
        return [change for change in self.changes if change.metric is metric]

    def changes_at(self, table_kind: TableKind) -> list[Change]:
        return [change for change in self.changes if change.table_kind == table_kind]


def example_table_kind(kinds: Sequence[TableKind]) -> TableKind:
    """Choose the table that examples are drawn from: typical players, at the middle size."""
    typical = [kind for kind in kinds if kind.level == TYPICAL]
    not_retuned = [kind for kind in kinds if kind.level != RETUNED]
    by_size = sorted(typical or not_retuned or kinds, key=lambda kind: kind.size)
    return by_size[(len(by_size) - 1) // 2]


def read_variants(study: SavedStudy, pace: Pace) -> list[Variant]:
    """Measure every side, and set each variant against the baseline."""
    side_count = len(notes_of(study).get("sides", []))
    sides = [read_side(study, number, pace) for number in range(side_count)]
    return [
        Variant(
            side_number=number,
            before=sides[BASELINE],
            after=side,
            changes=judge_changes(sides[BASELINE], side),
            table_pairs=table_pairs(study, number),
        )
        for number, side in enumerate(sides)
        if number != BASELINE
    ]


def read_side(study: SavedStudy, side: int, pace: Pace) -> Side:
    """Measure the metrics and the ratings under one set of rules."""
    notes = notes_of(study)
    metrics = {}
    for tags, table in tables_with_games(study, LevelTable):
        if tags.side == side:
            kind = TableKind(tags.table, tags.players)
            strong = strong_win_rate(study, side, kind, table)
            metrics[kind] = measure_all(table.tally, strong, pace)
    round_robin = [
        EntrantTable(tags.entrants, table.tally)
        for tags, table in study.tables_of(RankingTable)
        if tags.side == side
    ]
    return Side(
        name=notes["sides"][side]["name"],
        rules=Rules(**notes["sides"][side]["rules"]),
        metrics=metrics,
        ratings=comparable_ratings(round_robin, len(notes.get("entrants", []))),
        identical=identical_groups(round_robin),
    )


def strong_win_rate(study: SavedStudy, side: int, kind: TableKind, table: PlayedTable) -> Statistic:
    """Measure the strong player's win rate for one side's table.

    Without a skill table, the strong player is whoever wins most under the baseline, so that the
    same player is followed on every side.
    """
    if skill_table := table_with_games(study, kind.skill_tags(side)):
        return skill_table_win_rate(skill_table)
    baseline = table_with_games(study, kind.tags(BASELINE))
    return best_player_win_rate(table, chosen_at=baseline) if baseline else UNKNOWN


def comparable_ratings(round_robin: Sequence[EntrantTable], entrant_count: int) -> list[Statistic]:
    """Rate all of the entrants, or none of them.

    Ratings average zero, so two sides can be compared only if each has rated the whole field.
    """
    rated = ratings(round_robin, entrant_count)
    return rated if all(rating.known for rating in rated) else [UNKNOWN] * entrant_count


def judge_changes(before: Side, after: Side) -> list[Change]:
    """Give a verdict on each metric at each kind of table, with one correction over them all."""
    measured = [
        (kind, metric, before.metrics[kind][metric.name], after.metrics[kind][metric.name])
        for kind in before.metrics
        if kind in after.metrics
        for metric in JUDGED_METRICS
    ]
    judged = verdicts([change_claim(old, new, metric.band) for _, metric, old, new in measured])
    return [Change(*fields, verdict) for fields, verdict in zip(measured, judged, strict=True)]


def table_pairs(study: SavedStudy, side: int) -> list[TablePair]:
    """Pair each of a variant's tables with the baseline's, where both have games."""
    return [
        TablePair(tags, baseline, table)
        for role in PAIRED_ROLES
        for tags, table in tables_with_games(study, role)
        if tags.side == side and (baseline := table_with_games(study, replace(tags, side=BASELINE)))
    ]
