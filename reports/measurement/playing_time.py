"""How long people would take over a table's games: on average, and in the shorter and longer."""

import numpy as np

from reports.stats.estimates import Numbers, binned_quantile, rate, ratio, read_counter
from reports.stats.statistic import UNKNOWN, Statistic
from simulator.engine.recording.counters import TICKS_PER_MINUTE
from simulator.results.pace import Pace
from simulator.results.saved_study import PlayedTable
from simulator.results.tallies import LENGTH_EDGES, Tally

# What each of a player's counts adds to the cards that they handle.
CARDS_HANDLED = {
    "matches": 1,
    "doubles": 1,
    "triples": 2,
    "lays": 1,
    "cards_drawn": 1,
    "cards_parted": 1,
}


def mean_minutes(table: PlayedTable, pace: Pace) -> Statistic:
    """Measure the average length of a game in minutes."""
    tally = table.tally
    seconds = pace.turn_seconds * tally["game.turns"] + pace.round_seconds * tally["game.rounds"]
    for index, player in enumerate(table.players):
        slower_by = pace.of_turn(player.own_pace) - pace.turn_seconds
        seconds = seconds + slower_by * tally["player.turns"][:, index]
    if pace.card_seconds:  # Otherwise the time is known even if the cards were not counted.
        seconds = seconds + pace.card_seconds * cards_handled(tally)
    return ratio(seconds / 60, tally["game.games"], tally.deals)


def cards_handled(tally: Tally) -> Numbers:
    """Count the cards that were played, laid, drawn or parted with, by bucket."""
    counts = [cards * read_counter(tally, f"player.{n}") for n, cards in CARDS_HANDLED.items()]
    return np.asarray(np.sum(counts, axis=(0, 2)))


def minutes_quantile(tally: Tally, share: float) -> Statistic:
    """Measure the minutes within which `share` of the games end, at the study's pace."""
    ticks = binned_quantile(read_counter(tally, "lengths.game_times"), share, tally.deals)
    if ticks.value >= LENGTH_EDGES[-2] - 1:  # The last bin takes any time, however long.
        return UNKNOWN
    # A game is counted under the whole ticks that it overran, so took half a tick more on average.
    return ticks.scaled(1, 0.5).scaled(1 / TICKS_PER_MINUTE)


def overrun(table: PlayedTable, minutes: float) -> Statistic:
    """Measure the share of games that take longer than some minutes, at the study's pace.

    It is exact for whole minutes up to 64. Any other time is interpolated within its bin.
    """
    times, ticks = read_counter(table.tally, "lengths.game_times"), minutes * TICKS_PER_MINUTE
    part_of_bin_over = np.clip((LENGTH_EDGES[1:] - ticks) / np.diff(LENGTH_EDGES), 0, 1)
    return rate(times @ part_of_bin_over, times.sum(axis=1), table.tally.deals)
