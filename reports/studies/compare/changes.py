"""What a variant changes: every metric at every table, and the ranking of the strategies."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from reports.metrics import METRICS, Metric, best_player, measure_all, picked_win_rate
from reports.stats.estimates import UNKNOWN, Statistic, win_rate
from reports.stats.matchups import identical_groups
from reports.stats.ratings import ratings
from reports.stats.verdicts import HIGHER, LOWER, Pairs, claim, shown_ahead, verdicts
from reports.studies.common import first_played
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.rules.options import Rules, differences

JUDGED = [metric for metric in METRICS.values() if not metric.restates]
RETUNED = "retuned"


@dataclass(frozen=True)
class Place:
    """A kind of table, which is played under each set of rules."""

    level: str
    players: int

    def __str__(self) -> str:
        level = "" if self.level == "custom" else f"{self.level} "
        return f"{level}table of {self.players}"

    def table(self, record: SavedStudy, side: int, role: str = "main") -> PlayedTable | None:
        return first_played(record, role=role, side=side, table=self.level, players=self.players)


@dataclass(frozen=True)
class Change:
    place: Place
    metric: Metric
    before: Statistic
    after: Statistic
    verdict: str

    @cached_property
    def difference(self) -> Statistic:
        return self.after - self.before

    @property
    def matters(self) -> bool:
        return self.verdict in (HIGHER, LOWER)

    @property
    def size(self) -> float:
        return self.metric.matters.steps(self.before.value, self.after.value) if self.matters else 0

    @property
    def in_bands(self) -> Statistic:
        """The difference, in multiples of the smallest one that matters."""
        return self.difference.scaled(1 / self.metric.matters.around(self.before.value))


@dataclass(frozen=True)
class Side:
    name: str
    rules: Rules
    metrics: dict[Place, dict[str, Statistic]]
    ratings: list[Statistic]
    identical: list[list[int]]

    @cached_property
    def ahead(self) -> Pairs:
        return shown_ahead(self.ratings)


@dataclass(frozen=True)
class Variant:
    number: int
    before: Side
    after: Side
    changes: list[Change]
    pairs: list[tuple[PlayedTable, PlayedTable]]  # each table, under both sets of rules

    @property
    def name(self) -> str:
        return self.after.name

    @cached_property
    def differs(self) -> dict[str, dict[str, Any]]:
        old = self.before.rules.to_dict()
        changed = differences(self.before.rules, self.after.rules)
        return {key: {"before": old[key], "after": value} for key, value in changed.items()}

    @cached_property
    def places(self) -> list[Place]:
        return list(dict.fromkeys(change.place for change in self.changes))

    @cached_property
    def changed_no_game(self) -> bool:
        return bool(self.pairs) and all(same_games(*pair) for pair in self.pairs)

    def of(self, metric: Metric) -> list[Change]:
        return [change for change in self.changes if change.metric is metric]


def same_games(before: PlayedTable, after: PlayedTable) -> bool:
    return all(
        np.array_equal(counts, after.tally.counts.get(name, counts))
        for name, counts in before.tally.counts.items()
    )


def usual_place(places: list[Place]) -> Place:
    """The table that examples are drawn from: typical players, and the middle size."""
    preferred = [place for place in places if place.level == "typical"]
    preferred = preferred or [place for place in places if place.level != RETUNED] or places
    return sorted(preferred, key=lambda place: place.players)[(len(preferred) - 1) // 2]


def strong_wins(record: SavedStudy, side: int, place: Place, main: PlayedTable) -> Statistic:
    if skill_table := place.table(record, side, "skill"):
        return win_rate(skill_table.tally, 0)
    baseline = place.table(record, 0)
    return picked_win_rate(main, best_player(baseline)) if baseline else UNKNOWN


def read_side(record: SavedStudy, side: int) -> Side:
    metrics = {}
    for main in record.tagged(role="main", side=side):
        if main.tally.deals:
            place = Place(main.tags["table"], main.tags["players"])
            metrics[place] = measure_all(record, main, strong_wins(record, side, place, main))
    described, round_robin = record.notes["sides"][side], record.tagged(role="ranking", side=side)
    rated = ratings(round_robin, len(record.notes.get("entrants") or []))
    # Ratings average zero, so two sides compare only once each has rated the whole field.
    rated = rated if all(rating.known for rating in rated) else [UNKNOWN] * len(rated)
    rules = Rules(**described["rules"])
    return Side(described["name"], rules, metrics, rated, identical_groups(round_robin))


def judge(before: Side, after: Side) -> list[Change]:
    measured = [
        (place, metric, before.metrics[place][metric.name], after.metrics[place][metric.name])
        for place in before.metrics
        if place in after.metrics
        for metric in JUDGED
    ]
    found = verdicts([claim(old, new, metric.matters) for _, metric, old, new in measured])
    return [Change(*parts, verdict) for parts, verdict in zip(measured, found, strict=True)]


def paired_tables(record: SavedStudy, side: int) -> list[tuple[PlayedTable, PlayedTable]]:
    pairs = [
        (first_played(record, **(table.tags | {"side": 0})), table)
        for table in record.tagged(side=side)
        if table.tally.deals
    ]
    return [(before, after) for before, after in pairs if before]


def read_variants(record: SavedStudy) -> list[Variant]:
    sides = [read_side(record, side) for side in range(len(record.notes.get("sides", [])))]
    return [
        Variant(number, sides[0], side, judge(sides[0], side), paired_tables(record, number))
        for number, side in enumerate(sides[1:], 1)
    ]
