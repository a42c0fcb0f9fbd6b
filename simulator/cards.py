"""Cards and their notation.

A card is a number, laid out as rank << 2 | colour. Ranks 1 to 10 are the numbers, then come Wild #
and Wild DOS, so that cards sort in the order that breaks ties between moves. Only `card_of`,
`rank_of` and `colour_of` know that layout, and engine/cardsets.py for whole sets of cards.
"""

import re
from collections.abc import Iterable

from simulator.errors import InputError, quoted

Card = int
Rank = int
Colour = int  # A position in COLOURS.


def card_of(rank: Rank, colour: Colour) -> Card:
    return rank << 2 | colour


def rank_of(card: Card) -> Rank:
    return card >> 2


def colour_of(card: Card) -> Colour:
    """Return the colour printed on a card. That of Wild DOS means nothing."""
    return card & 3


COLOURS = "RGBY"
COLOUR_COUNT = len(COLOURS)
NO_CARD = 0  # Its rank is 0, which no real card has.
WILD_NUMBER_RANK = 11
WILD_DOS_RANK = 12
RANKS = WILD_DOS_RANK + 1  # The length of an array that is indexed by rank.
WILD_DOS = card_of(WILD_DOS_RANK, 0)
FIRST_CARD = card_of(1, 0)
CARD_CODES = WILD_DOS + 1  # The length of an array that is indexed by card.
CARDS = range(FIRST_CARD, CARD_CODES)

COLOUR_WORDS = {"red": "r", "green": "g", "blue": "b", "yellow": "y"}
WILD_DOS_WORDS = re.compile(r"w(?:ild)?[\s-]*(?:dos|2)|dos")
TYPED_COLOUR = "|".join([*COLOUR_WORDS, *COLOUR_WORDS.values()])
TYPED_RANK = r"[0-9]{1,3}|(?:wild[\s-]*)?#|wild(?:[\s-]*number)?"
# Wild DOS with the colour that it is to stand for. It is one card, not a Wild # and then a DOS.
COLOURED_DOS = rf"(?:{TYPED_COLOUR})[ -]*wild[ -]*(?:dos|2)|wild[ -]*(?:{TYPED_COLOUR})[ -]*dos"
TYPED_CARD = re.compile(
    rf"(?:(?P<dos>{WILD_DOS_WORDS.pattern}|{COLOURED_DOS})"
    rf"|(?P<colour>{TYPED_COLOUR})[ -]*(?P<rank>{TYPED_RANK})"
    rf"|(?P<rank_first>{TYPED_RANK})[ -]*(?P<colour_last>{TYPED_COLOUR}))"
    r"(?:[\s,;]+|$)"
)


def first_card_of(rank: Rank) -> Card:
    """Return a card that can stand for its rank wherever colour does not matter."""
    return card_of(rank, 0)


def numbers_of(card: Card) -> range:
    """Return the numbers that a card can stand for."""
    rank = rank_of(card)
    if rank == WILD_NUMBER_RANK:
        return range(1, 11)
    return range(2, 3) if card == WILD_DOS else range(rank, rank + 1)


def colours_of(card: Card) -> set[Colour]:
    """Return the colours that a card can stand for."""
    return set(range(COLOUR_COUNT)) if card == WILD_DOS else {colour_of(card)}


def card_name(card: Card) -> str:
    """Write a card in the manual's notation: R7, G# or W2."""
    if card == WILD_DOS:
        return "W2"
    rank = rank_of(card)
    return COLOURS[colour_of(card)] + ("#" if rank == WILD_NUMBER_RANK else str(rank))


def parse_cards(typed: object) -> list[Card]:
    """Read cards as people type them: "R7 b10", "red 7, wild dos", "7R G#"."""
    if not isinstance(typed, str):
        if not isinstance(typed, Iterable):
            raise InputError(f"Write cards as text, such as 'R7 B10 G# W2', not {quoted(typed)}.")
        typed = ",".join(map(str, typed))
    text, cards, at = typed.lower().strip().lstrip(",; "), [], 0
    while at < len(text):
        found = TYPED_CARD.match(text, at)
        if not found:
            raise not_a_card(re.split(r"[,;]", text[at:])[0])
        cards.append(card_from(found))
        at = found.end()
    return cards


def card_from(found: re.Match[str]) -> Card:
    """Return the card that a match of TYPED_CARD spells."""
    if found["dos"]:
        return WILD_DOS
    colour = COLOURS.index((found["colour"] or found["colour_last"])[0].upper())
    rank = found["rank"] or found["rank_first"]
    if not rank.isdigit():
        return card_of(WILD_NUMBER_RANK, colour)
    if not 1 <= int(rank) <= 10:
        raise not_a_card(found[0].strip(" ,;"))
    return card_of(int(rank), colour)


def not_a_card(text: str) -> InputError:
    return InputError(
        f"Cannot read a card at {quoted(text)}. Write a colour (R, G, B or Y) and a number from "
        "1 to 10, such as R7 or 'red 7'; G# for a green Wild #; W2 for Wild DOS."
    )
