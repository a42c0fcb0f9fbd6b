"""Finding matches card by card, which serves any rules: triples, colours and new cards too.

It is slower than moves.py's way, so it is used only where `lookups.lists_matches` asks for it.
"""

from simulator.cards import NO_CARD, Card, rank_of
from simulator.compiler.intrinsics import lowest_bit
from simulator.compiler.jit import cold_kernel, kernel
from simulator.engine.cardsets import all_but_lowest
from simulator.engine.moves import Context, Folded, Visit, append, move_of, triple_of
from simulator.engine.state import Cards, CardSet, LegalMoves, Lookups, Move

NO_MORE = 1 << NO_CARD  # Among the cards that could come next, this one ends the match.


@kernel
def cards_from(card: Card, hand: Cards, copies_used: int) -> CardSet:
    """Return the cards that a hand could play after this one, which are none lower."""
    used_up = (hand.count[card] <= copies_used) << card
    return hand.held >> card << card & ~used_up | NO_MORE


@kernel
def cards_after(first: Card, centre: Card, hand: Cards, lookups: Lookups) -> CardSet:
    """Return the cards that a hand could play on a centre card after a first one."""
    used_up = 1 << first & ~hand.twice
    return lookups.seconds[centre, first] & (hand.held | NO_MORE) & ~used_up


@kernel
def first_cards_on(centre: Card, hand: Cards, lookups: Lookups) -> CardSet:
    """Return the cards that can be played first. Weeding out the rest here takes no branches."""
    firsts, cards = 0, hand.held
    while cards:
        card, cards = lowest_bit(cards), all_but_lowest(cards)
        firsts |= (cards_after(card, centre, hand, lookups) != 0) << card
    return firsts


@kernel
def fold_matches_on(
    visit: Visit[Context, Folded],
    context: Context,
    start: Folded,
    centre: Card,
    hand: Cards,
    lookups: Lookups,
) -> Folded:
    """Do `result = visit(context, result, move)` for each match on a centre card, lowest first."""
    firsts, result = first_cards_on(centre, hand, lookups), start
    while firsts:
        first, firsts = lowest_bit(firsts), all_but_lowest(firsts)
        seconds = cards_after(first, centre, hand, lookups)
        while seconds:
            second, seconds = lowest_bit(seconds), all_but_lowest(seconds)
            thirds = NO_MORE
            if lookups.has_triples:
                thirds = lookups.thirds[rank_of(centre), rank_of(first), rank_of(second)]
                thirds &= cards_from(second, hand, 1 + (second == first))
            while thirds:
                third, thirds = lowest_bit(thirds), all_but_lowest(thirds)
                result = visit(context, result, triple_of(move_of(centre, first, second), third))
    return result


@kernel
def found(lookups: Lookups, was_found: bool, move: Move) -> bool:
    return True


@cold_kernel
def has_match(hand: Cards, row: CardSet, lookups: Lookups) -> bool:
    """Say whether a hand can match any of some centre cards, leaving the legal moves alone."""
    while row:
        centre, row = lowest_bit(row), all_but_lowest(row)
        if fold_matches_on(found, lookups, False, centre, hand, lookups):
            return True
    return False


@cold_kernel
def list_matches(legal: LegalMoves, hand: Cards, row: CardSet, lookups: Lookups) -> bool:
    """Set the legal moves to a hand's matches on some centre cards, and say if there are any."""
    count = centres = 0
    while row:
        centre, row, before = lowest_bit(row), all_but_lowest(row), count
        count = fold_matches_on(append, legal, count, centre, hand, lookups)
        centres |= (count > before) << centre
    legal.centres = hand.reach = centres
    legal.listed = True
    legal.count = legal.found = count
    return count > 0
