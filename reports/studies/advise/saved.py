"""What `advise` saves for its report: its notes. It plays no tables."""

from typing import NotRequired, TypedDict, cast

from simulator.results.saved_study import Evaluation, SavedStudy

MOST_TURNS = 20  # That are played out.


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
    """One move's totals, in stored advice that has no buckets."""

    text: str
    rollouts: int
    wins: int  # Of the round.
    points: int
    points_squared: float
    # The chances of winning the game, added up, if they were estimated.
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
    exam: NotRequired[Evaluation]  # Of the learner that plays the moves out.
    # Those sampled so far.
    turns: NotRequired[list[SampledTurn]]
    next_moves: NotRequired[list[SampledMove]]
    # Stored advice may have these in their place, with what its figures assume and mean.
    moves: NotRequired[list[PooledMove]]
    assumptions: NotRequired[str]


def notes_of(study: SavedStudy) -> AdviseNotes:
    return cast(AdviseNotes, study.notes)
