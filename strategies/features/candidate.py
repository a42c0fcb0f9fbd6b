"""A candidate move, from which every word is worked out."""

from typing import NamedTuple

from simulator.compiler.jit import kernel
from simulator.engine.choices import detail_of, is_choice
from simulator.engine.state import LegalMoves, Lookups, Move, PlayerState, PublicState, RuleValues


class CandidateMove(NamedTuple):
    """One legal move at one decision, with the player's own cards and all that lies open."""

    me: PlayerState
    public: PublicState
    rules: RuleValues
    lookups: Lookups
    legal: LegalMoves
    move: Move  # Its cards. That is the whole of it, unless it is one of the engine's choices,
    detail: int  # which have this too.
    # A copy of `lookups.is_plain`. Where it is a constant, the compiler drops the slower routes.
    is_plain: bool


@kernel
def parts_of(move: Move, public: PublicState) -> tuple[Move, int]:
    """Split a move into its cards and its detail."""
    detail = detail_of(move) if is_choice(public) else 0
    return move - detail, detail
