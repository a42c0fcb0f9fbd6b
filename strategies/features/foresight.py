"""What a move's effects will do. Each is taken by itself, with the table as it stands now.

Nobody is expected to answer, and common sense is expected to pick a chosen target.
"""

from simulator.cards import NO_CARD
from simulator.compiler.intrinsics import all_but_lowest, count_bits, lowest_bit, widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.engine.choices import is_choice
from simulator.engine.effects import firing
from simulator.engine.effects.conditions import holds
from simulator.engine.effects.firing import (
    card_firing,
    cards_alike,
    could_fire,
    last_card_effects,
    opponents_among,
    targets_of,
    times_fired,
    usual_amount,
)
from simulator.engine.moves import cards_in, centre_of, first_of, second_of, third_of
from simulator.engine.scoring import ROUNDS_WON
from simulator.engine.seats import seat_before
from simulator.engine.state import JUMPING_IN, EffectData, EffectSet, Lookups, PublicState, SeatSet
from strategies.features.candidate import CandidateMove

# What people are assumed to make of an effect, in hundredths of a card shed.
CARD, TURN, POINT, ROUND_WON, KNOCKED_OUT = 100, 80, 10, 400, 1_000
OPPONENTS_TENTHS = 3  # An opponent's card or point counts for so much of one's own.


@kernel
def may_fire(at: CandidateMove) -> EffectSet:
    """Return the effects that a move might fire. For most there are none."""
    public, lookups = at.public, at.lookups
    if at.is_plain or (is_choice(public) and public.phase != JUMPING_IN):
        return 0
    effects = could_fire(at.move, lookups) | lookups.fired_by[firing.ROW_CLEARED] * (
        public.row.size == 1
    )
    return effects | last_card_effects(at.move, lookups) * (at.me.hand.size == cards_in(at.move))


@kernel
def firings(effect: EffectData, at: CandidateMove) -> int:
    """Count the times that a move fires one of the effects that it `may_fire`."""
    public, held = at.public, at.me.hand.size - cards_in(at.move)
    times = times_fired(effect, at.move, at.lookups)
    if effect.when == firing.ROW_CLEARED:
        times += centre_of(at.move) != NO_CARD
    elif effect.when == firing.LAST_CARD:
        times += 1
    if times and not holds(effect, at.me, widen(public.decider), held, public, at.lookups):
        return 0
    return times


@kernel
def targets(effect: EffectData, public: PublicState) -> SeatSet:
    return targets_of(effect, widen(public.decider), public)


@kernel
def opponents_hit(effect: EffectData, public: PublicState) -> int:
    return opponents_among(targets(effect, public), widen(public.decider), public)


@cold_kernel
def count_firings(at: CandidateMove) -> int:
    count = 0
    effects = may_fire(at)
    while effects:
        index, effects = lowest_bit(effects), all_but_lowest(effects)
        count += firings(at.lookups.effects[index], at)
    return count


@cold_kernel
def lays_earned(at: CandidateMove) -> int:
    count = 0
    effects = may_fire(at)
    while effects:
        index, effects = lowest_bit(effects), all_but_lowest(effects)
        effect = at.lookups.effects[index]
        if effect.do == firing.LAY:
            count += effect.amount * firings(effect, at)
    return count


@kernel
def cards_of_targets(effect: EffectData, seats: SeatSet, public: PublicState) -> int:
    """Count the cards that an effect would have some players draw, or part with."""
    count = 0
    while seats:
        seat, seats = lowest_bit(seats), all_but_lowest(seats)
        count += usual_amount(effect, effect.amount, public.hand_sizes[seat])
    return count


@kernel
def cards_of_opponents(effect: EffectData, public: PublicState) -> int:
    seats = targets(effect, public) & public.opponents[public.decider]
    return cards_of_targets(effect, seats, public)


@cold_kernel
def cards_forced(at: CandidateMove) -> int:
    """Count the cards that a move's effects make the opponents draw, all together."""
    count = 0
    effects = may_fire(at)
    while effects:
        index, effects = lowest_bit(effects), all_but_lowest(effects)
        effect = at.lookups.effects[index]
        times = firings(effect, at) if effect.do == firing.DRAW else 0
        if times:
            count += times * cards_of_opponents(effect, at.public)
    return count


@kernel
def count_alike(effect: EffectData, at: CandidateMove) -> int:
    """Count the cards that a move would leave in the hand, and that its `which` would discard."""
    card = centre_of(at.move) if effect.when == firing.MATCHED else card_firing(effect, at.move)
    cards, count = cards_alike(effect, card, at.me.hand, at.lookups), 0
    while cards:
        card, cards = lowest_bit(cards), all_but_lowest(cards)
        played = (first_of(at.move) == card) + (second_of(at.move) == card)
        count += widen(at.me.hand.count[card]) - played - (third_of(at.move) == card)
    return count


