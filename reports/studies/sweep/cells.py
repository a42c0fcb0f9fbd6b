"""Measures a sweep's cells. A cell is one combination of the settings that are swept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from reports.metrics import METRICS, Metric, MetricValues, Pace, measure_all
from reports.stats.statistic import UNKNOWN, Statistic
from reports.studies.learning import failures_at
from reports.studies.skill import all_alike, best_player, best_player_win_rate, skill_table_win_rate
from reports.studies.sweep.saved import Axis, CellSkillTable, CellTable, SettingValue
from reports.studies.tables import tables_with_games
from reports.studies.trouble import breaks_down
from reports.wording import estimate_cell
from simulator.config.values import settings_text, written
from simulator.results.saved_study import PlayedTable, SavedStudy

NOT_APPLICABLE, BROKEN, UNLEARNT = "n/a", "broken", "unlearnt"
WHY_LEFT_OUT = {
    NOT_APPLICABLE: "the metric does not apply to the rules and players",
    BROKEN: "the game breaks down, so that the figure would be no guide to playing it",
    UNLEARNT: "a learner failed to learn the rules",
}


class StrongPlayer(NamedTuple):
    """The player whose wins measure the reward for skill, and the table where they do."""

    table: PlayedTable
    index_at_table: int
    win_rate: Statistic


@dataclass(frozen=True)
class SweepCell:
    """One combination of settings, with the table that played it and the metrics there."""

    settings: dict[str, SettingValue]
    table: PlayedTable
    metrics: MetricValues
    strong: StrongPlayer

    def __str__(self) -> str:
        return settings_text(self.settings)

    @property
    def in_prose(self) -> str:
        """The cell's settings for a sentence, where a pair of them needs brackets."""
        return f"({self})" if len(self.settings) > 1 else str(self)

    @cached_property
    def is_broken(self) -> bool:
        return breaks_down(self.table)

    def left_out(self, metric: Metric) -> str:
        """Say why a metric's value here would mislead, or return nothing if it would not."""
        if not metric.applies(self.table):
            return NOT_APPLICABLE
        if self.is_broken and metric.group != METRICS["unfinished"].group:
            return BROKEN
        return (
            UNLEARNT
            if failures_at(self.strong.table if metric.name == "skill" else self.table)
            else ""
        )

    def value(self, metric: Metric) -> Statistic:
        """Return a metric's value for findings and charts, to which one left out is unknown."""
        return UNKNOWN if self.left_out(metric) else self.metrics[metric.name]


def read_cells(study: SavedStudy, pace: Pace) -> list[SweepCell]:
    """Measure every cell that has games, in the order planned."""
    played = tables_with_games(study, CellTable)
    # Skill has to mean one thing along a curve: skill tables count only if every cell needs one.
    skill_tables = {}
    if all(all_alike(table) for _, table in played):
        skill_tables = {tags.cell: table for tags, table in study.tables_of(CellSkillTable)}
    cells = []
    for tags, table in played:
        if tags.cell in skill_tables:
            beside = skill_tables[tags.cell]
            strong = StrongPlayer(beside, 0, skill_table_win_rate(beside))
        else:
            wins = best_player_win_rate(table, chosen_at=table)
            strong = StrongPlayer(table, best_player(table), wins)
        metrics = measure_all(table, strong.win_rate, pace)
        cells.append(SweepCell(tags.settings, table, metrics, strong))
    return cells


def left_out_notes(cells: Sequence[SweepCell], metrics: Sequence[Metric]) -> dict[str, str]:
    """Explain each mark that stands in for a value of these metrics in some cell."""
    marks = {cell.left_out(metric) for cell in cells for metric in metrics}
    return {mark: why for mark, why in WHY_LEFT_OUT.items() if mark in marks}


def setting_values(cell: SweepCell, axes: Sequence[Axis]) -> tuple[str, ...]:
    """Return a cell's value on each of these axes, as text so that it can be a key."""
    return tuple(written(cell.settings[axis["key"]]) for axis in axes)


def figure_text(statistic: Statistic, metric: Metric) -> str:
    """Write a value exactly as the grids do, so that a reader can find it there."""
    return estimate_cell(statistic.estimate, metric.is_rate).text


def as_number(value: SettingValue) -> float | None:
    """Return a setting's value if it is a number. True and false are words here, not numbers."""
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def as_numbers(values: Sequence[SettingValue]) -> list[float] | None:
    """Return a setting's values if all of them are numbers, so that they can be put in order."""
    numbers = [number for value in values if (number := as_number(value)) is not None]
    return numbers if len(numbers) == len(values) else None
