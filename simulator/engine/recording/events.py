"""The log from which replays are made. An event is four bytes: its kind and a move's worth."""

from simulator.compiler.jit import kernel
from simulator.engine.state import LOG_WINDOW, GameState

# The three bytes after the kind hold a move for MATCH and BONUS_MATCH, points for POINTS, and
# otherwise a seat and a card.
(
    SEATED,  # The "card" is the player.
    DEALT,
    TURNED_UP,
    ROUND_BEGINS,
    MATCH,
    BONUS_MATCH,
    TURN_DRAW,
    BONUS_DRAW,
    UNMATCHED_DRAW,
    CALL_DRAW,
    RESHUFFLE,
    REFILL,
    LAY,
    TURN_ENDS,
    POINTS,
    ROUND_STALLS,
    GAME_WON,
    GAME_UNFINISHED,
) = range(18)


@kernel
def log_value(game: GameState, kind: int, value: int) -> None:
    if game.logging:
        if 0 <= game.logged < LOG_WINDOW:
            game.log[game.logged] = kind << 24 | value
        game.logged += 1


@kernel
def log(game: GameState, kind: int, seat: int, card: int) -> None:
    log_value(game, kind, seat << 8 | card)
