"""Scoring rounds, and counting what happens. simulator/tallies.py declares the counters."""

from typing import Any

from simulator.cards import NO_CARD, WILD_DOS, WILD_NUMBER_RANK
from simulator.compiler.intrinsics import move_counts
from simulator.compiler.jit import kernel
from simulator.engine.moves import first_of, second_of
from simulator.engine.state import NOBODY, Cards, GameState, Lookups, PlayerState, PublicState
from simulator.results.tallies import (
    BINS_PER_DOUBLING,
    EXACT_LENGTHS,
    EXACT_VALUES,
    GAME_BITS,
    LAST_GAME,
)


@kernel
def player_at(game: GameState, seat: int) -> PlayerState:
    return game.players[game.seating[seat]]


@kernel
def counts_of(game: GameState) -> Any:
    return game.sheet.buckets[game.bucket]


@kernel
def bin_of(value: int, exact: int) -> int:
    """The inverse of tallies.bin_edges."""
    if value < exact:
        return value
    doublings = 0
    while value >= 2 * exact:
        value >>= 1
        doublings += 1
    return exact + BINS_PER_DOUBLING * doublings + (value - exact) * BINS_PER_DOUBLING // exact


@kernel
def count_match(me: PlayerState, move: int, bonus: bool) -> None:
    me.counts.matches += 1
    me.counts.bonuses += bonus
    me.played[first_of(move)] += 1
    me.played[second_of(move)] += 1


@kernel
def wild_numbers_in(counts: Any) -> int:
    red = 4 * WILD_NUMBER_RANK
    return int(counts[red] + counts[red + 1] + counts[red + 2] + counts[red + 3])


@kernel
def wild_points(hand: Cards, rules: Lookups) -> int:
    wild_dos = hand.count[WILD_DOS] * rules.wild_dos_points
    return wild_dos + wild_numbers_in(hand.count) * rules.wild_number_points


@kernel
def points_in_hands(game: GameState) -> int:
    points = 0
    for seat in range(game.table.size):
        points += player_at(game, seat).hand.points
    return points


@kernel
def count_round(game: GameState) -> None:
    """For every round, won or stalled."""
    game.rounds += 1
    game.turns += game.table.turns
    game.sheet.round_turns[bin_of(game.table.turns, EXACT_VALUES)] += 1


@kernel
def count_round_won(game: GameState, starter: int, winner: int, points: int) -> None:
    table, sheet, counts, me = game.table, game.sheet, counts_of(game), player_at(game, winner)
    for seat in range(table.size):
        player = player_at(game, seat)
        counts.wild_points += wild_points(player.hand, game.rules)
        player.counts.points_left += player.hand.points
        sheet.points_left[player.index, bin_of(player.hand.points, EXACT_VALUES)] += seat != winner
    me.counts.round_wins += 1
    me.counts.points += points
    sheet.round_points[me.index, bin_of(points, EXACT_VALUES)] += 1
    counts.seats[winner].round_wins += 1
    counts.points += points
    counts.starter_round_wins += winner == starter
    counts.short_rounds += table.turns < 2 * table.size


@kernel
def best_other_score(table: PublicState, seat: int) -> int:
    best = 0
    for other in range(table.size):
        best = max(best, table.scores[other] * (other != seat))
    return best


@kernel
def follow_race(game: GameState, seat: int) -> None:
    """Note what a seat's new score does to the lead, and whether it is the first past halfway."""
    table = game.table
    score, best_other = table.scores[seat], best_other_score(table, seat)
    if score > best_other and seat != game.leader:
        counts_of(game).lead_changes += game.leader != NOBODY
        game.leader = seat
    if not game.reached_half and 2 * score >= game.rules.target_score:
        game.reached_half = True
        for other in range(table.size):
            game.behind_at_half[other] = max(score, best_other) - table.scores[other]


@kernel
def packed_record(value: int, number: int) -> int:
    return value << GAME_BITS | LAST_GAME - number


@kernel
def count_game_won(game: GameState, number: int, winner: int) -> None:
    table, counts = game.table, counts_of(game)
    player_at(game, winner).counts.wins += 1
    counts.seats[winner].wins += 1
    counts.starter_game_wins += winner == 0
    counts.winning_margin += table.scores[winner] - best_other_score(table, winner)
    if game.reached_half and game.behind_at_half[winner] > 0:
        counts.comebacks += 1
        comeback = packed_record(game.behind_at_half[winner], number)
        game.sheet.comeback = max(game.sheet.comeback, comeback)


@kernel
def hand_in_counts(totals: Any, me: PlayerState, score: int) -> None:
    """During a game a player's counts are kept in their own record, close at hand."""
    counts = me.counts
    counts.final_score, counts.doubles = score, counts.matches - me.played[NO_CARD]
    counts.wild_dos, counts.wild_numbers = me.played[WILD_DOS], wild_numbers_in(me.played)
    move_counts(totals, counts)
    for card in range(len(me.played)):
        me.played[card] = 0


@kernel
def count_game(game: GameState, number: int, winner: int) -> None:
    table, sheet, counts = game.table, game.sheet, counts_of(game)
    if winner == NOBODY:
        counts.unfinished += 1
    else:
        count_game_won(game, number, winner)
    shutout = False
    for seat in range(table.size):
        player = player_at(game, seat)
        shutout |= player.counts.round_wins == 0
        hand_in_counts(counts.players[player.index], player, table.scores[seat])
        sheet.final_scores[player.index, bin_of(table.scores[seat], EXACT_VALUES)] += 1
    counts.games += 1
    counts.rounds += game.rounds
    counts.turns += game.turns
    counts.shutouts += shutout
    counts.largest_hand += game.largest_hand
    counts.largest_row += game.largest_row
    length = bin_of(game.turns, EXACT_LENGTHS)
    counts.game_turns[length] += 1
    sheet.game_rounds[bin_of(game.rounds, EXACT_VALUES)] += 1
    sheet.first_of_length[length] = max(sheet.first_of_length[length], packed_record(1, number))
    sheet.longest = max(sheet.longest, packed_record(game.turns, number))
