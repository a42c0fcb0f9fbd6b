"""One table: who wins, and how the games go."""

from dataclasses import replace

import numpy as np

from reports.analysis import Analysis
from reports.distributions import distribution
from reports.frames import Row, frame
from reports.metrics import METRICS, best_player, measure_all, picked_win_rate
from reports.page import Block, Cell, Grid, Intervals, Page, ReplayBlock, Section, Series
from reports.stats.estimates import Statistic, count
from reports.studies.common import (
    INTERVALS,
    NOTHING_PLAYED,
    assumptions,
    conclude,
    pace_note,
    subtitle,
)
from reports.studies.run import findings, players, seats
from reports.wording import (
    amount,
    cell,
    count_cell,
    counted,
    figure,
    joined,
    metric_cell,
    player_cell,
)
from simulator.results.saved_study import Entrant, PlayedTable, SavedStudy
from simulator.results.tags import Json
from simulator.results.tallies import LENGTH_EDGES, VALUE_EDGES, Tally

# Each label carries its own unit, so that the table needs no column for them.
GLANCE = {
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


def analyse(record: SavedStudy) -> Analysis:
    table = record.tables[0] if record.tables else unplayed(record)
    tally = table.tally
    metrics = measure_all(record, table, picked_win_rate(table, best_player(table)))
    results, by_seat, habits = players.results(table), seats.results(tally), players.habits(table)
    summary = {
        "deals": tally.deals,
        **{name: total(tally, name) for name in ("games", "unfinished", "rounds", "turns")},
        "players": [row | {"habits": own} for row, own in zip(results, habits, strict=True)],
        "seats": by_seat,
        "metrics": metrics,
    }
    frames = {
        "win_rates": frame(results, ["name", "wins"], "win_rate"),
        "seats": frame(by_seat, ["seat", "wins"], "win_rate", "round_win_rate"),
        "metrics": frame(metric_rows(metrics), ["metric", "unit"], "estimate"),
        "habits": frame(players.habit_rows(table, results, habits), ["name", "habit"], "estimate"),
        "distributions": frame(
            histogram_rows(table), ["measure", "name", "least", "most", "count"]
        ),
    }
    title = f"{' v '.join(table.names)}" if len(table.names) == 2 else f"a table of {len(results)}"
    page = Page(f"DOS: {title}", subtitle(record), [NOTHING_PLAYED], [], table.names)
    if tally.deals:
        standing = findings.standing(table, [row["win_rate"] for row in results])
        sections = [
            Section("Who wins", winners(table, results, standing.headline)),
            Section("How the games go", metric_tables(record, metrics)),
            Section("How long they last", lengths(tally, metrics)),
            Section("Does the seat matter?", seats.blocks(by_seat, metrics)),
            Section("Scoring", players.scoring_blocks(table, habits)),
            Section("How they play", players.habit_blocks(table, habits)),
            Section("Games to step through", games(record, tally)),
        ]
        said = [standing.sentence, *findings.on_the_game(record, table, by_seat, metrics)]
        page = replace(page, findings=said, sections=sections)
    return conclude(record, page, summary, frames)


def unplayed(record: SavedStudy) -> PlayedTable:
    entrants = [Entrant(spec, spec, spec) for spec in map(str, record.arguments["players"])]
    return PlayedTable({}, record.rules, entrants, 0, Tally.empty(len(entrants)))


def total(tally: Tally, counter: str) -> int:
    return int(tally[f"game.{counter}"].sum())


def metric_rows(metrics: dict[str, Statistic]) -> list[Row]:
    units = {name: metric.unit.replace("%", "share") for name, metric in METRICS.items()}
    return [{"metric": name, "unit": units[name], "estimate": metrics[name]} for name in METRICS]


def histogram_rows(table: PlayedTable) -> list[Row]:
    """Every bin that is not empty. The name is None where the measure is of the whole table."""
    tally = table.tally
    histograms: list[tuple[str, str | None, np.ndarray, np.ndarray]] = [
        ("game_turns", None, count(tally, "lengths.game_turns").sum(axis=0), LENGTH_EDGES)
    ]
    for key, counts in tally.counts.items():
        if key.startswith("histogram."):
            owners = zip(table.names, counts, strict=True) if counts.ndim > 1 else [(None, counts)]
            histograms += [(key.split(".")[1], name, own, VALUE_EDGES) for name, own in owners]
    rows: list[Row] = []
    for measure, name, counts, edges in histograms:
        filled = np.flatnonzero(counts > 0)
        bins = np.stack([edges[filled], edges[filled + 1] - 1, counts[filled]], axis=1).tolist()
        rows += [
            {"measure": measure, "name": name, "least": least, "most": most, "count": times}
            for least, most, times in bins
        ]
    return rows


def winners(table: PlayedTable, results: list[Json], headline: str) -> list[Block]:
    rows = [
        [
            player_cell(row["name"]),
            count_cell(row["wins"]),
            cell(row["win_rate"].estimate, percent=True),
            cell(row["round_win_rate"].estimate, percent=True),
        ]
        for row in results
    ]
    chart = Intervals(
        slug="win-rates",
        title=headline,
        alt=f"Each player's share of the games, with intervals. {headline}.",
        caption="Everyone plays each deal from every seat, so seats and cards favour nobody.",
        percent=True,
        labels=table.names,
        series=[Series("games won", [row["win_rate"].estimate for row in results])],
        axis="share of games won",
        reference=(1 / len(results), "fair share"),
    )
    columns = ["Player", "Wins", "Games won", "Rounds won"]
    caption = joined(INTERVALS, assumptions([table]))
    return [chart, Grid("Win rates", columns, rows, caption, in_terminal=True)]


def metric_tables(record: SavedStudy, metrics: dict[str, Statistic]) -> list[Block]:
    values = {
        name: cell(metrics[name].estimate, metric.is_rate)
        for name, metric in METRICS.items()
        if metrics[name].known
    }
    shown = [name for name in GLANCE if name in values]
    if not metrics["unfinished"].value:
        shown.remove("unfinished")
    glance = [[Cell(GLANCE[name], note=METRICS[name].definition), values[name]] for name in shown]
    others = [
        [metric_cell(METRICS[name]), value, Cell(METRICS[name].unit.removeprefix("% "))]
        for name, value in values.items()
        if name not in shown
    ]
    return [
        Grid("At a glance", ["Metric", "Value"], glance, pace_note(record), in_terminal=True),
        Grid("The other design metrics", ["Metric", "Value", "Unit"], others, INTERVALS),
    ]


def lengths(tally: Tally, metrics: dict[str, Statistic]) -> list[Block]:
    median = amount(metrics["median_turns"].estimate, METRICS["median_turns"])
    return [
        *distribution(
            {"games": count(tally, "lengths.game_turns").sum(axis=0)},
            LENGTH_EDGES,
            slug="game-length",
            title=f"Half of the games ended within {median}, and nine in ten within "
            f"{figure(metrics['long_game_turns'].estimate)}",
            axis="turns in a game",
            of="games",
        ),
        *distribution(
            {"games": count(tally, "histogram.game_rounds")},
            VALUE_EDGES,
            slug="rounds-per-game",
            title=f"Games took {figure(metrics['rounds_per_game'].estimate)} rounds on average",
            axis="rounds in a game",
            of="games",
        )
        * (total(tally, "rounds") > tally.games),
        *distribution(
            {"rounds": count(tally, "histogram.round_turns")},
            VALUE_EDGES,
            slug="turns-per-round",
            title=f"Rounds took {figure(metrics['turns_per_round'].estimate)} turns on average",
            axis="turns in a round, all players together",
            of="rounds",
        ),
    ]


def games(record: SavedStudy, tally: Tally) -> list[Block]:
    titles = {"typical": "A game of typical length"}
    if longest := tally.extreme("longest"):
        titles["longest"] = f"The longest game: {counted(longest[0], 'turn')}"
    if comeback := tally.extreme("comeback"):
        titles["comeback"] = f"The biggest comeback: from {counted(comeback[0], 'point')} behind"
    return [
        ReplayBlock(titles[replay.role], replay)
        for replay in record.replays
        if replay.role in titles
    ]
