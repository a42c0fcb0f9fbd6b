"""Reports how the game responds to one or two settings, and which settings meet the targets."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import pandas as pd

from reports.analysis import Analysis, Row, to_frame, with_caveats
from reports.measurement.figures import Case, Figure
from reports.measurement.metrics import METRICS, SKILL, STRONG_WINS, Metric
from reports.measurement.players import is_wins, wins_of
from reports.measurement.skill import all_alike, is_skill_table
from reports.measurement.targets import PERHAPS, SURELY, Target, overall_status, overrun_metrics
from reports.page import Block, Cell, Chart, Curves, Grid, Heatmap, Outline, Page, Section, Series
from reports.stats.statistic import Estimate
from reports.studies.axes import (
    Axis,
    as_number,
    as_numbers,
    setting_columns,
    setting_notes,
    value_texts,
)
from reports.studies.captions import (
    INTERVALS_NOTE,
    NOTHING_PLAYED,
    expert_notes,
    pace_note,
    setting_text,
    simulation_note,
    subtitle,
)
from reports.studies.cautions import lone_learner_warnings
from reports.studies.closing import BASELINE_RULES, finish_analysis
from reports.studies.naming import COPY_NUMBER, players_phrase, skill_notes, strong_name
from reports.studies.sweep.cells import Sweep, setting_values
from reports.studies.sweep.findings import findings, next_step, refusal_warnings
from reports.studies.sweep.saved import CellSkillTable, notes_of
from reports.studies.tables import case_row, judgements_row, player_rows, total_games
from reports.wording import estimate_cell, join_sentences, metric_axis, metric_heading, prose_list
from reports.words.figures import figure_cell, gaps_note
from reports.words.targets import (
    TARGETS_NOTE,
    ReferenceLine,
    ShadedBand,
    status_cell,
    target_guides,
    targets_phrase,
)
from simulator.config.values import written
from simulator.results.saved_study import Entrant, SavedStudy

CHARTS_IN_LEAD = 2
MAX_TERMINAL_ROWS = 60
OVERVIEW_METRICS = 3  # As many as fit a terminal. Every target gets a column regardless.
MAX_CURVES = 6  # In one chart. A second setting with more values than this gets only the heatmap.
BAND_NOTE = "Any shading along a line is where the true figure likely lies."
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
    summary: dict[str, object] = {
        "games": total_games(study.tables),
        "axes": sweep.axes,
        "cells": [cell_row(sweep, own) for own in sweep.figures.by("case")],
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


def cell_row(sweep: Sweep, figures: Sequence[Figure]) -> Row:
    """Describe one cell for the JSON."""
    cell = figures[0].case
    row = {"settings": cell.settings, **case_row(cell, figures)}
    return row | judgements_row(sweep.judgements[cell]) if sweep.targets else row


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
        Section("Who wins", [wins_grid(sweep)]),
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


def cells_grid(sweep: Sweep, title: str, metrics: Sequence[Metric], note: str = "") -> Grid:
    """List some metrics for each cell, after its settings."""
    by_cell = zip(sweep.cells, zip(*map(sweep.figures_of, metrics), strict=True), strict=True)
    rows = [[*setting_cells(cell), *map(figure_cell, own)] for cell, own in by_cell]
    columns = [*sweep.cells[0].settings, *map(metric_heading, metrics)]
    definitions = dict.fromkeys(f"{metric.label}: {metric.definition}" for metric in metrics)
    caption = join_sentences(note or " ".join(definitions), INTERVALS_NOTE)
    return Grid(title, columns, rows, caption, csv="cells")


def setting_cells(cell: Case) -> list[Cell]:
    return [Cell(written(value, key), as_number(value)) for key, value in cell.settings.items()]


def overview_grid(sweep: Sweep) -> Grid:
    """List the first few featured metrics for each cell, and whether it meets the targets."""
    shown = sweep.featured[: max(OVERVIEW_METRICS, len(sweep.targets))]
    grid = cells_grid(sweep, "The main figures", [*shown, *overrun_metrics(sweep.targets)])
    grid = replace(grid, in_terminal=len(grid.rows) <= MAX_TERMINAL_ROWS)
    if not sweep.targets:
        return grid
    statuses = (status_cell(own) for own in sweep.judgements.values())
    return replace(
        grid,
        columns=[*grid.columns, "Meets target"],
        rows=[
            [*row, replace(status, strong=status.text == SURELY)]
            for row, status in zip(grid.rows, statuses, strict=True)
        ],
        caption=join_sentences(
            f"Wanted: {targets_phrase(sweep.targets)}.", TARGETS_NOTE, grid.caption
        ),
        ends_in_verdict=True,
    )


def wins_grid(sweep: Sweep) -> Grid:
    """List each player's wins. The terminal shows them if the players differ."""
    largest = max((cell.table for cell in sweep.cells), key=lambda table: len(table.players))
    wins = [
        replace(wins_of(player, ""), label=f"{player + 1}. {sweep.player_name(largest, player)}")
        for player in range(len(largest.players))
    ]
    grid = cells_grid(sweep, "Share of games won", wins, "Players are in the order given.")
    differ = not all(all_alike(cell.table) for cell in sweep.cells)
    return replace(
        grid, in_terminal=differ and len(grid.rows) <= MAX_TERMINAL_ROWS, csv="win_rates"
    )


