"""The @strategy decorator. It is apart from the compiler so that importing it costs nothing."""

from collections.abc import Callable
from typing import TypeVar

MARK = "is_dossim_strategy"

Function = TypeVar("Function", bound=Callable[..., object])


def strategy(function: Function) -> Function:
    """Mark `function(view, move)`, which scores a move, as a strategy. The highest is played.

    Further arguments with a number or True/False as their default are its parameters.
    """
    setattr(function, MARK, True)
    return function


def is_strategy(value: object) -> bool:
    return getattr(value, MARK, None) is True
