"""What is measured of each player: their wins and their habits. A target may name any of it."""

from dataclasses import dataclass, replace
from functools import cache

from reports.measurement.metrics import METRICS, Metric, MetricInputs
from reports.stats.estimates import Numbers, rate, ratio, read_counter
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import Band
from simulator.results.saved_study import Entrant, PlayedTable
from simulator.results.tallies import Tally
from simulator.rules.options import Rules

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


@dataclass(frozen=True)
class PlayerFigure:
    """Something that is measured of each player: one of their counts, divided by another."""

    label: str
    definition: str
    unit: str
    counted: str
    per: str
    band: Band

    def measure(self, tally: Tally, player: int) -> Statistic:
        counted, per = (own_count(tally, player, each) for each in (self.counted, self.per))
        return (rate if self.unit.startswith("%") else ratio)(counted, per, tally.deals)


def own_count(tally: Tally, player: int, counter: str) -> Numbers:
    """Return one of a player's counts by bucket, working out those that the tally lacks."""

    def own(name: str) -> Numbers:
        return own_count(tally, player, name)

    if counter in ("games", "rounds"):
        return tally[f"game.{counter}"]
    if counter == "singles":
        return own("matches") - own("doubles") - own("triples")
    return read_counter(tally, f"player.{counter}")[:, player]


# fmt: off
HABITS = {
    f"{play}_per_turn": PlayerFigure(
        label, f"{label} for each of this player's own turns, on average.",
        "a turn", play, "turns", Band(0.02, 0.1))
    for play, label in PLAY_LABELS.items()
} | {
    "round_points": PlayerFigure(
        "Points won", "The points that opponents are left with, in a round that this player wins.",
        "points a round", "points", "round_wins", Band(2, 0.15)),
    "points_left": PlayerFigure(
        "Points left in the hand",
        "The points left in this player's hand, in a round that an opponent wins.",
        "points a round", "points_left", "rounds_lost", Band(2, 0.15)),
    "final_score": PlayerFigure(
        "Final score", "This player's average score at the end of a game.",
        "points", "final_score", "games", Band(5, 0.1)),
    "knock_out_rate": PlayerFigure(
        "Knock-outs", "The share of all rounds in which this player is knocked out.",
        "% of rounds", "knock_outs", "rounds", Band(0.02)),
}
PLAYER_FIGURES = {
    "wins": PlayerFigure(
        "Wins", "The share of all games that this player wins.",
        "% of games", "wins", "games", Band(0.02)),
    "round_win_rate": PlayerFigure(
        "Round wins", "The share of all rounds that this player wins.",
        "% of rounds", "round_wins", "rounds", Band(0.02)),
} | HABITS
# fmt: on


def measure_habit(tally: Tally, player: int, habit: str) -> Statistic:
    return HABITS[habit].measure(tally, player)


def has_knock_outs(rules: Rules) -> bool:
    return any(effect.do == "knock-out" for effect in rules.effects)


def measure_habits(table: PlayedTable, player: int) -> dict[str, Statistic]:
    """Measure each of a player's habits that the table's rules allow."""
    is_allowed = {
        "triples_per_turn": table.rules.triple_match,
        "answers_per_turn": table.rules.answers,
        "jump_ins_per_turn": table.rules.jump_in,
        "knock_out_rate": has_knock_outs(table.rules),
    }
    allowed = (habit for habit in HABITS if is_allowed.get(habit, True))
    return {habit: measure_habit(table.tally, player, habit) for habit in allowed}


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
