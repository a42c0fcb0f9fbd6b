"""What else a hand could match this turn."""

from simulator.cards import WILD_DOS
from simulator.compiler.intrinsics import lowest_card, select
from simulator.compiler.jit import kernel
from simulator.engine.cardsets import (
    EVERY_RANK,
    left_after,
    paired_ranks,
    ranks_in,
    ranks_of_colour,
)
from simulator.engine.moves import first_of, second_of
from simulator.engine.state import ALL_COLOURS, Cards, Lookups


@kernel
def colour_reach(held: int, twice: int, centres: int, rules: Lookups) -> tuple[int, int]:
    """The centre cards that a single can match in colour, and those that a double can."""
    singles = doubles = 0
    # The four bits below the lowest card stand for the four colours of a Wild DOS.
    colours = select(centres >> WILD_DOS, ALL_COLOURS, centres)
    while True:
        colour = lowest_card(colours) & 3
        colours &= ~((EVERY_RANK | 1) << colour)
        own = EVERY_RANK << colour | 1 << WILD_DOS
        ranks, twins = ranks_of_colour(held, colour), ranks_of_colour(twice, colour)
        singles |= own & rules.reach_by[ranks].single
        doubles |= own & (rules.reach_by[ranks].double | rules.twin_reach[twins])
        if not colours:
            return singles * rules.single_bonus, doubles * rules.double_bonus


@kernel
def best_next_shed(move: int, hand: Cards, centres: int, rules: Lookups) -> int:
    """The most that a match on one of `centres` could shed after `move`, by look-ups alone."""
    held, twice = left_after(hand, first_of(move), second_of(move))
    singles = rules.reach_by[ranks_in(held)].single
    doubles = rules.reach_by[ranks_in(held)].double | rules.twin_reach[paired_ranks(held, twice)]
    colour_singles, colour_doubles = colour_reach(held, twice, centres, rules)
    one, two, three = singles | doubles, doubles | colour_singles, colour_doubles
    return (centres & one != 0) + (centres & two != 0) + (centres & three != 0)
