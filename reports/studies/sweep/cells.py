"""Measures a sweep's cells. A cell is one combination of the settings that are swept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from reports.metrics import Metric, MetricValues, measure_all
from reports.stats.statistic import UNKNOWN, Statistic
from reports.studies.axes import Axis, SettingValue
from reports.studies.judging import judge, why_left_out
from reports.studies.skill import all_alike, best_player, best_player_win_rate, skill_table_win_rate
from reports.studies.sweep.saved import CellSkillTable, CellTable
from reports.studies.tables import tables_with_games
from reports.studies.trouble import breaks_down
from reports.targets.phrases import WHY_LEFT_OUT
from reports.targets.status import (
    Judgement,
    TargetStatus,
    judged_together,
    overall_status,
    reason_unjudged,
)
from reports.targets.wanted import Target, value_named
from reports.wording import estimate_cell
from simulator.config.values import settings_text, written
from simulator.results.saved_study import PlayedTable, SavedStudy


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
    judgements: list[Judgement]  # One for each target.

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
        return why_left_out(metric, self.table, self.strong.table, self.is_broken)

    def value(self, metric: Metric) -> Statistic:
        """Return a metric's value for findings and charts, to which one left out is unknown."""
        if self.left_out(metric):
            return UNKNOWN
        return value_named(metric.name, self.table, self.metrics)

    @property
    def status(self) -> TargetStatus:
        return overall_status(self.judgements)

    @property
    def unjudged(self) -> str:
        """Why some target cannot be judged here, or nothing if all can."""
        return reason_unjudged(self.judgements)


def read_cells(study: SavedStudy, targets: Sequence[Target]) -> list[SweepCell]:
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
        metrics = measure_all(table, strong.win_rate, study.pace)
        judgements = judge(targets, table, metrics, strong.table)
        cells.append(SweepCell(tags.settings, table, metrics, strong, judgements))
    judged = judged_together([cell.judgements for cell in cells])
    return [replace(cell, judgements=own) for cell, own in zip(cells, judged, strict=True)]


def left_out_notes(cells: Sequence[SweepCell], metrics: Sequence[Metric]) -> dict[str, str]:
    """Explain each mark that stands in for a value of these metrics in some cell."""
    marks = {cell.left_out(metric) for cell in cells for metric in metrics}
    return {mark: why for mark, why in WHY_LEFT_OUT.items() if mark in marks}


def setting_values(cell: SweepCell, axes: Sequence[Axis]) -> tuple[str, ...]:
    """Return a cell's value on each of these axes, as text so that it can be a key."""
    return tuple(written(cell.settings[axis["key"]], axis["key"]) for axis in axes)


def figure_text(statistic: Statistic, metric: Metric) -> str:
    """Write a value exactly as the grids do, so that a reader can find it there."""
    return estimate_cell(statistic.estimate, metric.is_rate).text
