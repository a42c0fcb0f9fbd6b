"""A design's scorecard, grids and charts, which set the finalists beside the baseline."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import product

from reports.measurement.figures import Case
from reports.measurement.metrics import METRICS, STRONG_WINS, Metric, distinct
from reports.measurement.players import wins_of
from reports.measurement.targets import metric_of, overrun_metrics
from reports.page import Block, Cell, ColumnGroup, Grid, Intervals, Scorecard, Series, Topic
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.design.candidates import BASELINE, Candidate, Design
from reports.wording import count_cell, join_sentences, metric_axis, metric_cell
from reports.words.figures import BREAKDOWNS, figure_cell, gaps_note, score_cell, topic_cell
from reports.words.targets import TARGETS_NOTE, status_cell, target_guides, target_phrase
from simulator.config.values import settings_text

MAX_CHARTS, MOST_SIDE_EFFECTS = 6, 3


def label_of(candidate: Candidate) -> str:
    return (
        "No change" if candidate.name == BASELINE else candidate.name.replace("Miss", "Near miss")
    )


def by_size(design: Design) -> dict[str, tuple[Case, ...]]:
    """Group the cases shown under a label for their table size, which is empty if there is one."""
    labels = [f"{size} players" for size in design.sizes] or [""]
    return dict(zip(labels, zip(*(each.cases for each in design.shown), strict=True), strict=True))


def scorecard(design: Design) -> list[Block]:
    """Set the finalists against each target, and show the first one's largest side effects."""
    if not design.shown:
        return []
    effects = {(each.case, each.metric.name): each for each in design.side_effects}

    def topic(metric: Metric) -> Topic:
        judged = [
            j for each in design.shown for j in each.judgements if j.metric.name == metric.name
        ]
        rows = []
        for size, cases in by_size(design).items():
            figures = (effects.get((case, metric.name)) or case.figure(metric) for case in cases)
            rows.append([Cell(size), *(score_cell(figure, judged) for figure in figures)])
        return Topic(topic_cell(metric, judged), rows)

    others = (each.metric for each in design.largest_side_effects[:MOST_SIDE_EFFECTS])
    columns = [
        Cell(label_of(each), note=each.phrase(design.rules) if each.changes else "")
        for each in design.shown
    ]
    topics = [*map(topic, distinct([*wanted_metrics(design), *others]))]
    return [Scorecard([ColumnGroup(Cell(""), columns)], topics, "candidates")]


def wanted_metrics(design: Design) -> list[Metric]:
    return [*map(metric_of, design.targets), *overrun_metrics(design.targets)]


def candidate_blocks(design: Design) -> list[Block]:
    """Show what each finalist changes, and how it does against each target."""
    if not design.shown:
        return []
    rows = [
        [
            Cell(label_of(each)),
            Cell(settings_text(each.changes) or "none"),
            status_cell(each.judgements),
        ]
        for each in design.shown
    ]
    columns = ["Candidate", "Changes", "Meets target"]
    title = "The nearest misses" if design.nearest else "The best candidates"
    grid = Grid(title, columns, rows, TARGETS_NOTE, True, ends_in_verdict=True, csv="candidates")
    figures = figures_grid(design, "The targets, on fresh deals", distinct(wanted_metrics(design)))
    return [grid, figures, *target_charts(design)]


def figures_grid(
    design: Design, title: str, metrics: Iterable[Metric], csv: str = "candidates"
) -> Grid:
    """List some metrics for each finalist, leaving out any that has nothing to show."""
    rows = []
    for metric, (size, cases) in product(metrics, by_size(design).items()):
        own = [case.figure(metric) for case in cases]
        if any(each.is_shown for each in own) or metric in map(metric_of, design.targets):
            rows.append([metric_cell(metric), *[Cell(size)] * bool(size), *map(figure_cell, own)])
    columns = ["Measure", *["Table"] * bool(design.sizes), *map(label_of, design.shown)]
    return Grid(title, columns, rows, INTERVALS_NOTE, csv=csv)


def target_charts(design: Design) -> list[Intervals]:
    """Draw the finalists against each of the first few targets that has any figure."""
    charts = []
    for index, target in enumerate(design.wanted[:MAX_CHARTS]):
        metric, step = metric_of(target), len(design.wanted)
        sizes = list(zip(*(each.judgements[index::step] for each in design.shown), strict=True))
        own = [each for size in sizes for each in size]
        if any(each.sound.known for each in own):
            reference, band = target_guides(target)
            chart = Intervals(
                slug=f"target-{index + 1}-{re.sub('[._]', '-', metric.name)}",
                title=f"Wanted: {target_phrase(target)}",
                alt=f"{metric.label} for each finalist and with no change, against the target.",
                caption=join_sentences(metric.definition, gaps_note(own)),
                percent=metric.is_rate,
                labels=[*map(label_of, design.shown)],
                series=[
                    Series(label or metric.label, [each.sound.estimate for each in size])
                    for label, size in zip(by_size(design), sizes, strict=True)
                ],
                axis=metric_axis(metric),
                reference=reference,
                band=band,
            )
            charts.append(chart)
    return charts


def side_effect_blocks(design: Design) -> list[Block]:
    """Show each player's wins and every metric, so that what a change costs can be seen."""
    if not design.shown:
        return []
    largest = max(
        (each.cases[-1].table for each in design.shown), key=lambda table: len(table.players)
    )
    wins = (wins_of(*each) for each in enumerate(largest.names))
    return [
        figures_grid(design, "Who wins", wins, "win_rates"),
        figures_grid(design, "Everything that was measured", [*METRICS.values(), STRONG_WINS]),
    ]


def search_blocks(design: Design) -> list[Block]:
    """Say which candidates were dropped, and show how many reached each level of screening."""
    blocks: list[Block] = []
    if broken := [each for each in design.latest_trials if {*BREAKDOWNS} & {*each["left_out"]}]:
        first = settings_text(broken[0]["changes"]) or "no change"
        blocks.append(f"The game breaks down with {len(broken):,} of those tried, such as {first}.")
    if refused := [each for each in design.latest_trials if each["refusal"]]:
        first = f"With {settings_text(refused[0]['changes'])}: {refused[0]['refusal']}"
        blocks.append(f"Of those tried, {len(refused):,} could not be played. {first}")
    levels = Counter(trial["games"] for trial in design.trials if not trial["refusal"])
    rows = [[count_cell(games), count_cell(levels[games])] for games in sorted(levels)]
    grid = Grid("Screening", ["Games for each", "Candidates"], rows, csv="screening")
    return [*blocks, grid] if rows else blocks
