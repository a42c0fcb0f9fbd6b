"""Measures what tuning gained and what each habit is worth, on deals that the search never saw."""

from dataclasses import dataclass, replace
from typing import Self, TypedDict

from reports.stats.estimates import rate, win_rate
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import shown_signs
from reports.studies.tables import table_with_games, tables_with_games
from reports.studies.tune.saved import (
    AfterTable,
    BeforeTable,
    StartTable,
    TipTable,
    TunedStrategy,
    notes_of,
)
from simulator.results.saved_study import Entrant, PlayedTable, SavedStudy

MAX_TIPS = 5


class StrengthRow(TypedDict):
    """The player's win rate against one opponent, before and after tuning."""

    opponent: str
    before: Statistic  # As the player was given.
    after: Statistic
    difference: Statistic
    start: Statistic  # With the weights that the search began from.
    search_gain: Statistic  # From `start` to `after`.


class TipRow(TypedDict):
    """A habit of the tuned player, and the share of games that dropping it costs."""

    tip: str
    worth: Statistic


class WeightRow(TypedDict):
    """One number that the search adjusted."""

    name: str
    start: float
    tuned: float


def strength_rows(study: SavedStudy) -> list[StrengthRow]:
    """Measure the gain against each opponent who has been played both before and after tuning."""
    rows = []
    for tags, after_table in tables_with_games(study, AfterTable):
        if before_table := table_with_games(study, BeforeTable(tags.opponent)):
            before, after = win_rate(before_table.tally, 0), win_rate(after_table.tally, 0)
            start = starting_win_rate(study, tags.opponent, before_table)
            rows.append(
                StrengthRow(
                    opponent=tags.opponent,
                    before=before,
                    after=after,
                    difference=after - before,
                    start=start,
                    search_gain=after - start,
                )
            )
    return rows


def starting_win_rate(study: SavedStudy, opponent: str, before: PlayedTable) -> Statistic:
    """Measure the win rate of the weights that the search began from.

    A finished study with no table for them began from the player as given.
    """
    if table := table_with_games(study, StartTable(opponent)):
        return win_rate(table.tally, 0)
    began_as_given = study.complete and "start_is_unknown" not in study.notes
    return win_rate(before.tally, 0) if began_as_given else UNKNOWN


@dataclass(frozen=True)
class Strength:
    """The win rates before and after tuning, with what is needed to put them in words."""

    rows: list[StrengthRow]
    player: Entrant  # As given.
    opponents: dict[str, Entrant]  # By name.
    adjusted: list[str]  # The parameters that the search replaced.
    began_elsewhere: bool  # The search is known to have begun from weights of its own.
    fair_share: float

    @classmethod
    def from_study(cls, study: SavedStudy, rows: list[StrengthRow]) -> Self | None:
        if not rows:
            return None
        tables = {tags.opponent: table for tags, table in study.tables_of(BeforeTable)}
        first, tuned = tables[rows[0]["opponent"]], notes_of(study).get("tuned")
        return cls(
            rows=rows,
            player=first.players[0],
            opponents={name: replace(each.players[-1], name=name) for name, each in tables.items()},
            adjusted=list(tuned["weights"]) if tuned else [],
            began_elsewhere=all(table_with_games(study, StartTable(name)) for name in tables),
            fair_share=first.fair_share,
        )

    @property
    def start_is_known(self) -> bool:
        return all(row["start"].known for row in self.rows)

    @property
    def whole_gains(self) -> set[int]:
        """What is shown against any opponent: 1 for a gain, −1 for a loss and 0 for neither."""
        return set(shown_signs([row["difference"] for row in self.rows]))

    @property
    def search_gains(self) -> set[int]:
        return set(shown_signs([row["search_gain"] for row in self.rows]))


def tip_rows(study: SavedStudy) -> list[TipRow]:
    """List the habits that are shown to be worth something, the most valuable first."""
    tried = [
        TipRow(tip=tags.tip, worth=tip_worth(table))
        for tags, table in tables_with_games(study, TipTable)
    ]
    signs = shown_signs([row["worth"] for row in tried])
    helpful = [row for row, sign in zip(tried, signs, strict=True) if sign > 0]
    return sorted(helpful, key=lambda row: -row["worth"].value)[:MAX_TIPS]


def tip_worth(table: PlayedTable) -> Statistic:
    """Measure how far the player who dropped the habit falls short of a fair share of wins.

    The fair share is of the finished games, so that a stalled game is no credit to the tip.
    """
    tally = table.by_team.tally
    finished = rate(tally["player.wins"].sum(axis=1), tally["game.games"], tally.deals)
    return finished.scaled(table.fair_share) - win_rate(tally, 0)


def weight_rows(tuned: TunedStrategy) -> list[WeightRow]:
    """List where each adjusted number started and ended."""
    return [
        WeightRow(name=name, start=tuned["start"].get(name, 0.0), tuned=value)
        for name, value in tuned["weights"].items()
    ]
