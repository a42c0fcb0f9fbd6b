"""Reports on one table: who wins there, and how the games go."""

from dataclasses import dataclass
from typing import Self, TypedDict

import pandas as pd

from reports.analysis import Analysis, to_frame
from reports.measurement.metrics import (
    METRICS,
    MetricValues,
    applicable,
    has_several_rounds,
    measure_all,
)
from reports.measurement.players import Habits, measure_habits
from reports.measurement.skill import strong_at
from reports.page import Finding, Page, Section
from reports.stats.statistic import UNKNOWN, Statistic
from reports.studies.captions import NOTHING_PLAYED, pace_note, pace_phrase, subtitle
from reports.studies.cautions import ONLY_LEARNERS
from reports.studies.closing import finish_analysis
from reports.studies.naming import condition_findings, full_name
from reports.studies.run.findings import game_findings, winner_finding
from reports.studies.run.games import (
    histogram_rows,
    length_charts,
    metric_grids,
    overrun_grids,
    replay_blocks,
)
from reports.studies.run.players import habit_rows, play_blocks, win_rate_blocks
from reports.studies.run.saved import OnlyTable
from reports.studies.run.scores import QuartileRow, quartile_rows, scoring_blocks
from reports.studies.run.seats import SeatRow, seat_blocks, seat_rows
from reports.studies.tables import PlayerRow, player_rows
from reports.wording import metric_axis
from simulator.results.saved_study import Entrant, PlayedTable, SavedStudy
from simulator.results.tallies import Tally


@dataclass(frozen=True)
class RunResults:
    """Everything that is measured at a run's table."""

    table: PlayedTable
    metrics: MetricValues
    players: list[PlayerRow]
    habits: list[Habits]  # One for each player.
    seats: list[SeatRow]

    @classmethod
    def from_study(cls, study: SavedStudy) -> Self:
        arguments = study.arguments
        table = study.table_with(OnlyTable()) or empty_table(study, arguments["players"])
        return cls(
            table=table,
            metrics=measure_all(
                table, strong.win_rate if (strong := strong_at(table)) else UNKNOWN, study.pace
            ),
            players=player_rows(table),
            habits=[measure_habits(table, player) for player in range(len(table.players))],
            seats=seat_rows(table.tally),
        )


class PlayerWithHabits(PlayerRow):
    """One player, as the JSON has them."""

    habits: Habits


class RunSummary(TypedDict):
    """The keys that `run` adds to the JSON."""

    deals: int
    games: int
    unfinished: int
    rounds: int
    turns: int
    players: list[PlayerWithHabits]
    seats: list[SeatRow]
    metrics: MetricValues


class MetricRow(TypedDict):
    """One row of the `metrics` frame."""

    metric: str
    unit: str
    estimate: Statistic


def analyse(study: SavedStudy) -> Analysis:
    """Report on `run`."""
    results = RunResults.from_study(study)
    page = build_page(study, results)
    return finish_analysis(study, page, summarise(results), build_frames(results))


def empty_table(study: SavedStudy, specs: list[str]) -> PlayedTable:
    """Stand in for the table of a run that stopped before it began, so that players are listed."""
    players = [Entrant(name=spec, spec=spec, identity=spec) for spec in specs]
    return PlayedTable(OnlyTable().to_json(), study.rules, players, 0, Tally.empty(len(players)))


def summarise(results: RunResults) -> RunSummary:
    """Gather the JSON."""
    tally = results.table.tally
    return RunSummary(
        deals=tally.deals,
        games=tally.games,
        unfinished=int(tally["game.unfinished"].sum()),
        rounds=int(tally["game.rounds"].sum()),
        turns=int(tally["game.turns"].sum()),
        players=[
            {**player, "habits": habits}
            for player, habits in zip(results.players, results.habits, strict=True)
        ],
        seats=results.seats,
        metrics=results.metrics,
    )


def build_frames(results: RunResults) -> dict[str, pd.DataFrame]:
    """Make the frames, by name."""
    metrics = [
        MetricRow(metric=name, unit=metric_axis(METRICS[name]), estimate=statistic)
        for name, statistic in results.metrics.items()
    ]
    habits, bins = habit_rows(results.players, results.habits), histogram_rows(results.table)
    return {
        "win_rates": to_frame(results.players, ["name", "wins"], "win_rate"),
        "seats": to_frame(results.seats, ["seat", "wins"], "win_rate", "round_win_rate"),
        "metrics": to_frame(metrics, ["metric", "unit"], "estimate"),
        "habits": to_frame(habits, ["name", "habit"], "estimate"),
        "distributions": to_frame(bins, ["measure", "name", "least", "most", "count"]),
        "quartiles": to_frame(quartile_rows(results.table), list(QuartileRow.__annotations__)),
    }


def build_page(study: SavedStudy, results: RunResults) -> Page:
    """Lay out the findings and the sections, starting with who wins."""
    table, names = results.table, results.table.names
    title = f"DOS: a table of {len(names)}"
    if table.teams == 2:
        title = f"DOS: {' v '.join(map(full_name, table.by_team.players))}"
    if not table.tally.deals:
        return Page(title, subtitle(study), [Finding(NOTHING_PLAYED)], sections=[], players=names)
    metrics = applicable(results.metrics, table)
    winner = winner_finding(table)
    findings = [
        winner.finding,
        *condition_findings(table.players, winner.text),
        *game_findings(table, results.seats, metrics, pace_phrase(study)),
        *([Finding(ONLY_LEARNERS)] if all(player.evaluation for player in table.players) else []),
    ]
    scoring = scoring_blocks(table, results.habits) if has_several_rounds(table) else []
    sections = [
        Section("Who wins", win_rate_blocks(table, results.players, winner.headline)),
        Section("How the games go", metric_grids(table, metrics, pace_note(study))),
        Section(
            "How long they last",
            length_charts(table.tally, metrics) + overrun_grids(table, metrics),
        ),
        Section("Does the seat matter?", seat_blocks(table, results.seats, metrics)),
        Section("Scoring", scoring),
        Section("How they play", play_blocks(table, results.habits)),
        Section("Games to step through", replay_blocks(study.replays, table.tally, metrics)),
    ]
    return Page(title, subtitle(study), [*findings], sections, players=names)
