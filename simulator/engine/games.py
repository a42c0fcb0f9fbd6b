"""Rounds, games and runs of games."""

from collections.abc import Callable

from simulator.compiler.jit import compile_entry, kernel
from simulator.compiler.lifetimes import made_once
from simulator.compiler.records import Array
from simulator.engine.pile import deal_cards
from simulator.engine.recording import counting, events
from simulator.engine.recording.counters import BUCKETS, GameRow
from simulator.engine.recording.events import NO_SEAT, NO_VALUE, log, log_scores
from simulator.engine.rng import deal_key, players_key, shuffle_key
from simulator.engine.scoring import score_round, settle_round
from simulator.engine.seats import (
    begin_order_of_play,
    is_playing,
    keep_playing,
    next_starter,
    player_at,
    seat_players,
)
from simulator.engine.state import NOBODY, GameState, Key, Seat
from simulator.engine.turn import begin_turn, finish_round


@kernel
def begin_game(game: GameState) -> None:
    """Bring back anyone who left the last game, and give the seated players their first scores."""
    public = game.public
    public.rounds = 0
    if public.in_play < public.players:
        keep_playing(public, (1 << public.players) - 1)
    for seat in range(public.players):
        player = player_at(game, seat)
        public.scores[seat] = player.starting_score
        log(game, events.SEATED, seat, player.index)
    counting.begin_counting(game)


@kernel
def deal_round(game: GameState, deal: Key) -> None:
    """Gather the whole deck, and deal the hands and then the row."""
    public, lookups = game.public, game.lookups
    game.shuffle_rng = shuffle_key(deal, public.rounds)
    public.player_rng = public.round_key = players_key(deal, public.rounds)
    public.turns = public.discarded = public.turns_unmatched = 0
    begin_order_of_play(public)
    game.in_pile = lookups.deck_size
    for place in range(lookups.deck_size):
        game.pile[place] = lookups.deck[place]
    for seat in range(public.players):
        player = player_at(game, seat)
        public.hand_sizes[seat] = player.cards * is_playing(seat, public)
        public.passed_over[seat] = 0
        deal_cards(game, player.hand, public.hand_sizes[seat], events.DEALT, seat)
        player.turns_at_deal = player.counts.turns
    deal_cards(game, public.row, game.rules.row_size, events.TURNED_UP, NO_SEAT)


@kernel
def play_round(game: GameState, deal: Key, starter: Seat) -> Seat:
    """Deal, play and score a round. Return its winner, or NOBODY if it stalls."""
    deal_round(game, deal)
    log(game, events.ROUND_BEGINS, starter, NO_VALUE)
    winner = finish_round(game, begin_turn(game, player_at(game, starter), starter))
    game.public.rounds += 1
    counting.count_round(game, starter)
    if winner == NOBODY:
        log_scores(game)
        log(game, events.ROUND_STALLS, NO_SEAT, NO_VALUE)
        return NOBODY
    points = score_round(game, winner)
    counting.count_round_won(game, starter, winner, points)
    log_scores(game)
    log(game, events.ROUND_WON, winner, points)
    return winner


@kernel
def play_game(game: GameState, deal: Key) -> Seat:
    """Play rounds until a side wins. Return its lowest seat, or NOBODY if the game is given up."""
    starter = 0
    begin_game(game)
    while game.public.rounds < game.rules.round_limit:
        round_winner = play_round(game, deal, starter)
        if round_winner == NOBODY:
            break
        winner = settle_round(game, round_winner)
        if winner != NOBODY:
            log(game, events.GAME_WON, winner, NO_VALUE)
            return winner
        starter = next_starter(game, starter, round_winner)
    log(game, events.GAME_UNFINISHED, NO_SEAT, NO_VALUE)
    return NOBODY


def play_games(
    game: GameState, seed: int, rotations: int, first: int, count: int, rows: Array[GameRow]
) -> None:
    """Play and count `count` games from number `first`, and fill in `rows` unless it is empty.

    Each deal is played `rotations` times, with the players moved on by one seat each time.
    """
    for number in range(first, first + count):
        deal_number, rotation = divmod(number, rotations)
        deal = deal_key(seed, deal_number)
        game.bucket = deal_number % BUCKETS
        seat_players(game, deal, rotation)
        winner = play_game(game, deal)
        counting.count_game(game, number, winner)
        if len(rows):
            counting.fill_row(rows[number - first], game, winner)


@made_once
def compiled_engine() -> Callable[[GameState, int, int, int, int, Array[GameRow]], None]:
    """Return `play_games`, compiled."""
    return compile_entry(play_games, "the engine")
