"""A comparison's charts: forest plots, a few metrics in their own units, and the ratings."""

from collections.abc import Sequence
from typing import NamedTuple

from reports.distributions import distribution_chart
from reports.metrics import METRICS, Metric, Pace
from reports.page import Block, Distribution, Intervals, Series
from reports.stats.estimates import Numbers, read_counter
from reports.stats.statistic import UNKNOWN
from reports.stats.verdicts import SAME, best_first
from reports.studies.captions import RATINGS_NOTE, pace_note
from reports.studies.compare.changes import (
    BASELINE,
    JUDGED_METRICS,
    Side,
    TableKind,
    Variant,
    example_table_kind,
)
from reports.studies.compare.impacts import Impact, direction_phrase, figures_phrase, impacts
from reports.studies.compare.ranking import ranking_finding
from reports.studies.tables import table_with_games
from reports.wording import capitalise, join_sentences, metric_axis
from simulator.results.saved_study import SavedStudy
from simulator.results.tallies import LENGTH_EDGES, VALUE_EDGES, Tally

MAX_FOREST_PLOTS = 12
MAX_OVERLAID = 5  # Variants in one chart, besides the baseline.
NOTHING_SHOWN = "no change is shown to matter"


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
        "histogram.round_points", VALUE_EDGES, "points_per_round", "points for a round", "rounds"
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
    return [forest_plot(variant, size) for variant, size in plots[:MAX_FOREST_PLOTS]]


def forest_plot(variant: Variant, size: int) -> Intervals:
    """Draw the change in every metric at one table size, with a series for each level of play."""
    ranked = impacts([change for change in variant.changes if change.table_kind.size == size])
    title = f"{variant.name}, {size} players: {ranked[0].headline if ranked else NOTHING_SHOWN}"
    return Intervals(
        slug=f"changes-{variant.side_number}-with-{size}",
        title=title,
        alt=f"A forest plot of the change in each metric. {title}.",
        caption="Each change is divided by the smallest that matters for its metric, so that all "
        "share one scale. The full tables below explain each metric and give its own units.",
        labels=[metric.label for metric in JUDGED_METRICS],
        series=[forest_series(variant, kind) for kind in variant.table_kinds if kind.size == size],
        axis="size of the change (1 is just enough to matter)",
        reference=(0, "no change"),
        band=(-1, 1, "too small to matter"),
    )


def forest_series(variant: Variant, kind: TableKind) -> Series:
    """Make the points of a forest plot for one kind of table."""
    points = [change.difference_in_bands.estimate for change in variant.changes_at(kind)]
    return Series(str(kind), points)


def metric_charts(study: SavedStudy, variants: Sequence[Variant], pace: Pace) -> list[Block]:
    """Draw playing time, skill if it is known, and the histograms, all in their own units."""
    if not variants:
        return []
    charts: list[Block] = [metric_chart(variants, METRICS["minutes"], pace_note(pace))]
    if any(change.difference.known for change in variants[0].changes_in(METRICS["skill"])):
        charts.append(metric_chart(variants, METRICS["skill"]))
    for histogram in HISTOGRAMS:
        charts += histogram_chart(study, variants, histogram)
    return charts


def overlaid_sides(variants: Sequence[Variant]) -> list[Side]:
    """List the baseline and as many variants as fit in one chart."""
    return [variants[0].before, *(variant.after for variant in variants[:MAX_OVERLAID])]


def metric_chart(variants: Sequence[Variant], metric: Metric, note: str = "") -> Intervals:
    """Draw one metric at each kind of table, with a series for each side."""
    drawn, kinds = variants[:MAX_OVERLAID], variants[0].table_kinds
    title = metric_title(drawn, [Impact(metric, variant.changes_in(metric)) for variant in drawn])
    return Intervals(
        slug=metric.name,
        title=title,
        alt=f"{metric.label} at each table, under each set of rules. {title}.",
        caption=join_sentences(metric.definition, note),
        percent=metric.is_rate,
        labels=[str(kind) for kind in kinds],
        series=[metric_series(side, metric, kinds) for side in overlaid_sides(variants)],
        axis=metric_axis(metric),
        reference=(0, "pure luck") if metric is METRICS["skill"] else None,
    )


def metric_series(side: Side, metric: Metric, kinds: Sequence[TableKind]) -> Series:
    """Make one side's points for a metric, with a gap for any table that it has not played."""
    values = [side.metrics.get(kind, {}).get(metric.name, UNKNOWN) for kind in kinds]
    return Series(side.name, [value.estimate for value in values])


def metric_title(variants: Sequence[Variant], by_variant: Sequence[Impact]) -> str:
    """Title a chart of one metric by the variant that changes it most, given each one's impact."""
    if not any(impact.importance for impact in by_variant):
        settled = all(change.verdict == SAME for impact in by_variant for change in impact.changes)
        return f"{by_variant[0].metric.label}: {'hardly any change' if settled else NOTHING_SHOWN}"
    variant, impact = max(
        zip(variants, by_variant, strict=True), key=lambda pair: pair[1].importance
    )
    text = impact.headline
    if len(impact.changes) == 1:
        text = f"{direction_phrase(impact.changes[0])}: {figures_phrase(impact.changes[0])}"
    return title_about(variant, text, several=len(variants) > 1)


def title_about(variant: Variant, text: str, several: bool) -> str:
    """Make a title from text about one variant, naming the variant if there are several."""
    return f"With {variant.name}, {text}" if several else capitalise(text)


def histogram_chart(
    study: SavedStudy, variants: Sequence[Variant], histogram: Histogram
) -> list[Distribution]:
    """Overlay each side's histogram at the example table."""
    kind, metric = example_table_kind(variants[0].table_kinds), METRICS[histogram.metric]
    drawn = [variant for variant in variants[:MAX_OVERLAID] if kind in variant.table_kinds]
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


def ratings_chart(variants: Sequence[Variant], entrants: Sequence[str]) -> Intervals:
    """Draw each entrant's rating under each side, in the order of the baseline's ratings."""
    order, title = best_first(variants[0].before.ratings), ratings_title(variants, entrants)
    return Intervals(
        slug="ratings",
        title=title,
        alt=f"Each strategy's rating under each set of rules. {title}.",
        caption=RATINGS_NOTE,
        labels=[entrants[k] for k in order],
        series=[
            Series(side.name, [side.ratings[k].estimate for k in order])
            for side in overlaid_sides(variants)
        ],
        axis="rating (Elo points)",
        reference=(0, "average"),
    )


def ratings_title(variants: Sequence[Variant], entrants: Sequence[str]) -> str:
    """Title the ratings by the first variant whose ranking moved, or else by the first of all."""
    drawn = [(variant, ranking_finding(variant, entrants)) for variant in variants[:MAX_OVERLAID]]
    variant, finding = max(drawn, key=lambda pair: pair[1].moved)
    first_part = finding.text.split("; ")[0] or "the variant has no ratings yet"
    return title_about(variant, first_part, several=len(variants) > 1)
