"""Reports on each player at a table: their wins, and how they play."""

from collections.abc import Sequence
from typing import TypedDict

from reports.measurement.metrics import has_several_rounds
from reports.measurement.players import PLAY_LABELS, Habits, handicaps_of
from reports.measurement.skill import all_alike
from reports.page import Block, Grid, Intervals, Series
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import best_first, contenders, shown_ahead
from reports.studies.captions import INTERVALS_NOTE, TEAMS_NOTE
from reports.studies.cautions import people_caution
from reports.studies.naming import entrant_cell, full_name
from reports.studies.tables import PlayerRow
from reports.wording import (
    count_cell,
    estimate_cell,
    join_sentences,
    player_cell,
    prose_list,
)
from simulator.results.saved_study import PlayedTable

WINS_GRID = "wins-by-player"
PLAYS_NOTE = (
    "A draw is a turn in which the player drew, by choice or for want of a match; wilds are those "
    "played in matches."
)


class HabitRow(TypedDict):
    """One habit of one player."""

    name: str
    habit: str
    estimate: Statistic


def habit_rows(players: Sequence[PlayerRow], habits: Sequence[Habits]) -> list[HabitRow]:
    """List each player's habits, starting with their share of the rounds."""
    return [
        HabitRow(name=player["name"], habit=habit, estimate=statistic)
        for player, own in zip(players, habits, strict=True)
        for habit, statistic in ({"round_win_rate": player["round_win_rate"]} | own).items()
    ]


def clear_leader(table: PlayedTable, scores: Sequence[Statistic]) -> int | None:
    """Find the player whose score is shown to be above all the others, if there is one.

    Among players who are all alike, only luck could show that.
    """
    if all_alike(table) or not all(score.known for score in scores):
        return None
    leaders = contenders(best_first(scores), shown_ahead(scores))
    return leaders[0] if len(leaders) == 1 else None


def seating_note(table: PlayedTable) -> str:
    """Say how the luck of the seats and the cards was shared out, and who had a handicap."""
    if all_alike(table):
        return "The seats are drawn afresh for each game."
    if handicapped := [full_name(player) for player in table.players if handicaps_of(player)]:
        return (
            "Everyone plays each deal from every seat, but these wins include the handicap of "
            f"{prose_list(handicapped)}."
        )
    return "Everyone plays each deal from every seat, so seats and cards favour nobody."


def win_rate_blocks(table: PlayedTable, players: Sequence[PlayerRow], title: str) -> list[Block]:
    """Show each player's wins, as a chart and as a grid."""
    chart = Intervals(
        slug="win-rates",
        title=title,
        alt=f"Each player's share of the games, with intervals. {title}.",
        caption=seating_note(table),
        percent=True,
        labels=table.names,
        series=[Series("games won", [player["win_rate"].estimate for player in players])],
        axis="share of games won",
        reference=(table.fair_share, "fair share"),
    )
    rows = [
        [
            entrant_cell(entrant),
            count_cell(player["wins"]),
            estimate_cell(player["win_rate"].estimate, percent=True),
            estimate_cell(player["round_win_rate"].estimate, percent=True),
        ]
        for entrant, player in zip(table.players, players, strict=True)
    ]
    columns = ["Player", "Wins", "Games won", "Rounds won"]
    if not has_several_rounds(table):
        columns, rows = columns[:-1], [row[:-1] for row in rows]
    teams = TEAMS_NOTE if table.rules.team_size > 1 else ""
    caption = join_sentences(teams, INTERVALS_NOTE, people_caution([table]))
    return [chart, Grid("Win rates", columns, rows, caption, in_terminal=True, slug=WINS_GRID)]


def plays_per_100_turns(habits: Sequence[Habits]) -> dict[str, list[Statistic]]:
    """Scale each kind of play to 100 turns. A kind that nobody made is left out."""
    return {
        label: [own[f"{play}_per_turn"].scaled(100) for own in habits]
        for play, label in PLAY_LABELS.items()
        if any(own.get(f"{play}_per_turn", UNKNOWN).value > 0 for own in habits)
    }


def play_blocks(table: PlayedTable, habits: Sequence[Habits]) -> list[Block]:
    """Show how often each player makes each kind of play, as a chart and as a grid."""
    plays = plays_per_100_turns(habits)
    if not plays:
        return []
    title, doubles = "How often each player makes each kind of play", plays.get("Doubles")
    if doubles and (leader := clear_leader(table, doubles)) is not None:
        title = f"{full_name(table.players[leader])} plays the most doubles a turn"
    series = [
        Series(name, [by_player[player].estimate for by_player in plays.values()])
        for player, name in enumerate(table.names)
    ]
    chart = Intervals(
        slug="habits",
        title=title,
        alt=f"Each kind of play in 100 turns, by player, with intervals. {title}.",
        caption=PLAYS_NOTE,
        labels=list(plays),
        series=series,
        axis="times in 100 turns of their own",
    )
    rows = [[player_cell(each.name), *map(estimate_cell, each.points)] for each in series]
    caption = join_sentences(PLAYS_NOTE, INTERVALS_NOTE)
    return [chart, Grid("Plays in 100 turns", ["Player", *plays], rows, caption)]
