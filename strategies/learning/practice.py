"""Training by self-play: the engine plays a round, and TD(λ) learns from the afterstates in it.

Every round starts from level scores, and its reward is what it does to a side's prospects.
"""

import math
from collections.abc import Callable
from typing import Annotated

from simulator.cards import NO_CARD
from simulator.compiler.intrinsics import call_address, count_bits, view_at, widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.compiler.lifetimes import made_once
from simulator.compiler.records import Array, Record, Shape
from simulator.engine.choices import is_choice
from simulator.engine.moves import PASS
from simulator.engine.play import is_round_over, round_winner_of
from simulator.engine.rng import deal_key, next_player_bits, randbelow, uniform
from simulator.engine.scoring import score_round, settle_round
from simulator.engine.seats import deciding_player
from simulator.engine.state import (
    MUST_DRAW,
    NOBODY,
    Address,
    GameState,
    LegalMoves,
    Lookups,
    Move,
    PlayerState,
    PublicState,
    RuleValues,
    Seat,
)
from simulator.rules.options import MAX_PLAYERS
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
from strategies.learning.choices import fold_choice
from strategies.learning.choosing import intend
from strategies.learning.network import IN_HAND, Network
from strategies.learning.plans import (
    DRAWS_FORESEEN,
    ROOT,
    Decision,
    as_learner,
    begin_plans,
    finish_root,
)
from strategies.learning.rounds import deal_level_round, take_step
from strategies.learning.weights import Term, Weights, correct, estimate, round_weights
from strategies.policies import Policy, compile_here
from strategies.prospects import prospects

MAX_STEPS, MAX_TERMS = 1024, 32_768  # In one round. What comes after is not learnt from.
MOST_TERMS_IN_A_STEP = 512
ROUNDS_BETWEEN_ROUNDINGS = 16
# Work is counted in plans valued. A turn takes about as long as so many; and listing so many
# moves, or foreseeing so many effects, as one.
TURN_WORK, MOVES_TO_A_PLAN, EFFECTS_TO_A_PLAN = 40, 4, 3
LEAST_REWARD = 1e-6
# A long round's outcome must still reach its first moves. It fades by e at most so many times.
FADINGS = 1.7
WARM_UP_TURNS = 200  # The most in a round, until it is known how long rounds take.
PATIENCE, LEAST_PATIENCE = 4, 20  # Times the usual length of a round, and turns on top of that.

FloatsBySeat = Annotated[Array[float], Shape(MAX_PLAYERS)]


class Step(Record):
    """One afterstate of a round."""

    seat: Seat
    start: int  # Of its terms,
    end: int  # and just past the last.
    was_played: bool  # If not, it was the best one, and the player explored instead.
    prospects: float


class Practice(Record):
    """A learner in training: all that is needed to go on from where it has got to."""

    network: Network
    weights: Weights
    # What was asked for.
    seed: int
    rounds: int
    warm_up: int  # The first rounds, in which it just sheds cards. Random weights may never go out.
    most_work: int  # Where rounds are very long, there are fewer of them.
    rate: float  # Of learning, at first. It falls to nothing.
    decay: float  # The λ of TD(λ), at least.
    exploring: float  # The chance of picking a plan at random.
    reward_size: float  # What a usual reward is scaled to.
    # How far it has got.
    rounds_done: int
    turns_done: int
    work: int
    progress: float  # From 0 to 1, by rounds or by work.
    warm_up_rounds: int
    warm_up_turns: int
    squared_rewards: float  # Added up over the warm-up, to scale rewards by.


class Trajectory(Record):
    """What happened in the round being played."""

    practice: Address
    step_count: int
    term_count: int
    steps: Annotated[Array[Step], Shape(MAX_STEPS)]
    terms: Annotated[Array[Term], Shape(MAX_TERMS)]
    # By seat, while the round is gone through backwards.
    targets: FloatsBySeat
    later_prospects: FloatsBySeat


trajectory_at, practice_at = view_at(Trajectory), view_at(Practice)


@kernel
def note_term(trajectory: Trajectory, count: int, number: int, times: int) -> int:
    trajectory.terms[count].number, trajectory.terms[count].times = number, times
    return count + (number != IN_HAND + NO_CARD)


