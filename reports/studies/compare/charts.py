"""A comparison's charts: forest plots, a few metrics in their own units, and the ratings."""

from collections.abc import Sequence
from statistics import median_high
from typing import NamedTuple

from reports.distributions import distribution_chart
from reports.metrics import METRICS, Metric
from reports.page import Block, Distribution, Intervals, Series
from reports.stats.estimates import Numbers, read_counter
from reports.stats.statistic import UNKNOWN, Estimate, Statistic
from reports.stats.verdicts import SAME, best_first
from reports.studies.captions import RATINGS_NOTE, pace_note
from reports.studies.compare.changes import (
    BASELINE,
    JUDGED_METRICS,
    MINUTES,
    SKILL,
    Caveat,
    Change,
    Side,
    TableKind,
    Variant,
    example_table_kind,
)
from reports.studies.compare.impacts import (
    Impact,
    direction_phrase,
    figures_phrase,
    impacts,
    kinds_of,
)
from reports.studies.compare.ranking import duels, ranking_findings
from reports.studies.naming import full_name
from reports.studies.tables import table_with_games
from reports.wording import capitalise, join_sentences, metric_axis
from simulator.results.saved_study import Entrant, SavedStudy
from simulator.results.tallies import LENGTH_EDGES, VALUE_EDGES, Tally

MAX_FOREST_PLOTS = 6  # Each is a pair of charts.
OUTLIER = 3  # A change this many times the usual one is drawn as an arrow at the edge.
MIN_REACH = {False: 0.5, True: 15.0}  # No axis is cut nearer to zero, for amounts and for rates.
MAX_OVERLAID = 5  # Variants in one chart, besides the baseline.
NOTHING_SHOWN = "no change is shown to matter"
AMOUNTS_CAPTION = (
    "+100% is twice as much as under the baseline, and −50% is half. Something that was next to "
    "zero may be left out. The full tables below have every figure."
)
RATES_CAPTION = "A rate that goes from 20% to 25% has risen by 5 percentage points."


class Histogram(NamedTuple):
    """One of the tally's histograms that a comparison draws, and the words for its chart."""

    counter: str
    edges: Numbers
    metric: str  # The chart's title says how this metric changes.
    axis: str
    population: str

    def counts(self, tally: Tally) -> Numbers:
        """Read the histogram, added up over whichever buckets or players it is kept by."""
        return read_counter(tally, self.counter).reshape(-1, len(self.edges) - 1).sum(axis=0)


HISTOGRAMS = (
    Histogram("lengths.game_turns", LENGTH_EDGES, "median_turns", "turns in a game", "games"),
    Histogram(
        "histogram.round_turns", VALUE_EDGES, "turns_per_round", "turns in a round", "rounds"
    ),
    Histogram(
        "histogram.round_points",
        VALUE_EDGES,
        "points_per_round",
        "points left in the losers' hands",
        "rounds",
    ),
)


def forest_plots(variants: Sequence[Variant]) -> list[Block]:
    """Draw a plot for each variant and table size, or at one size if that would be too many."""
    plots = [
        (variant, size)
        for variant in variants
        for size in sorted({kind.size for kind in variant.table_kinds})
    ]
    if len(plots) > MAX_FOREST_PLOTS:
        plots = [(variant, example_table_kind(variant.table_kinds).size) for variant in variants]
    return [
        chart
        for variant, size in plots[:MAX_FOREST_PLOTS]
        for rates in (False, True)
        for chart in forest_plot(variant, size, rates)
    ]


