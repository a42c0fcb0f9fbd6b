"""Scoring a round, and deciding whether that ends the game."""

from simulator.compiler.intrinsics import select
from simulator.compiler.jit import kernel
from simulator.engine.seats import player_at
from simulator.engine.state import GameState, PublicState, Seat


@kernel
def score_round(game: GameState, winner: Seat) -> int:
    """Give a round's winner the points left in every hand, and return those points.

    Nothing else changes a score once a game has begun: search calls this too, and replays read the
    scores from the log.
    """
    points = 0
    for seat in range(game.public.players):
        points += player_at(game, seat).hand.points
    game.public.scores[winner] += points
    return points


@kernel
def has_won_game(game: GameState, round_winner: Seat) -> bool:
    """Say whether the round that has just been scored wins its winner the game."""
    return game.rules.single_round or game.public.scores[round_winner] >= game.rules.target_score


@kernel
def best_other_score(public: PublicState, seat: Seat) -> int:
    """Return the highest score among a seat's opponents."""
    best = 0
    for other in range(public.players):
        best = max(best, select(other == seat, 0, public.scores[other]))
    return best
