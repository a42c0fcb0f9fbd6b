"""Intrinsics whose answers a game would seldom put to the test."""

import math
from typing import Annotated

from simulator.compiler.intrinsics import highest_bit, ordinal, places_above
from simulator.compiler.jit import compile_entry
from simulator.compiler.records import Array, Record, Shape, UInt8


class Counts(Record):
    small: Annotated[Array[UInt8], Shape(80)]
    large: Annotated[Array[int], Shape(10)]


def ordinals(real: float, whole: int) -> tuple[int, int]:
    return ordinal(real), ordinal(whole)


def places(counts: Counts, bits: int) -> tuple[int, int, int, int]:
    first_64, rest = places_above(counts.small, 2, 0), places_above(counts.small, 2, 64)
    return first_64, rest, places_above(counts.large, 2, 0), highest_bit(bits)


def test_ordinals_sort_as_their_numbers_do():
    compiled = compile_entry(ordinals, "", cached=False)
    rising = [-math.inf, -1e300, -2.5, -5e-324, 0.0, 5e-324, 1.0, 1 + 2**-52, math.inf]
    found = [compiled(each, 0)[0] for each in rising]
    assert found == sorted(set(found)) and found[0] > -(2**63)
    assert compiled(-0.0, -(2**60) - 1) == (compiled(0.0, 0)[0], -(2**60) - 1)


def test_places_are_numbered_from_the_lowest_bit():
    counts = Counts.zeroed()
    counts.small[[0, 5, 40, 62, 64, 79]] = [3, 2, 200, 3, 3, 9]
    counts.large[[1, 3, 9]] = [3, 2, 2**40]
    found = compile_entry(places, "", cached=False)(counts, 0b101001)
    assert found == (1 | 1 << 40 | 1 << 62, 1 | 1 << 15, 1 << 1 | 1 << 9, 5)
