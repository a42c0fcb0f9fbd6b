"""Failures that are explained to the user, with their cause and remedy, and not traced back."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from simulator.names import homes_of, idea_behind
from simulator.similarity import close_names, is_misspelling


class DossimError(Exception):
    """Something went wrong that is not the input's fault, such as a full disk. Exit status 1."""


class InputError(DossimError, ValueError):
    """An argument or a file is wrong. Exit status 2."""


class TooNewError(InputError):
    """A file is sound, but only a newer dossim can read it."""


def quoted(value: object) -> str:
    """Put a user's value in quotes for a message, cut short if it is huge."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def unknown(
    what: str,
    name: object,
    known: Iterable[str],
    meanings: Mapping[str, str] | None = None,
    value: object = None,
) -> InputError:
    """Make the error for a name that is not on a list.

    `meanings` explain the names on the list. `value` is any that the name was given.
    """
    choices, typed = (
        list(known),
        f"{name}={value}" if isinstance(value, str | int | float) else name,
    )
    remedy = advice_for(typed, choices, meanings) or f"Choose from: {', '.join(choices)}."
    return InputError(f"Unknown {what} {quoted(name)}. {remedy}")


def advice_for(
    name: object, known: Iterable[str] = (), meanings: Mapping[str, str] | None = None
) -> str:
    """Answer the idea behind a name, if there is one, and otherwise find its remedy.

    An idea gives way to a misspelling. It also does to any close name on a list with no meanings,
    since such a list is not of rules: greedy:skip=0.1 is a slip.
    """
    (typed, equals, value), choices = str(name).partition("="), list(known)
    if equals and "." in typed and (homes := homes_of(f"{typed.rpartition('.')[2]}={value}")):
        return " ".join(homes)  # As for effect.1.amount=2, by its field.
    is_near = is_misspelling(typed, choices) if meanings else close_names(typed, choices, {})
    return ("" if is_near else idea_behind(name)) or remedy_for(name, choices, meanings)


def remedy_for(
    name: object, known: Iterable[str] = (), meanings: Mapping[str, str] | None = None
) -> str:
    """Say where a name does belong, if anywhere, and which known names it may stand for."""
    meanings = meanings or {}
    close = close_names(str(name).partition("=")[0], known, meanings)
    homes = homes_of(name) or ([] if close else homes_of(name, loosely=True))
    if not close:
        return " ".join(homes)
    shown = [f"'{each}' ({meanings[each]})" if each in meanings else f"'{each}'" for each in close]
    question = f"Did you mean {' or '.join(shown)}?"
    # Names that come with their meanings answer the question better than another home would.
    return " ".join([question, *homes] if meanings else [*homes, question])


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a place, such as a file and line, in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
