"""A comparison's grids: the rules that differ, the summaries, win rates, verdicts and ratings."""

from collections import Counter
from collections.abc import Sequence

from reports.page import Block, Cell, Estimate, Grid
from reports.stats.verdicts import HIGHER, LOWER, SAME, UNDECIDED, Verdict, best_first
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.compare.changes import (
    HEADLINES,
    MINUTES,
    SKILL,
    UNFINISHED,
    Caveat,
    Change,
    TableKind,
    Variant,
    example_change,
)
from reports.studies.compare.impacts import impacts
from reports.studies.compare.ranking import RATINGS_SLUG, duels
from reports.studies.naming import entrant_cell
from reports.studies.skill import all_alike, is_handicapped
from reports.wording import (
    GRID_DIGITS,
    PROSE_DIGITS,
    capitalise,
    counted,
    decimal_places,
    estimate_cell,
    format_number,
    join_sentences,
    metric_cell,
    metric_heading,
)
from reports.words.changes import rule_changes
from simulator.results.saved_study import Entrant
from simulator.rules.options import OPTIONS

MAX_VARIANTS_IN_FULL = 2  # With more, the findings have no room for each one's three headlines.
GLANCE_TITLE, GLANCE_SLUG = "At a glance", "at-a-glance"
SUMMARY_DIGITS = PROSE_DIGITS + 1
OUTCOME_ORDER: tuple[str, ...] = (HIGHER, LOWER, SAME, UNDECIDED, *Caveat)
POINTS_NOTE = "A change in a percentage is in percentage points."
ROUNDING_NOTE = "Each figure is rounded on its own, so a change may not be the gap that you see."
HANDICAP_NOTE = "A handicap can hold the strong player below a fair share."
CHANGES_NOTE = join_sentences(INTERVALS_NOTE, POINTS_NOTE, ROUNDING_NOTE)


def changed_options_grid(variants: Sequence[Variant]) -> Grid:
    """List the rule options in which each variant differs from the baseline."""
    rows = [
        [*map(Cell, [variant.name, change.key, change.before, change.after, change.phrase])]
        for variant in variants
        for change in rule_changes(variant.before.rules, variant.after.rules)
    ]
    columns = ["Variant", "Option", "From", "To", "Which means"]
    if any(row[1].text not in OPTIONS for row in rows):  # Cards and effects are in words already.
        columns, rows = columns[:-1], [row[:-1] for row in rows]
    return Grid("The rules that differ", columns, rows, in_terminal=bool(rows))


def glance_grids(variants: Sequence[Variant]) -> list[Grid]:
    """Give each variant's verdicts on length, skill and fairness, if there are many variants."""
    if len(variants) <= MAX_VARIANTS_IN_FULL:
        return []
    shown = {f"{topic} ({each.label.lower()})": each for topic, each in HEADLINES.items()}
    if any(map(has_stalls, variants)):
        shown = {UNFINISHED.label: UNFINISHED} | shown
    rows = [
        [Cell(variant.name), *(outcomes_cell(variant.changes_in(each)) for each in shown.values())]
        for variant in variants
    ]
    caption = "Each cell gives the verdict, or counts the tables that have each verdict."
    return [Grid(GLANCE_TITLE, ["Variant", *shown], rows, caption, True, GLANCE_SLUG)]


def has_stalls(variant: Variant) -> bool:
    return any(max(change.tables.stalled_shares) for change in variant.changes_in(UNFINISHED))


def summary_grids(variants: Sequence[Variant], note: str) -> list[Grid]:
    """Sum up each variant in a grid. They share one caption, which goes under the last."""
    caption = join_sentences(CHANGES_NOTE, note)
    return [
        summary_grid(variant, len(variants) == 1, caption if variant is variants[-1] else "")
        for variant in variants
    ]


def summary_grid(variant: Variant, alone: bool, caption: str) -> Grid:
    """List the main metrics with their values at the example table and their verdicts at all."""
    lengths = variant.changes_in(MINUTES)
    kind = example_change([each for each in lengths if each.telling] or lengths).table_kind
    rows = []
    for change in summary_changes(variant, kind, alone):
        rows.append([*summary_cells(change, kind), summary_verdict(change, variant)])
        if change.stands_for:
            rows.append([*summary_cells(change.stands_for, kind), Cell("")])
    table_count = len(variant.table_kinds)
    last_column = f"At {table_count} tables" if table_count > 1 else "Verdict"
    columns = ["Metric", "Before", "After", "Change", last_column]
    title, slug = f"{variant.name}, at a {kind}", f"summary-{variant.side_number}"
    return Grid(title, columns, rows, caption, in_terminal=True, slug=slug, ends_in_verdict=True)


