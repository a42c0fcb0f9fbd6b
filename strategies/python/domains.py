"""What an expression in a strategy can be, and which tests of it can never be true.

What it can be is a list of constants, domains, groups and UNKNOWN.
"""

import inspect
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum, EnumMeta
from itertools import product
from types import FunctionType, MethodType

from simulator.cards import BOX_CARDS, COLOUR_WORDS, card_name, parse_cards
from simulator.config.values import NO, Choice, Flag, IntList, plain_word
from simulator.errors import InputError
from simulator.rules.new_cards import has_only_letters, is_card_name
from simulator.rules.options import OPTIONS
from strategies.card_mentions import name_and_colour_advice
from strategies.features.vocabulary import WORDS
from strategies.python.views import EVENT_KINDS, usual_spelling

Values = list[object]

MOST_VALUES = 200  # A longer list is a table of data, not worth following.
UNKNOWN = object()  # In place of a value that cannot be told from the source.


@dataclass(frozen=True, eq=False)
class Domain:
    """The values that something can take, such as a card's colour."""

    name: str
    described: str  # follows "is"
    words: tuple[str, ...] = ()  # if it is text
    types: tuple[type, ...] = ()  # if it is not
    synonyms: Mapping[str, str] = field(default_factory=dict)
    truth_advice: str = ""  # if testing it as true or false is always a mistake

    def allows(self, constant: object) -> bool:
        return isinstance(constant, self.types) or (
            isinstance(constant, str) and constant in self.words
        )

    def meant_by(self, constant: object) -> str | None:
        """Return the word that a constant is another spelling of, if any."""
        spellings = {plain_word(word): word for word in self.words} | dict(self.synonyms)
        return spellings.get(plain_word(constant)) if isinstance(constant, str) else None

    def advice(self, constant: object) -> str:
        meant = self.meant_by(constant)
        return "" if meant is None else f' Write "{meant}".'

    def in_case(self, method: str) -> "Domain":
        """Return what this text can be after .lower() or the like."""
        if self is CARD_NAME:  # Any word may be a new card's.
            return Domain(self.name, "text", types=(str,))
        words = tuple(getattr(word, method)() for word in self.words)
        synonyms = {key: getattr(word, method)() for key, word in self.synonyms.items()}
        return text_domain(f"{self.name}, after .{method}(),", words, synonyms)


class CardDomain(Domain):
    """A card, or its name. A new card's name is checked later, once the rules are known."""

    def allows(self, constant: object) -> bool:
        return super().allows(constant) or (self is CARD_NAME and names_new_card(constant))

    def meant_by(self, constant: object) -> str | None:
        with suppress(InputError):
            if isinstance(constant, str) and len(cards := parse_cards(constant)) == 1:
                return card_name(cards[0], ())
        found = re.fullmatch(r"[RGBYW]-(\w+)", constant) if isinstance(constant, str) else None
        return found[1] if found and is_card_name(found[1]) else None

    def advice(self, constant: object) -> str:
        if advice := name_and_colour_advice(str(constant)):
            return f" {advice}"
        if self.words:
            return super().advice(constant)
        if isinstance(constant, int):
            return f" Write card.number == {constant}."
        if (colour := COLOUR.meant_by(constant)) and not self.meant_by(constant):
            return f' Write card.colour == "{colour}".'
        name = self.meant_by(constant) or (constant if names_new_card(constant) else "R7")
        return f' Use its name, as in card.name == "{name}".'


def names_new_card(constant: object) -> bool:
    return isinstance(constant, str) and is_card_name(constant)


@dataclass(eq=False)
class Group:
    """A collection. Iterating gives `items`; if it is a dictionary, a key gives `values`."""

    items: Values
    values: Values | None = None
    places: list[Values] | None = None  # if it is a tuple, each item apart


def text_domain(
    name: str, words: Sequence[str], synonyms: Mapping[str, str] | None = None
) -> Domain:
    *others, last = (f'"{word}"' for word in words)
    return Domain(name, f"{', '.join(others)} or {last}", tuple(words), (), synonyms or {})


