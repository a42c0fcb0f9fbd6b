"""Reports on each player: their wins, their points, and how they play.

Partners win and score together, so wins and points are judged and drawn by side: a side is a team,
or a player who has none.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reports.analysis import Row
from reports.distributions import distribution_chart, quartiles_of
from reports.measurement.metrics import has_several_rounds
from reports.measurement.players import (
    PLAY_LABELS,
    handicaps_of,
    has_knock_outs,
    measure_habit,
    measure_habits,
)
from reports.measurement.skill import all_alike
from reports.page import Block, Cell, Distribution, Grid, Intervals, Prose, Series, cited
from reports.stats.estimates import Numbers, read_counter, win_rate, win_rates
from reports.stats.matchups import play_identically
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import best_first, contenders, shown_ahead
from reports.studies.captions import (
    FAIR_SHARE_NOTE,
    INTERVALS_NOTE,
    RANGES_NOTE,
    TEAMS_NOTE,
    players_note,
)
from reports.studies.cautions import people_caution
from reports.studies.naming import entrant_cell, full_name
from reports.studies.tables import player_rows
from reports.wording import (
    UNKNOWN_TEXT,
    capitalise,
    count_cell,
    estimate_cell,
    format_exact_share,
    format_value,
    format_win_rate,
    join_sentences,
    player_cell,
    prose_list,
)
from simulator.results.saved_study import PlayedTable
from simulator.results.tallies import VALUE_EDGES, Tally
from simulator.rules.options import Rules

QUARTILE_COLUMNS = ["habit", "name", "count", "lower_quartile", "median", "upper_quartile"]
# Those of a histogram of scores, which goes as far below 0 as above.
SCORE_EDGES = np.concatenate([1 - VALUE_EDGES[:0:-1], VALUE_EDGES[1:]])
BARS_NOTE = (
    "Taller bars are commoner. The thick line under them covers the middle half of the values, and "
    "its dot is the middle one (the median)."
)
QUARTILES_NOTE = (
    "A quarter of the values are at or below the lower quartile, half at or below the median, and "
    "three quarters at or below the upper quartile."
)
PLAYS_NOTE = (
    "A draw is a turn in which the player drew, by choice or for want of a match; wilds are those "
    "played in matches."
)
OUT_OF_TURN_NOTES = {
    "Answers": "Answers include those given in others' turns.",
    "Jump-ins": "A jump-in counts as a turn.",
}


def side_noun(table: PlayedTable) -> str:
    return "team" if table.rules.team_size > 1 else "player"


def clear_leader(table: PlayedTable, scores: Sequence[Statistic]) -> int | None:
    """Find the player whose score is shown to be above all the others, if there is one.

    Among players who are all alike, only luck could show that.
    """
    if all_alike(table) or not all(score.known for score in scores):
        return None
    leaders = contenders(best_first(scores), shown_ahead(scores))
    return leaders[0] if len(leaders) == 1 else None


class Winner(NamedTuple):
    """Who wins: in a few words for a chart's title, and in sentences with the figures."""

    headline: str
    sentences: list[str]
    is_uneven: bool = False


def who_wins(table: PlayedTable) -> Winner:
    """Say which side wins most and which least, or why the question has no answer."""
    sides = table.by_team
    if not table.tally["player.wins"].any():
        headline = "Nobody won a game"
    elif all_alike(sides):
        headline = f"The {side_noun(table)}s all play alike, so any gap between their wins is luck"
    elif play_identically(sides.tally):
        headline = f"{prose_list(map(full_name, sides.players))} played identically in every game"
    else:
        return who_leads(sides)
    return Winner(headline, [f"{headline}."])


def who_leads(sides: PlayedTable) -> Winner:
    """Name those who are shown to win most, and whoever is shown to win least."""
    names = [*map(full_name, sides.players)]
    rates = [win_rate(sides.tally, side) for side in range(len(names))]
    order, ahead = best_first(rates), shown_ahead(rates)
    leaders, first, last = contenders(order, ahead), order[0], order[-1]
    shares = [cited(format_win_rate(rate.estimate), f"wins-{k}") for k, rate in enumerate(rates)]
    if len(leaders) == len(names):
        headline = "There is no clear winner"
        gap = Prose(f"{names[first]} won ", shares[first], f" and {names[last]} ", shares[last])
        return Winner(headline, [Prose(f"{headline}: ", gap, ", a gap that luck could explain.")])
    if len(names) == 2:
        headline = f"{names[first]} beats {names[last]}"
        return Winner(headline, [Prose(f"{headline}, winning ", shares[first], " of games.")], True)
    headline = f"{names[first]} wins most often"
    if leaders[1:]:
        headline = f"{prose_list(names[k] for k in leaders)} are too close to call for first place"
    won, fair = prose_list(shares[k] for k in leaders), format_exact_share(sides.fair_share)
    sentences: list[str] = [
        Prose(f"{headline}: ", won, f" of games, where a fair share is {fair}.")
    ]
    if all((other, last) in ahead for other in order[:-1]):
        sentences.append(Prose(f"{names[last]} wins least often: ", shares[last], " of games."))
    return Winner(headline, sentences, True)


