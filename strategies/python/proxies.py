"""`view` and `move` as compiled strategies see them: a Position, with a word per attribute."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import (
    box,
    intrinsic,
    make_attribute_wrapper,
    models,
    overload_attribute,
    register_model,
)

from simulator.cards import CARD_CODES, CARDS, COLOURS, NO_CARD, WILD_DOS, WILD_NUMBER_RANK
from simulator.compiler.jit import KERNEL_OPTIONS, kernel, renamed
from simulator.config.values import Choice, Flag, IntList
from simulator.engine.moves import centre_of, first_of, second_of
from simulator.engine.state import CHOOSER, Cards, Lookups
from simulator.rules.options import OPTIONS
from strategies.features.vocabulary import WORDS, Candidate, Word
from strategies.policies import kernel_from

POSITION = types.NamedTuple((*CHOOSER.args, numba.int64), Candidate)
COLOUR_NAMES = (*COLOURS, "")
FIRST_CARD = CARDS.start


class Card(NamedTuple):
    number: int  # 2 for Wild DOS, 0 for Wild #
    colour: str  # "R", "G", "B" or "Y"; "" for Wild DOS
    points: int
    is_wild_dos: bool
    is_wild_number: bool


@kernel
def described(card: int, rules: Lookups) -> Card:
    is_dos, is_number = card == WILD_DOS, card >> 2 == WILD_NUMBER_RANK
    number = 2 if is_dos else 0 if is_number else card >> 2
    colour = COLOUR_NAMES[4 if is_dos or card == NO_CARD else card & 3]
    return Card(number, colour, int(rules.worth[card]) + 0, is_dos, is_number)


@kernel
def listed(cards: Cards, rules: Lookups) -> list[Card]:
    kinds = range(FIRST_CARD, CARD_CODES)
    return [described(card, rules) for card in kinds for _ in range(cards.count[card])]


@kernel
def hand(at: Candidate) -> list[Card]:
    return listed(at.me.hand, at.rules)


@kernel
def row(at: Candidate) -> list[Card]:
    return listed(at.table.row, at.rules)


@kernel
def discards(at: Candidate) -> list[Card]:
    table = at.table
    return [described(int(table.discards[i]) + 0, at.rules) for i in range(table.discarded)]


@kernel
def cards(at: Candidate) -> list[Card]:
    both = (first_of(at.move), second_of(at.move))
    return [described(card, at.rules) for card in both if card != NO_CARD]


@kernel
def centre(at: Candidate) -> Card:
    return described(centre_of(at.move), at.rules)


# What only Python strategies can read. The uncompiled mode calls these as plain functions.
CARD_WORDS: dict[str, list[Callable[[Candidate], Any]]] = {
    "view": [hand, row, discards],
    "move": [cards, centre],
}


def facet(name: str) -> Any:
    """A numba type that wraps a Position. Each has a class of its own, for its own attributes."""
    kind = type(name, (types.Type,), {})
    register_model(kind)(lambda manager, it: models.StructModel(manager, it, [("at", POSITION)]))
    make_attribute_wrapper(kind, "at", "_at")

    @box(kind)
    def as_printed(_type: Any, _value: Any, boxing: Any) -> Any:
        text = f"<{name}: add --uncompiled to see its words>"
        return boxing.pyapi.unserialize(boxing.pyapi.serialize_object(text))

    return kind(name)


def wrapper(kind: Any) -> Any:
    @intrinsic
    def wrap(typer: Any, at: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            wrapped = cgutils.create_struct_proxy(kind)(context, builder)
            wrapped.at = arguments[0]
            return wrapped._getvalue()

        return kind(POSITION), emit

    return wrap


FACETS = {name: facet(name) for name in ("view", "move", "rules")}
as_view, as_move, as_rules = map(wrapper, FACETS.values())


def attach(owner: str, name: str, getter: Callable[[Any], Any], inline: str = "never") -> None:
    def implement(it):  # type: ignore[no-untyped-def]  # numba wants the getter's own signature.
        return renamed(getter, f"{owner}_{name}")

    overload_attribute(type(FACETS[owner]), name, jit_options=KERNEL_OPTIONS, inline=inline)(
        implement
    )


def word_getter(word: Word) -> Callable[[Any], Any]:
    """The engine's tables are small and unsigned, and would wrap round in a user's arithmetic."""
    function, rank, kind = word.function, word.rank, np.int64 if word.kind is int else word.kind
    if rank:
        return lambda it: kind(function(it._at, rank))
    return lambda it: kind(function(it._at))


def cards_getter(function: Callable[[Candidate], Any]) -> Callable[[Any], Any]:
    return lambda it: function(it._at)


def option_getter(key: str) -> Callable[[Any], Any]:
    kind = OPTIONS[key].kind
    if isinstance(kind, Choice):
        words = kind.words
        return lambda it: words[it._at.rules[key]]
    if isinstance(kind, Flag):
        return lambda it: it._at.rules[key] != 0
    if isinstance(kind, IntList):
        body = f"return [rules.{key}[index] for index in range({kind.length})]"
        numbers = kernel_from(f"list_{key}", "rules", [body])
        return lambda it: numbers(it._at.rules)
    return lambda it: it._at.rules[key]


def attach_all() -> None:
    for name, word in WORDS.items():
        attach(word.owner, name, word_getter(word))
    for owner, functions in CARD_WORDS.items():
        for function in functions:
            attach(owner, function.__name__, cards_getter(function))
    # Inlined by numba itself, which cannot return a value that holds records.
    attach("view", "rules", lambda it: as_rules(it._at), inline="always")
    for key in OPTIONS:
        attach("rules", key, option_getter(key))


def attributes_of(owner: str) -> list[str]:
    if owner == "card":
        return list(Card._fields)
    if owner == "rules":
        return list(OPTIONS)
    names = [name for name, word in WORDS.items() if word.owner == owner]
    names += [function.__name__ for function in CARD_WORDS[owner]]
    return [*names, "rules"] if owner == "view" else names


attach_all()
