"""Answers "what does this house rule change?" in at most six sentences.

Each variant drafts all that it has to say, with a priority for each draft. The variants then take
turns to have their most important drafts kept, until the six sentences are used up.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from reports.metrics import METRICS
from reports.stats.statistic import ENOUGH_DEALS
from reports.stats.verdicts import SAME, UNDECIDED
from reports.studies.captions import MAX_RULES_SPELT_OUT, NOTHING_PLAYED, setting_text
from reports.studies.compare.changes import Variant
from reports.studies.compare.impacts import Impact, main_impacts, tables_phrase
from reports.studies.compare.ranking import ranking_finding
from reports.studies.compare.retuning import retuning_finding
from reports.studies.compare.saved import RETUNED
from reports.studies.tables import total_games
from reports.wording import capitalise, counted, prose_list
from simulator.config.values import written

MAX_SENTENCES = 6

# Priorities, of which the lowest are kept. Impacts have 0, 2, 4... in order of importance, so the
# other drafts fall between them.
FIRST_PRIORITY = 0
RETUNING_PRIORITY = 1
LEADING_METRIC_PRIORITY = 1.5  # Everyone asks about playing time and stalls.
REVERSAL_PRIORITY = 2.5  # A reversal means that the answer depends on who plays.
RANKING_MOVED_PRIORITY = 3
UNTOUCHED_TABLES_PRIORITY = 5
RANKING_STEADY_PRIORITY = 7
STEADY_GROUPS_PRIORITY = 9


@dataclass(frozen=True)
class Draft:
    """A finding that may or may not get room."""

    text: str  # Starts with a word of ours, in lower case, and has no full stop.
    priority: float


def findings(variants: Sequence[Variant], entrants: Sequence[str]) -> list[str]:
    """Write the findings, starting with the variant that has the most important impact."""
    played = [variant for variant in variants if variant.changes]
    if not played:
        return [NOTHING_PLAYED]
    played.sort(key=lambda variant: -greatest_importance(variant))
    # If there are more variants than sentences, the last sentence is spent on saying so.
    room = MAX_SENTENCES if len(played) <= MAX_SENTENCES else MAX_SENTENCES - 1
    covered, left_out = played[:room], played[room:]
    drafts = [draft_findings(variant, entrants) for variant in covered]
    sentences = []
    for number, index in drafts_to_keep(drafts, room):
        text = drafts[number][index].text
        if len(variants) > 1:
            text = f"with {covered[number].name}, {text}"
        elif index == 0:
            text = f"with {changed_options_phrase(covered[number])}, {text}"
        sentences.append(f"{capitalise(text)}.")
    if left_out:
        sentences.append(f"The tables below cover the other {len(left_out)} variants.")
    return sentences


def greatest_importance(variant: Variant) -> float:
    return max((impact.importance for impact in main_impacts(variant)), default=0)


def drafts_to_keep(drafts: Sequence[Sequence[Draft]], room: int) -> list[tuple[int, int]]:
    """Choose every variant's first draft by priority, then every variant's second, and so on.

    Return the variant's index and the draft's for each one that fits, in reading order.
    """
    queue = []
    for number, own in enumerate(drafts):
        by_priority = sorted((draft.priority, index) for index, draft in enumerate(own))
        queue += [(turn, number, index) for turn, (_, index) in enumerate(by_priority)]
    return sorted((number, index) for _, number, index in sorted(queue)[:room])


def changed_options_phrase(variant: Variant) -> str:
    """Spell a variant out, as "hand_size=8 (was 7)", or name it if that would be too long."""
    if not 0 < len(variant.changed_options) <= MAX_RULES_SPELT_OUT:
        return variant.name
    return prose_list(
        f"{setting_text(key, values['after'])} (was {written(values['before'])})"
        for key, values in variant.changed_options.items()
    )


def draft_findings(variant: Variant, entrants: Sequence[str]) -> list[Draft]:
    """Draft everything that there is to say about one variant, in reading order."""
    if not variant.changed_options:
        same_rules = "nothing changes, because these are the baseline's own rules"
        return [Draft(same_rules, FIRST_PRIORITY)]
    if variant.changed_no_game:
        return [Draft(no_game_changed_finding(variant), FIRST_PRIORITY)]
    main, ranking = main_impacts(variant), ranking_finding(variant, entrants)
    drafts = [Draft(each.sentence, impact_priority(each, rank)) for rank, each in enumerate(main)]
    if not main:
        drafts.append(Draft(no_impact_finding(variant), FIRST_PRIORITY))
    drafts += [
        Draft(retuning_finding(variant, main), RETUNING_PRIORITY),
        Draft(ranking.text, RANKING_MOVED_PRIORITY if ranking.moved else RANKING_STEADY_PRIORITY),
        Draft(untouched_tables_finding(variant), UNTOUCHED_TABLES_PRIORITY),
    ]
    if main:
        drafts.append(Draft(steady_groups_finding(variant), STEADY_GROUPS_PRIORITY))
    return [draft for draft in drafts if draft.text]


def impact_priority(impact: Impact, rank: int) -> float:
    """Give an impact the priority of its rank, or a better one if readers always want its kind."""
    by_rank = FIRST_PRIORITY + 2 * rank
    if impact.metric.leads_group:
        return min(by_rank, LEADING_METRIC_PRIORITY)
    if impact.reverses:
        return min(by_rank, REVERSAL_PRIORITY)
    return by_rank


def no_game_changed_finding(variant: Variant) -> str:
    """Say that no game changed, or that there were too few for that to mean anything."""
    tables = [pair.after for pair in variant.table_pairs]
    games = counted(total_games(tables), "game")
    if max(table.tally.deals for table in tables) < ENOUGH_DEALS:
        return f"no difference turned up in {games}, but that is too few deals to tell; play more"
    return f"the rule changed no game: all {games} went exactly as they did without it"


def no_impact_finding(variant: Variant) -> str:
    """Say that nothing is shown to change, and how much of that is for want of games."""
    measured = [
        change
        for change in variant.changes
        if change.table_kind.level != RETUNED and change.difference.known
    ]
    undecided = sum(change.verdict == UNDECIDED for change in measured)
    if not measured or undecided > len(measured) / 2:
        return "too few games were played to tell what changes; play more"
    if not undecided:
        return "nothing that was measured changes by enough to matter"
    return (
        f"nothing is shown to change by enough to matter, though {undecided} of the "
        f"{len(measured)} checks would need more games to settle"
    )


def untouched_tables_finding(variant: Variant) -> str:
    """Name the tables at which the variant changed no game, or nothing if there are none."""
    untouched_tags = [
        pair.tags
        for pair in variant.table_pairs
        if pair.after.tally.deals >= ENOUGH_DEALS and pair.played_alike
    ]
    kinds = variant.table_kinds
    untouched = [kind for kind in kinds if kind.tags(variant.side_number) in untouched_tags]
    if not untouched:
        return ""
    return f"the rule changed no game {tables_phrase(untouched, kinds)}".strip()


def steady_groups_finding(variant: Variant) -> str:
    """Name the groups of metrics in which every verdict is SAME, or nothing if there are none."""
    measured = [change for change in variant.changes if change.difference.known]
    steady = [
        group.lower()
        for group in dict.fromkeys(metric.group for metric in METRICS.values())
        if {change.verdict for change in measured if change.metric.group == group} == {SAME}
    ]
    return f"there is no change that matters in {prose_list(steady, 'or')}" if steady else ""
