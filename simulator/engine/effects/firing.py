"""Which effects a move fires, and whom an effect targets. Strategies can work out both."""

from simulator.cards import NO_CARD, Card
from simulator.compiler.intrinsics import (
    all_but_lowest,
    count_bits,
    lowest_bit,
    select,
    widen,
)
from simulator.compiler.jit import cold_kernel, kernel
from simulator.compiler.wide import read_wide
from simulator.engine.cardsets import distinct_cards
from simulator.engine.moves import cards_in, centre_of, earns_bonus, first_of, second_of, third_of
from simulator.engine.seats import (
    is_opponent,
    seat_before,
    seat_following,
)
from simulator.engine.state import (
    MOST_EFFECTS_IN_TURN,
    NOBODY,
    Cards,
    EffectData,
    EffectSet,
    Lookups,
    Move,
    PublicState,
    Seat,
    SeatSet,
    WideSet,
)
from simulator.rules import terms

(PLAYED, MATCHED, LAID, ROW_CLEARED, NO_MATCH, DRAWN, TURNED_UP, LAST_CARD, TURN_END) = range(
    len(terms.TRIGGERS)
)
(ME, NEXT, PREVIOUS, OTHERS, FEWEST_CARDS, MOST_CARDS, LEADER, CHOSEN, NEXT_TWO) = range(
    len(terms.TARGETS)
)
(
    DRAW,
    SKIP,
    REVERSE,
    PLAY_AGAIN,
    SWAP_HANDS,
    PASS_HANDS,
    CLEAR_ROW,
    LAY,
    SCORE,
    COUNT,
    DISCARD,
    GIVE,
    STEAL,
    KNOCK_OUT,
) = range(len(terms.ACTIONS))
CANCEL, REFLECT, PASS_ON = range(len(terms.REPLIES))
FIRST_COUNTS = 2**40  # Times this, one of two numbers outweighs the other.


@kernel
def effects_of_cards(move: Move, lookups: Lookups) -> EffectSet:
    """Return the effects whose `cards` allow any that a move takes from the hand."""
    allowing = lookups.allowing
    return allowing[first_of(move)] | allowing[second_of(move)] | allowing[third_of(move)]


@kernel
def could_fire(move: Move, lookups: Lookups) -> EffectSet:
    """Return the effects that a match or a lay fires, if it is the kind of match that they ask."""
    own = lookups.fired_by[select(centre_of(move), PLAYED, LAID)] & effects_of_cards(move, lookups)
    return own | lookups.fired_by[MATCHED] & lookups.allowing[centre_of(move)]


@kernel
def cards_firing(effect: EffectData, move: Move, lookups: Lookups) -> tuple[Card, Card, Card]:
    """Return the cards of a match or a lay that could fire an effect, lowest first, or NO_CARD."""
    own, none = (first_of(move), second_of(move), third_of(move)), (NO_CARD, NO_CARD, NO_CARD)
    if centre_of(move) == NO_CARD:
        return own if effect.when == LAID else none
    if effect.when > MATCHED or not effect.match_sizes >> cards_in(move) & 1:
        return none
    if effect.needs_bonus and not earns_bonus(move, lookups):
        return none
    return own if effect.when == PLAYED else (centre_of(move), NO_CARD, NO_CARD)


@kernel
def times_fired(effect: EffectData, move: Move, lookups: Lookups) -> int:
    """Count the times that a match or a lay fires an effect, unless by emptying the hand."""
    first, second, third = cards_firing(effect, move, lookups)
    return widen(effect.cards[first] + effect.cards[second] + effect.cards[third])


@kernel
def card_firing(effect: EffectData, move: Move) -> Card:
    """Return the lowest card of a move that an effect's `cards` allows, or NO_CARD."""
    for card in (first_of(move), second_of(move), third_of(move)):
        if effect.cards[card]:
            return card
    return NO_CARD


