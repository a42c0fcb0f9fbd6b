"""The learner's policy: value the afterstate of every plan, and carry out the best."""

from simulator.compiler.intrinsics import rarely, select, widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.compiler.lifetimes import made_once
from simulator.compiler.vectors import Vector, load, store
from simulator.engine.choices import is_choice
from simulator.engine.moves import PASS, cards_in
from simulator.engine.state import (
    LAYING,
    MATCHING,
    LegalMoves,
    Lookups,
    Move,
    PlayerState,
    PublicState,
    RuleValues,
)
from strategies.learning.afterstates import (
    fold_cards_now,
    fold_effects,
    fold_going_out,
    fold_move,
    fold_table,
    fold_turn_end,
    others_with,
    turn_end,
)
from strategies.learning.choices import fold_choice, list_choices_as_plans
from strategies.learning.network import VALUE_SCALE, Network, network_at, value_of, weights_of
from strategies.learning.plans import (
    DRAWING,
    DRAWS_FORESEEN,
    ROOT,
    Decision,
    as_learner,
    list_plans,
)
from strategies.policies import Policy, compile_here

MOST_SHEDDING_BIAS = 8 * VALUE_SCALE  # That of a learner that has run out of patience.
NO_INTENTION = -1  # In place of a move.


@kernel
def add_weights(network: Network, hidden: Vector, number: int, times: int) -> Vector:
    return hidden + weights_of(network, number) * times


@kernel
def shedding_bias(network: Network, public: PublicState) -> int:
    return select(public.turns > network.patience, MOST_SHEDDING_BIAS, network.shedding_bias)


@cold_kernel
def value_choices(at: Decision) -> int:
    """Do as `value_plans` does, for the choices that house rules add."""
    memory = as_learner(at.me.memory)
    network, best = network_at(memory.network), ROOT if at.legal.may_pass else ROOT + 1
    for index in range(best, memory.plan_count):
        plan = memory.plans[index]
        hidden = fold_choice(add_weights, network, load(network.output) * 0, at, widen(plan.move))
        kept = memory.outcome.sizes[at.public.decider]
        plan.value = value_of(network, hidden) - shedding_bias(network, at.public) * kept
        if plan.value > memory.plans[best].value:
            best = index
    return best


@kernel
def value_plans(at: Decision, is_plain: bool) -> int:
    """Give each plan its value, and return the best that is allowed."""
    memory = as_learner(at.me.memory)
    network = network_at(memory.network)
    nothing, others = load(network.output) * 0, others_with(at.public.hand_sizes, at)
    for bonuses in range(1 if at.public.phase == LAYING else DRAWS_FORESEEN):
        table = fold_table(add_weights, network, nothing, at, others, bonuses)
        store(memory.tables[bonuses], table)
    store(memory.card_sums[ROOT], fold_cards_now(add_weights, network, nothing, at))
    bias = shedding_bias(network, at.public)
    cost_of_drawing = at.rules.turn_draw + at.rules.unmatched_draw * at.public.row.size
    best, best_value = ROOT, -(2**62)
    for index in range(ROOT if at.legal.may_pass else ROOT + 1, memory.plan_count):
        plan, end = memory.plans[index], turn_end(at, index, is_plain)
        cards = load(memory.card_sums[plan.parent])
        cards = fold_move(add_weights, network, cards, at, widen(plan.move), is_plain)
        store(memory.card_sums[index], cards)
        hidden = load(memory.tables[min(plan.double_bonuses, DRAWS_FORESEEN - 1)])
        if not is_plain and at.lookups.effect_count:
            hidden = fold_effects(add_weights, network, hidden, at, index)
        if end.kept:
            hidden = fold_turn_end(add_weights, network, hidden + cards, at, index, end, is_plain)
        else:
            hidden = fold_going_out(add_weights, network, hidden)
        held = end.kept + cost_of_drawing * (end.lays == DRAWING)
        value = plan.value = value_of(network, hidden) - bias * held
        best, best_value = select(value > best_value, index, best), max(value, best_value)
    return best


@cold_kernel
def value_plans_with_extras(at: Decision) -> int:
    return value_plans(at, at.lookups.is_plain)


@kernel
def moment_of(public: PublicState, cards: int) -> int:
    """Number a decision about a further match, by its turn, its seat and the cards held."""
    return (public.turns << 4 | widen(public.decider)) << 16 | cards


@kernel
def take_intended(me: PlayerState, public: PublicState) -> Move:
    """Return the intention's next move, and note the decision that will follow it."""
    intention = as_learner(me.memory).intention
    intention.count -= 1
    move = intention.moves[intention.count]
    intention.round_key = public.round_key
    intention.moment = moment_of(public, me.hand.size - cards_in(move))
    return move


@kernel
def intend(at: Decision, last: int) -> Move:
    """Resolve to carry out a plan, and return its first move."""
    memory = as_learner(at.me.memory)
    intention, length = memory.intention, widen(memory.plans[last].length)
    if last == ROOT:
        return PASS
    for place in range(length):
        intention.moves[place], last = memory.plans[last].move, memory.plans[last].parent
    intention.count, intention.is_whole = length, memory.saw_every_plan
    return take_intended(at.me, at.public)


@kernel
def intended_move(me: PlayerState, public: PublicState) -> Move:
    """Return the move that was planned for this decision, or NO_INTENTION.

    A player who slips or ignores colour at some decisions may not have kept to the plan.
    """
    intention = as_learner(me.memory).intention
    if public.phase != MATCHING or not public.matched or me.slip or me.colour_blind:
        return NO_INTENTION
    if intention.round_key != public.round_key or intention.moment != moment_of(
        public, me.hand.size
    ):
        return NO_INTENTION
    if intention.count:
        return take_intended(me, public)
    return PASS if intention.is_whole else NO_INTENTION


def learner_policy(
    me: PlayerState, public: PublicState, rules: RuleValues, lookups: Lookups, legal: LegalMoves
) -> Move:
    move = intended_move(me, public)
    if move != NO_INTENTION:
        return move
    at = Decision(me, public, rules, lookups, legal)
    if rarely(is_choice(public)):
        list_choices_as_plans(at)
        best = value_choices(at)
    else:
        list_plans(at)
        # In the first call, the compiler knows that it can drop all that house rules need.
        is_plain = lookups.is_plain
        best = value_plans(at, is_plain) if is_plain else value_plans_with_extras(at)
    as_learner(me.memory).best = best
    return intend(at, best)


@made_once
def compiled_learner() -> Policy:
    return compile_here(learner_policy, "learner")