@kernel
def note_plan(trajectory: Trajectory, count: int, at: Decision, plan: int) -> int:
    plans, is_plain = as_learner(at.me.memory).plans, at.lookups.is_plain
    end, last = turn_end(at, plan, is_plain), plan
    if end.kept:
        count = fold_cards_now(note_term, trajectory, count, at)
        while last != ROOT:
            count = fold_move(note_term, trajectory, count, at, widen(plans[last].move), is_plain)
            last = widen(plans[last].parent)
    others = others_with(at.public.hand_sizes, at)
    bonuses = min(plans[plan].double_bonuses, DRAWS_FORESEEN - 1)
    count = fold_table(note_term, trajectory, count, at, others, bonuses)
    if not is_plain:
        count = fold_effects(note_term, trajectory, count, at, plan)
    if not end.kept:
        return fold_going_out(note_term, trajectory, count)
    return fold_turn_end(note_term, trajectory, count, at, plan, end, is_plain)


@cold_kernel
def note_step(trajectory: Trajectory, at: Decision, plan: int, was_played: bool) -> None:
    """Write down a plan's afterstate, if there is room."""
    if (
        trajectory.step_count == MAX_STEPS
        or trajectory.term_count > MAX_TERMS - MOST_TERMS_IN_A_STEP
    ):
        return
    step, count = trajectory.steps[trajectory.step_count], trajectory.term_count
    step.seat, step.start, step.was_played = at.public.decider, count, was_played
    step.prospects = prospects(at.public, at.rules, widen(at.public.decider), NOBODY)
    if is_choice(at.public):
        choice = widen(as_learner(at.me.memory).plans[plan].move)
        step.end = trajectory.term_count = fold_choice(note_term, trajectory, count, at, choice)
    else:
        step.end = trajectory.term_count = note_plan(trajectory, count, at, plan)
    trajectory.step_count += 1


def practice_policy(
    me: PlayerState, public: PublicState, rules: RuleValues, lookups: Lookups, legal: LegalMoves
) -> Move:
    """Play as the learner does, but now and then explore, and write down each plan chosen."""
    at, memory = Decision(me, public, rules, lookups, legal), as_learner(me.memory)
    memory.plan_count, listed = 0, legal.count * legal.listed
    move = call_address(memory.policy, (me, public, rules, lookups, legal))
    if not memory.plan_count:  # It only kept to its intention.
        return move
    trajectory = trajectory_at(memory.practice)
    practice = practice_at(trajectory.practice)
    plan_work = 1 + lookups.effect_count // EFFECTS_TO_A_PLAN
    practice.work += memory.plan_count * plan_work + listed // MOVES_TO_A_PLAN
    explores = uniform(next_player_bits(public)) < practice.exploring
    note_step(trajectory, at, memory.best, not explores)
    if not explores:
        return move
    first = ROOT if legal.may_pass else ROOT + 1
    chosen = first + randbelow(next_player_bits(public), memory.plan_count - first)
    note_step(trajectory, at, chosen, explores)
    return intend(at, chosen)


@kernel
def note_forced_draw(game: GameState, trajectory: Trajectory) -> None:
    """Write down a draw for want of a match, which is no decision but is worth learning from."""
    me = deciding_player(game)
    at = Decision(me, game.public, game.rules, game.lookups, game.legal)
    begin_plans(at)
    finish_root(at)
    note_step(trajectory, at, ROOT, True)


@kernel
def play_round(
    game: GameState, practice: Practice, trajectory: Trajectory, most_turns: int
) -> Seat:
    """Play a round from level scores, and return who goes out, or NOBODY."""
    public, deal = game.public, deal_key(practice.seed, practice.rounds_done)
    trajectory.step_count = trajectory.term_count = 0
    left = randbelow(deal, public.players - 1) if game.rules.elimination else 0
    deal_level_round(game, deal, public.players - left)
    move = widen(PASS)
    while public.turns <= most_turns or public.matched or is_choice(public):  # Stop between turns.
        move = take_step(game, move)
        if is_round_over(public):
            return round_winner_of(public)
        if public.phase == MUST_DRAW:
            note_forced_draw(game, trajectory)
    return NOBODY


