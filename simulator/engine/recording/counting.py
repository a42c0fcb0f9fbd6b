"""Counting what happens in play. counters.py declares the counters, and play never reads them."""

from simulator.cards import COLOUR_COUNT, NO_CARD, WILD_DOS, WILD_NUMBER_RANK, card_of
from simulator.compiler.intrinsics import (
    highest_bit,
    lowest_bit,
    move_counts,
    rarely,
    select,
    widen,
)
from simulator.compiler.jit import cold_kernel, kernel
from simulator.compiler.records import Array
from simulator.engine.listing import has_match
from simulator.engine.moves import first_of, second_of, several_matches, third_of
from simulator.engine.recording.counters import (
    BINS_PER_DOUBLING,
    EXACT_LENGTHS,
    EXACT_VALUES,
    FIRST_ROUND_STEPS,
    GAME_BITS,
    LAST_GAME,
    LENGTH_BINS,
    TICKS_PER_MINUTE,
    VALUE_BINS,
    Bucket,
    Extreme,
    GameRow,
    PlayerCounts,
)
from simulator.engine.scoring import best_other_score, standings
from simulator.engine.seats import is_ally, is_opponent, is_playing, player_at, seat_following
from simulator.engine.state import NOBODY, Cards, GameState, Move, PlayerState, RuleValues, Seat

WILDS = sum(1 << card for card in range(card_of(WILD_NUMBER_RANK, 0), WILD_DOS + 1))
MILLISECONDS_PER_MINUTE = 60_000


@kernel
def bucket_of(game: GameState) -> Bucket:
    return game.counters.buckets[game.bucket]


@kernel
def bin_of(value: int, exact: int) -> int:
    """Return the histogram bin that holds a value. `bin_edges` in tallies.py is the inverse."""
    if value < exact:
        return value
    doublings = highest_bit(value) - highest_bit(exact)
    value >>= doublings
    return exact + BINS_PER_DOUBLING * doublings + (value - exact) * BINS_PER_DOUBLING // exact


@kernel
def value_bin(value: int) -> int:
    """Return the bin of a count or a score. Scoring effects can outrun even the last bin."""
    if rarely(value >= EXACT_VALUES):
        return min(bin_of(value, EXACT_VALUES), VALUE_BINS - 1)
    return value


@kernel
def extreme_of(value: int, game_number: int) -> Extreme:
    return min(value, 2 ** (63 - GAME_BITS) - 1) << GAME_BITS | LAST_GAME - game_number


@kernel
def wild_numbers_in(count_by_card: Array[int]) -> int:
    total = 0
    for colour in range(COLOUR_COUNT):
        total += widen(count_by_card[card_of(WILD_NUMBER_RANK, colour)])
    return total


# During a turn


@cold_kernel
def others_hold_match(game: GameState) -> bool:
    """Do as `others_can_match` does, under any rules."""
    public, lookups = game.public, game.lookups
    seat = seat_following(public.to_play, public)
    while seat != public.to_play:
        hand, seat = player_at(game, seat).hand, seat_following(seat, public)
        if (
            has_match(hand, public.row, lookups)
            if lookups.lists_matches
            else public.row.held & hand.reach != 0
        ):
            return True
    return False


@kernel
def others_can_match(game: GameState) -> bool:
    """Say whether anyone in the round holds a match for the row, given that one player does not."""
    public, lookups, reach = game.public, game.lookups, 0
    if rarely(not lookups.is_plain):
        return others_hold_match(game)
    for index in range(public.players):
        reach |= game.players[index].hand.reach
    return public.row.held & reach != 0


@kernel
def count_turn_without_match(game: GameState, me: PlayerState) -> None:
    bucket = bucket_of(game)
    me.counts.turns += 1
    bucket.turns_without_match += 1
    bucket.dead_row_turns += not others_can_match(game)


@kernel
def count_turn_with_match(game: GameState, me: PlayerState) -> None:
    me.counts.turns += 1
    bucket_of(game).turns_with_choice += several_matches(game.legal, me.hand, game.lookups)


@kernel
def count_match(me: PlayerState, move: Move, bonus: bool) -> None:
    """Count a match. A single counts as playing NO_CARD too, which spares a branch."""
    me.counts.matches += 1
    me.counts.bonuses += bonus
    me.played[first_of(move)] += 1
    me.played[second_of(move)] += 1
    if rarely(third_of(move)):
        me.played[third_of(move)] += 1
        me.counts.triples += 1


@kernel
def count_effect(game: GameState, index: int) -> None:
    bucket_of(game).effects[index] += 1


@kernel
def count_answer(game: GameState, player: PlayerState, index: int) -> None:
    bucket_of(game).answers[index] += 1
    player.counts.answers += 1


@kernel
def count_jump_in(player: PlayerState) -> None:
    player.counts.jump_ins += 1


@kernel
def count_knock_out(player: PlayerState) -> None:
    player.counts.knock_outs += 1


@kernel
def count_card_parted(player: PlayerState) -> None:
    player.counts.cards_parted += 1


