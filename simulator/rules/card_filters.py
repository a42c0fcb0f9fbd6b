"""An effect's `cards`: a list of numbers, colours, cards and kinds of card, any of which count."""

from contextlib import suppress

from simulator.cards import (
    COLOUR_WORDS,
    WILD_NUMBER_RANK,
    Card,
    NewCards,
    all_cards,
    card_name,
    new_card_of,
    parse_cards,
    printed_colour,
    printed_number,
    rank_of,
)
from simulator.config.settings import split_commas, unquote
from simulator.config.values import as_list, plain_key
from simulator.errors import InputError, quoted
from simulator.names import did_you_mean
from simulator.rules.new_cards import NUMBER

CardFilter = tuple[int | str, ...]
WILD_NUMBER_WORDS = ("#", "wild_#", "wild#", "wild_number")


def read_filter(given: object, new_cards: NewCards | None) -> CardFilter:
    """Read a list of cards, or one. If `new_cards` are known, check and spell each item."""
    if isinstance(given, str):
        given = [unquote(part) for part in split_commas(given.strip().strip("[]"))]
    if not as_list(given):
        raise InputError("cards is empty. List some, or remove it so that every card counts.")
    if new_cards is None:
        return tuple(map(str, as_list(given)))
    return tuple(dict.fromkeys(read_item(item, new_cards) for item in as_list(given)))


def read_item(item: object, new_cards: NewCards) -> int | str:
    if (number := NUMBER.convert(item)) is not None:
        return number
    names = [kind.name for kind in new_cards]
    words = {plain_key(word): word for word in [*COLOUR_WORDS, *names]}
    words |= {letter: word for word, letter in COLOUR_WORDS.items()}
    words |= dict.fromkeys(WILD_NUMBER_WORDS, "#")
    if plain_key(str(item)) in words:
        return words[plain_key(str(item))]
    with suppress(ValueError):  # It is no card, or several.
        (card,) = parse_cards(str(item), new_cards)
        kind = new_card_of(card, new_cards)
        return kind.name if kind and kind.wild else card_name(card, new_cards)
    question = did_you_mean(str(item), names)
    raise InputError(
        f"{quoted(item)} is not a card of these rules. With commas between them, list numbers "
        '(7), colours ("red"), cards ("R7"), "#", "W2", or names that are declared under '
        f"[[cards]] ({', '.join(names) or 'there are none'}). {question}".rstrip()
    )


def cards_passing(card_filter: CardFilter | None, new_cards: NewCards) -> list[Card]:
    """List the cards that a filter lets through. With no filter, that is all of them."""
    return [
        card
        for card in all_cards(new_cards)
        if card_filter is None or items_naming(card, new_cards) & set(card_filter)
    ]


def items_naming(card: Card, new_cards: NewCards) -> set[int | str | None]:
    """Return every item of a filter that would include a card."""
    kind, colour = new_card_of(card, new_cards), printed_colour(card, new_cards)
    return {
        card_name(card, new_cards),
        printed_number(card, new_cards),
        None if colour is None else list(COLOUR_WORDS)[colour],
        kind.name if kind else None,
        "#" if rank_of(card) == WILD_NUMBER_RANK else None,
    }
