"""Taking cards from the pile."""

from simulator.cards import NO_CARD
from simulator.engine import events
from simulator.engine.cardsets import add, clear
from simulator.engine.chance import STEP, below
from simulator.engine.events import log
from simulator.engine.jit import kernel
from simulator.engine.scoring import counts_of, player_at
from simulator.engine.state import Cards, Game


@kernel
def deal_cards(game: Game, cards: Cards, number: int, event: int, seat: int) -> None:
    """Fill an emptied hand or row from a pile that is known to be large enough."""
    clear(cards)
    for _ in range(number):
        card = pick_from_pile(game)
        add(cards, card, game.rules)
        log(game, event, seat, card)


@kernel
def pick_from_pile(game: Game) -> int:
    """The pile is shuffled lazily: each draw picks one of the cards that are left."""
    game.shuffle += STEP
    place = below(game.shuffle, game.in_pile)
    card = game.pile[place]
    game.in_pile -= 1
    game.pile[place] = game.pile[game.in_pile]
    return card | NO_CARD  # Widens the byte to a signed number.


@kernel
def reshuffle(game: Game) -> None:
    table = game.table
    for place in range(table.discarded):
        game.pile[place] = table.discards[place]
    game.in_pile, table.discarded = table.discarded, 0
    counts_of(game).reshuffles += 1
    log(game, events.RESHUFFLE, 0, NO_CARD)


@kernel
def draw_into(game: Game, cards: Cards, event: int, seat: int) -> int:
    """Returns the card, or NO_CARD if the pile and the discards are both empty."""
    if game.in_pile == 0:
        if game.table.discarded == 0:
            return NO_CARD
        reshuffle(game)
    card = pick_from_pile(game)
    add(cards, card, game.rules)
    log(game, event, seat, card)
    return card


@kernel
def force_draw(game: Game, seat: int, number: int, event: int) -> None:
    hand = player_at(game, seat).hand
    for _ in range(number):
        draw_into(game, hand, event, seat)
    game.table.hand_sizes[seat] = hand.size
    game.largest_hand = max(game.largest_hand, hand.size)
