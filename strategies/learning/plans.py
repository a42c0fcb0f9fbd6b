"""Listing the plans open at a decision: each set of matches, each lay, and doing nothing more.

Plans form a tree, in which each is its parent with one more move. The root has no move.
"""

from typing import Annotated, NamedTuple

from simulator.cards import CARD_CODES, NO_CARD, Card
from simulator.compiler.intrinsics import view_as, widen
from simulator.compiler.jit import kernel
from simulator.compiler.records import Array, Int32, Record, Shape
from simulator.engine.moves import (
    PASS,
    cards_in,
    centre_of,
    earns_bonus,
    first_of,
    list_moves,
    second_of,
    third_of,
)
from simulator.engine.state import (
    Address,
    CardSet,
    Key,
    LegalMoves,
    Lookups,
    Move,
    PlayerState,
    PublicState,
    RuleValues,
)
from strategies.learning.network import Layer

ROOT = 0
DRAWING = -1  # In place of the lays owed: the player makes no match, and so is about to draw.
# The sets of matches explode with a long row. Past these limits, a turn is planned piece by piece.
MAX_PLANS, MOST_TRIES, LONGEST_PLAN = 300, 3000, 12
DRAWS_FORESEEN = 3  # Double bonuses in one plan, from none up.


class Plan(Record):
    """Some moves, and how the turn would stand after them, leaving out any effects."""

    parent: Int32
    move: Int32
    length: Int32
    resume_at: (
        Int32  # The first legal move that may follow. Keeping to that order lists a set once.
    )
    cards: Int32  # In the hand.
    unmatched: Int32  # Centre cards.
    lays: Int32
    double_bonuses: Int32  # Of the plan's own moves.
    held: CardSet  # The hand's cards,
    twice: CardSet  # those that it holds more than once,
    row: CardSet  # and the row's.
    value: int


class Intention(Record):
    """The matches of a chosen plan that are still to be made, with the next one last."""

    count: int
    moves: Annotated[Array[Move], Shape(LONGEST_PLAN)]
    is_whole: bool  # Whether every plan was valued, so that no further match is worth making.
    # The decision that is expected next. A slip, or a new turn, makes the intention void.
    round_key: Key
    moment: int


class LearnerMemory(Record):
    """A learner's part of one player's record."""

    network: Address
    practice: Address  # While it is being trained.
    policy: Address  # The learner's own, where training or search has taken its place.
    step: Address  # Of the engine's, for those two.
    rollouts: int  # For `expert`.
    intention: Intention
    # The work of the last decision that was not already intended.
    turn: int
    plan_count: int
    best: int
    saw_every_plan: bool
    used_from_hand: Annotated[Array[Int32], Shape(CARD_CODES)]
    used_from_row: Annotated[Array[Int32], Shape(CARD_CODES)]
    tables: Annotated[Array[Layer], Shape(DRAWS_FORESEEN)]
    plans: Annotated[Array[Plan], Shape(MAX_PLANS)]


as_learner = view_as(LearnerMemory)


class Decision(NamedTuple):
    """All that a policy is given."""

    me: PlayerState
    public: PublicState
    rules: RuleValues
    lookups: Lookups
    legal: LegalMoves


@kernel
def begin_plans(at: Decision) -> None:
    """Start the tree with the plan of making no further move."""
    memory, public = as_learner(at.me.memory), at.public
    root = memory.plans[ROOT]
    root.move, root.length, root.resume_at, root.double_bonuses = PASS, 0, 0, 0
    root.cards, root.lays = at.me.hand.size, public.lays
    root.held, root.twice, root.row = at.me.hand.held, at.me.hand.twice, public.row.held
    root.unmatched = public.unmatched if public.laying else public.row.size
    memory.turn, memory.plan_count, memory.saw_every_plan = public.turns, 1, True


@kernel
def finish_root(at: Decision) -> None:
    """Note what passing leads to: a lay declined, a draw, or the lay that follows a vain draw."""
    public, root = at.public, as_learner(at.me.memory).plans[ROOT]
    if public.laying:
        root.lays = 0
    elif not public.matched:
        root.lays = at.rules.lay_after_draw if public.drew else DRAWING


@kernel
def use_card(plan: Plan, card: Card, times: int, at: Decision) -> None:
    """Bring a plan's hand up to date for a card that its last move has used so many times."""
    left = at.me.hand.count[card] - as_learner(at.me.memory).used_from_hand[card] - times
    plan.held &= ~((left < 1) << card)
    plan.twice &= ~((left < 2) << card)


