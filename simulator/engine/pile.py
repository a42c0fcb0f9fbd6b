"""Taking cards from the pile."""

from typing import Any

import numpy as np

from simulator.cards import NO_CARD
from simulator.compiler.jit import cold_kernel, kernel
from simulator.engine.cardsets import add
from simulator.engine.recording import events
from simulator.engine.recording.events import log
from simulator.engine.rng import Key, next_shuffle, randbelow
from simulator.engine.scoring import counts_of, player_at
from simulator.engine.state import Cards, GameState


@kernel
def pick_from_pile(pile: Any, size: int, shuffle: Key) -> int:
    """The pile is shuffled lazily: each draw picks one of the cards that are left."""
    place = randbelow(shuffle, size)
    card = pile[place]
    pile[place] = pile[np.uint64(size - 1)]
    return card | NO_CARD  # Widens the byte to a signed number.


@kernel
def deal_cards(game: GameState, cards: Cards, number: int, event: int, seat: int) -> None:
    """Make a hand or the row anew, from a pile that is known to be large enough.

    Half of all cards are dealt, so this is `add` with its sums kept out of memory until the end.
    """
    for card in range(len(cards.count)):
        cards.count[card] = 0
    held = twice = points = 0
    shuffle = game.shuffle
    for size in range(game.in_pile, game.in_pile - number, -1):
        shuffle = next_shuffle(shuffle)
        card = pick_from_pile(game.pile, size, shuffle)
        held, twice = held | 1 << card, twice | held & 1 << card
        points += game.rules.worth[card]
        cards.count[card] += 1
        log(game, event, seat, card)
    cards.held, cards.twice, cards.size, cards.points = held, twice, number, points
    game.shuffle, game.in_pile = shuffle, game.in_pile - number


@cold_kernel
def reshuffle(game: GameState) -> None:
    table = game.table
    for place in range(table.discarded):
        game.pile[place] = table.discards[place]
    game.in_pile, table.discarded = table.discarded, 0
    counts_of(game).reshuffles += 1
    log(game, events.RESHUFFLE, 0, NO_CARD)


@kernel
def draw_into(game: GameState, cards: Cards, event: int, seat: int) -> int:
    """Returns the card, or NO_CARD if the pile and the discards are both empty."""
    if game.in_pile == 0:
        if game.table.discarded == 0:
            return NO_CARD
        reshuffle(game)
    game.shuffle = next_shuffle(game.shuffle)
    card = pick_from_pile(game.pile, game.in_pile + 0, game.shuffle)
    game.in_pile -= 1
    add(cards, card, game.rules)
    log(game, event, seat, card)
    return card


@cold_kernel
def force_draw(game: GameState, seat: int, number: int, event: int) -> None:
    hand = player_at(game, seat).hand
    for _ in range(number):
        draw_into(game, hand, event, seat)
    game.table.hand_sizes[seat] = hand.size
    game.largest_hand = max(game.largest_hand, hand.size)
