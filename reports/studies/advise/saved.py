"""What `advise` saves for its report: its arguments and its notes. It plays no tables."""

from dataclasses import dataclass, field
from typing import NotRequired, TypedDict, cast

from simulator.results.arguments import Arguments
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
    rollouts: int = 20_000


class SampledMove(TypedDict):
    """The totals of one move's rollouts."""

    text: str
    rollouts: int
    wins: int
    points: int  # Those scored in rounds won, less those that the winner scored in the others.
    points_squared: float


class AdviseNotes(TypedDict):
    situation: str
    moves: NotRequired[list[SampledMove]]  # Those sampled so far.


def notes_of(study: SavedStudy) -> AdviseNotes:
    return cast(AdviseNotes, study.notes)
