"""Reports how the game responds to one or two settings, and which settings meet the targets."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

import pandas as pd

from reports.analysis import Analysis
from reports.frames import Row, to_frame
from reports.metrics import MetricValues
from reports.page import Finding, Page, Section
from reports.studies.axes import Axis, SettingValue, as_column
from reports.studies.captions import NOTHING_PLAYED, pace_findings, subtitle, varied_pace_note
from reports.studies.closing import BASELINE_RULES, finish_analysis
from reports.studies.learning import lone_learner_warnings
from reports.studies.sweep.cells import SweepCell, read_cells
from reports.studies.sweep.charts import response_charts
from reports.studies.sweep.findings import response_findings
from reports.studies.sweep.grids import metric_grids, overview_grid, skill_table_notes, win_grids
from reports.studies.sweep.players import swept_settings, tables_phrase
from reports.studies.sweep.responses import featured_responses, measure_responses
from reports.studies.sweep.saved import CellSkillTable, Refusal, notes_of
from reports.studies.sweep.targets import MAX_CELLS_NAMED, cells_with_status, target_findings
from reports.studies.tables import PlayerRow, player_rows, total_games
from reports.targets.phrases import TARGETS_NOTE
from reports.targets.status import PERHAPS, SURELY, TargetRow, TargetStatus
from reports.targets.wanted import Target
from reports.wording import prose_list
from simulator.config.values import settings_text
from simulator.results.saved_study import SavedStudy

METHOD = (
    "A metric is said to respond only when its range over the settings is shown to exceed the "
    "smallest change that matters, allowing for the extremes having been picked from all the cells."
)
UNADAPTED = (
    "Nothing is concluded about skill. With so many settings, the strong player was tuned, which "
    "knows only the official rules. Add --skilled learner to train one for each."
)


class CellRow(TypedDict):
    """Everything that was measured for one combination of settings."""

    settings: dict[str, SettingValue]
    games: int
    players: list[PlayerRow]
    metrics: MetricValues
    meets: NotRequired[TargetStatus]  # These two are there only if there are targets.
    targets: NotRequired[list[TargetRow]]


class WantSummary(TypedDict):
    """The targets, and the settings of the cells that meet them."""

    targets: list[Target]
    surely: list[dict[str, SettingValue]]
    perhaps: list[dict[str, SettingValue]]


class SweepSummary(TypedDict):
    """The keys that `sweep` adds to the JSON."""

    games: int
    axes: list[Axis]
    cells: list[CellRow]
    refused: list[Refusal]
    want: NotRequired[WantSummary]  # Only if there are targets.


def analyse(study: SavedStudy) -> Analysis:
    """Report on `sweep`."""
    notes = notes_of(study)
    axes, targets = notes.get("axes", []), notes.get("want", [])
    cells = read_cells(study, targets)
    summary = summarise(study, cells, axes, targets)
    method = [METHOD, TARGETS_NOTE] if targets else [METHOD]
    return finish_analysis(
        study,
        build_page(study, cells, axes, targets),
        summary,
        build_frames(summary),
        method=[*method, pace_sentence(study, cells, axes), *skill_table_notes(study)],
        rules_title=BASELINE_RULES,
    )


def summarise(
    study: SavedStudy, cells: Sequence[SweepCell], axes: list[Axis], targets: list[Target]
) -> SweepSummary:
    """Gather the JSON."""
    rows = [cell_row(cell, targets) for cell in cells]
    summary = SweepSummary(
        games=total_games(study.tables), axes=axes, cells=rows, refused=refused_in(study)
    )
    if targets:
        summary["want"] = WantSummary(
            targets=targets,
            surely=[cell.settings for cell in cells_with_status(cells, SURELY)],
            perhaps=[cell.settings for cell in cells_with_status(cells, PERHAPS)],
        )
    return summary


def cell_row(cell: SweepCell, targets: Sequence[Target]) -> CellRow:
    """Describe one cell for the JSON."""
    row = CellRow(
        settings=cell.settings,
        games=cell.table.tally.games,
        players=player_rows(cell.table),
        metrics=cell.metrics,
    )
    if targets:
        row["meets"] = cell.status
        row["targets"] = [each.row for each in cell.judgements]
    return row


def build_frames(summary: SweepSummary) -> dict[str, pd.DataFrame]:
    """Make the frames, by name. Each starts with a column for each swept setting."""
    keys = [axis["key"] for axis in summary["axes"]]
    by_metric = [
        {**cell_columns(cell), "metric": name, "estimate": statistic}
        for cell in summary["cells"]
        for name, statistic in cell["metrics"].items()
    ]
    by_player = [
        {**cell_columns(cell), **player} for cell in summary["cells"] for player in cell["players"]
    ]
    metric_columns = [*keys, "meets", "metric"] if "want" in summary else [*keys, "metric"]
    return {
        "cells": to_frame(by_metric, metric_columns, "estimate"),
        "win_rates": to_frame(by_player, [*keys, "name", "wins"], "win_rate"),
    }


def cell_columns(cell: CellRow) -> Row:
    """Flatten a cell's settings and status for a frame."""
    settings = {key: as_column(value) for key, value in cell["settings"].items()}
    return {**settings, "meets": cell.get("meets")}


