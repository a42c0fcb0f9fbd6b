"""A plan's afterstate: the position that it leaves, as the inputs of the network.

Playing adds up the inputs' weights, and training lists the inputs. So each part of an afterstate is
a fold, which does `result = visit(context, result, input, times)` for each of its inputs.
"""

from collections.abc import Callable
from typing import NamedTuple

from simulator.cards import COLOUR_COUNT, NO_CARD
from simulator.compiler.intrinsics import (
    all_but_lowest,
    assume,
    count_bits,
    lowest_bit,
    rarely,
    select,
    widen,
)
from simulator.compiler.jit import cold_kernel, kernel
from simulator.compiler.records import Array
from simulator.compiler.wide import WORD_BITS, from_words
from simulator.engine.cardsets import distinct_cards, in_every_colour
from simulator.engine.effects import firing
from simulator.engine.effects.firing import card_firing, could_fire, times_fired
from simulator.engine.moves import (
    Context,
    Folded,
    centre_of,
    first_of,
    highest_of,
    second_of,
    third_of,
    within_reach,
)
from simulator.engine.seats import is_ally, is_in_round, is_opponent, seat_before, seat_following
from simulator.engine.state import (
    LAYING,
    MAX_DECK,
    Cards,
    CardSet,
    EffectData,
    EffectSet,
    Lookups,
    Move,
    PublicState,
    WideSet,
)
from simulator.engine.turn import STAYS
from strategies.features.lookahead import reach_by_card
from strategies.learning import network
from strategies.learning.network import EFFECT, FEW, IN_HAND, IN_ROW, counting
from strategies.learning.plans import DRAWING, ROOT, Decision, as_learner, set_out

Visit = Callable[[Context, Folded, int, int], Folded]
SMALL_HAND = 6  # A larger hand is slow to work out, and matches nearly anything.
MOST_LAYS = 3  # More are no different to the network, except in the cards that they leave.


class TurnEnd(NamedTuple):
    """How a turn would end after a plan."""

    kept: int  # Cards in the hand. With none, the player has gone out.
    lays: int
    row: int


class Others(NamedTuple):
    """The other players' hand sizes, as the inputs from NEXT on count them."""

    following: int
    fewest: int
    average: int
    most: int
    previous: int
    partner: int


@cold_kernel
def ends_with(effect: EffectData, at: Decision, last: int) -> int:
    """Return 1 if a plan that leads to an empty hand must end with one of an effect's cards."""
    memory = as_learner(at.me.memory)
    if memory.plans[last].cards == 0:
        return int(card_firing(effect, widen(memory.plans[last].move)) != NO_CARD)
    set_out(at, last)
    left = distinct_cards(memory.hand)
    while left and effect.cards[lowest_bit(left)]:
        left = all_but_lowest(left)
    return int(left == 0)


@kernel
def firings(effect: EffectData, at: Decision, last: int) -> int:
    """Count the times that a plan fires an effect, with its moves or by ending the matching."""
    plans, public = as_learner(at.me.memory).plans, at.public
    times, plan = 0, plans[last]
    if public.phase != LAYING and plan.lays != DRAWING:
        matched = public.matched or last != ROOT
        times += effect.when == firing.NO_MATCH and not matched
        times += effect.when == firing.ROW_CLEARED and matched and plan.unmatched == 0
    if effect.when == firing.LAST_CARD and plan.cards <= max(plan.lays, 0):
        return ends_with(effect, at, last)
    while last != ROOT:
        times += times_fired(effect, widen(plans[last].move), at.lookups)
        last = plans[last].parent
    return times


@kernel
def reach_of(at: Decision, last: int, is_plain: bool) -> tuple[int, int]:
    """Count the kinds of card that the hand could match after a plan, and those in the row."""
    memory, lookups = as_learner(at.me.memory), at.lookups
    plan = memory.plans[last]
    assume(lookups.goes_by_rank or not is_plain)
    if is_plain or not lookups.lists_matches:
        reach = within_reach(plan.held, plan.twice, lookups)
        return count_bits(reach), count_bits(reach & plan.row)
    held, row = from_words(plan.held, 0), from_words(plan.row, 0)
    if memory.has_high_cards:
        set_out(at, last)
        held, row = distinct_cards(memory.hand), distinct_cards(memory.row)
    wide = reach_by_card(held, lookups) if plan.cards <= SMALL_HAND else from_words(-1, -1)
    return count_bits(wide), count_bits(wide & row)


