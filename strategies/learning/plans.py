"""Listing the plans open at a decision: each set of matches, each lay, and doing nothing more.

Plans form a tree, in which each is its parent with one more move. The root has no move.
"""

from typing import Annotated, NamedTuple

from simulator.cards import CARD_CODES, NO_CARD
from simulator.compiler.intrinsics import (
    all_but_lowest,
    copy_record,
    lowest_bit,
    places_above,
    rarely,
    select,
    view_as,
    widen,
)
from simulator.compiler.jit import cold_kernel, kernel
from simulator.compiler.records import Array, Int32, Record, Shape, UInt32
from simulator.compiler.wide import WORD_BITS, words_of
from simulator.engine.cardsets import add, distinct_cards, take
from simulator.engine.listing import several_centres
from simulator.engine.moves import (
    PASS,
    cards_in,
    cards_shed,
    centre_of,
    earns_bonus,
    first_of,
    list_moves,
    second_of,
    take_cards,
    third_of,
)
from simulator.engine.state import (
    LAYING,
    Address,
    BySeat,
    Cards,
    CardSet,
    Key,
    LegalMoves,
    Lookups,
    Move,
    PlayerState,
    PublicState,
    RuleValues,
    Seat,
)
from strategies.learning.network import Layer

ROOT = 0
REAL_CARDS = ~(1 << NO_CARD)
DRAWING = -1  # In place of the lays owed: the player makes no match, and so is about to draw.
# The sets of matches explode with a long row. Past these limits, a turn is planned piece by piece.
MOST_MATCHES, MAX_PLANS, LONGEST_PLAN = 32, 300, 12
MOST_SHED = 4  # By a triple with a bonus.
DRAWS_FORESEEN = 3  # Double bonuses in one plan, from none up.


class Option(Record):
    """A legal move, and what it takes."""

    move: Int32
    later: UInt32  # A mask of the options that may follow. Keeping to that order lists a set once.
    cards: Int32
    matches: Int32
    lays: Int32  # That it earns, or −1 if it is one.
    double_bonuses: Int32
    once: CardSet  # The cards of which it takes at least one copy,
    twice: CardSet  # two,
    thrice: CardSet  # and three.
    centre: CardSet
    laid: CardSet


class Plan(Record):
    """Some moves, and how the turn would stand after them, leaving out any effects."""

    parent: Int32
    move: Int32
    length: Int32
    later: UInt32  # Of its last option's, those that could follow its parent.
    cards: Int32  # In the hand.
    unmatched: Int32  # Centre cards.
    lays: Int32
    double_bonuses: Int32  # Of the plan's own moves.
    # The cards of which the hand has at least one copy, two and three; and the row, one and two.
    held: CardSet
    twice: CardSet
    thrice: CardSet
    row: CardSet
    row_twice: CardSet
    value: int


class Intention(Record):
    """The matches of a chosen plan that are still to be made, with the next one last."""

    count: int
    moves: Annotated[Array[Move], Shape(LONGEST_PLAN)]
    is_whole: bool  # Whether every plan was valued, so that no further match is worth making.
    # The decision that is expected next. A slip, or a new turn, makes the intention void.
    round_key: Key
    moment: int


class Outcome(Record):
    """What one of the choices that house rules add would lead to: see choices.py."""

    sizes: BySeat  # Of the hands.
    target: Seat  # On whom the effect would fall: the player, or else the first, or NOBODY.
    keeps_hand: bool
    is_knocked_out: bool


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
    has_high_cards: bool  # In the hand or the row. A plan's sets leave them out.
    hand: Cards  # These two are for `set_out`.
    row: Cards
    outcome: Outcome
    tables: Annotated[Array[Layer], Shape(DRAWS_FORESEEN)]
    options: Annotated[Array[Option], Shape(CARD_CODES)]
    plans: Annotated[Array[Plan], Shape(MAX_PLANS)]
    card_sums: Annotated[Array[Layer], Shape(MAX_PLANS)]  # Of the weights of each one's cards.


as_learner = view_as(LearnerMemory)


class Decision(NamedTuple):
    """All that a policy is given."""

    me: PlayerState
    public: PublicState
    rules: RuleValues
    lookups: Lookups
    legal: LegalMoves


