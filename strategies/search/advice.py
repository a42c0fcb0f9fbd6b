"""Advice: how often a move goes on to win the round, and the game.

Learners play the round out, in many imagined worlds. Before that they play some rounds of their
own. The hidden hands are modelled on those that they held, and the rest of the game is made of
those rounds, drawn at random, which is far quicker than playing new ones each time.
"""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from simulator.compiler.intrinsics import widen
from simulator.compiler.jit import kernel
from simulator.compiler.lifetimes import made_once
from simulator.compiler.records import Array, Record, Shape
from simulator.engine.choices import is_choice
from simulator.engine.moves import PASS
from simulator.engine.play import is_round_over
from simulator.engine.recording.counters import BUCKETS
from simulator.engine.rng import deal_key, next_shuffle, randbelow, subkey
from simulator.engine.scoring import best_other_score, settle_round
from simulator.engine.seats import is_ally, keep_playing, next_starter, seat_following
from simulator.engine.state import NOBODY, BySeat, GameState, Key, Move, PublicState, Seat
from simulator.rules.options import MAX_PLAYERS
from strategies.learning.rounds import deal_level_round, take_step
from strategies.policies import compile_here
from strategies.search.hands import Models, SeenHands, deal_like, in_bucket, note_hands
from strategies.search.worlds import GAME_DTYPE, play_out, prepare_world, set_world, unseen_cards

VERSION = 3  # Moves whenever a seed's advice does.
# Experience has as many rounds as there are rollouts, between these.
FEWEST_ROUNDS, MOST_ROUNDS = 100 * BUCKETS, 20_000
ENDINGS = 16  # Of the game, for each rollout of the round.


class Outcome(Record):
    """How one round went. Its seats are counted from the one that started."""

    winner: Seat
    gains: BySeat


class Experience(Record):
    """What happened in some rounds that learners played from level scores."""

    rounds: int
    # By the number of players left in the game.
    outcomes: Annotated[Array[Outcome], Shape(MAX_PLAYERS + 1, MOST_ROUNDS)]
    seen: SeenHands


class Sample(Record):
    """The totals of one move's rollouts, by bucket."""

    rollouts: Annotated[Array[int], Shape(BUCKETS)]
    rounds_won: Annotated[Array[int], Shape(BUCKETS)]
    games_won: Annotated[Array[float], Shape(BUCKETS)]
    # What the round added to the player's lead over their best opponent.
    points: Annotated[Array[int], Shape(BUCKETS)]
    out_at_once: Annotated[Array[int], Shape(BUCKETS)]  # In the turn under way.


def gather(game: GameState, experience: Experience, seed: int) -> None:
    """Play the rounds of some experience, at a table of learners."""
    public = game.public
    for in_play in range(2 if game.rules.elimination else public.players, public.players + 1):
        for number in range(experience.rounds):
            deal_level_round(game, deal_key(seed, number), in_play)
            move = take_step(game, widen(PASS))
            while not is_round_over(public):
                if in_play == public.players and not (
                    public.matched or public.drew or is_choice(public)
                ):
                    note_hands(game, experience.seen)
                move = take_step(game, move)
            outcome = experience.outcomes[in_play, number]
            outcome.winner = play_out(game, move)
            for seat in range(in_play):
                outcome.gains[seat] = public.scores[seat]


def experience_at(game: GameState, rollouts: int, seed: int) -> Experience:
    """Have a table of learners play enough rounds to go with so many rollouts."""
    experience = Experience.zeroed()
    experience.rounds = min(max(rollouts, FEWEST_ROUNDS), MOST_ROUNDS)
    compiled_gatherer()(game, experience, seed + 1)
    return experience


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
def end_game(
    world: GameState, experience: Experience, bucket: int, round_winner: Seat, key: Key
) -> Seat:
    """Finish a game whose last round has just been scored. Return who wins it, or NOBODY."""
    public, starter = world.public, 0
    while round_winner != NOBODY:
        public.rounds += 1
        winner = settle_round(world, round_winner)
        if winner != NOBODY or public.rounds >= world.rules.round_limit:
            return winner
        starter, key = next_starter(world, starter, round_winner), next_shuffle(key)
        number = in_bucket(bucket, randbelow(key, experience.rounds), experience.rounds)
        round_winner = apply_outcome(public, experience.outcomes[public.in_play, number], starter)
    return NOBODY


@kernel
def chance_of_game(
    world: GameState, experience: Experience, bucket: int, round_winner: Seat, key: Key
) -> float:
    """Estimate seat 0's chance of winning a game whose last round has just been scored."""
    public, wins = world.public, 0
    rounds, playing, scores = public.rounds, public.playing, np.empty(MAX_PLAYERS, np.int64)
    for seat in range(public.players):
        scores[seat] = public.scores[seat]
    for ending in range(ENDINGS):
        public.rounds = rounds
        if public.playing != playing or public.direction < 0:
            keep_playing(public, playing)
        for seat in range(public.players):
            public.scores[seat] = scores[seat]
        winner = end_game(world, experience, bucket, round_winner, subkey(key, ending))
        wins += winner != NOBODY and is_ally(winner, 0, public)
    return wins / ENDINGS


@kernel
def lead_of(public: PublicState) -> int:
    return (public.scores[0] - best_other_score(public, 0)) * public.score_sign


def sample_move(
    game: GameState,
    move: Move,
    experience: Experience,
    models: Models,
    rollouts: int,
    seed: int,
    sample: Sample,
) -> None:
    """Play out one move of seat 0 many times, and add up how it does."""
    # numba frees an array after its last mention, so `worlds[0]` is never kept in a variable.
    worlds, me, public = np.empty(1, GAME_DTYPE), game.players[0], game.public
    prepare_world(worlds[0], me, public, game.rules, game.lookups)
    unseen = unseen_cards(me, public, game.lookups)
    for number in range(rollouts):
        key, bucket = subkey(np.uint64(seed), number), number % BUCKETS
        set_world(worlds[0], me, public, unseen, key)
        for seat in range(1, public.players):
            deal_like(worlds[0], seat, models, bucket)
        winner = play_out(worlds[0], move)
        sample.rollouts[bucket] += 1
        sample.rounds_won[bucket] += winner != NOBODY and is_ally(winner, 0, public)
        sample.out_at_once[bucket] += winner == 0 and worlds[0].public.turns == public.turns
        sample.points[bucket] += lead_of(worlds[0].public) - lead_of(public)
        sample.games_won[bucket] += chance_of_game(worlds[0], experience, bucket, winner, key)


@made_once
def compiled_gatherer() -> Callable[[GameState, Experience, int], None]:
    return compile_here(gather, "")


@made_once
def compiled_sampler() -> Callable[[GameState, Move, Experience, Models, int, int, Sample], None]:
    return compile_here(sample_move, "the adviser")