@kernel
def passed_over(public: PublicState) -> CardSet:
    """Return the cards that the next player seems unable to match."""
    return in_every_colour(public.passed_over[seat_following(public.decider, public)])


@kernel
def turn_end(at: Decision, last: int, is_plain: bool) -> TurnEnd:
    """Work out what is left to do after a plan, and how many cards the hand and row then hold."""
    public, rules, lookups = at.public, at.rules, at.lookups
    plan = as_learner(at.me.memory).plans[last]
    lays = widen(plan.lays)
    row = public.row.size + plan.length if public.phase == LAYING else widen(plan.unmatched)
    if not is_plain:
        stays = rules.played_card == STAYS and public.phase != LAYING
        row += public.staying.size + plan.length * stays
        effects = lookups.earning_lays
        while effects:
            effect, effects = lookups.effects[lowest_bit(effects)], all_but_lowest(effects)
            lays += effect.amount * firings(effect, at, last)
    kept = plan.cards - max(lays, 0)
    penalty = rules.unmatched_draw * plan.unmatched * (lays != DRAWING)
    return TurnEnd(select(kept > 0, kept + penalty, 0), lays, row)


@kernel
def fold_going_out(visit: Visit[Context, Folded], context: Context, result: Folded) -> Folded:
    """Visit the counts of a player who is out, which are all none."""
    for first in (network.KEPT, network.LAYS + 1, network.REACH, network.ROW_MATCHES, network.ROW):
        result = visit(context, result, first, 1)
    return result


@kernel
def fold_turn_end(
    visit: Visit[Context, Folded],
    context: Context,
    result: Folded,
    at: Decision,
    last: int,
    end: TurnEnd,
    is_plain: bool,
) -> Folded:
    """Visit the counts that a plan's turn ends with, if the player is not out."""
    kinds, in_row = reach_of(at, last, is_plain)
    safe = count_bits(passed_over(at.public) & as_learner(at.me.memory).plans[last].row)
    row_matches = min(in_row, FEW - 1) * FEW + min(safe, FEW - 1)
    result = visit(context, result, counting(network.KEPT, end.kept), 1)
    result = visit(context, result, network.LAYS + 1 + min(end.lays, MOST_LAYS), 1)
    result = visit(context, result, counting(network.REACH, kinds >> 2), 1)
    result = visit(context, result, network.ROW_MATCHES + row_matches, 1)
    return visit(context, result, counting(network.ROW, end.row), 1)


@kernel
def fold_set(
    visit: Visit[Context, Folded],
    context: Context,
    result: Folded,
    first: int,
    cards: Cards,
    left: CardSet | WideSet,
) -> Folded:
    while left:
        card, left = lowest_bit(left), all_but_lowest(left)
        result = visit(context, result, first + card, widen(cards.count[card]))
    return result


@kernel
def fold_cards(
    visit: Visit[Context, Folded],
    context: Context,
    result: Folded,
    first: int,
    cards: Cards,
    lookups: Lookups,
) -> Folded:
    """Visit some cards, as the inputs that begin with `first`."""
    if rarely(lookups.card_codes > WORD_BITS):
        return fold_set(visit, context, result, first, cards, distinct_cards(cards))
    return fold_set(visit, context, result, first, cards, cards.held)


@kernel
def fold_cards_now(
    visit: Visit[Context, Folded], context: Context, result: Folded, at: Decision
) -> Folded:
    """Visit the hand and the row as they are before any plan."""
    result = fold_cards(visit, context, result, IN_HAND, at.me.hand, at.lookups)
    result = fold_cards(visit, context, result, IN_ROW, at.public.row, at.lookups)
    return fold_cards(visit, context, result, IN_ROW, at.public.staying, at.lookups)


