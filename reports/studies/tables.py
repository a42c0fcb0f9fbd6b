"""Reads a study's tables: which were played, how many games they hold, and who won them."""

from collections.abc import Iterable, Sequence
from typing import TypedDict, TypeVar

from reports.measurement.figures import Case, Figure
from reports.measurement.targets import Judgement, overall_status
from reports.stats.estimates import rate, read_counter, win_rate
from reports.stats.statistic import Statistic
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.results.tags import Tags

Role = TypeVar("Role", bound=Tags)


class PlayerRow(TypedDict):
    """One player's wins at one table."""

    name: str
    wins: int
    win_rate: Statistic
    round_win_rate: Statistic


def table_with_games(study: SavedStudy, tags: Tags) -> PlayedTable | None:
    """Find the table that has these tags, if any games were played at it."""
    table = study.table_with(tags)
    return table if table and table.tally.deals else None


def tables_with_games(study: SavedStudy, role: type[Role]) -> list[tuple[Role, PlayedTable]]:
    """List the tables of one role with their tags, leaving out those that have no games yet."""
    return [(tags, table) for tags, table in study.tables_of(role) if table.tally.deals]


def total_games(tables: Iterable[PlayedTable]) -> int:
    return sum(table.tally.games for table in tables)


def player_rows(table: PlayedTable) -> list[PlayerRow]:
    """Measure each player's share of the games and of the rounds."""
    tally = table.tally
    round_wins = read_counter(tally, "player.round_wins")
    return [
        PlayerRow(
            name=name,
            wins=int(tally["player.wins"][:, player].sum()),
            win_rate=win_rate(tally, player),
            round_win_rate=rate(round_wins[:, player], tally["game.rounds"], tally.deals),
        )
        for player, name in enumerate(table.names)
    ]


def case_row(case: Case, figures: Sequence[Figure]) -> dict[str, object]:
    """Describe a sweep's cell or a design's candidate for the JSON."""
    return {
        "games": case.table.tally.games,
        "players": player_rows(case.table),
        "metrics": {each.metric.name: each.statistic for each in figures},
        "caveats": {each.metric.name: each.caveat.value for each in figures if each.caveat},
    }


def judgements_row(judgements: Sequence[Judgement]) -> dict[str, object]:
    return {"meets": overall_status(judgements), "targets": [each.row for each in judgements]}
