"""Advice: how often one move goes on to win the round, and the game.

Learners play the round out, in many imagined worlds. The rest of the game is made of rounds drawn
at random from some that they have played, which is far quicker than playing new ones each time.
"""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from simulator.compiler.intrinsics import widen
from simulator.compiler.jit import kernel
from simulator.compiler.lifetimes import made_once
from simulator.compiler.records import Array, Record, Shape
from simulator.engine.rng import deal_key, next_shuffle, randbelow, subkey
from simulator.engine.scoring import best_other_score, settle_round
from simulator.engine.seats import is_ally, keep_playing, next_starter, seat_following
from simulator.engine.state import NOBODY, BySeat, GameState, Key, Move, PublicState, Seat
from simulator.engine.stepping import FIRST_TURN
from simulator.rules.options import MAX_PLAYERS
from strategies.learning.rounds import deal_level_round
from strategies.policies import compile_here
from strategies.search.worlds import GAME_DTYPE, determinise, play_out, prepare_world, unseen_cards

VERSION = 2  # Moves whenever a seed's advice does.
FEWEST_OUTCOMES, MOST_OUTCOMES = 500, 20_000  # There are as many as rollouts, between these.
ENDINGS = 16  # Of the game, for each rollout of the round.


class Outcome(Record):
    """How one round went. Its seats are counted from the one that started."""

    winner: Seat
    gains: BySeat


class Sample(Record):
    """The totals of one move's rollouts, and the work behind them."""

    rounds_won: int
    points: int  # What the round added to the player's lead over their best opponent.
    points_squared: float
    games_won: float
    games_won_squared: float
    scores: BySeat  # After the round that was last played out.
    outcome_count: int
    # By the number of players left in the game.
    outcomes: Annotated[Array[Outcome], Shape(MAX_PLAYERS + 1, MOST_OUTCOMES)]


@kernel
def gather_outcomes(world: GameState, sample: Sample, seed: int) -> None:
    """Play the rounds that the rest of a game is drawn from."""
    public = world.public
    for in_play in range(2 if world.rules.elimination else public.players, public.players + 1):
        for number in range(sample.outcome_count):
            deal_level_round(world, deal_key(seed, number), in_play)
            outcome = sample.outcomes[in_play, number]
            outcome.winner = play_out(world, widen(FIRST_TURN))
            for seat in range(in_play):
                outcome.gains[seat] = public.scores[seat]


@kernel
def apply_outcome(public: PublicState, outcome: Outcome, starter: Seat) -> Seat:
    """Add a round's gains to the scores, as if this seat had started it. Return who won it."""
    seat, winner = starter, NOBODY
    for place in range(public.in_play):
        public.scores[seat] += outcome.gains[place]
        if place == outcome.winner:
            winner = seat
        seat = seat_following(seat, public)
    return winner


@kernel
def end_game(world: GameState, sample: Sample, round_winner: Seat, key: Key) -> Seat:
    """Finish a game whose last round has just been scored. Return who wins it, or NOBODY."""
    public, starter = world.public, 0
    while round_winner != NOBODY:
        public.rounds += 1
        winner = settle_round(world, round_winner)
        if winner != NOBODY or public.rounds >= world.rules.round_limit:
            return winner
        starter, key = next_starter(world, starter, round_winner), next_shuffle(key)
        outcome = sample.outcomes[public.in_play, randbelow(key, sample.outcome_count)]
        round_winner = apply_outcome(public, outcome, starter)
    return NOBODY


@kernel
def chance_of_game(world: GameState, sample: Sample, round_winner: Seat, key: Key) -> float:
    """Estimate seat 0's chance of winning a game whose last round has just been scored."""
    public, wins = world.public, 0
    rounds, playing = public.rounds, public.playing
    for seat in range(public.players):
        sample.scores[seat] = public.scores[seat]
    for ending in range(ENDINGS):
        public.rounds = rounds
        if public.playing != playing or public.direction < 0:
            keep_playing(public, playing)
        for seat in range(public.players):
            public.scores[seat] = sample.scores[seat]
        winner = end_game(world, sample, round_winner, subkey(key, ending))
        wins += winner != NOBODY and is_ally(winner, 0, public)
    return wins / ENDINGS


@kernel
def lead_of(public: PublicState) -> int:
    return (public.scores[0] - best_other_score(public, 0)) * public.score_sign


def sample_move(game: GameState, move: Move, rollouts: int, seed: int, sample: Sample) -> None:
    """Play out one move of seat 0 many times, and add up how it does."""
    # numba frees an array after its last mention, so `worlds[0]` is never kept in a variable.
    worlds, me, public = np.empty(1, GAME_DTYPE), game.players[0], game.public
    prepare_world(worlds[0], me, public, game.rules, game.lookups)
    unseen = unseen_cards(me, public, game.lookups)
    determinise(worlds[0], me, public, unseen, np.uint64(seed))
    if not game.rules.single_round:
        sample.outcome_count = min(max(rollouts, FEWEST_OUTCOMES), MOST_OUTCOMES)
        gather_outcomes(worlds[0], sample, seed + 1)
    for number in range(rollouts):
        key = subkey(np.uint64(seed), number)
        determinise(worlds[0], me, public, unseen, key)
        winner = play_out(worlds[0], move)
        points = lead_of(worlds[0].public) - lead_of(public)
        sample.rounds_won += winner != NOBODY and is_ally(winner, 0, public)
        sample.points += points
        sample.points_squared += float(points) * points  # A square can pass 64 bits.
        chance = chance_of_game(worlds[0], sample, winner, key)
        sample.games_won += chance
        sample.games_won_squared += chance * chance


@made_once
def compiled_sampler() -> Callable[[GameState, Move, int, int, Sample], None]:
    return compile_here(sample_move, "the adviser")
