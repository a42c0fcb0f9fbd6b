"""A slow, plain DOS that shares no logic with the engine, to check the engine against.

It follows a game's events, taking from them only what chance decided, and works out the rest for
itself. Cards are their names, rules are a dict of options, and a pile is a list in no order.
"""

from tests.oracle.cards import cards_of, deck, in_order, points
from tests.oracle.game import Game
from tests.oracle.moves import PASS, Move, matches
from tests.oracle.players import Player, greedy

__all__ = [
    "PASS",
    "Game",
    "Move",
    "Player",
    "cards_of",
    "deck",
    "greedy",
    "in_order",
    "matches",
    "points",
]
