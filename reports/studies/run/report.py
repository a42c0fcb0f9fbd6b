"""Reports on one set of players: who wins, what they score, and how the games go."""

import pandas as pd

from reports.analysis import Analysis, Row, to_frame, with_caveats
from reports.measurement.figures import Case, Figure, Measurement, measure
from reports.measurement.metrics import METRICS
from reports.measurement.players import measure_habits
from reports.measurement.skill import strong_at
from reports.page import MAX_FINDINGS, Page, Section
from reports.stats.statistic import ENOUGH_DEALS
from reports.studies.captions import NOTHING_PLAYED, pace_note, pace_phrase, subtitle
from reports.studies.closing import finish_analysis
from reports.studies.naming import full_name
from reports.studies.run.games import Games, histogram_rows, seat_rows
from reports.studies.run.players import (
    QUARTILE_COLUMNS,
    knock_out_grids,
    play_blocks,
    quartile_rows,
    score_charts,
    score_grid,
    who_wins,
    wins_chart,
    wins_grid,
)
from reports.studies.run.saved import OnlyTable
from reports.studies.tables import player_rows
from reports.wording import metric_axis
from simulator.results.saved_study import Entrant, PlayedTable, SavedStudy
from simulator.results.tallies import Tally

TRAINED_ONCE = (
    "These players were trained only once, and another training would give other figures: to "
    "judge the rules, use compare, which trains several."
)


def analyse(study: SavedStudy) -> Analysis:
    """Report on `run`."""
    table = study.table_with(OnlyTable()) or empty_table(study)
    case, tally = Case("run", "", table, study.pace, strong_at(table)), table.tally
    figures = measure([case], [*METRICS.values()])
    summary: Row = {
        "deals": tally.deals,
        "games": tally.games,
        **{name: int(tally[f"game.{name}"].sum()) for name in ("unfinished", "rounds", "turns")},
        "players": [
            {**row, "habits": measure_habits(table, player)}
            for player, row in enumerate(player_rows(table))
        ],
        "seats": seat_rows(tally),
        "metrics": {each.metric.name: each.statistic for each in figures},
        "caveats": {each.metric.name: each.caveat.value for each in figures if each.caveat},
    }
    page = build_page(study, Games(case, {f.metric.name: f for f in figures if f.is_shown}))
    return finish_analysis(study, page, summary, build_frames(table, figures))


def empty_table(study: SavedStudy) -> PlayedTable:
    """Stand in for the table of a run that stopped before it began, so that players are listed."""
    players = [Entrant(name=spec, spec=spec, identity=spec) for spec in study.arguments["players"]]
    return PlayedTable(OnlyTable().to_json(), study.rules, players, 0, Tally.empty(len(players)))


def build_frames(table: PlayedTable, figures: Measurement[Figure]) -> dict[str, pd.DataFrame]:
    """Make the frames, by name."""
    players = player_rows(table)
    metrics = [each.columns() | {"unit": metric_axis(each.metric)} for each in figures]
    habits = [
        {"name": row["name"], "habit": habit, "estimate": statistic}
        for player, row in enumerate(players)
        for habit, statistic in (
            {"round_win_rate": row["round_win_rate"]} | measure_habits(table, player)
        ).items()
    ]
    bins = histogram_rows(table)
    return {
        "win_rates": to_frame(players, ["name", "wins"], "win_rate"),
        "seats": to_frame(seat_rows(table.tally), ["seat", "wins"], "win_rate", "round_win_rate"),
        "metrics": with_caveats(to_frame(metrics, ["metric", "unit"], "estimate"), metrics),
        "habits": to_frame(habits, ["name", "habit"], "estimate"),
        "distributions": to_frame(bins, ["measure", "name", "least", "most", "count"]),
        "quartiles": to_frame(quartile_rows(table), QUARTILE_COLUMNS),
    }


def build_page(study: SavedStudy, games: Games) -> Page:
    """Open with the win rates and the first distribution of points, and fold the rest away."""
    table, sides = games.table, games.table.by_team
    title = f"DOS: who wins among {table.teams} {'players' if sides is table else 'teams'}?"
    if table.teams == 2:
        title = f"DOS: {' v '.join(map(full_name, sides.players))}"
    if not table.tally.deals:
        return Page(title, subtitle(study), [NOTHING_PLAYED], sections=[], players=table.names)
    winner, scores = who_wins(table), score_charts(table)
    caution = [TRAINED_ONCE] if all(player.evaluation for player in table.players) else []
    findings = [*winner.sentences, *games.findings()]
    sections = [
        Section("Who wins", [wins_grid(table)]),
        Section("Points", [*scores[1:], score_grid(table)]),
        Section("How the games go", games.metric_blocks(pace_note(study))),
        Section("How long they last", games.length_blocks()),
        Section("Does the seat matter?", games.seat_blocks()),
        Section("How they play", [*play_blocks(table), *knock_out_grids(table)]),
        Section("Games to step through", games.replay_blocks(study.replays)),
    ]
    return Page(
        title=title,
        subtitle=subtitle(study),
        findings=[*findings[: MAX_FINDINGS - len(caution)], *caution],
        sections=sections,
        players=list(dict.fromkeys([*sides.names, *table.names])),
        lead=[wins_chart(table, winner.headline), *scores[:1]],
        next_step=next_step(games, winner.is_uneven),
        notes=[f"Times assume {pace_phrase(study)}."] if games.are_telling else [],
    )


def next_step(games: Games, is_uneven: bool) -> str:
    """Say what a designer might do with the answer."""
    if games.case.breakdown:
        return "Change the rules to cure the trouble in the warning above, and run this again."
    if games.table.tally.deals < ENOUGH_DEALS:
        return "For a surer answer, run this again with more games, such as --games 10k."
    compare = "To see what a house rule would change, use the compare command"
    return (
        f"{compare}; to make the game even, the handicap command." if is_uneven else f"{compare}."
    )
