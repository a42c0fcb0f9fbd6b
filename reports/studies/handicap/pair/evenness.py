"""Judges whether a game between a weak and a strong player is even, and at what handicap."""

from dataclasses import dataclass
from typing import Self

from reports.stats.statistic import Statistic
from reports.stats.verdicts import Verdict, lone_verdict
from reports.studies.handicap.players import EVEN_WITHIN, shares
from reports.studies.handicap.saved import (
    ConfirmingTable,
    FoundHandicap,
    TrialTable,
    UnaidedTable,
    notes_of,
)
from reports.studies.tables import table_with_games, tables_with_games
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.rules.options import Rules

Trial = tuple[TrialTable, PlayedTable]


@dataclass(frozen=True)
class Search:
    """How far the search for a handicap has got. It holds only tables that have games."""

    unaided: PlayedTable | None
    trials: list[Trial]
    closest: FoundHandicap | None  # The handicap that the search ended on.
    confirming: PlayedTable | None  # That handicap, played on fresh deals.
    needs_no_handicap: bool
    rules: Rules

    @classmethod
    def from_study(cls, study: SavedStudy) -> Self:
        closest = notes_of(study).get("handicap")
        confirming = [table for _, table in tables_with_games(study, ConfirmingTable)]
        return cls(
            unaided=table_with_games(study, UnaidedTable()),
            trials=tables_with_games(study, TrialTable),
            closest=closest,
            confirming=confirming[0] if confirming else None,
            needs_no_handicap=study.complete and not closest,
            rules=study.rules,
        )


def weak_share(table: PlayedTable) -> Statistic:
    """Measure the weak player's share of the games that had a winner."""
    return shares(table.by_team.tally)[0]


def is_even(table: PlayedTable) -> bool:
    """Say whether the weak player's share, as measured, is within EVEN_WITHIN of a half."""
    return abs(weak_share(table).value - 0.5) <= EVEN_WITHIN + 1e-12


def evenness_verdict(table: PlayedTable) -> Verdict:
    """Judge the weak player's share against a half. Unlike `is_even`, this heeds the interval."""
    return lone_verdict(weak_share(table).scaled(1, -0.5), EVEN_WITHIN)
