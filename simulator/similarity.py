"""Which known names a mistyped one may stand for, judged by their words and not their letters.

By its letters max_turns is nearest to max_matches. By its words it is turn_limit.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher

MOST_CANDIDATES = 6  # More than this are no help, and picking some of them would mislead.
WORD_LIKENESS, PART_LIKENESS, NAME_LIKENESS = 0.75, 0.85, 0.9
FILLERS = re.compile(r"\b(?:(?:number|no) of|num|of|per|the|to|each)\b")
SYNONYMS = {
    "color": "colour",
    "center": "centre",
    "max": "limit",
    "maximum": "limit",
    "copie": "copy",
    "count": "copy",
    "matche": "match",
    "score": "point",
    "value": "point",
    "pack": "deck",
    "goal": "target",
}


def words_in(name: str) -> list[str]:
    """List the words that carry a name's meaning, in the singular and in one spelling, sorted."""
    words = FILLERS.sub(" ", spaced(name)).split()
    singular = (word.removesuffix("s") if len(word) > 3 else word for word in words)
    return sorted({SYNONYMS.get(word, word) for word in singular})


def close_names(typed: str, known: Iterable[str], meanings: Mapping[str, str]) -> list[str]:
    """List all the known names that are equally likely to be meant, shortest first, or none."""
    names = sorted(set(known), key=lambda name: (len(name), name))
    found = next(filter(None, candidates(typed[:100], names, meanings)), [])
    return found if len(found) <= MOST_CANDIDATES else []


def is_misspelling(typed: str, known: Iterable[str]) -> bool:
    """Say whether a name has just the words of a known one, or very nearly its letters."""
    words, letters = words_in(typed[:100]), letters_of(typed[:100])
    return any(
        words == words_in(name) or is_like(letters, letters_of(name), NAME_LIKENESS)
        for name in known
    )


def candidates(typed: str, names: list[str], meanings: Mapping[str, str]) -> Iterator[list[str]]:
    """Yield the names that fit what was typed, by ever looser tests."""
    if not (wanted := words_in(typed)):
        return
    words = {name: words_in(name) for name in names}
    if FILLERS.search(spaced(typed)):  # number_of_rounds can only be rounds, though round is vague.
        yield [name for name in names if wanted == words[name]]
    yield [name for name in names if set(wanted) <= set(words[name])]
    misspelt = [name for name in names if has_all(wanted, words[name])]
    yield [name for name in misspelt if len(words[name]) == len(wanted)]
    yield [name for name in names if is_like(letters_of(typed), letters_of(name), NAME_LIKENESS)]
    # A lone word must be spelt more nearly, or players would be taken for played_card.
    likeness = PART_LIKENESS if len(wanted) == 1 else WORD_LIKENESS
    yield [name for name in misspelt if has_all(wanted, words[name], likeness)]
    if len(wanted) > 1:  # One word turns up in too many meanings by chance.
        described = {name: words_in(f"{name} {meanings.get(name, '')}") for name in names}
        yield [name for name in names if set(wanted) <= set(described[name])]


def has_all(wanted: list[str], words: list[str], likeness: float = WORD_LIKENESS) -> bool:
    """Say whether each wanted word is among the words, allowing for a slip in a longer one."""
    return all(
        any(is_like(each, word, likeness if len(each) > 2 else 1) for word in words)
        for each in wanted
    )


def is_like(one: str, other: str, likeness: float) -> bool:
    """Say whether two texts have the same letters in any order, or nearly the same in order."""
    return sorted(one) == sorted(other) or SequenceMatcher(None, one, other).ratio() >= likeness


def spaced(name: str) -> str:
    return re.sub(r"[\W_]+", " ", name.lower())


def letters_of(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())
