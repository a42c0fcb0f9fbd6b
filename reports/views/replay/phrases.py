"""Phrases in which cards are told apart from words, so that each view can show them its own way."""

from collections.abc import Iterable

COLOUR_NAMES = {"R": "red", "G": "green", "B": "blue", "Y": "yellow", "W": "wild"}


class CardName(str):
    """A card's notation, told apart from the words around it: a player may be called R7."""

    @property
    def in_words(self) -> str:
        if self == "W2":
            return "Wild DOS"
        return f"{COLOUR_NAMES[self[0]]} {self[1:].removeprefix('-').replace('#', 'Wild #')}"


Phrase = list[str]  # words and CardNames, to be run together


def interleaved(phrases: Iterable[Phrase], separator: str) -> Phrase:
    return [part for phrase in phrases for part in (separator, *phrase)][1:]


def card_list(cards: Iterable[str], separator: str) -> Phrase:
    return interleaved(([CardName(card)] for card in cards), separator)


def in_words(phrase: Phrase) -> str:
    return "".join(part.in_words if isinstance(part, CardName) else part for part in phrase)