def forest_plot(variant: Variant, size: int, rates: bool) -> list[Intervals]:
    """Draw the changes at one table size, with a series for each level of play.

    Rates are drawn in percentage points, and other metrics in per cent of the baseline.
    """
    changes = [
        change
        for change in variant.changes
        if change.table_kind.size == size and change.metric.is_rate == rates and is_drawn(change)
    ]
    if not changes:
        return []
    drawn = {(each.table_kind, each.metric.name): plotted(each).estimate for each in changes}
    metrics = [metric for metric in JUDGED_METRICS if any(c.metric is metric for c in changes)]
    series = [
        Series(str(kind), [drawn.get((kind, metric.name), Estimate()) for metric in metrics])
        for kind in kinds_of(changes)
    ]
    ranked = impacts(changes)
    news = ranked[0].headline if ranked else calm(changes)
    title = f"{size} players, with {variant.phrase(brief=True)}: {news}"
    chart = Intervals(
        slug=f"{'rate-' if rates else ''}changes-{variant.side_number}-with-{size}",
        title=title,
        alt=f"A forest plot of the change in each metric. {title}.",
        caption=RATES_CAPTION if rates else AMOUNTS_CAPTION,
        percent=not rates,
        labels=[metric.label for metric in metrics],
        series=series,
        axis="change in percentage points" if rates else "change in per cent",
        reference=(0, "no change"),
        limits=axis_limits(series, MIN_REACH[rates]),
    )
    return [chart]


def plotted(change: Change) -> Statistic:
    return change.difference.scaled(100) if change.metric.is_rate else change.relative_difference


def is_drawn(change: Change) -> bool:
    """Say whether a change belongs in a forest plot. Per cent of next to nothing misleads."""
    tiny = not change.metric.is_rate and change.before.value < change.metric.band.amount
    meaningful = change.caveat in (None, Caveat.UNUSED)
    return meaningful and plotted(change).known and (change.matters or not tiny)


def axis_limits(series: Sequence[Series], min_reach: float) -> tuple[float, float] | None:
    """Limit an axis to the rows that are not outliers, or return None if none is one."""
    rows = zip(*(each.points for each in series), strict=True)
    values = [[point.value for point in row if point.value is not None] for row in rows]
    reaches = [max(map(abs, row)) for row in values]
    furthest = max(min_reach, OUTLIER * median_high(reaches))
    kept = [0, *(value for row in values for value in row if abs(value) <= furthest)]
    if max(reaches) <= 2 * max(min_reach, *map(abs, kept)):  # Cutting it would gain little room.
        return None
    margin = 0.2 * max(max(kept) - min(kept), min_reach)
    return min(kept) - margin, max(kept) + margin


def calm(changes: Sequence[Change]) -> str:
    """Describe some changes of which none matters."""
    outcomes = {change.outcome for change in changes}
    if outcomes == {Caveat.UNUSED}:
        return "these players never use the rule"
    if Caveat.STALLS in outcomes:
        return "stalled games distort the figures"
    return "hardly any change" if outcomes == {SAME} else NOTHING_SHOWN


def metric_charts(study: SavedStudy, variants: Sequence[Variant]) -> list[Block]:
    """Draw playing time, skill if it is known, and the histograms, all in their own units."""
    if not variants:
        return []
    charts: list[Block] = [minutes_chart(study, variants[:MAX_OVERLAID])]
    charts += skill_chart(variants[:MAX_OVERLAID])
    for histogram in HISTOGRAMS:
        charts += histogram_chart(study, variants, histogram)
    return charts


def overlaid_sides(variants: Sequence[Variant]) -> list[Side]:
    """List the baseline and as many variants as fit in one chart."""
    return [variants[0].before, *(variant.after for variant in variants[:MAX_OVERLAID])]


def minutes_chart(study: SavedStudy, variants: Sequence[Variant]) -> Intervals:
    """Draw playing time at each kind of table, with a series for each side."""
    kinds = variants[0].table_kinds
    title = metric_title(variants, [Impact(MINUTES, each.changes_in(MINUTES)) for each in variants])
    return Intervals(
        slug=MINUTES.name,
        title=title,
        alt=f"{MINUTES.label} at each table, under each set of rules. {title}.",
        caption=join_sentences(MINUTES.definition, pace_note(study)),
        labels=[str(kind) for kind in kinds],
        series=[metric_series(side, MINUTES, kinds) for side in overlaid_sides(variants)],
        axis=metric_axis(MINUTES),
    )


