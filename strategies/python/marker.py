"""The @strategy decorator. It is apart from the compiler so that importing it costs nothing."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def strategy(function: Function) -> Function:
    """Mark `function(view, move)`, which scores a move, as a strategy. The highest is played.

    Further arguments with a number or True/False as their default are its parameters.
    """
    function.is_dossim_strategy = True  # type: ignore[attr-defined]
    return function


def is_strategy(value: object) -> bool:
    return getattr(value, "is_dossim_strategy", None) is True
