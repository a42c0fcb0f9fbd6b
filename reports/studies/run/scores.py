"""Shows how each player's points are distributed: as histograms, and as quartiles."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from reports.distributions import distribution_chart
from reports.measurement.players import Habits, handicaps_of
from reports.page import Block, Cell, Distribution, Grid
from reports.stats.estimates import read_counter
from reports.stats.quantiles import whole_quantile
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.naming import full_name
from reports.studies.run.players import clear_leader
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
from simulator.rules.options import Rules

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
    sign: int = 1  # Or −1, if the phrase follows the player with the lowest average.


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


ROUND_POINTS, POINTS_LEFT, FINAL_SCORE = SCORE_HABITS
OPPONENTS_HANDS = ROUND_POINTS._replace(
    axis="points left to opponents in a round won",
    leader_phrase="leaves opponents with the most points in a round won",
    label="Left to opponents in a round won",
)
LOWEST_SCORE = FINAL_SCORE._replace(
    axis="final score (the lowest wins)",
    leader_phrase="has the lowest final score",
    label="Final score (the lowest wins)",
    sign=-1,
)


def winner_scores_hands(rules: Rules) -> bool:
    """Say whether the other hands go to the winner of a round, and are all that anyone scores."""
    return rules.scoring == "winner-takes" and all(each.do != "score" for each in rules.effects)


def scores_that_count(rules: Rules) -> list[ScoreHabit]:
    """List the kinds of score that mean something under some rules, in words that fit them."""
    if rules.scoring == "rounds-won":
        return [FINAL_SCORE]
    won = ROUND_POINTS if winner_scores_hands(rules) else OPPONENTS_HANDS
    return [won, POINTS_LEFT, LOWEST_SCORE if rules.scoring == "own-hand" else FINAL_SCORE]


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
    scores = scores_that_count(table.rules)
    charts = [chart for score in scores for chart in score_chart(table, habits, score)]
    rows = [
        [
            Cell(score.label),
            player_cell(table.names[player]),
            estimate_cell(own[score.name].estimate),
            *quartile_cells(quartile_row(table, score, player)),
        ]
        for score in scores
        for player, own in enumerate(habits)
    ]
    columns = ["", "Player", "Average", "Lower quartile", "Median", "Upper quartile"]
    caption = join_sentences(QUARTILES_NOTE, final_score_note(table), INTERVALS_NOTE)
    return [*charts, Grid("Points by player", columns, rows, caption, slug="points-by-player")]


def quartile_cells(row: QuartileRow) -> list[Cell]:
    quartiles = row["lower_quartile"], row["median"], row["upper_quartile"]
    return [Cell(UNKNOWN_TEXT) if each is None else count_cell(each) for each in quartiles]


def final_score_note(table: PlayedTable) -> str:
    has_head_start = any("head_start" in handicaps_of(player) for player in table.players)
    return join_sentences(
        HEAD_START_NOTE if has_head_start else "",
        "Partners share one score." if table.rules.team_size > 1 else "",
        "A player who leaves keeps the score that put them out." if table.rules.elimination else "",
    )


def score_chart(
    table: PlayedTable, habits: Sequence[Habits], score: ScoreHabit
) -> list[Distribution]:
    """Draw the players' histograms of one kind of score, titled by who averages most."""
    means = [own[score.name] for own in habits]
    leader = clear_leader(table, [mean.scaled(score.sign) for mean in means])
    extreme = "highest" if score.sign > 0 else "lowest"
    title = f"{capitalise(score.axis)}: no one player is shown to have the {extreme} average"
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
        caption=final_score_note(table) if score.name == "final_score" else "",
    )
