"""Shows how a table's games go: the design metrics, the games' lengths, and games to replay."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

import numpy as np

from reports.distributions import distribution_chart
from reports.metrics import METRICS, MetricValues, Pace
from reports.page import Block, Cell, Grid, ReplayBlock
from reports.stats.estimates import Numbers, read_counter
from reports.studies.captions import INTERVALS_NOTE, pace_note
from reports.studies.run.saved import BIGGEST_COMEBACK, LONGEST_GAME, TYPICAL_GAME
from reports.wording import counted, estimate_cell, format_value, format_with_unit, metric_cell
from simulator.results.saved_study import PlayedTable, Replay
from simulator.results.tallies import LENGTH_EDGES, VALUE_EDGES, Tally

# Each label carries its own unit, so that the grid needs no column for them.
AT_A_GLANCE = {
    "minutes": "Minutes per game",
    "rounds_per_game": "Rounds per game",
    "turns_per_round": "Turns per round",
    "points_per_round": "Points per round",
    "lead_changes": "Lead changes per game",
    "comebacks": "Games won from behind",
    "starter_wins_game": "Games won by the starter",
    "starter_wins_round": "Rounds won by the starter",
    "turns_with_choice": "Turns with a choice",
    "turns_without_match": "Turns with no match",
    "skill": "Reward for skill (0% to 100%)",
    "unfinished": "Unfinished games",
}


class BinRow(TypedDict):
    """One bin of one histogram."""

    measure: str
    name: str | None  # The player's, or None if the histogram is of the whole table.
    least: int
    most: int
    count: int


def metric_grids(metrics: MetricValues, pace: Pace) -> list[Block]:
    """Show the main metrics in one grid, and the other known ones in a second."""
    values = {
        name: estimate_cell(metrics[name].estimate, metric.is_rate)
        for name, metric in METRICS.items()
        if metrics[name].known
    }
    main = [name for name in AT_A_GLANCE if name in values]
    if not metrics["unfinished"].value:
        main.remove("unfinished")
    main_rows = [
        [Cell(AT_A_GLANCE[name], note=METRICS[name].definition), values[name]] for name in main
    ]
    other_rows = [
        [metric_cell(METRICS[name]), value, Cell(METRICS[name].unit_words)]
        for name, value in values.items()
        if name not in main
    ]
    return [
        Grid("At a glance", ["Metric", "Value"], main_rows, pace_note(pace), in_terminal=True),
        Grid("The other design metrics", ["Metric", "Value", "Unit"], other_rows, INTERVALS_NOTE),
    ]


def length_charts(tally: Tally, metrics: MetricValues) -> list[Block]:
    """Draw the turns in a game, the rounds in a game if any had several, and turns in a round."""
    median = format_with_unit(metrics["median_turns"].estimate, METRICS["median_turns"])
    long_game, rounds, turns = (
        format_value(metrics[name].estimate)
        for name in ("long_game_turns", "rounds_per_game", "turns_per_round")
    )
    charts: list[Block] = []
    charts += distribution_chart(
        {"games": game_lengths(tally)},
        LENGTH_EDGES,
        slug="game-length",
        title=f"Half of the games ended within {median}, and nine in ten within {long_game}",
        axis="turns in a game",
        population="games",
    )
    if tally["game.rounds"].sum() > tally.games:
        charts += distribution_chart(
            {"games": read_counter(tally, "histogram.game_rounds")},
            VALUE_EDGES,
            slug="rounds-per-game",
            title=f"Games took {rounds} rounds on average",
            axis="rounds in a game",
            population="games",
        )
    charts += distribution_chart(
        {"rounds": read_counter(tally, "histogram.round_turns")},
        VALUE_EDGES,
        slug="turns-per-round",
        title=f"Rounds took {turns} turns on average",
        axis="turns in a round, all players together",
        population="rounds",
    )
    return charts


def game_lengths(tally: Tally) -> Numbers:
    """Return the histogram of the turns in a game, over all buckets."""
    return read_counter(tally, "lengths.game_turns").sum(axis=0)


def histogram_rows(table: PlayedTable) -> list[BinRow]:
    """List every bin that is not empty, from every one of a table's histograms."""
    rows = list(bin_rows("game_turns", None, game_lengths(table.tally), LENGTH_EDGES))
    for key, counts in table.tally.counts.items():
        family, _, measure = key.partition(".")
        if family != "histogram":
            continue
        if counts.ndim == 1:
            rows += bin_rows(measure, None, counts, VALUE_EDGES)
        else:
            for name, own in zip(table.names, counts, strict=True):
                rows += bin_rows(measure, name, own, VALUE_EDGES)
    return rows


def bin_rows(measure: str, name: str | None, counts: Numbers, edges: Numbers) -> Iterator[BinRow]:
    """Yield the bins of one histogram that are not empty."""
    for index in np.flatnonzero(counts > 0):
        least, most = int(edges[index]), int(edges[index + 1]) - 1
        yield BinRow(measure=measure, name=name, least=least, most=most, count=int(counts[index]))


def replay_blocks(replays: Sequence[Replay], tally: Tally) -> list[Block]:
    """Show each game that the run kept, under a title that says why it was kept."""
    titles = {TYPICAL_GAME: "A game of typical length"}
    if longest := tally.extreme(LONGEST_GAME):
        titles[LONGEST_GAME] = f"The longest game: {counted(longest[0], 'turn')}"
    if comeback := tally.extreme(BIGGEST_COMEBACK):
        deficit = counted(comeback[0], "point")
        titles[BIGGEST_COMEBACK] = f"The biggest comeback: from {deficit} behind"
    return [ReplayBlock(titles[replay.role], replay) for replay in replays if replay.role in titles]
