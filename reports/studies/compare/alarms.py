"""Raises an alarm where a variant breaks the game for one kind of player.

Each is judged against the same players under the baseline, since experts are quick under any rules.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from reports.measurement.changes import Change, change, example_change, judged
from reports.measurement.figures import SKILLED, Case
from reports.measurement.metrics import METRICS, MINUTES
from reports.page import Block, Prose, ReplayBlock, cited
from reports.stats.verdicts import HIGHER
from reports.studies.compare.blocks import changes_grid
from reports.studies.compare.comparison import Comparison, Variant
from reports.studies.compare.findings import LEVEL_NAMES
from reports.studies.compare.habits import effect_metrics, free_habits
from reports.studies.compare.saved import ALARM_REPLAY, LevelTable
from reports.studies.naming import players_phrase
from reports.wording import capitalise, join_sentences, prose_list
from reports.words.figures import cite, direction_phrase, instead_of
from simulator.results.saved_study import Replay

ROUNDS = METRICS["rounds_per_game"]
FEW_ROUNDS = 2  # A game that is played to a target has collapsed if it averages no more,
FEWER_BY = 1.5  # and its target would have led one to expect this many times as many.
FAR_MORE = 1.75  # The factor by which one level's length must move further than every other's.
MOST_TOLD = 2


@dataclass(frozen=True)
class Alarm:
    """A line-up whose game has collapsed, or has shrunk or dragged far more than the others'."""

    variant: Variant
    minutes: Change
    rounds: Change
    has_collapsed: bool
    others: Change | None  # The minutes of as many players of another level, whose game is sound.

    @property
    def case(self) -> Case:
        return self.minutes.case

    @property
    def tags(self) -> LevelTable:
        return LevelTable.from_json(self.case.table.tags)

    @cached_property
    def differences(self) -> list[Change]:
        """Their habits and effects, beside the others' or else their own under the baseline."""
        reference, rules = (self.others or self.minutes.before).case, self.case.table.rules
        # These figures get a grid, and so anchors, of their own.
        case = replace(self.case, key=f"alarm-{self.case.key}")
        metrics = [*effect_metrics(rules), *free_habits(reference.table.rules, rules)]
        return judged(change(reference, case, metric) for metric in metrics)

    @property
    def largest_differences(self) -> list[Change]:
        mattering = (each for each in self.differences if each.matters)
        return sorted(mattering, key=lambda each: -each.importance)

    @property
    def favourite_effects(self) -> dict[str, Change]:
        """The few effects and answers that they use most unusually often, by their quoted names."""
        more = (each for each in self.largest_differences if each.verdict == HIGHER)
        effects = [each for each in more if each.metric.group == "Effects"]
        return {each.metric.label: each for each in effects[:MOST_TOLD]}


def alarms_in(comparison: Comparison) -> list[Alarm]:
    """Find the worst alarm of each variant that has any."""
    by_variant = filter(None, (list(alarms_of(variant)) for variant in comparison.played))
    return [max(own, key=severity) for own in by_variant]


def severity(alarm: Alarm) -> tuple[bool, float]:
    if alarm.has_collapsed:
        return True, -alarm.rounds.statistic.value
    return False, alarm.minutes.importance


def alarms_of(variant: Variant) -> Iterator[Alarm]:
    changes = variant.main_changes
    rounds = {each.case: each for each in changes.where(metric=ROUNDS.name)}
    for by_level in changes.where(metric=MINUTES.name).by("players"):
        sound = [each for each in by_level if each.is_sound]
        collapsed = {each.case for each in sound if has_collapsed(rounds[each.case])}
        for minutes in (each for each in sound if each.matters):
            rest = [each for each in sound if each is not minutes]
            if minutes.case in collapsed or moves_far_more(minutes, rest):
                healthy = [each for each in rest if each.case not in collapsed]
                others = example_change(healthy) if healthy else None
                yield Alarm(
                    variant, minutes, rounds[minutes.case], minutes.case in collapsed, others
                )


