"""Noting the effects that a turn fires, and what each action does."""

from simulator.cards import NO_CARD, Card
from simulator.compiler.intrinsics import all_but_lowest, lowest_bit, swap_records, widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.engine.cardsets import add, distinct_cards, take
from simulator.engine.effects import firing
from simulator.engine.effects.conditions import holds
from simulator.engine.effects.firing import (
    cards_alike,
    cards_firing,
    could_fire,
    enqueue,
    last_card_effects,
)
from simulator.engine.pile import clear_row, force_draw, note_hand, put_on_discards, refill_row
from simulator.engine.recording import counting, events
from simulator.engine.recording.events import NO_VALUE, log
from simulator.engine.rng import next_shuffle, randbelow
from simulator.engine.scoring import add_to_score
from simulator.engine.seats import (
    first_among,
    keep_in_round,
    player_at,
    reverse_play,
    seat_following,
)
from simulator.engine.state import (
    BONUS_EFFECT,
    Cards,
    EffectData,
    EffectSet,
    GameState,
    Move,
    PublicState,
    Seat,
    SeatSet,
)


@kernel
def record_effect(game: GameState, index: int, seat: Seat, targets: SeatSet) -> None:
    """Count an effect that is being carried out, and log it after its targets."""
    counting.count_effect(game, index)
    if game.logging:
        while targets:
            target = first_among(targets, seat, game.public)
            log(game, events.TARGET, target, NO_VALUE)
            targets ^= 1 << target
        log(game, events.EFFECT, seat, index)


@kernel
def fire(game: GameState, index: int, card: Card) -> None:
    """Fire an effect once for the player of the turn. A lay is owed at once, and others wait."""
    public, effect = game.public, game.lookups.effects[index]
    seat = widen(public.to_play)
    me = player_at(game, seat)
    if effect.do != firing.LAY:
        enqueue(public, index, seat, card)
    elif holds(effect, me, seat, me.hand.size, public, game.lookups):
        record_effect(game, index, seat, 0)
        public.lays += effect.amount
        public.optional_lays += effect.amount * effect.is_optional


@cold_kernel
def fire_for_move(game: GameState, move: Move, effects: EffectSet) -> None:
    """Fire those of some effects that a match or a lay does, in the order declared."""
    while effects:
        index, effects = lowest_bit(effects), all_but_lowest(effects)
        for card in cards_firing(game.lookups.effects[index], move, game.lookups):
            if game.lookups.effects[index].cards[card]:
                fire(game, index, card)


@kernel
def note_move(game: GameState, move: Move) -> None:
    """Fire a match's or a lay's effects, and remember it in case it has emptied the hand."""
    game.public.last_move = move
    if could_fire(move, game.lookups):
        fire_for_move(game, move, could_fire(move, game.lookups))


@cold_kernel
def fire_for_turn(game: GameState, when: int) -> None:
    """Fire the effects of one of the triggers that are about no card."""
    effects = game.lookups.fired_by[when]
    while effects:
        fire(game, lowest_bit(effects), NO_CARD)
        effects = all_but_lowest(effects)


@cold_kernel
def fire_for_first_row(game: GameState) -> None:
    row, effects = game.public.row, game.lookups.fired_by[firing.TURNED_UP]
    while effects:
        index, effects, cards = lowest_bit(effects), all_but_lowest(effects), distinct_cards(row)
        while cards:
            card, cards = lowest_bit(cards), all_but_lowest(cards)
            for _ in range(row.count[card] * game.lookups.effects[index].cards[card]):
                enqueue(game.public, index, widen(game.public.to_play), card)


@cold_kernel
def fire_for_last_card(game: GameState) -> None:
    """Fire the effects of the move that emptied the hand, and put them first in the queue."""
    public, lookups = game.public, game.lookups
    effects = last_card_effects(public.last_move, lookups)
    while effects:
        index, effects = lowest_bit(effects), all_but_lowest(effects)
        card = firing.card_firing(lookups.effects[index], public.last_move)
        enqueue(public, index, widen(public.to_play), card)
        for place in range(public.waiting_count - 1, public.last_cards, -1):
            swap_records(public.waiting[place], public.waiting[place - 1])
        public.last_cards += 1


@kernel
def swap_hands(game: GameState, one: Seat, other: Seat) -> None:
    swap_records(player_at(game, one).hand, player_at(game, other).hand)
    game.public.hand_sizes[one] = player_at(game, one).hand.size
    game.public.hand_sizes[other] = player_at(game, other).hand.size
    passed_over = game.public.passed_over
    passed_over[one], passed_over[other] = passed_over[other], passed_over[one]


