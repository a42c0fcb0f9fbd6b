"""Rounds, games and runs of games."""

from collections.abc import Callable

from simulator.compiler.jit import Entry, compile_entry, kernel
from simulator.compiler.lifetimes import made_once
from simulator.compiler.records import Array
from simulator.engine.decisions import choose_move
from simulator.engine.moves import PASS
from simulator.engine.pile import deal_cards
from simulator.engine.play import advance, apply, is_deciding, round_winner_of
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
from simulator.engine.state import NOBODY, GameState, Key, Move, Seat


@kernel
def begin_game(game: GameState, seed: int, deal_number: int, rotation: int) -> None:
    """Seat the players, with any who left the last game, and give them their first scores."""
    public = game.public
    game.deal, game.bucket = deal_key(seed, deal_number), deal_number % BUCKETS
    seat_players(game, game.deal, rotation)
    public.rounds, game.starter, game.winner = 0, 0, NOBODY
    if public.in_play < public.players:
        keep_playing(public, (1 << public.players) - 1)
    for seat in range(public.players):
        player = player_at(game, seat)
        public.scores[seat] = player.starting_score
        log(game, events.SEATED, seat, player.index)
    counting.begin_counting(game)


@kernel
def deal_round(game: GameState, deal: Key, starter: Seat) -> None:
    """Gather the whole deck, and deal the hands and then the row."""
    public, lookups = game.public, game.lookups
    game.shuffle_rng = shuffle_key(deal, public.rounds)
    public.player_rng = public.round_key = players_key(deal, public.rounds)
    public.turns = public.discarded = public.turns_unmatched = 0
    public.to_play, public.phase, public.has_outlasted = starter, lookups.first_phase, False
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
def begin_round(game: GameState) -> None:
    deal_round(game, game.deal, game.starter)
    log(game, events.ROUND_BEGINS, game.starter, NO_VALUE)


@kernel
def end_round(game: GameState) -> bool:
    """Score a round that is over, and say whether the game is over too."""
    public, round_winner = game.public, round_winner_of(game.public)
    public.rounds += 1
    counting.count_round(game, game.starter)
    if round_winner == NOBODY:
        log_scores(game)
        log(game, events.ROUND_STALLS, NO_SEAT, NO_VALUE)
    else:
        points = score_round(game, round_winner)
        counting.count_round_won(game, game.starter, round_winner, points)
        log_scores(game)
        log(game, events.ROUND_WON, round_winner, points)
        game.winner = settle_round(game, round_winner)
    if game.winner != NOBODY:
        log(game, events.GAME_WON, game.winner, NO_VALUE)
        return True
    if round_winner == NOBODY or public.rounds >= game.rules.round_limit:
        log(game, events.GAME_UNFINISHED, NO_SEAT, NO_VALUE)
        return True
    game.starter = next_starter(game, game.starter, round_winner)
    return False


@kernel
def finish_game(game: GameState, number: int, rows: Array[GameRow], place: int) -> None:
    """Count a game that is over, and fill in its row unless there are none."""
    counting.count_game(game, number, game.winner)
    if len(rows):
        counting.fill_row(rows[place], game, game.winner)


def play_games(
    game: GameState, seed: int, rotations: int, first: int, count: int, rows: Array[GameRow]
) -> None:
    """Play and count `count` games from number `first`, and fill in `rows` unless it is empty.

    Each deal is played `rotations` times, with the players moved on by one seat each time.
    """
    for number in range(first, first + count):
        deal_number, rotation = divmod(number, rotations)
        begin_game(game, seed, deal_number, rotation)
        is_over = False
        while not is_over:
            begin_round(game)
            while advance(game):
                apply(game, choose_move(game))
            is_over = end_round(game)
        finish_game(game, number, rows, number - first)


def step(game: GameState, move: Move) -> Move:
    """Make a move, play on to the next decision, and return the move that its player would make.

    Straight after the deal there is no move to make. At the end of the round the answer is PASS.
    """
    if is_deciding(game.public):
        apply(game, move)
    return choose_move(game) if advance(game) else PASS


@made_once
def compiled_engine() -> Callable[[GameState, int, int, int, int, Array[GameRow]], None]:
    """Return `play_games`, compiled."""
    return compile_entry(play_games, "the engine")


@made_once
def compiled_step() -> Entry[[GameState, Move], Move]:
    """Return `step`, compiled. Training and search call it by its address, and so share it."""
    return compile_entry(step, "another part of the engine")
