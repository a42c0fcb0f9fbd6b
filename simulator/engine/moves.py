"""Moves, and listing the legal ones.

A move is four bytes: the centre card, and the cards played from the lowest up. A missing card is
NO_CARD: a lay has no centre card, and passing has no card at all. So the numerical order of moves
is the order that breaks ties.

Matches are found here with 64-bit masks. listing.py serves the rules for which those will not do.
"""

from collections.abc import Callable
from typing import TypeVar

from simulator.cards import NO_CARD, Card
from simulator.compiler.intrinsics import all_but_lowest, assume, lowest_bit, rarely, widen
from simulator.compiler.jit import kernel
from simulator.engine.cardsets import distinct_cards, lower_twins, paired_ranks, ranks_in, take
from simulator.engine.state import (
    Cards,
    CardSet,
    ColourSet,
    LegalMoves,
    Lookups,
    Move,
    RankSet,
    WideSet,
)

PASS = 0

# The ranks held, in halves of six bits, and the `lower_twins`.
HandSummary = tuple[RankSet, RankSet, CardSet]
Context = TypeVar("Context")
Folded = TypeVar("Folded")
Visit = Callable[[Context, Folded, Move], Folded]


@kernel
def move_of(centre: Card, first: Card, second: Card) -> Move:
    return centre << 24 | first << 16 | second << 8


@kernel
def triple_of(double: Move, third: Card) -> Move:
    return double | third


@kernel
def lay_of(card: Card) -> Move:
    return move_of(NO_CARD, card, NO_CARD)


@kernel
def centre_of(move: Move) -> Card:
    return move >> 24 & 0xFF


@kernel
def first_of(move: Move) -> Card:
    return move >> 16 & 0xFF


@kernel
def second_of(move: Move) -> Card:
    return move >> 8 & 0xFF


@kernel
def third_of(move: Move) -> Card:
    return move & 0xFF


@kernel
def highest_of(move: Move) -> Card:
    """Return the highest card that a move plays."""
    return max(first_of(move), second_of(move), third_of(move))


@kernel
def cards_in(move: Move) -> int:
    """Count the cards that a move plays or lays."""
    return (first_of(move) != NO_CARD) + (second_of(move) != NO_CARD) + (third_of(move) != NO_CARD)


@kernel
def random_key(move: Move) -> int:
    """Return the number by which a move keys a random draw. Bits 24 to 47 are left for a turn."""
    return move >> 8 | third_of(move) << 48


@kernel
def shared_colours(move: Move, lookups: Lookups) -> ColourSet:
    """Return what the centre card shares with the cards played, leaving out the second."""
    shared = lookups.shared[centre_of(move), first_of(move)]
    return shared & lookups.colours_of[third_of(move)] if rarely(third_of(move)) else shared


@kernel
def earns_bonus(move: Move, lookups: Lookups) -> bool:
    return lookups.bonus[shared_colours(move, lookups), second_of(move)] != 0


@kernel
def cards_shed(move: Move, lookups: Lookups) -> int:
    """Count the cards played or laid, plus one for a bonus."""
    shed = widen(lookups.shed[shared_colours(move, lookups), second_of(move)])
    return shed + (third_of(move) != NO_CARD)


@kernel
def take_cards(move: Move, hand: Cards, lookups: Lookups) -> None:
    """Take the cards of a match or a lay out of a hand."""
    take(hand, first_of(move), lookups)
    take(hand, second_of(move), lookups)
    hand.size += second_of(move) == NO_CARD  # Taking NO_CARD changed nothing that is read.
    if rarely(third_of(move)):
        take(hand, third_of(move), lookups)


@kernel
def within_reach(held: CardSet, twice: CardSet, lookups: Lookups) -> CardSet:
    """Return the centre cards that a hand can match. Half of all decisions end with this."""
    reach = lookups.reach[ranks_in(held)] | lookups.twin_reach[paired_ranks(held, twice)]
    if rarely(not lookups.goes_by_rank):  # Singles then go by card.
        for place in range(len(lookups.reach_by_byte)):
            reach |= lookups.reach_by_byte[place, held >> 8 * place & 0xFF]
    return reach


@kernel
def update_reach(hand: Cards, lookups: Lookups) -> None:
    hand.reach = within_reach(hand.held, hand.twice, lookups)


