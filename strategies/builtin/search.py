"""Determinised Monte Carlo search: guess the hidden cards, play each move out, and average.

It starts from what a policy is given, so it cannot see a hidden card. The rounds are played out by
the engine itself, in an imagined `world`, with one quick policy in every seat.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from simulator.cards import CARD_CODES, FIRST_CARD
from simulator.compiler.intrinsics import call_address, copy_record, copy_start, widen
from simulator.compiler.jit import kernel
from simulator.engine.moves import PASS, list_moves
from simulator.engine.pile import deal_cards
from simulator.engine.recording import events
from simulator.engine.rng import subkey
from simulator.engine.scoring import best_other_score, score_round, settle_round, standings
from simulator.engine.seats import is_ally, is_playing
from simulator.engine.state import (
    BYTES_BEFORE_WAITING,
    MAX_DECK,
    NOBODY,
    GameState,
    Key,
    LegalMoves,
    Lookups,
    Move,
    PlayerState,
    PublicState,
    RuleValues,
    Seat,
    choice_code,
)
from simulator.engine.turn import finish_round
from strategies.memory import as_memory
from strategies.policies import Policy, compile_here

Pile = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]

MAX_CANDIDATES = 12  # Only a wild in a big hand gives more legal moves.
FIRST_CUT, CUT_EVERY = 16, 8  # Samples before hopeless moves are first dropped, and between cuts.
HOPELESS = 1.7  # Standard errors behind the leader.
POINTS_MARGIN, ROUNDS_MARGIN = 40.0, 1.5
ROUNDS_WON = choice_code("scoring", "rounds-won")
GAME_DTYPE = GameState.dtype


@kernel
def prepare_world(
    world: GameState, me: PlayerState, public: PublicState, rules: RuleValues, lookups: Lookups
) -> None:
    """Give an imagined table the rules, and the rollout policy with no traits in every seat."""
    copy_record(world.rules, rules)
    copy_record(world.lookups, lookups)
    world.bucket, world.logging = 0, False
    for seat in range(public.players):
        player = world.players[seat]
        copy_record(player, me)
        player.policy = as_memory(me.memory).rollout_policy
        player.slip = player.overlook = player.forget = player.colour_blind = 0
        world.seating[seat] = player.index = seat


@kernel
def unseen_cards(me: PlayerState, public: PublicState, lookups: Lookups) -> Pile:
    """List the cards that may be in the pile or in an opponent's hand."""
    copies, unseen, count = np.empty(CARD_CODES, np.int64), np.empty(MAX_DECK, np.uint8), 0
    for card in range(FIRST_CARD, CARD_CODES):
        seen = me.hand.count[card] + public.row.count[card] + public.staying.count[card]
        copies[card] = lookups.copies[card] - widen(seen)
    for place in range(public.discarded):
        copies[public.discards[place]] -= 1
    for card in range(FIRST_CARD, CARD_CODES):
        for _ in range(copies[card]):
            unseen[count] = card
            count += 1
    return unseen[:count]


@kernel
def determinise(
    world: GameState, me: PlayerState, public: PublicState, unseen: Pile, key: Key
) -> None:
    """Set the world to the real position, with the unseen cards dealt as `key` shuffles them."""
    copy_start(world.public, public, BYTES_BEFORE_WAITING + public.waiting_count)
    copy_record(world.players[public.seat].hand, me.hand)
    world.public.caught = False
    world.shuffle_rng, world.in_pile = key, len(unseen)
    for place in range(len(unseen)):
        world.pile[place] = unseen[place]
    for seat in range(public.players):
        if seat != public.seat:
            deal_cards(world, world.players[seat].hand, public.hand_sizes[seat], events.DEALT, seat)


@kernel
def rollout(
    world: GameState, me: PlayerState, public: PublicState, unseen: Pile, key: Key, move: Move
) -> Seat:
    """Guess the hidden cards, make a move and play the round out. Return who wins it."""
    determinise(world, me, public, unseen, key)
    return finish_round(world, move)


@kernel
def points_to_go(world: GameState, highest: int) -> float:
    """Guess the points still to be played for, with a margin so that no lead is ever safe."""
    rules = world.rules
    margin = ROUNDS_MARGIN if rules.scoring == ROUNDS_WON else POINTS_MARGIN
    if rules.rounds:
        return margin * (1 + max(rules.rounds - world.public.rounds, 0) / 2)
    return max(rules.target_score - highest, 0) + margin


