"""Cards and their notation.

A card is the number 4 × rank + colour. Ranks 1 to 10 are the numbers, then come Wild # and
Wild DOS, so that cards sort in the order that breaks ties between moves.
"""

import re
from collections.abc import Iterable

from simulator.errors import InputError, quoted

COLOURS = "RGBY"
NO_CARD = 0
WILD_NUMBER_RANK = 11
WILD_DOS_RANK = 12
WILD_DOS = 4 * WILD_DOS_RANK
CARD_CODES = WILD_DOS + 1
CARDS = range(4, CARD_CODES)

COLOUR_WORDS = {"red": "r", "green": "g", "blue": "b", "yellow": "y"}
WILD_DOS_WORDS = re.compile(r"w(?:ild)?[\s-]*(?:dos|2)|dos")
COLOUR = "|".join([*COLOUR_WORDS, *COLOUR_WORDS.values()])
RANK = r"[0-9]{1,3}|(?:wild\s*)?#|wild"
TYPED_CARD = re.compile(
    rf"(?:(?P<dos>{WILD_DOS_WORDS.pattern})"
    rf"|(?P<colour>{COLOUR})[ -]*(?P<rank>{RANK})"
    rf"|(?P<rank_first>{RANK})[ -]*(?P<colour_last>{COLOUR}))"
    r"(?:[\s,;]+|$)"
)


def numbers_of(card: int) -> range:
    """The numbers that a card can stand for."""
    rank = card // 4
    if rank == WILD_NUMBER_RANK:
        return range(1, 11)
    return range(2, 3) if card == WILD_DOS else range(rank, rank + 1)


def colours_of(card: int) -> set[int]:
    """The colours that a card can stand for."""
    return {0, 1, 2, 3} if card == WILD_DOS else {card % 4}


def card_name(card: int) -> str:
    if card == WILD_DOS:
        return "W2"
    rank, colour = divmod(card, 4)
    return COLOURS[colour] + ("#" if rank == WILD_NUMBER_RANK else str(rank))


def parse_cards(typed: str | Iterable[str]) -> list[int]:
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


def card_from(found: re.Match[str]) -> int:
    if found["dos"]:
        return WILD_DOS
    colour = COLOURS.index((found["colour"] or found["colour_last"])[0].upper())
    rank = found["rank"] or found["rank_first"]
    if not rank.isdigit():
        return 4 * WILD_NUMBER_RANK + colour
    if not 1 <= int(rank) <= 10:
        raise not_a_card(found[0].strip(" ,;"))
    return 4 * int(rank) + colour


def not_a_card(text: str) -> InputError:
    return InputError(
        f"Cannot read a card at {quoted(text)}. Write a colour (R, G, B or Y) and a number from "
        "1 to 10, such as R7 or 'red 7'; G# for a green Wild #; W2 for Wild DOS."
    )
