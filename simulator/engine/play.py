"""Playing a round a decision at a time.

`advance` plays until somebody must decide, and `apply` makes their move. Every kind of play is a
loop over those two.
"""

from simulator.compiler.intrinsics import rarely, widen
from simulator.compiler.jit import kernel
from simulator.engine.choices import is_choice
from simulator.engine.decisions import find_lays
from simulator.engine.pile import refill_row
from simulator.engine.resolving import apply_choice, resolve
from simulator.engine.seats import player_at
from simulator.engine.state import (
    ENDING,
    LAYING,
    MATCHING,
    NOBODY,
    OPENING,
    REFILLING,
    STALLED,
    STARTING,
    WENT_OUT,
    GameState,
    Move,
    PublicState,
    Seat,
)
from simulator.engine.turn import apply_in_turn, begin_turn, can_match_on, end_matching, end_turn


@kernel
def advance(game: GameState) -> bool:
    """Play until a decision is due, or else to the end of the round. Say whether one is due.

    If so, `public.decider` must make it, `public.phase` is its kind, and `legal` has its moves.
    """
    public, me = game.public, player_at(game, game.public.to_play)
    if public.phase == MATCHING and not can_match_on(game, me):
        public.phase = REFILLING
    if public.phase == REFILLING:
        end_matching(game)
        refill_row(game)
    if public.phase == LAYING and not find_lays(game, me):
        public.phase = ENDING
    if public.phase == ENDING:
        end_turn(game, me)
    if rarely(public.phase >= OPENING):
        resolve(game)
    if public.phase == STARTING:
        begin_turn(game)
    return is_deciding(public)


@kernel
def apply(game: GameState, move: Move) -> None:
    """Make the decider's move, which must be legal."""
    if rarely(is_choice(game.public)):
        apply_choice(game, move)
    else:
        apply_in_turn(game, move)


@kernel
def is_deciding(public: PublicState) -> bool:
    return public.phase < STARTING


@kernel
def is_round_over(public: PublicState) -> bool:
    return WENT_OUT <= public.phase <= STALLED


@kernel
def round_winner_of(public: PublicState) -> Seat:
    """Return who has gone out, or NOBODY."""
    return widen(public.to_play) if public.phase == WENT_OUT else NOBODY
