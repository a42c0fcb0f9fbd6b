"""Reports how the game responds to one or two settings, and which settings meet the targets."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from reports.analysis import Analysis, Row, to_frame, with_caveats
from reports.measurement.figures import Case, Figure
from reports.measurement.targets import PERHAPS, SURELY, Judgement, overall_status
from reports.page import Block, Page, Section
from reports.studies.axes import setting_columns, setting_notes
from reports.studies.captions import (
    NOTHING_PLAYED,
    expert_notes,
    pace_note,
    simulation_note,
    subtitle,
)
from reports.studies.cautions import lone_learner_warnings
from reports.studies.closing import BASELINE_RULES, finish_analysis
from reports.studies.naming import COPY_NUMBER, players_phrase, skill_notes
from reports.studies.sweep.blocks import charts_of, metric_grids, overview_grid, win_grids
from reports.studies.sweep.cells import Sweep
from reports.studies.sweep.findings import findings, next_step, refusal_warnings
from reports.studies.sweep.saved import CellSkillTable, notes_of
from reports.studies.tables import case_row, judgements_row, player_rows, total_games
from reports.wording import prose_list
from reports.words.targets import TARGETS_NOTE
from simulator.results.saved_study import Entrant, SavedStudy

CHARTS_IN_LEAD = 2
METHOD = (
    "A measure is said to change only when its range over the settings is shown to exceed the "
    "smallest change that matters, allowing for the extremes having been picked from them all."
)
STAND_IN = (
    "Nothing is concluded about skill: with so many settings the expert was tuned, which knows "
    "only the official rules. Add --skilled learner to train one for each."
)


def analyse(study: SavedStudy) -> Analysis:
    """Report on `sweep`."""
    sweep = Sweep.of(study)
    cells = [
        cell_row(own[0].case, own, sweep.judgements[own[0].case])
        for own in sweep.figures.by("case")
    ]
    summary: dict[str, object] = {
        "games": total_games(study.tables),
        "axes": sweep.axes,
        "cells": cells,
        "refused": notes_of(study).get("refused", []),
    }
    if sweep.targets:
        meeting = {
            each: [cell.settings for cell in sweep.with_status(each)] for each in (SURELY, PERHAPS)
        }
        summary["want"] = {"targets": sweep.targets, **meeting}
    method = [METHOD, TARGETS_NOTE] if sweep.targets else [METHOD]
    method += [pace_note(study, steady_players(sweep))]
    method += skill_notes(table for _, table in study.tables_of(CellSkillTable))
    page, frames = build_page(sweep), build_frames(sweep)
    return finish_analysis(study, page, summary, frames, method=method, rules_title=BASELINE_RULES)


def cell_row(cell: Case, figures: Sequence[Figure], judgements: Sequence[Judgement]) -> Row:
    """Describe one cell for the JSON."""
    row = {"settings": cell.settings, **case_row(cell, figures)}
    return row | judgements_row(judgements) if judgements else row


def build_frames(sweep: Sweep) -> dict[str, pd.DataFrame]:
    """Make the frames, by name. Each starts with a column for each swept setting."""
    keys = [axis["key"] for axis in sweep.axes]
    own = {
        cell: {**setting_columns(cell.settings), "meets": overall_status(judgements)}
        for cell, judgements in sweep.judgements.items()
    }
    by_metric = [each.columns() | own[each.case] for each in sweep.figures]
    by_player = [own[cell] | player for cell in sweep.cells for player in player_rows(cell.table)]
    columns = [*keys, "meets", "metric"] if sweep.targets else [*keys, "metric"]
    return {
        "cells": with_caveats(to_frame(by_metric, columns, "estimate"), by_metric),
        "win_rates": to_frame(by_player, [*keys, "name", "wins"], "win_rate"),
    }


def steady_players(sweep: Sweep) -> list[Entrant]:
    """List the players whose pace is not swept."""
    seated = (each for cell in sweep.cells for each in enumerate(cell.table.players))
    return [player for place, player in seated if (place, "pace") not in sweep.swept_traits]


def build_page(sweep: Sweep) -> Page:
    """Lay out the first charts and the findings, and then the other charts and every figure."""
    study, keys = sweep.study, [axis["key"] for axis in sweep.axes]
    title = f"DOS: what changes with {prose_list(keys) or 'its settings'}?"
    if not sweep.cells:
        return Page(title, subtitle(study), [NOTHING_PLAYED], sections=[])
    charts = list(filter(None, (charts_of(sweep, metric) for metric in sweep.featured)))
    lead: list[Block] = [own.pop(0) for own in charts[:CHARTS_IN_LEAD]]
    sections = [
        Section("Each setting", [overview_grid(sweep)]),
        Section("More charts", [chart for own in charts for chart in own]),
        Section("Who wins", win_grids(sweep)),
        Section("Everything that was measured", metric_grids(sweep)),
    ]
    refused = notes_of(study).get("refused", [])
    return Page(
        title=title,
        subtitle=subtitle(study, played_by(sweep)),
        findings=findings(sweep),
        sections=sections,
        players=sweep.cells[0].table.names,
        warnings=[*lone_learner_warnings(study.tables), *refusal_warnings(refused)],
        lead=lead,
        next_step=next_step(sweep),
        notes=[
            simulation_note(study, steady_players(sweep)),
            *setting_notes(keys),
            *expert_notes(study.tables),
            *([STAND_IN] if sweep.has_stand_in else []),
        ],
    )


def played_by(sweep: Sweep) -> str:
    """Say who played, in a way that holds in every cell: "Played by 4 casual players"."""
    table, sizes = sweep.cells[0].table, sorted({cell.lineup.size for cell in sweep.cells})
    if not sizes[1:] and not sweep.swept_traits:
        return f"Played by {players_phrase(table)}"
    players = [replace(each, name=COPY_NUMBER.sub("", each.name)) for each in table.players]
    names = (sweep.player_name(replace(table, players=players), at) for at in range(len(players)))
    return f"Played by {prose_list(dict.fromkeys(names))}, {prose_list(sizes, 'or')} at a time"
