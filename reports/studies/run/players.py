"""Each player at a table: their wins, how they play and how they score."""

from reports.distributions import distribution
from reports.frames import Row
from reports.page import Block, Grid, Intervals, Series
from reports.stats.estimates import Statistic, count, rate, ratio, win_rate
from reports.stats.verdicts import best_first, contenders, shown_ahead
from reports.studies.common import INTERVALS
from reports.wording import capital, cell, figure, joined, player_cell
from simulator.results.saved_study import PlayedTable
from simulator.results.tags import Json
from simulator.results.tallies import VALUE_EDGES

Habits = list[dict[str, Statistic]]

PLAYS = {
    "singles": "Singles",
    "doubles": "Doubles",
    "bonuses": "Colour bonuses",
    "wild_dos": "Wild DOS",
    "wild_numbers": "Wild #",
    "draws": "Draws",
    "lays": "Lays",
    "missed_calls": "Missed calls",
}
# For each: the histogram, what is measured, over what, and a title for the highest.
SCORES = {
    "round_points": (
        "round_points",
        "points for a round won",
        "rounds won",
        "wins the biggest rounds",
    ),
    "points_left": (
        "points_left",
        "points left in hand",
        "rounds lost",
        "is caught with the most points",
    ),
    "final_score": ("final_scores", "final score", "games", "ends with the highest scores"),
}


def results(table: PlayedTable) -> list[Json]:
    tally = table.tally
    round_wins = count(tally, "player.round_wins")
    return [
        {
            "name": name,
            "wins": int(tally["player.wins"][:, player].sum()),
            "win_rate": win_rate(tally, player),
            "round_win_rate": rate(round_wins[:, player], tally["game.rounds"], tally.deals),
        }
        for player, name in enumerate(table.names)
    ]


def habits(table: PlayedTable) -> Habits:
    """Plays for each turn of the player's own, and mean points."""
    tally = table.tally
    names = (*PLAYS, "matches", "turns", "round_wins", "points", "points_left", "final_score")
    counts = {name: count(tally, f"player.{name}") for name in names if name != "singles"}
    counts["singles"] = counts["matches"] - counts["doubles"]
    rounds_lost = counts["round_wins"].sum(axis=1, keepdims=True) - counts["round_wins"]
    games = tally["game.games"][:, None].repeat(len(table.players), axis=1)
    ratios = {f"{play}_per_turn": (counts[play], counts["turns"]) for play in PLAYS} | {
        "round_points": (counts["points"], counts["round_wins"]),
        "points_left": (counts["points_left"], rounds_lost),
        "final_score": (counts["final_score"], games),
    }
    return [
        {
            name: ratio(top[:, k], bottom[:, k], tally.deals)
            for name, (top, bottom) in ratios.items()
        }
        for k in range(len(table.players))
    ]


def habit_rows(table: PlayedTable, results: list[Json], habits: Habits) -> list[Row]:
    return [
        {"name": name, "habit": habit, "estimate": measured}
        for name, result, own in zip(table.names, results, habits, strict=True)
        for habit, measured in ({"round_win_rate": result["round_win_rate"]} | own).items()
    ]


def clear_leader(scores: list[Statistic]) -> int | None:
    leaders = contenders(best_first(scores), shown_ahead(scores))
    return leaders[0] if len(leaders) == 1 and all(score.known for score in scores) else None


def habit_blocks(table: PlayedTable, habits: Habits) -> list[Block]:
    per_100 = {
        label: [own[f"{play}_per_turn"].scaled(100) for own in habits]
        for play, label in PLAYS.items()
        if play != "missed_calls" or any(own["missed_calls_per_turn"].value for own in habits)
    }
    rows = [
        [player_cell(name), *(cell(column[k].estimate) for column in per_100.values())]
        for k, name in enumerate(table.names)
    ]
    meaning = "A draw is a turn in which the player drew for want of a match; wilds are those "
    meaning += "played in matches."
    leader = clear_leader(per_100["Doubles"])
    title = "No one player is shown to play the most doubles"
    if leader is not None:
        title = f"{table.names[leader]} plays the most doubles"
    chart = Intervals(
        slug="habits",
        title=title,
        alt=f"How often each player makes each kind of play. {title}.",
        caption=meaning,
        labels=list(per_100),
        series=[
            Series(name, [column[k].estimate for column in per_100.values()])
            for k, name in enumerate(table.names)
        ],
        axis="times in 100 turns of their own",
    )
    return [
        chart,
        Grid("Plays in 100 turns", ["Player", *per_100], rows, joined(meaning, INTERVALS)),
    ]


def scoring_blocks(table: PlayedTable, habits: Habits) -> list[Block]:
    blocks: list[Block] = []
    for habit, (histogram, axis, of, boast) in SCORES.items():
        means = [own[habit] for own in habits]
        leader = clear_leader(means)
        title = f"{capital(axis)}: no one player is shown to have the highest average"
        if leader is not None:
            title = f"{table.names[leader]} {boast}: {figure(means[leader].estimate)} on average"
        blocks += distribution(
            dict(zip(table.names, count(table.tally, f"histogram.{histogram}"), strict=True)),
            VALUE_EDGES,
            slug=habit.replace("_", "-"),
            title=title,
            axis=axis,
            of=of,
        )
    rows = [
        [player_cell(name), *(cell(own[habit].estimate) for habit in SCORES)]
        for name, own in zip(table.names, habits, strict=True)
    ]
    columns = ["Player", "For a round won", "Left in hand in a round lost", "Final score"]
    return [*blocks, Grid("Average points", columns, rows, INTERVALS)]