def summary_changes(variant: Variant, kind: TableKind, alone: bool) -> list[Change]:
    """Choose the rows of a variant's summary. Stalls come first, from whichever table has most.

    A variant that is alone has room for every metric that changed at any table. One of several
    gets at most one from each group. A metric that changed only at other tables is quoted from one
    of those.
    """
    if alone:
        changed = {change.metric.name for change in variant.changes if change.matters}
    else:
        changed = {impact.metric.name for impact in impacts(variant.changes)}
    rows = [example_change(variant.changes_in(UNFINISHED))] if has_stalls(variant) else []
    for change in variant.changes_at(kind):
        if change.metric in HEADLINES.values():
            rows.append(change)
        elif change.metric.name in changed - {UNFINISHED.name}:
            moved = [each for each in variant.changes_in(change.metric) if each.matters]
            rows.append(change if change.matters else example_change(moved))
    return [change for change in rows if change.applies and change.difference.known]


def summary_verdict(change: Change, variant: Variant) -> Cell:
    changes = variant.changes_in(change.metric)
    return outcomes_cell(changes) if len(changes) > 1 else verdict_cell(change)


def summary_cells(change: Change, usual: TableKind) -> list[Cell]:
    """Make the cells for the metric, before, after and the change, all to the same few decimals."""
    percent, decimals = change.metric.is_rate, summary_decimals(change)
    before, after, difference = change.before.value, change.after.value, change.difference
    where = "" if change.table_kind == usual else f", at a {change.table_kind}"
    heading = f"Wins for {change.subject.removesuffix(',')}" if change.subject else ""
    return [
        Cell((heading or metric_heading(change.metric)) + where, note=change.metric.definition),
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


def outcomes_cell(changes: Sequence[Change]) -> Cell:
    """Sum up one metric's verdicts over the tables: "all higher", or "6 higher, 3 same"."""
    counts = Counter(change.outcome for change in changes if change.difference.known)
    if not counts:
        return Cell("not measured")
    if len(counts) == 1 and counts.total() == len(changes):
        return Cell(changes[0].outcome if len(changes) == 1 else f"all {changes[0].outcome}")
    return Cell(", ".join(f"{counts[each]} {each}" for each in OUTCOME_ORDER if counts[each]))


def estimate_cells(change: Change) -> list[Cell]:
    """Make the cells for before, after and the change, each with its interval."""
    percent = change.metric.is_rate
    return [
        estimate_cell(change.before.estimate, percent),
        estimate_cell(change.after.estimate, percent),
        estimate_cell(change.difference.estimate, percent, signed=True),
    ]


def win_rate_grids(variant: Variant) -> list[Block]:
    """List each player's win rate at each table, if the players were given with --play."""
    rows = [
        [
            Cell(capitalise(str(change.table_kind))),
            entrant_cell(player),
            *estimate_cells(change),
            verdict_cell(change),
        ]
        for table in variant.win_rates
        for player, change in zip(table[0].tables.before.players, table, strict=True)
    ]
    if not rows:
        return []
    first = variant.win_rates[0][0]
    alike = all_alike(first.tables.before.by_team)
    band = f"A change matters beyond {first.metric.band.amount * 100:g} points."
    luck = "The players all play alike, so any gap between them is luck." if alike else ""
    columns = ["", "Player", "Before", "After", "Change", "Verdict"]
    if len(variant.win_rates) == 1:
        columns, rows = columns[1:], [row[1:] for row in rows]
    title, caption = f"Win rates with {variant.name}", join_sentences(CHANGES_NOTE, band, luck)
    return [
        Grid(
            title,
            columns,
            rows,
            caption,
            in_terminal=not alike,
            slug=first.grid,
            ends_in_verdict=True,
        )
    ]


def strong_player_grids(variant: Variant) -> list[Block]:
    """List the win rates from which the reward for skill is worked out, if any are known."""
    changes = [each for each in variant.changes_in(SKILL) if each.stands_for]
    rows = [
        [
            Cell(capitalise(str(change.table_kind))),
            Cell(change.quoted.subject.removesuffix(",")),
            *estimate_cells(change.quoted),
            Cell(change.outcome, strong=change.matters),
        ]
        for change in changes
    ]
    if not rows:
        return []
    columns = ["For", "Strong player", "Before", "After", "Change", "Verdict on skill"]
    caption = join_sentences(
        f"{SKILL.label} rescales these win rates, so that a fair share is 0% and always winning is "
        "100%. The verdict is on that, and is explained in the full tables.",
        HANDICAP_NOTE if is_handicapped(changes[0].tables.before) else "",
        CHANGES_NOTE,
    )
    title = f"How often the strong player wins with {variant.name}"
    return [Grid(title, columns, rows, caption, slug=changes[0].quoted.grid, ends_in_verdict=True)]


def verdict_grids(variant: Variant) -> list[Block]:
    """List every metric with its verdict, in a grid for each kind of table."""
    columns = ["Metric", "Before", "After", "Change", "In per cent", "Matters beyond", "Verdict"]
    return [
        Grid(
            title=f"At a {kind}",
            columns=columns,
            rows=[verdict_cells(change) for change in variant.changes_at(kind) if change.applies],
            caption=verdicts_caption(variant.changes_at(kind)),
            slug=kind.grid_slug(variant.side_number),
            ends_in_verdict=True,
        )
        for kind in variant.table_kinds
    ]


def verdicts_caption(changes: Sequence[Change]) -> str:
    tally = changes[0].tables.after.tally
    shared = (
        f", shared between {len(tally.learners)} players trained apart" if tally.learners else ""
    )
    games = f"From {counted(tally.games, 'game')} with the variant{shared}."
    return join_sentences(games, CHANGES_NOTE, left_out_note(changes))


def left_out_note(changes: Sequence[Change]) -> str:
    """Name the metrics that do not apply at a table, or say nothing if all do."""
    labels = [change.metric.label for change in changes if not change.applies]
    if not labels:
        return ""
    return f"Left out, as they do not apply here under both sets of rules: {'; '.join(labels)}."


def verdict_cells(change: Change) -> list[Cell]:
    """Make one metric's row: its values, its change, its band and its verdict."""
    band = change.metric.band.half_width(change.before.value)
    return [
        metric_cell(change.metric),
        *estimate_cells(change),
        estimate_cell(change.relative_difference.estimate, percent=True, signed=True),
        Cell(
            f"±{band * 100:.3g}%" if change.metric.is_rate else f"±{float(f'{band:.3g}'):,g}", band
        ),
        verdict_cell(change),
    ]


def verdict_cell(change: Change) -> Cell:
    if not change.difference.known:
        return Cell("not measured")
    band, percent = change.metric.band.half_width(change.before.value), change.metric.is_rate
    note = verdict_note(change.verdict, change.difference.estimate, band, percent)
    return Cell(change.outcome, note="" if change.caveat else note, strong=change.matters)


def verdict_note(verdict: Verdict, difference: Estimate, band: float, percent: bool) -> str:
    """Explain a verdict that the interval beside it might seem to contradict."""
    low, high = difference.low, difference.high
    if low is None or high is None:
        return ""
    # The reader compares the bounds as they are printed.
    places = decimal_places(difference, percent, GRID_DIGITS) + 2 * percent
    low, high = round(low, places), round(high, places)
    beyond, inside, real = low > band or high < -band, -band < low and high < band, low * high > 0
    if verdict in (HIGHER, LOWER):
        return "" if beyond else "only just, as the unrounded figures show"
    if verdict == SAME:
        if not inside:
            return "only just, as the unrounded figures show"
        return "a real change, but too small to matter" if real else ""
    if beyond or inside:
        return "too close to the limit to be sure, with so many checks made at once"
    return "a real change, but it may be too small to matter" if real else ""


def ratings_grid(variants: Sequence[Variant], entrants: Sequence[Entrant]) -> Grid:
    """List each entrant's rating under every side, in the order of the baseline's ratings."""
    sides = [variants[0].before, *(variant.after for variant in variants)]
    rows = [
        [
            entrant_cell(entrants[k]),
            *(estimate_cell(side.ratings[k].estimate, signed=True) for side in sides),
        ]
        for k in best_first(variants[0].before.ratings)
    ]
    columns = ["Strategy", *(side.name for side in sides)]
    return Grid(f"Ratings in {duels(variants)}", columns, rows, INTERVALS_NOTE, slug=RATINGS_SLUG)
