"""Reports on each player at a table: their wins, how they play and how they score."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

from reports.distributions import distribution_chart
from reports.page import Block, Distribution, Grid, Intervals, Series
from reports.stats.estimates import Numbers, ratio, read_counter
from reports.stats.statistic import Statistic
from reports.stats.verdicts import best_first, contenders, shown_ahead
from reports.studies.captions import INTERVALS_NOTE
from reports.studies.cautions import people_caution
from reports.studies.tables import PlayerRow
from reports.wording import (
    capitalise,
    count_cell,
    estimate_cell,
    format_value,
    join_sentences,
    player_cell,
)
from simulator.results.saved_study import PlayedTable
from simulator.results.tallies import VALUE_EDGES, Tally

Habits = dict[str, Statistic]  # One player's, by the habit's name.

PLAY_LABELS = {
    "singles": "Singles",
    "doubles": "Doubles",
    "bonuses": "Colour bonuses",
    "wild_dos": "Wild DOS",
    "wild_numbers": "Wild #",
    "draws": "Draws",
    "lays": "Lays",
    "missed_calls": "Missed calls",
}
PLAYS_NOTE = (
    "A draw is a turn in which the player drew for want of a match; wilds are those played in "
    "matches."
)


class ScoreHabit(NamedTuple):
    """A habit that is measured in points, and the words for its chart and its column."""

    name: str
    histogram: str
    axis: str
    population: str
    leader_phrase: str  # Follows the name of the player with the highest average.
    column: str


SCORE_HABITS = (
    ScoreHabit(
        name="round_points",
        histogram="histogram.round_points",
        axis="points for a round won",
        population="rounds won",
        leader_phrase="wins the biggest rounds",
        column="For a round won",
    ),
    ScoreHabit(
        name="points_left",
        histogram="histogram.points_left",
        axis="points left in hand",
        population="rounds lost",
        leader_phrase="is caught with the most points",
        column="Left in hand in a round lost",
    ),
    ScoreHabit(
        name="final_score",
        histogram="histogram.final_scores",
        axis="final score",
        population="games",
        leader_phrase="ends with the highest scores",
        column="Final score",
    ),
)


class HabitRow(TypedDict):
    """One habit of one player."""

    name: str
    habit: str
    estimate: Statistic


def measure_habits(tally: Tally, player: int) -> Habits:
    """Measure how often a player makes each kind of play in a turn, and their average points."""

    def own(counter: str) -> Numbers:
        if counter == "singles":
            return own("matches") - own("doubles")
        return read_counter(tally, f"player.{counter}")[:, player]

    rounds_lost = read_counter(tally, "player.round_wins").sum(axis=1) - own("round_wins")
    per_turn = {
        f"{play}_per_turn": ratio(own(play), own("turns"), tally.deals) for play in PLAY_LABELS
    }
    return per_turn | {
        "round_points": ratio(own("points"), own("round_wins"), tally.deals),
        "points_left": ratio(own("points_left"), rounds_lost, tally.deals),
        "final_score": ratio(own("final_score"), tally["game.games"], tally.deals),
    }


def habit_rows(players: Sequence[PlayerRow], habits: Sequence[Habits]) -> list[HabitRow]:
    """List each player's habits, starting with their share of the rounds."""
    return [
        HabitRow(name=player["name"], habit=habit, estimate=statistic)
        for player, own in zip(players, habits, strict=True)
        for habit, statistic in ({"round_win_rate": player["round_win_rate"]} | own).items()
    ]


def clear_leader(scores: Sequence[Statistic]) -> int | None:
    """Find the player whose score is shown to be above all the others, if there is one."""
    leaders = contenders(best_first(scores), shown_ahead(scores))
    return leaders[0] if len(leaders) == 1 and all(score.known for score in scores) else None


def win_rate_blocks(table: PlayedTable, players: Sequence[PlayerRow], title: str) -> list[Block]:
    """Show each player's wins, as a chart and as a grid."""
    chart = Intervals(
        slug="win-rates",
        title=title,
        alt=f"Each player's share of the games, with intervals. {title}.",
        caption="Everyone plays each deal from every seat, so seats and cards favour nobody.",
        percent=True,
        labels=table.names,
        series=[Series("games won", [player["win_rate"].estimate for player in players])],
        axis="share of games won",
        reference=(1 / len(players), "fair share"),
    )
    rows = [
        [
            player_cell(player["name"]),
            count_cell(player["wins"]),
            estimate_cell(player["win_rate"].estimate, percent=True),
            estimate_cell(player["round_win_rate"].estimate, percent=True),
        ]
        for player in players
    ]
    columns = ["Player", "Wins", "Games won", "Rounds won"]
    caption = join_sentences(INTERVALS_NOTE, people_caution([table]))
    return [chart, Grid("Win rates", columns, rows, caption, in_terminal=True)]


def plays_per_100_turns(habits: Sequence[Habits]) -> dict[str, list[Statistic]]:
    """Scale each kind of play to 100 turns. Missed calls are left out if nobody missed any."""
    return {
        label: [own[f"{play}_per_turn"].scaled(100) for own in habits]
        for play, label in PLAY_LABELS.items()
        if play != "missed_calls" or any(own["missed_calls_per_turn"].value for own in habits)
    }


def play_blocks(table: PlayedTable, habits: Sequence[Habits]) -> list[Block]:
    """Show how often each player makes each kind of play, as a chart and as a grid."""
    plays = plays_per_100_turns(habits)
    leader = clear_leader(plays[PLAY_LABELS["doubles"]])
    title = "No one player is shown to play the most doubles"
    if leader is not None:
        title = f"{table.names[leader]} plays the most doubles"
    series = [
        Series(name, [by_player[player].estimate for by_player in plays.values()])
        for player, name in enumerate(table.names)
    ]
    chart = Intervals(
        slug="habits",
        title=title,
        alt=f"How often each player makes each kind of play. {title}.",
        caption=PLAYS_NOTE,
        labels=list(plays),
        series=series,
        axis="times in 100 turns of their own",
    )
    rows = [[player_cell(each.name), *map(estimate_cell, each.points)] for each in series]
    caption = join_sentences(PLAYS_NOTE, INTERVALS_NOTE)
    return [chart, Grid("Plays in 100 turns", ["Player", *plays], rows, caption)]


def scoring_blocks(table: PlayedTable, habits: Sequence[Habits]) -> list[Block]:
    """Show the distribution of each kind of score by player, and then the averages."""
    charts = [chart for score in SCORE_HABITS for chart in score_chart(table, habits, score)]
    rows = [
        [player_cell(name), *(estimate_cell(own[score.name].estimate) for score in SCORE_HABITS)]
        for name, own in zip(table.names, habits, strict=True)
    ]
    columns = ["Player", *(score.column for score in SCORE_HABITS)]
    return [*charts, Grid("Average points", columns, rows, INTERVALS_NOTE)]


def score_chart(
    table: PlayedTable, habits: Sequence[Habits], score: ScoreHabit
) -> list[Distribution]:
    """Overlay the players' histograms of one kind of score, titled by who averages most."""
    means = [own[score.name] for own in habits]
    leader = clear_leader(means)
    title = f"{capitalise(score.axis)}: no one player is shown to have the highest average"
    if leader is not None:
        average = format_value(means[leader].estimate)
        title = f"{table.names[leader]} {score.leader_phrase}: {average} on average"
    return distribution_chart(
        dict(zip(table.names, read_counter(table.tally, score.histogram), strict=True)),
        VALUE_EDGES,
        slug=score.name.replace("_", "-"),
        title=title,
        axis=score.axis,
        population=score.population,
    )
