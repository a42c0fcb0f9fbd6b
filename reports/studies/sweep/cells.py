"""Measures a sweep's cells. A cell is one combination of the settings that are swept."""

from collections.abc import Sequence
from dataclasses import dataclass

from reports.metrics import MetricValues, Pace, measure_all
from reports.studies.skill import all_alike, best_player_win_rate, skill_table_win_rate
from reports.studies.sweep.saved import CellSkillTable, CellTable, SettingValue
from reports.studies.tables import tables_with_games
from simulator.config.values import settings_text
from simulator.results.saved_study import PlayedTable, SavedStudy


@dataclass(frozen=True)
class SweepCell:
    """One combination of settings, with the table that played it and the metrics there."""

    settings: dict[str, SettingValue]
    table: PlayedTable
    metrics: MetricValues

    def __str__(self) -> str:
        return settings_text(self.settings)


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
            strong = skill_table_win_rate(skill_tables[tags.cell])
        else:
            strong = best_player_win_rate(table, chosen_at=table)
        cells.append(SweepCell(tags.settings, table, measure_all(table.tally, strong, pace)))
    return cells


def as_number(value: SettingValue) -> float | None:
    """Return a setting's value if it is a number. True and false are words here, not numbers."""
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def as_numbers(values: Sequence[SettingValue]) -> list[float] | None:
    """Return a setting's values if all of them are numbers, so that they can be put in order."""
    numbers = [number for value in values if (number := as_number(value)) is not None]
    return numbers if len(numbers) == len(values) else None
