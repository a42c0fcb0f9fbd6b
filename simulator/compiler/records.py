"""Records: annotated classes that give the engine its memory layout and mypy its field names.

    class Hand(Record):
        size: int
        count: Annotated[Array[UInt8], Shape(56)]

Compiled code is passed a pointer to a numpy record of `Hand.dtype`, and reads `hand.size` from it.
Python reads and writes the same memory through an instance, such as `Hand.zeroed()`.
"""

import mmap
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, ClassVar, Protocol, Self, TypeVar, get_args, get_origin, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

Item = TypeVar("Item")

# A plain `int` has 64 bits and a sign. Compiled arithmetic on these needs `widen` first.
UInt8 = Annotated[int, np.uint8]
Int16 = Annotated[int, np.int16]
UInt16 = Annotated[int, np.uint16]
Int32 = Annotated[int, np.int32]
UInt32 = Annotated[int, np.uint32]
Float32 = Annotated[float, np.float32]

CACHE_LINE = 64  # Bytes. A vector that straddles two is slower to load.

PLAIN_TYPES: dict[object, type] = {int: np.int64, float: np.float64, bool: np.bool_}


class Array(Protocol[Item]):
    """An array in a record or passed to a kernel. With several dimensions, index it by a tuple."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Item]: ...

    @overload
    def __getitem__(self, index: int | np.uint64 | tuple[int, ...], /) -> Item: ...
    @overload
    def __getitem__(self, index: slice, /) -> Self: ...

    @overload
    def __setitem__(self, index: int | tuple[int, ...], value: Item, /) -> None: ...
    @overload
    def __setitem__(self, index: slice, value: Iterable[Item], /) -> None: ...


class Shape:
    """The length of an array field in each of its dimensions."""

    def __init__(self, *lengths: int) -> None:
        self.lengths = lengths


class Record:
    """The base of every record. An instance is a view of `raw`, which is what kernels take."""

    dtype: ClassVar[np.dtype[np.void]]
    alignment: ClassVar[int]  # Its place in another record is a multiple of so many bytes.

    def __init__(self, raw: np.void) -> None:
        self.raw = raw

    def __init_subclass__(cls, alignment: int = 1) -> None:
        hints, size = cls.__annotations__, 0
        formats, offsets = [dtype_of(hint) for hint in hints.values()], []
        for hint, dtype in zip(hints.values(), formats, strict=True):
            inner = record_type_in(hint)
            step = inner.alignment if inner else dtype.alignment
            offsets.append(size + -size % step)
            size, alignment = offsets[-1] + dtype.itemsize, max(alignment, step)
        size, cls.alignment = size + -size % alignment, alignment
        cls.dtype = np.dtype(
            {"names": [*hints], "formats": formats, "offsets": offsets, "itemsize": size},
            align=True,
        )
        for name, hint in hints.items():
            setattr(cls, name, property(partial(read, name, hint), partial(write, name)))

    @property
    def address(self) -> int:
        """Where the record lies in memory, for `view_at`."""
        return int(np.frombuffer(self.raw.data, np.uint8).ctypes.data)

    @classmethod
    def offset_of(cls, name: str) -> int:
        """Return the number of bytes that come before a field."""
        assert cls.dtype.fields
        return cls.dtype.fields[name][1]

    @classmethod
    def zeroed(cls) -> Self:
        """Allocate a record with every field zero."""
        return cls.from_bytes(b"")

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        """Allocate a record that begins with some bytes, as `raw.tobytes()` gives them.

        Fresh pages suit any alignment, and take no memory until they are written to.
        """
        memory = mmap.mmap(-1, cls.dtype.itemsize, access=mmap.ACCESS_COPY)
        memory.write(content)
        return cls(np.frombuffer(memory, cls.dtype)[0])

    @classmethod
    def array(cls, length: int) -> NDArray[np.void]:
        """Allocate an array of records with every field zero."""
        return np.zeros(length, cls.dtype)

    @classmethod
    def within(cls, memory: "Record") -> Self:
        """View another record's memory as a record of this type."""
        return cls(np.frombuffer(memory.raw[0], cls.dtype, count=1)[0])


def dtype_of(hint: object) -> np.dtype[np.generic]:
    """Return the numpy type that a field's annotation stands for."""
    if get_origin(hint) is Annotated:
        annotated, detail = get_args(hint)
        if isinstance(detail, Shape):
            return np.dtype((dtype_of(*get_args(annotated)), detail.lengths))
        return np.dtype(detail)
    if isinstance(hint, type) and issubclass(hint, Record):
        return hint.dtype
    assert isinstance(hint, type), f"{hint} cannot be the type of a field"
    return np.dtype(PLAIN_TYPES.get(hint, hint))


def record_type_in(hint: object) -> type[Record] | None:
    """Return the record type of a field that is a record or an array of them."""
    if isinstance(hint, type):
        return hint if issubclass(hint, Record) else None
    return record_type_in(get_args(hint)[0])


def read(name: str, hint: object, record: Record) -> object:
    """Read a field, as a Python number or as a view that can be written through."""
    value, record_type = record.raw[name], record_type_in(hint)
    if isinstance(value, np.ndarray):
        return [record_type(item) for item in value] if record_type else value
    return record_type(value) if record_type else value.item()


def write(name: str, record: Record, value: Record | ArrayLike) -> None:
    record.raw[name] = value.raw if isinstance(value, Record) else value