@kernel
def count_hit(game: GameState) -> None:
    """Count this turn as one that hit an opponent, unless it has been counted already."""
    turn = game.statistics.turns + game.public.turns
    bucket_of(game).turns_with_hit += (turn != game.statistics.last_hit) & (game.public.turns > 0)
    game.statistics.last_hit = turn


@kernel
def count_cards_drawn(player: PlayerState, cards: int) -> None:
    player.counts.cards_drawn += cards


@kernel
def count_hand_size(game: GameState, size: int) -> None:
    game.statistics.largest_hand = max(game.statistics.largest_hand, size)


@kernel
def count_draw(game: GameState, me: PlayerState, cards: int) -> None:
    """Count a turn's draw, which gave this many cards."""
    me.counts.draws += 1
    count_cards_drawn(me, cards)
    count_hand_size(game, me.hand.size)


@kernel
def count_lay(game: GameState, me: PlayerState) -> None:
    me.counts.lays += 1
    game.statistics.largest_row = max(game.statistics.largest_row, game.public.row.size)


@kernel
def count_turn_end(me: PlayerState) -> None:
    me.counts.wilds_kept += me.hand.held & WILDS != 0


@kernel
def count_missed_call(player: PlayerState) -> None:
    player.counts.missed_calls += 1


@kernel
def count_reshuffle(game: GameState) -> None:
    bucket_of(game).reshuffles += 1


# After a round


@kernel
def follow_lead(game: GameState) -> None:
    """Note any new sole leader, and the first time that the game is past halfway."""
    public, statistics, rules = game.public, game.statistics, game.rules
    leader, best, highest = standings(public)
    if leader != NOBODY and leader != statistics.leader:
        bucket_of(game).lead_changes += statistics.leader != NOBODY
        statistics.leader = leader
    if statistics.reached_half:
        return
    if 2 * public.rounds >= rules.rounds if rules.rounds else 2 * highest >= rules.target_score:
        statistics.reached_half = True
        for seat in range(public.players):
            statistics.behind_at_half[seat] = (best - public.scores[seat]) * public.score_sign


@kernel
def wild_points(hand: Cards, rules: RuleValues) -> int:
    wild_dos = hand.count[WILD_DOS] * rules.wild_dos_points
    return wild_dos + wild_numbers_in(hand.count) * rules.wild_number_points


@kernel
def count_round(game: GameState, starter: Seat) -> None:
    """Count a round's starter and length, whether it was won or stalled."""
    public = game.public
    player_at(game, starter).counts.starts += 1
    game.statistics.turns += public.turns
    game.counters.histograms.round_turns[value_bin(public.turns)] += 1


@kernel
def count_hands_left(game: GameState, winner: Seat) -> None:
    """Count what the players held when one went out, and whether some had hardly played."""
    public, bucket, histogram = game.public, bucket_of(game), game.counters.histograms.points_left
    is_short = False
    for seat in range(public.players):
        player, lost = player_at(game, seat), is_opponent(seat, winner, public)
        bucket.wild_points += select(lost, wild_points(player.hand, game.rules), 0)
        player.counts.rounds_lost += lost
        player.counts.points_left += select(lost, player.hand.points, 0)
        histogram[player.index, value_bin(player.hand.points)] += lost
        is_short |= is_playing(seat, public) & (player.counts.turns - player.turns_at_deal < 2)
    bucket.short_rounds += is_short


@kernel
def credit_round(game: GameState, seat: Seat, starter: Seat, points: int) -> None:
    me = player_at(game, seat)
    me.counts.round_wins += 1
    me.counts.start_wins += seat == starter
    me.counts.points += points
    game.counters.histograms.round_points[me.index, value_bin(points)] += 1
    bucket_of(game).seats[seat].round_wins += 1


