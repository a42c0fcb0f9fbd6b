"""Closing gaps between numba's Python and the one that users know.

Powers are one more such gap, which simulator/compiler/user_code.py closes.
"""

import math
from collections.abc import Iterable

from simulator.compiler.jit import cold_kernel


@cold_kernel
def any_of(items: Iterable[object]) -> bool:
    return len([1 for item in items if item]) > 0


@cold_kernel
def all_of(items: Iterable[object]) -> bool:
    return len([1 for item in items if not item]) == 0


# These replace Python's own in a compiled strategy.
BUILT_INS = {"any": any_of, "all": all_of, "pow": math.pow}


def as_constant(value: object) -> object:
    """Turn a list or set into a tuple of one type, the only such constant that numba reads."""
    if not isinstance(value, Iterable) or type(value) not in (list, tuple, set, frozenset):
        return value
    mixed = {type(item) for item in value} == {int, float}
    return tuple(float(item) if mixed else as_constant(item) for item in value)
