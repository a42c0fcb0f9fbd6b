"""What strategies keep in a player's record: their numbers, and room for scratch work.

The engine sets aside the bytes, and knows nothing of this layout.
"""

from typing import Annotated

from simulator.cards import CARD_CODES
from simulator.compiler.intrinsics import view_as
from simulator.compiler.records import Array, Record, Shape, UInt16
from simulator.engine.state import Cards, CardSet, Move, PlayerState

MAX_NUMBERS = 1024
MAX_CLAUSE_NUMBERS = 512  # The rest are for weights.
MAX_PROGRAM = 2048
MAX_DEPTH = 64  # Of the search for a turn's plan.

MatchSet = CardSet  # A mask with a bit for each legal match: see features/turn_plan.py.


class PlanLevel(Record):
    """One centre card in the search for a turn's plan."""

    matches: MatchSet  # on this centre card
    beyond: int  # the most that the levels below could shed
    untried: MatchSet
    open: MatchSet  # those that the cards left in the hand allow
    move: Move  # the one being tried
    highest: Move  # of those being tried here and above


class TurnPlan(Record):
    """The search for the set of matches that sheds most in a turn, and its result."""

    is_known: bool  # Whether `first` has been worked out for this decision.
    first: Move
    hand: Cards
    using: Annotated[Array[MatchSet], Shape(CARD_CODES)]  # by the card played
    # By a card and the copies left of it, from 1 to 3: the triples that need more.
    needing_more: Annotated[Array[MatchSet], Shape(CARD_CODES, 4)]
    shedding: Annotated[Array[MatchSet], Shape(6)]  # by the least that they shed
    levels: Annotated[Array[PlanLevel], Shape(MAX_DEPTH + 2)]
    on: Annotated[Array[MatchSet], Shape(CARD_CODES)]  # by the centre card
    moves: Annotated[Array[Move], Shape(64)]  # by their bits in a MatchSet


class StrategyMemory(Record):
    """The strategy's part of one player's record."""

    plan: TurnPlan
    # A Python strategy's parameters; or a TOML strategy's weights, and then its clauses' numbers.
    numbers: Annotated[Array[float], Shape(MAX_NUMBERS)]
    # For a TOML strategy's clauses: see `assemble` in weighted/strategy.py.
    program: Annotated[Array[UInt16], Shape(MAX_PROGRAM)]
    applied: int  # A bit for each clause that has applied at this decision.
    # For an uncompiled strategy: which Python function it is.
    function_key: int


# In compiled code, `as_memory(me.memory)` does what `memory_of(me)` does in Python.
as_memory = view_as(StrategyMemory)


def memory_of(player: PlayerState) -> StrategyMemory:
    return StrategyMemory.within(player.memory)
