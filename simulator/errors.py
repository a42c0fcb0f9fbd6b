"""Failures that are explained to the user, with their cause and remedy, and not traced back."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from simulator.names import did_you_mean, hints_for


@dataclass(frozen=True)
class Location:
    """Where some input is, as far as that is known. As text, it is the start of a message."""

    file: str | None = None
    line: int | None = None
    field: str | None = None  # An option, a rule, or a path such as effects.2.amount.
    label: str = ""  # What to call input that is in no file, such as "effect 2".

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file or self.label


NOWHERE = Location()


class DossimError(Exception):
    """Something went wrong that is not the input's fault, such as a full disk. Exit status 1."""


class InputError(DossimError, ValueError):
    """An argument or a file is wrong. Exit status 2. docs/python.md describes its attributes."""

    def __init__(self, reason: str, where: Location = NOWHERE) -> None:
        super().__init__(f"{where}: {reason}" if str(where) else reason)
        self.reason, self.field, self.file, self.line = reason, where.field, where.file, where.line
        self.argument: str | None = None  # What was being read, such as one player.
        self.option: str | None = None  # The option of a study that gave that.


class TooNewError(InputError):
    """A file is sound, but only a newer dossim can read it."""


@contextmanager
def located(where: Location | str) -> Iterator[None]:
    """Put a location, or just a label, in front of any input error raised inside.

    An error that is already in a file keeps its file, line and field, since it is mended there.
    """
    where = Location(label=where) if isinstance(where, str) else where
    try:
        yield
    except InputError as inner:
        error = InputError(str(inner), where)
        vars(error).update(vars(inner))
        if not inner.file:
            error.file, error.line, error.field = where.file, where.line, where.field or inner.field
        raise error from None


@contextmanager
def reading(argument: object) -> Iterator[None]:
    """Note in any input error which argument was being read, so that its option can be found."""
    try:
        yield
    except InputError as error:
        error.argument = str(argument)
        raise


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
    choices = list(known)
    typed = f"{name}={value}" if isinstance(value, str | int | float) else name
    remedy = remedy_for(typed, choices, meanings) or f"Choose from: {', '.join(choices)}."
    return InputError(f"Unknown {what} {quoted(name)}. {remedy}")


def remedy_for(
    typed: object, known: Iterable[str] = (), meanings: Mapping[str, str] | None = None
) -> str:
    """Give any hints for a NAME or NAME=VALUE, and the known names that it may stand for."""
    question = did_you_mean(str(typed).partition("=")[0], known, meanings)
    return " ".join([*hints_for(typed), question]).strip()