def has_unadapted_player(study: SavedStudy) -> bool:
    """Say whether `tuned` measures skill only because there were too many cells for learners."""
    strong = {
        table.players[0].spec.partition(":")[0] for _, table in study.tables_of(CellSkillTable)
    }
    return study.arguments["skilled"] is None and "tuned" in strong


def pace_sentence(study: SavedStudy, cells: Sequence[SweepCell], axes: Sequence[Axis]) -> str:
    swept = swept_settings(axes)
    seated = (each for cell in cells for each in enumerate(cell.table.players))
    steady = [player for place, player in seated if (place, "pace") not in swept]
    return varied_pace_note(study, steady, axes)


def build_page(
    study: SavedStudy,
    cells: Sequence[SweepCell],
    axes: Sequence[Axis],
    targets: Sequence[Target],
) -> Page:
    """Lay out the findings, the overview, the charts and then every metric."""
    swept = prose_list(axis["key"] for axis in axes) or "its settings"
    title = f"DOS: how the game responds to {swept}"
    if not cells:
        return Page(title, subtitle(study), [Finding(NOTHING_PLAYED)], sections=[])
    unadapted = has_unadapted_player(study)
    responses = measure_responses(cells, axes, judges_skill=not unadapted)
    featured = featured_responses(cells, responses, targets)
    findings = [*target_findings(cells, targets), *response_findings(cells, axes, responses)]
    findings += pace_findings(findings, pace_sentence(study, cells, axes))
    if unadapted:
        findings.append(Finding(UNADAPTED))
    sections = [
        Section("The settings", [overview_grid(study, cells, axes, featured, targets)]),
        Section("How the game responds", response_charts(cells, axes, featured, targets)),
        Section("Who wins", win_grids(cells, axes)),
        Section("Every metric", metric_grids(cells)),
    ]
    played_by = tables_phrase(cells, axes)
    warnings = [*lone_learner_warnings(study.tables), *refusal_warnings(refused_in(study))]
    about, players = subtitle(study, played_by), cells[0].table.names
    return Page(title, about, [*findings], sections, players, warnings=warnings)


def refused_in(study: SavedStudy) -> list[Refusal]:
    return notes_of(study).get("refused", [])


def refusal_warnings(refused: Sequence[Refusal]) -> list[str]:
    """Say which cells were left out because they cannot be played, with the first one's reason."""
    if not refused:
        return []
    first, *others = (settings_text(each["settings"]) for each in refused)
    if not others:
        return [
            f"One combination cannot be played, and is left out. "
            f"With {first}: {refused[0]['reason']}"
        ]
    named = "; ".join([first, *others][:MAX_CELLS_NAMED]) + (
        "; …" if refused[MAX_CELLS_NAMED:] else ""
    )
    return [
        f"{len(refused)} combinations cannot be played, and are left out ({named}). "
        f"With {first}: {refused[0]['reason']}"
    ]
