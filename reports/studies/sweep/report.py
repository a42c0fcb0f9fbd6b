"""How the game responds to one or two settings, and which settings meet the targets."""

from collections.abc import Sequence
from dataclasses import replace

from reports.analysis import Analysis
from reports.frames import frame
from reports.metrics import METRICS, Metric
from reports.page import Block, Cell, Grid, Page, Section
from reports.stats.verdicts import SAME, UNDECIDED
from reports.studies.common import (
    INTERVALS,
    NOTHING_PLAYED,
    assumptions,
    conclude,
    games_in,
    pace_note,
    skill_note,
    subtitle,
)
from reports.studies.run.players import results
from reports.studies.sweep import charts
from reports.studies.sweep.cells import (
    PERHAPS,
    SURELY,
    WIN_RATE,
    Response,
    Swept,
    read_cells,
    responses,
)
from reports.wording import amount, cell, exact_percentage, figure, heading, joined, prose_list
from simulator.config.values import written
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Json

MOST_FINDINGS, MOST_NAMED, MOST_CHARTED = 5, 6, 10
MOST_TERMINAL_ROWS, MOST_TERMINAL_METRICS = 60, 3
METHOD = (
    "A metric is said to respond only when its range over the settings is shown to exceed the "
    "smallest change that matters, allowing for the extremes having been picked from all the cells."
)
TARGETS = (
    "A setting surely meets a target when the whole 95% interval lies within it, and perhaps does "
    "when the interval straddles a bound."
)


def analyse(record: SavedStudy) -> Analysis:
    cells, targets = read_cells(record), record.notes.get("want") or []
    keys = [axis["key"] for axis in record.notes.get("axes", [])]
    rows = [cell_row(swept, targets) for swept in cells]
    summary: Json = {"games": games_in(record.tables), "axes": record.notes.get("axes", [])}
    summary["cells"] = rows
    if targets:
        summary["want"] = {"targets": targets} | {
            level: [row["settings"] for row in rows if row["meets"] == level]
            for level in (SURELY, PERHAPS)
        }
    lead = [*keys, *["meets"] * bool(targets)]
    by_metric = [
        settings_of(row) | {"metric": name, "estimate": measured}
        for row in rows
        for name, measured in row["metrics"].items()
    ]
    by_player = [settings_of(row) | player for row in rows for player in row["players"]]
    frames = {
        "cells": frame(by_metric, [*lead, "metric"], "estimate"),
        "win_rates": frame(by_player, [*keys, "name", "wins"], "win_rate"),
    }
    title = f"DOS: how the game responds to {prose_list(keys) or 'its settings'}"
    page = Page(title, subtitle(record), [NOTHING_PLAYED], [])
    if cells:
        found = responses(record, cells)
        featured = charted(cells, found, targets)
        sections = [
            Section("The settings", [overview(record, cells, featured, targets)]),
            Section("How the game responds", charts.of(record, cells, featured, targets)),
            Section("Every metric", full_tables(cells)),
        ]
        said = [*on_targets(cells, targets), *on_responses(record, cells, found)]
        page = replace(page, findings=said, sections=sections, players=cells[0].table.names)
    method = [METHOD, *[TARGETS] * bool(targets), pace_note(record), *skill_note(record)]
    return conclude(record, page, summary, frames, method=method)


def cell_row(swept: Swept, targets: Sequence[Json]) -> Json:
    return {
        "settings": swept.settings,
        "games": swept.table.tally.games,
        "players": results(swept.table),
        "metrics": swept.metrics,
        **({"meets": swept.meets(targets)} if targets else {}),
    }


def settings_of(row: Json) -> Json:
    """A list is written out, so that a frame can be grouped by it."""
    settings = {k: written(v) if isinstance(v, list) else v for k, v in row["settings"].items()}
    return settings | {"meets": row.get("meets")}


def target_phrase(target: Json) -> str:
    metric = METRICS[target["metric"]]
    low, high = (
        None if bound is None else exact_percentage(bound) if metric.is_rate else f"{bound:g}"
        for bound in (target["low"], target["high"])
    )
    span = f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"
    unit = "" if metric.is_rate else f" {metric.unit}"
    return f"{metric.label.lower()} {span}{unit}"


def named(cells: Sequence[Swept]) -> str:
    if len(cells) > MOST_NAMED:
        return f"{len(cells)} settings (marked in the table)"
    if len(cells[0].settings) > 1:
        return prose_list(f"({swept})" for swept in cells)
    return prose_list(cells)


def on_targets(cells: Sequence[Swept], targets: Sequence[Json]) -> list[str]:
    if not targets:
        return []
    wanted = f"the target{'s' * (len(targets) > 1)} ({'; '.join(map(target_phrase, targets))})"
    surely, perhaps = (
        [c for c in cells if c.meets(targets) == level] for level in (SURELY, PERHAPS)
    )
    unsure = f"{named(perhaps)} may do, but it would take more games to tell" if perhaps else ""
    if surely:
        said = f"To meet {wanted}, choose {'from ' * (len(surely) > 1)}{named(surely)}"
        return [f"{said}. Near the edge, {unsure}." if unsure else f"{said}."]
    if perhaps:
        return [f"No setting surely meets {wanted}; {unsure}."]
    return [f"No setting tried meets {wanted}{nearest(cells, targets)}."]


