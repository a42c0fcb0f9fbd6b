"""The cards of a rule set, and how to get them from the box."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from reports.sheet.passages import Part, Passage
from reports.wording import counted, prose_list
from reports.words.additions import WILD_NAMES
from reports.words.options import cards
from simulator.cards import (
    BOX_CARDS,
    COLOUR_WORDS,
    WILD_DOS,
    Card,
    all_cards,
    colour_of,
    new_card_of,
    printed_colour,
    printed_number,
)
from simulator.rules.deck import copies_of, deck_of, points_of
from simulator.rules.options import Rules

ITS_NUMBER = "its number"
MAKING = "To make a card, write on a spare one with the same back, such as one from another box."


class CardRow(NamedTuple):
    """A row of the table of cards."""

    name: str
    each_colour: str
    in_all: str
    points: str


def card_rows(rules: Rules) -> list[CardRow]:
    """List the deck. Numbers of which there are equally many share a row."""
    return [
        CardRow(
            name=kinds_name(kinds, rules),
            each_colour=str(copies) if is_coloured(kinds[0], rules) else "–",
            in_all=f"{total(kinds, copies, rules):,}",
            points=ITS_NUMBER if is_plain(kinds[0]) else f"{points_of(kinds[0], rules):,}",
        )
        for kinds, copies in grouped(rules, lambda kind: copies_of(kind, rules))
    ]


def preparing(rules: Rules) -> Part:
    """Say how to turn the cards in the box into this deck."""
    box = Rules(decks=rules.decks)

    def added(kind: Card) -> int:
        return copies_of(kind, rules) - (copies_of(kind, box) if kind in BOX_CARDS else 0)

    to_take = [*colours_left_out(rules), *lots(rules, lambda kind: max(0, -added(kind)))]
    to_make = list(lots(rules, lambda kind: max(0, added(kind))))
    passages = [
        Passage("", [boxes_needed(rules), *score_pad(rules)]),
        Passage("Take out", to_take, is_list=True),
        Passage("Make", to_make, is_list=True),
        Passage("", [MAKING] if to_make else []),
        Passage(
            "", [f"The deck then has {cards(len(deck_of(rules)))}."] if to_take + to_make else []
        ),
    ]
    return Part("What you need", [each for each in passages if each.sentences], has_deck=True)


def boxes_needed(rules: Rules) -> str:
    size = len(deck_of(Rules(decks=rules.decks)))
    return f"The {size} cards from {counted(rules.decks, 'box', 'boxes')} of DOS."


def score_pad(rules: Rules) -> list[str]:
    return [] if rules.single_round else ["Pencil and paper, for the scores."]


def colours_in_deck(rules: Rules) -> list[str]:
    return list(COLOUR_WORDS)[: rules.colours]


def colours_left_out(rules: Rules) -> Iterator[str]:
    if colours := list(COLOUR_WORDS)[rules.colours :]:
        yield f"Every {prose_list(colours)} card."


def lots(rules: Rules, count: Callable[[Card], int]) -> Iterator[str]:
    """Describe some cards to take out or to make, given how many of each kind in one colour."""
    for kinds, copies in grouped(rules, count):
        colours = colours_in_deck(rules)
        each = f"{copies} of each number" if len(kinds) > 1 else str(copies)
        spread = f": {each} in {'each of ' if len(colours) > 1 else ''}{prose_list(colours)}"
        if not is_coloured(kinds[0], rules):
            spread = "" if kinds == [WILD_DOS] else ", wild in colour"
        yield f"{cards_called(kinds, total(kinds, copies, rules), rules)}{spread}."


def cards_called(kinds: list[Card], count: int, rules: Rules) -> str:
    """Name some cards with their count: "8 cards numbered 2", "4 Wild # cards"."""
    if is_plain(kinds[0]):
        return f"{counted(count, 'card')} numbered {kinds_name(kinds, rules)}"
    new = new_card_of(kinds[0], rules.cards)
    number = "" if not new or new.number is None else f" numbered {new.number}"
    return counted(count, f"{kinds_name(kinds, rules)} card") + number


def grouped(rules: Rules, count: Callable[[Card], int]) -> list[tuple[list[Card], int]]:
    """Count each kind of card, known by its red one. Numbers with equal counts go together."""
    groups: dict[tuple[Card | None, int], list[Card]] = {}
    for kind in all_cards(rules.cards):
        if colour_of(kind) == 0 and count(kind):
            groups.setdefault((None if is_plain(kind) else kind, count(kind)), []).append(kind)
    return [(kinds, copies) for (_, copies), kinds in groups.items()]


def kinds_name(kinds: list[Card], rules: Rules) -> str:
    if is_plain(kinds[0]):
        return prose_list(printed_number(kind, ()) for kind in kinds)
    if new := new_card_of(kinds[0], rules.cards):
        return new.name
    return WILD_NAMES["W2" if kinds[0] == WILD_DOS else "#"]


def total(kinds: list[Card], copies: int, rules: Rules) -> int:
    return len(kinds) * copies * (rules.colours if is_coloured(kinds[0], rules) else 1)


def is_plain(card: Card) -> bool:
    """Say whether a card is one of the numbers 1 to 10, and neither a wild nor a new card."""
    return card in BOX_CARDS and printed_number(card, ()) is not None


def is_coloured(card: Card, rules: Rules) -> bool:
    return printed_colour(card, rules.cards) is not None
