"""Imagined worlds: the real position, with the hidden cards guessed and a learner in every seat.

A world is made from what a policy is given, so search cannot see a hidden card.
"""

import numpy as np
from numpy.typing import NDArray

from simulator.cards import CARD_CODES, FIRST_CARD, WILD_NUMBER_RANK, first_card_of
from simulator.compiler.intrinsics import all_but_lowest, copy_record, copy_start, lowest_bit, widen
from simulator.compiler.jit import kernel
from simulator.engine.cardsets import distinct_cards
from simulator.engine.moves import within_reach
from simulator.engine.pile import deal_cards
from simulator.engine.play import is_round_over, round_winner_of
from simulator.engine.recording import events
from simulator.engine.rng import next_shuffle, uniform
from simulator.engine.scoring import score_round
from simulator.engine.state import (
    ALL_COLOURS,
    BYTES_BEFORE_WAITING,
    MAX_DECK,
    NOBODY,
    Cards,
    Firing,
    GameState,
    Key,
    Lookups,
    Move,
    PlayerState,
    PublicState,
    RuleValues,
    Seat,
)
from strategies.learning.plans import as_learner
from strategies.learning.rounds import take_step

Pile = NDArray[np.uint8]
GAME_DTYPE, FIRING_BYTES = GameState.dtype, Firing.dtype.itemsize
NO_MOMENT = -1
WILD_NUMBERS = ALL_COLOURS << first_card_of(WILD_NUMBER_RANK)
HOLDS_BACK = 0.1  # The assumed chance that a player passes over a card which they could match.
MOST_GUESSES = 8


@kernel
def prepare_world(
    world: GameState, me: PlayerState, public: PublicState, rules: RuleValues, lookups: Lookups
) -> None:
    """Give an imagined table the rules, and the learner with no traits in every seat."""
    copy_record(world.rules, rules)
    copy_record(world.lookups, lookups)
    world.bucket, world.logging = 0, False
    for seat in range(public.players):
        player = world.players[seat]
        copy_record(player, me)
        player.policy = as_learner(me.memory).policy
        player.slip = player.overlook = player.forget = player.colour_blind = 0
        player.has_lapses = False
        world.seating[seat] = player.index = seat


@kernel
def unseen_cards(me: PlayerState, public: PublicState, lookups: Lookups) -> Pile:
    """List the cards that may be in the pile or in an opponent's hand."""
    copies, unseen, count = np.empty(CARD_CODES, np.int64), np.empty(MAX_DECK, np.uint8), 0
    for card in range(FIRST_CARD, lookups.card_codes):
        seen = me.hand.count[card] + public.row.count[card] + public.staying.count[card]
        copies[card] = lookups.copies[card] - widen(seen)
    for place in range(public.discarded):
        copies[public.discards[place]] -= 1
    for card in range(FIRST_CARD, lookups.card_codes):
        for _ in range(copies[card]):
            unseen[count] = card
            count += 1
    return unseen[:count]


@kernel
def put_back(world: GameState, hand: Cards) -> None:
    cards = distinct_cards(hand)
    while cards:
        card, cards = lowest_bit(cards), all_but_lowest(cards)
        for _ in range(hand.count[card]):
            world.pile[world.in_pile] = card
            world.in_pile += 1


@kernel
def guess_hand(world: GameState, seat: Seat) -> None:
    """Deal a seat its hand. One that could have matched a card it passed over is seldom kept.

    Wild # is left out of that, since good players keep it back.
    """
    public, lookups, hand = world.public, world.lookups, world.players[seat].hand
    is_telling = lookups.goes_by_rank and not world.rules.max_matches
    for tries in range(1, MOST_GUESSES + 1):
        deal_cards(world, hand, public.hand_sizes[seat], events.DEALT, seat)
        if not is_telling or tries == MOST_GUESSES:
            return
        reach = within_reach(hand.held & ~WILD_NUMBERS, hand.twice & ~WILD_NUMBERS, lookups)
        world.shuffle_rng = next_shuffle(world.shuffle_rng)
        if not reach & public.passed_over[seat] or uniform(world.shuffle_rng) < HOLDS_BACK:
            return
        put_back(world, hand)


@kernel
def set_world(
    world: GameState, me: PlayerState, public: PublicState, unseen: Pile, key: Key
) -> None:
    """Set the world to the real position, with every unseen card in a pile that `key` shuffles."""
    copy_start(world.public, public, BYTES_BEFORE_WAITING + FIRING_BYTES * public.waiting_count)
    copy_record(world.players[public.decider].hand, me.hand)
    world.public.caught = False
    world.shuffle_rng, world.in_pile = key, len(unseen)
    for place in range(len(unseen)):
        world.pile[place] = unseen[place]
    for seat in range(public.players):
        as_learner(world.players[seat].memory).intention.moment = NO_MOMENT


@kernel
def determinise(
    world: GameState, me: PlayerState, public: PublicState, unseen: Pile, key: Key
) -> None:
    """Set the world to the real position, with the unseen cards dealt as `key` shuffles them."""
    set_world(world, me, public, unseen, key)
    for seat in range(public.players):
        if seat != public.decider:
            guess_hand(world, seat)


@kernel
def play_out(world: GameState, move: Move) -> Seat:
    """Play a round to its end and score it. Return who went out, or NOBODY."""
    while not is_round_over(world.public):
        move = take_step(world, move)
    winner = round_winner_of(world.public)
    if winner != NOBODY:
        score_round(world, winner)
    return winner
