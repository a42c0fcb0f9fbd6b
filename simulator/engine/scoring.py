"""Scores: what a round adds to them, and whether that ends the game.

Partners each have the team's score. Times `score_sign`, a higher score is always a better one.
"""

from simulator.compiler.intrinsics import select
from simulator.compiler.jit import cold_kernel, kernel
from simulator.engine.seats import (
    OWN_HAND,
    is_ally,
    is_opponent,
    is_playing,
    keep_playing,
    player_at,
)
from simulator.engine.state import NOBODY, GameState, PublicState, Seat, choice_code

WINNER_TAKES, ROUNDS_WON = (choice_code("scoring", word) for word in ("winner-takes", "rounds-won"))
WORST = -(2**62)


@kernel
def add_to_score(public: PublicState, seat: Seat, points: int) -> None:
    """Add to the score of a seat and of its partners."""
    for other in range(public.players):
        public.scores[other] += select(is_ally(other, seat, public), points, 0)


@kernel
def score_round(game: GameState, winner: Seat) -> int:
    """Score a round that a seat has won, and return the points that its opponents held.

    Only this and an effect change a score once a game has begun: search calls this too, and replays
    read the scores from the log.
    """
    public, scoring, points = game.public, game.rules.scoring, 0
    for seat in range(public.players):
        points += select(is_opponent(seat, winner, public), player_at(game, seat).hand.points, 0)
    if scoring == OWN_HAND:
        for seat in range(public.players):
            if not (public.has_outlasted and is_ally(seat, winner, public)):
                add_to_score(public, seat, player_at(game, seat).hand.points)
    else:
        add_to_score(public, winner, points if scoring == WINNER_TAKES else 1)
    return points


@kernel
def best_other_score(public: PublicState, seat: Seat) -> int:
    """Return the best score among a seat's opponents in the game, knocked out or not."""
    best, others = WORST, public.playing & ~public.sides[seat]
    for other in range(public.players):
        score = public.scores[other] * public.score_sign
        best = max(best, select(others >> other & 1, score, WORST))
    return best * public.score_sign


@kernel
def standings(public: PublicState) -> tuple[Seat, int, int]:
    """Among those playing, return the sole leader or NOBODY, the best score and the highest.

    A team is known by its lowest seat.
    """
    leader, best, highest = NOBODY, WORST, 0
    for seat in range(public.teams):
        if is_playing(seat, public):
            score = public.scores[seat] * public.score_sign
            leader = select(score > best, seat, select(score == best, NOBODY, leader))
            best, highest = max(best, score), max(highest, public.scores[seat])
    return leader, best * public.score_sign, highest


@cold_kernel
def eliminate(game: GameState, leader: Seat, best: int) -> Seat:
    """Remove whoever has reached the target without the best score. Return the last one left.

    The last to lose stay seated, so that the winner still has a runner-up.
    """
    public = game.public
    staying = public.playing
    for seat in range(public.players):
        if public.scores[seat] >= game.rules.target_score and public.scores[seat] != best:
            staying &= ~(1 << seat)
    if leader != NOBODY and staying == 1 << leader:
        return leader
    keep_playing(public, staying)
    return NOBODY


@kernel
def settle_round(game: GameState, round_winner: Seat) -> Seat:
    """Return who has won the game by the round that was just scored, or NOBODY if it goes on."""
    rules = game.rules
    if rules.single_round:
        return round_winner % game.public.teams
    leader, best, highest = standings(game.public)
    if rules.rounds:
        return leader if game.public.rounds >= rules.rounds else NOBODY
    if highest < rules.target_score:
        return NOBODY
    return eliminate(game, leader, best) if rules.elimination else leader
