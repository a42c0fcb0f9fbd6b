"""A record's annotations give its layout, and Python and compiled code share its memory."""

from typing import Annotated

import numpy as np

from simulator.compiler.intrinsics import view_as
from simulator.compiler.jit import compile_entry
from simulator.compiler.records import CACHE_LINE, Array, Record, Shape, UInt8


class Inner(Record):
    size: int  # numpy's own records have an attribute of this name.
    flag: bool


class Spare(Record):
    words: Annotated[Array[int], Shape(2)]


class Outer(Record):
    small: UInt8
    grid: Annotated[Array[float], Shape(2, 3)]
    inners: Annotated[Array[Inner], Shape(4)]
    spare: Spare


as_inner = view_as(Inner)


def grow(outer: Outer, by: int) -> int:
    outer.inners[2].size += by
    as_inner(outer.spare).size = outer.small
    return int(outer.grid[1, 2])


def test_the_layout_follows_the_annotations():
    inner = np.dtype([("size", np.int64), ("flag", np.bool_)], align=True)
    spare = np.dtype([("words", np.int64, 2)], align=True)
    fields = [("small", np.uint8), ("grid", np.float64, (2, 3)), ("inners", inner, 4)]
    assert Outer.dtype == np.dtype([*fields, ("spare", spare)], align=True)


def test_python_and_compiled_code_see_each_other_s_writes():
    outer = Outer.zeroed()
    outer.small, outer.grid[1, 2], outer.inners[2].size = 200, 7.5, 40
    assert compile_entry(grow, "a test", cached=False)(outer, 2) == 7
    assert [inner.size for inner in outer.inners] == [0, 0, 42, 0]
    assert Inner.within(outer.spare).size == 200


def test_a_record_keeps_its_alignment_inside_others():
    class Line(Record, alignment=CACHE_LINE):
        first: UInt8

    class Middle(Record):
        flag: bool
        lines: Annotated[Array[Line], Shape(2)]

    class Whole(Record):
        size: int
        middle: Middle

    whole = Whole.zeroed()
    assert [line.address - whole.address for line in whole.middle.lines] == [128, 192]
    assert whole.address % CACHE_LINE == 0