def has_collapsed(rounds: Change) -> bool:
    """Say whether a game comes to be over in a round or two, and not for a lower target."""
    before, after = rounds.before.table.rules, rounds.table.rules
    if any(each.rounds or each.single_round for each in (before, after)):
        return False
    expected = rounds.before.statistic.value * min(1, after.target_score / before.target_score)
    most = rounds.statistic.estimate.high
    return most is not None and most <= min(FEW_ROUNDS, expected / FEWER_BY)


def moves_far_more(minutes: Change, rest: Sequence[Change]) -> bool:
    """Say whether a length is shown to shrink or grow far more than each of some others."""
    least, most = factor_bounds(minutes)
    bounds = [factor_bounds(each) for each in rest]
    if minutes.verdict == HIGHER:
        return bool(rest) and all(least > FAR_MORE * max(1, high) for _, high in bounds)
    return bool(rest) and all(most * FAR_MORE < min(1, low) for low, _ in bounds)


def factor_bounds(minutes: Change) -> tuple[float, float]:
    """Return the least and the most that a length may have been multiplied by."""
    estimate = minutes.relative_difference.estimate
    if estimate.low is None or estimate.high is None:
        return 0, math.inf
    return 1 + estimate.low, 1 + estimate.high


def alarm_warning(alarm: Alarm) -> Prose:
    """Say whose game breaks and how long it takes, what they lean on, and where to see it."""
    minutes, rounds, who = alarm.minutes, alarm.rounds, players_phrase(alarm.case.table)
    opening = "Good play breaks the game" if alarm.case.level == SKILLED else "The game breaks"
    fault = f"{'drags' if minutes.verdict == HIGHER else 'shrinks'} far more than the others'"
    length: str = Prose("It takes them ", instead_of(minutes))
    if alarm.has_collapsed:
        fault = "is over in a round or two"
        length = Prose(length, ", and lasts ", cite(rounds, "rounds"))
    if others := alarm.others:
        length = Prose(length, f"; {players_phrase(others.table)} take ", cite(others, "minutes"))
    replay = replay_of(alarm) and Prose(
        "The report has ", cited("a replay", alarm_anchor(alarm)), "."
    )
    return join_sentences(
        f"{opening} under “{alarm.variant.name}”: for {who} it {fault}.",
        Prose(length, "."),
        leaning_sentence(alarm),
        replay or "",
    )


def leaning_sentence(alarm: Alarm) -> str:
    """Name the effects and answers that they use most unusually often, or else a habit."""
    than = f"than {LEVEL_NAMES[alarm.others.case.level]}" if alarm.others else "than before"
    who = capitalise(LEVEL_NAMES[alarm.case.level])
    if effects := alarm.favourite_effects:
        uses = (
            Prose(cited(name, each.anchor), f" ({each.metric.rise_phrase})")
            for name, each in effects.items()
        )
        return Prose(f"{who} use ", prose_list(uses), f" more often {than}.")
    habits = [each for each in alarm.largest_differences if each.metric.group != "Effects"]
    if not habits:
        return ""
    return Prose(f"{who} ", cited(direction_phrase(habits[0]), habits[0].anchor), f" {than}.")


def alarm_advice(alarm: Alarm) -> str:
    """Say what a designer might do about it."""
    if names := list(alarm.favourite_effects):
        return f"Weaken or remove {prose_list(names, 'or')}, and compare again."
    return "Take back some of the change, and compare again."


def alarm_anchor(alarm: Alarm) -> str:
    return f"alarm-game-{alarm.variant.side.number}"


def replay_of(alarm: Alarm) -> Replay | None:
    kept = (each for each in alarm.variant.study.replays if each.role == ALARM_REPLAY)
    return next((each for each in kept if each.tags == alarm.tags.to_json()), None)


def alarm_blocks(alarm: Alarm) -> list[Block]:
    """Show what these players do differently, and one of their games."""
    who, name = players_phrase(alarm.case.table), alarm.variant.name
    reference = players_phrase(alarm.others.table) if alarm.others else "Before"
    title = f"What {who} do differently under “{name}”"
    blocks: list[Block] = [changes_grid(title, alarm.differences, "", (reference, who))]
    if replay := replay_of(alarm):
        title = f"A game of usual length between {who}, under “{name}”"
        blocks.append(ReplayBlock(title, replay, anchor=alarm_anchor(alarm)))
    return blocks
