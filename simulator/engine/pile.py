"""Moving cards between the pile, the row and the discards, and dealing and drawing them."""

import numpy as np

from simulator.cards import NO_CARD, Card
from simulator.compiler.intrinsics import lowest_bit, rarely, widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.compiler.records import Array
from simulator.engine.cardsets import add, distinct_cards, take
from simulator.engine.effects.firing import DRAWN, fire_for_draw
from simulator.engine.moves import update_reach
from simulator.engine.recording import events
from simulator.engine.recording.counting import count_cards_drawn, count_hand_size, count_reshuffle
from simulator.engine.recording.events import NO_SEAT, NO_VALUE, log
from simulator.engine.rng import next_shuffle, randbelow
from simulator.engine.seats import player_at
from simulator.engine.state import Cards, GameState, Key, PublicState, Seat


@kernel
def pick_from_pile(pile: Array[Card], size: int, bits: Key) -> Card:
    """Remove a random card from the first `size`. Picking as we go spares shuffling the rest."""
    place = randbelow(bits, size)
    card = widen(pile[place])
    pile[place] = pile[np.uint64(size - 1)]  # An unsigned index spares a test for negatives.
    return card


@kernel
def deal_cards(game: GameState, cards: Cards, number: int, event: int, seat: Seat) -> None:
    """Replace a hand or the row with cards from the pile, which must be large enough.

    Half of all cards are dealt, so this is `add` with its sums kept out of memory until the end.
    """
    for card in range(len(cards.count)):
        cards.count[card] = 0
    held = twice = points = 0
    rng = game.shuffle_rng
    for size in range(game.in_pile, game.in_pile - number, -1):
        rng = next_shuffle(rng)
        card = pick_from_pile(game.pile, size, rng)
        held, twice = held | game.lookups.bit[card], twice | held & game.lookups.bit[card]
        points += game.lookups.points[card]
        cards.count[card] += 1
        log(game, event, seat, card)
    cards.held, cards.twice, cards.size, cards.points = held, twice, number, points
    update_reach(cards, game.lookups)
    game.shuffle_rng, game.in_pile = rng, game.in_pile - number


@cold_kernel
def reshuffle(game: GameState) -> None:
    """Make the discards the new pile."""
    public = game.public
    for place in range(public.discarded):
        game.pile[place] = public.discards[place]
    game.in_pile, public.discarded = public.discarded, 0
    count_reshuffle(game)
    log(game, events.RESHUFFLE, NO_SEAT, NO_VALUE)


@kernel
def draw_into(game: GameState, cards: Cards, event: int, seat: Seat) -> Card:
    """Draw a card into a hand or the row and return it, or NO_CARD if there is none to draw."""
    if game.in_pile == 0:
        if game.public.discarded == 0:
            return NO_CARD
        reshuffle(game)
    game.shuffle_rng = next_shuffle(game.shuffle_rng)
    card = pick_from_pile(game.pile, widen(game.in_pile), game.shuffle_rng)
    game.in_pile -= 1
    add(cards, card, game.lookups)
    log(game, event, seat, card)
    return card


@kernel
def note_hand(game: GameState, seat: Seat) -> None:
    """Bring what is kept about a hand up to date, after a change outside its own matching."""
    hand = player_at(game, seat).hand
    update_reach(hand, game.lookups)
    game.public.hand_sizes[seat] = hand.size
    count_hand_size(game, hand.size)


@kernel
def force_draw(game: GameState, seat: Seat, number: int, event: int) -> Card:
    """Make a player draw some cards, for a penalty, a bonus or an effect. Return the last."""
    player, card = player_at(game, seat), widen(NO_CARD)
    for _ in range(number):
        card = draw_into(game, player.hand, event, seat)
        count_cards_drawn(player, card != NO_CARD)
        if rarely(game.lookups.fired_by[DRAWN]):
            fire_for_draw(game.public, game.lookups, seat, card)
    note_hand(game, seat)
    if number:
        game.public.passed_over[seat] = 0
    return card


@kernel
def put_on_discards(public: PublicState, card: Card) -> None:
    public.discards[public.discarded] = card
    public.discarded += 1


@kernel
def refill_row(game: GameState) -> None:
    """Refill the row from the pile (step 4)."""
    row = game.public.row
    while row.size < game.rules.row_size:
        if draw_into(game, row, events.REFILL, NO_SEAT) == NO_CARD:
            break


@cold_kernel
def clear_row(game: GameState) -> None:
    """Discard the whole row."""
    public = game.public
    while public.row.size:
        card = lowest_bit(distinct_cards(public.row))
        take(public.row, card, game.lookups)
        put_on_discards(public, card)
    log(game, events.ROW_CLEARED, NO_SEAT, NO_VALUE)
