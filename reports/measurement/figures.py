"""Measures each metric in each case of a study, as one long frame that every view reads.

    tallies → cases → figures, changes or judgements → a Measurement → grids, charts, JSON, CSV

A figure that would mislead has a caveat, which goes with it into every view.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Generic, TypeVar, cast

import pandas as pd

from reports.measurement.metrics import SKILL, UNFINISHED, Metric, MetricInputs
from reports.measurement.skill import StrongPlayer
from reports.measurement.trouble import STALLING, breaks_down, failures_at, too_many_stalls
from reports.stats.estimates import with_learners
from reports.stats.statistic import UNKNOWN, Statistic
from simulator.results.pace import Pace
from simulator.results.saved_study import PlayedTable

SettingValue = int | float | str | list[int]
Choice = dict[str, SettingValue]  # A value for each of some settings, by its key.

# The levels of play. CUSTOM is that of the players given with --play.
NOVICE, TYPICAL, SKILLED, CUSTOM, RETUNED = "novice", "typical", "skilled", "custom", "retuned"


class Caveat(StrEnum):
    """Why a figure or a verdict says nothing of the rules. The gravest comes first."""

    INAPPLICABLE = "does not apply"
    STALLS = "distorted by stalls"
    BROKEN = "game breaks down"
    UNLEARNT = "learning failed"
    OUTPLAYED = "expert is outplayed"
    # These are of a change, whose two figures are sound.
    TEAMS = "fair share differs"
    UNUSED = "rule not used"
    LENGTH = "follows game length"


@dataclass(frozen=True, order=True)
class Lineup:
    """A level of play and a number of players."""

    level: str
    size: int


@dataclass(frozen=True, eq=False)
class Case:
    """Some players under one variant: a side's table, a sweep's cell, a design's candidate."""

    key: str  # Unique in its study, and fit for an anchor.
    variant: str
    table: PlayedTable
    pace: Pace
    strong: StrongPlayer | None = None
    level: str = CUSTOM
    settings: Choice = field(default_factory=dict)  # Those that a sweep or a design gave it.
    pools_later_rounds: bool = False  # See starting.py.

    @property
    def lineup(self) -> Lineup:
        return Lineup(self.level, len(self.table.players))

    @cached_property
    def breakdown(self) -> Caveat | None:
        return breakdown_at(self.table)

    def table_for(self, metric: Metric) -> PlayedTable:
        """Return the table at which a metric is measured. Skill may have one of its own."""
        return self.strong.table if self.strong and metric.group == SKILL.group else self.table

    def figure(self, metric: Metric) -> "Figure":
        strong_wins = self.strong.win_rate if self.strong else UNKNOWN
        inputs = MetricInputs(self.table, strong_wins, self.pace, self.pools_later_rounds)
        statistic = with_learners(metric.measure(inputs), self.table.tally)
        return Figure(self, metric, statistic, self.caveat_on(metric))

    def caveat_on(self, metric: Metric) -> Caveat | None:
        if not metric.applies(self.table):
            return Caveat.INAPPLICABLE
        table = self.table_for(metric)
        if breakdown := self.breakdown or (None if table is self.table else breakdown_at(table)):
            # The signs of trouble are the evidence for it.
            return None if metric.group == UNFINISHED.group else breakdown
        if failures_at(table):
            return Caveat.UNLEARNT
        is_outplayed = metric.group == SKILL.group and self.strong and self.strong.is_outplayed
        return Caveat.OUTPLAYED if is_outplayed else None


def breakdown_at(table: PlayedTable) -> Caveat | None:
    if not breaks_down(table):
        return None
    return Caveat.STALLS if too_many_stalls(STALLING.measure(table).value) else Caveat.BROKEN


def caveat_at(table: PlayedTable) -> Caveat | None:
    """Say why nothing should be concluded from a table, if that is so."""
    return breakdown_at(table) or (Caveat.UNLEARNT if failures_at(table) else None)


@dataclass(frozen=True)
class Figure:
    """One metric in one case."""

    case: Case
    metric: Metric
    statistic: Statistic
    caveat: Caveat | None

    @property
    def table(self) -> PlayedTable:
        return self.case.table_for(self.metric)

    @property
    def anchor(self) -> str:
        return f"{self.case.key}-{self.metric.name}"

    @property
    def sound(self) -> Statistic:
        """Its statistic, for a finding or a chart: unknown if it would mislead."""
        return UNKNOWN if self.caveat else self.statistic

    @property
    def is_shown(self) -> bool:
        """Whether a grid has anything to say of it: a value, or why that would mislead."""
        return self.statistic.known and self.caveat is not Caveat.INAPPLICABLE

    def columns(self) -> dict[str, object]:
        """Return its row of a measurement's frame."""
        lineup = self.case.lineup
        return {
            "case": self.case,
            "variant": self.case.variant,
            "lineup": lineup,
            "table": lineup.level,
            "players": lineup.size,
            "metric": self.metric.name,
            "estimate": self.statistic,
            "caveat": self.caveat.value if self.caveat else None,
            "figure": self,
        }

    def record(self, *names: str) -> dict[str, object]:
        """Pick some columns of that row, for JSON and CSV."""
        columns = self.columns()
        return {name: columns[name] for name in names}


Kind = TypeVar("Kind", bound=Figure)
COLUMNS = [
    *("case", "variant", "lineup", "table", "players", "metric", "estimate", "caveat", "figure"),
    *("before", "after", "difference", "verdict", "games"),  # Of a change.
    *("low", "high", "meets"),  # Of a judgement against a target.
]


@dataclass(frozen=True)
class Measurement(Generic[Kind]):
    """A long frame with a row for each figure. Iterating over it gives the figures."""

    frame: pd.DataFrame

    @staticmethod
    def of(figures: Iterable[Kind]) -> "Measurement[Kind]":
        rows = [figure.columns() for figure in figures]
        return Measurement(pd.DataFrame(rows, columns=COLUMNS, dtype=object))

    def __iter__(self) -> Iterator[Kind]:
        return iter(self.frame["figure"])

    def __len__(self) -> int:
        return len(self.frame)

    def where(self, **wanted: object) -> "Measurement[Kind]":
        """Keep the rows that have these values in these columns."""
        frame = self.frame
        for column, value in wanted.items():
            frame = frame[frame[column].to_numpy() == value]
        return Measurement(frame)

    def by(self, column: str) -> list[list[Kind]]:
        """Group the figures by a column, in the order in which its values first come."""
        return [list(group) for _, group in self.frame.groupby(column, sort=False)["figure"]]

    def pivot(
        self, down: str, rows: Sequence[object], across: str, columns: Sequence[object]
    ) -> list[list[Kind | None]]:
        """Lay the figures out by the given values of two columns, with None for any gap."""
        figures = self.frame.groupby([down, across], sort=False)["figure"].first().to_dict()
        found = cast(dict[tuple[object, object], Kind], figures)
        return [[found.get((row, column)) for column in columns] for row in rows]


def measure(cases: Iterable[Case], metrics: Sequence[Metric]) -> Measurement[Figure]:
    return Measurement.of(case.figure(metric) for case in cases for metric in metrics)
