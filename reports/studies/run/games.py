"""Shows how a table's games go: the design metrics, the games' lengths, and games to replay."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

import numpy as np

from reports.distributions import distribution_chart
from reports.measurement.metrics import METRICS, MetricValues
from reports.measurement.players import handicaps_of
from reports.measurement.playing_time import overrun
from reports.measurement.skill import best_player
from reports.measurement.trouble import breaks_down
from reports.page import Block, Cell, Finding, Grid, ReplayBlock
from reports.stats.estimates import Numbers, read_counter
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.naming import full_name
from reports.studies.run.saved import BIGGEST_COMEBACK, LONGEST_GAME, TYPICAL_GAME
from reports.wording import count_cell, counted, estimate_cell, format_value, format_with_unit
from simulator.results.saved_study import PlayedTable, Replay
from simulator.results.tallies import LENGTH_EDGES, VALUE_EDGES, Tally

GLANCE_GRID, OTHER_METRICS_GRID = "at-a-glance", "other-metrics"
OVERRUN_GRID = "overruns"
# The time that people would set aside for a game: below so many minutes, a multiple of so many.
SLOT_STEPS = ((4, 1), (60, 5))

# Each label carries its own unit, so that the grid needs no column for them.
AT_A_GLANCE = {
    "minutes": "Minutes per game",
    "long_game_minutes": "Minutes for 9 games in 10",
    "rounds_per_game": "Rounds per game",
    "turns_per_round": "Turns per round",
    "points_per_round": "Points per round",
    "lead_changes": "Lead changes per game",
    "comebacks": "Games won from behind",
    "starter_wins_game": "Games won by the starter",
    "starting_advantage": "Advantage of starting a round",
    "turns_with_choice": "Turns with a choice",
    "turns_without_match": "Turns with no match",
    "dead_row_turns": "Turns on a dead row",
    "turns_with_hit": "Turns that hit an opponent",
    "sums_per_turn": "Sums per turn",
    "skill": "Reward for skill (0% to 100%)",
}
# These take their place at a table where the game breaks down.
HEALTH_AT_A_GLANCE = {
    "unfinished": "Unfinished games",
    "largest_hand": "Cards in the largest hand",
    "largest_row": "Cards in the longest row",
    "reshuffles": "Reshuffles per game",
}


class BinRow(TypedDict):
    """One bin of one histogram."""

    measure: str
    name: str | None  # The player's, or None if the histogram is of the whole table.
    least: int
    most: int
    count: int


def metric_finding(text: str, *names: str) -> Finding:
    """Make a finding about some metrics, which cites whichever grids of metrics hold them."""
    grids = [GLANCE_GRID if name in AT_A_GLANCE else OTHER_METRICS_GRID for name in names]
    return Finding(text, grids, names)


def metric_grids(table: PlayedTable, metrics: MetricValues, pace_note: str) -> list[Block]:
    """Show the main ones of `metrics` in one grid, and the others in a second."""
    values = {
        name: estimate_cell(value.estimate, METRICS[name].is_rate)
        for name, value in metrics.items()
    }
    if any(map(handicaps_of, table.players)):
        values.pop("skill", None)  # It would count the wins that a handicap gave as skill.
    main = glance_labels(table)
    main_rows = [
        [Cell(label, note=glance_note(name, table)), values[name]]
        for name, label in main.items()
        if name in values
    ]
    other_rows = [
        [
            Cell(METRICS[name].label, note=METRICS[name].definition),
            value,
            Cell(METRICS[name].unit_words),
        ]
        for name, value in values.items()
        if name not in main
    ]
    columns, others = ["Metric", "Value", "Unit"], "The other design metrics"
    caption, other_caption = pace_note, INTERVALS_NOTE
    if "minutes" not in main:
        caption, other_caption = other_caption, caption
    return [
        Grid("At a glance", columns[:2], main_rows, caption, in_terminal=True, slug=GLANCE_GRID),
        Grid(others, columns, other_rows, other_caption, slug=OTHER_METRICS_GRID),
    ]


def glance_labels(table: PlayedTable) -> dict[str, str]:
    """Choose and label the metrics to show at a glance, with any stalls first."""
    if breaks_down(table):
        return HEALTH_AT_A_GLANCE
    if table.tally["game.unfinished"].any():
        return {"unfinished": HEALTH_AT_A_GLANCE["unfinished"]} | AT_A_GLANCE
    return AT_A_GLANCE


def glance_note(name: str, table: PlayedTable) -> str:
    """Define a metric, saying who is meant if it is about the strong player."""
    strong = full_name(table.by_team.players[best_player(table.by_team)])
    return METRICS[name].definition.replace("the strong player", strong)


def time_slots(metrics: MetricValues) -> list[int]:
    """List the first few round numbers of minutes above the average, if games were each timed."""
    if "median_minutes" not in metrics:
        return []
    average = metrics["minutes"].value
    step = next((step for below, step in SLOT_STEPS if average < below), None)
    return [step * (int(average // step) + more) for more in (1, 2, 3)] if step else []


def overrun_grids(table: PlayedTable, metrics: MetricValues) -> list[Block]:
    """Show how many games would overrun the time that people might set aside."""
    rows = [
        [count_cell(slot), estimate_cell(overrun(table, slot).estimate, percent=True)]
        for slot in time_slots(metrics)
    ]
    columns = ["Minutes set aside", "Games that take longer"]
    grid = Grid("Games that overrun", columns, rows, INTERVALS_NOTE, slug=OVERRUN_GRID)
    return [grid] if rows else []


def length_charts(tally: Tally, metrics: MetricValues) -> list[Block]:
    """Draw the turns in a game and, if games have several rounds, the rounds and their turns."""
    if "median_turns" not in metrics:
        return []
    median = format_with_unit(metrics["median_turns"].estimate, METRICS["median_turns"])
    long_game = format_value(metrics["long_game_turns"].estimate)
    charts = distribution_chart(
        {"games": game_lengths(tally)},
        LENGTH_EDGES,
        slug="game-length",
        title=f"Half of the games ended within {median}, and nine in ten within {long_game}",
        axis="turns in a game",
        population="games",
    )
    if "rounds_per_game" not in metrics:
        return [*charts]
    charts += distribution_chart(
        {"games": read_counter(tally, "histogram.game_rounds")},
        VALUE_EDGES,
        slug="rounds-per-game",
        title=f"Games took {format_value(metrics['rounds_per_game'].estimate)} rounds on average",
        axis="rounds in a game",
        population="games",
    )
    charts += distribution_chart(
        {"rounds": read_counter(tally, "histogram.round_turns")},
        VALUE_EDGES,
        slug="turns-per-round",
        title=f"Rounds took {format_value(metrics['turns_per_round'].estimate)} turns on average",
        axis="turns in a round, all players together",
        population="rounds",
    )
    return [*charts]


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


def replay_blocks(replays: Sequence[Replay], tally: Tally, metrics: MetricValues) -> list[Block]:
    """Show each game that the run kept, under a title that says why it was kept."""
    titles = {TYPICAL_GAME: "A game of typical length"}
    if longest := tally.extreme(LONGEST_GAME):
        titles[LONGEST_GAME] = f"The longest game: {counted(longest[0], 'turn')}"
    if "comebacks" in metrics and (comeback := tally.extreme(BIGGEST_COMEBACK)):
        deficit = counted(comeback[0], "point")
        titles[BIGGEST_COMEBACK] = f"The biggest comeback: from {deficit} behind"
    return [ReplayBlock(titles[replay.role], replay) for replay in replays if replay.role in titles]
