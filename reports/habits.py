"""A player's habits: how often they make each kind of play, and their average points."""

from reports.stats.estimates import Numbers, ratio, read_counter
from reports.stats.statistic import Statistic
from simulator.results.saved_study import PlayedTable
from simulator.results.tallies import Tally

Habits = dict[str, Statistic]  # One player's, by the habit's name.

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
}
# Each habit is one of a player's counts divided by another.
HABIT_COUNTS = {f"{play}_per_turn": (play, "turns") for play in PLAY_LABELS} | {
    "round_points": ("points", "round_wins"),
    "points_left": ("points_left", "rounds_lost"),
    "final_score": ("final_score", "games"),
}


def own_count(tally: Tally, player: int, counter: str) -> Numbers:
    """Return one of a player's counts by bucket, working out those that the tally lacks."""

    def own(name: str) -> Numbers:
        return own_count(tally, player, name)

    if counter == "games":
        return tally["game.games"]
    if counter == "singles":
        return own("matches") - own("doubles") - own("triples")
    return read_counter(tally, f"player.{counter}")[:, player]


def measure_habit(tally: Tally, player: int, habit: str) -> Statistic:
    counted, per = (own_count(tally, player, counter) for counter in HABIT_COUNTS[habit])
    return ratio(counted, per, tally.deals)


def measure_habits(table: PlayedTable, player: int) -> Habits:
    """Measure each of a player's habits that the table's rules allow."""
    return {
        habit: measure_habit(table.tally, player, habit)
        for habit in HABIT_COUNTS
        if habit != "triples_per_turn" or table.rules.triple_match
    }
