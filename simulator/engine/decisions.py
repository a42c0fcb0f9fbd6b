"""Offering a player their legal moves, as their traits let them see them, and taking an answer."""

from simulator.cards import NO_CARD
from simulator.compiler.intrinsics import call_policy, lowest_card
from simulator.compiler.jit import cold_kernel, kernel
from simulator.engine.cardsets import all_but_lowest
from simulator.engine.moves import (
    PASS,
    first_of,
    list_offer,
    pack,
    second_of,
    summary_of,
    within_reach,
)
from simulator.engine.rng import fraction, next_luck, randbelow, subkey
from simulator.engine.state import GameState, PlayerState, PublicState, code

UNSETTLED = -1
OPTIONAL = code("bonus_lay", "optional")


@kernel
def offer_matches(game: GameState, me: PlayerState) -> bool:
    """Put the matches that hand and row allow on offer, and say whether there are any."""
    table, offer, hand = game.table, game.offer, me.hand
    offer.centres = table.row.held & within_reach(hand.held, hand.twice, game.rules)
    offer.may_pass = table.matched | (not game.rules.must_match)
    offer.listed = offer.planned = False
    if offer.centres == 0 or table.matches_left == 0:
        return False
    offer.low_ranks, offer.high_ranks, offer.twins = summary_of(hand)
    return True


@kernel
def offer_lays(game: GameState, me: PlayerState) -> bool:
    table, offer = game.table, game.offer
    offer.centres, offer.listed = 0, False
    offer.may_pass = (game.rules.bonus_lay == OPTIONAL) & table.matched
    return min(table.lays, me.hand.size) != 0


@kernel
def is_open(move: int, me: PlayerState, table: PublicState) -> bool:
    """Whether a match uses the card that it must, and the player notices it."""
    if table.must_use and table.must_use != first_of(move) and table.must_use != second_of(move):
        return False
    # Keyed on the turn, so that an overlooked double stays overlooked until the turn ends.
    glance = fraction(subkey(table.round_luck, table.turns << 24 | move))
    return (second_of(move) == NO_CARD) | (glance >= me.overlook)


@kernel
def narrow_offer(game: GameState, me: PlayerState) -> None:
    offer, kept = game.offer, 0
    list_offer(offer, me.hand, game.rules)
    if offer.centres == 0:  # Every lay is open.
        return
    for index in range(offer.count):
        move = offer.moves[index] | PASS
        offer.moves[kept] = move
        kept += is_open(move, me, game.table)
    offer.count = kept


@cold_kernel
def settled_move(game: GameState, me: PlayerState, slips: bool) -> int:
    """Write out the open moves. Returns the one to play, or UNSETTLED if the strategy must say."""
    offer = game.offer
    narrow_offer(game, me)
    if offer.count == 0:
        return PASS
    if slips or offer.count + offer.may_pass == 1:
        return offer.moves[randbelow(next_luck(game.table), offer.count)] | PASS
    return UNSETTLED


@kernel
def ask(game: GameState, me: PlayerState, narrowed: bool) -> int:
    table = game.table
    slips = me.slip > 0 and fraction(next_luck(table)) < me.slip
    if narrowed | slips:
        move = settled_move(game, me, slips)
        if move != UNSETTLED:
            return move
    next_luck(table)
    return call_policy(me.chooser, me, table, game.rules, game.offer)


@kernel
def ask_for_match(game: GameState, me: PlayerState) -> int:
    narrowed = (me.overlook > 0) | (game.table.must_use != NO_CARD) | (not game.offer.may_pass)
    return ask(game, me, narrowed)


@kernel
def next_match(game: GameState, me: PlayerState) -> int:
    return ask_for_match(game, me) if offer_matches(game, me) else PASS


@kernel
def next_lay(game: GameState, me: PlayerState) -> int:
    if not offer_lays(game, me):
        return PASS
    if not game.offer.may_pass and not all_but_lowest(me.hand.held):
        return pack(NO_CARD, lowest_card(me.hand.held), NO_CARD)
    return ask(game, me, False)


@kernel
def misses_call(me: PlayerState, table: PublicState) -> bool:
    """Whether "DOS!" is due and the player is caught without it."""
    return me.forget > 0 and me.hand.size == 2 and fraction(next_luck(table)) < me.forget