def skill_chart(variants: Sequence[Variant]) -> list[Intervals]:
    """Draw the strong player's win rate for each kind of table, if there is a strong player."""
    wins = [change.quoted for change in variants[0].changes_in(SKILL) if change.stands_for]
    if not wins:
        return []
    title = metric_title(variants, [Impact(SKILL, each.changes_in(SKILL)) for each in variants])
    series = [
        Series(side.name, [side.strong_win_rates.get(k, UNKNOWN).estimate for k in kinds_of(wins)])
        for side in overlaid_sides(variants)
    ]
    chart = Intervals(
        slug=SKILL.name,
        title=title,
        alt=f"The strong player's win rate at each table, under each set of rules. {title}.",
        caption="Each row names the strong player first. A fair share is smaller at a large table.",
        percent=True,
        labels=[f"{change.subject} {change.table_kind.size} seats" for change in wins],
        series=series,
        axis="share of games that the strong player wins",
    )
    return [chart]


def metric_series(side: Side, metric: Metric, kinds: Sequence[TableKind]) -> Series:
    """Make one side's points for a metric, with a gap for any table that it has not played."""
    values = [side.metrics.get(kind, {}).get(metric.name, UNKNOWN) for kind in kinds]
    return Series(side.name, [value.estimate for value in values])


def metric_title(variants: Sequence[Variant], by_variant: Sequence[Impact]) -> str:
    """Title a chart of one metric by the variant that changes it most, given each one's impact."""
    if not any(impact.importance for impact in by_variant):
        changes = [change for impact in by_variant for change in impact.changes]
        return f"{by_variant[0].metric.label}: {calm(changes)}"
    variant, impact = max(
        zip(variants, by_variant, strict=True), key=lambda pair: pair[1].importance
    )
    text = impact.headline
    if len(impact.changes) == 1:
        text = f"{direction_phrase(impact.changes[0])}: {figures_phrase(impact.changes[0])}"
    return title_about(variant, text, several=len(variants) > 1)


def title_about(variant: Variant, text: str, several: bool) -> str:
    """Make a title from text about one variant, naming the variant if there are several."""
    return f"With {variant.phrase(brief=True)}, {text}" if several else capitalise(text)


def histogram_chart(
    study: SavedStudy, variants: Sequence[Variant], histogram: Histogram
) -> list[Distribution]:
    """Overlay each side's histogram at the example table."""
    kind, metric = example_table_kind(variants[0].table_kinds), METRICS[histogram.metric]
    drawn = [
        variant
        for variant in variants[:MAX_OVERLAID]
        if any(change.metric is metric and change.applies for change in variant.changes_at(kind))
    ]
    if not drawn:
        return []
    sides = {drawn[0].before.name: BASELINE} | {each.name: each.side_number for each in drawn}
    counts = {
        name: histogram.counts(table.tally)
        for name, side in sides.items()
        if (table := table_with_games(study, kind.tags(side)))
    }
    by_variant = [
        Impact(metric, [change for change in variant.changes_at(kind) if change.metric is metric])
        for variant in drawn
    ]
    return distribution_chart(
        counts,
        histogram.edges,
        slug=metric.name.replace("_", "-"),
        title=metric_title(drawn, by_variant),
        axis=histogram.axis,
        population=histogram.population,
        caption=f"At a {kind}.",
    )


def ratings_chart(variants: Sequence[Variant], entrants: Sequence[Entrant]) -> Intervals:
    """Draw each entrant's rating under each side, in the order of the baseline's ratings."""
    order, title = best_first(variants[0].before.ratings), ratings_title(variants, entrants)
    return Intervals(
        slug="ratings",
        title=title,
        alt=f"Each strategy's rating under each set of rules. {title}.",
        caption=RATINGS_NOTE,
        labels=[full_name(entrants[k]) for k in order],
        series=[
            Series(side.name, [side.ratings[k].estimate for k in order])
            for side in overlaid_sides(variants)
        ],
        axis="rating (Elo points)",
        reference=(0, "average"),
    )


def ratings_title(variants: Sequence[Variant], entrants: Sequence[Entrant]) -> str:
    """Title the ratings by the first variant whose ranking moved, or else by the first of all."""
    found = [
        (variant, each)
        for variant in variants[:MAX_OVERLAID]
        for each in ranking_findings(variant, entrants)
    ]
    if not found:
        return f"Ratings in {duels(variants)}"
    variant, first = max(found, key=lambda pair: pair[1].moved)
    return title_about(variant, first.finding.split("; ")[0], several=len(variants) > 1)
