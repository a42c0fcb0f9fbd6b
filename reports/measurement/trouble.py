"""Finds the tables whose figures cannot be trusted: the game breaks down, or learning failed.

Each table is judged alone: pooled with healthy ones, a broken table would look merely unusual.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from reports.measurement.skill import hand_sizes
from reports.stats.estimates import rate, ratio, read_counter
from reports.stats.statistic import Statistic
from simulator.results.saved_study import Evaluation, PlayedTable

# Below this share of finished games, lengths and wins describe the limits and not the game.
MIN_FINISHED_SHARE = 0.9
SURE = 2  # Standard errors from a fair share, for a learner to be shown to win or to lose.
# Each of these is beyond what the built-in strategies reach under the official rules, even at a
# table of ten, where the pile is at its thinnest.
MAX_HAND_GROWTH = 18  # Cards, above the largest hand that is dealt.
MAX_ROW_GROWTH = 10  # Cards, above the size that the row is refilled to.
MAX_RESHUFFLES_PER_PLAYER = 5  # In a round.


@dataclass(frozen=True)
class Trouble:
    """One way in which a game can break down."""

    heading: str  # Of its column in the grid.
    counter: str
    per: str  # The counter that it is divided by.
    limit: Callable[[PlayedTable], float]
    opening: str
    evidence: str  # Has a {} for the figure.

    @property
    def is_stalling(self) -> bool:
        return self.counter == "unfinished"

    def measure(self, table: PlayedTable) -> Statistic:
        counter, per = (read_counter(table.tally, f"game.{n}") for n in (self.counter, self.per))
        return (rate if self.is_stalling else ratio)(counter, per, table.tally.deals)

    def affects(self, table: PlayedTable) -> bool:
        """Say whether a table is shown to be over the limit. One stalled game shows it."""
        measured, limit = self.measure(table), self.limit(table)
        return measured.value > limit and (self.is_stalling or (measured.estimate.low or 0) > limit)

    def breaks(self, table: PlayedTable) -> bool:
        """Say whether it is so bad at a table that the other figures describe no playable game."""
        return (
            too_many_stalls(self.measure(table).value) if self.is_stalling else self.affects(table)
        )


STALLING = Trouble(
    heading="Unfinished games",
    counter="unfinished",
    per="games",
    limit=lambda table: 0,
    opening="Games stall",
    evidence="{} ended with no winner",
)
EXCESSES = (
    Trouble(
        heading="Largest hand in a game",
        counter="largest_hand",
        per="games",
        limit=lambda table: max(hand_sizes(table)) + MAX_HAND_GROWTH,
        opening="Hands pile up",
        evidence="the largest hand of a game averages {} cards",
    ),
    Trouble(
        heading="Reshuffles in a round",
        counter="reshuffles",
        per="rounds",
        limit=lambda table: MAX_RESHUFFLES_PER_PLAYER * len(table.players),
        opening="The pile keeps running out",
        evidence="the discards are reshuffled {} times in an average round",
    ),
    Trouble(
        heading="Longest row in a game",
        counter="largest_row",
        per="games",
        limit=lambda table: table.rules.row_size + MAX_ROW_GROWTH,
        opening="The centre row grows very long",
        evidence="the longest row of a game averages {} cards",
    ),
)
TROUBLES = (STALLING, *EXCESSES)


def breaks_down(table: PlayedTable) -> bool:
    return any(trouble.breaks(table) for trouble in TROUBLES)


def too_many_stalls(unfinished_share: float) -> bool:
    """Say whether so many games stalled that the other figures mostly reflect the limits."""
    return unfinished_share > 1 - MIN_FINISHED_SHARE


def failure_of(evaluation: Evaluation, fair_share: float) -> str:
    """Say what a learner did wrong in its evaluation, or nothing if it passed."""
    if too_many_stalls(evaluation["own_stalls"] / evaluation["own_games"]):
        return "stalls when it plays itself"
    if errors_above(fair_share, evaluation["wins"], evaluation["games"]) <= SURE:
        return "is not shown to beat greedy"
    wins, games = evaluation.get("planner_wins", 0), evaluation.get("planner_games", 0)
    return "loses to planner" if games and errors_above(fair_share, wins, games) < -SURE else ""


def errors_above(fair_share: float, wins: int, games: int) -> float:
    """Measure how far a share of the wins is above a fair share, in standard errors."""
    return (wins / games - fair_share) / math.sqrt(fair_share * (1 - fair_share) / games)


def failures_at(table: PlayedTable) -> set[str]:
    """Say how learning failed for a table's players, if it did for any."""
    evaluations = filter(None, (player.evaluation for player in table.players))
    return {failure for each in evaluations if (failure := failure_of(each, table.fair_share))}
