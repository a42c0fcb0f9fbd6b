"""A design's grids and charts, which set the finalists beside the baseline."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple

from reports.metrics import METRICS, Metric
from reports.page import Block, Cell, Grid, Intervals, Series
from reports.stats.statistic import Estimate
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.cautions import people_caution
from reports.studies.design.candidates import Candidate, Design
from reports.studies.judging import overrun_cells, wins_cell
from reports.targets.phrases import (
    TARGETS_NOTE,
    WHY_LEFT_OUT,
    mark_note,
    range_phrase,
    status_cell,
    target_guides,
    target_phrase,
)
from reports.targets.status import MISSED, Judgement
from reports.targets.wanted import Target, ends_of, metric_of
from reports.wording import (
    count_cell,
    estimate_cell,
    join_sentences,
    metric_axis,
    metric_cell,
)
from simulator.config.values import settings_text

CANDIDATES, TARGETS, EVERY_METRIC, WINS = "candidates", "targets", "metrics", "wins"
MAX_CHARTS = 6
FAR = 2  # A baseline is off a chart if it is this many times the rest's width away from them.


def candidate_blocks(design: Design) -> list[Block]:
    """Show what each finalist changes, and how it does against each target."""
    if not design.shown:
        return []
    return [candidates_grid(design), targets_grid(design), *target_charts(design)]


def candidates_grid(design: Design) -> Grid:
    rows = [
        [
            Cell(each.name),
            Cell(settings_text(each.changes) or "none"),
            status_cell(each.judgements),
        ]
        for each in design.shown
    ]
    columns = ["Candidate", "Changes", "Meets target"]
    title = "The nearest misses" if design.nearest else "The best candidates"
    return Grid(title, columns, rows, TARGETS_NOTE, True, CANDIDATES, ends_in_verdict=True)


def targets_grid(design: Design) -> Grid:
    rows = [
        [
            metric_cell(metric_of(target)),
            Cell(range_phrase(target)),
            *(judged_cell(each.judgements[index]) for each in design.shown),
        ]
        for index, target in enumerate(design.targets)
    ]
    if overruns := overrun_cells(design.targets, [each.table for each in design.shown]):
        rows.append([overruns[0], Cell(""), *overruns[1:]])
    caption = join_sentences(
        "Bold figures miss their target.",
        INTERVALS_NOTE,
        *mark_notes(rows),
        people_caution(design.tables),
    )
    columns = ["Target", "Wanted", *(each.name for each in design.shown)]
    return Grid("Against the targets, on fresh deals", columns, rows, caption, True, TARGETS)


def judged_cell(judgement: Judgement) -> Cell:
    if judgement.left_out:
        return Cell(judgement.left_out)
    is_missed = judgement.status == MISSED
    return estimate_cell(judgement.value.estimate, judgement.metric.is_rate, strong=is_missed)


def mark_notes(rows: Sequence[Sequence[Cell]]) -> list[str]:
    texts = {cell.text for row in rows for cell in row}
    return [mark_note(mark) for mark in WHY_LEFT_OUT if mark in texts]


def target_charts(design: Design) -> list[Intervals]:
    """Draw the finalists against each of the first few targets that has any figure."""
    charts = []
    for index, target in enumerate(design.targets[:MAX_CHARTS]):
        own, metric = [each.judgements[index] for each in design.shown], metric_of(target)
        points = [Estimate() if each.left_out else each.value.estimate for each in own]
        if any(point.value is not None for point in points):
            reference, band = target_guides(target)
            chart = Intervals(
                slug=f"target-{index + 1}-{re.sub('[._]', '-', metric.name)}",
                title=f"Wanted: {target_phrase(target)}",
                alt=f"{metric.label} for each finalist and for the baseline, against the target.",
                caption=metric.definition,
                percent=metric.is_rate,
                labels=[each.name for each in design.shown],
                series=[Series(metric.label, points)],
                axis=metric_axis(metric),
                reference=reference,
                band=band,
                limits=limits_for(target, points) if design.baseline else None,
            )
            charts.append(chart)
    return charts


def limits_for(target: Target, points: Sequence[Estimate]) -> tuple[float, float] | None:
    """End the axis short of the baseline, the last point, if it would squeeze all the rest."""
    *finalists, baseline = points
    figures = [each for point in finalists for each in astuple(point) if each is not None]
    if baseline.value is None or not figures:
        return None
    figures += filter(math.isfinite, ends_of(target))
    least, most = min(figures), max(figures)
    width = most - least
    if not width or least - FAR * width <= baseline.value <= most + FAR * width:
        return None
    return least - width / 4, most + width / 4


def side_effect_blocks(design: Design) -> list[Block]:
    """Show each player's wins and every metric, so that what a change costs can be seen."""
    return [wins_grid(design.shown), metrics_grid(design.shown)] if design.shown else []


def wins_grid(shown: Sequence[Candidate]) -> Grid:
    largest = max((each.table for each in shown), key=lambda table: len(table.players))
    rows = [
        [Cell(f"{player + 1}. {name}"), *(wins_cell(each.table, player) for each in shown)]
        for player, name in enumerate(largest.names)
    ]
    columns = ["Player", *(each.name for each in shown)]
    return Grid("Share of games won", columns, rows, INTERVALS_NOTE, slug=WINS)


def metrics_grid(shown: Sequence[Candidate]) -> Grid:
    rows = [
        [Cell(metric.group), metric_cell(metric), *(value_cell(each, metric) for each in shown)]
        for metric in METRICS.values()
        if any(metric.applies(each.table) and each.metrics[metric.name].known for each in shown)
    ]
    columns = ["", "Metric", *(each.name for each in shown)]
    caption = join_sentences(INTERVALS_NOTE, *mark_notes(rows))
    return Grid("Every metric", columns, rows, caption, slug=EVERY_METRIC)


def value_cell(candidate: Candidate, metric: Metric) -> Cell:
    if mark := candidate.left_out(metric):
        return Cell(mark)
    return estimate_cell(candidate.metrics[metric.name].estimate, metric.is_rate)


def search_blocks(design: Design) -> list[Block]:
    """Show how many candidates reached each level of screening."""
    levels = Counter(trial["games"] for trial in design.trials if not trial["refusal"])
    rows = [[count_cell(games), count_cell(levels[games])] for games in sorted(levels)]
    caption = "Each candidate's figures from screening are in tables/screening.csv."
    return [Grid("Screening", ["Games for each", "Candidates"], rows, caption)] if rows else []
