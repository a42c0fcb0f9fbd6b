"""Measures how even the game is at each table of `handicap`, for its search and for its report."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from reports.measurement.figures import Case, Caveat, Figure
from reports.measurement.metrics import Metric, MetricInputs
from reports.measurement.players import PLAYERS
from reports.stats.estimates import rate
from reports.stats.statistic import Statistic
from reports.stats.verdicts import (
    HIGHER,
    LOWER,
    SAME,
    Band,
    Verdict,
    difference_claim,
    lone_verdict,
    shown_signs,
    verdicts,
)
from reports.studies.handicap.saved import ConfirmingTable, HandicapTags, TrialTable, UnaidedTable
from reports.studies.tables import tables_with_games
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.rules.options import starting_scores

EVEN_WITHIN = 0.02  # A game is even if each side's share is this close to a fair one.


def share_of_finished(side: int) -> Metric:
    """Declare one side's share of the games that had a winner."""

    def share(inputs: MetricInputs) -> Statistic:
        wins = inputs.tally["player.wins"]
        return rate(wins[:, side], wins.sum(axis=1), inputs.deals)

    return Metric(
        name=f"{side + 1}.share_of_finished",
        group=PLAYERS,
        label="Finished games won",
        definition="The share of the games with a winner that this player or team wins.",
        unit="% of finished games",
        measure=share,
        band=Band(EVEN_WITHIN),
    )


@dataclass(frozen=True, eq=False)
class Attempt:
    """One table, at any stage of the study, and each side's share of its finished games."""

    tags: HandicapTags
    case: Case
    shares: list[Figure]

    @classmethod
    def of(cls, study: SavedStudy, tags: HandicapTags, table: PlayedTable) -> Self:
        numbers = (number for handicap in tags.handicaps for number in handicap)
        case = Case("-".join([tags.role, *map(str, numbers)]), tags.role, table, study.pace)
        return cls(tags, case, [case.figure(share_of_finished(k)) for k in range(table.teams)])

    @property
    def sides(self) -> PlayedTable:
        """Its table, with each team standing as one player."""
        return self.case.table.by_team

    @property
    def starting_scores(self) -> list[int]:
        return starting_scores(self.tags.head_starts, self.sides.rules)

    @property
    def caveat(self) -> Caveat | None:
        """Why its shares would mislead. What is wrong at a table is wrong for every side."""
        return self.shares[0].caveat

    @cached_property
    def gaps(self) -> list[Statistic]:
        """How far each side's share is above a fair one."""
        return [each.statistic.scaled(1, -self.sides.fair_share) for each in self.shares]

    @property
    def largest_gap(self) -> float:
        """The furthest that a share is from fair, or infinity if no game had a winner."""
        return max(abs(gap.value) if gap.known else math.inf for gap in self.gaps)

    @property
    def is_even(self) -> bool:
        """Whether every share, as measured, is within EVEN_WITHIN of a fair one."""
        return self.largest_gap <= EVEN_WITHIN + 1e-12

    @property
    def is_shown_unequal(self) -> bool:
        """Whether any share is shown to differ from a fair one, by however little."""
        return any(shown_signs(self.gaps))

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """Where each share is shown to lie: above, below or within EVEN_WITHIN of a fair one.

        One share outside makes a game uneven, so that takes Holm's correction. All must be within
        to make it even, so that takes none.
        """
        corrected = verdicts([difference_claim(gap, EVEN_WITHIN) for gap in self.gaps])
        is_within = (lone_verdict(gap, EVEN_WITHIN) == SAME for gap in self.gaps)
        return [SAME if within else own for within, own in zip(is_within, corrected, strict=True)]

    @property
    def is_shown_even(self) -> bool:
        return set(self.verdicts) == {SAME}

    @property
    def is_shown_uneven(self) -> bool:
        return HIGHER in self.verdicts or LOWER in self.verdicts


@dataclass(frozen=True)
class SearchResult:
    """How far a study's search has got."""

    study: SavedStudy
    trials: list[Attempt]  # Those that have games, in the order played.

    @classmethod
    def of(cls, study: SavedStudy) -> Self:
        roles = (UnaidedTable, TrialTable, ConfirmingTable)
        tables = (each for role in roles for each in tables_with_games(study, role))
        return cls(study, [Attempt.of(study, tags, table) for tags, table in tables])

    @property
    def is_pair(self) -> bool:
        return not self.study.arguments["players"]

    @property
    def unaided(self) -> Attempt:
        return self.trials[0]

    @property
    def confirming(self) -> Attempt | None:
        return next((each for each in self.trials if isinstance(each.tags, ConfirmingTable)), None)

    @property
    def answer(self) -> Attempt | None:
        """The table that has the answer, once there is one: the unaided if nobody needs help."""
        return self.confirming or (self.unaided if self.study.complete and self.trials else None)

    @property
    def helped(self) -> Attempt | None:
        """The confirming table, unless the search ended on the handicaps that it began with."""
        found = self.confirming
        return found if found and found.tags.handicaps != self.unaided.tags.handicaps else None

    @property
    def shown(self) -> list[Attempt]:
        """The tables before and after any help."""
        return [each for each in self.trials if not isinstance(each.tags, TrialTable)]
