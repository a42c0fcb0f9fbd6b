"""What is measured of each player: their wins and their habits. A target may name any of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

from reports.measurement.metrics import METRICS, Metric, MetricInputs
from reports.stats.estimates import Numbers, rate, ratio, read_counter, win_rate
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import Band
from simulator.results.saved_study import Entrant, PlayedTable
from simulator.results.tallies import Tally
from simulator.rules.options import Rules

Habits = dict[str, Statistic]  # One player's, by the habit's name.
PLAYERS = "Players"  # The group of each player's own metrics.

PLAY_LABELS = {
    "singles": "Singles",
    "doubles": "Doubles",
    "triples": "Triples",
    "bonuses": "Colour bonuses",
    "wild_dos": "Wild DOS",
    "wild_numbers": "Wild #",
    "draws": "Draws",
    "lays": "Lays",
    "missed_calls": "Missed calls",
    "answers": "Answers",
    "jump_ins": "Jump-ins",
}
# Each habit is one of a player's counts divided by another.
HABIT_COUNTS = {f"{play}_per_turn": (play, "turns") for play in PLAY_LABELS} | {
    "round_points": ("points", "round_wins"),
    "points_left": ("points_left", "rounds_lost"),
    "final_score": ("final_score", "games"),
    "knock_out_rate": ("knock_outs", "rounds"),
}


def own_count(tally: Tally, player: int, counter: str) -> Numbers:
    """Return one of a player's counts by bucket, working out those that the tally lacks."""

    def own(name: str) -> Numbers:
        return own_count(tally, player, name)

    if counter in ("games", "rounds"):
        return tally[f"game.{counter}"]
    if counter == "singles":
        return own("matches") - own("doubles") - own("triples")
    return read_counter(tally, f"player.{counter}")[:, player]


def measure_habit(tally: Tally, player: int, habit: str) -> Statistic:
    counted, per = (own_count(tally, player, counter) for counter in HABIT_COUNTS[habit])
    return (rate if habit.endswith("_rate") else ratio)(counted, per, tally.deals)


def has_knock_outs(rules: Rules) -> bool:
    return any(effect.do == "knock-out" for effect in rules.effects)


def measure_habits(table: PlayedTable, player: int) -> Habits:
    """Measure each of a player's habits that the table's rules allow."""
    is_allowed = {
        "triples_per_turn": table.rules.triple_match,
        "answers_per_turn": table.rules.answers,
        "jump_ins_per_turn": table.rules.jump_in,
        "knock_out_rate": has_knock_outs(table.rules),
    }
    return {
        habit: measure_habit(table.tally, player, habit)
        for habit in HABIT_COUNTS
        if is_allowed.get(habit, True)
    }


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
        definition = f"{label} for each of this player's own turns, on average."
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
    **habit("knock_out_rate", "Knock-outs",
            "The share of all rounds in which this player is knocked out.",
            "% of rounds", Band(0.02)),
}
# fmt: on


def player_of(name: str) -> int | None:
    """Return the index of the player whom a name is about: 0 for "1.wins", None for "minutes"."""
    return None if name in METRICS else int(name.partition(".")[0]) - 1


@cache
def metric_named(name: str, label: str = "") -> Metric:
    """Look up what a target names. A player's figure becomes a metric, to be shown like one."""
    if (player := player_of(name)) is None:
        return METRICS[name]
    # The player comes first, since a figure after "player 1" would read as part of the number.
    figure, who = PLAYER_FIGURES[name.partition(".")[2]], label or f"Player {player + 1}"

    def is_seated(table: PlayedTable) -> bool:
        return player < len(table.players)

    def measure(inputs: MetricInputs) -> Statistic:
        return figure.measure(inputs.table.tally, player) if is_seated(inputs.table) else UNKNOWN

    return Metric(
        name=name,
        group=PLAYERS,
        label=f"{who}'s {in_sentence(figure.label)}",
        definition=figure.definition,
        unit=figure.unit,
        measure=measure,
        band=figure.band,
        applies=is_seated,
    )


def wins_of(player: int, name: str) -> Metric:
    """Declare one player's share of the games, under their name."""
    return replace(
        metric_named(f"{player + 1}.wins"),
        label=f"Games won by {name}",
        rise_phrase=f"the change helps {name}",
        fall_phrase=f"the change hurts {name}",
    )


def is_wins(metric: Metric) -> bool:
    return metric.name.endswith(".wins")


def in_sentence(label: str) -> str:
    """Write a metric's label for the middle of a sentence."""
    return label if label.startswith("Wild") else label[0].lower() + label[1:]


HANDICAPS = ("head_start", "cards")


def handicaps_of(player: Entrant) -> dict[str, float]:
    """Return a player's head start and hand size, if they have their own."""
    traits = player.settings["traits"]
    return {key: traits[key] for key in HANDICAPS if traits.get(key)}