def nearest(cells: Sequence[Swept], targets: Sequence[Json]) -> str:
    metric = METRICS[targets[0]["metric"]]
    known = [swept for swept in cells if swept.metrics[metric.name].known]
    if len(targets) > 1 or not known:
        return ""
    bounds = [targets[0][end] for end in ("low", "high") if targets[0][end] is not None]
    best = min(known, key=lambda c: min(abs(c.metrics[metric.name].value - b) for b in bounds))
    return f"; the nearest was {best}, with {amount(best.metrics[metric.name].estimate, metric)}"


def on_responses(
    record: SavedStudy, cells: Sequence[Swept], found: Sequence[Response]
) -> list[str]:
    groups: dict[str, list[Response]] = {}
    for response in found:
        if response.size:
            groups.setdefault(response.metric.group, []).append(response)
    chosen = [max(group, key=lambda r: (r.metric.leads, r.size)) for group in groups.values()]
    chosen = sorted(chosen, key=lambda r: (not r.metric.leads, -r.size))[:MOST_FINDINGS]
    chosen.sort(key=lambda r: (r.metric.name != WIN_RATE, -r.size))
    if chosen:
        return [f"{charts.headline(record, cells, r)}." for r in chosen]
    if len(cells) == 1:
        minutes = figure(cells[0].metrics["minutes"].estimate)
        return [f"Only {cells[0]} was played; its games took about {minutes} minutes."]
    if all(response.verdict == SAME for response in found):
        return ["Nothing that was measured changes by enough to matter over these settings."]
    return ["Nothing is shown to change by enough to matter, but more games might show something."]


def charted(
    cells: Sequence[Swept], found: Sequence[Response], targets: Sequence[Json]
) -> list[Response]:
    """What was asked for, then wins and playing time, then whatever responds most."""
    by_name = {response.metric.name: response for response in found}
    for name in (target["metric"] for target in targets):
        values = [swept.metrics[name] for swept in cells]
        if any(value.known for value in values):
            by_name.setdefault(name, Response(METRICS[name], values, UNDECIDED))
    responding = [r.metric.name for r in sorted(found, key=lambda r: -r.size) if r.size]
    names = [*(target["metric"] for target in targets), WIN_RATE, "minutes", "skill", *responding]
    return [by_name[name] for name in dict.fromkeys(names) if name in by_name][:MOST_CHARTED]


def setting_cells(swept: Swept, strong: bool = False) -> list[Cell]:
    return [
        Cell(written(value), value if type(value) in (int, float) else None, strong=strong)
        for value in swept.settings.values()
    ]


def players_named(record: SavedStudy, swept: Swept) -> list[str]:
    """As they were given, since a name may hold a swept value; but a label is a name to keep."""
    specs = record.arguments.get("play") or swept.table.names
    names = dict(zip(specs, swept.table.names, strict=False))
    return [names.get(spec, spec) if "label=" in spec else spec for spec in specs]


def overview(
    record: SavedStudy,
    cells: Sequence[Swept],
    featured: Sequence[Response],
    targets: Sequence[Json],
) -> Grid:
    shown = featured[: max(MOST_TERMINAL_METRICS, len(targets))]
    rows = [
        [
            *setting_cells(swept, strong=bool(targets) and swept.meets(targets) == SURELY),
            *(cell(r.values[number].estimate, r.metric.is_rate) for r in shown),
            *[Cell(swept.meets(targets))] * bool(targets),
        ]
        for number, swept in enumerate(cells)
    ]
    columns = [
        *cells[0].settings,
        *(heading(r.metric) for r in shown),
        *["Meets target"] * bool(targets),
    ]
    sizes = sorted({len(swept.table.players) for swept in cells})
    players = prose_list(players_named(record, cells[0]))
    title = f"Played by {players}, at tables of {prose_list(sizes, 'or')}"
    skill = skill_note(record) * any(r.metric.name == "skill" for r in shown)
    caption = joined(INTERVALS, *skill, assumptions(record.tables))
    return Grid(title, columns, rows, caption, len(rows) <= MOST_TERMINAL_ROWS)


def full_tables(cells: Sequence[Swept]) -> list[Block]:
    groups: dict[str, list[Metric]] = {}
    for metric in METRICS.values():
        if any(swept.metrics[metric.name].known for swept in cells):
            groups.setdefault(metric.group, []).append(metric)
    return [
        Grid(
            group,
            [*cells[0].settings, *map(heading, metrics)],
            [
                setting_cells(swept)
                + [cell(swept.metrics[m.name].estimate, m.is_rate) for m in metrics]
                for swept in cells
            ],
            joined(*(f"{metric.label}: {metric.definition}" for metric in metrics)),
        )
        for group, metrics in groups.items()
    ]
