"""How a whole table plays: the habits that good play is known by, and the effects it sets off."""

from collections.abc import Callable
from functools import partial

from reports.measurement.metrics import Metric, MetricInputs
from reports.stats.estimates import Numbers, rate, ratio, read_counter
from reports.stats.statistic import Statistic
from reports.stats.verdicts import Band
from reports.studies.effects import ANSWERS, EFFECTS, Happening, Kind
from simulator.rules.options import MAX_PLAYERS, Rules

# Given a way to read each counter: the times that something was done, and the chances to do it.
Counts = Callable[[Callable[[str], Numbers]], tuple[Numbers, Numbers]]
BAND = Band(0.03)


def habit(name: str, label: str, unit: str, phrase: str, counts: Counts) -> Metric:
    """Declare something that players do in a share of their chances, from their counters."""

    def measure(inputs: MetricInputs) -> Statistic:
        def count(counter: str) -> Numbers:
            by_bucket = read_counter(inputs.table.tally, counter)
            return by_bucket.sum(axis=1) if by_bucket.ndim > 1 else by_bucket

        return rate(*counts(count), inputs.deals)

    more, less = (f"{phrase} {word} often" for word in ("more", "less"))
    return Metric(name, name, label, f"As a share{unit[1:]}.", unit, measure, BAND, more, less)


# fmt: off
DRAWING = habit(  # A turn that is taken by jumping in leaves no choice.
    "draws_by_choice", "Drawing by choice", "% of the turns that offer a match", "draw by choice",
    lambda count: (count("player.draws") - count("game.turns_without_match"),
                   count("game.turns") - count("game.turns_without_match")
                   - count("player.jump_ins")))
KEEPING = habit(
    "wilds_kept", "Keeping a wild in hand", "% of turns", "keep a wild in hand",
    lambda count: (count("player.wilds_kept"), count("player.turns")))
DOUBLING = habit(
    "doubles", "Matching with two cards", "% of matches", "match with two cards",
    lambda count: (count("player.doubles"), count("player.matches")))
EARNING = habit(
    "bonuses", "Earning a colour bonus", "% of matches", "earn a colour bonus",
    lambda count: (count("player.bonuses"), count("player.matches")))
# fmt: on


def free_habits(before: Rules, after: Rules) -> list[Metric]:
    """List the habits that are open to choice under two rule sets, and not dictated by either."""
    both = (before, after)
    old_wilds, new_wilds = ((each.wild_dos_copies, each.wild_number_copies) for each in both)
    is_free = {
        DRAWING: not any(each.must_match for each in both),
        KEEPING: any(old_wilds) and old_wilds == new_wilds,
        DOUBLING: all("off" not in (each.double_match, each.single_match) for each in both),
        EARNING: before.colour_bonus == after.colour_bonus != "off",
    }
    return [metric for metric in is_free if is_free[metric]]


def effect_metrics(rules: Rules) -> list[Metric]:
    """Declare how often each effect and answer is used. Under rules without it, that is never."""

    def measure(kind: Kind, wanted: Happening, inputs: MetricInputs) -> Statistic:
        table, turns = inputs.table, inputs.counter("turns")
        own = (
            each.times(table) for each in kind.of(table.rules, len(table.players)) if each == wanted
        )
        return ratio(100 * next(own, 0 * turns), turns, inputs.deals)

    counted_only = [effect for effect in rules.effects if effect.do == "count"]
    return [
        Metric(
            name=f"{kind.noun}_{number}",
            group="Effects",
            label=f"“{each.name}”" if kind is EFFECTS else f"the answer “{each.name}”",
            definition=f"Times in 100 turns. {each.meaning}",
            unit="times in 100 turns",
            measure=partial(measure, kind, each),
            band=Band(0.5, 0.1),
            rise_phrase=each.clause,
        )
        for kind in (EFFECTS, ANSWERS)
        for number, each in enumerate(kind.of(rules, MAX_PLAYERS), 1)
        if each.declared not in counted_only
    ]
