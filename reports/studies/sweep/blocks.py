"""A sweep's grids, each with a row for every cell, and its curves and heatmaps."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from reports.measurement.figures import Case
from reports.measurement.metrics import METRICS, SKILL, STRONG_WINS, Metric
from reports.measurement.players import is_wins, wins_of
from reports.measurement.skill import all_alike, is_skill_table
from reports.measurement.targets import PERHAPS, SURELY, Target, overrun_metrics
from reports.page import Block, Cell, Chart, Curves, Grid, Heatmap, Outline, Series
from reports.stats.statistic import Estimate
from reports.studies.axes import Axis, as_number, as_numbers, value_texts
from reports.studies.captions import INTERVALS_NOTE, setting_text
from reports.studies.naming import rivals_phrase, strong_name
from reports.studies.sweep.cells import Sweep, setting_values
from reports.wording import (
    estimate_cell,
    format_exact_share,
    join_sentences,
    metric_axis,
    metric_heading,
)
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

MAX_TERMINAL_ROWS = 60
OVERVIEW_METRICS = 3  # As many as fit a terminal. Every target gets a column regardless.
MAX_CURVES = 6  # In one chart. A second setting with more values than this gets only the heatmap.
BAND_NOTE = "Any shading along a line is where the true figure likely lies."
PICKED_NOTE = "They are widened to allow for the strong player having been picked for winning most."


def cells_grid(sweep: Sweep, title: str, metrics: Sequence[Metric], note: str = "") -> Grid:
    """List some metrics for each cell, after its settings."""
    by_cell = zip(sweep.cells, zip(*map(sweep.figures_of, metrics), strict=True), strict=True)
    rows = [[*setting_cells(cell), *map(figure_cell, own)] for cell, own in by_cell]
    columns = [*sweep.cells[0].settings, *map(metric_heading, metrics)]
    definitions = dict.fromkeys(f"{metric.label}: {metric.definition}" for metric in metrics)
    return Grid(
        title,
        columns,
        rows,
        join_sentences(note or " ".join(definitions), INTERVALS_NOTE),
        csv="cells",
    )


def setting_cells(cell: Case) -> list[Cell]:
    return [Cell(written(value, key), as_number(value)) for key, value in cell.settings.items()]


def overview_grid(sweep: Sweep) -> Grid:
    """List the first few featured metrics for each cell, and whether it meets the targets."""
    shown = sweep.featured[: max(OVERVIEW_METRICS, len(sweep.targets))]
    grid = cells_grid(sweep, "", [*shown, *overrun_metrics(sweep.targets)])
    grid = replace(grid, title="The main figures", in_terminal=len(grid.rows) <= MAX_TERMINAL_ROWS)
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


def win_grids(sweep: Sweep) -> list[Block]:
    """List each player's wins, and the strong player's if they are known."""
    largest = max((cell.table for cell in sweep.cells), key=lambda table: len(table.players))
    wins = [
        replace(wins_of(player, ""), label=f"{player + 1}. {sweep.player_name(largest, player)}")
        for player in range(len(largest.players))
    ]
    grid = cells_grid(sweep, "Share of games won", wins, "Players are in the order given.")
    differ = not all(all_alike(cell.table) for cell in sweep.cells)
    grid = replace(
        grid, in_terminal=differ and len(grid.rows) <= MAX_TERMINAL_ROWS, csv="win_rates"
    )
    return [grid, *strong_player_grids(sweep.cells)]


def strong_player_grids(cells: Sequence[Case]) -> list[Grid]:
    """List the real win rates that the reward for skill is made from."""
    rows = [
        [
            *setting_cells(cell),
            figure_cell(cell.figure(STRONG_WINS)),
            Cell(format_exact_share(cell.table.fair_share), cell.table.fair_share),
            Cell(
                strong_name(strong.table, strong.place),
                note=f"against {rivals_phrase(strong.table, strong.place)}",
            ),
        ]
        for cell in cells
        if (strong := cell.strong)
    ]
    columns = [*cells[0].settings, "Wins", "Fair share", "Strong player"]
    is_picked = any(cell.strong and cell.strong.win_rate.best_of > 1 for cell in cells)
    caption = join_sentences(
        "Reward for skill is made from these win rates.", INTERVALS_NOTE, PICKED_NOTE * is_picked
    )
    return [Grid("How often the strong player wins", columns, rows, caption)] if rows else []


def metric_grids(sweep: Sweep) -> list[Block]:
    """List every metric that applies and is known in any cell, in a grid for each group."""
    by_group: dict[str, list[Metric]] = {}
    for figures in sweep.figures.by("metric"):
        if any(each.is_shown for each in figures):
            by_group.setdefault(figures[0].metric.group, []).append(figures[0].metric)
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
        title = (
            f"Games won by {strong_name(strong.table, strong.place)} who takes one of the places"
        )
    fair_share = (
        sweep.cells[0].table.fair_share if is_wins(metric) or metric is STRONG_WINS else None
    )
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
