"""Failures that are explained to the user, with their cause and remedy, and not traced back."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class DossimError(Exception):
    """Something went wrong that is not the input's fault, such as a full disk. Exit status 1."""


class InputError(DossimError, ValueError):
    """An argument or a file is wrong. Exit status 2."""


def quoted(value: object) -> str:
    """A user's value as a message shows it: in quotes, and cut short if it is huge."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def unknown(what: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that is not on a list, with the nearest one that is."""
    choices = list(known)
    near = difflib.get_close_matches(str(name).lower()[:100], choices, n=1)
    remedy = f"Did you mean '{near[0]}'?" if near else f"Choose from: {', '.join(choices)}."
    return InputError(f"Unknown {what} {quoted(name)}. {remedy}")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a place, such as a file and line, in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
