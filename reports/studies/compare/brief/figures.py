"""The brief's figures: its grids of targets and main metrics, and its chart."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from reports.brief import MAX_ROWS
from reports.metrics import METRICS, Metric
from reports.page import Cell, Grid, Intervals, Series
from reports.stats.statistic import Estimate
from reports.stats.verdicts import HIGHER, LOWER, SAME, UNDECIDED
from reports.studies.compare.brief.entries import Entry, shortened
from reports.studies.compare.changes import MINUTES, SKILL, UNFINISHED, Caveat
from reports.studies.skill import all_alike
from reports.targets.phrases import (
    decimals_to_place,
    mark_note,
    overrun_label,
    range_phrase,
    target_guides,
)
from reports.targets.status import MISSED, PERHAPS, SURELY, Judgement
from reports.targets.wanted import given_ends, metric_named
from reports.wording import (
    UNKNOWN_TEXT,
    decimal_places,
    format_number,
    format_value,
    join_sentences,
    metric_axis,
)

DIGITS = 3
LABEL_LENGTH, NAME_LENGTH = 36, 14
# The most important first, since targets may leave no room for the last.
FIRST_METRICS = ("minutes", "long_game_minutes", "skill", "starter_wins_game")
OTHER_METRICS = (
    *("comebacks", "turns_with_choice", "dead_row_turns", "short_rounds"),
    *("turns_with_hit", "sums_per_turn"),
)
TARGET_MARKS = {SURELY: "✓", MISSED: "✗", PERHAPS: "?"}
CHANGE_MARKS = {HIGHER: "▲", LOWER: "▼", SAME: "=", Caveat.UNUSED: "=", UNDECIDED: "?"}
TARGETS_KEY = "✓ met and ✗ missed, by the whole 95% interval; ? too close to tell."
CHANGES_KEY = (
    "Against the baseline: ▲ higher or ▼ lower by enough to matter; = too small a change to "
    "matter; ? not settled."
)


def grids(entries: Sequence[Entry]) -> list[Grid]:
    """Set the entries side by side against any targets, and then on the main metrics."""
    headings = [entry.letter for entry in entries]
    wanted = target_rows(entries)
    main = metric_rows(entries)[: MAX_ROWS - len(wanted)]
    both = [
        Grid("", ["Target", "Wanted", *headings], wanted, key_to(wanted, TARGETS_KEY)),
        Grid("", ["Main metrics", "", *headings], main, key_to(main, CHANGES_KEY)),
    ]
    return [grid for grid in both if grid.rows]


def key_to(rows: Sequence[Sequence[Cell]], marks: str) -> str:
    """Explain the marks, and any words that stand in place of a figure."""
    words = {cell.text for row in rows for cell in row[2:] if cell.sort is None}
    return join_sentences(marks, *map(mark_note, sorted(words - {UNKNOWN_TEXT})))


def target_rows(entries: Sequence[Entry]) -> list[list[Cell]]:
    sides = [entry.standing for entry in entries]
    rows = [
        [
            label_cell(row[0].metric, entries[0]),
            Cell(range_phrase(row[0].target)),
            *map(target_cell, row),
        ]
        for row in zip(*(each.judgements for each in sides), strict=True)
    ]
    if any(each.overrun for each in sides):
        shares = (each.overrun.estimate if each.overrun else Estimate() for each in sides)
        cells = (Cell(format_value(share, True, DIGITS), share.value) for share in shares)
        rows.append([Cell(overrun_label(sides[0].targets)), Cell(""), *cells])
    return rows


def target_cell(judgement: Judgement) -> Cell:
    mark = TARGET_MARKS.get(judgement.status, "")
    return replace(value_cell(judgement), note=mark, strong=judgement.status == MISSED)


def value_cell(judgement: Judgement) -> Cell:
    """Give a figure, or else the word for why it would mislead."""
    if judgement.left_out or not judgement.value.known:
        return Cell(judgement.left_out or UNKNOWN_TEXT)
    return Cell(figure_of(judgement), judgement.value.value)


def figure_of(judgement: Judgement) -> str:
    """Write a value, with more digits if rounding would move it onto or across a target's end."""
    value, target, is_rate = judgement.value, judgement.target, judgement.metric.is_rate
    if judgement.status != MISSED:
        return format_value(value.estimate, is_rate, DIGITS)
    ends = given_ends(target)
    usual = decimal_places(value.estimate, is_rate, DIGITS)
    decimals = decimals_to_place(value.value, ends, usual, scale=100 if is_rate else 1)
    if decimals == usual:
        return format_value(value.estimate, is_rate, DIGITS)
    return format_number(value.value, decimals, is_rate)


def metric_rows(entries: Sequence[Entry]) -> list[list[Cell]]:
    """Make a row for each main metric that is no target, and has a figure under some rules."""
    wanted = {target["metric"] for target in entries[0].standing.targets}
    rows = [
        [label_cell(metric_named(name), entries[0]), Cell("")]
        + [metric_cell(entry, name) for entry in entries]
        for name in main_metric_names(entries)
        if name not in wanted
    ]
    return [row for row in rows if any(cell.sort is not None for cell in row)]


def main_metric_names(entries: Sequence[Entry]) -> list[str]:
    """List the usual metrics, with stalls if there are any, and unlike players' wins."""
    tables = [entry.standing.table for entry in entries]
    stalls = [UNFINISHED.name] if any(t.tally["game.unfinished"].any() for t in tables) else []
    places = [] if all_alike(tables[0].by_team) else range(len(tables[0].players))
    wins = (f"{place + 1}.wins" for place in places)
    return list(chain(stalls, FIRST_METRICS, wins, OTHER_METRICS))


def label_cell(metric: Metric, entry: Entry) -> Cell:
    """Head a row, with the player's name or the unit if the reader would have to guess it."""
    if metric.name not in METRICS:
        return Cell(metric.label, note=shortened(entry.player_in(metric.name).name, NAME_LENGTH))
    needs_unit = metric is SKILL or metric.unit == MINUTES.unit
    return Cell(metric.label, note=metric.unit if needs_unit else "")


def metric_cell(entry: Entry, name: str) -> Cell:
    cell, change = value_cell(entry.measure(name)), entry.change_in(name)
    if not change or cell.sort is None or not change.difference.known:
        return cell
    return replace(cell, note=CHANGE_MARKS.get(change.outcome, ""), strong=change.matters)


def chart(entries: Sequence[Entry]) -> Intervals:
    """Draw the first target that has any figure, or else the playing time."""
    by_target = zip(*(entry.standing.judgements for entry in entries), strict=True)
    drawable = (row for row in by_target if any(value_cell(j).sort is not None for j in row))
    wanted = next(drawable, None)
    row = wanted or [entry.measure(MINUTES.name) for entry in entries]
    metric = row[0].metric
    points = [Estimate() if each.left_out else each.value.estimate for each in row]
    reference, band = target_guides(row[0].target) if wanted else (None, None)
    return Intervals(
        slug="brief",
        title=metric.label,
        alt=f"{metric.label} under each set of rules, with 95% intervals.",
        percent=metric.is_rate,
        labels=[shortened(entry.label, LABEL_LENGTH) for entry in entries],
        series=[Series(metric.label, points)],
        axis=metric_axis(metric),
        band=band,
        reference=reference,
    )