def metric_grids(sweep: Sweep) -> list[Block]:
    """List every metric that applies and is known in any cell, in a grid for each group."""
    by_group: dict[str, list[Metric]] = {}
    for metric in (*METRICS.values(), STRONG_WINS):
        if any(each.is_shown for each in sweep.figures_of(metric)):
            by_group.setdefault(metric.group, []).append(metric)
    return [cells_grid(sweep, group, metrics) for group, metrics in by_group.items()]


def charts_of(sweep: Sweep, metric: Metric) -> list[Chart]:
    """Draw a metric as a heatmap, as curves, or as both, if it has any figure."""
    figures = sweep.figures_of(metric)
    if not any(each.sound.known for each in figures):
        return []
    across, *down = axes = sorted(sweep.axes, key=lambda axis: -len(axis["values"]))
    found = {setting_values(each.case, axes): each.sound.estimate for each in figures}
    lines = list(product(*map(value_texts, down)))
    values = [[found.get((x, *line), Estimate()) for x in value_texts(across)] for line in lines]
    slug, title = re.sub("[._]", "-", metric.name), metric.label
    caption = join_sentences(metric.definition, gaps_note(figures))
    if metric is STRONG_WINS and (strong := sweep.cells[0].strong) and is_skill_table(strong.table):
        title = f"Games won by {strong_name(strong.table, 0)} who takes one of the places"
    is_share_of_wins = is_wins(metric) or metric is STRONG_WINS
    fair_share = sweep.cells[0].table.fair_share if is_share_of_wins else None
    charts: list[Chart] = [
        Heatmap(
            slug=f"{slug}-grid",
            title=title,
            alt=f"{title} for each {across['key']} and {axis['key']}.",
            caption=caption,
            percent=metric.is_rate,
            rows=value_texts(axis),
            columns=value_texts(across),
            values=[[each.value for each in row] for row in values],
            texts=[[estimate_cell(each, metric.is_rate).text for each in row] for row in values],
            row_axis=axis["key"],
            column_axis=across["key"],
            scale=metric_axis(metric),
            centre=fair_share,
            outlines=target_outlines(sweep, axes),
        )
        for axis in down
    ]
    if len(lines) > MAX_CURVES:
        return charts
    names = [setting_text(axis["key"], value) for axis in down for value in axis["values"]]
    reference, band = guides(metric, fair_share, sweep.targets)
    curves = Curves(
        slug=slug,
        title=title,
        alt=f"{title} against {across['key']}, with 95% bands.",
        caption=join_sentences(caption, BAND_NOTE),
        percent=metric.is_rate,
        x=as_numbers(across["values"]) or value_texts(across),
        series=[*map(Series, names or [title], values)],
        x_axis=across["key"],
        y_axis=metric_axis(metric),
        reference=reference,
        band=band,
    )
    return [*charts, curves]


def guides(
    metric: Metric, fair_share: float | None, targets: Sequence[Target]
) -> tuple[ReferenceLine | None, ShadedBand | None]:
    """Choose the line and the band behind the curves, to mark a fair share or a target.

    A target with both ends is a band. One with an open end is a line, in place of the fair share.
    """
    reference, band = None, None
    if fair_share:
        reference = (fair_share, "fair share")
    elif metric.restates or metric is METRICS["starting_advantage"] or metric is SKILL:
        reference = (0, "no advantage")
    for target in targets:
        if target["metric"] == metric.name:
            line, strip = target_guides(target)
            reference, band = line or reference, strip or band
    return reference, band


def target_outlines(sweep: Sweep, axes: Sequence[Axis]) -> list[Outline]:
    """Frame the cells that meet all the targets. The first of the axes runs across."""
    columns, rows = map(value_texts, axes)
    wanted, outlines = "all targets" if sweep.targets[1:] else "the target", []
    for status in (SURELY, PERHAPS) if sweep.targets else ():
        places = (setting_values(cell, axes) for cell in sweep.with_status(status))
        if framed := [(rows.index(y), columns.index(x)) for x, y in places]:
            outlines.append(Outline(f"{status} meets {wanted}", framed, dashed=status == PERHAPS))
    return outlines
