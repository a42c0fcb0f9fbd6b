"""`view` and `move` as compiled strategies see them: a Candidate, whose attributes are words."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from simulator.cards import (
    CARD_CODES,
    COLOURS,
    FIRST_CARD,
    NO_CARD,
    WILD_DOS,
    WILD_NUMBER_RANK,
    Card,
    colour_of,
    rank_of,
)
from simulator.compiler.jit import kernel, kernel_from
from simulator.compiler.proxies import Proxy, ProxyType
from simulator.config.values import Choice, Flag, IntList
from simulator.engine.moves import centre_of, first_of, second_of
from simulator.engine.state import Cards, Lookups
from simulator.names import declare_names
from simulator.rules.options import OPTIONS
from strategies.features.vocabulary import WORDS, Candidate, Word

Getter = Callable[[Proxy[Candidate]], object]

COLOUR_LETTERS = tuple(COLOURS)


class CardView(NamedTuple):
    """A card, as a Python strategy sees it."""

    number: int  # 2 for Wild DOS, 0 for Wild #
    colour: str  # "R", "G", "B" or "Y"; "" for Wild DOS
    points: int
    is_wild_dos: bool
    is_wild_number: bool


@kernel
def view_of(card: Card, lookups: Lookups) -> CardView:
    is_dos, is_number = card == WILD_DOS, rank_of(card) == WILD_NUMBER_RANK
    number = 2 if is_dos else 0 if is_number else rank_of(card)
    colour = "" if is_dos or card == NO_CARD else COLOUR_LETTERS[colour_of(card)]
    return CardView(number, colour, as_int(lookups.points[card]), is_dos, is_number)


@kernel
def as_int(narrow: int) -> int:
    """Do as `widen` does, in a form that also works when Python runs these kernels."""
    return int(np.int64(narrow))


@kernel
def views_of(cards: Cards, lookups: Lookups) -> list[CardView]:
    codes = range(FIRST_CARD, CARD_CODES)
    return [view_of(card, lookups) for card in codes for _ in range(cards.count[card])]


@kernel
def hand(at: Candidate) -> list[CardView]:
    return views_of(at.me.hand, at.lookups)


@kernel
def row(at: Candidate) -> list[CardView]:
    return views_of(at.public.row, at.lookups)


@kernel
def discards(at: Candidate) -> list[CardView]:
    public = at.public
    return [view_of(as_int(public.discards[i]), at.lookups) for i in range(public.discarded)]


@kernel
def cards(at: Candidate) -> list[CardView]:
    both = (first_of(at.move), second_of(at.move))
    return [view_of(card, at.lookups) for card in both if card != NO_CARD]


@kernel
def centre(at: Candidate) -> CardView:
    return view_of(centre_of(at.move), at.lookups)


# What only Python strategies can read. The uncompiled mode calls these as plain functions.
CARD_WORDS: dict[str, dict[str, Callable[[Candidate], object]]] = {
    "view": {"hand": hand, "row": row, "discards": discards},
    "move": {"cards": cards, "centre": centre},
}

PROXIES = {
    name: ProxyType(name, Candidate, f"<{name}: add --uncompiled to see its words>")
    for name in ("view", "move", "rules")
}
as_view, as_move, as_rules = (proxy.wrap for proxy in PROXIES.values())


def word_getter(word: Word) -> Getter:
    """Make the getter of a word. It widens the value, which would wrap round in a user's sums."""
    function, rank = word.function, word.rank
    convert = np.int64 if word.value_type is int else word.value_type
    if rank:
        return lambda proxy: convert(function(proxy._target, rank))
    return lambda proxy: convert(function(proxy._target))


def getter_calling(function: Callable[[Candidate], object]) -> Getter:
    return lambda proxy: function(proxy._target)


def option_getter(key: str) -> Getter:
    """Make the getter of `view.rules.KEY`, which gives the value that Rules would."""
    value_type, value = OPTIONS[key].value_type, f"at.rules.{key}"
    if isinstance(value_type, Choice):
        value = f"{value_type.words!r}[{value}]"
    elif isinstance(value_type, Flag):
        value = f"{value} != 0"
    elif isinstance(value_type, IntList):
        value = f"[number for number in {value}]"
    return getter_calling(kernel_from(f"option_{key}", "at", [f"return {value}"]))


def add_attributes() -> None:
    for name, word in WORDS.items():
        PROXIES[word.owner].add_attribute(name, word_getter(word))
    for owner, functions in CARD_WORDS.items():
        declare_names(functions, f"{{name}} is for Python strategies, as {owner}.{{name}}.")
        for name, function in functions.items():
            PROXIES[owner].add_attribute(name, getter_calling(function))
    PROXIES["view"].add_attribute("rules", lambda proxy: as_rules(proxy._target), inline="always")
    for key in OPTIONS:
        PROXIES["rules"].add_attribute(key, option_getter(key))


def attributes_of(owner: str) -> list[str]:
    """List the attributes of "view", "move", "rules" or "card"."""
    if owner == "card":
        return list(CardView._fields)
    if owner == "rules":
        return list(OPTIONS)
    names = [*(name for name, word in WORDS.items() if word.owner == owner), *CARD_WORDS[owner]]
    return [*names, "rules"] if owner == "view" else names


add_attributes()