@kernel
def count_first_round(game: GameState, winner: Seat) -> None:
    public, statistics, rules = game.public, game.statistics, game.rules
    last = FIRST_ROUND_STEPS - 1
    statistics.first_winner = winner % public.teams
    step = min(last, last * max(public.scores[winner], 0) // rules.target_score)
    statistics.first_step = 0 if rules.rounds or rules.single_round else step
    bucket_of(game).first_round_wins[statistics.first_step, statistics.first_winner] += 1


@kernel
def count_round_won(game: GameState, starter: Seat, winner: Seat, points: int) -> None:
    """Count a round that has just been scored."""
    public, bucket = game.public, bucket_of(game)
    count_hands_left(game, winner)
    side = public.sides[winner]
    while side:
        credit_round(game, lowest_bit(side), starter, points)
        side &= side - 1
    bucket.points += points
    bucket.starter_round_wins += is_ally(starter, winner, public)
    if public.rounds == 1:
        count_first_round(game, winner)
    follow_lead(game)


# Before and after a game


@kernel
def begin_counting(game: GameState) -> None:
    """Start following a game, once the players are seated and have their head starts."""
    statistics = game.statistics
    statistics.turns = statistics.last_hit = statistics.largest_hand = 0
    statistics.largest_row = game.rules.row_size
    statistics.leader, statistics.reached_half = NOBODY, False
    for seat in range(game.public.players):
        count_hand_size(game, player_at(game, seat).cards)
    follow_lead(game)


@kernel
def count_game_won(game: GameState, game_number: int, winner: Seat) -> None:
    public, bucket, extremes = game.public, bucket_of(game), game.counters.extremes
    for seat in range(winner, public.players, public.teams):
        player_at(game, seat).counts.wins += 1
        bucket.seats[seat].wins += 1
    bucket.starter_game_wins += winner == 0
    sides_after = (winner - game.statistics.first_winner) % public.teams
    bucket.game_wins_after[game.statistics.first_step, sides_after] += 1
    lead = public.scores[winner] - best_other_score(public, winner)
    bucket.winning_margin += lead * public.score_sign
    behind = game.statistics.behind_at_half[winner]
    if game.statistics.reached_half and behind > 0:
        bucket.comebacks += 1
        extremes.comeback = max(extremes.comeback, extreme_of(behind, game_number))


@kernel
def flush_player_counts(totals: PlayerCounts, me: PlayerState, score: int) -> None:
    """Move a player's counts for one game into the bucket's totals.

    During the game they are kept beside the player's hand, which is quicker to reach.
    """
    counts = me.counts
    counts.final_score, counts.doubles = score, counts.matches - me.played[NO_CARD] - counts.triples
    counts.wild_dos, counts.wild_numbers = me.played[WILD_DOS], wild_numbers_in(me.played)
    move_counts(totals, counts)
    for card in range(len(me.played)):
        me.played[card] = 0


@kernel
def count_players(game: GameState) -> None:
    bucket, histograms, shutout = bucket_of(game), game.counters.histograms, False
    for seat in range(game.public.players):
        player, score = player_at(game, seat), game.public.scores[seat]
        shutout |= player.counts.round_wins == 0
        flush_player_counts(bucket.players[player.index], player, score)
        if rarely(score < 0):
            histograms.final_scores_below[player.index, value_bin(-score)] += 1
        else:
            histograms.final_scores[player.index, value_bin(score)] += 1
    bucket.shutouts += shutout


@kernel
def count_length(game: GameState, game_number: int) -> None:
    bucket, extremes, turns = bucket_of(game), game.counters.extremes, game.statistics.turns
    bucket.rounds += game.public.rounds
    bucket.turns += turns
    length = bin_of(turns, EXACT_LENGTHS)
    bucket.game_turns[length] += 1
    game.counters.histograms.game_rounds[value_bin(game.public.rounds)] += 1
    earliest = max(extremes.first_of_length[length], extreme_of(1, game_number))
    extremes.first_of_length[length] = earliest
    extremes.longest = max(extremes.longest, extreme_of(turns, game_number))


@kernel
def count_playing_time(game: GameState) -> None:
    """Count how long people would take over a game, while its players still hold their counts."""
    pace = game.pace
    milliseconds = pace.round * game.public.rounds
    for index in range(game.public.players):
        counts, singles = game.players[index].counts, game.players[index].played[NO_CARD]
        cards = 2 * counts.matches - singles + counts.triples + counts.lays + counts.cards_drawn
        cards += counts.cards_parted
        milliseconds += pace.turn[index] * counts.turns + pace.card * cards
    # A game of exactly 15 minutes has not overrun 15 minutes, so it goes in the bin below.
    ticks = max(0, milliseconds * TICKS_PER_MINUTE - 1) // MILLISECONDS_PER_MINUTE
    bucket_of(game).game_times[min(bin_of(ticks, EXACT_LENGTHS), LENGTH_BINS - 1)] += 1


@kernel
def count_stall(game: GameState, game_number: int) -> None:
    first_stalled = game.counters.extremes.first_stalled
    first_stalled[game.bucket] = max(first_stalled[game.bucket], extreme_of(1, game_number))
    bucket_of(game).unfinished += 1


@kernel
def count_game(game: GameState, game_number: int, winner: Seat) -> None:
    """Count a game that has ended, with or without a winner."""
    bucket = bucket_of(game)
    if winner == NOBODY:
        count_stall(game, game_number)
    else:
        count_game_won(game, game_number, winner)
    count_playing_time(game)
    count_players(game)
    count_length(game, game_number)
    bucket.games += 1
    bucket.largest_hand += game.statistics.largest_hand
    bucket.largest_row += game.statistics.largest_row


@kernel
def fill_row(row: GameRow, game: GameState, winner: Seat) -> None:
    """Describe a game that has ended, for --save-games."""
    row.winner = NOBODY if winner == NOBODY else widen(game.seating[winner])
    row.rounds, row.turns = game.public.rounds, game.statistics.turns
    for seat in range(game.public.players):
        row.seats[game.seating[seat]] = seat
        row.scores[game.seating[seat]] = game.public.scores[seat]
