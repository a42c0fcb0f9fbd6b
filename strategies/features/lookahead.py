"""Looking one match ahead: what else a hand could match after a move."""

from simulator.cards import WILD_DOS, colour_of
from simulator.compiler.intrinsics import lowest_bit, select
from simulator.compiler.jit import kernel
from simulator.engine.cardsets import RED_CARDS, left_after, paired_ranks, ranks_in, ranks_of_colour
from simulator.engine.moves import first_of, second_of
from simulator.engine.state import ALL_COLOURS, Cards, CardSet, Lookups, Move


@kernel
def bonus_reach(
    held: CardSet, twice: CardSet, centres: CardSet, lookups: Lookups
) -> tuple[CardSet, CardSet]:
    """Return the centre cards that a single could match for a bonus, and those a double could."""
    singles = doubles = 0
    # The four bits below the lowest card stand for the four colours of a Wild DOS.
    colours = select(centres >> WILD_DOS, ALL_COLOURS, centres)
    while True:
        colour = colour_of(lowest_bit(colours))
        colours &= ~((RED_CARDS | 1) << colour)
        own = RED_CARDS << colour | 1 << WILD_DOS
        ranks, twins = ranks_of_colour(held, colour), ranks_of_colour(twice, colour)
        singles |= own & lookups.reach_by[ranks].single
        doubles |= own & (lookups.reach_by[ranks].double | lookups.twin_reach[twins])
        if not colours:
            return select(lookups.single_bonus, singles, 0), select(
                lookups.double_bonus, doubles, 0
            )


@kernel
def best_next_shed(move: Move, hand: Cards, centres: CardSet, lookups: Lookups) -> int:
    """Return the most that a match on one of `centres` could shed after `move`, by look-ups."""
    held, twice = left_after(hand, first_of(move), second_of(move))
    reach = lookups.reach_by[ranks_in(held)]
    doubles = reach.double | lookups.twin_reach[paired_ranks(held, twice)]
    bonus_singles, bonus_doubles = bonus_reach(held, twice, centres, lookups)
    one, two, three = reach.single | doubles, doubles | bonus_singles, bonus_doubles
    return (centres & one != 0) + (centres & two != 0) + (centres & three != 0)