def rule_domain(key: str) -> object:
    value_type, name = OPTIONS[key].value_type, f"The rule {key}"
    if not isinstance(value_type, Choice):
        plain = TRUTH if isinstance(value_type, Flag) else NUMBER
        return Group([NUMBER]) if isinstance(value_type, IntList) else replace(plain, name=name)
    words = value_type.words
    off = next((word for word in words if word in ("off", "none")), None)
    test = f'!= "{off}"' if off else f'== "{words[0]}"'
    domain = text_domain(name, words, dict.fromkeys([*NO, "none"], off) if off else {})
    return replace(domain, truth_advice=f"Compare it, as in view.rules.{key} {test}.")


NUMBER = Domain("This value", "a number", types=(int, float))
TRUTH = Domain("This value", "True or False", types=(int, float))
COLOUR = text_domain(
    "A colour",
    [*"RGBY", ""],
    {word: letter.upper() for word, letter in COLOUR_WORDS.items()}
    | {"wild": "", "w": "", "black": ""},
)
CARD = CardDomain("A card", "not text or a number", types=(tuple,))
BOX_NAMES = (*(card_name(card, ()) for card in BOX_CARDS), "")
CARD_NAME = CardDomain("A card's name", 'like "R7", "G#", "W2" or "Skip"', BOX_NAMES)
CARD_AS_TEXT = CardDomain("What str() makes of a card", "not its name")
CENTRE = replace(CARD, truth_advice="To ask whether there is a centre card, use move.is_match.")
VIEW, MOVE, RULES, EVENT = (
    Domain(name, "not text") for name in ("view", "move", "view.rules", "An event")
)


def word_domains(owner: str) -> dict[str, object]:
    own = {name: word for name, word in WORDS.items() if word.owner == owner}
    return {
        name: replace(TRUTH if word.value_type is bool else NUMBER, name=f"{owner}.{name}")
        for name, word in own.items()
    }


CARD_ATTRIBUTES: dict[str, object] = {
    "number": replace(NUMBER, name="A card's number"),
    "colour": COLOUR,
    "points": NUMBER,
    "is_wild_dos": TRUTH,
    "is_wild_number": TRUTH,
    "has_number": TRUTH,
    "name": CARD_NAME,
}
CARD_LIST = Group([CARD])
ATTRIBUTES: dict[Domain, dict[str, object]] = {
    VIEW: word_domains("view")
    | dict.fromkeys(("hand", "row", "discards"), CARD_LIST)
    | {"rules": RULES, "hand_sizes": Group([NUMBER]), "history": Group([EVENT])},
    MOVE: word_domains("move") | {"cards": CARD_LIST, "centre": CENTRE},
    RULES: {key: rule_domain(key) for key in OPTIONS},
    CARD: CARD_ATTRIBUTES,
    CENTRE: CARD_ATTRIBUTES,
    EVENT: dict.fromkeys(("card", "second_card", "third_card", "centre"), CARD)
    | {"player": NUMBER, "to": NUMBER, "turn": NUMBER, "colour_bonus": TRUTH, "cards": CARD_LIST}
    | {"kind": text_domain("An event's kind", list(dict.fromkeys(EVENT_KINDS.values())))},
}
OWNERS = {"view": VIEW, "move": MOVE, "rules": RULES, "card": CARD, "event": EVENT}


def is_constant(value: object) -> bool:
    """Say whether a value is one whose equality to a word or a number is plain to see."""
    if isinstance(value, Domain | Group) or value is UNKNOWN:
        return False
    return value is None or isinstance(value, str | int | float) or hasattr(value, "_value_")


def impossible_match(these: Values, those: Values) -> str | None:
    """Explain why something that is one of `these` cannot equal some constant among `those`.

    Among several constants a stray one may be meant, unless it is a misspelling of a missing word.
    """
    domains = [each for each in these if isinstance(each, Domain)]
    constants, own = (list(filter(is_constant, side)) for side in (those, these))
    wrong = [c for c in constants if c not in own and not any(d.allows(c) for d in domains)]
    is_certain = len(domains) == len(these) and len(wrong) == len(those)
    for constant in wrong:
        for domain in domains:
            meant = domain.meant_by(constant)
            is_guard = constant is None and domain is not CENTRE and not domain.words
            if (is_certain and not is_guard) or meant not in (None, *constants):
                shown = f'"{constant}"' if isinstance(constant, str) else constant
                advice = domain.truth_advice if constant in (None, True, False) else ""
                remedy = f" {advice}" if advice else domain.advice(constant)
                return f"{domain.name} is {domain.described}, so it is never {shown}.{remedy}"
    return unlike_domains(these, those)


