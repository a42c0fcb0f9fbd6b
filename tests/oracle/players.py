"""Who sits at the oracle's table."""

from dataclasses import dataclass
from typing import Any

from tests.oracle.cards import points
from tests.oracle.foresight import Foresight


@dataclass
class Player:
    score: Any  # score(game, move), or None for a player who chooses at random
    forget: float = 0
    overlook: int = 0
    cards: int | None = None
    head_start: int = 0
    decides: tuple[str, ...] = ()  # The other kinds of decision that `score` takes.


def greedy(game, move):
    cards = 100 * (len(move.cards) + move.bonus) + Foresight(game, move).worth()
    return cards, points(move.cards), points([move.on] if move.on else [])
