"""The log from which replays are made, and the part of it that strategies see as the history."""

from simulator.compiler.intrinsics import widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.engine.state import HISTORY_LENGTH, LOG_WINDOW, GameState, Seat

# An entry has a kind, a seat and a value. The value is a card unless a comment says otherwise.
(
    SEATED,  # the player's index
    DEALT,
    TURNED_UP,
    ROUND_BEGINS,  # no value; the seat starts
    MATCH,  # a move
    BONUS_MATCH,  # a move
    TURN_DRAW,
    BONUS_DRAW,
    UNMATCHED_DRAW,
    CALL_DRAW,
    RESHUFFLE,  # no value
    REFILL,
    LAY,
    TURN_ENDS,  # no value
    SCORE,  # the seat's score; one for each seat comes before the round's end
    ROUND_WON,  # the round's points
    ROUND_STALLS,  # no value
    GAME_WON,  # no value
    GAME_UNFINISHED,  # no value
    EFFECT_DRAW,
    TARGET,  # no value; one for each target comes before the effect, or the answer that sends it on
    EFFECT,  # its index in the rules
    ROW_CLEARED,  # no value
    SKIP,  # no value; the seat misses a turn
    ANSWER,  # the card, with the answer's index as its detail
    DISCARD,
    ROW_DISCARD,
    PASS_CARD,  # the card, with the seat that gets it as its detail
    KNOCK_OUT,  # no value
    JUMP_IN,  # no value
    AIMED,  # the effect's index; the seat is the next of its first targets, if it can be answered
) = range(31)
DETAIL_SHIFT = 8  # A value's detail lies above its card.

NO_SEAT = NO_VALUE = 0

# Sets of kinds, as masks.
DRAWS = sum(1 << kind for kind in (TURN_DRAW, BONUS_DRAW, UNMATCHED_DRAW, CALL_DRAW, EFFECT_DRAW))
IN_HISTORY = DRAWS | sum(
    1 << kind
    for kind in (
        *(TURNED_UP, MATCH, BONUS_MATCH, RESHUFFLE, REFILL, LAY, EFFECT, ROW_CLEARED, SKIP),
        *(ANSWER, DISCARD, ROW_DISCARD, PASS_CARD, KNOCK_OUT, JUMP_IN),
    )
)
ROUND_ENDS = 1 << ROUND_WON | 1 << ROUND_STALLS


@kernel
def add_to_history(game: GameState, kind: int, seat: Seat, value: int) -> None:
    """Add what was seen of an event to the history, or empty it if the round is over.

    A card that was passed is kept, and is hidden from third parties when they read it.
    """
    history = game.history
    if 1 << kind & IN_HISTORY:
        is_hidden = kind == EFFECT or (1 << kind & DRAWS != 0 and not game.lookups.is_shown[value])
        place = history.count & (HISTORY_LENGTH - 1)
        history.kinds[place], history.seats[place] = kind, seat
        history.values[place] = NO_VALUE if is_hidden else value
        history.turns[place] = game.public.turns
        history.count += 1
    elif 1 << kind & ROUND_ENDS:
        history.count = 0


@cold_kernel
def add_to_log(game: GameState, kind: int, seat: Seat, value: int) -> None:
    """Add an entry to the history, and to the log if it falls in the log's window."""
    if 0 <= game.logged < LOG_WINDOW:
        entry = game.log[game.logged]
        entry.kind, entry.seat, entry.value = kind, seat, value
    game.logged += 1
    add_to_history(game, kind, seat, value)


@kernel
def log(game: GameState, kind: int, seat: Seat, value: int) -> None:
    """Note an event, if this game is being logged."""
    if game.logging:
        add_to_log(game, widen(kind), widen(seat), widen(value))


@kernel
def log_scores(game: GameState) -> None:
    if game.logging:
        for seat in range(game.public.players):
            log(game, SCORE, seat, game.public.scores[seat])
