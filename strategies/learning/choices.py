"""The afterstates of the choices that house rules add: a target, an answer, a discard and so on.

Each choice is a plan of one move. Its afterstate has the hand sizes that would follow if nobody
answered any further, so that what has been learnt of hands carries over. What it is worth beyond
that, the network learns from inputs that say what was chosen.
"""

from simulator.cards import NO_CARD
from simulator.compiler.intrinsics import all_but_lowest, lowest_bit, widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.engine.choices import answer_of, detail_of, pending_effect, target_of
from simulator.engine.effects import firing
from simulator.engine.effects.firing import cards_alike, usual_amount
from simulator.engine.moves import PASS, Context, Folded, earns_bonus, first_of
from simulator.engine.seats import seat_before, seat_following
from simulator.engine.state import (
    ACCEPTING,
    ANSWERING,
    DISCARDING,
    JUMPING_IN,
    NOBODY,
    TARGETING,
    EffectData,
    Move,
    PublicState,
    Seat,
)
from strategies.learning import network
from strategies.learning.afterstates import Visit, fold_cards, fold_table, others_with
from strategies.learning.network import COUNTS, EFFECT, IN_HAND, IN_ROW, counting
from strategies.learning.plans import MAX_PLANS, ROOT, Decision, Outcome, as_learner

OUT_OF_ROUND = COUNTS - 1  # The hand size that stands for a player who has been knocked out.
MOST_UNKNOWN = 10  # Cards, so that sums of whole weights fit in 16 bits.


@cold_kernel
def list_choices_as_plans(at: Decision) -> None:
    memory = as_learner(at.me.memory)
    memory.plan_count, memory.saw_every_plan = min(1 + widen(at.legal.count), MAX_PLANS), False
    for index in range(memory.plan_count):
        plan = memory.plans[index]
        plan.move = widen(at.legal.moves[index - 1]) if index != ROOT else PASS
        plan.parent, plan.length = ROOT, index != ROOT


@kernel
def cards_moved(effect: EffectData, amount: int, loser: Seat, at: Decision) -> int:
    """Count the cards that an effect would add to a hand or take from it."""
    sizes = as_learner(at.me.memory).outcome.sizes
    if not (effect.which and loser == at.public.decider):
        return usual_amount(effect, amount, sizes[loser])
    cards, count = cards_alike(effect, at.public.pending.card, at.me.hand, at.lookups), 0
    while cards:
        count += widen(at.me.hand.count[lowest_bit(cards)])
        cards = all_but_lowest(cards)
    return count


@cold_kernel
def imagine_fall(at: Decision, target: Seat, amount: int) -> None:
    """Change the outcome as the pending effect would, by falling on a target."""
    public, effect = at.public, pending_effect(at.public, at.lookups)
    outcome, player, me = (
        as_learner(at.me.memory).outcome,
        public.pending.seat,
        widen(public.decider),
    )
    sizes = outcome.sizes
    if outcome.target == NOBODY or target == me:
        outcome.target = target
    if effect.do == firing.DRAW:
        sizes[target] += cards_moved(effect, amount, target, at)
    elif effect.do == firing.DISCARD:
        sizes[target] -= cards_moved(effect, amount, target, at)
    elif effect.do in (firing.GIVE, firing.STEAL):
        loser, gainer = (player, target) if effect.do == firing.GIVE else (target, player)
        cards = cards_moved(effect, amount, loser, at)
        sizes[loser] -= cards
        sizes[gainer] += cards
    elif effect.do == firing.SWAP_HANDS:
        sizes[player], sizes[target] = sizes[target], sizes[player]
        outcome.keeps_hand = False
    elif effect.do == firing.KNOCK_OUT:
        sizes[target] = OUT_OF_ROUND
        outcome.is_knocked_out |= target == me


@kernel
def imagine_acceptance(at: Decision) -> None:
    public, effect = at.public, pending_effect(at.public, at.lookups)
    outcome, targets = as_learner(at.me.memory).outcome, public.pending.targets
    while targets:
        imagine_fall(at, lowest_bit(targets), effect.amount)
        targets = all_but_lowest(targets)
    if effect.do == firing.PASS_HANDS:
        outcome.keeps_hand = False
        for seat in range(public.players):
            outcome.sizes[seat_following(seat, public)] = public.hand_sizes[seat]
        outcome.sizes[public.decider] = public.hand_sizes[
            seat_before(widen(public.decider), public)
        ]


