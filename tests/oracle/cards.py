"""The cards that some rules give, and lists of them."""

from dataclasses import dataclass

COLOURS = {"R": "red", "G": "green", "B": "blue", "Y": "yellow"}
NUMBERS = range(1, 11)


@dataclass(frozen=True)
class Kind:
    """What the cards of one rank have in common."""

    name: str  # As it ends a strategy's word, but for any spaces: 7, wild_dos or Skip.
    sign: str  # As it follows the colour in a card's name: 7, 2 or -Skip.
    numbers: frozenset[int]
    copies: int
    points: int
    wild: bool = False


class Card(str):
    """A card's name, with what the rules say of it. A wild one's colour is W."""

    def __new__(cls, colour, kind, place):
        card = super().__new__(cls, colour + kind.sign)
        card.colour, card.kind, card.place = colour, kind, place
        card.is_wild = kind.wild or kind.sign == "#"
        card.printed_colour = COLOURS.get(colour)
        card.number = None if kind.sign == "#" or card == "W2" else min(kind.numbers, default=None)
        return card


def new_kind(name, copies=2, points=None, number=None, wild=False):
    if points is None:
        points = 20 if number is None else number
    sign = "-" + name.replace(" ", "")
    return Kind(name, sign, frozenset({number} - {None}), copies, points, wild)


def kinds_of(rules):
    """Every rank, lowest first."""
    wild_number = rules["wild_number_copies"], rules["wild_number_points"]
    wild_dos = rules["wild_dos_copies"], rules["wild_dos_points"]
    return [
        *(Kind(f"{n}", f"{n}", frozenset({n}), rules["number_copies"][n - 1], n) for n in NUMBERS),
        Kind("wild_number", "#", frozenset(NUMBERS), *wild_number),
        Kind("wild_dos", "2", frozenset({2}), *wild_dos, wild=True),
        *(new_kind(**fields) for fields in rules["cards"]),
    ]


def cards_of(rules):
    """Every distinct card by its name, lowest first, whether or not the deck has a copy."""
    faces = [(c, kind) for kind in kinds_of(rules) for c in ("W" if kind.wild else COLOURS)]
    cards = [Card(colour, kind, place) for place, (colour, kind) in enumerate(faces)]
    return {str(card): card for card in cards}


def deck(rules):
    colours = ["W", *COLOURS][: 1 + rules["colours"]]
    cards = [card for card in cards_of(rules).values() if card.colour in colours]
    return [card for card in cards for _ in range(card.kind.copies * rules["decks"])]


def is_among(card, items):
    """Whether a list such as an effect's `cards` stands for a card."""
    names = card, card.printed_colour, card.kind.sign.removeprefix("-")
    return any(
        item == card.number if isinstance(item, int) else item.replace(" ", "") in names
        for item in items
    )


def in_order(cards):
    return sorted(cards, key=lambda card: card.place)


def without(cards, taken):
    rest = list(cards)
    for card in taken:
        rest.remove(card)
    return rest


def points(cards):
    return sum(card.kind.points for card in cards)
