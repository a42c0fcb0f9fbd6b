"""Answers "what does this house rule change?" in about eight findings.

Each variant drafts all that it has to say, with a priority for each draft. Stalls, length, skill,
fairness, who gains and good play are essential. The variants take turns to have their most
important drafts kept, until the room is used up.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from reports.page import Finding
from reports.stats.statistic import ENOUGH_DEALS
from reports.studies.captions import NOTHING_PLAYED
from reports.studies.compare.changes import HEADLINES, MINUTES, UNFINISHED, Variant
from reports.studies.compare.good_play import good_play_finding
from reports.studies.compare.grids import GLANCE_SLUG, GLANCE_TITLE, MAX_VARIANTS_IN_FULL
from reports.studies.compare.impacts import Impact, main_impacts
from reports.studies.compare.ranking import ranking_findings
from reports.studies.compare.retuning import retuning_findings
from reports.studies.compare.saved import CUSTOM, NOVICE, SKILLED, TYPICAL
from reports.studies.compare.topics import (
    gain_findings,
    habit_finding,
    headline_finding,
    headline_impact,
    unused_finding,
)
from reports.studies.naming import full_name, without_copies
from reports.wording import capitalise, join_sentences, prose_list
from simulator.results.saved_study import Entrant

MAX_FINDINGS = 7  # Essential findings may go beyond this, where there are only a few variants.

# Priorities, of which the lowest are kept. Other impacts have 2, 4, 6... in order of importance, so
# the remaining drafts fall between them.
TROUBLE = -2
ESSENTIAL_CHANGE = -1
ESSENTIAL = 0
REVERSAL = 2.5  # A reversal means that the answer depends on who plays.
NOTABLE = 3
MINOR = 9

LEVEL_PLAYERS = {
    TYPICAL: "like a casual adult",
    NOVICE: "like a child",
    SKILLED: "as the program {}",
}


@dataclass(frozen=True)
class Draft:
    """A finding that may or may not get room."""

    finding: Finding  # Starts with a word of ours, in lower case, and has no full stop at its end.
    priority: float


def findings(variants: Sequence[Variant], entrants: Sequence[Entrant]) -> list[str]:
    """Write the findings: any trouble, and then each variant from the one that changes most."""
    played = sorted((variant for variant in variants if variant.changes), key=reading_order)
    if not played:
        return [Finding(NOTHING_PLAYED)]
    drafts = [draft_findings(variant, entrants) for variant in played]
    written: list[Finding] = []
    for number, draft in drafts_to_keep(drafts):
        text = str(draft.finding)
        if len(variants) > 1 or not written:
            text = f"with {played[number].phrase(brief=len(variants) > 1)}, {text}"
        written.append(Finding(f"{capitalise(text)}.", draft.finding.grids, draft.finding.metrics))
    if len(played) > MAX_VARIANTS_IN_FULL:
        text = f'The table "{GLANCE_TITLE}" gives length, skill and fairness for every variant.'
        written.append(Finding(text, [GLANCE_SLUG]))
    return [*with_players_explained(written, played[0])]


def reading_order(variant: Variant) -> tuple[bool, float]:
    """Sort variants that change stalls first, and then by their largest impact."""
    main = main_impacts(variant)
    stalls = any(impact.metric is UNFINISHED for impact in main)
    return not stalls, -max((impact.importance for impact in main), default=0)


def drafts_to_keep(drafts: Sequence[Sequence[Draft]]) -> list[tuple[int, Draft]]:
    """Choose every variant's first draft by priority, then every variant's second, and so on.

    Return each one that fits with its variant's index, in reading order. With only a few variants,
    the essential drafts are all kept.
    """
    few = len(drafts) <= MAX_VARIANTS_IN_FULL
    queue = sorted(
        (-1 if few and priority <= ESSENTIAL else turn, number, index)
        for number, own in enumerate(drafts)
        for turn, (priority, index) in enumerate(sorted((d.priority, i) for i, d in enumerate(own)))
    )
    room = max(MAX_FINDINGS, sum(turn < 0 for turn, _, _ in queue))
    kept = sorted((drafts[n][i].priority != TROUBLE, n, i) for _, n, i in queue[:room])
    return [(number, drafts[number][index]) for _, number, index in kept]


def draft_findings(variant: Variant, entrants: Sequence[Entrant]) -> list[Draft]:
    """Draft everything that there is to say about one variant, in reading order."""
    if not variant.changed_options:
        same_rules = "nothing changes, because these are the baseline's own rules"
        return [Draft(Finding(same_rules), ESSENTIAL)]
    main = main_impacts(variant)
    if not main and max(pair.after.tally.deals for pair in variant.table_pairs) < ENOUGH_DEALS:
        too_few = "length, skill and fairness are not settled, as too few games were played"
        return [Draft(Finding(too_few), ESSENTIAL)]
    headlines = [(each, headline_impact(variant, each, main)) for each in HEADLINES.values()]
    told = {UNFINISHED.name, *(impact.metric.name for _, impact in headlines if impact)}
    others = [impact for impact in main if impact.metric.name not in told]
    unused = unused_finding(variant)
    candidates = [
        *((impact.finding, TROUBLE) for impact in main if impact.metric is UNFINISHED),
        (unused, ESSENTIAL_CHANGE),
        *(
            (headline_finding(variant, metric, impact), ESSENTIAL_CHANGE if impact else ESSENTIAL)
            for metric, impact in headlines
        ),
        *first_essential(gain_findings(variant)),
        (None if unused else habit_finding(variant), ESSENTIAL),
        *((impact.finding, impact_priority(impact, rank)) for rank, impact in enumerate(others, 1)),
        (good_play_finding(variant), ESSENTIAL),
        *first_essential(retuning_findings(variant, main)),
        *(
            (each.finding, NOTABLE if each.moved else MINOR)
            for each in ranking_findings(variant, entrants)
        ),
    ]
    return [Draft(finding, priority) for finding, priority in candidates if finding]


def first_essential(found: Sequence[Finding]) -> list[tuple[Finding, float]]:
    """Give priorities to findings of which the first must be told, and the rest may be."""
    return [(finding, NOTABLE if index else ESSENTIAL) for index, finding in enumerate(found)]


def impact_priority(impact: Impact, rank: int) -> float:
    """Give an impact the priority of its rank, or a better one if it reverses between tables."""
    return min(2 * rank, REVERSAL) if impact.reverses else 2 * rank


def with_players_explained(written: Sequence[Finding], variant: Variant) -> list[Finding]:
    """Say who sits at the tables, straight after the first finding that needs it."""
    levels = {kind.level for kind in variant.table_kinds}
    if CUSTOM in levels:
        place, note = 0, players_note(variant)
    else:
        named = [re.findall(rf"\b({'|'.join(LEVEL_PLAYERS)})\b", each) for each in written]
        place = next((index for index, own in enumerate(named) if own), 0)
        note = levels_note(
            [level for level in LEVEL_PLAYERS if any(level in own for own in named)],
            skilled_player(variant),
        )
    first = written[place]
    explained = Finding(join_sentences(first, note), first.grids, first.metrics)
    return [*written[:place], explained, *written[place + 1 :]]


def players_note(variant: Variant) -> str:
    """Name the players given with --play, with their handicaps and traits."""
    players = variant.win_rates[0][0].tables.before.players if variant.win_rates else []
    if len(without_copies(players)) == 1:
        return f"Everyone plays as {full_name(players[0])}."
    return f"The players are {prose_list(map(full_name, players))}." if players else ""


def skilled_player(variant: Variant) -> str:
    """Name whoever sits at the skilled tables, if any were played."""
    skilled = (c for c in variant.changes_in(MINUTES) if c.table_kind.level == SKILLED)
    if not (change := next(skilled, None)):
        return ""
    player = change.tables.before.players[0]
    return full_name(player) + (", which has taught itself the rules" if player.evaluation else "")


def levels_note(levels: Sequence[str], skilled: str) -> str:
    """Say who sits at some levels of table, or nothing if there are none."""
    parts = [
        f"at a {level} table {'' if index else 'everyone plays '}"
        + LEVEL_PLAYERS[level].format(skilled)
        for index, level in enumerate(levels)
    ]
    return f"{capitalise(prose_list(parts))}." if parts else ""