@kernel
def fold_move(
    visit: Visit[Context, Folded],
    context: Context,
    result: Folded,
    at: Decision,
    move: Move,
    is_plain: bool,
) -> Folded:
    """Visit the cards that a move takes from the hand and the row, and any that it adds."""
    result = visit(context, result, IN_HAND + first_of(move), -1)
    if at.public.phase == LAYING:
        return visit(context, result, IN_ROW + first_of(move), 1)
    result = visit(context, result, IN_ROW + centre_of(move), -1)
    result = visit(context, result, IN_HAND + second_of(move), -1)
    if not is_plain and third_of(move):
        result = visit(context, result, IN_HAND + third_of(move), -1)
    if not is_plain and at.rules.played_card == STAYS:
        result = visit(context, result, IN_ROW + highest_of(move), 1)
    return result


@kernel
def may_be_waiting(at: Decision, last: int) -> EffectSet:
    """Return the effects that could be waiting after a plan."""
    plans, fired_by = as_learner(at.me.memory).plans, at.lookups.fired_by
    effects = fired_by[firing.ROW_CLEARED] | fired_by[firing.NO_MATCH] | fired_by[firing.LAST_CARD]
    for place in range(at.public.waiting_count):
        effects |= 1 << widen(at.public.waiting[place].effect)
    while last != ROOT:
        effects |= could_fire(widen(plans[last].move), at.lookups)
        last = plans[last].parent
    return effects


@kernel
def fold_effects(
    visit: Visit[Context, Folded], context: Context, result: Folded, at: Decision, last: int
) -> Folded:
    """Visit the effects that would be waiting after a plan. What they do is left to be learnt."""
    public, lookups = at.public, at.lookups
    effects = may_be_waiting(at, last) & ~lookups.earning_lays
    while effects:
        index, effects = lowest_bit(effects), all_but_lowest(effects)
        effect = lookups.effects[index]
        times = firings(effect, at, last)
        for place in range(public.waiting_count):
            times += public.waiting[place].effect == index
        if times and effect.do != firing.COUNT:  # Practice leaves those out.
            result = visit(context, result, EFFECT + effect.acting_place, times)
    return result


@kernel
def others_with(sizes: Array[int], at: Decision) -> Others:
    """Sum up the other players, given their hand sizes."""
    public, me = at.public, widen(at.public.decider)
    following = sizes[seat_following(me, public)]
    if public.players == 2:
        return Others(following, following, following, following, following, 0)
    fewest = partner = MAX_DECK
    most = total = opponents = 0
    for seat in range(public.players):
        is_one = is_opponent(seat, me, public)
        fewest = min(fewest, select(is_one, sizes[seat], MAX_DECK))
        most, total = max(most, sizes[seat] * is_one), total + sizes[seat] * is_one
        opponents += is_one
    for seat in range(public.players if at.rules.team_size > 1 else 0):
        if is_ally(seat, me, public) and seat != me and is_in_round(seat, public):
            partner = min(partner, sizes[seat])
    previous = sizes[seat_before(me, public)] if at.lookups.effects_change_play else 0
    return Others(following, fewest, total // max(opponents, 1), most, previous, partner)


@kernel
def fold_table(
    visit: Visit[Context, Folded],
    context: Context,
    result: Folded,
    at: Decision,
    others: Others,
    bonuses: int,
) -> Folded:
    """Visit what is known of the other players, after some more double bonuses."""
    public, rules = at.public, at.rules
    drawn = (public.double_bonuses + bonuses) * rules.bonus_draw
    result = visit(context, result, counting(network.NEXT, others.following + drawn), 1)
    ranks = count_bits(passed_over(public)) // COLOUR_COUNT
    result = visit(context, result, counting(network.PASSED_OVER, ranks), 1)
    if rules.clear_row_after:
        to_go = rules.clear_row_after - public.turns_unmatched
        result = visit(context, result, counting(network.JAMMED, to_go), 1)
    result = visit(context, result, counting(network.FEWEST, others.fewest + drawn), 1)
    if public.players == 2:
        return result
    result = visit(context, result, counting(network.AVERAGE, others.average + drawn), 1)
    if rules.team_size > 1:
        result = visit(context, result, counting(network.PARTNER, others.partner), 1)
    if rules.elimination or public.in_play < public.players:
        result = visit(context, result, counting(network.IN_PLAY, public.in_play), 1)
    if at.lookups.effects_change_play:
        result = visit(context, result, counting(network.MOST, others.most + drawn), 1)
        result = visit(context, result, counting(network.PREVIOUS, others.previous + drawn), 1)
    return result
