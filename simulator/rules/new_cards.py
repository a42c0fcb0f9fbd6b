"""Reading the [[cards]] of a house rule."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from simulator.cards import COLOUR_WORDS, MAX_NEW_CARDS, TYPED_CARD, NewCard, NewCards, plain_name
from simulator.config.toml_files import TomlTable
from simulator.config.values import Flag, IntRange, Name, composed
from simulator.errors import InputError, quoted
from simulator.rules.entries import check_keys, field_of, merged, required, types_and_meanings

MAX_NAME_LENGTH = 30
MOST_COPIES, MOST_WILD_COPIES = 10, 48  # As for the cards in the box.
USUAL_COPIES, USUAL_POINTS = 2, 20
TAKEN_NAMES = {*COLOUR_WORDS, *COLOUR_WORDS.values(), "w", "wild"}


def has_only_letters(text: str) -> bool:
    """Say whether text is all letters, digits and marks, such as the vowel signs of Hindi."""
    return all(unicodedata.category(each)[0] in "LMN" for each in text)


@dataclass(frozen=True)
class CardName:
    """A name that, without its spaces, can also end a strategy's word, as in played_Skip."""

    allowed = (
        f"up to {MAX_NAME_LENGTH} letters, digits and spaces, starting with a letter, such as "
        "Skip or Draw Two (with no apostrophe or other such sign)"
    )

    def convert(self, value: object) -> str | None:
        name = composed(" ".join(value.split())) if isinstance(value, str) else ""
        word = re.sub("(?<=.)[ -](?=.)", "", name)
        is_word = has_only_letters(word) and word.isidentifier()
        return name if is_word and len(name) <= MAX_NAME_LENGTH else None


NAME, COPIES, POINTS = CardName(), IntRange(0, MOST_WILD_COPIES), IntRange(0, 1_000)
NUMBER, WILD, TEXT = IntRange(0, 20), Flag(), Name(140)
CARD_TYPES, CARD_MEANINGS = types_and_meanings(
    name=(NAME, "what the card is called"),
    copies=(COPIES, "copies per colour, or in all for a wild one"),
    points=(POINTS, "what it scores if it is left in a hand"),
    number=(NUMBER, "the number that it matches as; without one, it matches by colour or by name"),
    wild=(WILD, "it can be any one colour, as Wild DOS can"),
    text=(TEXT, "the words to print on it, in place of dossim's; they change no rule"),
)


def is_card_name(name: str) -> bool:
    """Say whether a new card could have this name."""
    is_taken = plain_name(name) in TAKEN_NAMES or TYPED_CARD.fullmatch(plain_name(name))
    return NAME.convert(name) == name and not is_taken


def read_cards(entries: Iterable[TomlTable], earlier: NewCards = ()) -> tuple[NewCard, ...]:
    """Read some new cards, and add them to those of the rules being extended."""
    return merged(earlier, entries, lambda entry, _: read_card(entry), MAX_NEW_CARDS, "new card")


def read_card(entry: TomlTable) -> NewCard:
    check_keys(entry, "a card", CARD_MEANINGS)
    name = required(entry, "name", NAME, "card")
    if not is_card_name(name):
        raise InputError(
            f"{quoted(name)} already means a colour or a card. Choose another name.",
            entry.where("name"),
        )
    number, wild = field_of(entry, "number", NUMBER), bool(field_of(entry, "wild", WILD))
    copies = field_of(entry, "copies", COPIES if wild else IntRange(0, MOST_COPIES))
    points = field_of(entry, "points", POINTS)
    if points is None:
        points = USUAL_POINTS if number is None else number
    text = field_of(entry, "text", TEXT)
    return NewCard(name, USUAL_COPIES if copies is None else copies, points, number, wild, text)