@kernel
def imagine_answer(at: Decision, choice: Move) -> None:
    public, pending, me = at.public, at.public.pending, widen(at.public.decider)
    if choice == PASS:
        imagine_fall(at, me, pending.amount)
        return
    given = answer_of(detail_of(choice), at.lookups)
    if given.do != firing.CANCEL:
        target = pending.sender if given.do == firing.REFLECT else seat_following(me, public)
        imagine_fall(at, target, firing.raised(pending.amount, given.add))


@cold_kernel
def imagine(at: Decision, choice: Move) -> None:
    """Work out a choice's outcome."""
    public, outcome, me = at.public, as_learner(at.me.memory).outcome, widen(at.public.decider)
    for seat in range(public.players):
        outcome.sizes[seat] = public.hand_sizes[seat]
    outcome.target, outcome.keeps_hand, outcome.is_knocked_out = NOBODY, True, False
    if public.phase == DISCARDING:
        imagine_fall(at, public.pending.target, public.pending.amount)
        return
    outcome.sizes[me] -= first_of(choice) != NO_CARD
    if public.phase == TARGETING:
        amount = pending_effect(public, at.lookups).amount
        imagine_fall(at, target_of(detail_of(choice), public), amount)
    elif public.phase == ANSWERING:
        imagine_answer(at, choice)
    elif choice != PASS and public.phase == ACCEPTING:
        imagine_acceptance(at)
    elif choice != PASS:
        outcome.sizes[me] = max(outcome.sizes[me] - earns_bonus(choice, at.lookups), 0)


@kernel
def places_between(one: Seat, other: Seat, public: PublicState) -> int:
    """Count the places from one seat to another, in the order of play."""
    places = 0
    while one != other and places <= public.in_play:
        places, one = places + 1, seat_following(one, public)
    return places


@kernel
def fold_chosen(
    visit: Visit[Context, Folded],
    context: Context,
    result: Folded,
    at: Decision,
    outcome: Outcome,
    choice: Move,
) -> Folded:
    """Visit what was chosen, about which effect and whom, and how soon the player's turn comes."""
    public, me, target = at.public, widen(at.public.decider), outcome.target
    kind = 2 * (widen(public.phase) - TARGETING) + (choice == PASS)
    result = visit(context, result, network.CHOICE + kind, 1)
    wait = places_between(seat_following(public.to_play, public), me, public)
    if public.phase == JUMPING_IN:
        return visit(context, result, counting(network.WAIT, wait * (choice == PASS)), 1)
    result = visit(context, result, counting(network.WAIT, wait), 1)
    place = pending_effect(public, at.lookups).acting_place
    if target == me:
        return visit(context, result, network.FALLS_ON_PLAYER + place, 1)
    if target != NOBODY:
        places, cards = places_between(me, target, public), public.hand_sizes[target]
        result = visit(context, result, counting(network.TARGET_PLACE, places), 1)
        result = visit(context, result, counting(network.TARGET_CARDS, cards), 1)
    is_carried_out = target != NOBODY or (public.phase == ACCEPTING and choice != PASS)
    return visit(context, result, network.FALLS_ELSEWHERE + place, int(is_carried_out))


@kernel
def fold_choice(
    visit: Visit[Context, Folded], context: Context, result: Folded, at: Decision, choice: Move
) -> Folded:
    """Visit a choice's afterstate, and leave its outcome in the learner's memory."""
    imagine(at, choice)
    public, outcome, me = at.public, as_learner(at.me.memory).outcome, widen(at.public.decider)
    if outcome.is_knocked_out:
        return visit(context, result, network.KNOCKED_OUT, 1)
    kept, known = outcome.sizes[me], 0
    result = visit(context, result, counting(network.KEPT, kept), 1)
    result = fold_table(visit, context, result, at, others_with(outcome.sizes, at), 0)
    result = fold_chosen(visit, context, result, at, outcome, choice)
    for place in range(public.waiting_done, public.waiting_count):
        effect = at.lookups.effects[public.waiting[place].effect]
        is_soon = place < public.waiting_done + COUNTS
        if is_soon and public.waiting[place].seat == me and effect.do != firing.COUNT:
            result = visit(context, result, EFFECT + effect.acting_place, 1)
    if kept == 0:
        return result
    if outcome.keeps_hand:
        result = fold_cards(visit, context, result, IN_HAND, at.me.hand, at.lookups)
        result = visit(context, result, IN_HAND + first_of(choice), -1)
        known = at.me.hand.size - (first_of(choice) != NO_CARD)
    result = fold_cards(visit, context, result, IN_ROW, public.row, at.lookups)
    unknown = min(max(kept - known, -MOST_UNKNOWN), MOST_UNKNOWN)
    return visit(context, result, network.UNKNOWN_CARDS, unknown)
