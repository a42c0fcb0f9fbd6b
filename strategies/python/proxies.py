"""`view` and `move` as compiled strategies see them: a Candidate, whose attributes are words."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from simulator.cards import (
    name_key,
)
from simulator.compiler.jit import kernel_from
from simulator.compiler.proxies import Proxy, ProxyType, compile_properties
from simulator.config.values import Choice, Flag, IntList
from simulator.engine.state import (
    RuleValues,
)
from simulator.names import declare_names
from simulator.rules.options import OPTIONS
from strategies.features.candidate import Candidate
from strategies.features.families import new_card_word, rank_with_key
from strategies.features.vocabulary import WORDS, Word
from strategies.python.card_views import CARD_WORDS, TUPLES

Getter = Callable[[Proxy[Candidate]], object]

PRINTED = "<{}: add --uncompiled to see its words>"


class RulesOnly(NamedTuple):
    """What `view.rules` holds. Its getter copies that, and a whole Candidate is too large to."""

    rules: RuleValues


VIEW, MOVE = (ProxyType(name, Candidate, PRINTED.format(name)) for name in ("view", "move"))
RULES = ProxyType("rules", RulesOnly, PRINTED.format("rules"))
PROXIES = {"view": VIEW, "move": MOVE}
as_view, as_move, as_rules = VIEW.wrap, MOVE.wrap, RULES.wrap


def word_getter(word: Word) -> Getter:
    """Make the getter of a word. It widens the value, which would wrap round in a user's sums."""
    function, rank = word.function, word.rank
    convert = np.int64 if word.value_type is int else word.value_type
    if rank:
        return lambda proxy: convert(function(proxy._target, rank))
    return lambda proxy: convert(function(proxy._target))


def getter_calling(function: Callable[[Candidate], object]) -> Getter:
    return lambda proxy: function(proxy._target)


def option_getter(key: str) -> Callable[[Proxy[RulesOnly]], object]:
    """Make the getter of `view.rules.KEY`, which gives the value that Rules would."""
    value_type, value = OPTIONS[key].value_type, f"at.rules.{key}"
    if isinstance(value_type, Choice):
        value = f"{value_type.words!r}[{value}]"
    elif isinstance(value_type, Flag):
        value = f"{value} != 0"
    elif isinstance(value_type, IntList):
        value = f"[number for number in {value}]"
    read = kernel_from(f"option_{key}", "at", [f"return {value}"])
    return lambda proxy: read(proxy._target)


def spellings(name: str) -> set[str]:
    return {name, name.replace("colour", "color").replace("centre", "center")}


def usual_spelling(name: str) -> str:
    return name.replace("color", "colour").replace("center", "centre")


def properties_of(owner: type) -> list[str]:
    return [name for name, value in vars(owner).items() if isinstance(value, property)]


def add_attribute(owner: str, name: str, getter: Getter) -> None:
    for spelling in spellings(name):
        PROXIES[owner].add_attribute(spelling, getter)


@cache
def add_new_card_word(name: str) -> None:
    """Let compiled strategies read a word such as played_Skip. Its rank is found as they play."""
    word = new_card_word(name)
    assert word
    family, key = word.family, name_key(word.card)
    body = [f"rank = rank_with_key({key}, at.lookups)", "return family(at, rank) if rank else 0"]
    read = kernel_from(
        f"{family.__name__}_{key}", "at", body, family=family, rank_with_key=rank_with_key
    )
    PROXIES[word.owner].add_attribute(name, getter_calling(read))


def add_attributes() -> None:
    for name, word in WORDS.items():
        add_attribute(word.owner, name, word_getter(word))
    for owner, functions in CARD_WORDS.items():
        declare_names(functions, f"{{name}} is for Python strategies, as {owner}.{{name}}.")
        for name, function in functions.items():
            add_attribute(owner, name, getter_calling(function))
    VIEW.add_attribute("rules", lambda proxy: as_rules(RulesOnly(proxy._target.rules)), "always")
    for key in OPTIONS:
        for spelling in spellings(key):
            RULES.add_attribute(spelling, option_getter(key))
    for tuple_type in TUPLES.values():
        compile_properties(tuple_type, properties_of(tuple_type))


def attributes_of(owner: str) -> list[str]:
    """List the attributes of "view", "move", "rules", "card" or "event", as usually spelt."""
    if owner in TUPLES:
        declared = [*TUPLES[owner]._fields, *properties_of(TUPLES[owner])]
        return [name for name in declared if name == usual_spelling(name) != "new_name"]
    if owner == "rules":
        return list(OPTIONS)
    names = [*(name for name, word in WORDS.items() if word.owner == owner), *CARD_WORDS[owner]]
    return [*names, "rules"] if owner == "view" else names


add_attributes()
