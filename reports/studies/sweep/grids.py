"""A sweep's grids, each with a row for every cell: the overview, and then every metric."""

from collections.abc import Sequence

from reports.metrics import METRICS, Metric
from reports.page import Block, Cell, Grid
from reports.stats.statistic import Statistic
from reports.studies.axes import Axis, as_number
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.cautions import people_caution
from reports.studies.judging import overrun_cells, wins_cell
from reports.studies.skill import all_alike, skill_lineup, skill_notes
from reports.studies.sweep.cells import SweepCell, left_out_notes
from reports.studies.sweep.players import (
    opposition,
    player_name,
    side_name,
    strong_players_note,
    tables_phrase,
)
from reports.studies.sweep.responses import Response
from reports.studies.sweep.saved import CellSkillTable
from reports.studies.sweep.slugs import OVERVIEW, STRONG_PLAYER, WINS, grid_of
from reports.targets.phrases import TARGETS_NOTE, mark_note, status_cell, targets_phrase
from reports.targets.status import NOT_APPLICABLE, SURELY
from reports.targets.wanted import Target
from reports.wording import (
    estimate_cell,
    format_exact_share,
    join_sentences,
    metric_heading,
)
from simulator.config.values import written
from simulator.results.saved_study import SavedStudy

MAX_TERMINAL_ROWS = 60
PICKED_NOTE = "They are widened to allow for the strong player having been picked for winning most."
OVERVIEW_METRICS = 3  # As many as fit a terminal. Every target gets a column regardless.


def overview_grid(
    study: SavedStudy,
    cells: Sequence[SweepCell],
    axes: Sequence[Axis],
    featured: Sequence[Response],
    targets: Sequence[Target],
) -> Grid:
    """List the first few featured metrics for each cell, and whether it meets the targets."""
    shown = featured[: max(OVERVIEW_METRICS, len(targets))]
    metrics = [response.metric for response in shown]
    overruns = overrun_cells(targets, [cell.table for cell in cells])
    columns = [*cells[0].settings, *map(metric_heading, metrics)]
    columns += [heading.text for heading in overruns[:1]]
    if targets:
        columns.append("Meets target")
    rows = []
    for index, cell in enumerate(cells):
        values = [overview_cell(cell, each.metric, each.values[index]) for each in shown]
        values += overruns[1:][index : index + 1]
        rows.append(overview_row(cell, values, targets))
    return Grid(
        tables_phrase(cells, axes),
        columns,
        rows,
        overview_caption(study, cells, axes, metrics, targets),
        in_terminal=len(rows) <= MAX_TERMINAL_ROWS,
        slug=OVERVIEW,
        ends_in_verdict=bool(targets),
    )


def overview_cell(cell: SweepCell, metric: Metric, value: Statistic) -> Cell:
    reason = cell.left_out(metric)
    return Cell(reason) if reason else estimate_cell(value.estimate, metric.is_rate)


def overview_row(cell: SweepCell, values: list[Cell], targets: Sequence[Target]) -> list[Cell]:
    """Put a cell's settings before its values, in bold if it surely meets the targets."""
    if not targets:
        return [*setting_cells(cell), *values]
    status = status_cell(cell.judgements)
    return [*setting_cells(cell, strong=status.text == SURELY), *values, status]


def overview_caption(
    study: SavedStudy,
    cells: Sequence[SweepCell],
    axes: Sequence[Axis],
    metrics: Sequence[Metric],
    targets: Sequence[Target],
) -> str:
    """Explain the ranges, any targets, gaps and skill, and any assumed players."""
    notes = [INTERVALS_NOTE]
    if targets:
        notes += [f"Wanted: {targets_phrase(targets)}.", TARGETS_NOTE]
    notes += [mark_note(mark) for mark in left_out_notes(cells, metrics)]
    if METRICS["skill"] in metrics:
        notes += skill_table_notes(study) or [strong_players_note(cells, axes)]
    return join_sentences(*notes, people_caution(study.tables))


