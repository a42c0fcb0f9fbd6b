"""How long people take over play, which turns a game's turns, cards and rounds into minutes."""

from dataclasses import dataclass

from simulator.config.values import FloatRange

SECONDS = FloatRange(0, 3_600)  # What any one part of a game may be said to take.


@dataclass(frozen=True)
class Pace:
    """The seconds that each part of a game takes.

    The defaults are what a saved study means if it names no pace, so they never change.
    """

    turn_seconds: float = 10.0  # For a player who has no `pace` of their own.
    round_seconds: float = 45.0  # To shuffle, deal and score.
    card_seconds: float = 0.0  # For each card that a player plays, lays, draws or parts with.

    def of_turn(self, own_pace: float | None) -> float:
        """Return the seconds that a player's turn takes, given their `pace` trait."""
        return self.turn_seconds if own_pace is None else own_pace