def unlike_domains(these: Values, those: Values) -> str | None:
    """Explain why a card cannot equal a colour, or the like."""
    ones, others = ([each for each in side if isinstance(each, Domain)] for side in (these, those))
    if not (ones and others) or len(ones + others) < len(these + those):
        return None
    for one, other in product(ones, others):
        if one.types == other.types or {*one.words} & {*other.words}:
            return None
    return f"{one.name} is {one.described}, so it never equals {other.name.lower()}."


def are_cards(values: Values) -> bool:
    return all(value is CARD or value is CENTRE for value in values)


def impossible_test(values: Values) -> str | None:
    """Explain why something counts as true whatever it is."""
    domains = [each for each in values if isinstance(each, Domain) and each.truth_advice]
    if not domains or len(domains) < len(values):
        return None
    return f"{domains[0].name} counts as true whatever it is. {domains[0].truth_advice}"


def impossible_end(domain: Domain, method: str, ends: Values) -> str | None:
    """Explain why no word of a domain starts, or ends, with some text."""
    match ends:
        case [str() as end] if domain is CARD_NAME and has_only_letters(end):
            return None
        case [str() as end] if not any(getattr(word, method)(end) for word in domain.words):
            return f'{domain.name} is {domain.described}, so .{method}("{end}") is never true.'
    return None


def unpacking_problem(values: Values, names: int) -> str | None:
    """Say why some values cannot be unpacked into so many names, if they are cards."""
    if not (values and are_cards(values)) or names == len(CARD_ATTRIBUTES):
        return None
    return "A card cannot be unpacked like this. Read its parts by name: card.number, card.colour."


def merged(several: Iterable[Values]) -> Values:
    distinct = list({id(value): value for values in several for value in values}.values())
    return distinct if len(distinct) <= MOST_VALUES else [UNKNOWN]


def tuple_of(places: list[Values]) -> Group:
    return Group(merged(places), places=places)


def as_group(value: object) -> Group:
    """View any value as a collection."""
    match value:
        case Group():
            return value
        case Mapping():
            return Group(list(value), list(value.values()))
        case tuple() | list():
            return tuple_of([[item] for item in value])
        case set() | frozenset() | EnumMeta():
            return Group(list(value))
        case Domain() if ATTRIBUTES.get(value) is CARD_ATTRIBUTES:
            return tuple_of([[field] for field in CARD_ATTRIBUTES.values()])
    return Group([UNKNOWN])


def items_of(values: Values) -> Values:
    return merged(as_group(value).items for value in values) or [UNKNOWN]


def item_at(values: Values, index: Values) -> Values:
    """Return what `value[index]` may be."""

    def one(value: object) -> Values:
        group, key = as_group(value), index[0] if len(index) == 1 else UNKNOWN
        if isinstance(value, Mapping) and isinstance(key, str) and key in value:
            return [value[key]]
        if group.places and isinstance(key, int) and -len(group.places) <= key < len(group.places):
            return group.places[key]
        return group.items if group.values is None else group.values

    return merged(map(one, values)) or [UNKNOWN]


def attribute_of(value: object, name: str) -> object:
    """Return what `value.name` is, without running any of the user's code."""
    if isinstance(value, Domain):
        return ATTRIBUTES.get(value, {}).get(usual_spelling(name), UNKNOWN)
    if isinstance(value, Group) or value is UNKNOWN:
        return UNKNOWN
    if isinstance(value, Enum | EnumMeta) or name in getattr(value, "_fields", ()):
        return getattr(value, name, UNKNOWN)
    found = inspect.getattr_static(value, name, UNKNOWN)
    if getattr(type(value), name, None) is found and isinstance(found, FunctionType):
        return MethodType(found, value)
    return found.__func__ if isinstance(found, staticmethod) else found
