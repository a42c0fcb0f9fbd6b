"""Counts packed into few bytes, for saving and for keeping many tables in memory.

Most of a tally is empty histogram bins, and most of the rest is small numbers.
"""

import zlib
from array import array
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]
Shape = tuple[int, ...]


def pack(counts: Counts) -> bytes:
    """Compress an array, without its shape. docs/file-formats.md gives the layout.

    Like goes beside like, so that it compresses: one bin of every bucket, and one byte of every
    number.
    """
    flat = counts.ravel(order="F").view(np.uint64)
    if not len(used := np.flatnonzero(flat)):
        return b""
    flat = flat[: used[-1] + 1]
    width = -(-int(flat.max()).bit_length() // 8)
    planes = flat.astype("<u8").view(np.uint8).reshape(-1, 8).T[:width]
    return zlib.compress(bytes([width]) + planes.tobytes())


def unpack(packed: bytes, shape: Shape) -> Counts:
    """Undo `pack`. Raise ValueError if the bytes are not of an array that fits the shape."""
    counts = np.zeros(shape, "<i8", order="F")
    if packed:
        try:
            data = zlib.decompressobj().decompress(packed, counts.nbytes + 2)
        except zlib.error as error:
            raise ValueError(error) from None
        planes = np.frombuffer(data, np.uint8, offset=1).reshape(data[0], -1)
        numbers = counts.reshape(-1, order="F").view(np.uint8).reshape(-1, 8)
        numbers[: planes.shape[1], : len(planes)] = planes.T
    # In the order of any other array, or sums of fractions would differ in their last digits.
    return counts.copy(order="C")


class PackedCounts(Mapping[str, Counts]):
    """Arrays by name, each of which is unpacked afresh whenever it is read."""

    def __init__(self, packed: Mapping[str, bytes], shapes: Mapping[str, Shape]) -> None:
        # One block, since a dictionary of short pieces would take as much memory again.
        self.places, self.shapes = places_of(tuple(packed)), shapes
        self.block = b"".join(packed.values())
        self.edges = array("L", accumulate(map(len, packed.values()), initial=0))

    def packed(self, name: str) -> bytes:
        place = self.places[name]
        return self.block[self.edges[place] : self.edges[place + 1]]

    def __getitem__(self, name: str) -> Counts:
        return unpack(self.packed(name), self.shapes[name])

    def __contains__(self, name: object) -> bool:
        return name in self.places

    def __iter__(self) -> Iterator[str]:
        return iter(self.places)

    def __len__(self) -> int:
        return len(self.places)


@cache
def places_of(names: tuple[str, ...]) -> dict[str, int]:
    return {name: place for place, name in enumerate(names)}
