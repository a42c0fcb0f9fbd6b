"""Says how a variant changes the order of the strategies in two-player games."""

from collections.abc import Sequence
from typing import NamedTuple

from reports.stats.verdicts import HIGHER, LOWER, best_first, difference_claim, verdicts
from reports.studies.compare.changes import Variant
from reports.wording import counted, prose_list

RATING_BAND = 35  # The smallest shift that matters, in Elo points: 55 wins to 45 between equals.
MAX_CLIMBERS_NAMED = 2


class RankingFinding(NamedTuple):
    """What there is to say about one variant's ranking."""

    text: str  # Empty until both sides have ratings.
    moved: bool  # Some strategy overtakes another, or some have come to play identically.


def ranking_finding(variant: Variant, entrants: Sequence[str]) -> RankingFinding:
    """Say who now plays identically and who overtakes whom, or that nobody does."""
    if not best_first(variant.before.ratings) or not best_first(variant.after.ratings):
        return RankingFinding("", moved=False)
    overtaking = overtaking_phrases(variant, entrants)
    parts = [*newly_identical_phrases(variant, entrants), *overtaking]
    moved = bool(parts)
    if not overtaking:
        shift = rating_shift_phrase(variant, entrants)
        parts.append(f"no strategy is shown to overtake another{shift}")
    return RankingFinding(f"in two-player games, {'; '.join(parts)}", moved)


def newly_identical_phrases(variant: Variant, entrants: Sequence[str]) -> list[str]:
    """Name each group that plays identically under the variant but not under the baseline."""
    return [
        f"{prose_list(entrants[k] for k in group)} now play identically"
        for group in variant.after.identical
        if not any(set(group) <= set(old) for old in variant.before.identical)
    ]


def overtaking_phrases(variant: Variant, entrants: Sequence[str]) -> list[str]:
    """Say whom the best-rated climbers overtake, and count any further climbers."""
    climbers = [
        (entrants[climber], [entrants[k] for k in passed])
        for climber in best_first(variant.after.ratings)
        if (passed := overtaken_by(variant, climber))
    ]
    named, others = climbers[:MAX_CLIMBERS_NAMED], climbers[MAX_CLIMBERS_NAMED:]
    phrases = [f"{name} overtakes {prose_list(passed)}" for name, passed in named]
    if any("tuned" in passed for _, passed in named):
        phrases[-1] += " (tuned is made for the official rules; --retune lets it adapt)"
    if others:
        phrases.append(f"{counted(len(others), 'other climbs', 'others climb')} too")
    return phrases


def overtaken_by(variant: Variant, climber: int) -> list[int]:
    """List those shown to be above an entrant under the baseline and below it under the variant."""
    return [
        other
        for other in best_first(variant.before.ratings)
        if (other, climber) in variant.before.rated_above
        and (climber, other) in variant.after.rated_above
    ]


def rating_shift_phrase(variant: Variant, entrants: Sequence[str]) -> str:
    """Name the entrant whose rating shifts most, if any shift is shown to matter."""
    pairs = zip(variant.before.ratings, variant.after.ratings, strict=True)
    shifts = [after - before for before, after in pairs]
    judged = verdicts([difference_claim(shift, RATING_BAND) for shift in shifts])
    shown = [k for k, verdict in enumerate(judged) if verdict in (HIGHER, LOWER)]
    if not shown:
        return ""
    most = max(shown, key=lambda k: abs(shifts[k].value))
    return f", though {entrants[most]} {'gains' if judged[most] == HIGHER else 'loses'} ground"
