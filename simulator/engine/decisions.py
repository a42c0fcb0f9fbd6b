"""Offering a player their legal moves, as their traits let them see them, and taking an answer."""

from simulator.cards import NO_CARD
from simulator.engine.chance import below, fraction, next_luck, subkey
from simulator.engine.jit import kernel
from simulator.engine.machine import call_chooser
from simulator.engine.moves import PASS, first_of, list_lays, list_matches, second_of, within_reach
from simulator.engine.state import Game, Player, Table, code

OPTIONAL = code("bonus_lay", "optional")


@kernel
def offer_matches(game: Game, me: Player) -> int:
    """Put the matches that hand and row allow on offer, and return how many there are."""
    table, hand = game.table, me.hand
    centres = table.row.held & within_reach(hand.held, hand.twice, game.rules)
    if centres == 0 or table.matches_left == 0:
        return 0
    list_matches(game.offer, hand, centres, game.rules)
    game.offer.may_pass = table.matched or not game.rules.must_match
    return game.offer.count


@kernel
def offer_lays(game: Game, me: Player) -> int:
    table = game.table
    if table.lays == 0 or me.hand.size == 0:
        return 0
    list_lays(game.offer, me.hand)
    game.offer.may_pass = game.rules.bonus_lay == OPTIONAL and table.matched
    return game.offer.count


@kernel
def is_open(move: int, me: Player, table: Table) -> bool:
    """Whether a match uses the card that it must, and the player notices it."""
    if table.must_use and table.must_use != first_of(move) and table.must_use != second_of(move):
        return False
    # Keyed on the turn, so that an overlooked double stays overlooked until the turn ends.
    glance = fraction(subkey(table.round_luck, table.turns << 24 | move))
    return (second_of(move) == NO_CARD) | (glance >= me.overlook)


@kernel
def narrow_offer(game: Game, me: Player) -> None:
    offer, kept = game.offer, 0
    for index in range(offer.count):
        move = offer.moves[index] | PASS
        offer.moves[kept] = move
        kept += is_open(move, me, game.table)
    offer.count = kept


@kernel
def ask(game: Game, me: Player) -> int:
    offer, table = game.offer, game.table
    if not offer.may_pass and offer.count == 1:
        return offer.moves[0] | PASS
    if me.slip > 0 and fraction(next_luck(table)) < me.slip:
        return offer.moves[below(next_luck(table), offer.count)] | PASS
    next_luck(table)
    return call_chooser(me.chooser, me, table, game.rules, offer)


@kernel
def choose_match(game: Game, me: Player, on_offer: int) -> int:
    if on_offer == 0:
        return PASS
    if me.overlook > 0 or game.table.must_use:
        narrow_offer(game, me)
        if game.offer.count == 0:
            return PASS
    return ask(game, me)


@kernel
def next_match(game: Game, me: Player) -> int:
    return choose_match(game, me, offer_matches(game, me))


@kernel
def next_lay(game: Game, me: Player) -> int:
    return ask(game, me) if offer_lays(game, me) else PASS


@kernel
def misses_call(me: Player, table: Table) -> bool:
    """Whether "DOS!" is due and the player is caught without it."""
    return me.forget > 0 and me.hand.size == 2 and fraction(next_luck(table)) < me.forget
