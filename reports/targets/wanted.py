"""What a target is, and what it may name: a metric, or one player's wins or habit."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NotRequired, TypedDict

from reports.habits import PLAY_LABELS, measure_habit, own_count
from reports.metrics import METRICS, Metric, MetricValues
from reports.stats.estimates import rate, win_rate
from reports.stats.statistic import Statistic
from reports.stats.verdicts import Band
from simulator.results.saved_study import PlayedTable
from simulator.results.tallies import Tally

# The figures that can fall below zero.
SIGNED = ("starter_edge_round", "starter_edge_game", "starting_advantage", "skill", "final_score")


class Target(TypedDict):
    """One --want. An open end is None."""

    metric: str  # "minutes", or with a player's place at the table, "1.wins".
    low: float | None
    high: float | None
    label: NotRequired[str]  # That player's, if they have one.


@dataclass(frozen=True)
class PlayerFigure:
    """Something that is measured of each player."""

    label: str
    definition: str
    unit: str
    measure: Callable[[Tally, int], Statistic]
    band: Band


def round_win_rate(tally: Tally, player: int) -> Statistic:
    return rate(own_count(tally, player, "round_wins"), tally["game.rounds"], tally.deals)


def habit(name: str, label: str, definition: str, unit: str, band: Band) -> dict[str, PlayerFigure]:
    return {name: PlayerFigure(label, definition, unit, partial(measure_habit, habit=name), band)}


def play_habits() -> dict[str, PlayerFigure]:
    figures: dict[str, PlayerFigure] = {}
    for play, label in PLAY_LABELS.items():
        definition = f"{label} in each of this player's own turns, on average."
        figures |= habit(f"{play}_per_turn", label, definition, "a turn", Band(0.02, 0.1))
    return figures


# fmt: off
PLAYER_FIGURES = {
    "wins": PlayerFigure("Wins", "The share of all games that this player wins.",
                         "% of games", win_rate, Band(0.02)),
    "round_win_rate": PlayerFigure("Round wins", "The share of all rounds that this player wins.",
                                   "% of rounds", round_win_rate, Band(0.02)),
    **play_habits(),
    **habit("round_points", "Points won",
            "The points that opponents are left with, in a round that this player wins.",
            "points a round", Band(2, 0.15)),
    **habit("points_left", "Points left in the hand",
            "The points left in this player's hand, in a round that an opponent wins.",
            "points a round", Band(2, 0.15)),
    **habit("final_score", "Final score", "This player's average score at the end of a game.",
            "points", Band(5, 0.1)),
}
# fmt: on


def player_of(name: str) -> int | None:
    """Return the index of the player whom a name is about: 0 for "1.wins", None for "minutes"."""
    return None if name in METRICS else int(name.partition(".")[0]) - 1


def figure_of(name: str) -> PlayerFigure:
    return PLAYER_FIGURES[name.partition(".")[2]]


def metric_named(name: str, label: str = "") -> Metric:
    """Look up what a target names. A player's figure becomes a metric, to be shown like one."""
    if (player := player_of(name)) is None:
        return METRICS[name]
    # The player comes first, since a figure after "player 1" would read as part of the number.
    figure, who = figure_of(name), label or f"Player {player + 1}"
    return Metric(
        name=name,
        group="Players",
        label=f"{who}'s {in_sentence(figure.label)}",
        definition=figure.definition,
        unit=figure.unit,
        measure=lambda inputs: figure.measure(inputs.tally, player),
        band=figure.band,
        applies=lambda table: player < len(table.players),
    )


def metric_of(target: Target) -> Metric:
    """Look up what a target names, calling a player by any label."""
    return metric_named(target["metric"], target.get("label", ""))


def in_sentence(label: str) -> str:
    """Write a metric's label for the middle of a sentence."""
    return label if label.startswith("Wild") else label[0].lower() + label[1:]


def possible_range(metric: Metric) -> tuple[float, float]:
    """Return the least and the most that a metric can be, whatever the rules."""
    most = 1.0 if metric.is_rate else math.inf
    return -most if metric.name.rpartition(".")[2] in SIGNED else 0.0, most


def value_named(name: str, table: PlayedTable, metrics: MetricValues) -> Statistic:
    """Measure what a target names at a table, whose metrics have been measured already."""
    if (player := player_of(name)) is None:
        return metrics[name]
    return figure_of(name).measure(table.tally, player)


def table_metrics(targets: Iterable[Target]) -> list[str]:
    """Name what is wanted of the whole table, leaving out any player's own figures."""
    return [target["metric"] for target in targets if target["metric"] in METRICS]


def wants_skill(targets: Iterable[Target]) -> bool:
    return any(target["metric"] == "skill" for target in targets)


def time_limit(targets: Iterable[Target]) -> float | None:
    """Return the most minutes that are wanted of an average or a median game, if any are."""
    timed = (each for each in targets if each["metric"] in ("minutes", "median_minutes"))
    return min((each["high"] for each in timed if each["high"] is not None), default=None)


def given_ends(target: Target) -> list[float]:
    return [end for end in (target["low"], target["high"]) if end is not None]


def ends_of(target: Target) -> tuple[float, float]:
    """Return the least and the most that a target allows. An open end is infinite."""
    low, high = target["low"], target["high"]
    return -math.inf if low is None else low, math.inf if high is None else high
