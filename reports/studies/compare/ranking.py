"""Rates the strategies under each side of a comparison, and says how their order changes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from reports.measurement.trouble import failures_at, too_many_stalls
from reports.page import Block, Grid, Intervals, Series
from reports.stats.matchups import EntrantTable, identical_groups
from reports.stats.ratings import ratings
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import (
    HIGHER,
    LOWER,
    best_first,
    difference_claim,
    shown_ahead,
    verdicts,
)
from reports.studies.captions import INTERVALS_NOTE, RATINGS_NOTE
from reports.studies.compare.comparison import BASELINE, Comparison, Side, Variant
from reports.studies.compare.saved import RankingTable, notes_of
from reports.studies.naming import entrant_cell, full_name
from reports.wording import counted, estimate_cell, prose_list
from simulator.config.values import plain_word
from simulator.results.saved_study import Entrant, SavedStudy
from simulator.results.stalls import stalled_share

RATING_BAND = 35  # The smallest shift that matters, in Elo points: 55 wins to 45 between equals.
MAX_CLIMBERS_NAMED = 2


@dataclass(frozen=True)
class Ranking:
    """The two-player round robin under one side."""

    ratings: list[Statistic]  # One for each entrant.
    identical: list[list[int]]  # Groups of entrants who played identically.

    @classmethod
    def of(cls, study: SavedStudy, side: Side) -> Self:
        tables = tables_under(study, side)
        rated = ratings(tables, len(notes_of(study).get("entrants", [])))
        # Ratings average zero, so two sides can be compared only if each has rated the whole field.
        is_whole = all(rating.known for rating in rated)
        return cls(rated if is_whole else [UNKNOWN] * len(rated), identical_groups(tables))


def tables_under(study: SavedStudy, side: Side) -> list[EntrantTable]:
    return [
        EntrantTable(tags.entrants, table.by_team.tally)
        for tags, table in study.tables_of(RankingTable)
        if tags.side == side.number
    ]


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


def ranking_blocks(comparison: Comparison, rankings: Sequence[Ranking]) -> list[Block]:
    """Say how the order changes, and show the ratings, once the baseline has any."""
    if not comparison.played or not (order := best_first(rankings[BASELINE].ratings)):
        return []
    entrants, sides = read_entrants(comparison.study), comparison.sides
    has_teams = any(side.rules.team_size > 1 for side in sides)
    title = f"Ratings in {'games between two sides' if has_teams else 'two-player games'}"
    sentences = [
        f"With “{variant.name}”, {clause}."
        for variant in comparison.played
        if ratings_are_sound(variant, rankings[variant.side.number])
        for clause in [
            *twin_clauses(variant),
            ranking_clause(rankings[BASELINE], rankings[variant.side.number], entrants),
        ]
    ]
    chart = Intervals(
        slug="ratings",
        title=title,
        alt="Each strategy's rating under each set of rules.",
        caption=RATINGS_NOTE,
        labels=[full_name(entrants[k]) for k in order],
        series=[
            Series(side.name, [ranking.ratings[k].estimate for k in order])
            for side, ranking in zip(sides, rankings, strict=True)
        ],
        axis="rating (Elo points)",
        reference=(0, "average"),
    )
    rows = [
        [
            entrant_cell(entrants[k]),
            *(estimate_cell(each.ratings[k].estimate, signed=True) for each in rankings),
        ]
        for k in order
    ]
    columns = ["Strategy", *(side.name for side in sides)]
    return [*sentences, chart, Grid(title, columns, rows, INTERVALS_NOTE, csv="ranking")]


def ratings_are_sound(variant: Variant, ranking: Ranking) -> bool:
    """Say whether a variant has ratings, from games that the rule changed and that finished."""
    pairs = [pair for pair in variant.table_pairs if pair[0].tags["role"] == RankingTable.role]
    tables = [table for pair in pairs for table in pair]
    has_failed = any(too_many_stalls(stalled_share(t.tally)) or failures_at(t) for t in tables)
    has_changed = not all(old.tally.equals(new.tally) for old, new in pairs)
    return bool(best_first(ranking.ratings)) and has_changed and not has_failed


def twin_clauses(variant: Variant) -> list[str]:
    """Say which strategies play identically under a variant, and did not before."""
    study, names = variant.study, [*map(full_name, read_entrants(variant.study))]
    before, after = (
        identical_groups(tables_under(study, side)) for side in (variant.baseline, variant.side)
    )
    return [
        f"{prose_list(names[k] for k in group)} now play identically"
        for group in after
        if not any(set(group) <= set(old) for old in before)
    ]


def ranking_clause(before: Ranking, after: Ranking, entrants: Sequence[Entrant]) -> str:
    """Say who overtakes whom, or that nobody does."""
    names = [full_name(entrant) for entrant in entrants]
    return overtaking_clause(before, after, entrants) or steady_clause(before, after, names)


def overtaking_clause(before: Ranking, after: Ranking, entrants: Sequence[Entrant]) -> str:
    """Say whom the best-rated climbers overtake, and count any further climbers."""
    was_above, is_above = shown_ahead(before.ratings), shown_ahead(after.ratings)

    def overtaken_by(climber: int) -> list[Entrant]:
        order = best_first(before.ratings)
        return [
            entrants[k] for k in order if (k, climber) in was_above and (climber, k) in is_above
        ]

    climbers = [
        (entrants[k], passed) for k in best_first(after.ratings) if (passed := overtaken_by(k))
    ]
    named, others = climbers[:MAX_CLIMBERS_NAMED], climbers[MAX_CLIMBERS_NAMED:]
    phrases = [
        f"{full_name(climber)} overtakes {prose_list(map(full_name, passed))}"
        for climber, passed in named
    ]
    if "tuned" in {plain_word(each.spec.split(":")[0]) for _, passed in named for each in passed}:
        phrases[-1] += " (tuned was made for the official rules)"
    if others:
        phrases.append(f"{counted(len(others), 'other climbs', 'others climb')} too")
    return "; ".join(phrases)


def steady_clause(before: Ranking, after: Ranking, names: Sequence[str]) -> str:
    """Say that nobody overtakes, naming whose rating shifts most if that is shown to matter."""
    steady = "no strategy is shown to overtake another"
    shifts = [new - old for old, new in zip(before.ratings, after.ratings, strict=True)]
    found = verdicts([difference_claim(shift, RATING_BAND) for shift in shifts])
    if not (shown := [k for k, verdict in enumerate(found) if verdict in (HIGHER, LOWER)]):
        return steady
    most = max(shown, key=lambda k: abs(shifts[k].value))
    return f"{names[most]} {'gains' if found[most] == HIGHER else 'loses'} ground, but {steady}"
