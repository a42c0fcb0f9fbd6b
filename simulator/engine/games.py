"""Rounds, games and runs of games."""

from functools import cache
from typing import Any

import numba
import numpy as np

from simulator.cards import NO_CARD
from simulator.compiler.jit import compile_entry, kernel
from simulator.engine.pile import deal_cards
from simulator.engine.recording import events
from simulator.engine.recording.events import log, log_value
from simulator.engine.rng import Key, randbelow, subkey
from simulator.engine.scoring import (
    count_game,
    count_round,
    count_round_won,
    follow_race,
    player_at,
    points_in_hands,
)
from simulator.engine.state import GAME, GAME_ROW, NOBODY, GameState, code
from simulator.engine.turn import finish_round, open_turn, seat_after
from simulator.results.tallies import BUCKETS

AFTER_WINNER, ROTATE, WINNER = (
    code("next_starter", word) for word in ("after-winner", "rotate", "winner")
)


@kernel
def deal_key(seed: int, deal: int) -> Key:
    return subkey(np.uint64(seed), deal)


@kernel
def seating_key(deal: Key) -> Key:
    return subkey(deal, 0)


@kernel
def shuffle_key(deal: Key, round_number: int) -> Key:
    return subkey(deal, 2 * round_number + 1)


@kernel
def luck_key(deal: Key, round_number: int) -> Key:
    return subkey(deal, 2 * round_number + 2)


@kernel
def seat_players(game: GameState, deal: Key, rotation: int) -> None:
    """Each deal has its own order round the table, since a player feeds the next one."""
    size, key = game.table.size, seating_key(deal)
    for player in range(size):
        place = randbelow(subkey(key, player), player + 1)
        game.order[player] = game.order[place]
        game.order[place] = player
    for seat in range(size):
        game.seating[seat] = game.order[rotation]
        rotation = seat_after(rotation, game.table)


@kernel
def begin_game(game: GameState) -> None:
    table = game.table
    game.rounds = game.turns = game.largest_hand = 0
    game.largest_row = game.rules.row_size
    game.leader, game.reached_half = NOBODY, False
    for seat in range(table.size):
        player = player_at(game, seat)
        table.scores[seat] = player.head_start
        game.largest_hand = max(game.largest_hand, player.cards)
        log(game, events.SEATED, seat, player.index)
    for seat in range(table.size):
        follow_race(game, seat)


@kernel
def deal_round(game: GameState, deal: Key) -> None:
    table, rules = game.table, game.rules
    game.shuffle = shuffle_key(deal, game.rounds)
    table.luck = table.round_luck = luck_key(deal, game.rounds)
    table.turns = table.discarded = 0
    game.in_pile = rules.deck_size
    for place in range(rules.deck_size):
        game.pile[place] = rules.deck[place]
    for seat in range(table.size):
        player = player_at(game, seat)
        deal_cards(game, player.hand, player.cards, events.DEALT, seat)
        table.hand_sizes[seat] = player.cards
    deal_cards(game, table.row, rules.row_size, events.TURNED_UP, 0)


@kernel
def play_round(game: GameState, deal: Key, starter: int) -> int:
    """Returns the winner's seat, or NOBODY after a stall."""
    deal_round(game, deal)
    log(game, events.ROUND_BEGINS, starter, NO_CARD)
    winner = finish_round(game, open_turn(game, player_at(game, starter), starter))
    count_round(game)
    if winner == NOBODY:
        log_value(game, events.ROUND_STALLS, 0)
        return NOBODY
    points = points_in_hands(game)
    game.table.scores[winner] += points
    count_round_won(game, starter, winner, points)
    follow_race(game, winner)
    log_value(game, events.POINTS, points)
    return winner


@kernel
def next_starter(game: GameState, starter: int, winner: int) -> int:
    table, rule = game.table, game.rules.next_starter
    if rule == AFTER_WINNER:
        return seat_after(winner, table)
    if rule == ROTATE:
        return seat_after(starter, table)
    if rule == WINNER:
        return winner
    lowest = seat = seat_after(winner, table)
    while seat != winner:
        seat = seat_after(seat, table)
        if table.scores[seat] < table.scores[lowest]:
            lowest = seat
    return lowest


@kernel
def play_game(game: GameState, deal: Key) -> int:
    """Returns the winner's seat, or NOBODY for an unfinished game."""
    rules, starter = game.rules, 0
    begin_game(game)
    while game.rounds < rules.round_limit:
        winner = play_round(game, deal, starter)
        if winner == NOBODY:
            break
        if rules.single_round or game.table.scores[winner] >= rules.target_score:
            log(game, events.GAME_WON, winner, NO_CARD)
            return winner
        starter = next_starter(game, starter, winner)
    log_value(game, events.GAME_UNFINISHED, 0)
    return NOBODY


@kernel
def fill_row(row: Any, game: GameState, winner: int) -> None:
    row.winner = NOBODY if winner == NOBODY else game.seating[winner] + 0
    row.rounds, row.turns = game.rounds, game.turns
    for seat in range(game.table.size):
        row.seats[game.seating[seat]] = seat
        row.scores[game.seating[seat]] = game.table.scores[seat]


def play_games(games: Any, seed: int, rotations: int, first: int, count: int, rows: Any) -> None:
    """Play `count` games from number `first`, tallying into games[0].sheet and any rows given."""
    game = games[0]
    for number in range(first, first + count):
        deal_number, rotation = divmod(number, rotations)
        deal = deal_key(seed, deal_number)
        game.bucket = deal_number % BUCKETS
        seat_players(game, deal, rotation)
        winner = play_game(game, deal)
        count_game(game, number, winner)
        if len(rows):
            fill_row(rows[number - first], game, winner)


@cache
def compiled_engine() -> Any:
    games, rows = (numba.from_dtype(dtype)[::1] for dtype in (GAME, GAME_ROW))
    return compile_entry(play_games, numba.none(games, *[numba.int64] * 4, rows), "the engine")