@kernel
def move_cards(plan: Plan, before: Plan, at: Decision) -> None:
    """Work out the sets of cards that a plan leaves. Its parent's must be marked as used."""
    move = widen(plan.move)
    centre, first, second, third = centre_of(move), first_of(move), second_of(move), third_of(move)
    plan.held, plan.twice = before.held, before.twice
    use_card(plan, first, 1, at)
    use_card(plan, second, 1 + (second == first), at)
    if third:
        use_card(plan, third, 1 + (third == first) + (third == second), at)
    is_last = at.public.row.count[centre] - as_learner(at.me.memory).used_from_row[centre] < 2
    plan.row = before.row & ~(is_last << centre) | (centre == NO_CARD) << first


@kernel
def add_plan(at: Decision, parent: int, index: int) -> None:
    """Add the plan that follows another with the legal move at an index."""
    memory, move = as_learner(at.me.memory), widen(at.legal.moves[index])
    before, plan = memory.plans[parent], memory.plans[memory.plan_count]
    memory.plan_count += 1
    is_lay, bonus = centre_of(move) == NO_CARD, earns_bonus(move, at.lookups)
    plan.parent, plan.move, plan.length = parent, move, before.length + 1
    plan.resume_at = index
    plan.cards, plan.unmatched = before.cards - cards_in(move), before.unmatched - 1 + is_lay
    plan.lays = before.lays + bonus - is_lay
    plan.double_bonuses = before.double_bonuses + (bonus & (second_of(move) != NO_CARD))
    move_cards(plan, before, at)


@kernel
def mark_used(memory: LearnerMemory, last: int, times: int) -> None:
    """Count the cards of a plan's matches as used, or with a `times` of −1 as free again."""
    while last != ROOT:
        move, last = widen(memory.plans[last].move), memory.plans[last].parent
        memory.used_from_row[centre_of(move)] += times
        memory.used_from_hand[first_of(move)] += times
        memory.used_from_hand[second_of(move)] += times
        memory.used_from_hand[third_of(move)] += times


@kernel
def has_cards_for(move: Move, at: Decision) -> bool:
    """Say whether the cards that are not marked as used allow a match."""
    memory, held = as_learner(at.me.memory), at.me.hand.count
    centre, first, second, third = centre_of(move), first_of(move), second_of(move), third_of(move)
    used = memory.used_from_hand
    allowed = (memory.used_from_row[centre] < at.public.row.count[centre]) & (
        used[first] < held[first]
    )
    allowed &= (second == NO_CARD) | (used[second] + (second == first) < held[second])
    if third:
        allowed &= used[third] + (third == first) + (third == second) < held[third]
    return allowed


@kernel
def could_go_on(plan: Plan, at: Decision) -> bool:
    """Say whether there is a card to match after a plan's last, in the order of the legal moves."""
    centre = centre_of(widen(plan.move))
    has_centre = (at.legal.centres >> centre >> 1 != 0) | (at.public.row.count[centre] > 1)
    return has_centre & (plan.length < min(at.public.matches_left, LONGEST_PLAN))


@kernel
def extend(at: Decision, parent: int) -> None:
    """Add each plan that follows another with one more match."""
    memory, legal = as_learner(at.me.memory), at.legal
    mark_used(memory, parent, 1)
    for index in range(widen(memory.plans[parent].resume_at), widen(legal.count)):
        if has_cards_for(widen(legal.moves[index]), at) and memory.plan_count < MAX_PLANS:
            add_plan(at, parent, index)
    mark_used(memory, parent, -1)


@kernel
def list_plans(at: Decision) -> None:
    """List the plans, shortest first. Of very many legal moves, only an even sample is tried."""
    memory, legal = as_learner(at.me.memory), at.legal
    list_moves(legal, at.me.hand, at.lookups)
    begin_plans(at)
    count = widen(legal.count)
    for index in range(0, count, 1 if count < MAX_PLANS else 1 + count // (MAX_PLANS - 1)):
        add_plan(at, ROOT, index)
    finish_root(at)
    parent, tries = ROOT + 1, 0
    while legal.centres and parent < memory.plan_count and tries < MOST_TRIES:
        if could_go_on(memory.plans[parent], at):
            extend(at, parent)
            tries += count
        parent += 1
    memory.saw_every_plan = (memory.plan_count < MAX_PLANS) & (tries < MOST_TRIES)