@kernel
def held_thrice(cards: Cards) -> CardSet:
    """Return the cards of which there are three copies or more."""
    return places_above(cards.count, 2, 0)


@kernel
def holds_high_cards(at: Decision) -> bool:
    return words_of(distinct_cards(at.me.hand) | distinct_cards(at.public.row))[1] != 0


@cold_kernel
def set_out(at: Decision, last: int) -> None:
    """Put the hand and the row that a plan leaves into the learner's memory, card by card."""
    memory = as_learner(at.me.memory)
    copy_record(memory.hand, at.me.hand)
    copy_record(memory.row, at.public.row)
    while last != ROOT:
        move, last = widen(memory.plans[last].move), memory.plans[last].parent
        take_cards(move, memory.hand, at.lookups)
        if centre_of(move) == NO_CARD:
            add(memory.row, first_of(move), at.lookups)
        else:
            take(memory.row, centre_of(move), at.lookups)


@kernel
def can_match(move: Move, hand: Cards, row: Cards) -> bool:
    """Say whether a hand and a row have a match's cards. A repeated one is the second."""
    first, second, third = first_of(move), second_of(move), third_of(move)
    has_second = second == NO_CARD or hand.count[second] > (first == second) + (third == second)
    has_third = third == NO_CARD or hand.count[third] > 0
    return has_second and has_third and hand.count[first] > 0 and row.count[centre_of(move)] > 0


@kernel
def begin_plans(at: Decision) -> None:
    """Start the tree with the plan of making no further move."""
    memory, public, hand = as_learner(at.me.memory), at.public, at.me.hand
    root = memory.plans[ROOT]
    root.move, root.length, root.double_bonuses = PASS, 0, 0
    root.cards, root.lays = hand.size, public.lays
    root.held, root.twice, root.thrice = hand.held, hand.twice, held_thrice(hand)
    root.row, root.row_twice = public.row.held, public.row.twice
    root.unmatched = public.unmatched if public.phase == LAYING else public.row.size
    memory.turn, memory.plan_count, memory.saw_every_plan = public.turns, 1, True
    memory.has_high_cards = rarely(at.lookups.card_codes > WORD_BITS) and holds_high_cards(at)


@kernel
def finish_root(at: Decision) -> None:
    """Note what passing leads to: a lay declined, a draw, or the lay that follows a vain draw."""
    public, root = at.public, as_learner(at.me.memory).plans[ROOT]
    if public.phase == LAYING:
        root.lays = 0
    elif not public.matched:
        root.lays = at.rules.lay_after_draw if public.drew else DRAWING


@kernel
def describe(option: Option, move: Move, lookups: Lookups) -> None:
    """Work out what a move takes. Its cards are in order, so a repeated one is the second."""
    bit = lookups.bit
    first, second, third = bit[first_of(move)], bit[second_of(move)], bit[third_of(move)]
    is_lay, bonus = centre_of(move) == NO_CARD, earns_bonus(move, lookups)
    option.move, option.cards = move, cards_in(move)
    option.matches, option.lays = not is_lay, bonus - is_lay
    option.double_bonuses = bonus & (second_of(move) != NO_CARD)
    option.once = (first | second | third) & REAL_CARDS
    option.twice, option.thrice = second & (first | third) & REAL_CARDS, first & third
    option.centre, option.laid = bit[centre_of(move)] & REAL_CARDS, select(is_lay, first, 0)


@kernel
def follow(plans: Array[Plan], index: int, parent: int, option: Option, fitting: int) -> None:
    """Make a plan of another and one of the options, of which a mask is `fitting` after that."""
    plan, before = plans[index], plans[parent]
    plan.parent = parent
    plan.move, plan.later, plan.length = option.move, option.later & fitting, before.length + 1
    plan.cards, plan.unmatched = before.cards - option.cards, before.unmatched - option.matches
    plan.lays = before.lays + option.lays
    plan.double_bonuses = before.double_bonuses + option.double_bonuses
    held, twice, thrice = before.held, before.twice, before.thrice
    plan.held = held & ~option.once | twice & ~option.twice | thrice & ~option.thrice
    plan.twice, plan.thrice = twice & ~option.once | thrice & ~option.twice, thrice & ~option.once
    row, row_twice = before.row, before.row_twice
    plan.row = row & ~option.centre | row_twice | option.laid
    plan.row_twice = row_twice & ~option.centre


