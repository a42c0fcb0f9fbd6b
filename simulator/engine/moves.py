"""Moves, and listing the legal ones.

A move is three bytes: the centre card, the lower card played and the higher. A single has NO_CARD
for the higher, a lay has it for the centre card too, and passing has it for all three. So the
numerical order of moves is the order that breaks ties.
"""

from collections.abc import Callable
from typing import Any

from simulator.cards import NO_CARD
from simulator.compiler.intrinsics import assume, lowest_card
from simulator.compiler.jit import kernel
from simulator.engine.cardsets import all_but_lowest, lower_twins, paired_ranks, ranks_in, take
from simulator.engine.state import Cards, LegalMoves, Lookups

PASS = 0

Summary = tuple[int, int, int]
Visit = Callable[[Any, Any, int], Any]


@kernel
def pack(centre: int, first: int, second: int) -> int:
    return centre << 16 | first << 8 | second


@kernel
def centre_of(move: int) -> int:
    return move >> 16 & 0xFF


@kernel
def first_of(move: int) -> int:
    return move >> 8 & 0xFF


@kernel
def second_of(move: int) -> int:
    return move & 0xFF


@kernel
def shared_colours(move: int, rules: Lookups) -> int:
    return rules.colours_of[centre_of(move)] & rules.colours_of[first_of(move)]


@kernel
def earns_bonus(move: int, rules: Lookups) -> bool:
    return rules.bonus[shared_colours(move, rules), second_of(move)] != 0


@kernel
def cards_shed(move: int, rules: Lookups) -> int:
    """The cards played or laid, plus one for a bonus."""
    return rules.shed[shared_colours(move, rules), second_of(move)] + 0


@kernel
def take_match(move: int, hand: Cards, row: Cards, rules: Lookups) -> None:
    take(row, centre_of(move), rules)
    take(hand, first_of(move), rules)
    take(hand, second_of(move), rules)
    hand.size += second_of(move) == NO_CARD  # Taking NO_CARD changed nothing else.


@kernel
def within_reach(held: int, twice: int, rules: Lookups) -> int:
    """The centre cards that a hand can match. Half of all decisions end with this look-up."""
    return rules.reach[ranks_in(held)] | rules.twin_reach[paired_ranks(held, twice)]


@kernel
def summary_of(hand: Cards) -> Summary:
    """What `first_cards` needs for every centre card: the ranks held, in halves, and the twins."""
    ranks = ranks_in(hand.held)
    return ranks & 63, ranks >> 6, lower_twins(hand.held, hand.twice)


@kernel
def summary_in(offer: LegalMoves) -> Summary:
    return offer.low_ranks + 0, offer.high_ranks + 0, offer.twins


@kernel
def first_cards(hand: Cards, summary: Summary, centre: int, rules: Lookups) -> int:
    """The cards that begin a match on a centre card: singles, and the lower cards of doubles."""
    (low_ranks, high_ranks, twins), openers = summary, rules.openers[centre >> 2]
    unequal = hand.held & (openers[0, low_ranks] | openers[1, high_ranks])
    return unequal | twins & rules.twin_openers[centre >> 2]


@kernel
def second_cards(hand: Cards, centre: int, firsts: int, rules: Lookups) -> int:
    """The cards that complete a match with the lowest of `firsts`; NO_CARD if that is a single."""
    used_up = firsts & -firsts & ~hand.twice
    return rules.partners[centre >> 2, lowest_card(firsts)] & (hand.held | 1 << NO_CARD) & ~used_up


@kernel
def several_matches(offer: LegalMoves, hand: Cards, rules: Lookups) -> bool:
    """Whether more than one match is on offer, given that one is."""
    centre = lowest_card(offer.centres)
    firsts = first_cards(hand, summary_in(offer), centre, rules)
    seconds = second_cards(hand, centre, firsts, rules)
    return all_but_lowest(offer.centres) | all_but_lowest(firsts) | all_but_lowest(seconds) != 0


@kernel
def fold_matches(
    visit: Visit, context: Any, state: Any, offer: LegalMoves, hand: Cards, rules: Lookups
) -> Any:
    """`state = visit(context, state, move)` for each match on offer, lowest first."""
    # Each loop runs at least once. Testing at its end lets the compiler lift work out of it.
    centres, result = offer.centres, state
    while True:
        centre, centres = lowest_card(centres), all_but_lowest(centres)
        firsts = first_cards(hand, summary_in(offer), centre, rules)
        while True:
            seconds = second_cards(hand, centre, firsts, rules)
            first, firsts = lowest_card(firsts), all_but_lowest(firsts)
            assume((centre != NO_CARD) & (first != NO_CARD))
            while True:
                second, seconds = lowest_card(seconds), all_but_lowest(seconds)
                result = visit(context, result, pack(centre, first, second))
                if not seconds:
                    break
            if not firsts:
                break
        if not centres:
            return result


@kernel
def fold_lays(visit: Visit, context: Any, state: Any, hand: Cards) -> Any:
    cards, result = hand.held, state
    while True:
        card, cards = lowest_card(cards), all_but_lowest(cards)
        assume(card != NO_CARD)
        result = visit(context, result, pack(NO_CARD, card, NO_CARD))
        if not cards:
            return result


@kernel
def append(offer: LegalMoves, count: int, move: int) -> int:
    offer.moves[count] = move
    return count + 1


@kernel
def list_offer(offer: LegalMoves, hand: Cards, rules: Lookups) -> None:
    """Write the moves out, for those who need more than to look at each once."""
    if offer.listed:
        return
    if offer.centres:
        offer.count = fold_matches(append, offer, 0, offer, hand, rules)
    else:
        offer.count = fold_lays(append, offer, 0, hand)
    offer.listed = True
