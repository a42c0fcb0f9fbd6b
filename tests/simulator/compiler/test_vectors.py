"""Vectors give what numpy gives, lane by lane."""

from typing import Annotated

import numpy as np

from simulator.compiler.jit import compile_entry
from simulator.compiler.records import CACHE_LINE, Array, Float32, Int16, Record, Shape
from simulator.compiler.vectors import at_least, at_most, dot, load, store, where_positive


class Wholes(Record):
    lanes: Annotated[Array[Int16], Shape(96)]


class Floats(Record):
    lanes: Annotated[Array[Float32], Shape(96)]


def calculate(a: Wholes, b: Wholes, x: Floats, cut: Wholes) -> tuple[int, float]:
    store(a, load(a) * 3 - load(b))
    store(x, where_positive(load(x) - 0.5, load(x) + load(x)))
    store(cut, at_most(load(x), 2.5) * 100)
    return dot(at_least(load(a), 0), load(b)), dot(load(x), load(x))


def test_vectors_agree_with_numpy_and_wrap_round_as_it_does():
    chance, (a, b, cut), x = (
        np.random.default_rng(1),
        (Wholes.zeroed() for _ in "abc"),
        Floats.zeroed(),
    )
    a.lanes, b.lanes = chance.integers(-30_000, 30_000, 96), chance.integers(-500, 500, 96)
    x.lanes = chance.normal(size=96)
    wholes = a.lanes * np.int16(3) - b.lanes
    floats = np.where(x.lanes > 0.5, 2 * x.lanes, 0)
    whole_dot, float_dot = compile_entry(calculate, "", cached=False)(a, b, x, cut)
    assert a.lanes.tolist() == wholes.tolist() and x.lanes.tolist() == floats.tolist()
    assert cut.lanes.tolist() == (np.minimum(floats, 2.5) * 100).astype(np.int16).tolist()
    assert whole_dot == np.maximum(wholes, 0).astype(int) @ b.lanes
    assert abs(float_dot - floats @ floats) < 1e-3
    assert a.address % CACHE_LINE == 0
