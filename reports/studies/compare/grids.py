"""A comparison's grids: the rules that differ, the summaries, every verdict and the ratings."""

from collections import Counter
from collections.abc import Sequence

from reports.page import Block, Cell, Estimate, Grid
from reports.stats.verdicts import HIGHER, LOWER, SAME, UNDECIDED, Verdict, best_first
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.compare.changes import Change, Variant, example_table_kind
from reports.studies.compare.impacts import impacts
from reports.wording import (
    PROSE_DIGITS,
    decimal_places,
    estimate_cell,
    format_number,
    join_sentences,
    metric_cell,
    metric_heading,
    player_cell,
)
from simulator.config.values import written

ALWAYS_IN_SUMMARY = ("minutes", "starter_wins_game", "skill")
SUMMARY_DIGITS = PROSE_DIGITS + 1
VERDICT_ORDER: tuple[Verdict, ...] = (HIGHER, LOWER, SAME, UNDECIDED)
POINTS_NOTE = "A change in a percentage is in percentage points."


def changed_options_grid(variants: Sequence[Variant]) -> Grid:
    """List the rule options in which each variant differs from the baseline."""
    rows = [
        [Cell(variant.name), Cell(key), Cell(written(each["before"])), Cell(written(each["after"]))]
        for variant in variants
        for key, each in variant.changed_options.items()
    ]
    columns = ["Variant", "Option", "From", "To"]
    return Grid("The rules that differ", columns, rows, in_terminal=bool(rows))


def summary_grids(variants: Sequence[Variant], caution: str) -> list[Grid]:
    """Sum up each variant in a grid. They share one caption, which goes under the last."""
    caption = join_sentences(INTERVALS_NOTE, POINTS_NOTE, caution)
    return [
        summary_grid(variant, len(variants) == 1, caption if variant is variants[-1] else "")
        for variant in variants
    ]


def summary_grid(variant: Variant, alone: bool, caption: str) -> Grid:
    """List the main metrics with their values at the example table and their verdicts at all."""
    kind, shown = example_table_kind(variant.table_kinds), summary_metrics(variant, alone)
    rows = [
        [*summary_cells(change), Cell(verdict_counts(variant.changes_in(change.metric)))]
        for change in variant.changes_at(kind)
        if change.difference.known and change.metric.name in shown
    ]
    table_count = len(variant.table_kinds)
    last_column = f"At {table_count} tables" if table_count > 1 else "Verdict"
    columns = ["Metric", "Before", "After", "Change", last_column]
    return Grid(f"{variant.name}, at a {kind}", columns, rows, caption, in_terminal=True)


def summary_metrics(variant: Variant, alone: bool) -> set[str]:
    """Name the metrics for a variant's summary.

    A variant that is alone has room for every metric that changed at any table. One of several
    gets at most one from each group.
    """
    if alone:
        changed = {change.metric.name for change in variant.changes if change.matters}
    else:
        changed = {impact.metric.name for impact in impacts(variant.changes)}
    return {*ALWAYS_IN_SUMMARY, *changed}


def summary_cells(change: Change) -> list[Cell]:
    """Make the cells for the metric, before, after and the change, all to the same few decimals."""
    percent, decimals = change.metric.is_rate, summary_decimals(change)
    before, after, difference = change.before.value, change.after.value, change.difference
    return [
        Cell(metric_heading(change.metric), note=change.metric.definition),
        Cell(format_number(before, decimals, percent), before),
        Cell(format_number(after, decimals, percent), after),
        Cell(
            format_number(difference.value, decimals, percent, signed=True),
            difference.value,
            note=rounded_bounds(difference.estimate, decimals, percent),
        ),
    ]


def summary_decimals(change: Change) -> int:
    """Choose decimal places that suit both the larger value and the change, unless that is zero."""
    percent = change.metric.is_rate
    larger = max(change.before, change.after, key=lambda statistic: abs(statistic.value))
    decimals = decimal_places(larger.estimate, percent, SUMMARY_DIGITS)
    if not change.difference.value:
        return decimals
    return min(decimals, decimal_places(change.difference.estimate, percent, SUMMARY_DIGITS))


def rounded_bounds(difference: Estimate, decimals: int, percent: bool) -> str:
    """Write a change's bounds. Leave out an interval whose bounds round to the same figure."""
    if difference.low is None or difference.high is None:
        return ""
    low = format_number(difference.low, decimals, percent, signed=True)
    high = format_number(difference.high, decimals, percent, signed=True)
    return f"{low} to {high}" if low != high else ""


def verdict_counts(changes: Sequence[Change]) -> str:
    """Sum up one metric's verdicts over the tables: "all higher", or "6 higher, 3 same"."""
    counts = Counter(change.verdict for change in changes)
    if len(changes) == 1:
        return changes[0].verdict
    if len(counts) == 1:
        return f"all {changes[0].verdict}"
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICT_ORDER if counts[verdict])


def verdict_grids(variant: Variant) -> list[Block]:
    """List every metric with its verdict, in a grid for each kind of table."""
    columns = ["Metric", "Before", "After", "Change", "Matters beyond", "Verdict"]
    caption = join_sentences(INTERVALS_NOTE, POINTS_NOTE)
    return [
        Grid(f"At a {kind}", columns, [*map(verdict_cells, variant.changes_at(kind))], caption)
        for kind in variant.table_kinds
    ]


def verdict_cells(change: Change) -> list[Cell]:
    """Make one metric's row: its values, its change, its band and its verdict."""
    percent, band = change.metric.is_rate, change.metric.band.half_width(change.before.value)
    band_decimals = 0 if percent or band >= 10 else 1
    return [
        metric_cell(change.metric),
        estimate_cell(change.before.estimate, percent),
        estimate_cell(change.after.estimate, percent),
        estimate_cell(change.difference.estimate, percent, signed=True),
        Cell(f"±{format_number(band, band_decimals, percent)}", band),
        Cell(change.verdict, strong=change.matters),
    ]


def ratings_grid(variants: Sequence[Variant], entrants: Sequence[str]) -> Grid:
    """List each entrant's rating under every side, in the order of the baseline's ratings."""
    sides = [variants[0].before, *(variant.after for variant in variants)]
    rows = [
        [
            player_cell(entrants[k]),
            *(estimate_cell(side.ratings[k].estimate, signed=True) for side in sides),
        ]
        for k in best_first(variants[0].before.ratings)
    ]
    columns = ["Strategy", *(side.name for side in sides)]
    return Grid("Ratings in two-player games", columns, rows, INTERVALS_NOTE)
