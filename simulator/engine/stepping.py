"""Playing a round one turn at a time, for training, search and advice.

They call `step` by its address, so that a turn is compiled once for all of them.
"""

from simulator.compiler.intrinsics import widen
from simulator.compiler.jit import Entry, compile_entry
from simulator.compiler.lifetimes import made_once
from simulator.engine.seats import next_to_play, player_at
from simulator.engine.state import GameState, Move
from simulator.engine.turn import begin_turn, finish_turn

# In place of a move.
FIRST_TURN, WENT_OUT, STALLED = -1, -2, -3


def step(game: GameState, move: Move) -> Move:
    """Finish the turn under way with a move, begin the next, and return its first move.

    Given FIRST_TURN, there is no turn to finish, and `public.seat` begins. If the round ends, the
    answer is WENT_OUT, of that seat, or STALLED.
    """
    public = game.public
    seat = widen(public.seat)
    if move != FIRST_TURN:
        me = player_at(game, seat)
        finish_turn(game, me, move)
        if me.hand.size == 0:
            return WENT_OUT
        if public.turns >= game.rules.turn_limit:
            return STALLED
        seat = next_to_play(game)
    return begin_turn(game, player_at(game, seat), seat)


@made_once
def compiled_step() -> Entry[[GameState, Move], Move]:
    return compile_entry(step, "the engine for practice and search")
