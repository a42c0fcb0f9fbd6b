"""One table: who wins, and how the games go."""

from dataclasses import replace

import numpy as np

from reports.analysis import Analysis
from reports.distributions import distribution
from reports.estimates import Measured, count, rate
from reports.metrics import METRICS, best_player, measure_all, picked_win_rate
from reports.page import Block, Cell, Game, Intervals, Page, Section, Series, Table
from reports.studies import run_findings as findings
from reports.studies import run_players as players
from reports.studies.common import (
    INTERVALS,
    NOTHING_PLAYED,
    assumptions,
    conclude,
    pace_note,
    subtitle,
)
from reports.tidy import Row, frame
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
from simulator.record import Entrant, Json, PlayedTable, Record
from simulator.tallies import LENGTH_EDGES, VALUE_EDGES, Tally

GLANCE = (
    *("minutes", "rounds_per_game", "turns_per_round", "points_per_round"),
    *("starter_wins_round", "starter_wins_game", "skill", "lead_changes", "comebacks"),
    *("turns_with_choice", "turns_without_match", "unfinished"),
)


def analyse(record: Record) -> Analysis:
    table = record.tables[0] if record.tables else unplayed(record)
    tally = table.tally
    metrics = measure_all(record, table, picked_win_rate(table, best_player(table)))
    results, by_seat, habits = players.results(table), seat_results(tally), players.habits(table)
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
            Section("Does the seat matter?", seat_blocks(by_seat, metrics)),
            Section("Scoring", players.scoring_blocks(table, habits)),
            Section("How they play", players.habit_blocks(table, habits)),
            Section("Games to step through", games(record, tally)),
        ]
        said = [standing.sentence, *findings.on_the_game(record, table, metrics)]
        page = replace(page, findings=said, sections=sections)
    return conclude(record, page, summary, frames)


def unplayed(record: Record) -> PlayedTable:
    entrants = [Entrant(spec, spec, spec) for spec in map(str, record.arguments["players"])]
    return PlayedTable({}, record.rules, entrants, 0, Tally.empty(len(entrants)))


def total(tally: Tally, counter: str) -> int:
    return int(tally[f"game.{counter}"].sum())


def seat_results(tally: Tally) -> list[Json]:
    wins, round_wins = tally["seat.wins"], tally["seat.round_wins"]
    return [
        {
            "seat": seat,
            "wins": int(wins[:, seat].sum()),
            "win_rate": rate(wins[:, seat], tally["game.games"], tally.deals),
            "round_win_rate": rate(round_wins[:, seat], tally["game.rounds"], tally.deals),
        }
        for seat in range(wins.shape[1])
    ]


def metric_rows(metrics: dict[str, Measured]) -> list[Row]:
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
    return [chart, Table("Win rates", columns, rows, caption, in_terminal=True)]


def metric_tables(record: Record, metrics: dict[str, Measured]) -> list[Block]:
    values = {
        name: [cell(metrics[name].estimate, metric.is_rate), Cell(metric.unit.removeprefix("% "))]
        for name, metric in METRICS.items()
        if metrics[name].known
    }
    glance = [[Cell(METRICS[name].label), *values[name]] for name in GLANCE if name in values]
    rows = [[metric_cell(METRICS[name]), *cells] for name, cells in values.items()]
    columns = ["Metric", "Value", "Unit"]
    return [
        Table("At a glance", columns, glance, in_terminal=True),
        Table("Every design metric", columns, rows, joined(INTERVALS, pace_note(record))),
    ]


def lengths(tally: Tally, metrics: dict[str, Measured]) -> list[Block]:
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


def seat_blocks(by_seat: list[Json], metrics: dict[str, Measured]) -> list[Block]:
    labels = [f"seat {row['seat']}" for row in by_seat]
    games, rounds = (
        [row[key].estimate for row in by_seat] for key in ("win_rate", "round_win_rate")
    )
    title = findings.seat_headline(metrics, len(by_seat))
    chart = Intervals(
        slug="seats",
        title=title,
        alt=f"Each seat's share of games and of rounds, with intervals. {title}.",
        caption="Seat 0 starts the first round of each game, and play moves up the seats.",
        percent=True,
        labels=labels,
        series=[Series("games", games), Series("rounds", rounds)],
        axis="share won",
        reference=(1 / len(by_seat), "fair share"),
    )
    rows = [
        [Cell(label), cell(game, percent=True), cell(round_, percent=True)]
        for label, game, round_ in zip(labels, games, rounds, strict=True)
    ]
    return [chart, Table("Win rates by seat", ["Seat", "Games won", "Rounds won"], rows, INTERVALS)]


def games(record: Record, tally: Tally) -> list[Block]:
    titles = {"typical": "A game of typical length"}
    if longest := tally.record("longest"):
        titles["longest"] = f"The longest game: {counted(longest[0], 'turn')}"
    if comeback := tally.record("comeback"):
        titles["comeback"] = f"The biggest comeback: from {counted(comeback[0], 'point')} behind"
    return [Game(titles[replay.role], replay) for replay in record.replays if replay.role in titles]
