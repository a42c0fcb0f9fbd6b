"""Setting up a position that a user has typed, and asking the engine what may be played in it."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from simulator.cards import NO_CARD, Card
from simulator.compiler.jit import compile_entry
from simulator.compiler.lifetimes import made_once
from simulator.compiler.records import Array
from simulator.digests import source_digest
from simulator.engine.cardsets import add
from simulator.engine.choices import is_choice
from simulator.engine.decisions import find_lays, find_matches, list_open_moves
from simulator.engine.effects.firing import fire_for_draw
from simulator.engine.lookups import lookups_for
from simulator.engine.moves import PASS, earns_bonus, update_reach
from simulator.engine.seats import deciding_player
from simulator.engine.state import LAYING, REFILLING, GameState, Move
from simulator.engine.turn import apply_in_turn, end_matching, limit_matches_after_draw, reset_turn
from simulator.rules.options import Rules
from simulator.running.chunks import empty_game


def fill_position(game: GameState, hand: Array[Card], row: Array[Card], drawn: Card) -> None:
    """Put seat 0 to play."""
    for card in hand:
        add(game.players[0].hand, card, game.lookups)
    for card in row:
        add(game.public.row, card, game.lookups)
    reset_turn(game.public, game.rules)
    if drawn != NO_CARD:
        limit_matches_after_draw(game.public, drawn, game.rules)
        fire_for_draw(game.public, game.lookups, 0, drawn)


def count_moves(game: GameState) -> int:
    """List the decider's legal moves, and return how many there are besides passing."""
    me, legal = deciding_player(game), game.legal
    if is_choice(game.public):  # They were listed when the decision fell due.
        return legal.count
    update_reach(me.hand, game.lookups)
    if find_lays(game, me) if game.public.phase == LAYING else find_matches(game, me):
        list_open_moves(game, me)
    else:
        legal.count, legal.listed = 0, True
    legal.may_pass |= legal.count == 0
    return legal.count


def play_move(game: GameState, move: Move) -> None:
    """Make a match or a lay, or with PASS end the matching, but leave the row unfilled."""
    apply_in_turn(game, move)
    if game.public.phase == REFILLING:
        end_matching(game)


@made_once
def compiled(function: Callable[..., int | None]) -> Callable[..., int | None]:
    """Compile a function of this file, or of the engine, for Python to call."""
    source = source_digest(Path(__file__).parent, Path(__file__).name)
    description = "the list of legal moves" if function is count_moves else ""
    return compile_entry(function, description, source)


def set_position(
    rules: Rules, hand: Sequence[Card], row: Sequence[Card], drawn: Card = NO_CARD
) -> tuple[GameState, list[Move]]:
    """Return the engine's state with seat 0 to play, and the legal moves.

    It is the start of the turn, unless the card `drawn` has just been drawn.
    """
    game = empty_game(rules)
    compiled(fill_position)(game, np.array(hand, np.int64), np.array(row, np.int64), drawn)
    return game, legal_moves(game)


def legal_moves(game: GameState) -> list[Move]:
    """List what the decider may do next, lowest first."""
    moves = [int(move) for move in game.legal.moves[: compiled(count_moves)(game)]]
    return [PASS, *moves] if game.legal.may_pass else moves


def make_moves(game: GameState, moves: Sequence[Move]) -> None:
    """Take seat 0 through some moves that turn up no hidden card."""
    for move in moves:
        compiled(play_move)(game, move)


def has_bonus(move: Move, rules: Rules) -> bool:
    return bool(earns_bonus(move, lookups_for(rules)))
