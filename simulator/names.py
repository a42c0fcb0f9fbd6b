"""Hints for a name that is misspelt, or that is known but goes somewhere else.

What to type depends on the place in which the user is writing. That is one of OUTERMOST, and inside
it perhaps a command by its name, a "rule_file", a "rule_entry" (and inside that "a card", "an
effect" or "an answer"), a "toml_strategy" or a "target".
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from typing import NamedTuple

from simulator.invocation import program

OUTERMOST = ("command", "batch", "python", "python_strategy", "condition")
MOST_SUGGESTIONS = 6  # More than this are no help, and picking some of them would mislead.
FILLERS = re.compile(r"\b(?:(?:number|no) of|num|of|per|the|to)\b")
SYNONYMS = {"center": "centre", "max": "limit", "copie": "copy", "count": "copy", "matche": "match"}


class Hint(NamedTuple):
    """What to say of some names. A sentence may have {name}, {value} and {dossim}, the command."""

    names: Collection[str]
    sentences: Mapping[str, str]  # By place. The innermost place that has one counts.
    is_phrase: bool = False  # It fits any name that has its words, as skip fits skip_cards.
    stands_alone: bool = False  # Where it applies, what the name means elsewhere is left unsaid.


# Most names belong to the layers above, which add their own table. Each is a function, since
# listing the names takes imports that only a mistake should wait for.
hint_tables: list[Callable[[], list[Hint]]] = []
places: ContextVar[tuple[str, ...]] = ContextVar("places", default=("python",))


@contextmanager
def writing_in(place: str) -> Iterator[None]:
    """Word any hint that is given inside for a user who is writing in this place."""
    token = places.set((place, *(() if place in OUTERMOST else places.get())))
    try:
        yield
    finally:
        places.reset(token)


def hints_for(typed: object) -> list[str]:
    """Say where a NAME or NAME=VALUE goes if it is known, or else how to get what it asks for."""
    name, _, value = str(typed)[:200].partition("=")
    words = words_in(name.rstrip(".").rpartition(".")[2])  # effect.1.amount goes by its field.
    found = [
        (hint, sentence.format(name=known, value=value.strip() or "VALUE", dossim=program()))
        for hint, known, sentence in sentences_here(is_phrase=False)
        if words_in(known) == words and (words or known == name)  # `to` is all filler.
    ]
    alone = [sentence for hint, sentence in found if hint.stands_alone]
    return alone or [sentence for _, sentence in found] or phrase_hints(name)


def phrase_hints(name: str) -> list[str]:
    """Answer the longest phrases that a name has, so that stack_skips is about stacking."""
    stems = stems_in(name[:200])
    found = [
        (len(stems_in(phrase)), sentence.format(dossim=program()))
        for _, phrase, sentence in sentences_here(is_phrase=True)
        if stems_in(phrase) <= stems
    ]
    return list(dict.fromkeys(sentence for size, sentence in found if size == max(found)[0]))


def sentences_here(is_phrase: bool) -> Iterator[tuple[Hint, str, str]]:
    """Yield each hint's names, or its phrases, with its sentence for where the user is writing."""
    for hint in (hint for table in hint_tables for hint in table() if hint.is_phrase == is_phrase):
        if place := next((place for place in places.get() if place in hint.sentences), None):
            yield from ((hint, name, hint.sentences[place]) for name in hint.names)


def did_you_mean(
    typed: str, known: Iterable[str], meanings: Mapping[str, str] | None = None
) -> str:
    """Ask about the known names that a misspelt one may stand for, if there are any."""
    meanings = meanings or {}
    close = close_names(typed, known, meanings)
    shown = [f"'{each}' ({meanings[each]})" if each in meanings else f"'{each}'" for each in close]
    return f"Did you mean {' or '.join(shown)}?" if close else ""


def close_names(typed: str, known: Iterable[str], meanings: Mapping[str, str]) -> list[str]:
    """List the known names that pass the strictest test that any of them does, shortest first."""
    wanted, letters = stems_in(typed[:100]), letters_in(typed[:100])
    spellings = {name: letters_in(name) for name in sorted(sorted(known), key=len)}
    very_like, like = (
        get_close_matches(letters, spellings.values(), MOST_SUGGESTIONS, cutoff)
        for cutoff in (0.9, 0.75)
    )
    tests: list[Callable[[str], bool]] = [
        lambda name: wanted <= stems_in(name),
        lambda name: spellings[name] in very_like or sorted(spellings[name]) == sorted(letters),
        # One word turns up in too many meanings by chance.
        lambda name: len(wanted) > 1 and wanted <= stems_in(f"{name} {meanings.get(name, '')}"),
        lambda name: spellings[name] in like,
    ]
    found = next(filter(None, (list(filter(test, spellings)) for test in tests)), [])
    return found if wanted and len(found) <= MOST_SUGGESTIONS else []


def words_in(name: str) -> list[str]:
    """List the words that carry a name's meaning: number_of_Colors is just colours."""
    spaced = re.sub(r"[\W_]+", " ", name.lower().replace("color", "colour"))
    return FILLERS.sub(" ", spaced).split()


def letters_in(name: str) -> str:
    return "".join(words_in(name))


def stems_in(name: str) -> set[str]:
    """Return a name's words in the singular, with one word for each meaning."""
    singular = (word.removesuffix("s") if len(word) > 3 else word for word in words_in(name))
    return {SYNONYMS.get(word, word) for word in singular}