def wins_chart(table: PlayedTable, title: str) -> Intervals:
    """Draw each side's share of the games. The room under it is used to introduce the players."""
    return Intervals(
        slug="win-rates",
        title=title,
        alt=f"Each {side_noun(table)}'s share of the games, with its range. {title}.",
        caption=join_sentences(players_note(table.players), FAIR_SHARE_NOTE, RANGES_NOTE),
        percent=True,
        labels=table.by_team.names,
        series=[Series("games won", win_rates(table.by_team.tally))],
        axis="share of games won",
        reference=(table.fair_share, "fair share"),
    )


def wins_grid(table: PlayedTable) -> Grid:
    """List each side's wins, and its share of the rounds if games have several."""
    sides, width = table.by_team, 4 if has_several_rounds(table) else 3
    rows = [
        [
            entrant_cell(sides.players[side]),
            count_cell(row["wins"]),
            estimate_cell(row["win_rate"].estimate, percent=True, anchor=f"wins-{side}"),
            estimate_cell(row["round_win_rate"].estimate, percent=True),
        ][:width]
        for side, row in enumerate(player_rows(sides))
    ]
    columns = [side_noun(table).title(), "Wins", "Games won", "Rounds won"][:width]
    teams = "" if sides is table else TEAMS_NOTE
    caption = join_sentences(teams, seating_note(table), INTERVALS_NOTE, people_caution([table]))
    return Grid("Win rates", columns, rows, caption, in_terminal=True, csv="win_rates")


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


class Score(NamedTuple):
    """A habit that is measured in points, and the words for its chart and its rows."""

    habit: str
    histogram: str
    label: str
    population: str
    leader_phrase: str  # Follows the name of the side with the highest average.
    sign: int = 1  # Or −1, if the phrase follows the side with the lowest average.


ROUND_POINTS = Score(
    habit="round_points",
    histogram="histogram.round_points",
    label="points for a round won",
    population="rounds won",
    leader_phrase="scores most for a round won",
)
POINTS_LEFT = Score(
    habit="points_left",
    histogram="histogram.points_left",
    label="points left in a losing hand",
    population="rounds lost",
    leader_phrase="is left with the most points in a losing hand",
)
FINAL_SCORE = Score(
    habit="final_score",
    histogram="histogram.final_scores",
    label="final score",
    population="games",
    leader_phrase="has the highest final score",
)
OPPONENTS_HANDS = ROUND_POINTS._replace(
    label="points left to opponents in a round won",
    leader_phrase="leaves opponents with the most points in a round won",
)
LOWEST_SCORE = FINAL_SCORE._replace(
    label="final score (the lowest wins)", leader_phrase="has the lowest final score", sign=-1
)


def winner_scores_hands(rules: Rules) -> bool:
    """Say whether the other hands go to the winner of a round, and are all that anyone scores."""
    return rules.scoring == "winner-takes" and all(each.do != "score" for each in rules.effects)


def scores_that_count(table: PlayedTable) -> list[Score]:
    """List the kinds of score that mean something at a table, the most telling first.

    After one round, a final score only repeats that round's points.
    """
    rules = table.rules
    won = ROUND_POINTS if winner_scores_hands(rules) else OPPONENTS_HANDS
    final, *of_rounds = {
        "rounds-won": [FINAL_SCORE],
        "own-hand": [LOWEST_SCORE, POINTS_LEFT, won],
    }.get(rules.scoring, [FINAL_SCORE, won, POINTS_LEFT])
    return [final, *of_rounds] if has_several_rounds(table) else of_rounds


def score_histograms(tally: Tally, name: str) -> Numbers:
    """Return each player's histogram of a kind of score, in the bins of SCORE_EDGES."""
    counts = read_counter(tally, name)
    below = read_counter(tally, f"{name}_below") if name == FINAL_SCORE.histogram else 0 * counts
    return np.concatenate([below[:, :0:-1], counts], axis=1)


def side_histograms(table: PlayedTable, score: Score) -> Numbers:
    """Add up the partners' histograms. That of a score which they share keeps its shape."""
    counts = score_histograms(table.tally, score.histogram)
    by_side: Numbers = counts.reshape(table.teams, table.rules.team_size, -1).sum(axis=1)
    return by_side


def quartiles(histogram: Numbers) -> Sequence[int | None]:
    return quartiles_of(histogram, SCORE_EDGES) if histogram.sum() > 0 else [None] * 3


