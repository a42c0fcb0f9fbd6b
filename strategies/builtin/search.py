"""Determinised Monte Carlo search: guess the hidden cards, play each move out, and average.

It starts from what a chooser is given, so it cannot see a hidden card. The rounds are played out
by the engine itself, with one quick strategy in every seat.
"""

from functools import cache
from typing import Any

import numba
import numpy as np

from simulator.cards import CARD_CODES
from simulator.compiler.intrinsics import call_policy, copy_record
from simulator.compiler.jit import kernel
from simulator.engine.moves import PASS, list_offer
from simulator.engine.pile import deal_cards
from simulator.engine.recording import events
from simulator.engine.rng import Key, subkey
from simulator.engine.scoring import points_in_hands
from simulator.engine.state import (
    GAME,
    MAX_DECK,
    NOBODY,
    GameState,
    LegalMoves,
    Lookups,
    PlayerState,
    PublicState,
)
from simulator.engine.turn import finish_round
from strategies.policies import compile_strategy
from strategies.weighted.opcodes import ROLLOUTS

MAX_CANDIDATES = 12  # The policy's favourites. Only a wild in a big hand offers more.
FIRST_CUT, CUT_EVERY = 16, 8  # Samples before hopeless moves are first dropped, and between cuts.
HOPELESS = 1.7  # Standard errors behind the leader.
GAME_RECORD = numba.from_dtype(GAME)


@kernel
def imagine(world: GameState, me: PlayerState, table: PublicState, rules: Lookups) -> Any:
    """Seat the policy all round an imagined table, and return the cards that might be anywhere."""
    copy_record(world.rules, rules)
    world.bucket, world.logging = 0, False
    for seat in range(table.size):
        player = world.players[seat]
        copy_record(player, me)
        player.chooser, player.slip, player.overlook, player.forget = me.helper, 0, 0, 0
        world.seating[seat] = player.index = seat
    copies, unseen, count = np.empty(CARD_CODES, np.int64), np.empty(MAX_DECK, np.uint8), 0
    for card in range(1, CARD_CODES):
        copies[card] = rules.copies[card] - np.int64(me.hand.count[card] + table.row.count[card])
    for place in range(table.discarded):
        copies[table.discards[place]] -= 1
    for card in range(1, CARD_CODES):
        for _ in range(copies[card]):
            unseen[count] = card
            count += 1
    return unseen[:count]


@kernel
def play_out(
    world: GameState, me: PlayerState, table: PublicState, unseen: Any, key: Key, move: int
) -> int:
    """Deal the unseen cards by `key`, make the move, and return the seat that wins the round."""
    copy_record(world.table, table)
    copy_record(world.players[table.seat].hand, me.hand)
    world.table.caught = False
    world.shuffle, world.in_pile = key, len(unseen)
    for place in range(len(unseen)):
        world.pile[place] = unseen[place]
    for seat in range(table.size):
        if seat != table.seat:
            deal_cards(world, world.players[seat].hand, table.hand_sizes[seat], events.DEALT, seat)
    return finish_round(world, move)


@kernel
def chance_of_game(world: GameState, seat: int, winner: int) -> float:
    """A rough chance of winning the game: each player's falls with the cube of what they need."""
    table, rules = world.table, world.rules
    if winner != NOBODY:
        table.scores[winner] += points_in_hands(world)
        if rules.single_round or table.scores[winner] >= rules.target_score:
            return winner == seat
    own = everyone = 0.0
    for other in range(table.size):
        need = rules.target_score - table.scores[other] + 40.0
        everyone += 1 / (need * need * need)
        if other == seat:
            own = 1 / (need * need * need)
    return own / everyone


@kernel
def favourites(me: PlayerState, table: PublicState, rules: Lookups, offer: LegalMoves) -> Any:
    """The moves worth searching, the policy's first choice first. This empties the offer."""
    list_offer(offer, me.hand, rules)
    moves = np.empty(min(offer.count + 0 + offer.may_pass, MAX_CANDIDATES), np.int64)
    for place in range(len(moves)):
        moves[place] = call_policy(me.helper, me, table, rules, offer)
        offer.may_pass &= moves[place] != PASS
        kept = 0
        for index in range(offer.count):
            offer.moves[kept] = offer.moves[index]
            kept += offer.moves[index] != moves[place]
        offer.count = kept
    return moves


@kernel
def leader_of(alive: Any, totals: Any) -> int:
    leader = NOBODY
    for move in range(len(alive)):
        if alive[move] and (leader == NOBODY or totals[move] > totals[leader]):
            leader = move
    return leader


@kernel
def drop_hopeless(alive: Any, totals: Any, squared_gaps: Any, samples: int) -> int:
    """Moves share their samples, so each is compared with the leader sample by sample."""
    leader, left = leader_of(alive, totals), 0
    for move in range(len(alive)):
        gap = totals[leader] - totals[move]
        spread = squared_gaps[max(move, leader), min(move, leader)] - gap * gap / samples
        alive[move] &= gap * gap <= HOPELESS**2 * spread
        left += alive[move]
    return left


def choose_by_search(me: PlayerState, table: PublicState, rules: Lookups, offer: LegalMoves) -> int:
    worlds, moves = np.empty(1, GAME_RECORD), favourites(me, table, rules, offer)
    unseen = imagine(worlds[0], me, table, rules)
    alive, values = np.ones(len(moves), np.bool_), np.zeros(len(moves))
    totals, squared_gaps = np.zeros(len(moves)), np.zeros((len(moves), len(moves)))
    for sample in range(1, int(me.parameters[ROLLOUTS]) + 1):
        for index in range(len(moves)):
            if alive[index]:
                key = subkey(table.luck, sample)
                winner = play_out(worlds[0], me, table, unseen, key, moves[index])
                values[index] = chance_of_game(worlds[0], table.seat, winner)
                totals[index] += values[index]
                for other in range(index):
                    squared_gaps[index, other] += (values[index] - values[other]) ** 2
        cut = sample >= FIRST_CUT and sample % CUT_EVERY == 0
        if cut and drop_hopeless(alive, totals, squared_gaps, sample) == 1:
            break
    return moves[leader_of(alive, totals)]


@cache
def compiled_search() -> Any:
    return compile_strategy(choose_by_search, "expert")


def sample_move(games: Any, move: int, rollouts: int, seed: int) -> tuple[int, int, float]:
    """For advice to seat 0: rounds won after a move, points won or lost, and their squares."""
    game, worlds = games[0], np.empty(1, GAME_RECORD)
    me = game.players[0]
    unseen = imagine(worlds[0], me, game.table, game.rules)
    wins, points, squares = 0, 0, 0.0
    for sample in range(rollouts):
        winner = play_out(worlds[0], me, game.table, unseen, subkey(np.uint64(seed), sample), move)
        if winner != NOBODY:
            pot = points_in_hands(worlds[0])
            wins += winner == 0
            points += pot if winner == 0 else -pot
            squares += pot * pot
    return wins, points, squares


@cache
def compiled_sampler() -> Any:
    signature = (GAME_RECORD[::1], numba.int64, numba.int64, numba.int64)
    return compile_strategy(sample_move, "the adviser", signature=signature)
