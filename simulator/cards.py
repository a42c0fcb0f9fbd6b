"""Cards and their notation.

A card is a number, laid out as rank << 2 | colour. Ranks 1 to 10 are the numbers, then come Wild #,
Wild DOS and the new cards of a house rule, so that cards sort in the order that breaks ties between
moves. Only `card_of`, `rank_of` and `colour_of` know that layout, and engine/cardsets.py for whole
sets of cards.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from simulator.digests import digest
from simulator.errors import InputError, quoted

Card = int
Rank = int
Colour = int  # A position in COLOURS.


def card_of(rank: Rank, colour: Colour) -> Card:
    return rank << 2 | colour


def rank_of(card: Card) -> Rank:
    return card >> 2


def colour_of(card: Card) -> Colour:
    """Return the colour printed on a card. That of Wild DOS or a wild new card means nothing."""
    return card & 3


COLOURS = "RGBY"
COLOUR_COUNT = len(COLOURS)
NO_CARD = 0  # Its rank is 0, which no real card has.
WILD_NUMBER_RANK = 11
WILD_DOS_RANK = 12
FIRST_NEW_RANK = 13
MAX_NEW_CARDS = 12
RANKS = FIRST_NEW_RANK + MAX_NEW_CARDS  # The length of an array that is indexed by rank.
WILD_DOS = card_of(WILD_DOS_RANK, 0)
FIRST_CARD = card_of(1, 0)
CARD_CODES = 128  # The length of an array that is indexed by card. Vectors want a power of two.
BOX_CARDS = range(FIRST_CARD, WILD_DOS + 1)  # The kinds that need no house rule to describe them.

COLOUR_WORDS = {"red": "r", "green": "g", "blue": "b", "yellow": "y"}
WILD_DOS_WORDS = re.compile(r"w(?:ild)?[\s-]*(?:dos|2)|dos")
TYPED_COLOUR = "|".join([*COLOUR_WORDS, *COLOUR_WORDS.values()])
TYPED_RANK = r"[0-9]{1,3}|(?:wild[\s-]*)?#|wild(?:[\s-]*number)?"
# Wild DOS with the colour that it is to stand for. It is one card, not a Wild # and then a DOS.
COLOURED_DOS = rf"(?:{TYPED_COLOUR})[ -]*wild[ -]*(?:dos|2)|wild[ -]*(?:{TYPED_COLOUR})[ -]*dos"
GAPS = re.compile(r"[\s_-]+")  # In the name of a new card, they count for nothing.
CARD_ENDS = r"(?:[\s,;]+|$)"
TYPED_CARD = re.compile(
    rf"(?:(?P<dos>{WILD_DOS_WORDS.pattern}|{COLOURED_DOS})"
    rf"|(?P<colour>{TYPED_COLOUR})[ -]*(?P<rank>{TYPED_RANK})"
    rf"|(?P<rank_first>{TYPED_RANK})[ -]*(?P<colour_last>{TYPED_COLOUR})){CARD_ENDS}"
)


@dataclass(frozen=True)
class NewCard:
    """A kind of card that a house rule adds."""

    name: str
    copies: int  # In each colour, or in all if it is wild.
    points: int
    number: int | None = None
    wild: bool = False
    text: str | None = field(default=None, compare=False, repr=False)  # What is printed on it.

    @property
    def word(self) -> str:
        """Its name as cards are written: DiscardAll for "Discard All"."""
        return GAPS.sub("", self.name)


NewCards = Sequence[NewCard]  # In the order of their ranks.


def folded(text: str) -> str:
    """Write text in small letters, and in the Unicode form that Python's parser gives a word."""
    return unicodedata.normalize("NFKC", text.lower())


def plain_name(name: str) -> str:
    """Give a new card's name the one spelling of all the ways in which it may be typed."""
    return GAPS.sub("", folded(name)).replace("color", "colour")


def name_key(name: str) -> int:
    """Turn a new card's name, in any case or spelling, into a number for compiled code."""
    return int(digest(plain_name(name))[:12], 16)


def first_card_of(rank: Rank) -> Card:
    """Return a card that can stand for its rank wherever colour does not matter."""
    return card_of(rank, 0)


def new_card_of(card: Card, new_cards: NewCards) -> NewCard | None:
    """Return the kind of a new card, or None for a card from the box."""
    return new_cards[rank_of(card) - FIRST_NEW_RANK] if card > WILD_DOS else None


def all_cards(new_cards: NewCards) -> list[Card]:
    """List every distinct card, lowest first, whether or not the deck has a copy of it."""
    return [
        *BOX_CARDS,
        *(
            card_of(rank, colour)
            for rank, kind in enumerate(new_cards, FIRST_NEW_RANK)
            for colour in range(1 if kind.wild else COLOUR_COUNT)
        ),
    ]


