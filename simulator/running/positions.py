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
from simulator.engine.decisions import find_lays, find_matches, list_open_moves
from simulator.engine.lookups import lookups_for
from simulator.engine.moves import PASS, earns_bonus, update_reach
from simulator.engine.state import GameState, Move
from simulator.engine.turn import limit_matches_after_draw, reset_turn
from simulator.rules.options import Rules
from simulator.running.chunks import empty_game


def fill_position(
    game: GameState, hand: Array[Card], row: Array[Card], drawn: Card, lays: int
) -> int:
    """Put seat 0 to play, list their legal moves, and return how many there are besides passing."""
    me, public = game.players[0], game.public
    for card in hand:
        add(me.hand, card, game.lookups)
    for card in row:
        add(public.row, card, game.lookups)
    update_reach(me.hand, game.lookups)
    reset_turn(public, 0, game.rules)
    if lays:
        public.laying, public.lays, public.matched = True, lays, drawn == NO_CARD
    elif drawn != NO_CARD:
        limit_matches_after_draw(public, drawn, game.rules)
    if not (find_lays(game, me) if lays else find_matches(game, me)):
        return 0
    list_open_moves(game, me)
    return game.legal.count


@made_once
def compiled_position() -> Callable[..., int]:
    source = source_digest(Path(__file__).parent, Path(__file__).name)
    return compile_entry(fill_position, "the list of legal moves", source)


def set_position(
    rules: Rules, hand: Sequence[Card], row: Sequence[Card], drawn: Card = NO_CARD, lays: int = 0
) -> tuple[GameState, list[Move]]:
    """Return the engine's state with seat 0 to play, and the legal moves, lowest first.

    It is the start of the turn, unless the card `drawn` has just been drawn or `lays` are owed.
    """
    game = empty_game(rules)
    count = compiled_position()(
        game, np.array(hand, np.int64), np.array(row, np.int64), drawn, lays
    )
    moves = [int(move) for move in game.legal.moves[:count]]
    return game, [PASS, *moves] if game.legal.may_pass or not moves else moves


def has_bonus(move: Move, rules: Rules) -> bool:
    return bool(earns_bonus(move, lookups_for(rules)))