@kernel
def can_follow(option: Option, plan: Plan) -> bool:
    """Say whether a plan leaves the cards for a match."""
    lacking = option.once & ~plan.held | option.twice & ~plan.twice | option.thrice & ~plan.thrice
    return lacking | option.centre & ~plan.row == 0


@cold_kernel
def thin_out(legal: LegalMoves, lookups: Lookups) -> None:
    """Keep only the MOST_MATCHES legal matches that shed most, with an even sample of a tie."""
    least, room, tied = MOST_SHED + 1, MOST_MATCHES, 0
    while tied < room:
        least, room, tied = least - 1, room - tied, 0
        for index in range(legal.count):
            tied += cards_shed(widen(legal.moves[index]), lookups) == least
    kept = due = 0
    for index in range(legal.count):
        move = legal.moves[kept] = widen(legal.moves[index])
        due += room * (cards_shed(move, lookups) == least)
        kept += cards_shed(move, lookups) > least or due >= tied
        due %= tied
    legal.count = kept


@kernel
def list_options(at: Decision) -> None:
    """Describe each legal move as an option, and make a plan of it alone."""
    memory, count = as_learner(at.me.memory), widen(at.legal.count)
    next_centre, after, on_other_centres = NO_CARD, 0, 0
    for index in range(count - 1, -1, -1):
        move, option = widen(at.legal.moves[index]), memory.options[index]
        describe(option, move, at.lookups)
        on_other_centres = select(centre_of(move) == next_centre, on_other_centres, after)
        # There may be more lays than a mask has room for, but nothing follows a lay.
        next_centre, after = centre_of(move), after | 1 << index % MOST_MATCHES
        option.later = select(at.public.row.count[next_centre] > 1, after, on_other_centres)
        follow(memory.plans, index + 1, ROOT, option, -1)
    memory.plan_count = count + 1


@cold_kernel
def still_fitting(at: Decision, parent: int, fitting: int) -> int:
    """Keep, of a mask of options, those that can follow a plan when high cards are counted too."""
    memory, left = as_learner(at.me.memory), fitting
    set_out(at, parent)
    while left:
        index, left = lowest_bit(left), all_but_lowest(left)
        if not can_match(widen(memory.options[index].move), memory.hand, memory.row):
            fitting ^= 1 << index
    return fitting


@kernel
def extend(at: Decision, parent: int, count: int) -> int:
    """Add each plan that follows another with one more match. Return how many there are now."""
    memory = as_learner(at.me.memory)
    before, fitting = memory.plans[parent], 0
    left = widen(before.later)
    while left:
        index, left = lowest_bit(left), all_but_lowest(left)
        fitting |= can_follow(memory.options[index], before) << index
    if rarely(memory.has_high_cards) and fitting:
        fitting = still_fitting(at, parent, fitting)
    left = fitting
    while left and count < MAX_PLANS:
        follow(memory.plans, count, parent, memory.options[lowest_bit(left)], fitting)
        left, count = all_but_lowest(left), count + 1
    return count


@kernel
def list_longer_plans(at: Decision) -> bool:
    """List the plans of several matches, shortest first. Say whether that was all of them."""
    memory, longest = as_learner(at.me.memory), min(at.public.matches_left, LONGEST_PLAN)
    parent, count = ROOT + 1, memory.plan_count
    while parent < count < MAX_PLANS:
        if (memory.plans[parent].later != 0) & (memory.plans[parent].length < longest):
            count = extend(at, parent, count)
        parent += 1
    memory.plan_count = count
    # Copies past those that a plan keeps count of could make a further match.
    uncounted = memory.plans[ROOT].thrice | at.legal.centres & at.public.row.twice
    return parent == count and not uncounted


@kernel
def list_plans(at: Decision) -> None:
    """List the plans that are open to the player."""
    memory, legal = as_learner(at.me.memory), at.legal
    list_moves(legal, at.me.hand, at.lookups)
    begin_plans(at)
    if legal.count > MOST_MATCHES and legal.centres:
        thin_out(legal, at.lookups)
        memory.saw_every_plan = False
    list_options(at)
    finish_root(at)
    if several_centres(legal, at.public.row, at.lookups):
        memory.saw_every_plan &= list_longer_plans(at)