@kernel
def pass_hands(game: GameState, me: Seat) -> None:
    """Move every hand to the next player, by swapping the player's own with each in turn."""
    seat = seat_following(me, game.public)
    while seat != me:
        swap_hands(game, me, seat)
        seat = seat_following(seat, game.public)


@cold_kernel
def take_from(game: GameState, seat: Seat, card: Card) -> None:
    """Take a card out of a hand other than by a match or a lay."""
    take(player_at(game, seat).hand, card, game.lookups)
    counting.count_card_parted(player_at(game, seat))
    note_hand(game, seat)


@kernel
def discard_from(game: GameState, seat: Seat, card: Card) -> None:
    take_from(game, seat, card)
    put_on_discards(game.public, card)
    log(game, events.DISCARD, seat, card)


@cold_kernel
def pass_card(game: GameState, seat: Seat, to: Seat, card: Card) -> None:
    take_from(game, seat, card)
    add(player_at(game, to).hand, card, game.lookups)
    note_hand(game, to)
    game.public.passed_over[to] = 0
    log(game, events.PASS_CARD, seat, to << events.DETAIL_SHIFT | card)


@kernel
def random_card(game: GameState, hand: Cards) -> Card:
    game.shuffle_rng = next_shuffle(game.shuffle_rng)
    place, card = randbelow(game.shuffle_rng, hand.size), NO_CARD
    while place >= 0:
        card += 1
        place -= widen(hand.count[card])
    return card


@kernel
def owe_skip(public: PublicState, seat: Seat) -> None:
    public.skips[seat] += 1
    public.turns_owed += 1


@kernel
def draw_for_effect(game: GameState, effect: EffectData, seat: Seat) -> None:
    pending = game.public.pending
    event = events.BONUS_DRAW if pending.effect == BONUS_EFFECT else events.EFFECT_DRAW
    number = firing.usual_amount(effect, pending.amount, player_at(game, seat).hand.size)
    card = force_draw(game, seat, 1 if effect.draws_until else number, event)
    while effect.draws_until and card != NO_CARD and not effect.until[card]:
        card = force_draw(game, seat, 1, event)
    if effect.misses_turn:
        owe_skip(game.public, seat)


@kernel
def discard_alike(game: GameState, effect: EffectData, seat: Seat) -> None:
    hand = player_at(game, seat).hand
    cards = cards_alike(effect, game.public.pending.card, hand, game.lookups)
    while cards:
        card, cards = lowest_bit(cards), all_but_lowest(cards)
        while hand.count[card]:
            discard_from(game, seat, card)


@kernel
def knock_out(game: GameState, seat: Seat) -> None:
    """Put a player out of the round. If that leaves one side, it has won."""
    public = game.public
    keep_in_round(public, public.in_round & ~(1 << seat))
    counting.count_knock_out(player_at(game, seat))
    log(game, events.KNOCK_OUT, seat, NO_VALUE)
    me = public.pending.seat
    first = me if public.in_round >> me & 1 else seat_following(me, public)
    if not public.opponents[first]:
        public.gone_out, public.has_outlasted, public.pending.targets = first, True, 0


@kernel
def act_on_target(game: GameState, effect: EffectData) -> None:
    """Let the pending effect fall on its target, unless it is one whose cards are chosen."""
    public, pending = game.public, game.public.pending
    seat = pending.target
    if effect.do == firing.DRAW:
        draw_for_effect(game, effect, seat)
    elif effect.do == firing.SKIP:
        owe_skip(public, seat)
    elif effect.do == firing.SWAP_HANDS:
        swap_hands(game, pending.seat, seat)
    elif effect.do == firing.SCORE:
        add_to_score(public, seat, pending.amount)
    elif effect.do == firing.DISCARD:
        discard_alike(game, effect, seat)
    elif effect.do == firing.STEAL:
        for _ in range(min(pending.amount, public.hand_sizes[seat])):
            pass_card(game, seat, pending.seat, random_card(game, player_at(game, seat).hand))
    else:
        knock_out(game, seat)


@kernel
def act_on_table(game: GameState, effect: EffectData) -> None:
    """Carry out the pending effect, if it is one that has no target."""
    public = game.public
    if effect.do == firing.PASS_HANDS:
        counting.count_hit(game)
        pass_hands(game, public.pending.seat)
    elif effect.do == firing.REVERSE:
        reverse_play(public)
    elif effect.do == firing.PLAY_AGAIN:
        give_next_turn(public, public.pending.seat)
    elif effect.do == firing.CLEAR_ROW:
        clear_row(game)
        refill_row(game)


@kernel
def give_next_turn(public: PublicState, seat: Seat) -> None:
    public.turns_owed += not public.plays_again
    public.plays_again, public.next_player = True, seat
