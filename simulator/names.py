"""Every name that a user may type, with where it belongs, so that one look-up explains a stray one.

A name may have several homes: colour_bonus is a rule, and also a word that strategies read. What to
type depends on the place in which the user is writing. That is one of OUTERMOST, and inside it
perhaps a command by its name, a "rule_file" or a "toml_strategy". The innermost place counts.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib import import_module

from simulator.invocation import program
from simulator.similarity import words_in

ANYWHERE = "anywhere"
OUTERMOST = ("command", "batch", "python", "python_strategy")
STRATEGIES = ("toml_strategy", "python_strategy")
SEVERAL_VALUES = "LOW..HIGH"  # Declared like a name, since a range has a home too.
Home = dict[str, str]  # A sentence for each place.

places: ContextVar[tuple[str, ...]] = ContextVar("places", default=("python",))
homes: defaultdict[str, list[tuple[str, Home]]] = defaultdict(list)
declaring_modules: list[str] = []  # Imported at a look-up, so that it never misses a name.


def declare_names(names: Iterable[str], anywhere: str = "", **by_place: str) -> None:
    """Say where some names belong, in a sentence for each place in which that is worth saying.

    `anywhere` is given in a strategy, and in other places if the name has no home nearer at hand.
    A sentence may have {name}, {value} for what was typed after its =, and {dossim}, the command.
    """
    for name in names:
        homes[key_of(name)].append((name, {ANYWHERE: anywhere, **by_place}))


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


def homes_of(typed: object, loosely: bool = False) -> list[str]:
    """Return a sentence for each home of a NAME, or of the name in NAME=VALUE.

    `loosely` finds a name by its words, so that number_of_players finds players.
    """
    for module in declaring_modules:
        import_module(module)
    name, _, value = str(typed)[:200].partition("=")
    words = words_in(name)
    keys = [key for key in homes if words_in(key) == words] if loosely else [key_of(name)]
    found = [each for key in keys for each in homes.get(key, [])]
    worded = [(name, worded_here(home)) for name, home in found]
    if places.get()[0] in STRATEGIES or not any(sentence for _, sentence in worded):
        worded = [(name, worded_here(home) or home[ANYWHERE]) for name, home in found]
    blanks = {"value": value.strip() or "VALUE", "dossim": program()}
    sentences = {sentence.format(name=name, **blanks) for name, sentence in worded if sentence}
    # Sorted, so as not to depend on the order of imports. "is a" comes before "belongs to".
    return sorted(sentences, key=lambda sentence: (" belongs " in sentence, sentence))


def several_values(setting: str) -> str:
    """Say how to try all the values of a setting such as hand_size=5..9."""
    return " ".join(homes_of(f"{SEVERAL_VALUES}={setting}"))


def worded_here(home: Home) -> str:
    """Return the sentence for the innermost place that has one."""
    return next((home[place] for place in places.get() if place in home), "")
