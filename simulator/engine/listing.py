"""Finding matches card by card, which serves any rules: triples and any new cards too.

It is slower than moves.py's way, so it is used only where `lookups.lists_matches` asks for it.
"""

from simulator.cards import NO_CARD, Card, rank_of
from simulator.compiler.intrinsics import all_but_lowest, lowest_bit, rarely
from simulator.compiler.jit import cold_kernel, kernel
from simulator.compiler.wide import WORD_BITS, from_words, only, read_wide, words_of, write_wide
from simulator.engine.cardsets import distinct_cards, repeated_cards
from simulator.engine.moves import (
    Context,
    Folded,
    Visit,
    append,
    move_of,
    openers_in,
    second_cards,
    summary_of,
    triple_of,
)
from simulator.engine.state import HIGH_CARDS, Cards, LegalMoves, Lookups, Move, WideSet

NO_MORE = 1 << NO_CARD  # Among the cards that could come next, this one ends the match.


@kernel
def cards_from(card: Card, hand: Cards, copies_used: int) -> WideSet:
    """Return the cards that a hand could play after this one, which are none lower."""
    is_used_up = hand.count[card] <= copies_used
    return distinct_cards(hand) & from_words(-1, -1) << card + is_used_up | NO_MORE


@kernel
def first_cards_on(centre: Card, hand: Cards, lookups: Lookups) -> WideSet:
    """Return the cards that may begin a match. Weeding out the rest here takes few branches."""
    held, by_rank = distinct_cards(hand), openers_in(summary_of(hand), hand, centre, lookups)
    firsts = read_wide(lookups.singles[centre]) | from_words(by_rank, 0)
    numbered = held & read_wide(lookups.numbered_new)
    while numbered:
        firsts |= read_wide(lookups.firsts[rank_of(centre), rank_of(lowest_bit(numbered))])
        numbered = all_but_lowest(numbered)
    return firsts & held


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
    held, twice, singles = (
        distinct_cards(hand),
        repeated_cards(hand),
        read_wide(lookups.singles[centre]),
    )
    while firsts:
        first, rest = lowest_bit(firsts), all_but_lowest(firsts)
        own, firsts = firsts & ~rest, rest
        later = held & from_words(-1, -1) << first & (twice | ~own)
        seconds = read_wide(lookups.seconds[rank_of(centre), rank_of(first)]) & later
        seconds |= NO_MORE * (singles & own != 0)
        while seconds:
            second, seconds = lowest_bit(seconds), all_but_lowest(seconds)
            double = move_of(centre, first, second)
            if not lookups.has_triples:
                result = visit(context, result, double)
                continue
            thirds = read_wide(lookups.thirds[rank_of(centre), rank_of(first), rank_of(second)])
            thirds &= cards_from(second, hand, 1 + (second == first))
            while thirds:
                third, thirds = lowest_bit(thirds), all_but_lowest(thirds)
                result = visit(context, result, triple_of(double, third))
    return result


@kernel
def append_simple(
    legal: LegalMoves, count: int, centre: Card, hand: Cards, lookups: Lookups
) -> int:
    """Append the matches on a centre card, in 64 bits, where only singles can use new cards."""
    singles, high_singles = words_of(read_wide(lookups.singles[centre]) & distinct_cards(hand))
    firsts = singles | openers_in(summary_of(hand), hand, centre, lookups)
    while firsts:
        first = lowest_bit(firsts)
        seconds = second_cards(hand, centre, firsts, lookups) | singles >> first & NO_MORE
        firsts = all_but_lowest(firsts)
        while True:
            count = append(legal, count, move_of(centre, first, lowest_bit(seconds)))
            seconds = all_but_lowest(seconds)
            if not seconds:
                break
    while high_singles:
        count = append(legal, count, move_of(centre, WORD_BITS + lowest_bit(high_singles), NO_CARD))
        high_singles = all_but_lowest(high_singles)
    return count


@kernel
def found(lookups: Lookups, was_found: bool, move: Move) -> bool:
    return True


@cold_kernel
def has_match(hand: Cards, row: Cards, lookups: Lookups) -> bool:
    """Say whether a hand can match any centre card, leaving the legal moves alone."""
    left = distinct_cards(row)
    while left:
        centre, left = lowest_bit(left), all_but_lowest(left)
        if distinct_cards(hand) & read_wide(lookups.singles[centre]):
            return True
        if fold_matches_on(found, lookups, False, centre, hand, lookups):
            return True
    return False


@cold_kernel
def list_matches(legal: LegalMoves, hand: Cards, row: Cards, lookups: Lookups) -> bool:
    """Set the legal moves to a hand's matches on the row, and say if there are any."""
    count, centres = 0, from_words(0, 0)
    left = distinct_cards(row)
    while left:
        before, rest = count, all_but_lowest(left)
        if lookups.has_simple_doubles:
            count = append_simple(legal, count, lowest_bit(left), hand, lookups)
        else:
            count = fold_matches_on(append, legal, count, lowest_bit(left), hand, lookups)
        centres |= left & ~rest & -int(count > before)
        left = rest
    write_wide(legal.listed_centres, centres)
    low, high = words_of(centres)
    hand.reach = legal.centres = low | HIGH_CARDS * (high != 0)
    legal.listed = True
    legal.count = legal.found = count
    return count > 0


@kernel
def several_centres(legal: LegalMoves, row: Cards, lookups: Lookups) -> bool:
    """Say whether more than one centre card can be matched."""
    if rarely(lookups.lists_matches) and legal.centres:
        centres = read_wide(legal.listed_centres)
        return all_but_lowest(centres) | centres & repeated_cards(row) != 0
    return all_but_lowest(legal.centres) | legal.centres & row.twice != 0


@kernel
def other_centres(legal: LegalMoves, row: Cards, centre: Card, lookups: Lookups) -> WideSet:
    """Return the centre cards that could be matched, and are left once one has been."""
    is_wide = lookups.lists_matches
    centres = read_wide(legal.listed_centres) if is_wide else from_words(legal.centres, 0)
    return centres & (repeated_cards(row) | ~only(centre))
