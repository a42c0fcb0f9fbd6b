"""What `advise` saves for its report: its arguments and its notes. It plays no tables."""

from dataclasses import dataclass, field
from typing import NotRequired, TypedDict, cast

from simulator.results.arguments import Arguments
from simulator.results.learnt import Exam
from simulator.results.saved_study import SavedStudy


@dataclass(frozen=True, kw_only=True)
class AdviseArguments(Arguments):
    """The defaults here are for studies saved without the field, and must never change."""

    hand: str
    row: str
    discards: str | None = None
    drawn: str | None = None
    opponents: list[int] = field(default_factory=lambda: [7])
    lays: int = 0
    scores: list[int] = field(default_factory=list)
    round: int = 1
    rollouts: int = 20_000


class SampledMove(TypedDict):
    """The totals of one move's rollouts."""

    text: str
    rollouts: int
    wins: int  # Of the round.
    points: int
    points_squared: float
    # The chances of winning the game, added up. dossim 0.1 did not estimate them.
    games: NotRequired[float]
    games_squared: NotRequired[float]


class AdviseNotes(TypedDict):
    situation: str
    teams: NotRequired[int]
    exam: NotRequired[Exam]  # Of the learner that plays the moves out.
    moves: NotRequired[list[SampledMove]]  # Those sampled so far.


def notes_of(study: SavedStudy) -> AdviseNotes:
    return cast(AdviseNotes, study.notes)
