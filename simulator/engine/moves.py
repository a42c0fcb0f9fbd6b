"""Moves, and listing the legal ones.

A move is three bytes: the centre card, the lower card played and the higher. A single has NO_CARD
for the higher, a lay has it for the centre card too, and passing has it for all three. So the
numerical order of moves is the order that breaks ties.
"""

from simulator.cards import NO_CARD
from simulator.engine.cardsets import paired_ranks, ranks_in
from simulator.engine.jit import kernel
from simulator.engine.machine import lowest_card
from simulator.engine.state import Cards, Lookups, Offer

PASS = 0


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
def earns_bonus(move: int, rules: Lookups) -> bool:
    shared = rules.colours_of[centre_of(move)] & rules.colours_of[first_of(move)]
    return shared & rules.bonus_colours[second_of(move)] != 0


@kernel
def cards_shed(move: int, rules: Lookups) -> int:
    """The cards played or laid, plus one for a bonus."""
    return (move != PASS) + (second_of(move) != NO_CARD) + earns_bonus(move, rules)


@kernel
def within_reach(held: int, twice: int, rules: Lookups) -> int:
    """The centre cards that a hand can match. Half of all decisions end with this look-up."""
    return rules.reach[ranks_in(held)] | rules.twin_reach[paired_ranks(held, twice)]


@kernel
def first_cards(hand: Cards, centre: int, rules: Lookups) -> int:
    """The cards that may begin a match on a centre card."""
    ranks, openers = ranks_in(hand.held), rules.openers[centre >> 2]
    return hand.held & (openers[0, ranks & 63] | openers[1, ranks >> 6])


@kernel
def second_cards(hand: Cards, centre: int, first: int, rules: Lookups) -> int:
    """The cards that complete a match, with NO_CARD among them if `first` is a single."""
    others = hand.held & (hand.twice | ~(1 << first))
    return rules.partners[centre >> 2, first] & (others | 1 << NO_CARD)


@kernel
def list_matches(offer: Offer, hand: Cards, centres: int, rules: Lookups) -> None:
    count = 0
    while centres:
        centre = lowest_card(centres)
        centres &= centres - 1
        firsts = first_cards(hand, centre, rules)
        while firsts:
            first = lowest_card(firsts)
            firsts &= firsts - 1
            seconds = second_cards(hand, centre, first, rules)
            while seconds:
                offer.moves[count] = pack(centre, first, lowest_card(seconds))
                seconds &= seconds - 1
                count += 1
    offer.count = count


@kernel
def list_lays(offer: Offer, hand: Cards) -> None:
    count, cards = 0, hand.held
    while cards:
        offer.moves[count] = pack(NO_CARD, lowest_card(cards), NO_CARD)
        cards &= cards - 1
        count += 1
    offer.count = count
