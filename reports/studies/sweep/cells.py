"""What a sweep measures. A cell is one combination of the settings that are swept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from reports.measurement.changes import Change, judged, largest_findings, widest_change
from reports.measurement.figures import Case, Figure, Measurement, measure
from reports.measurement.metrics import (
    METRICS,
    METRICS_AT_ANY_SIZE,
    MINUTES,
    SKILL,
    STRONG_WINS,
    Metric,
    distinct,
)
from reports.measurement.players import handicaps_of, wins_of
from reports.measurement.skill import all_alike, strong_at, strong_beside
from reports.measurement.targets import (
    Judgement,
    Target,
    TargetStatus,
    judge,
    metric_of,
    overall_status,
)
from reports.studies.axes import Axis
from reports.studies.naming import full_name
from reports.studies.sweep.saved import CellSkillTable, CellTable, notes_of
from reports.studies.tables import tables_with_games
from simulator.config.values import settings_text, written
from simulator.results.saved_study import PlayedTable, SavedStudy

MAX_FEATURED = 10


@dataclass(frozen=True)
class Sweep:
    """The cells that have games, in the order planned, and what was measured in them."""

    study: SavedStudy
    axes: list[Axis]
    targets: list[Target]
    cells: list[Case]

    @classmethod
    def of(cls, study: SavedStudy) -> Self:
        notes, played = notes_of(study), tables_with_games(study, CellTable)
        # Skill has to mean one thing along a curve: skill tables count only if all cells need one.
        beside = {}
        if all(all_alike(table) for _, table in played):
            beside = {tags.cell: table for tags, table in study.tables_of(CellSkillTable)}
        cells = [
            Case(
                key=f"cell-{tags.cell}",
                variant=settings_text(tags.settings),
                table=table,
                pace=study.pace,
                strong=strong_beside(beside.get(tags.cell)) or strong_at(table),
                settings=tags.settings,
            )
            for tags, table in played
        ]
        return cls(study, notes.get("axes", []), notes.get("want", []), cells)

    @cached_property
    def figures(self) -> Measurement[Figure]:
        return measure(self.cells, list(METRICS.values()))

    def figures_of(self, metric: Metric) -> list[Figure]:
        """List one figure for each cell. A player's own is measured only when it is asked for."""
        return list(self.figures.where(metric=metric.name) or measure(self.cells, [metric]))

    @cached_property
    def judgements(self) -> dict[Case, list[Judgement]]:
        judged = {own[0].case: own for own in judge(self.cells, self.targets).by("case")}
        return {cell: judged.get(cell, []) for cell in self.cells}

    def with_status(self, status: TargetStatus) -> list[Case]:
        return [cell for cell in self.cells if overall_status(self.judgements[cell]) == status]

    @cached_property
    def swept_traits(self) -> list[tuple[int, str]]:
        """The players' settings that are swept, each with its player's index: "2.slip" has 1."""
        parts = (axis["key"].partition(".") for axis in self.axes)
        return [(int(place) - 1, key) for place, _, key in parts if place.isdigit()]

    def player_name(self, table: PlayedTable, index: int) -> str:
        """Name a player in a way that holds in every cell."""
        swept = {key for place, key in self.swept_traits if place == index}
        return full_name(table.players[index], without=swept)

    @cached_property
    def followed_wins(self) -> list[Metric]:
        """The wins of the player with a swept setting, or else of the first.

        Nobody is followed if the tables or teams vary in size, or if the sides are always alike.
        """
        sizes = {(cell.lineup.size, cell.table.teams) for cell in self.cells}
        if len(sizes) != 1 or all(all_alike(cell.table.by_team) for cell in self.cells):
            return []
        player = next((player for player, _ in self.swept_traits), 0)
        return [wins_of(player, self.player_name(self.cells[0].table, player))]

    @cached_property
    def has_stand_in(self) -> bool:
        """Whether `tuned` measures skill only because there were too many cells for learners."""
        skill_tables = (table for _, table in self.study.tables_of(CellSkillTable))
        strong = {table.players[0].spec.partition(":")[0] for table in skill_tables}
        return self.study.arguments["skilled"] is None and "tuned" in strong

    @property
    def judges_skill(self) -> bool:
        """Whether the strong player's wins follow the rules, and not a handicap or a trait."""
        players = (player for cell in self.cells for player in cell.table.players)
        return not (self.has_stand_in or self.swept_traits or any(map(handicaps_of, players)))

    @cached_property
    def responses(self) -> list[Change]:
        """Each metric's change between the cells where it is lowest and highest."""
        metrics = [each for each in METRICS_AT_ANY_SIZE if each is not SKILL or self.judges_skill]
        widest = (widest_change(self.figures_of(each)) for each in [*self.followed_wins, *metrics])
        return judged(filter(None, widest))

    @cached_property
    def featured(self) -> list[Metric]:
        """What to chart: the targets, then wins, playing time and skill, then the strongest."""
        moved = largest_findings([each] for each in self.responses)
        has_one_fair_share = len({cell.table.fair_share for cell in self.cells}) == 1
        skill = [STRONG_WINS if has_one_fair_share else SKILL] * any(
            each.metric is SKILL for each in self.responses
        )
        others = (each.metric for each in moved if each.metric is not SKILL)
        wanted = [*map(metric_of, self.targets)]
        metrics = distinct([*wanted, *self.followed_wins, MINUTES, *skill, *others])
        return metrics[: max(MAX_FEATURED, len(wanted))]


def setting_values(cell: Case, axes: Sequence[Axis]) -> tuple[str, ...]:
    """Return a cell's value on each of these axes, as text so that it can be a key."""
    return tuple(written(cell.settings[axis["key"]], axis["key"]) for axis in axes)
