"""The policy of `expert`: play out the learner's best plans in many imagined worlds, and average.

The learner's values choose which plans to try, and stand until the rollouts outweigh them.
"""

import math

import numpy as np
from numpy.typing import NDArray

from simulator.compiler.intrinsics import call_address, copy_record, widen
from simulator.compiler.jit import kernel
from simulator.compiler.lifetimes import made_once
from simulator.engine.rng import subkey
from simulator.engine.scoring import settle_round
from simulator.engine.state import (
    NOBODY,
    GameState,
    Key,
    LegalMoves,
    Lookups,
    Move,
    PlayerState,
    PublicState,
    RuleValues,
)
from strategies.learning.choosing import intend
from strategies.learning.network import VALUE_SCALE, network_at
from strategies.learning.plans import ROOT, Decision, LearnerMemory, as_learner
from strategies.policies import Policy, compile_here
from strategies.prospects import prospects
from strategies.search.worlds import (
    GAME_DTYPE,
    Pile,
    determinise,
    play_out,
    prepare_world,
    unseen_cards,
)

Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Plans = NDArray[np.int64]
Gap = tuple[float, float]  # The total of a plan's gaps over the first, and of their squares.

MAX_CANDIDATES = 8
# In units of value, of which a usual round is worth one.
MARGIN = 0.3  # A plan that the learner puts further behind is not searched.
NEGLIGIBLE = 0.03  # A gain that is not worth searching on for.
DOUBT = 0.1  # How far the learner usually is from the true gap between two plans.
FIRST_CUT, CUT_EVERY = 16, 8  # Samples before hopeless plans are first dropped, and between cuts.
HOPELESS = 2.0  # Errors behind the leader. These allow for DOUBT, so an early fluke drops nothing.


@kernel
def best_plans(memory: LearnerMemory, first: int) -> Plans:
    """List the plans worth searching, best first, of those from `first` on."""
    plans, count = np.empty(MAX_CANDIDATES, np.int64), 0
    least = memory.plans[memory.best].value - MARGIN * VALUE_SCALE
    for plan in range(first, memory.plan_count):
        value, place = memory.plans[plan].value, count
        while place > 0 and memory.plans[plans[place - 1]].value < value:
            place -= 1
        if value >= least and place < MAX_CANDIDATES:
            count = min(count + 1, MAX_CANDIDATES)
            for later in range(count - 1, place, -1):
                plans[later] = plans[later - 1]
            plans[place] = plan
    return plans[:count]


@kernel
def expected_gap(memory: LearnerMemory, plan: int, first: int) -> float:
    """Return how far the learner puts a plan ahead of the first, in units of value."""
    return (memory.plans[plan].value - memory.plans[first].value) / VALUE_SCALE


@kernel
def rollout(world: GameState, at: Decision, plan: int, unseen: Pile, key: Key) -> float:
    """Guess the hidden cards, carry out a plan and finish the round. Return the prospects then."""
    seat, move = widen(at.public.decider), intend(at, plan)
    determinise(world, at.me, at.public, unseen, key)
    imagined = as_learner(world.players[seat].memory)
    copy_record(imagined.intention, as_learner(at.me.memory).intention)
    round_winner = play_out(world, move)
    if round_winner == NOBODY:
        return 0.0
    world.public.rounds += 1
    return prospects(world.public, world.rules, seat, settle_round(world, round_winner))


@kernel
def belief_in(gap: Gap, expected: float, doubt: float, samples: int) -> tuple[float, float]:
    """Weigh a plan's rollouts against what the learner expected. Return the gap and its error.

    Each counts in inverse proportion to its variance, so noisy rollouts count for little.
    """
    total, squares = gap
    variance = (squares - total * total / samples + 4 * doubt * doubt) / samples
    worth_in_samples = variance / (doubt * doubt)
    weight = samples + worth_in_samples
    return (total + worth_in_samples * expected) / weight, math.sqrt(variance / weight)


@kernel
def leader_of(alive: Flags, gaps: Floats) -> int:
    """Return the index of the plan that looks best, of those not yet dropped."""
    leader = -1
    for plan in range(len(alive)):
        if alive[plan] and (leader < 0 or gaps[plan] > gaps[leader]):
            leader = plan
    return leader


@kernel
def drop_plans(alive: Flags, gaps: Floats, errors: Floats, most: int, slack: float) -> int:
    """Drop the plans that are not among the `most` best, or cannot be `slack` ahead of the leader.

    Return how many are left.
    """
    leader, left = leader_of(alive, gaps), 0
    for plan in range(len(alive)):
        ahead = 0
        for other in range(len(alive)):
            ahead += alive[other] and gaps[other] > gaps[plan]
        could_lead = (
            gaps[plan] + HOPELESS * max(errors[plan], errors[leader]) > gaps[leader] + slack
        )
        alive[plan] &= plan == leader or (could_lead and ahead < most)
        left += alive[plan]
    return left


@kernel
def search(at: Decision, plans: Plans) -> int:
    """Return the plan that gives the best chance of winning the game.

    Each is measured by its gap over the first, the learner's own choice, in the same worlds. Half
    are given up at each doubling of the samples, so that two get the full number.
    """
    # numba frees an array after its last mention, so `worlds[0]` is never kept in a variable.
    worlds, memory, count = np.empty(1, GAME_DTYPE), as_learner(at.me.memory), len(plans)
    prepare_world(worlds[0], at.me, at.public, at.rules, at.lookups)
    unseen, worth = unseen_cards(at.me, at.public, at.lookups), network_at(memory.network).worth
    alive, totals, squares = np.ones(count, np.bool_), np.zeros(count), np.zeros(count)
    gaps, errors = np.zeros(count), np.zeros(count)
    now, squared_moves = prospects(at.public, at.rules, widen(at.public.decider), NOBODY), 0.0
    for sample in range(1, memory.rollouts + 1):
        key, first = subkey(at.public.player_rng, sample), 0.0
        for index in range(count):
            if alive[index] or index == 0:
                value = rollout(worlds[0], at, plans[index], unseen, key)
                first = first if index else value
                totals[index] += value - first
                squares[index] += (value - first) * (value - first)
        squared_moves += (first - now) * (first - now)
        if sample < memory.rollouts and (sample < FIRST_CUT or sample % CUT_EVERY):
            continue
        # A unit of value is worth more in a round that may decide the game than at level scores.
        stakes = max(worth, math.sqrt(squared_moves / sample))
        for index in range(1, count):
            expected = expected_gap(memory, plans[index], plans[0]) * stakes
            gap = totals[index], squares[index]
            gaps[index], errors[index] = belief_in(gap, expected, DOUBT * stakes, sample)
        most = max(2, memory.rollouts // sample)
        if drop_plans(alive, gaps, errors, most, NEGLIGIBLE * worth) == 1:
            break
    return int(plans[leader_of(alive, gaps)])


def expert_policy(
    me: PlayerState, public: PublicState, rules: RuleValues, lookups: Lookups, legal: LegalMoves
) -> Move:
    at, memory = Decision(me, public, rules, lookups, legal), as_learner(me.memory)
    memory.plan_count = 0
    move = call_address(memory.policy, (me, public, rules, lookups, legal))
    if not memory.plan_count:  # It is keeping to a plan that was searched.
        return move
    plans = best_plans(memory, ROOT if legal.may_pass else ROOT + 1)
    return intend(at, search(at, plans)) if len(plans) > 1 else move


@made_once
def compiled_expert() -> Policy:
    return compile_here(expert_policy, "expert")
