"""Says how a variant changes the order of the strategies in two-player games."""

from collections.abc import Sequence
from typing import NamedTuple

from reports.page import Finding
from reports.stats.verdicts import HIGHER, LOWER, best_first, difference_claim, verdicts
from reports.studies.cautions import too_many_stalls
from reports.studies.compare.changes import Variant
from reports.studies.compare.saved import RankingTable
from reports.studies.learning import failures_at
from reports.studies.naming import full_name
from reports.wording import counted, prose_list
from simulator.config.values import plain_word
from simulator.results.saved_study import Entrant, SavedStudy

RATING_BAND = 35  # The smallest shift that matters, in Elo points: 55 wins to 45 between equals.
MAX_CLIMBERS_NAMED = 2
RATINGS_SLUG = "ratings-by-rules"


class RankingFinding(NamedTuple):
    """One thing that there is to say about a variant's ranking."""

    finding: Finding
    moved: bool  # Some strategy overtakes another, or some have come to play identically.


def read_entrants(study: SavedStudy, names: Sequence[str]) -> list[Entrant]:
    """Describe the ranked strategies. One whose tables were never begun has only its name."""
    seated = {
        place: player
        for tags, table in study.tables_of(RankingTable)
        for place, player in zip(
            tags.entrants, table.players[:: table.rules.team_size], strict=True
        )
    }
    return [seated.get(place, Entrant(name, name, name)) for place, name in enumerate(names)]


def ranking_findings(variant: Variant, entrants: Sequence[Entrant]) -> list[RankingFinding]:
    """Say who now plays identically and who overtakes whom, or that nobody does."""
    if not ratings_are_telling(variant):
        return []
    names = [full_name(entrant) for entrant in entrants]
    moves = [*newly_identical_phrases(variant, names), overtaking_phrase(variant, entrants)]
    steady = rating_shift_phrase(variant, names) or "no strategy is shown to overtake another"
    return [
        RankingFinding(Finding(f"in {duels([variant])}, {text}", [RATINGS_SLUG]), any(moves))
        for text in [move for move in moves if move] or [steady]
    ]


def duels(variants: Sequence[Variant]) -> str:
    """Name the games that the ratings come from. With teams, a strategy partners itself."""
    sides = [variants[0].before, *(variant.after for variant in variants)]
    has_teams = any(side.rules.team_size > 1 for side in sides)
    return "games between two sides" if has_teams else "two-player games"


def ratings_are_telling(variant: Variant) -> bool:
    """Say whether both sides have ratings, from games that the rule changed and that finished."""
    pairs = [pair for pair in variant.table_pairs if isinstance(pair.tags, RankingTable)]
    rated = best_first(variant.before.ratings) and best_first(variant.after.ratings)
    stalls = any(too_many_stalls(max(pair.stalled_shares)) for pair in pairs)
    failed = any(failures_at(pair.before) or failures_at(pair.after) for pair in pairs)
    return bool(rated) and not (stalls or failed) and not all(pair.played_alike for pair in pairs)


def newly_identical_phrases(variant: Variant, names: Sequence[str]) -> list[str]:
    """Name each group that plays identically under the variant but not under the baseline."""
    return [
        f"{prose_list(names[k] for k in group)} now play identically"
        for group in variant.after.identical
        if not any(set(group) <= set(old) for old in variant.before.identical)
    ]


def overtaking_phrase(variant: Variant, entrants: Sequence[Entrant]) -> str:
    """Say whom the best-rated climbers overtake, and count any further climbers."""
    climbers = [
        (entrants[climber], [entrants[k] for k in passed])
        for climber in best_first(variant.after.ratings)
        if (passed := overtaken_by(variant, climber))
    ]
    named, others = climbers[:MAX_CLIMBERS_NAMED], climbers[MAX_CLIMBERS_NAMED:]
    phrases = [
        f"{full_name(climber)} overtakes {prose_list(map(full_name, passed))}"
        for climber, passed in named
    ]
    sources = {plain_word(each.spec.split(":")[0]) for _, passed in named for each in passed}
    if "tuned" in sources:
        phrases[-1] += " (tuned was made for the official rules)"
    if others:
        phrases.append(f"{counted(len(others), 'other climbs', 'others climb')} too")
    return "; ".join(phrases)


def overtaken_by(variant: Variant, climber: int) -> list[int]:
    """List those shown to be above an entrant under the baseline and below it under the variant."""
    return [
        other
        for other in best_first(variant.before.ratings)
        if (other, climber) in variant.before.rated_above
        and (climber, other) in variant.after.rated_above
    ]


def rating_shift_phrase(variant: Variant, names: Sequence[str]) -> str:
    """Name the entrant whose rating shifts most, if any shift is shown to matter."""
    pairs = zip(variant.before.ratings, variant.after.ratings, strict=True)
    shifts = [after - before for before, after in pairs]
    judged = verdicts([difference_claim(shift, RATING_BAND) for shift in shifts])
    shown = [k for k, verdict in enumerate(judged) if verdict in (HIGHER, LOWER)]
    if not shown:
        return ""
    most = max(shown, key=lambda k: abs(shifts[k].value))
    way = "gains" if judged[most] == HIGHER else "loses"
    return f"{names[most]} {way} ground, but no strategy is shown to overtake another"
