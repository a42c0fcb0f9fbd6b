"""Scoring rounds, and counting what happens. simulator/tallies.py declares the counters."""

from typing import Any

from simulator.cards import NO_CARD, WILD_DOS, WILD_NUMBER_RANK
from simulator.engine.jit import kernel
from simulator.engine.moves import first_of, second_of
from simulator.engine.state import NOBODY, Cards, Game, Lookups, Player, Table
from simulator.tallies import (
    BINS_PER_DOUBLING,
    EXACT_LENGTHS,
    EXACT_VALUES,
    GAME_BITS,
    LAST_GAME,
)


@kernel
def player_at(game: Game, seat: int) -> Player:
    return game.players[game.seating[seat]]


@kernel
def counts_of(game: Game) -> Any:
    return game.sheet.buckets[game.bucket]


@kernel
def own_counts(game: Game, me: Player) -> Any:
    return counts_of(game).players[me.index]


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
def count_turn(game: Game, me: Player, matches_on_offer: int) -> None:
    counts = counts_of(game)
    own_counts(game, me).turns += 1
    counts.turns_with_choice += matches_on_offer > 1
    counts.turns_without_match += matches_on_offer == 0


@kernel
def count_match(game: Game, me: Player, move: int, bonus: bool) -> None:
    counts, first, second = own_counts(game, me), first_of(move), second_of(move)
    counts.matches += 1
    counts.doubles += second != NO_CARD
    counts.bonuses += bonus
    counts.wild_dos += (first == WILD_DOS) + (second == WILD_DOS)
    counts.wild_numbers += (first >> 2 == WILD_NUMBER_RANK) + (second >> 2 == WILD_NUMBER_RANK)


@kernel
def wild_points(hand: Cards, rules: Lookups) -> int:
    points = 0
    for card in range(4 * WILD_NUMBER_RANK, WILD_DOS + 1):
        points += hand.count[card] * rules.worth[card]
    return points


@kernel
def points_in_hands(game: Game) -> int:
    points = 0
    for seat in range(game.table.size):
        points += player_at(game, seat).hand.points
    return points


@kernel
def count_round(game: Game) -> None:
    """For every round, won or stalled."""
    game.rounds += 1
    game.turns += game.table.turns
    game.sheet.round_turns[bin_of(game.table.turns, EXACT_VALUES)] += 1


@kernel
def count_round_won(game: Game, starter: int, winner: int, points: int) -> None:
    table, sheet, counts, me = game.table, game.sheet, counts_of(game), player_at(game, winner)
    for seat in range(table.size):
        player = player_at(game, seat)
        counts.wild_points += wild_points(player.hand, game.rules)
        own_counts(game, player).points_left += player.hand.points
        sheet.points_left[player.index, bin_of(player.hand.points, EXACT_VALUES)] += seat != winner
    me.won_round = True
    own_counts(game, me).round_wins += 1
    own_counts(game, me).points += points
    sheet.round_points[me.index, bin_of(points, EXACT_VALUES)] += 1
    counts.seats[winner].round_wins += 1
    counts.points += points
    counts.starter_round_wins += winner == starter
    counts.short_rounds += table.turns < 2 * table.size


@kernel
def best_other_score(table: Table, seat: int) -> int:
    best = 0
    for other in range(table.size):
        best = max(best, table.scores[other] * (other != seat))
    return best


@kernel
def follow_race(game: Game, seat: int) -> None:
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
def count_game_won(game: Game, number: int, winner: int) -> None:
    table, counts = game.table, counts_of(game)
    own_counts(game, player_at(game, winner)).wins += 1
    counts.seats[winner].wins += 1
    counts.starter_game_wins += winner == 0
    counts.winning_margin += table.scores[winner] - best_other_score(table, winner)
    if game.reached_half and game.behind_at_half[winner] > 0:
        counts.comebacks += 1
        comeback = packed_record(game.behind_at_half[winner], number)
        game.sheet.comeback = max(game.sheet.comeback, comeback)


@kernel
def count_game(game: Game, number: int, winner: int) -> None:
    table, sheet, counts = game.table, game.sheet, counts_of(game)
    if winner == NOBODY:
        counts.unfinished += 1
    else:
        count_game_won(game, number, winner)
    shutout = False
    for seat in range(table.size):
        player = player_at(game, seat)
        shutout |= not player.won_round
        own_counts(game, player).final_score += table.scores[seat]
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
