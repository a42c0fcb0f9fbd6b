"""The findings that a comparison always has: length, skill, fairness, who gains, and unused rules.

Each starts with a word of ours, in lower case, and has no full stop at its end.
"""

from collections.abc import Sequence

from reports.metrics import Metric
from reports.page import Finding
from reports.stats.verdicts import HIGHER, SAME
from reports.studies.compare.changes import (
    HEADLINES,
    MINUTES,
    SKILL,
    STARTER_WINS,
    Caveat,
    Change,
    Variant,
    example_change,
)
from reports.studies.compare.impacts import (
    Impact,
    example_phrase,
    finding_on,
    kinds_of,
    spaced,
    tables_phrase,
)
from reports.studies.naming import full_name, without_copies
from reports.studies.skill import all_alike, is_handicapped
from reports.wording import prose_list
from reports.words.options import HABITS

SO_FAR = "in the games played"  # Marks figures whose gap may be luck.
SUBJECTS = {
    MINUTES.name: "the average length of a game",
    SKILL.name: "the reward for skill",
    STARTER_WINS.name: "fairness to the first player",
}


def headline_impact(variant: Variant, metric: Metric, main: Sequence[Impact]) -> Impact | None:
    """Find the impact that speaks for a headline metric: its own, or any other on fairness."""
    own = Impact(metric, variant.main_changes_in(metric))
    if own.importance:
        return own
    others = (each for each in main if metric is STARTER_WINS and each.metric.group == metric.group)
    return next(others, None)


def headline_finding(variant: Variant, metric: Metric, impact: Impact | None) -> Finding | None:
    """Say what happens to length, skill or fairness, unless the rule is never used."""
    if impact:
        found = impact.finding
        lead = "as for fairness, " if metric is STARTER_WINS else ""
        return Finding(lead + found, found.grids, found.metrics)
    changes, subject = variant.main_changes_in(metric), SUBJECTS[metric.name]
    if any(change.telling for change in changes):
        return steady_finding(subject, changes)
    caveats = {change.caveat for change in changes}
    if Caveat.STALLS in caveats:
        return Finding(f"{subject} cannot be judged, because games stall")
    if Caveat.UNLEARNT in caveats:
        return Finding(f"{subject} cannot be judged, because learning failed")
    if Caveat.TEAMS in caveats:
        shown = example_change([each for each in changes if each.caveat is Caveat.TEAMS])
        example = f"whoever starts wins {example_phrase(shown, changes)}"
        return finding_on(f"{subject} is not judged, because the teams change: {example}", [shown])
    if caveats == {Caveat.UNUSED}:
        return None
    if any(is_handicapped(change.tables.before) for change in changes):
        return Finding(f"{subject} is not measured, because the handicap hides who plays better")
    return Finding(f"{subject} has not been measured")


def steady_finding(subject: str, changes: Sequence[Change]) -> Finding:
    """Say that something hardly changes or is not settled, given changes of which none matters."""
    telling = [change for change in changes if change.telling]
    same = [change for change in telling if change.verdict == SAME]
    unsettled = [change for change in telling if change.verdict != SAME]
    shown = example_change(same or unsettled)
    starter = "whoever starts wins " if shown.metric is STARTER_WINS else ""
    example = starter + example_phrase(shown, changes)
    if same:
        text = f"{spaced(subject, 'hardly changes', anywhere(same, changes))}: {example}"
        if unsettled:
            rest = "at the rest" if len(telling) == len(changes) else anywhere(unsettled, changes)
            text += f". It is not settled {rest}"
    else:
        lead = spaced(f"the effect on {subject} is not settled", anywhere(unsettled, changes))
        text = f"{lead}: {SO_FAR}, {example}"
    return finding_on(text, [shown])


def anywhere(some: Sequence[Change], changes: Sequence[Change]) -> str:
    """Name the tables of some changes in a negative sentence, where "at all 9" would mislead."""
    if len(some) == len(changes):
        return "at any table" if len(some) > 1 else ""
    return tables_phrase(kinds_of(some), kinds_of(changes))


def gain_findings(variant: Variant) -> list[Finding]:
    """Say whom the variant helps and whom it hurts, where the players given with --play differ."""
    players = win_rate_impacts(variant)
    moved = sorted((each for each in players if each.importance), key=lambda each: -each.importance)
    if moved:
        by_direction = {each.by_direction()[0][0].verdict: each for each in reversed(moved)}
        return [by_direction[key].finding for key in sorted(by_direction, key=HIGHER.__ne__)]
    telling = [each for each in players if any(change.telling for change in each.changes)]
    if not telling:
        return []
    # The question is usually asked on behalf of the weakest player.
    weakest = min(telling, key=lambda each: example_change(each.changes).before.value)
    own = [change for change in weakest.changes if change.telling]
    outcomes = {change.outcome for each in players for change in each.changes}
    text = f"who gains is not settled: {SO_FAR},"
    if outcomes == {SAME}:
        text = "nobody gains enough to matter:"
    shown = example_change(own)
    return [finding_on(f"{text} {example_phrase(shown, weakest.changes)}", [shown])]


def win_rate_impacts(variant: Variant) -> list[Impact]:
    """Follow each player's win rate over the tables at which the players differ."""
    by_name: dict[str, list[Change]] = {}
    for table in variant.win_rates:
        if not all_alike(table[0].tables.before.by_team):
            for change in table:
                by_name.setdefault(change.subject, []).append(change)
    return [Impact(changes[0].metric, changes) for changes in by_name.values()]


def unused_finding(variant: Variant) -> Finding | None:
    """Say where the rule makes no difference because the players never use it, if anywhere."""
    unused = [each for each in variant.main_changes_in(MINUTES) if each.caveat is Caveat.UNUSED]
    if not unused:
        return None
    kinds = kinds_of(unused)
    topics = prose_list(
        topic.lower()
        for topic, metric in HEADLINES.items()
        if all(
            change.caveat is Caveat.UNUSED
            for change in variant.changes_in(metric)
            if change.table_kind in kinds
        )
    )
    where = tables_phrase(kinds, variant.main_kinds)
    lead = spaced(f"{topics} stay as they were", where)
    if not (habits := habits_phrase(variant)):
        return Finding(f"{lead}, because the rule changed no game: it never came into play")
    players = without_copies(each for change in unused for each in change.tables.before.players)
    names = prose_list(map(full_name, players))
    return Finding(
        f"{lead}, but only because the rule is never used: {names} players never {habits}. "
        "It may matter to players who do"
    )


def habit_finding(variant: Variant) -> Finding | None:
    """Say whom the rule can touch, if it is only players with some habit."""
    habits = habits_phrase(variant)
    return Finding(f"the rule matters only to players who {habits}") if habits else None


def habits_phrase(variant: Variant) -> str:
    """Say what a player must do to be touched by a variant, or nothing if it can touch anyone."""
    if not variant.changed_options.keys() <= HABITS.keys():
        return ""
    return prose_list((HABITS[key] for key in variant.changed_options), "or")
