"""Who sits where, whose turn is next, and who starts a round."""

from simulator.compiler.intrinsics import select, widen
from simulator.compiler.jit import kernel
from simulator.engine.rng import randbelow, seating_key, subkey
from simulator.engine.state import GameState, Key, PlayerState, PublicState, Seat, choice_code

AFTER_WINNER, ROTATE, WINNER = (
    choice_code("next_starter", word) for word in ("after-winner", "rotate", "winner")
)


@kernel
def player_at(game: GameState, seat: Seat) -> PlayerState:
    return game.players[game.seating[seat]]


@kernel
def seat_after(seat: Seat, public: PublicState) -> Seat:
    """Return the next seat up, going round the table."""
    return select(seat + 1 == public.players, 0, seat + 1)


@kernel
def next_to_play(public: PublicState) -> Seat:
    """Return the seat whose turn follows this one. Nothing else works that out."""
    return seat_after(widen(public.seat), public)


@kernel
def seat_players(game: GameState, deal: Key, rotation: int) -> None:
    """Put the players in this deal's order round the table, turned by `rotation` seats.

    Each deal has an order of its own, since what a player leaves in the row goes to the next one.
    """
    players, key = game.public.players, seating_key(deal)
    for player in range(players):
        place = randbelow(subkey(key, player), player + 1)
        game.order[player] = game.order[place]
        game.order[place] = player
    for seat in range(players):
        game.seating[seat] = game.order[rotation]
        rotation = seat_after(rotation, game.public)


@kernel
def lowest_scorer(public: PublicState, winner: Seat) -> Seat:
    """Return the seat with the lowest score: among equals, the first after the round's winner."""
    lowest = seat = seat_after(winner, public)
    while seat != winner:
        seat = seat_after(seat, public)
        if public.scores[seat] < public.scores[lowest]:
            lowest = seat
    return lowest


@kernel
def next_starter(game: GameState, starter: Seat, winner: Seat) -> Seat:
    """Return the seat that starts the next round, given who started and won the last."""
    rule = game.rules.next_starter
    if rule == AFTER_WINNER:
        return seat_after(winner, game.public)
    if rule == ROTATE:
        return seat_after(starter, game.public)
    if rule == WINNER:
        return winner
    return lowest_scorer(game.public, winner)
