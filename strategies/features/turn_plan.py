"""Finding the set of matches that sheds most in a turn.

Each legal match gets a bit, the highest match the lowest bit, so that a set of them is a number.
Each matchable centre card is a level of a depth-first search, which takes one match there, or none.
"""

import numpy as np

from simulator.cards import NO_CARD, Card
from simulator.compiler.intrinsics import copy_record, count_bits, lowest_bit, select, widen
from simulator.compiler.jit import cold_kernel, kernel
from simulator.engine.moves import (
    PASS,
    cards_shed,
    centre_of,
    first_of,
    list_moves,
    second_of,
    third_of,
)
from simulator.engine.state import Cards, LegalMoves, Lookups, Move, PublicState
from strategies.memory import MAX_DEPTH, MatchSet, TurnPlan

# Only very long rows and big hands reach these limits. The plan is then good, but maybe not best.
MOST_MATCHES, MOST_STEPS = 62, 5_000
NO_MATCH = 1 << MOST_MATCHES


@cold_kernel
def index_triples(plan: TurnPlan, legal: LegalMoves, lookups: Lookups, twins: MatchSet) -> MatchSet:
    """Add the triples to what `index_matches` found, and return `twins` without them."""
    for card in range(lookups.card_codes):
        plan.needing_more[card, 1] = plan.needing_more[card, 2] = 0
    for place in range(min(legal.count, MOST_MATCHES)):
        move, match = plan.moves[place], 1 << place
        if third_of(move):
            # The cards are in order, so any that is repeated is the middle one.
            repeats = (first_of(move) == second_of(move)) + (third_of(move) == second_of(move))
            for left in range(1, repeats + 1):
                plan.needing_more[second_of(move), left] |= match
            plan.using[third_of(move)] |= match
            for shed in range(2, cards_shed(move, lookups) + 1):
                plan.shedding[shed] |= match
            twins &= ~match
    return twins


@kernel
def index_matches(plan: TurnPlan, legal: LegalMoves, lookups: Lookups) -> MatchSet:
    """Fill in the plan's `moves`, `using`, `on` and `shedding`.

    Return the doubles made of two copies of one card.
    """
    for card in range(lookups.card_codes):
        plan.using[card] = plan.on[card] = 0
    twins = twos = threes = 0
    for place in range(min(legal.count, MOST_MATCHES)):
        move = plan.moves[place] = widen(legal.moves[np.uint64(legal.count - 1 - place)])
        plan.on[centre_of(move)] |= 1 << place
        plan.using[first_of(move)] |= 1 << place
        plan.using[second_of(move)] |= 1 << place
        twins |= (first_of(move) == second_of(move)) << place
        twos |= (cards_shed(move, lookups) >= 2) << place
        threes |= (cards_shed(move, lookups) == 3) << place
    plan.using[NO_CARD], plan.moves[MOST_MATCHES] = 0, PASS
    shedding = plan.shedding
    shedding[0], shedding[1], shedding[2], shedding[3] = -1, NO_MATCH - 1, twos, threes
    shedding[4] = shedding[5] = 0
    return index_triples(plan, legal, lookups, twins) if lookups.has_triples else twins


@kernel
def lay_out_levels(plan: TurnPlan, count: int, row: Cards) -> tuple[int, int]:
    """Give each centre card a level, lowest first. Return the top, and the most it could shed."""
    level = most = copy = 0
    while count and level < MAX_DEPTH:  # Of the matches, the lowest is the last of those counted.
        centre = centre_of(plan.moves[count - 1])
        matches, level, copy = plan.on[centre], level + 1, copy + 1
        plan.levels[level].matches, plan.levels[level].beyond = matches | NO_MATCH, most
        most += 1 + (matches & plan.shedding[2] != 0) + (matches & plan.shedding[3] != 0)
        most += matches & plan.shedding[4] != 0
        is_last_copy = copy == row.count[centre]
        count, copy = count - is_last_copy * count_bits(matches), select(is_last_copy, 0, copy)
    return level, most


@kernel
def ruled_out(plan: TurnPlan, card: Card, twins: MatchSet) -> MatchSet:
    """Return the matches that need more copies of a card than the plan's hand has left."""
    left = plan.hand.count[card]
    return plan.using[card] & (-(left == 0) | -(left == 1) & twins)


@kernel
def ruled_out_by(plan: TurnPlan, move: Move, twins: MatchSet, lookups: Lookups) -> MatchSet:
    """Return the matches that the plan's hand can no longer make, now that it has made this one."""
    gone = ruled_out(plan, first_of(move), twins) | ruled_out(plan, second_of(move), twins)
    if lookups.has_triples:
        gone |= ruled_out(plan, third_of(move), twins)
        for card in (first_of(move), second_of(move), third_of(move)):
            gone |= plan.needing_more[card, min(widen(plan.hand.count[card]), 3)]
    return gone


@kernel
def adjust_hand(plan: TurnPlan, move: Move, change: int) -> None:
    plan.hand.count[first_of(move)] += change
    plan.hand.count[second_of(move)] += change
    plan.hand.count[third_of(move)] += change


@kernel
def first_of_set(
    plan: TurnPlan, top: int, goal: int, twins: MatchSet, matches: int, lookups: Lookups
) -> Move:
    """Find a set of `matches` matches or fewer that sheds `goal`. Return its highest, or PASS.

    A match is tried only if the goal could still be met with the best of every level beyond it.
    """
    level, still_open, plan.levels[top + 1].highest = top, -1, PASS
    for _ in range(MOST_STEPS):
        here = plan.levels[np.uint64(level)]
        needed = min(max(goal - here.beyond, 0), 5)
        here.open, here.untried = still_open, still_open & here.matches & plan.shedding[needed]
        while here.untried == 0:
            level += 1
            if level > top:
                return PASS
            here = plan.levels[np.uint64(level)]
            adjust_hand(plan, here.move, 1)
            goal, matches = goal + cards_shed(here.move, lookups), matches + (here.move != PASS)
        move = here.move = plan.moves[lowest_bit(here.untried)]
        here.untried &= here.untried - 1
        goal, matches = goal - cards_shed(move, lookups), matches - (move != PASS)
        here.highest = max(move, plan.levels[np.uint64(level + 1)].highest)
        if goal <= 0:
            return here.highest
        adjust_hand(plan, move, -1)
        gone = ruled_out_by(plan, move, twins, lookups)
        level, still_open = level - 1, select(matches, here.open & ~gone, NO_MATCH)
    return PASS


@cold_kernel
def first_of_best_set(
    plan: TurnPlan, legal: LegalMoves, hand: Cards, public: PublicState, lookups: Lookups
) -> Move:
    """Return the highest match of a set that sheds most.

    It aims first at the most that could possibly be shed, since that rules out most matches.
    """
    list_moves(legal, hand, lookups)
    twins = index_matches(plan, legal, lookups)
    top, goal = lay_out_levels(plan, min(widen(legal.count), MOST_MATCHES), public.row)
    first, goal = PASS, min(goal, 2 * hand.size, (3 + lookups.has_triples) * public.matches_left)
    while first == PASS:
        copy_record(plan.hand, hand)
        first = first_of_set(plan, top, goal, twins, public.matches_left, lookups)
        goal -= 1
    return first
