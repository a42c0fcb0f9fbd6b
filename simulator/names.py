"""Every name that a user may type, with where it belongs, so that one look-up explains a stray one.

A name may have several homes: colour_bonus is a rule, and also a word that strategies read. What to
type depends on the place in which the user is writing. That is one of OUTERMOST, and inside it
perhaps a command by its name, a "rule_file", a "rule_entry" (a card or an effect) or a
"toml_strategy". The innermost place counts.

An idea is something that users ask for under names of their own, such as draw_two. It leads to a
name that dossim does have, or says that there is none.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module
from typing import NamedTuple

from simulator.invocation import program
from simulator.similarity import words_in

ANYWHERE = "anywhere"
OUTERMOST = ("command", "batch", "python", "python_strategy")
STRATEGIES = ("toml_strategy", "python_strategy")
SEVERAL_VALUES = "LOW..HIGH"  # Declared like a name, since a range has a home too.
PLAYER_RANGE = "PLAYER:LOW..HIGH"
Home = dict[str, str]  # A sentence for each place.


class Idea(NamedTuple):
    words: set[str]  # A name stands for the idea if it has all of these.
    sentence: str
    leads_to: str  # NAME or NAME=VALUE, whose home is then given.
    only_in: str


places: ContextVar[tuple[str, ...]] = ContextVar("places", default=("python",))
homes: defaultdict[str, list[tuple[str, Home]]] = defaultdict(list)
ideas: list[Idea] = []
declaring_modules: list[str] = []  # Imported at a look-up, so that it never misses a name.


def declare_names(names: Iterable[str], anywhere: str = "", **by_place: str) -> None:
    """Say where some names belong, in a sentence for each place in which that is worth saying.

    `anywhere` is given in a strategy, and in other places if the name has no home nearer at hand.
    A sentence may have {name}, {value} for what was typed after its =, and {dossim}, the command.
    """
    for name in names:
        homes[key_of(name)].append((name, {ANYWHERE: anywhere, **by_place}))


def declare_idea(phrases: str, sentence: str, leads_to: str = "", only_in: str = "") -> None:
    """Say what to tell a user who types a name with any of some phrases, given with commas."""
    ideas.extend(
        Idea(set(words_in(phrase)), sentence, leads_to, only_in) for phrase in phrases.split(",")
    )


def load_declarations() -> None:
    for module in declaring_modules:
        import_module(module)


def key_of(name: str) -> str:
    return name.strip().lower().replace("-", "_").replace(" ", "_").replace("color", "colour")


@contextmanager
def writing_in(place: str) -> Iterator[None]:
    """Word any advice that is given inside for a user who is writing in this place."""
    token = places.set((place, *(() if place in OUTERMOST else places.get())))
    try:
        yield
    finally:
        places.reset(token)


def homes_of(
    typed: object, loosely: bool = False, blanks: Mapping[str, str] | None = None
) -> list[str]:
    """Return a sentence for each home of a NAME, or of the name in NAME=VALUE.

    `loosely` finds a name by its words, so that number_of_players finds players. `blanks` fill any
    other braces in its sentences.
    """
    load_declarations()
    name, _, value = str(typed)[:200].partition("=")
    words = words_in(name)
    keys = [key for key in homes if words_in(key) == words] if loosely else [key_of(name)]
    found = [each for key in keys for each in homes.get(key, [])]
    worded = [(name, worded_here(home)) for name, home in found]
    if places.get()[0] in STRATEGIES or not any(sentence for _, sentence in worded):
        worded = [(name, worded_here(home) or home[ANYWHERE]) for name, home in found]
    blanks = {"value": value.strip() or "VALUE", "dossim": program(), **(blanks or {})}
    sentences = {sentence.format(name=name, **blanks) for name, sentence in worded if sentence}
    # Sorted, so as not to depend on the order of imports. "is a" comes before "belongs to".
    return sorted(sentences, key=lambda sentence: (" belongs " in sentence, sentence))


def ideas_in(name: str) -> list[Idea]:
    """List the ideas that share the most words with a name, so that stack_skips is stacking."""
    load_declarations()
    words, place = set(words_in(name[:200])), places.get()[0]
    found = [each for each in ideas if each.words <= words and each.only_in in ("", place)]
    most = max((len(each.words) for each in found), default=0)
    return [each for each in found if len(each.words) == most and place not in STRATEGIES]


def idea_behind(typed: object) -> str:
    """Say how to get what a NAME or NAME=VALUE asks for, unless the name has a home of its own."""
    name = str(typed).partition("=")[0]
    found = ideas_in(name)
    if any(worded_here(home) for _, home in homes.get(key_of(name), [])):
        return ""
    leads = [home for each in found for home in homes_of(each.leads_to)]
    return " ".join(dict.fromkeys([*(each.sentence for each in found), *leads]))


def idea_for(key: str, value: object) -> str:
    """Answer a value that a key does not take, if its idea is about that key or cannot be had."""
    about_key = re.compile(rf"\b{re.escape(key)} ?=").search
    found = [each for each in ideas_in(str(value)) if about_key(each.sentence) or not each.leads_to]
    return " ".join(dict.fromkeys(each.sentence for each in found))


def several_values(setting: str) -> str:
    """Say how to try all the values of a setting such as hand_size=5..9."""
    return " ".join(homes_of(f"{SEVERAL_VALUES}={setting}"))


def worded_here(home: Home) -> str:
    """Return the sentence for the innermost place that has one."""
    return next((home[place] for place in places.get() if place in home), "")
