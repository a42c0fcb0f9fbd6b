"""A sweep's grids, each with a row for every cell: the overview, and then every metric."""

from collections.abc import Sequence

from reports.metrics import METRICS, Metric
from reports.page import Block, Cell, Grid
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.cautions import people_caution
from reports.studies.skill import skill_lineup, skill_notes
from reports.studies.sweep.cells import SweepCell, as_number
from reports.studies.sweep.responses import Response
from reports.studies.sweep.saved import CellSkillTable, SweepArguments, Target
from reports.studies.sweep.targets import SURELY, cell_status
from reports.wording import estimate_cell, join_sentences, metric_heading, prose_list
from simulator.config.values import written
from simulator.results.saved_study import SavedStudy

MAX_TERMINAL_ROWS = 60
OVERVIEW_METRICS = 3  # As many as fit a terminal. Every target gets a column regardless.


def overview_grid(
    study: SavedStudy,
    cells: Sequence[SweepCell],
    featured: Sequence[Response],
    targets: Sequence[Target],
) -> Grid:
    """List the first few featured metrics for each cell, and whether it meets the targets."""
    shown = featured[: max(OVERVIEW_METRICS, len(targets))]
    columns = [*cells[0].settings, *(metric_heading(response.metric) for response in shown)]
    if targets:
        columns.append("Meets target")
    rows = []
    for index, cell in enumerate(cells):
        values = [estimate_cell(each.values[index].estimate, each.metric.is_rate) for each in shown]
        rows.append(overview_row(cell, values, targets))
    title, caption = overview_title(study, cells), overview_caption(study, shown)
    return Grid(title, columns, rows, caption, in_terminal=len(rows) <= MAX_TERMINAL_ROWS)


def overview_row(cell: SweepCell, values: list[Cell], targets: Sequence[Target]) -> list[Cell]:
    """Put a cell's settings before its values, in bold if it surely meets the targets."""
    if not targets:
        return [*setting_cells(cell), *values]
    status = cell_status(cell, targets)
    return [*setting_cells(cell, strong=status == SURELY), *values, Cell(status)]


def overview_title(study: SavedStudy, cells: Sequence[SweepCell]) -> str:
    """Say who played, and at tables of what sizes.

    A player is called by the spec that was given, since their name at a table may hold a swept
    value. A player who was given a label keeps it.
    """
    table_names = cells[0].table.names
    specs = SweepArguments.from_json(study.arguments).play
    names = dict(zip(specs, table_names, strict=False))
    players = [names.get(spec, spec) if "label=" in spec else spec for spec in specs]
    sizes = sorted({len(cell.table.players) for cell in cells})
    return f"Played by {prose_list(players)}, at tables of {prose_list(sizes, 'or')}"


def overview_caption(study: SavedStudy, shown: Sequence[Response]) -> str:
    """Explain the ranges, the skill tables if skill is shown, and any assumed players."""
    notes = [INTERVALS_NOTE]
    if any(response.metric is METRICS["skill"] for response in shown):
        notes += skill_table_notes(study)
    return join_sentences(*notes, people_caution(study.tables))


def skill_table_notes(study: SavedStudy) -> list[str]:
    return skill_notes(skill_lineup(table) for _, table in study.tables_of(CellSkillTable))


def setting_cells(cell: SweepCell, strong: bool = False) -> list[Cell]:
    """Make the start of a row: the value of each swept setting."""
    values = cell.settings.values()
    return [Cell(written(value), as_number(value), strong=strong) for value in values]


def metric_grids(cells: Sequence[SweepCell]) -> list[Block]:
    """List every metric that is known in any cell, in a grid for each group of metrics."""
    by_group: dict[str, list[Metric]] = {}
    for metric in METRICS.values():
        if any(cell.metrics[metric.name].known for cell in cells):
            by_group.setdefault(metric.group, []).append(metric)
    return [group_grid(group, metrics, cells) for group, metrics in by_group.items()]


def group_grid(group: str, metrics: Sequence[Metric], cells: Sequence[SweepCell]) -> Grid:
    """List one group of metrics for each cell, with their definitions as the caption."""
    rows = [
        setting_cells(cell)
        + [estimate_cell(cell.metrics[metric.name].estimate, metric.is_rate) for metric in metrics]
        for cell in cells
    ]
    caption = join_sentences(*(f"{metric.label}: {metric.definition}" for metric in metrics))
    return Grid(group, [*cells[0].settings, *map(metric_heading, metrics)], rows, caption)
