"""What a large card says, and the pages of such cards to print. cards.html draws them."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count

from reports.sheet.cards import (
    added,
    answers_in_play,
    boxes_needed,
    effects_in_play,
    is_plain,
    kinds_name,
    lots,
    taking_out,
)
from reports.sheet.page import edition
from reports.views.html import document, read_assets
from reports.wording import audience_phrase
from reports.words.additions import action_clause, answer_clause, card_matching
from reports.words.options import cards, points
from simulator.cards import (
    WILD_DOS,
    Card,
    NewCard,
    NewCards,
    all_cards,
    card_name,
    new_card_of,
    numbers_of,
    rank_of,
)
from simulator.rules.deck import copies_of, deck_of, points_of
from simulator.rules.effects import cards_passing
from simulator.rules.options import Rules
from simulator.rules.terms import MATCH_KINDS

Paragraph = tuple[str, str]  # Any words in bold that open it, and the rest.

PER_PAGE = 9
NUMBER_WORDS = ("One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")
SEE_THE_SHEET = ("", "See the rule sheet for all that it does.")

# The room that cards.css gives to words. No script can measure them, so widths are estimated, and
# generously: in units of which a small letter takes 3, a capital 4, and a W or any other script 6.
NAME_WIDTH = 50  # Of a name in large type.
USUAL_WIDTH, USUAL_LINES = 98, 9
DENSE_WIDTH, DENSE_LINES = 124, 11


@dataclass(frozen=True)
class Face:
    """All that is written on a large card, besides its colour."""

    name: str
    mark: str  # In the middle and the corners: its number, or else its initials.
    initials: str  # Under the number of a new card, which would otherwise pass for a plain one.
    points: str
    rule: list[Paragraph]
    edition: str

    @property
    def has_long_name(self) -> bool:
        return lines_taken(self.name, NAME_WIDTH) > 1

    @property
    def is_dense(self) -> bool:
        return height_of(self.rule, USUAL_WIDTH) > USUAL_LINES


def face_of(card: Card, rules: Rules) -> Face:
    """Write a card's face. A rule that is too long for it ends by pointing to the rule sheet."""
    kind, numbers = new_card_of(card, rules.cards), numbers_of(card, rules.cards)
    initials = initials_of(rules.cards)[kind.name] if kind else ""
    mark = str(min(numbers)) if len(numbers) == 1 else initials or "#"
    rule = [("", kind.text)] if kind and kind.text else list(rule_of(card, rules))
    while height_of(rule, DENSE_WIDTH) > DENSE_LINES:
        rule = [*[each for each in rule if each != SEE_THE_SHEET][:-1], SEE_THE_SHEET]
    return Face(
        name=NUMBER_WORDS[rank_of(card) - 1] if is_plain(card) else kinds_name([card], rules),
        mark=mark,
        initials=initials if numbers else "",
        points=points(points_of(card, rules)),
        rule=rule,
        edition=edition(rules) if rules != Rules() else "",
    )


def rule_of(card: Card, rules: Rules) -> Iterator[Paragraph]:
    """Say what the effects and answers that name a card do, and then how it matches."""
    for effect in effects_in_play(rules):
        if (
            effect.cards
            and effect.do != "count"
            and card in cards_passing(effect.cards, rules.cards)
        ):
            lead = effect.trigger.use + MATCH_KINDS[effect.match].phrase
            yield lead, f"{action_clause(effect, rules.cards)}."
    for answer in answers_in_play(rules):
        if card in cards_passing(answer.with_, rules.cards):
            yield "Answer", f"{answer_clause(answer, rules, 'this card')}."
    if kind := new_card_of(card, rules.cards):
        yield "", card_matching(kind)
    elif card == WILD_DOS:
        yield "", "It is a 2, in any one colour."
    elif not is_plain(card):
        yield "", "It is any number from 1 to 10, in its own colour."


def initials_of(new_cards: NewCards) -> dict[str, str]:
    """Give each new card a short sign of its own, by its name: Sk for Skip, DT for Draw Two."""
    signs: dict[str, str] = {}
    for card in new_cards:
        taken = {each.lower() for each in signs.values()}
        signs[card.name] = next(each for each in signs_for(card) if each.lower() not in taken)
    return signs


def signs_for(card: NewCard) -> Iterator[str]:
    first, *others = re.split(r"[ -]|(?<=[a-z])(?=[A-Z])", card.name)
    # One letter alone could be taken for a colour's, and one with a digit for a card such as R7.
    endings = chain((word[0] for word in reversed(others) if word), first[1:], "*")
    numbered = (f"*{number}" for number in count(2))
    return (
        first[0] + ending for ending in chain(filter(lambda e: not e.isdigit(), endings), numbered)
    )


def lines_taken(text: str, width: int) -> int:
    def units(letter: str) -> int:
        if letter in "MWmw@%" or not (letter.isascii() or letter in "“”"):
            return 6
        return 3 if letter.islower() or letter in ".,:'“”" else 4

    stand_in = "".join("  " if letter == " " else "x" * units(letter) for letter in text)
    return len(textwrap.wrap(stand_in, width))


def height_of(rule: Sequence[Paragraph], width: int) -> float:
    """Count the lines that a rule takes, with a third of one between paragraphs."""
    lines = sum(lines_taken(f"{lead}: {words}" if lead else words, width) for lead, words in rule)
    return lines + (len(rule) - 1) / 3


def copies_to_print(card: Card, rules: Rules, whole_deck: bool) -> int:
    return copies_of(card, rules) if whole_deck else max(0, added(card, rules))


def cards_to_print(rules: Rules, whole_deck: bool) -> list[Card]:
    """List the whole deck, or else the cards that its boxes lack."""
    kinds = all_cards(rules.cards)
    return [card for card in kinds for _ in range(copies_to_print(card, rules, whole_deck))]


def overflow_warnings(printed: Iterable[Card], rules: Rules) -> list[str]:
    faces = (face_of(card, rules) for card in dict.fromkeys(printed))
    names = dict.fromkeys(face.name for face in faces if SEE_THE_SHEET in face.rule)
    return [
        f"The rule of the card {name} is too long for it, so it points to the rule sheet. A new "
        "card can be given a shorter `text` of your own."
        for name in names
    ]


def render_cards(rules: Rules, whole_deck: bool) -> bytes:
    """Render a page of instructions, and then the cards."""
    printed = cards_to_print(rules, whole_deck)
    faces = {card: (card_name(card, rules.cards), face_of(card, rules)) for card in set(printed)}
    return document(
        "card_sheet.html",
        read_assets("cards.css", "card_sheet.css"),
        edition=edition(rules),
        audience=audience_phrase(rules.players, rules.ages),
        about=rules.about,
        whole_deck=whole_deck,
        boxes=boxes_needed(rules),
        to_take=[] if whole_deck else taking_out(rules),
        to_make=list(lots(rules, lambda card: copies_to_print(card, rules, whole_deck))),
        deck_size=cards(len(deck_of(rules))),
        pages=[
            [faces[card] for card in printed[first : first + PER_PAGE]]
            for first in range(0, len(printed), PER_PAGE)
        ],
        new_cards=rules.cards,
    )