def quartile_rows(table: PlayedTable) -> list[Row]:
    """List the quartiles of each kind of score, for each player."""
    rows = (
        [score.habit, name, int(own.sum()) if own.sum() > 0 else 0, *quartiles(own)]
        for score in (ROUND_POINTS, POINTS_LEFT, FINAL_SCORE)
        for name, own in zip(
            table.names, score_histograms(table.tally, score.histogram), strict=True
        )
    )
    return [dict(zip(QUARTILE_COLUMNS, row, strict=True)) for row in rows]


def score_grid(table: PlayedTable) -> Grid:
    """List each side's average and quartiles for each kind of score that counts."""
    sides = table.by_team
    rows = [
        [
            Cell(capitalise(score.label)),
            player_cell(sides.names[side]),
            estimate_cell(measure_habit(sides.tally, side, score.habit).estimate),
            *(Cell(UNKNOWN_TEXT) if each is None else count_cell(each) for each in quartiles(own)),
        ]
        for score in scores_that_count(table)
        for side, own in enumerate(side_histograms(table, score))
    ]
    noun = side_noun(table)
    columns = ["", noun.title(), "Average", "Lower quartile", "Median", "Upper quartile"]
    caption = join_sentences(QUARTILES_NOTE, final_score_note(table), INTERVALS_NOTE)
    return Grid(f"Points by {noun}", columns, rows, caption)


def final_score_note(table: PlayedTable) -> str:
    has_head_start = any("head_start" in handicaps_of(player) for player in table.players)
    return join_sentences(
        "Final scores include head starts." if has_head_start else "",
        "Partners share one score." if table.rules.team_size > 1 else "",
        "A player who leaves keeps the score that put them out." if table.rules.elimination else "",
    )


def score_charts(table: PlayedTable) -> list[Distribution]:
    """Draw the sides' histograms of each kind of score."""
    charts: list[Distribution] = []
    for score in scores_that_count(table):
        is_final = score.habit == FINAL_SCORE.habit
        charts += distribution_chart(
            dict(zip(table.by_team.names, side_histograms(table, score), strict=True)),
            SCORE_EDGES,
            slug=score.habit.replace("_", "-"),
            title=score_title(table, score),
            axis=score.label,
            population=score.population,
            caption=join_sentences(BARS_NOTE, final_score_note(table) if is_final else ""),
        )
    return charts


def score_title(table: PlayedTable, score: Score) -> str:
    """Say which side averages most, if any is shown to."""
    sides = table.by_team
    means = [measure_habit(sides.tally, side, score.habit) for side in range(table.teams)]
    leader = clear_leader(sides, [mean.scaled(score.sign) for mean in means])
    if leader is None:
        extreme = "highest" if score.sign > 0 else "lowest"
        return f"{capitalise(score.label)}: no {side_noun(table)} is clearly {extreme} on average"
    average = format_value(means[leader].estimate)
    return f"{full_name(sides.players[leader])} {score.leader_phrase}: {average} on average"


def knock_out_grids(table: PlayedTable) -> list[Block]:
    """List how often each player is knocked out, under rules that allow it."""
    shares = (measure_habit(table.tally, at, "knock_out_rate") for at in range(len(table.players)))
    rows = [
        [player_cell(name), estimate_cell(share.estimate, percent=True)]
        for name, share in zip(table.names, shares, strict=True)
    ]
    columns = ["Player", "Rounds in which they are knocked out"]
    grid = Grid("Knock-outs", columns, rows, INTERVALS_NOTE, csv="habits")
    return [grid] if has_knock_outs(table.rules) else []


def play_blocks(table: PlayedTable) -> list[Block]:
    """Show how often each player makes each kind of play that anyone made."""
    habits = [measure_habits(table, player) for player in range(len(table.players))]
    plays = {
        label: [own[f"{play}_per_turn"].scaled(100) for own in habits]
        for play, label in PLAY_LABELS.items()
        if any(own.get(f"{play}_per_turn", UNKNOWN).value > 0 for own in habits)
    }
    if not plays:
        return []
    title, doubles = "How often each player makes each kind of play", plays.get("Doubles")
    if doubles and (leader := clear_leader(table, doubles)) is not None:
        title = f"{full_name(table.players[leader])} plays the most doubles a turn"
    series = [
        Series(name, [by_player[player].estimate for by_player in plays.values()])
        for player, name in enumerate(table.names)
    ]
    note = join_sentences(PLAYS_NOTE, *(OUT_OF_TURN_NOTES.get(label, "") for label in plays))
    chart = Intervals(
        slug="habits",
        title=title,
        alt=f"Each kind of play in 100 turns, by player, with its range. {title}.",
        caption=note,
        labels=list(plays),
        series=series,
        axis="times in 100 turns of their own",
    )
    rows = [[player_cell(each.name), *map(estimate_cell, each.points)] for each in series]
    caption = join_sentences(note, INTERVALS_NOTE)
    return [chart, Grid("Plays in 100 turns", ["Player", *plays], rows, caption, csv="habits")]
