"""Looking one match ahead: what else a hand could match after a move."""

from simulator.cards import WILD_DOS, Card, card_of, colour_of, rank_of
from simulator.compiler.intrinsics import all_but_lowest, copy_record, lowest_bit, select
from simulator.compiler.jit import cold_kernel, kernel
from simulator.compiler.wide import from_words, read_wide, words_of
from simulator.engine.cardsets import (
    RED_CARDS,
    distinct_cards,
    left_after,
    paired_ranks,
    ranks_in,
    ranks_of_colour,
)
from simulator.engine.listing import fold_matches_on
from simulator.engine.moves import cards_shed, first_of, second_of, take_cards
from simulator.engine.state import ALL_COLOURS, Cards, CardSet, Lookups, Move, PlayerState, WideSet
from strategies.features.candidate import CandidateMove
from strategies.memory import as_memory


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
def best_shed_by_rank(at: CandidateMove, centres: CardSet) -> int:
    """Return the most that a match on one of `centres` could shed after the move, by rank."""
    move, hand, lookups = at.move, at.me.hand, at.lookups
    held, twice = left_after(hand, first_of(move), second_of(move))
    reach = lookups.reach_by[ranks_in(held)]
    doubles = reach.double | lookups.twin_reach[paired_ranks(held, twice)]
    bonus_singles, bonus_doubles = bonus_reach(held, twice, centres, lookups)
    one, two, three = reach.single | doubles, doubles | bonus_singles, bonus_doubles
    return (centres & one != 0) + (centres & two != 0) + (centres & three != 0)


@kernel
def hand_after(move: Move, me: PlayerState, lookups: Lookups) -> Cards:
    """Return a scratch copy of the hand, without a move's cards."""
    hand = as_memory(me.memory).plan.hand
    copy_record(hand, me.hand)
    take_cards(move, hand, lookups)
    return hand


@kernel
def most_shed(lookups: Lookups, most: int, move: Move) -> int:
    return max(most, cards_shed(move, lookups))


@cold_kernel
def best_shed_by_card(at: CandidateMove, centres: WideSet) -> int:
    """Do as `best_shed_by_rank` does, under any rules, by trying every match."""
    lookups, hand, most = at.lookups, hand_after(at.move, at.me, at.lookups), 0
    # A large hand has thousands of matches, and soon finds one that cannot be bettered.
    while centres and most < 2 + lookups.has_triples + lookups.double_bonus:
        centre, centres = lowest_bit(centres), all_but_lowest(centres)
        most = fold_matches_on(most_shed, lookups, most, centre, hand, lookups)
    return most


@kernel
def ranks_above(cards: WideSet, card: Card) -> WideSet:
    return cards & from_words(-1, -1) << card_of(rank_of(card) + 1, 0)


@kernel
def reach_by_card(held: WideSet, lookups: Lookups) -> WideSet:
    """Return the centre cards that a hand could match with cards of different ranks."""
    reach = from_words(lookups.reach_by[ranks_in(words_of(held)[0])].double, 0)
    while held:
        first, held = lowest_bit(held), all_but_lowest(held)
        reach |= read_wide(lookups.single_reach[first])
        seconds = ranks_above(held, first)
        while not lookups.has_simple_doubles and seconds:  # Or they were all looked up.
            second = lowest_bit(seconds)
            reach |= read_wide(lookups.double_reach[rank_of(first), rank_of(second)])
            thirds = seconds = ranks_above(seconds, second)
            while lookups.has_triples and thirds:
                third = lowest_bit(thirds)
                ranks = rank_of(first), rank_of(second), rank_of(third)
                reach |= read_wide(lookups.triple_reach[ranks])
                thirds = ranks_above(thirds, third)
    return reach


@cold_kernel
def reach_lost_by_card(move: Move, me: PlayerState, lookups: Lookups) -> float:
    kept = distinct_cards(hand_after(move, me, lookups))
    lost, copies = (
        reach_by_card(distinct_cards(me.hand), lookups) & ~reach_by_card(kept, lookups),
        0,
    )
    while lost:
        copies += lookups.copies[lowest_bit(lost)]
        lost = all_but_lowest(lost)
    return copies / lookups.deck_size


@kernel
def reach_lost(at: CandidateMove) -> float:
    """Return the share of the deck that the hand could match before the move, but not after."""
    if not (at.is_plain or at.lookups.goes_by_rank):
        return reach_lost_by_card(at.move, at.me, at.lookups)
    hand, coverage = at.me.hand, at.lookups.coverage
    kept, _ = left_after(hand, first_of(at.move), second_of(at.move))
    return coverage[ranks_in(hand.held)] - coverage[ranks_in(kept)]
