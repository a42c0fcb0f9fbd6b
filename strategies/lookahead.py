"""What else a hand could match this turn."""

from simulator.cards import NO_CARD
from simulator.engine.cardsets import (
    add,
    cards_of_colour,
    left_after,
    paired_ranks,
    ranks_in,
    ranks_of_colour,
    take,
)
from simulator.engine.jit import kernel
from simulator.engine.machine import lowest_card
from simulator.engine.moves import (
    PASS,
    cards_shed,
    centre_of,
    first_cards,
    first_of,
    pack,
    second_cards,
    second_of,
    within_reach,
)
from simulator.engine.state import MAX_DEPTH, Cards, Lookups, Offer

# Sets of matches multiply with long rows and big hands, so the search stops after this many steps.
SEARCH_STEPS = 400


@kernel
def still_matchable(move: int, hand: Cards, row: Cards, rules: Lookups) -> int:
    """The centre cards that could be matched after a match."""
    held, twice = left_after(hand, first_of(move), second_of(move))
    centres = row.held & (row.twice | ~(1 << centre_of(move)))
    return centres & within_reach(held, twice, rules)


@kernel
def best_next_shed(move: int, hand: Cards, centres: int, rules: Lookups) -> int:
    """The most that one more match sheds, on centre cards that are known to be matchable."""
    held, twice = left_after(hand, first_of(move), second_of(move))
    doubles = rules.double_reach[ranks_in(held)] | rules.twin_reach[paired_ranks(held, twice)]
    colour_singles = colour_doubles = 0
    for colour in range(4):
        ranks, twins = ranks_of_colour(held, colour), ranks_of_colour(twice, colour)
        own = cards_of_colour(colour)
        colour_singles |= own & rules.single_reach[ranks]
        colour_doubles |= own & (rules.double_reach[ranks] | rules.twin_reach[twins])
    colour_singles *= rules.bonus_colours[NO_CARD] != 0
    colour_doubles *= rules.bonus_colours[4] != 0
    return 1 + (centres & (doubles | colour_singles) != 0) + (centres & colour_doubles != 0)


@kernel
def match_after(move: int, hand: Cards, row: Cards, rules: Lookups) -> int:
    """The lowest legal match above `move`, or PASS."""
    lowest = centre_of(move)
    centres = (row.held & within_reach(hand.held, hand.twice, rules)) >> lowest << lowest
    while centres:
        centre = lowest_card(centres)
        centres &= centres - 1
        firsts = first_cards(hand, centre, rules) & -1 << first_of(move) * (centre == lowest)
        while firsts:
            first = lowest_card(firsts)
            firsts &= firsts - 1
            seconds = second_cards(hand, centre, first, rules)
            if centre == lowest and first == first_of(move):
                seconds &= -2 << second_of(move)
            if seconds:
                return pack(centre, first, lowest_card(seconds))
    return PASS


@kernel
def try_match(move: int, hand: Cards, row: Cards, rules: Lookups) -> None:
    take(row, centre_of(move), rules)
    take(hand, first_of(move), rules)
    take(hand, second_of(move), rules)


@kernel
def undo_match(move: int, hand: Cards, row: Cards, rules: Lookups) -> None:
    add(row, centre_of(move), rules)
    add(hand, first_of(move), rules)
    if second_of(move) != NO_CARD:
        add(hand, second_of(move), rules)


@kernel
def best_set_shed(
    move: int, hand: Cards, row: Cards, rules: Lookups, offer: Offer, matches: int
) -> int:
    """The most shed by up to `matches` matches that begin with `move`, searched depth first.

    The later matches are tried in the order of their centre cards, so that no set is met twice.
    The hand and the row are changed on the way, and put back.
    """
    depth = shed = best = steps = 0
    deepest = min(matches, MAX_DEPTH)
    while True:
        if move != PASS and steps < SEARCH_STEPS:
            try_match(move, hand, row, rules)
            offer.path[depth] = move
            shed += cards_shed(move, rules)
            best, depth, steps = max(best, shed), depth + 1, steps + 1
            floor = pack(centre_of(move), NO_CARD, NO_CARD) * (depth > 1)
        else:
            depth -= 1
            floor = offer.path[depth]
            undo_match(floor, hand, row, rules)
            shed -= cards_shed(floor, rules)
            if depth == 0:
                return best
        move = match_after(floor, hand, row, rules) if depth < deepest else PASS
