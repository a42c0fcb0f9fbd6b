"""What a player has learnt for one table, as it is cached and saved with a study."""

from typing import TypedDict


class Evaluation(TypedDict):
    """How much a learner practised, and how it did afterwards."""

    rounds: int  # Of self-play.
    games: int  # As one player, or one team, among `greedy` players,
    wins: int
    own_games: int  # and with itself in every seat.
    own_stalls: int


class Learnt(TypedDict):
    weights: str
    exam: Evaluation
