"""A candidate move, from which every word is worked out."""

from typing import NamedTuple

from simulator.engine.state import LegalMoves, Lookups, Move, PlayerState, PublicState, RuleValues


class CandidateMove(NamedTuple):
    """One legal move at one decision, with the player's own cards and all that lies open."""

    me: PlayerState
    public: PublicState
    rules: RuleValues
    lookups: Lookups
    legal: LegalMoves
    move: Move
    # A copy of `lookups.is_plain`. Where it is a constant, the compiler drops the slower routes.
    is_plain: bool
