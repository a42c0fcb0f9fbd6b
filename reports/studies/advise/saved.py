"""What `advise` saves for its report: its arguments and its notes. It plays no tables."""

from dataclasses import dataclass, field
from typing import NotRequired, TypedDict, cast

from simulator.results.arguments import Arguments
from simulator.results.learnt import Exam
from simulator.results.saved_study import SavedStudy

MOST_TURNS = 20  # That are played out.


@dataclass(frozen=True, kw_only=True)
class AdviseArguments(Arguments):
    """The defaults here are for studies saved without the field, and must never change."""

    hand: str
    row: str
    discards: str | None = None
    drawn: str | None = None
    opponents: list[int] = field(default_factory=lambda: [7])
    matched: str | None = None
    lays: int = 0
    scores: list[int] = field(default_factory=list)
    round: int = 1
    rollouts: int = 20_000


class Totals(TypedDict):
    """Totals over some rollouts, by bucket."""

    rollouts: list[int]
    rounds_won: list[int]
    games_won: list[float]
    points: list[int]
    out_at_once: list[int]  # In the turn under way.


class SampledMove(TypedDict):
    text: str
    totals: Totals


class PooledMove(TypedDict):
    """One move's totals as advice saved them before version 3, without buckets."""

    text: str
    rollouts: int
    wins: int  # Of the round.
    points: int
    points_squared: float
    # The chances of winning the game, added up. dossim 0.1 did not estimate them.
    games: NotRequired[float]
    games_squared: NotRequired[float]


class SampledTurn(SampledMove):
    """A whole turn's rollouts, and what is certain of the turn."""

    goes_out: bool
    draws: bool  # If so, the rest is as it was before the draw.
    hand: list[str]  # What is left after the moves that `text` names.
    lays: int  # Still to be chosen from those cards, once the row is refilled.
    effects: list[int]  # That it sets off, by their places in the rules.
    opponents_draw: int
    penalty: int  # Cards drawn for unmatched centre cards.


class AdviseNotes(TypedDict):
    situation: str
    teams: NotRequired[int]
    exam: NotRequired[Exam]  # Of the learner that plays the moves out.
    # Those sampled so far.
    turns: NotRequired[list[SampledTurn]]
    next_moves: NotRequired[list[SampledMove]]
    moves: NotRequired[list[PooledMove]]  # In place of those two, before version 3.


def notes_of(study: SavedStudy) -> AdviseNotes:
    return cast(AdviseNotes, study.notes)
