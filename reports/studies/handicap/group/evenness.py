"""Judges whether a game among three or more players is even. A tally here counts a team as one."""

import math
from dataclasses import dataclass
from typing import Self

from reports.stats.statistic import Statistic
from reports.stats.verdicts import (
    HIGHER,
    LOWER,
    SAME,
    difference_claim,
    lone_verdict,
    shown_signs,
    verdicts,
)
from reports.studies.handicap.players import EVEN_WITHIN, shares
from reports.studies.handicap.saved import (
    GroupConfirmingTable,
    GroupTrialTable,
    UnaidedTable,
    notes_of,
)
from reports.studies.tables import table_with_games, tables_with_games
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.results.tallies import Tally


@dataclass(frozen=True)
class Search:
    """How far the search for a group's handicaps has got. It holds only tables that have games."""

    unaided: PlayedTable | None
    trials: list[PlayedTable]
    confirming: PlayedTable | None  # The handicaps that the search ended on, on fresh deals.
    needs_no_handicap: bool

    @classmethod
    def from_study(cls, study: SavedStudy) -> Self:
        confirming = [table for _, table in tables_with_games(study, GroupConfirmingTable)]
        return cls(
            unaided=table_with_games(study, UnaidedTable()),
            trials=[table for _, table in tables_with_games(study, GroupTrialTable)],
            confirming=confirming[0] if confirming else None,
            needs_no_handicap=study.complete and "handicaps" not in notes_of(study),
        )

    @property
    def final(self) -> PlayedTable | None:
        """The table that has the answer, once there is one."""
        return self.unaided if self.needs_no_handicap else self.confirming


def gaps(tally: Tally) -> list[Statistic]:
    """Measure how far each player's share is above a fair one."""
    measured = shares(tally)
    return [share.scaled(1, -1 / len(measured)) for share in measured]


def largest_gap(tally: Tally) -> float:
    """Return the furthest that a share is from fair, or infinity if no game had a winner."""
    return max(abs(gap.value) if gap.known else math.inf for gap in gaps(tally))


def is_even(tally: Tally) -> bool:
    """Say whether every share, as measured, is within EVEN_WITHIN of a fair one."""
    return largest_gap(tally) <= EVEN_WITHIN + 1e-12


def is_shown_unequal(tally: Tally) -> bool:
    """Say whether anyone's share is shown to differ from a fair one, by however little."""
    return any(shown_signs(gaps(tally)))


def is_shown_even(tally: Tally) -> bool:
    """Say whether the intervals bear `is_even` out. All must pass, so none needs correcting."""
    return all(lone_verdict(gap, EVEN_WITHIN) == SAME for gap in gaps(tally))


def is_shown_uneven(tally: Tally) -> bool:
    """Say whether anyone's share is shown to be further than EVEN_WITHIN from a fair one."""
    found = verdicts([difference_claim(gap, EVEN_WITHIN) for gap in gaps(tally)])
    return HIGHER in found or LOWER in found
