"""Playing games so as to count what becomes of each card, and how much their deals decide.

The games are those of `play_games`. They are played a step at a time and read from the log, so that
the usual engine pays nothing for this. Each is then played again from the same openings, with the
pile shuffled afresh, and nothing is kept of that but who won.
"""

from typing import Annotated

from simulator.cards import RANKS, Card, rank_of
from simulator.compiler.intrinsics import call_address, widen
from simulator.compiler.jit import Entry, compile_entry, kernel
from simulator.compiler.lifetimes import made_once
from simulator.compiler.records import Array, Record, Shape
from simulator.engine.games import begin_game, begin_round, end_round, finish_game
from simulator.engine.moves import PASS, first_of, second_of, third_of
from simulator.engine.play import is_deciding, round_winner_of
from simulator.engine.recording import events
from simulator.engine.recording.counters import CardBucket, CardCounters, GameRow
from simulator.engine.rng import subkey
from simulator.engine.seats import is_ally, is_opponent, player_at
from simulator.engine.state import LOG_WINDOW, NOBODY, Address, GameState, Move, Seat
from simulator.rules.options import MAX_PLAYERS

AFRESH = 1  # The branch of a round's keys from which its second playing goes on.


class Openings(Record):
    """The hands that were dealt in the round being played."""

    copies: Annotated[Array[int], Shape(MAX_PLAYERS, RANKS)]  # By seat and rank.


@kernel
def take_step(game: GameState, step: Address, move: Move) -> Move:
    """Do as the engine's `step` does, with nothing in the log but what that adds."""
    game.logged = 0
    return call_address(step, (game, widen(move)))


@kernel
def count_entry(counts: CardBucket, kind: int, value: int) -> None:
    """Count one entry of the log. A match of fewer than three cards plays NO_CARD, of rank 0."""
    card: Card = value & (1 << events.DETAIL_SHIFT) - 1
    if kind in (events.MATCH, events.BONUS_MATCH):
        counts.played[rank_of(first_of(value))] += 1
        counts.played[rank_of(second_of(value))] += 1
        counts.played[rank_of(third_of(value))] += 1
    elif kind == events.LAY:
        counts.laid[rank_of(card)] += 1
    elif kind == events.ANSWER:
        counts.answered[rank_of(card)] += 1
    elif 1 << kind & events.DRAWS:
        counts.drawn[rank_of(card)] += 1


@kernel
def note_openings(game: GameState, openings: Openings) -> None:
    for seat in range(game.public.players):
        for rank in range(RANKS):
            openings.copies[seat, rank] = 0
        for card in range(game.lookups.card_codes):
            openings.copies[seat, rank_of(card)] += player_at(game, seat).hand.count[card]


@kernel
def count_outcome(game: GameState, openings: Openings, counts: CardBucket) -> None:
    """Count the cards that a round's winners were dealt, and those that its losers still hold."""
    public, winner = game.public, round_winner_of(game.public)
    for seat in range(public.players):
        has_won = winner != NOBODY and is_ally(seat, winner, public)
        for rank in range(RANKS):
            counts.dealt[rank] += openings.copies[seat, rank]
            counts.dealt_to_winner[rank] += openings.copies[seat, rank] * has_won
        if winner != NOBODY and is_opponent(seat, winner, public):
            for card in range(game.lookups.card_codes):
                counts.left[rank_of(card)] += player_at(game, seat).hand.count[card]


@kernel
def play_counted_round(
    game: GameState, step: Address, openings: Openings, counts: CardBucket
) -> None:
    note_openings(game, openings)
    move, is_over = PASS, False
    while not is_over:
        move = take_step(game, step, move)
        for place in range(min(game.logged, LOG_WINDOW)):
            count_entry(counts, widen(game.log[place].kind), game.log[place].value)
        is_over = not is_deciding(game.public)
    count_outcome(game, openings, counts)


@kernel
def play_round_afresh(game: GameState, step: Address) -> None:
    """Play a round with other luck from its first decision on, by when the row is settled."""
    public = game.public
    public.player_rng = public.round_key = subkey(public.round_key, AFRESH)
    move = take_step(game, step, PASS)
    game.shuffle_rng = subkey(game.shuffle_rng, AFRESH)
    while is_deciding(public):
        move = take_step(game, step, move)


@kernel
def play_game(
    game: GameState, step: Address, openings: Openings, counts: CardBucket, is_counted: bool
) -> Seat:
    """Play a game that has begun. Return the lowest seat of its first round's winners, if any."""
    first_winner, is_over = NOBODY, False
    while not is_over:
        begin_round(game)
        if is_counted:
            play_counted_round(game, step, openings, counts)
        else:
            play_round_afresh(game, step)
        winner = round_winner_of(game.public)
        if game.public.rounds == 0 and winner != NOBODY:
            first_winner = winner % game.public.teams
        is_over = end_round(game)
    return first_winner


def play_counting_cards(
    game: GameState,
    again: GameState,
    step: Address,
    openings: Openings,
    counters: CardCounters,
    seed: int,
    rotations: int,
    first: int,
    count: int,
    rows: Array[GameRow],
) -> None:
    """Do as `play_games` does, and add to `counters`. `again` must be set up as `game` is."""
    for number in range(first, first + count):
        deal_number, rotation = divmod(number, rotations)
        begin_game(game, seed, deal_number, rotation)
        counts = counters.buckets[game.bucket]
        round_winner = play_game(game, step, openings, counts, True)
        begin_game(again, seed, deal_number, rotation)
        counts.same_round_winner += play_game(again, step, openings, counts, False) == round_winner
        counts.same_game_winner += again.winner == game.winner
        if round_winner != NOBODY:
            counts.round_winners[game.seating[round_winner], round_winner] += 1
        if game.winner != NOBODY:
            counts.game_winners[game.seating[game.winner], game.winner] += 1
        finish_game(game, number, rows, number - first)


@made_once
def compiled_card_counting() -> Entry[..., None]:
    return compile_entry(play_counting_cards, "what measures each card")
