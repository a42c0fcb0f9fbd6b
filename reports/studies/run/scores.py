"""Shows how each player's points are distributed: as histograms, and as quartiles."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from reports.distributions import distribution_chart
from reports.page import Block, Cell, Distribution, Grid
from reports.stats.estimates import read_counter
from reports.stats.quantiles import whole_quantile
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.naming import full_name, handicaps_of
from reports.studies.run.players import Habits, clear_leader
from reports.wording import (
    UNKNOWN_TEXT,
    capitalise,
    count_cell,
    estimate_cell,
    format_value,
    join_sentences,
    player_cell,
)
from simulator.results.saved_study import PlayedTable
from simulator.results.tallies import VALUE_EDGES

QUARTILES_NOTE = (
    "A quarter of the values are at or below the lower quartile, half at or below the median, and "
    "three quarters at or below the upper quartile."
)
HEAD_START_NOTE = "Final scores include head starts."


class ScoreHabit(NamedTuple):
    """A habit that is measured in points, and the words for its chart and its rows."""

    name: str
    histogram: str
    axis: str
    population: str
    leader_phrase: str  # Follows the name of the player with the highest average.
    label: str


SCORE_HABITS = (
    ScoreHabit(
        name="round_points",
        histogram="histogram.round_points",
        axis="points for a round won",
        population="rounds won",
        leader_phrase="scores most for a round won",
        label="For a round won",
    ),
    ScoreHabit(
        name="points_left",
        histogram="histogram.points_left",
        axis="points left in hand",
        population="rounds lost",
        leader_phrase="is left with the most points in a round lost",
        label="Left in hand in a round lost",
    ),
    ScoreHabit(
        name="final_score",
        histogram="histogram.final_scores",
        axis="final score",
        population="games",
        leader_phrase="has the highest final score",
        label="Final score",
    ),
)


class QuartileRow(TypedDict):
    """The quartiles of one kind of score, for one player. They are None if `count` is 0."""

    habit: str
    name: str
    count: int
    lower_quartile: int | None
    median: int | None
    upper_quartile: int | None


def quartile_rows(table: PlayedTable) -> list[QuartileRow]:
    """List the quartiles of each kind of score, for each player."""
    players = range(len(table.players))
    return [quartile_row(table, score, player) for score in SCORE_HABITS for player in players]


def quartile_row(table: PlayedTable, score: ScoreHabit, player: int) -> QuartileRow:
    """Read one player's quartiles from their histogram."""
    histogram = read_counter(table.tally, score.histogram)[player]
    count = int(histogram.sum()) if histogram.sum() > 0 else 0
    lower, median, upper = (
        whole_quantile(histogram, VALUE_EDGES, share) if count else None
        for share in (0.25, 0.5, 0.75)
    )
    return QuartileRow(
        habit=score.name,
        name=table.names[player],
        count=count,
        lower_quartile=lower,
        median=median,
        upper_quartile=upper,
    )


def scoring_blocks(table: PlayedTable, habits: Sequence[Habits]) -> list[Block]:
    """Show the distribution of each kind of score by player, and then averages and quartiles."""
    charts = [chart for score in SCORE_HABITS for chart in score_chart(table, habits, score)]
    rows = [
        [
            Cell(score.label),
            player_cell(table.names[player]),
            estimate_cell(own[score.name].estimate),
            *quartile_cells(quartile_row(table, score, player)),
        ]
        for score in SCORE_HABITS
        for player, own in enumerate(habits)
    ]
    columns = ["", "Player", "Average", "Lower quartile", "Median", "Upper quartile"]
    caption = join_sentences(QUARTILES_NOTE, head_start_note(table), INTERVALS_NOTE)
    return [*charts, Grid("Points by player", columns, rows, caption, slug="points-by-player")]


def quartile_cells(row: QuartileRow) -> list[Cell]:
    quartiles = row["lower_quartile"], row["median"], row["upper_quartile"]
    return [Cell(UNKNOWN_TEXT) if each is None else count_cell(each) for each in quartiles]


def head_start_note(table: PlayedTable) -> str:
    has_head_start = any("head_start" in handicaps_of(player) for player in table.players)
    return HEAD_START_NOTE if has_head_start else ""


def score_chart(
    table: PlayedTable, habits: Sequence[Habits], score: ScoreHabit
) -> list[Distribution]:
    """Draw the players' histograms of one kind of score, titled by who averages most."""
    means = [own[score.name] for own in habits]
    leader = clear_leader(table, means)
    title = f"{capitalise(score.axis)}: no one player is shown to have the highest average"
    if leader is not None:
        average = format_value(means[leader].estimate)
        title = f"{full_name(table.players[leader])} {score.leader_phrase}: {average} on average"
    return distribution_chart(
        dict(zip(table.names, read_counter(table.tally, score.histogram), strict=True)),
        VALUE_EDGES,
        slug=score.name.replace("_", "-"),
        title=title,
        axis=score.axis,
        population=score.population,
        caption=head_start_note(table) if score.name == "final_score" else "",
    )
