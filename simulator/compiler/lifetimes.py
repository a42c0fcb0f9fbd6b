"""Keeping alive what compiled code knows only by its address: machine code, and learnt weights."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Made = TypeVar("Made")


def made_once(make: Callable[[*Arguments], Made]) -> Callable[[*Arguments], Made]:
    """Give every thread the same object for the same arguments, and keep it for good.

    `functools.cache` will not do. Threads that ask it at the same moment each make an object, and
    all but one of those are freed while their addresses are still in use.
    """
    made: dict[tuple[*Arguments], Made] = {}
    lock = threading.Lock()

    @wraps(make)
    def recall(*arguments: *Arguments) -> Made:
        if arguments not in made:  # What is ready need not wait for another thread's compiling.
            with lock:
                if arguments not in made:
                    made[arguments] = make(*arguments)
        return made[arguments]

    return recall