@kernel
def settle(game: GameState, trajectory: Trajectory, round_winner: Seat) -> float:
    """Note each seat's prospects after a round. Return the mean square of how far they moved.

    A stalled game is lost by everyone.
    """
    public, winner, total = game.public, NOBODY, 0.0
    playing = count_bits(public.playing)
    if round_winner != NOBODY:
        score_round(game, round_winner)
        public.rounds += 1
        winner = settle_round(game, round_winner)
    for seat in range(playing):
        after = 0.0 if round_winner == NOBODY else prospects(public, game.rules, seat, winner)
        trajectory.targets[seat], trajectory.later_prospects[seat] = 0.0, after
        moved = after - game.rules.team_size / playing
        total += moved * moved
    return total / playing


@kernel
def learn_from_round(practice: Practice, trajectory: Trajectory, decay: float) -> None:
    """Go back through a round, moving each afterstate's value towards what came of it."""
    weights, terms = practice.weights, trajectory.terms
    rate = practice.rate * (1 - practice.progress)
    for index in range(trajectory.step_count - 1, -1, -1):
        step = trajectory.steps[index]
        reward = (trajectory.later_prospects[step.seat] - step.prospects) / practice.network.worth
        target = reward + trajectory.targets[step.seat]
        value = estimate(weights, terms, step.start, step.end)
        if step.was_played:
            correct(weights, terms, step.start, step.end, target - value, rate)
        # What came of exploring says nothing of the moves before it.
        trust = decay if step.was_played or decay == 1 else 0.0
        # In long rounds values could feed on each other without end, but prospects have bounds.
        least = -step.prospects / practice.network.worth
        believed = min(max(value, least), least + 1 / practice.network.worth)
        trajectory.targets[step.seat] = trust * target + (1 - trust) * believed
        trajectory.later_prospects[step.seat] = step.prospects


@kernel
def practise_round(game: GameState, practice: Practice, trajectory: Trajectory) -> None:
    """Play one round, and learn from it."""
    network = practice.network
    warming_up = practice.progress * practice.rounds < practice.warm_up
    usual_turns = practice.warm_up_turns // max(practice.warm_up_rounds, 1)
    network.patience = 0 if warming_up else PATIENCE * usual_turns + LEAST_PATIENCE
    most_turns = min(game.rules.turn_limit, max(WARM_UP_TURNS, 2 * network.patience))
    squared_reward = settle(game, trajectory, play_round(game, practice, trajectory, most_turns))
    if warming_up:
        practice.warm_up_rounds += 1
        practice.warm_up_turns += game.public.turns
        practice.squared_rewards += squared_reward
        usual_reward = math.sqrt(practice.squared_rewards / practice.warm_up_rounds)
        network.worth = max(usual_reward, LEAST_REWARD) / practice.reward_size
    decay = max(practice.decay, 1 - FADINGS * game.public.players / max(usual_turns, 1))
    learn_from_round(practice, trajectory, 1.0 if warming_up else decay)
    practice.rounds_done += 1
    practice.turns_done += game.public.turns
    practice.work += TURN_WORK * game.public.turns
    by_rounds, by_work = practice.rounds_done / practice.rounds, practice.work / practice.most_work
    practice.progress = min(max(by_rounds, by_work), 1.0)


def practise(game: GameState, practice: Practice, trajectory: Trajectory, work: int) -> None:
    """Go on with the training until it ends, or about this much more work has been done."""
    enough = practice.work + work
    while True:
        if practice.rounds_done % ROUNDS_BETWEEN_ROUNDINGS == 0 or practice.progress == 1:
            round_weights(practice.network, practice.weights)
        if practice.progress == 1 or practice.work >= enough:
            return
        practise_round(game, practice, trajectory)


@made_once
def compiled_practice_policy() -> Policy:
    return compile_here(practice_policy, "learner's play in practice")


@made_once
def compiled_practice() -> Callable[[GameState, Practice, Trajectory, int], None]:
    return compile_here(practise, "learner's training")