@kernel
def chance_of_game(world: GameState, seat: Seat, round_winner: Seat) -> float:
    """Score a rollout, and guess a seat's chance of winning the game from there.

    Each side's chance is taken to fall with the cube of the points that it still needs.
    """
    public = world.public
    if round_winner != NOBODY:
        score_round(world, round_winner)
        public.rounds += 1
        winner = settle_round(world, round_winner)
        if winner != NOBODY:
            return is_ally(winner, seat, public)
    _, best, highest = standings(public)
    own = everyone = 0.0
    for other in range(public.teams):
        need = (best - public.scores[other]) * public.score_sign + points_to_go(world, highest)
        chance = 1 / (need * need * need) if is_playing(other, public) else 0.0
        everyone += chance
        if is_ally(other, seat, public):
            own = chance
    return own / everyone


@kernel
def remove_move(legal: LegalMoves, move: Move) -> None:
    legal.may_pass &= move != PASS
    kept = 0
    for index in range(legal.count):
        legal.moves[kept] = legal.moves[index]
        kept += legal.moves[index] != move
    legal.count = kept


@kernel
def candidate_moves(
    me: PlayerState, public: PublicState, rules: RuleValues, lookups: Lookups, legal: LegalMoves
) -> NDArray[np.int64]:
    """Take from the legal moves those worth searching, in the rollout policy's order."""
    list_moves(legal, me.hand, lookups)
    policy = as_memory(me.memory).rollout_policy
    moves = np.empty(min(widen(legal.count) + legal.may_pass, MAX_CANDIDATES), np.int64)
    for place in range(len(moves)):
        moves[place] = call_address(policy, (me, public, rules, lookups, legal))
        remove_move(legal, moves[place])
    return moves


@kernel
def leader_of(alive: Flags, totals: Floats) -> int:
    """Return the index of the move that has done best, of those not yet dropped."""
    leader = -1
    for move in range(len(alive)):
        if alive[move] and (leader < 0 or totals[move] > totals[leader]):
            leader = move
    return leader


@kernel
def drop_hopeless(alive: Flags, totals: Floats, squared_gaps: Floats, samples: int) -> int:
    """Drop the moves that are clearly behind the leader, and return how many are left.

    Moves share their samples, so each is compared with the leader sample by sample.
    """
    leader, left = leader_of(alive, totals), 0
    for move in range(len(alive)):
        gap = totals[leader] - totals[move]
        spread = squared_gaps[max(move, leader), min(move, leader)] - gap * gap / samples
        alive[move] &= gap * gap <= HOPELESS**2 * spread
        left += alive[move]
    return left


def search_policy(
    me: PlayerState, public: PublicState, rules: RuleValues, lookups: Lookups, legal: LegalMoves
) -> Move:
    """Return the candidate move whose rollouts give the best chance of winning the game."""
    # numba frees an array after its last mention, so `worlds[0]` is never kept in a variable.
    worlds, moves = np.empty(1, GAME_DTYPE), candidate_moves(me, public, rules, lookups, legal)
    prepare_world(worlds[0], me, public, rules, lookups)
    unseen = unseen_cards(me, public, lookups)
    alive, values = np.ones(len(moves), np.bool_), np.zeros(len(moves))
    totals, squared_gaps = np.zeros(len(moves)), np.zeros((len(moves), len(moves)))
    for sample in range(1, as_memory(me.memory).rollouts + 1):
        key = subkey(public.player_rng, sample)
        for index in range(len(moves)):
            if alive[index]:
                winner = rollout(worlds[0], me, public, unseen, key, moves[index])
                values[index] = chance_of_game(worlds[0], public.seat, winner)
                totals[index] += values[index]
                for other in range(index):
                    squared_gaps[index, other] += (values[index] - values[other]) ** 2
        cut = sample >= FIRST_CUT and sample % CUT_EVERY == 0
        if cut and drop_hopeless(alive, totals, squared_gaps, sample) == 1:
            break
    return moves[leader_of(alive, totals)]


@cache
def compiled_search() -> Policy:
    return compile_here(search_policy, "expert")


def sample_move(game: GameState, move: Move, rollouts: int, seed: int) -> tuple[int, int, float]:
    """Play out one move of seat 0, for advice.

    Return the rounds won, the points that they add to its lead, and the sum of their squares.
    """
    worlds, me, public = np.empty(1, GAME_DTYPE), game.players[0], game.public
    prepare_world(worlds[0], me, public, game.rules, game.lookups)
    unseen = unseen_cards(me, public, game.lookups)
    wins, balance, squares = 0, 0, 0.0
    for sample in range(rollouts):
        winner = rollout(worlds[0], me, public, unseen, subkey(np.uint64(seed), sample), move)
        if winner != NOBODY:
            score_round(worlds[0], winner)
            after = worlds[0].public
            lead = (after.scores[0] - best_other_score(after, 0)) * after.score_sign
            wins += is_ally(winner, 0, after)
            balance += lead
            squares += float(lead) * lead  # Scoring effects can take a square past 64 bits.
    return wins, balance, squares


@cache
def compiled_sampler() -> Callable[[GameState, Move, int, int], tuple[int, int, float]]:
    return compile_here(sample_move, "the adviser")
