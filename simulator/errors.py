"""Failures that are explained to the user, with their cause and remedy, and not traced back."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from simulator.names import homes_of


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


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """Make the error for a name that is not on a list.

    It says where the name does belong, if anywhere, and gives the nearest name on the list.
    """
    choices = list(known)
    near = difflib.get_close_matches(str(name).lower()[:100], choices, n=1)
    remedies = [*homes_of(name), *(f"Did you mean '{each}'?" for each in near)]
    remedy = " ".join(remedies) or f"Choose from: {', '.join(choices)}."
    return InputError(f"Unknown {what} {quoted(name)}. {remedy}")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a place, such as a file and line, in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