def printed_number(card: Card, new_cards: NewCards) -> int | None:
    """Return the number on a card. Wild #, Wild DOS and some new cards have none."""
    if kind := new_card_of(card, new_cards):
        return kind.number
    return rank_of(card) if rank_of(card) < WILD_NUMBER_RANK else None


def printed_colour(card: Card, new_cards: NewCards) -> Colour | None:
    """Return the colour of a card, or None if it can be any."""
    kind = new_card_of(card, new_cards)
    return None if card == WILD_DOS or (kind and kind.wild) else colour_of(card)


def numbers_of(card: Card, new_cards: NewCards) -> set[int]:
    """Return the numbers that a card can stand for."""
    if rank_of(card) == WILD_NUMBER_RANK:
        return set(range(1, 11))
    number = 2 if card == WILD_DOS else printed_number(card, new_cards)
    return set() if number is None else {number}


def colours_of(card: Card, new_cards: NewCards) -> set[Colour]:
    """Return the colours that a card can stand for."""
    colour = printed_colour(card, new_cards)
    return set(range(COLOUR_COUNT)) if colour is None else {colour}


def card_name(card: Card, new_cards: NewCards) -> str:
    """Write a card in the manual's notation: R7, G#, W2, R-Skip or W-Swap."""
    colour = printed_colour(card, new_cards)
    letter = "W" if colour is None else COLOURS[colour]
    if kind := new_card_of(card, new_cards):
        return f"{letter}-{kind.word}"
    signs = {WILD_NUMBER_RANK: "#", WILD_DOS_RANK: "2"}
    return letter + signs.get(rank_of(card), str(rank_of(card)))


def parse_cards(typed: object, new_cards: NewCards = ()) -> list[Card]:
    """Read cards as people type them: "R7 b10", "red 7, wild dos", "7R G#", "R-Skip, blue skip"."""
    if not isinstance(typed, str):
        if not isinstance(typed, Iterable):
            raise InputError(f"Write cards as text, such as 'R7 B10 G# W2', not {quoted(typed)}.")
        typed = ",".join(map(str, typed))
    text, cards, at = folded(typed).strip().lstrip(",; "), [], 0
    patterns = typed_new_cards(new_cards)
    while at < len(text):
        card, at = card_at(text, at, patterns, new_cards)
        cards.append(card)
    return cards


def typed_new_cards(new_cards: NewCards) -> dict[Card, re.Pattern[str]]:
    """Make a pattern for each new card: its colour and then its name, or a wild one's name."""
    patterns = {}
    for card in all_cards(new_cards):
        if kind := new_card_of(card, new_cards):
            word = "wild" if kind.wild else list(COLOUR_WORDS)[colour_of(card)]
            colour = f"(?:(?:{word}|{word[0]})[ -]*){'?' if kind.wild else ''}"
            name = "[ -]*".join(map(re.escape, folded(kind.word)))
            patterns[card] = re.compile(colour + name + CARD_ENDS)
    return patterns


def card_at(
    text: str, at: int, patterns: dict[Card, re.Pattern[str]], new_cards: NewCards
) -> tuple[Card, int]:
    """Read the card that starts at a place in some text. Return it, and where the next starts."""
    ends = {card: it.end() for card, pattern in patterns.items() if (it := pattern.match(text, at))}
    if ends:  # "Draw Two" is not a card named Draw, and then something else.
        return max(ends.items(), key=lambda each: each[1])
    found = TYPED_CARD.match(text, at)
    if found and (card := card_from(found)):
        return card, found.end()
    raise not_a_card(found[0].strip(" ,;") if found else re.split("[,;]", text[at:])[0], new_cards)


def card_from(found: re.Match[str]) -> Card:
    """Return the card that a match of TYPED_CARD spells, or NO_CARD if its number is too high."""
    if found["dos"]:
        return WILD_DOS
    colour = COLOURS.index((found["colour"] or found["colour_last"])[0].upper())
    rank = found["rank"] or found["rank_first"]
    if not rank.isdigit():
        return card_of(WILD_NUMBER_RANK, colour)
    return card_of(int(rank), colour) if 1 <= int(rank) <= 10 else NO_CARD


def not_a_card(text: str, new_cards: NewCards) -> InputError:
    ranks = range(FIRST_NEW_RANK, FIRST_NEW_RANK + len(new_cards))
    examples = ", ".join(card_name(first_card_of(rank), new_cards) for rank in ranks)
    new = f"Write the new cards as in {examples}."
    return InputError(
        f"Cannot read a card at {quoted(text)}. Write a colour (R, G, B or Y) and a number from "
        "1 to 10, such as R7 or 'red 7'; G# for a green Wild #; W2 for Wild DOS. "
        + (new if new_cards else "A new card, such as R-Skip, needs the rules that declare it.")
    )