@kernel
def hand_received(effect: EffectData, times: int, at: CandidateMove, kept: int) -> int:
    """Return the size of the hand that a player who has `kept` cards is left with by an effect."""
    public, seat = at.public, widen(at.public.decider)
    if times == 0:
        return kept
    if effect.do == firing.DRAW and effect.who == firing.ME:
        return max(kept + times * effect.amount, effect.up_to)
    if effect.do == firing.DISCARD and effect.who == firing.ME:
        return max(kept - (count_alike(effect, at) if effect.which else times * effect.amount), 0)
    if effect.do == firing.GIVE:
        return max(kept - times * effect.amount * count_bits(targets(effect, public)), 0)
    if effect.do == firing.STEAL:
        return kept + times * cards_of_targets(effect, targets(effect, public), public)
    if effect.do == firing.SWAP_HANDS and times % 2:
        seat = lowest_bit(targets(effect, public))
    elif effect.do == firing.PASS_HANDS:
        for _ in range(times):
            seat = seat_before(seat, public)
    return kept if seat == public.decider else public.hand_sizes[seat]


@cold_kernel
def change_in_hand(at: CandidateMove, kept: int) -> int:
    """Count the cards that a hand gains. If it is empty, only last-card effects can add any."""
    change = 0
    effects = may_fire(at)
    while effects:
        index, effects = lowest_bit(effects), all_but_lowest(effects)
        effect = at.lookups.effects[index]
        if kept or effect.when == firing.LAST_CARD:
            gain = hand_received(effect, firings(effect, at), at, kept) - kept
            change += min(gain, 0) if effect.is_optional else gain
    return change


@kernel
def times_waiting(action: int, public: PublicState, lookups: Lookups) -> int:
    """Count the effects with this action that have already been fired in this turn."""
    times = 0
    for place in range(public.waiting_count):
        times += lookups.effects[public.waiting[place].effect].do == action
    return times


@cold_kernel
def change_in_turns(at: CandidateMove) -> int:
    """Count the turns that opponents will miss, less the player's own, and any extra turn."""
    public, lookups, change, plays_again = at.public, at.lookups, 0, False
    effects = may_fire(at)
    while effects:
        index, effects = lowest_bit(effects), all_but_lowest(effects)
        effect = lookups.effects[index]
        if effect.do == firing.PLAY_AGAIN:
            plays_again |= firings(effect, at) > 0
        elif (effect.do == firing.SKIP or effect.misses_turn) and firings(effect, at):
            is_own = effect.who == firing.ME and not effect.is_optional
            change += firings(effect, at) * (opponents_hit(effect, public) - is_own)
    return change + (plays_again and not times_waiting(firing.PLAY_AGAIN, public, lookups))


@kernel
def worth_of_score(effect: EffectData, at: CandidateMove) -> int:
    """Weigh the points that an effect gives, once."""
    each = ROUND_WON if at.rules.scoring == ROUNDS_WON else POINT
    worth = effect.amount * each * at.public.score_sign * (not at.rules.single_round)
    return worth if effect.who == firing.ME else -worth * OPPONENTS_TENTHS // 10


@kernel
def worth_of_hands(effect: EffectData, times: int, at: CandidateMove, kept: int) -> int:
    """Weigh what an effect does to the hands, but for opponents' draws."""
    public = at.public
    if effect.do == firing.KNOCK_OUT:
        others = opponents_hit(effect, public) * KNOCKED_OUT * OPPONENTS_TENTHS // 10
        return -KNOCKED_OUT if effect.who == firing.ME else others
    earlier = times_waiting(effect.do, public, at.lookups)  # A second swap undoes the first.
    before = hand_received(effect, earlier, at, kept)
    worth = CARD * (before - hand_received(effect, earlier + times, at, kept))
    if effect.do in (firing.DISCARD, firing.GIVE, firing.STEAL):
        cards = times * effect.harm * cards_of_opponents(effect, public)
        worth += CARD * cards * OPPONENTS_TENTHS // 10
    return worth


@cold_kernel
def worth_of_effects(at: CandidateMove, kept: int) -> int:
    """Weigh the effects of a move that would leave `kept` cards, once its lays are made."""
    lays = worth = has_turns = 0
    effects = may_fire(at)
    while effects:
        index, effects = lowest_bit(effects), all_but_lowest(effects)
        effect, own = at.lookups.effects[index], 0
        times = firings(effect, at)
        has_turns |= effect.do in (firing.SKIP, firing.PLAY_AGAIN) or effect.misses_turn
        if effect.do == firing.DRAW:
            worth += CARD * times * cards_of_opponents(effect, at.public) * OPPONENTS_TENTHS // 10
        if effect.do == firing.LAY:
            lays += CARD * times * effect.amount
        elif times and effect.do == firing.SCORE:
            own = times * worth_of_score(effect, at)
        elif times and kept > 0:
            own = worth_of_hands(effect, times, at, kept)
        worth += max(own, 0) if effect.is_optional else own
    # Nothing is worth giving up the round for.
    if kept <= 0:
        return lays + max(worth, 0)
    turns = change_in_turns(at) if has_turns else 0
    return lays + min(worth + TURN * turns, CARD * kept - 1)
