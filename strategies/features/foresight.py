"""What a move's effects will do. Each is taken by itself, with the table as it stands now."""

from simulator.cards import NO_CARD
from simulator.compiler.intrinsics import lowest_bit, widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.engine.effects import firing
from simulator.engine.effects.firing import could_fire, targets_of, times_fired
from simulator.engine.moves import centre_of
from simulator.engine.scoring import ROUNDS_WON
from simulator.engine.seats import seat_before
from simulator.engine.state import (
    EffectData,
    Lookups,
    Move,
    PublicState,
    RuleValues,
    SeatSet,
)

# What people are assumed to make of an effect, in hundredths of a card shed.
CARD, TURN, POINT, ROUND_WON = 100, 80, 10, 400
OPPONENTS_TENTHS = 3  # An opponent's card or point counts for so much of one's own.


@kernel
def firings(effect: EffectData, move: Move, public: PublicState, lookups: Lookups) -> int:
    """Count the times that a move fires an effect, now or by matching the row's last card."""
    clears_row = centre_of(move) != NO_CARD and public.row.size == 1
    return times_fired(effect, move, lookups) + (clears_row and effect.when == firing.ROW_CLEARED)


@kernel
def may_fire(move: Move, public: PublicState, lookups: Lookups) -> bool:
    """Say quickly whether a move might fire any effect. Most do not."""
    return could_fire(move, lookups) or (lookups.fires_at_step_three and public.row.size == 1)


@kernel
def opponents_among(seats: SeatSet, public: PublicState) -> int:
    count = 0
    for seat in range(public.players):
        count += (seats & public.opponents[public.decider]) >> seat & 1
    return count


@cold_kernel
def count_firings(move: Move, public: PublicState, lookups: Lookups) -> int:
    count = 0
    for index in range(lookups.effect_count):
        count += firings(lookups.effects[index], move, public, lookups)
    return count


@cold_kernel
def lays_earned(move: Move, public: PublicState, lookups: Lookups) -> int:
    count = 0
    for index in range(lookups.effect_count):
        effect = lookups.effects[index]
        if effect.do == firing.LAY:
            count += effect.amount * firings(effect, move, public, lookups)
    return count


@cold_kernel
def cards_forced(move: Move, public: PublicState, lookups: Lookups) -> int:
    """Count the cards that a move's effects make the opponents draw, all together."""
    count = 0
    for index in range(lookups.effect_count):
        effect = lookups.effects[index]
        times = firings(effect, move, public, lookups)
        if times and effect.do == firing.DRAW:
            count += times * effect.amount * opponents_among(targets_of(effect, public), public)
    return count


@kernel
def hand_received(effect: EffectData, times: int, public: PublicState, kept: int) -> int:
    """Return the size of the hand that a player who has `kept` cards is left with by an effect."""
    seat = widen(public.decider)
    if effect.do == firing.DRAW and effect.who == firing.ME:
        return kept + times * effect.amount
    if effect.do == firing.SWAP_HANDS and times % 2:
        seat = lowest_bit(targets_of(effect, public))
    elif effect.do == firing.PASS_HANDS:
        for _ in range(times):
            seat = seat_before(seat, public)
    return kept if seat == public.decider else public.hand_sizes[seat]


@cold_kernel
def change_in_hand(move: Move, public: PublicState, lookups: Lookups, kept: int) -> int:
    change = 0
    for index in range(lookups.effect_count):
        effect = lookups.effects[index]
        times = firings(effect, move, public, lookups)
        if times:
            change += hand_received(effect, times, public, kept) - kept
    return change


@kernel
def times_waiting(action: int, public: PublicState, lookups: Lookups) -> int:
    """Count the effects with this action that have already been fired in this turn."""
    times = 0
    for place in range(public.waiting_count):
        times += lookups.effects[public.waiting[place]].do == action
    return times


@cold_kernel
def change_in_turns(move: Move, public: PublicState, lookups: Lookups) -> int:
    """Count the turns that opponents will miss, less the player's own, and any extra turn."""
    change, plays_again = 0, False
    for index in range(lookups.effect_count):
        effect = lookups.effects[index]
        times = firings(effect, move, public, lookups)
        plays_again |= times > 0 and effect.do == firing.PLAY_AGAIN
        if times and effect.do == firing.SKIP:
            missed = opponents_among(targets_of(effect, public), public)
            change += times * (missed - (effect.who == firing.ME))
    return change + (plays_again and not times_waiting(firing.PLAY_AGAIN, public, lookups))


@kernel
def worth_of_score(effect: EffectData, public: PublicState, rules: RuleValues) -> int:
    """Weigh the points that an effect gives, once."""
    each = ROUND_WON if rules.scoring == ROUNDS_WON else POINT
    worth = effect.amount * each * public.score_sign * (not rules.single_round)
    return worth if effect.who == firing.ME else -worth * OPPONENTS_TENTHS // 10


@kernel
def worth_of_hand(
    effect: EffectData, times: int, public: PublicState, lookups: Lookups, kept: int
) -> int:
    """Weigh what an effect does to the player's hand. A second swap in a turn undoes the first."""
    earlier = times_waiting(effect.do, public, lookups)
    before = hand_received(effect, earlier, public, kept)
    return CARD * (before - hand_received(effect, earlier + times, public, kept))


@cold_kernel
def worth_of_effects(
    move: Move, public: PublicState, rules: RuleValues, lookups: Lookups, kept: int
) -> int:
    """Weigh the effects of a move that would leave `kept` cards, once its lays are made."""
    lays = CARD * lays_earned(move, public, lookups)
    worth = CARD * cards_forced(move, public, lookups) * OPPONENTS_TENTHS // 10
    for index in range(lookups.effect_count):
        effect = lookups.effects[index]
        times = firings(effect, move, public, lookups)
        if times and effect.do == firing.SCORE:
            worth += times * worth_of_score(effect, public, rules)
        elif times and kept > 0:
            worth += worth_of_hand(effect, times, public, lookups, kept)
    # Nothing is worth giving up the round for.
    if kept <= 0:
        return lays + max(worth, 0)
    return lays + min(worth + TURN * change_in_turns(move, public, lookups), CARD * kept - 1)
