"""A sweep's curves and heatmaps."""

from collections.abc import Sequence
from typing import Any

from reports.page import Block, Curves, Estimate, Heatmap, Series
from reports.stats.verdicts import HIGHER, SAME
from reports.studies.common import setting
from reports.studies.compare.impacts import told_apart
from reports.studies.sweep.cells import WIN_RATE, Response, Swept
from reports.wording import axis, figure
from simulator.config.values import written
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Json

MOST_CURVES = 6


def numeric(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)


def headline(record: SavedStudy, cells: Sequence[Swept], response: Response) -> str:
    metric = response.metric
    if response.verdict == SAME:
        return f"{metric.label}: hardly any change"
    if response.verdict != HIGHER:
        return f"{metric.label}: no change is shown to matter"
    ends, verb = list(response.ends), "from"
    axes = record.notes["axes"]
    if len(axes) == 1 and numeric(axes[0]["values"]):
        at = [swept.settings[axes[0]["key"]] for swept in cells]
        if {at[end] for end in ends} == {min(at), max(at)}:
            verb = "up from" if at[ends[0]] < at[ends[1]] else "down from"
            ends.sort(key=at.__getitem__)
    first, second = told_apart(response.values[ends[0]], response.values[ends[1]], metric.is_rate)
    unit = "" if metric.name == "skill" else f" {metric.unit.removeprefix('% ')}"
    start, end, aside = str(cells[ends[0]]), str(cells[ends[1]]), ""
    if cause := main_cause(cells, response):
        start, end = (setting(cause, cells[k].settings[cause]) for k in ends)
        aside = f"; {next(key for key in cells[0].settings if key != cause)} matters less"
    return f"{metric.label}: {verb} {first}{unit} at {start} to {second} at {end}{aside}"


def main_cause(cells: Sequence[Swept], response: Response) -> str:
    """Of two settings, one that leaves the other little to do once it is fixed."""
    least, most = (response.values[end].value for end in response.ends)
    for key in cells[0].settings if len(cells[0].settings) == 2 else ():
        fixed: dict[str, list[float]] = {}
        for swept, measured in zip(cells, response.values, strict=True):
            if measured.known:
                fixed.setdefault(written(swept.settings[key]), []).append(measured.value)
        if all(max(values) - min(values) < (most - least) / 3 for values in fixed.values()):
            return str(key)
    return ""


def of(
    record: SavedStudy,
    cells: Sequence[Swept],
    featured: Sequence[Response],
    targets: Sequence[Json],
) -> list[Block]:
    axes = sorted(record.notes["axes"], key=lambda axis: -len(axis["values"]))
    blocks: list[Block] = []
    for response in featured:
        title = headline(record, cells, response)
        grid = {
            tuple(written(swept.settings[axis["key"]]) for axis in axes): value.estimate
            for swept, value in zip(cells, response.values, strict=True)
        }
        fair = 1 / len(cells[0].table.players) if response.metric.name == WIN_RATE else None
        if len(axes) == 2:
            blocks.append(heatmap(response, title, axes, grid, fair))
        if len(axes) == 1 or len(axes[1]["values"]) <= MOST_CURVES:
            blocks.append(curves(response, title, axes, grid, fair, targets))
    return blocks


CellEstimates = dict[tuple[str, ...], Estimate]


def curves(
    response: Response,
    title: str,
    axes: Sequence[Json],
    grid: CellEstimates,
    fair: float | None,
    targets: Sequence[Json],
) -> Curves:
    metric, values = response.metric, axes[0]["values"]
    values = sorted(values) if numeric(values) else values
    lines: dict[str, tuple[str, ...]] = {metric.label: ()}
    if len(axes) == 2:
        lines = {setting(axes[1]["key"], value): (written(value),) for value in axes[1]["values"]}
    reference = (fair, "fair share") if fair else None
    if metric.restates or metric.name == "skill":
        reference = (0, "fair share")
    band = None
    for target in targets:
        low, high = target["low"], target["high"]
        if target["metric"] == metric.name and None not in (low, high):
            band = (low, high, "wanted")
        elif target["metric"] == metric.name:
            reference = (high, "wanted: at most") if low is None else (low, "wanted: at least")
    return Curves(
        slug=metric.name.replace("_", "-"),
        title=title,
        alt=f"{metric.label} against {axes[0]['key']}, with 95% bands. {title}.",
        caption=metric.definition,
        percent=metric.is_rate,
        x=values if numeric(values) else [written(value) for value in values],
        series=[
            Series(name, [grid.get((written(value), *other), Estimate()) for value in values])
            for name, other in lines.items()
        ],
        x_axis=axes[0]["key"],
        y_axis=axis(metric),
        reference=reference,
        band=band,
    )


def heatmap(
    response: Response, title: str, axes: Sequence[Json], grid: CellEstimates, fair: float | None
) -> Heatmap:
    metric = response.metric
    columns, rows = ([written(value) for value in axis["values"]] for axis in axes)
    found = [[grid.get((column, row), Estimate()) for column in columns] for row in rows]
    return Heatmap(
        slug=f"{metric.name.replace('_', '-')}-grid",
        title=title,
        alt=f"{metric.label} for each {axes[0]['key']} and {axes[1]['key']}. {title}.",
        caption=metric.definition,
        percent=metric.is_rate,
        rows=rows,
        columns=columns,
        values=[[estimate.value for estimate in row] for row in found],
        texts=[[figure(estimate, metric.is_rate) for estimate in row] for row in found],
        row_axis=axes[1]["key"],
        column_axis=axes[0]["key"],
        scale=axis(metric),
        centre=fair,
    )
