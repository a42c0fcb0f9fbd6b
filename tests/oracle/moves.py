"""Which cards match, and the order that breaks ties between moves."""

from collections import Counter
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

from tests.oracle.cards import Card, in_order


class Move(NamedTuple):
    """A match has a centre card, a lay has only the card laid, and a pass has neither."""

    on: Card | None = None
    cards: tuple[Card, ...] = ()
    bonus: bool = False


PASS = Move()


def results(numbers, double_match):
    """The numbers that two or three numbers make."""
    if len(numbers) == 3:
        return {sum(numbers)}
    small, large = sorted(numbers)
    ways = {
        "sum": {small + large},
        "difference": {large - small},
        "either": {small + large, large - small},
        "product": {small * large},
        "quotient": {large // small} if small and large % small == 0 else set(),
        "off": set(),
    }
    return {number for way in double_match.split("+") for number in ways[way]}


@cache
def numbers_made(choices, double_match):
    return {number for numbers in product(*choices) for number in results(numbers, double_match)}


def of_one_colour(cards):
    return len({card.colour for card in cards} - {"W"}) <= 1


def fits_alone(on, card, rules):
    if not (on.kind.numbers and card.kind.numbers):
        return of_one_colour([on, card]) or on.kind == card.kind
    by_number = bool(on.kind.numbers & card.kind.numbers)
    by_either = by_number or of_one_colour([on, card])
    return {"number": by_number, "number-or-colour": by_either, "off": False}[rules["single_match"]]


def fitted(row, cards, rules):
    """The centre cards that one, two or three cards match."""
    if len(cards) == 1:
        return [on for on in row if fits_alone(on, cards[0], rules)]
    made = numbers_made(tuple(card.kind.numbers for card in cards), rules["double_match"])
    return [on for on in row if made & on.kind.numbers]


def earns_bonus(on, cards, rules):
    if len(cards) == 1 and not on.kind.numbers & cards[0].kind.numbers:
        return False
    size = "single" if len(cards) == 1 else "double"
    return rules["colour_bonus"] in ("both", size) and of_one_colour([on, *cards])


def plays(hand, rules):
    """Every distinct choice of cards that might be played together."""
    most = 3 if rules["triple_match"] else 2
    cards = in_order(card for card, held in Counter(hand).items() for _ in range(min(held, most)))
    return {play for size in range(1, most + 1) for play in combinations(cards, size)}


def matches(hand, row, rules):
    """Every distinct match."""
    centre = set(row)
    return [
        Move(on, cards, earns_bonus(on, cards, rules))
        for cards in plays(hand, rules)
        for on in fitted(centre, cards, rules)
    ]


def height(move):
    """Equal scores go to the highest move."""
    return [move.on.place if move.on else -1, *(card.place for card in move.cards)]