@kernel
def summary_of(hand: Cards) -> HandSummary:
    """Work out once what `first_cards` needs to know of a hand for every centre card."""
    ranks = ranks_in(hand.held)
    return ranks & 63, ranks >> 6, lower_twins(hand.held, hand.twice)


@kernel
def openers_in(summary: HandSummary, hand: Cards, centre: Card, lookups: Lookups) -> CardSet:
    """Return the cards that begin a match, as far as the tables of openers know."""
    (low_ranks, high_ranks, twins), place = summary, centre >> widen(lookups.centre_shift)
    with_higher = lookups.openers[place, 0, low_ranks] | lookups.openers[place, 1, high_ranks]
    return hand.held & with_higher | twins & lookups.twin_openers[place]


@kernel
def first_cards(legal: LegalMoves, hand: Cards, centre: Card, lookups: Lookups) -> CardSet:
    """Return the cards that begin a match on a centre card: singles, and doubles' lower cards."""
    summary = widen(legal.low_ranks), widen(legal.high_ranks), legal.twins
    return openers_in(summary, hand, centre, lookups)


@kernel
def second_cards(hand: Cards, centre: Card, firsts: CardSet, lookups: Lookups) -> CardSet:
    """Return the cards that complete a match with the lowest of `firsts`: NO_CARD for a single."""
    used_up = firsts & -firsts & ~hand.twice
    partners = lookups.partners[centre >> widen(lookups.centre_shift), lowest_bit(firsts)]
    return partners & (hand.held | 1 << NO_CARD) & ~used_up


@kernel
def several_matches(legal: LegalMoves, hand: Cards, lookups: Lookups) -> bool:
    """Say whether more than one match is legal, given that one is. Some may not be open."""
    if rarely(lookups.lists_matches):
        return legal.found > 1
    centre = lowest_bit(legal.centres)
    firsts = first_cards(legal, hand, centre, lookups)
    seconds = second_cards(hand, centre, firsts, lookups)
    return all_but_lowest(legal.centres) | all_but_lowest(firsts) | all_but_lowest(seconds) != 0


@kernel
def fold_matches(
    visit: Visit[Context, Folded],
    context: Context,
    start: Folded,
    legal: LegalMoves,
    hand: Cards,
    lookups: Lookups,
) -> Folded:
    """Do `result = visit(context, result, move)` for each legal match, lowest first.

    Records belong in `context`: numba would copy one that was part of the result, byte by byte.
    """
    # Each loop runs at least once. Testing at its end lets the compiler lift work out of it.
    centres, result = legal.centres, start
    while True:
        centre, centres = lowest_bit(centres), all_but_lowest(centres)
        firsts = first_cards(legal, hand, centre, lookups)
        while True:
            seconds = second_cards(hand, centre, firsts, lookups)
            first, firsts = lowest_bit(firsts), all_but_lowest(firsts)
            assume((centre != NO_CARD) & (first != NO_CARD))
            while True:
                second, seconds = lowest_bit(seconds), all_but_lowest(seconds)
                result = visit(context, result, move_of(centre, first, second))
                if not seconds:
                    break
            if not firsts:
                break
        if not centres:
            return result


@kernel
def fold_lays(
    visit: Visit[Context, Folded], context: Context, start: Folded, cards: CardSet | WideSet
) -> Folded:
    """Do as `fold_matches` does, for the lay of each of some cards. There must be one."""
    result = start
    while True:
        card, cards = lowest_bit(cards), all_but_lowest(cards)
        assume(card != NO_CARD)
        result = visit(context, result, lay_of(card))
        if cards == 0:
            return result


@kernel
def append(legal: LegalMoves, count: int, move: Move) -> int:
    legal.moves[count] = move
    return count + 1


@kernel
def list_moves(legal: LegalMoves, hand: Cards, lookups: Lookups) -> None:
    """Write the legal moves out, for callers that need more than to look at each once."""
    if legal.listed:
        return
    if legal.centres:
        legal.count = fold_matches(append, legal, 0, legal, hand, lookups)
    elif rarely(lookups.lists_matches):
        legal.count = fold_lays(append, legal, 0, distinct_cards(hand))
    else:
        legal.count = fold_lays(append, legal, 0, hand.held)
    legal.listed = True