@kernel
def enqueue(public: PublicState, index: int, seat: Seat, card: Card) -> None:
    """Add a firing to the queue. One past the limit is enough to stall the round."""
    if public.waiting_count <= MOST_EFFECTS_IN_TURN:
        firing = public.waiting[public.waiting_count]
        firing.effect, firing.seat, firing.card = index, seat, card
        public.waiting_count += 1


@cold_kernel
def fire_for_draw(public: PublicState, lookups: Lookups, seat: Seat, card: Card) -> None:
    """Fire the effects of drawing a card. The queue is public, and has it only if need be."""
    effects = lookups.fired_by[DRAWN] & lookups.allowing[card]
    while effects:
        index, effects = lowest_bit(effects), all_but_lowest(effects)
        enqueue(public, index, seat, card if lookups.effects[index].which else NO_CARD)


@kernel
def claim_of(effect: EffectData, seat: Seat, public: PublicState) -> int:
    """Measure how well a seat fits an effect that picks one opponent. The highest is picked."""
    score, cards = public.scores[seat] * public.score_sign, public.hand_sizes[seat]
    if effect.who == LEADER:
        return score
    if effect.who != CHOSEN:
        return cards if effect.who == MOST_CARDS else -cards
    nearness = (score << 16) - cards if effect.do == SCORE else score - cards * FIRST_COUNTS
    return -nearness if effect.harm < 0 else nearness


@kernel
def picked_opponent(effect: EffectData, me: Seat, public: PublicState) -> Seat:
    """Return the opponent who fits best: among equals, the first in the order of play."""
    picked, best, seat = NOBODY, 0, seat_following(me, public)
    while seat != me:
        claim = claim_of(effect, seat, public)
        if is_opponent(seat, me, public) and (picked == NOBODY or claim > best):
            picked, best = seat, claim
        seat = seat_following(seat, public)
    return picked


@kernel
def targets_of(effect: EffectData, me: Seat, public: PublicState) -> SeatSet:
    """Return the seats that an effect's `who` stands for now. Common sense picks a chosen one."""
    following = seat_following(me, public)
    if not effect.has_targets:
        return 0
    if effect.who == ME:
        return 1 << me
    if effect.who == NEXT:
        return 1 << following & ~(1 << me)
    if effect.who == NEXT_TWO:
        return (1 << following | 1 << seat_following(following, public)) & ~(1 << me)
    if effect.who == PREVIOUS:
        return 1 << seat_before(me, public) & ~(1 << me)
    if effect.who == OTHERS:
        return public.opponents[me]
    return 1 << picked_opponent(effect, me, public)


@kernel
def harm_to(target: Seat, effect: EffectData, sender: Seat, public: PublicState) -> int:
    """Return a number above 0 if an effect sets its target back, and below 0 if it helps them."""
    if effect.do == SWAP_HANDS:
        return public.hand_sizes[sender] - public.hand_sizes[target]
    return effect.harm


@kernel
def cards_alike(effect: EffectData, card: Card, hand: Cards, lookups: Lookups) -> WideSet:
    """Return the cards of a hand that share an effect's `which` with the card that fired it."""
    return distinct_cards(hand) & read_wide(lookups.alike[effect.which - 1, card])


@kernel
def raised(amount: int, add: int) -> int:
    """Return an amount as an answer raises it. A fine grows too, and does not turn into a gain."""
    return amount - add if amount < 0 else amount + add


@kernel
def usual_amount(effect: EffectData, amount: int, held: int) -> int:
    """Guess how many cards an effect moves, given its amount so far and its target's hand size."""
    if effect.up_to:
        return max(effect.up_to - held, 0)
    if effect.do == DRAW:
        return effect.amount if effect.draws_until else amount
    return min(held // 4 if effect.which else amount, held)


@kernel
def opponents_among(seats: SeatSet, me: Seat, public: PublicState) -> int:
    return count_bits(seats & public.opponents[me])


@kernel
def last_card_effects(move: Move, lookups: Lookups) -> EffectSet:
    return lookups.fired_by[LAST_CARD] & effects_of_cards(move, lookups)
