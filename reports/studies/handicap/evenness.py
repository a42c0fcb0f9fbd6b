"""Judges whether a game between a weak and a strong player is even, and at what handicap."""

from dataclasses import dataclass
from typing import Self

from reports.stats.estimates import rate
from reports.stats.statistic import Statistic
from reports.stats.verdicts import Verdict, lone_verdict
from reports.studies.handicap.saved import (
    ConfirmingTable,
    FoundHandicap,
    TrialTable,
    UnaidedTable,
    notes_of,
)
from reports.studies.tables import table_with_games, tables_with_games
from reports.wording import counted, prose_list
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.rules.options import Rules

EVEN_WITHIN = 0.02  # A game is even if the weak player's share is this close to a half.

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

    def describe(self, handicap: FoundHandicap) -> str:
        """Put a handicap in words: "5 cards instead of 7 and a head start of 90 points"."""
        parts = []
        if handicap["cards"] != self.rules.hand_size:
            parts.append(f"{counted(handicap['cards'], 'card')} instead of {self.rules.hand_size}")
        if handicap["head_start"]:
            parts.append(f"a head start of {counted(handicap['head_start'], 'point')}")
        return prose_list(parts) or "no handicap"


def weak_share(table: PlayedTable) -> Statistic:
    """Measure the weak player's share of the games that had a winner."""
    wins = table.by_team.tally["player.wins"]
    return rate(wins[:, 0], wins.sum(axis=1), table.tally.deals)


def is_even(table: PlayedTable) -> bool:
    """Say whether the weak player's share, as measured, is within EVEN_WITHIN of a half."""
    return abs(weak_share(table).value - 0.5) <= EVEN_WITHIN + 1e-12


def evenness_verdict(table: PlayedTable) -> Verdict:
    """Judge the weak player's share against a half. Unlike `is_even`, this heeds the interval."""
    return lone_verdict(weak_share(table).scaled(1, -0.5), EVEN_WITHIN)
