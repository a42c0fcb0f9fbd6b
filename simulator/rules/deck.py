"""The deck that a rule set gives, and what its cards score."""

from simulator.cards import (
    WILD_DOS,
    WILD_NUMBER_RANK,
    Card,
    Rank,
    all_cards,
    colour_of,
    new_card_of,
    rank_of,
)
from simulator.rules.options import Rules


def copies_of(card: Card, rules: Rules) -> int:
    """Count the copies of one card in the deck. A wild is laid out as red, so it is always in."""
    if kind := new_card_of(card, rules.cards):
        each = kind.copies
    elif card == WILD_DOS:
        each = rules.wild_dos_copies
    elif rank_of(card) == WILD_NUMBER_RANK:
        each = rules.wild_number_copies
    else:
        each = rules.number_copies[rank_of(card) - 1]
    return rules.decks * each if colour_of(card) < rules.colours else 0


def points_of(card: Card, rules: Rules) -> int:
    """Return what a card scores if it is left in a hand."""
    if kind := new_card_of(card, rules.cards):
        return kind.points
    if card == WILD_DOS:
        return rules.wild_dos_points
    return rules.wild_number_points if rank_of(card) == WILD_NUMBER_RANK else rank_of(card)


def deck_of(rules: Rules) -> list[Card]:
    """List every card in the deck, lowest first."""
    return [card for card in all_cards(rules.cards) for _ in range(copies_of(card, rules))]


def ranks_in_deck(rules: Rules) -> list[Rank]:
    return sorted({rank_of(card) for card in deck_of(rules)})
