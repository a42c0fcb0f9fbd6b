"""A comparison's charts: forest plots, a few metrics in their own units, and the ratings."""

from collections.abc import Sequence

from reports.distributions import distribution
from reports.metrics import METRICS, Metric
from reports.page import Block, Intervals, Series
from reports.stats.estimates import UNKNOWN, count
from reports.stats.ratings import RATING_MEANS
from reports.stats.verdicts import SAME, best_first
from reports.studies.common import pace_note
from reports.studies.compare.changes import JUDGED, Side, Variant, usual_place
from reports.studies.compare.findings import ranking_moves
from reports.studies.compare.impacts import Effect, effects, instead_of, phrase
from reports.wording import axis, capital, joined
from simulator.results.saved_study import SavedStudy
from simulator.results.tallies import LENGTH_EDGES, VALUE_EDGES

MOST_FORESTS = 12
MOST_OVERLAID = 5  # variants in one chart, besides the baseline
# The counter, its bins, the metric that it is about, the axis, and what is counted.
HISTOGRAMS = (
    ("lengths.game_turns", LENGTH_EDGES, "median_turns", "turns in a game", "games"),
    ("histogram.round_turns", VALUE_EDGES, "turns_per_round", "turns in a round", "rounds"),
    ("histogram.round_points", VALUE_EDGES, "points_per_round", "points for a round", "rounds"),
)


def forests(variants: Sequence[Variant]) -> list[Block]:
    """One for each variant and table size, or for the usual size if that would be too many."""
    wanted = [(v, size) for v in variants for size in sorted({p.players for p in v.places})]
    if len(wanted) > MOST_FORESTS:
        wanted = [(variant, usual_place(variant.places).players) for variant in variants]
    return [forest(variant, size) for variant, size in wanted[:MOST_FORESTS]]


def forest(variant: Variant, size: int) -> Intervals:
    changes = [change for change in variant.changes if change.place.players == size]
    found = effects(changes)
    said = found[0].headline if found else "no change is shown to matter"
    title = f"{variant.name}, {size} players: {said}"
    return Intervals(
        slug=f"changes-{variant.number}-with-{size}",
        title=title,
        alt=f"A forest plot of the change in each metric. {title}.",
        caption="Each change is divided by the smallest that matters for its metric, so that all "
        "share one scale. The full tables below explain each metric and give its own units.",
        labels=[metric.label for metric in JUDGED],
        series=[
            Series(str(place), [c.in_bands.estimate for c in changes if c.place == place])
            for place in variant.places
            if place.players == size
        ],
        axis="size of the change (1 is just enough to matter)",
        reference=(0, "no change"),
        band=(-1, 1, "too small to matter"),
    )


def overlaid(variants: Sequence[Variant]) -> list[Side]:
    return [variants[0].before, *(variant.after for variant in variants[:MOST_OVERLAID])]


def in_real_units(record: SavedStudy, variants: Sequence[Variant]) -> list[Block]:
    if not variants:
        return []
    charts = [by_table(variants, METRICS["minutes"], pace_note(record))]
    if any(change.difference.known for change in variants[0].of(METRICS["skill"])):
        charts.append(by_table(variants, METRICS["skill"]))
    return [*charts, *histograms(record, variants)]


def largest(variants: Sequence[Variant], found: Sequence[Effect], metric: Metric) -> str:
    """A title on one metric, from the variant that changes it most."""
    if not any(effect.size for effect in found):
        settled = all(c.verdict == SAME for effect in found for c in effect.changes)
        return (
            f"{metric.label}: {'hardly any change' if settled else 'no change is shown to matter'}"
        )
    variant, effect = max(zip(variants, found, strict=True), key=lambda pair: pair[1].size)
    said = effect.headline
    if len(effect.changes) == 1:
        said = f"{phrase(effect.changes[0])}: {instead_of(effect.changes[0])}"
    return f"With {variant.name}, {said}" if len(variants) > 1 else capital(said)


def by_table(variants: Sequence[Variant], metric: Metric, note: str = "") -> Intervals:
    drawn, places = variants[:MOST_OVERLAID], variants[0].places
    title = largest(drawn, [Effect(metric, variant.of(metric)) for variant in drawn], metric)
    return Intervals(
        slug=metric.name,
        title=title,
        alt=f"{metric.label} at each table, under each set of rules. {title}.",
        caption=joined(metric.definition, note),
        percent=metric.is_rate,
        labels=[str(place) for place in places],
        series=[
            Series(
                side.name,
                [side.metrics.get(p, {}).get(metric.name, UNKNOWN).estimate for p in places],
            )
            for side in overlaid(variants)
        ],
        axis=axis(metric),
        reference=(0, "pure luck") if metric.name == "skill" else None,
    )


def histograms(record: SavedStudy, variants: Sequence[Variant]) -> list[Block]:
    place = usual_place(variants[0].places)
    drawn = [variant for variant in variants[:MOST_OVERLAID] if place in variant.places]
    sides = {drawn[0].before.name: 0} | {variant.name: variant.number for variant in drawn}
    tables = {name: table for name, side in sides.items() if (table := place.table(record, side))}
    blocks: list[Block] = []
    for counter, edges, name, measured, of in HISTOGRAMS:
        metric = METRICS[name]
        found = [Effect(metric, [c for c in v.of(metric) if c.place == place]) for v in drawn]
        counts = {side: count(table.tally, counter) for side, table in tables.items()}
        blocks += distribution(
            {side: bins.reshape(-1, len(edges) - 1).sum(axis=0) for side, bins in counts.items()},
            edges,
            slug=name.replace("_", "-"),
            title=largest(drawn, found, metric),
            axis=measured,
            of=of,
            caption=f"At a {place}.",
        )
    return blocks


def ranked(variants: Sequence[Variant]) -> list[int]:
    return best_first(variants[0].before.ratings)


def ratings(variants: Sequence[Variant], entrants: Sequence[str]) -> Intervals:
    order = ranked(variants)
    moves = [(*ranking_moves(variant, entrants), variant) for variant in variants[:MOST_OVERLAID]]
    said, _, variant = max(moves, key=lambda move: move[1])
    said = said.split("; ")[0] or "the variant has no ratings yet"
    title = f"With {variant.name}, {said}" if len(variants) > 1 else capital(said)
    return Intervals(
        slug="ratings",
        title=title,
        alt=f"Each strategy's rating under each set of rules. {title}.",
        caption=RATING_MEANS,
        labels=[entrants[k] for k in order],
        series=[
            Series(side.name, [side.ratings[k].estimate for k in order])
            for side in overlaid(variants)
        ],
        axis="rating (Elo points)",
        reference=(0, "average"),
    )
