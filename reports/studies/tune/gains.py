"""Measures what tuning gained and what each habit is worth, on deals that the search never saw."""

from collections.abc import Sequence
from typing import TypedDict

from reports.stats.estimates import rate, win_rate
from reports.stats.statistic import Statistic
from reports.stats.verdicts import shown_signs
from reports.studies.tables import table_with_games, tables_with_games
from reports.studies.tune.saved import AfterTable, BeforeTable, TipTable, TunedStrategy
from simulator.results.saved_study import PlayedTable, SavedStudy

MAX_TIPS = 5


class StrengthRow(TypedDict):
    """The player's win rate against one opponent, before and after tuning."""

    opponent: str
    before: Statistic
    after: Statistic
    difference: Statistic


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
            gain = after - before
            rows.append(
                StrengthRow(opponent=tags.opponent, before=before, after=after, difference=gain)
            )
    return rows


def gain_signs(strength: Sequence[StrengthRow]) -> set[int]:
    """Say what is shown against any opponent: 1 for a gain, −1 for a loss and 0 for neither."""
    return set(shown_signs([row["difference"] for row in strength]))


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
    tally = table.tally
    finished = rate(tally["player.wins"].sum(axis=1), tally["game.games"], tally.deals)
    return finished.scaled(1 / len(table.players)) - win_rate(tally, 0)


def weight_rows(tuned: TunedStrategy) -> list[WeightRow]:
    """List where each adjusted number started and ended."""
    return [
        WeightRow(name=name, start=tuned["start"].get(name, 0.0), tuned=value)
        for name, value in tuned["weights"].items()
    ]
