"""Shows the strategies' ratings under each side of a comparison, and how their order changes."""

from collections.abc import Sequence
from itertools import product

from reports.measurement.figures import caveat_at
from reports.page import Block, Grid, Intervals, Series
from reports.stats.verdicts import best_first, shown_ahead
from reports.studies.captions import INTERVALS_NOTE, RATINGS_NOTE
from reports.studies.compare.comparison import BASELINE, Comparison, Variant
from reports.studies.compare.saved import RankingTable, notes_of
from reports.studies.naming import entrant_cell, full_name
from reports.wording import estimate_cell, prose_list
from simulator.config.values import plain_word
from simulator.results.saved_study import Entrant, SavedStudy


def read_entrants(study: SavedStudy) -> list[Entrant]:
    """Describe the ranked strategies. One whose tables were never begun has only its name."""
    seated = {
        place: player
        for tags, table in study.tables_of(RankingTable)
        for place, player in zip(
            tags.entrants, table.players[:: table.rules.team_size], strict=True
        )
    }
    names = notes_of(study).get("entrants", [])
    return [seated.get(place, Entrant(name, name, name)) for place, name in enumerate(names)]


def ranking_blocks(comparison: Comparison) -> list[Block]:
    """Say how the order changes, and show the ratings, once the baseline has any."""
    if not comparison.played or not (order := best_first(comparison.sides[BASELINE].ratings)):
        return []
    entrants, sides = read_entrants(comparison.study), comparison.sides
    has_teams = any(side.rules.team_size > 1 for side in sides)
    title = f"Ratings in {'games between two sides' if has_teams else 'two-player games'}"
    sentences = [
        f"With “{variant.name}”, {clause}."
        for variant in comparison.played
        if ratings_are_sound(variant)
        for clause in [*twin_clauses(variant), ranking_clause(variant, entrants)]
    ]
    chart = Intervals(
        slug="ratings",
        title=title,
        alt="Each strategy's rating under each set of rules.",
        caption=RATINGS_NOTE,
        labels=[full_name(entrants[k]) for k in order],
        series=[Series(side.name, [side.ratings[k].estimate for k in order]) for side in sides],
        axis="rating (Elo points)",
        reference=(0, "average"),
    )
    rows = [
        [
            entrant_cell(entrants[k]),
            *(estimate_cell(side.ratings[k].estimate, signed=True) for side in sides),
        ]
        for k in order
    ]
    columns = ["Strategy", *(side.name for side in sides)]
    return [*sentences, chart, Grid(title, columns, rows, INTERVALS_NOTE, csv="ranking")]


def ratings_are_sound(variant: Variant) -> bool:
    """Say whether a variant has ratings, from sound games that the rule changed."""
    pairs = [pair for pair in variant.table_pairs if pair[0].tags["role"] == RankingTable.role]
    has_failed = any(caveat_at(table) for pair in pairs for table in pair)
    has_changed = not all(old.tally.equals(new.tally) for old, new in pairs)
    return bool(best_first(variant.side.ratings)) and has_changed and not has_failed


def twin_clauses(variant: Variant) -> list[str]:
    """Say which strategies play identically under a variant, and did not before."""
    names = [*map(full_name, read_entrants(variant.study))]
    return [
        f"{prose_list(names[k] for k in group)} now play identically"
        for group in variant.side.identical
        if not any(set(group) <= set(old) for old in variant.baseline.identical)
    ]


def ranking_clause(variant: Variant, entrants: Sequence[Entrant]) -> str:
    """Say who is shown to overtake whom, or that nobody is."""
    before, after = variant.baseline.ratings, variant.side.ratings
    was_above, is_above = shown_ahead(before), shown_ahead(after)
    passed: dict[str, list[Entrant]] = {}
    for climber, other in product(best_first(after), best_first(before)):
        if (other, climber) in was_above and (climber, other) in is_above:
            passed.setdefault(full_name(entrants[climber]), []).append(entrants[other])
    clause = "; ".join(
        f"{name} overtakes {prose_list(map(full_name, own))}" for name, own in passed.items()
    )
    if "tuned" in {plain_word(each.spec.split(":")[0]) for own in passed.values() for each in own}:
        clause += " (tuned was made for the official rules)"
    return clause or "no strategy is shown to overtake another"
