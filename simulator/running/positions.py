"""Putting a typed position on the table, and asking the engine what may be played in it."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numba
import numpy as np

from simulator.cards import NO_CARD
from simulator.compiler.jit import compile_entry
from simulator.engine.cardsets import add
from simulator.engine.decisions import narrow_offer, offer_lays, offer_matches
from simulator.engine.lookups import lookups_for
from simulator.engine.moves import PASS, earns_bonus
from simulator.engine.state import GAME
from simulator.engine.turn import begin_turn, note_draw
from simulator.rules.options import Rules


def offer_position(games: Any, hand: Any, row: Any, drawn: int, lays: int) -> int:
    """It is seat 0's turn. Returns how many moves are on offer, apart from passing."""
    game = games[0]
    me, table = game.players[0], game.table
    for card in hand:
        add(me.hand, card, game.rules)
    for card in row:
        add(table.row, card, game.rules)
    begin_turn(table, 0, game.rules)
    if lays:
        table.laying, table.lays, table.matched = True, lays, drawn == NO_CARD
    elif drawn != NO_CARD:
        note_draw(table, drawn, game.rules)
    if not (offer_lays(game, me) if lays else offer_matches(game, me)):
        return 0
    narrow_offer(game, me)
    return game.offer.count


@cache
def compiled_offer() -> Any:
    cards = numba.int64[::1]
    signature = (numba.from_dtype(GAME)[::1], cards, cards, numba.int64, numba.int64)
    return compile_entry(offer_position, signature, "the list of legal moves")


def set_position(
    rules: Rules, hand: Sequence[int], row: Sequence[int], drawn: int = NO_CARD, lays: int = 0
) -> tuple[Any, list[int]]:
    """An array of one GAME record in that position, and the legal moves, lowest first."""
    games = np.zeros(1, GAME)
    games["rules"] = lookups_for(rules)
    count = compiled_offer()(games, np.array(hand, np.int64), np.array(row, np.int64), drawn, lays)
    offer = games["offer"][0]
    may_pass = count == 0 or bool(offer["may_pass"])
    return games, [PASS] * may_pass + offer["moves"][:count].tolist()


def has_bonus(move: int, rules: Rules) -> bool:
    return bool(earns_bonus(move, lookups_for(rules).view(np.recarray)))