def skill_table_notes(study: SavedStudy) -> list[str]:
    return skill_notes(skill_lineup(table) for _, table in study.tables_of(CellSkillTable))


def setting_cells(cell: SweepCell, strong: bool = False) -> list[Cell]:
    """Make the start of a row: the value of each swept setting."""
    settings = cell.settings.items()
    return [Cell(written(value, key), as_number(value), strong=strong) for key, value in settings]


def win_grids(cells: Sequence[SweepCell], axes: Sequence[Axis]) -> list[Block]:
    """List each player's wins, and the strong player's if they are known."""
    grids: list[Block] = [wins_grid(cells, axes)]
    if measured := [cell for cell in cells if cell.strong.win_rate.known]:
        grids.append(strong_player_grid(measured, axes))
    return grids


def wins_grid(cells: Sequence[SweepCell], axes: Sequence[Axis]) -> Grid:
    """List every player's win rate in each cell. The terminal has it only if the players differ."""
    largest = max((cell.table for cell in cells), key=lambda table: len(table.players))
    players = range(len(largest.players))
    names = [f"{player + 1}. {player_name(largest, player, axes)}" for player in players]
    rows = [
        setting_cells(cell) + [wins_cell(cell.table, each) for each in players] for cell in cells
    ]
    players_differ = not all(all_alike(cell.table) for cell in cells)
    return Grid(
        "Share of games won",
        [*cells[0].settings, *names],
        rows,
        INTERVALS_NOTE,
        in_terminal=players_differ and len(rows) <= MAX_TERMINAL_ROWS,
        slug=WINS,
    )


def strong_player_grid(cells: Sequence[SweepCell], axes: Sequence[Axis]) -> Grid:
    """List the real win rates that the reward for skill is made from."""
    rows = []
    for cell in cells:
        table, index, wins = cell.strong
        fair = table.fair_share
        who = Cell(side_name(table, index, axes), note=f"against {opposition(table, index, axes)}")
        figures = estimate_cell(wins.estimate, True), Cell(format_exact_share(fair), fair)
        rows.append([*setting_cells(cell), *figures, who])
    columns = [*cells[0].settings, "Wins", "Fair share", "Strong player"]
    caption = join_sentences(
        "Reward for skill is made from these win rates.",
        INTERVALS_NOTE,
        PICKED_NOTE if any(cell.strong.win_rate.best_of > 1 for cell in cells) else "",
    )
    return Grid("How often the strong player wins", columns, rows, caption, slug=STRONG_PLAYER)


def metric_grids(cells: Sequence[SweepCell]) -> list[Block]:
    """List every metric that applies and is known in any cell, in a grid for each group."""
    by_group: dict[str, list[Metric]] = {}
    for metric in METRICS.values():
        if any(metric.applies(cell.table) and cell.metrics[metric.name].known for cell in cells):
            by_group.setdefault(metric.group, []).append(metric)
    return [group_grid(group, metrics, cells) for group, metrics in by_group.items()]


def group_grid(group: str, metrics: Sequence[Metric], cells: Sequence[SweepCell]) -> Grid:
    """List one group of metrics for each cell, with their definitions as the caption."""
    rows = [setting_cells(cell) + [group_cell(cell, each) for each in metrics] for cell in cells]
    notes = [f"{metric.label}: {metric.definition}" for metric in metrics]
    if NOT_APPLICABLE in left_out_notes(cells, metrics):
        notes.append(mark_note(NOT_APPLICABLE))
    columns = [*cells[0].settings, *map(metric_heading, metrics)]
    return Grid(group, columns, rows, join_sentences(*notes), slug=grid_of(metrics[0]))


def group_cell(cell: SweepCell, metric: Metric) -> Cell:
    """Give a metric's value wherever it applies, even if the game breaks down."""
    if not metric.applies(cell.table):
        return Cell(NOT_APPLICABLE)
    return estimate_cell(cell.metrics[metric.name].estimate, metric.is_rate)
