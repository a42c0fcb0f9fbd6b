"""The answer to "what does this house rule change?", in at most six sentences."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from reports.metrics import METRICS
from reports.stats.estimates import ENOUGH_DEALS
from reports.stats.verdicts import (
    HIGHER,
    LOWER,
    SAME,
    UNDECIDED,
    against_band,
    best_first,
    verdicts,
)
from reports.studies.common import NOTHING_PLAYED, games_in, setting
from reports.studies.compare.changes import RETUNED, Variant, same_games
from reports.studies.compare.impacts import Effect, effects, main_effects, where
from reports.wording import capital, counted, prose_list
from simulator.config.values import written

MOST_SENTENCES = 6
RATING_MATTERS = 35  # Elo points: 55 wins to 45 between equals
FATES = ("holds", "holds at some table sizes only", "does not hold", "is undecided")
HOLDS, PARTLY, FAILS, UNSETTLED = FATES


@dataclass(frozen=True)
class Remark:
    text: str  # starts with a word of ours, in lower case, and has no full stop
    priority: float  # when there is not room for all, the lowest are kept


def findings(variants: Sequence[Variant], entrants: Sequence[str]) -> list[str]:
    played = [variant for variant in variants if variant.changes]
    if not played:
        return [NOTHING_PLAYED]
    played.sort(key=lambda variant: -max((e.size for e in main_effects(variant)), default=0))
    left_out = played[MOST_SENTENCES - 1 :] if len(played) > MOST_SENTENCES else []
    played = played[: len(played) - len(left_out)]
    remarks = [remarks_on(variant, entrants) for variant in played]
    turns = sorted(
        (turn, number, remarks[number].index(remark))
        for number in range(len(played))
        for turn, remark in enumerate(sorted(remarks[number], key=lambda r: r.priority))
    )
    kept = sorted(turn[1:] for turn in turns[: MOST_SENTENCES - bool(left_out)])
    sentences = []
    for number, index in kept:
        text = remarks[number][index].text
        if index == 0 or len(variants) > 1:
            text = f"with {introduced(played[number], alone=len(variants) == 1)}, {text}"
        sentences.append(f"{capital(text)}.")
    if left_out:
        sentences.append(f"The tables below cover the other {len(left_out)} variants.")
    return sentences


def introduced(variant: Variant, alone: bool) -> str:
    if not alone or not 0 < len(variant.differs) <= 3:
        return variant.name
    return prose_list(
        f"{setting(key, values['after'])} (was {written(values['before'])})"
        for key, values in variant.differs.items()
    )


def remarks_on(variant: Variant, entrants: Sequence[str]) -> list[Remark]:
    """In the order in which they are read."""
    if not variant.differs:
        return [Remark("nothing changes, because these are the baseline's own rules", 0)]
    if variant.changed_no_game:
        return [Remark(no_game_changed(variant), 0)]
    found = main_effects(variant)
    remarks = [Remark(effect.sentence, priority(rank, effect)) for rank, effect in enumerate(found)]
    remarks = remarks or [Remark(no_effect(variant), 0)]
    ranking, moved = ranking_moves(variant, entrants)
    return remarks + [
        Remark(text, urgency)
        for text, urgency in [
            (adapting(variant, found), 1),
            (ranking, 3 if moved else 7),
            (untouched_tables(variant), 5),
            (steady_groups(variant) if found else "", 9),
        ]
        if text
    ]


def priority(rank: int, effect: Effect) -> float:
    """Everyone asks about playing time, and a reversal means that it depends on who plays."""
    return min(2 * rank, 1.5 if effect.metric.leads else 2.5 if effect.reverses else math.inf)


def no_game_changed(variant: Variant) -> str:
    tables = [after for _, after in variant.pairs]
    games = counted(games_in(tables), "game")
    if max(table.tally.deals for table in tables) < ENOUGH_DEALS:
        return f"no difference turned up in {games}, but that is too few deals to tell; play more"
    return f"the rule changed no game: all {games} went exactly as they did without it"


def no_effect(variant: Variant) -> str:
    known = [c for c in variant.changes if c.place.level != RETUNED and c.difference.known]
    undecided = sum(change.verdict == UNDECIDED for change in known)
    if known and not undecided:
        return "nothing that was measured changes by enough to matter"
    if undecided > len(known) / 2 or not known:
        return "too few games were played to tell what changes; play more"
    return (
        f"nothing is shown to change by enough to matter, though {undecided} of the {len(known)} "
        "checks would need more games to settle"
    )


def untouched_tables(variant: Variant) -> str:
    untouched = [
        place
        for place in variant.places
        for before, after in variant.pairs
        if after.tags.get("role") == "main"
        and (after.tags["table"], after.tags["players"]) == (place.level, place.players)
        and after.tally.deals >= ENOUGH_DEALS
        and same_games(before, after)
    ]
    return f"the rule changed no game {where(untouched, variant.places)}".strip() * bool(untouched)


def steady_groups(variant: Variant) -> str:
    groups = dict.fromkeys(metric.group for metric in METRICS.values())
    verdicts_in = {
        group: {
            c.verdict for c in variant.changes if c.metric.group == group and c.difference.known
        }
        for group in groups
    }
    steady = [group.lower() for group in groups if verdicts_in[group] == {SAME}]
    return f"there is no change that matters in {prose_list(steady, 'or')}" if steady else ""


def adapting(variant: Variant, found: Sequence[Effect]) -> str:
    """Whether the verdicts for strong players hold once those players are tuned to each side."""
    retuned = [change for change in variant.changes if change.place.level == RETUNED]
    if not retuned:
        return ""
    adapted = {(change.metric.name, change.place.players): change.verdict for change in retuned}
    fates: dict[str, list[str]] = {outcome: [] for outcome in FATES}
    for effect in found:
        pairs = [
            (change.verdict, adapted.get((effect.metric.name, change.place.players), UNDECIDED))
            for change in effect.changes
            if change.matters and change.place.level in ("skilled", "custom")
        ]
        if pairs:
            fates[fate(pairs)].append(effect.metric.label.lower())
    groups = {effect.metric.group for effect in found}
    fresh = [effect.headline for effect in effects(retuned) if effect.metric.group not in groups]
    outcomes = [
        f"{outcome} for {prose_list(labels)}" for outcome, labels in fates.items() if labels
    ]
    said = [f"the verdict {'; it '.join(outcomes)}"] if outcomes else []
    said = said + fresh[:1] or [
        "no other change is shown" if found else "still nothing is shown to change"
    ]
    return f"when strategies are tuned afresh for each set of rules, {'; '.join(said)}"


def fate(pairs: Sequence[tuple[str, str]]) -> str:
    """From the verdicts at each table size, without retuning and with it."""
    held = [before == after for before, after in pairs]
    if any(after not in (before, UNDECIDED) for before, after in pairs):
        return PARTLY if any(held) else FAILS
    return HOLDS if all(held) else UNSETTLED


def ranking_moves(variant: Variant, entrants: Sequence[str]) -> tuple[str, bool]:
    """How the strategies' order changes, and whether there is anything to tell."""
    before, after = variant.before, variant.after
    if not best_first(before.ratings) or not best_first(after.ratings):
        return "", False
    said = [
        f"{prose_list(entrants[k] for k in group)} now play identically"
        for group in after.identical
        if not any(set(group) <= set(old) for old in before.identical)
    ]
    overtaken = {
        i: [
            entrants[j]
            for j in best_first(before.ratings)
            if (i, j) in after.ahead and (j, i) in before.ahead
        ]
        for i in best_first(after.ratings)
    }
    climbers = [i for i in overtaken if overtaken[i]]
    said += [f"{entrants[i]} overtakes {prose_list(overtaken[i])}" for i in climbers[:2]]
    if any("tuned" in overtaken[i] for i in climbers[:2]):
        said[-1] += " (tuned is made for the official rules; --retune lets it adapt)"
    if len(climbers) > 2:
        said.append(f"{counted(len(climbers) - 2, 'other climbs', 'others climb')} too")
    moved = bool(said)
    if not climbers:
        said.append(f"no strategy is shown to overtake another{ground(variant, entrants)}")
    return f"in two-player games, {'; '.join(said)}", moved


def ground(variant: Variant, entrants: Sequence[str]) -> str:
    """The largest shift in rating, if any is big enough to matter."""
    shifts = [
        new - old for old, new in zip(variant.before.ratings, variant.after.ratings, strict=True)
    ]
    judged = verdicts([against_band(shift, RATING_MATTERS) for shift in shifts])
    shown = [k for k, verdict in enumerate(judged) if verdict in (HIGHER, LOWER)]
    if not shown:
        return ""
    most = max(shown, key=lambda k: abs(shifts[k].value))
    return f", though {entrants[most]} {'gains' if judged[most] == HIGHER else 'loses'} ground"
