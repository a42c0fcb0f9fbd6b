"""Vectors of a fixed length, which compiled code keeps in the processor's vector registers.

A vector is loaded from a record whose one field is an array, and stored to such a record. It takes
+, − and *, with another vector or with a number on its right. Whole numbers wrap round, and floats
are added in one fixed order, so a result is the same on every processor.
"""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Protocol, Self

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Context, Signature
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from simulator.compiler.fields import tagged
from simulator.compiler.intrinsics import Emitter, Lowering, Values
from simulator.compiler.records import Record

INT32 = ir.IntType(32)
# LLVM takes a vector apart lane by lane unless its length is a power of two. So ours are lists of
# pieces, each of this many lanes at most.
PIECE = 32
Pieces = list[ir.Value]


class Vector(Protocol):
    def __add__(self, other: Self | float, /) -> Self: ...

    def __sub__(self, other: Self | float, /) -> Self: ...

    def __mul__(self, other: Self | float, /) -> Self: ...


class VectorType(types.Type):
    """What numba knows a vector as."""

    def __init__(self, lane: types.Number, length: int) -> None:
        self.lane, self.length, self.is_float = lane, length, isinstance(lane, types.Float)
        self.piece_lanes = min(length, PIECE)
        assert length % self.piece_lanes == 0 and self.piece_lanes.bit_count() == 1
        super().__init__(f"Vector({lane}, {length})")

    @property
    def piece(self) -> ir.VectorType:
        lane = ir.FloatType() if self.is_float else ir.IntType(self.lane.bitwidth)
        return ir.VectorType(lane, self.piece_lanes)

    def places_in(self, builder: ir.IRBuilder, record: ir.Value) -> Pieces:
        """Return the address of each piece of the vector that a record holds."""
        first = builder.bitcast(record, self.piece.as_pointer())
        return [builder.gep(first, [INT32(n)]) for n in range(self.length // self.piece_lanes)]


@register_model(VectorType)
class VectorModel(models.PrimitiveModel):
    def __init__(self, manager: object, vector: VectorType) -> None:
        pieces = ir.ArrayType(vector.piece, vector.length // vector.piece_lanes)
        super().__init__(manager, vector, pieces)


def vector_in(record: types.Record) -> VectorType:
    ((_, array),) = record.members
    return VectorType(array.dtype, array.nitems)


def lower_load(typer: Context, record: types.Record) -> Lowering:
    vector = vector_in(record)

    def emit(context: BaseContext, builder: ir.IRBuilder, _: Signature, values: Values) -> ir.Value:
        places = vector.places_in(builder, values[0])
        return cgutils.pack_array(builder, [builder.load(place, align=1) for place in places])

    return vector(record), emit


load: Callable[[Record], Vector] = intrinsic(lower_load)


def lower_store(typer: Context, record: types.Record, vector: VectorType) -> Lowering:
    """Store a vector. Floats are cut to whole numbers if need be, and must then be in range."""
    target = vector_in(record)

    def emit(context: BaseContext, builder: ir.IRBuilder, _: Signature, values: Values) -> ir.Value:
        pieces, places = (
            cgutils.unpack_tuple(builder, values[1]),
            target.places_in(builder, values[0]),
        )
        for piece, place in zip(pieces, places, strict=True):
            stored = piece if target == vector else builder.fptosi(piece, target.piece)
            tagged(builder.store(stored, place, align=1), "vector")
        return context.get_dummy_value()

    return types.none(record, vector), emit


store: Callable[[Record, Vector], None] = intrinsic(lower_store)


def lanes(builder: ir.IRBuilder, piece: ir.Value, places: list[int] | range) -> ir.Value:
    """Make a piece of some lanes of another."""
    mask = ir.Constant(ir.VectorType(INT32, len(places)), list(places))
    return builder.shuffle_vector(piece, piece, mask)


def paired_pieces(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> list[tuple[ir.Value, ir.Value]]:
    """Pair each piece of a vector with the other operand's. A number is put in every lane."""
    vector, other = signature.args
    own = cgutils.unpack_tuple(builder, values[0])
    if other == vector:
        return list(zip(own, cgutils.unpack_tuple(builder, values[1]), strict=True))
    number = context.cast(builder, values[1], other, vector.lane)
    first = builder.insert_element(vector.piece(ir.Undefined), number, INT32(0))
    return [(piece, lanes(builder, first, [0] * vector.piece_lanes)) for piece in own]


def lane_by_lane(operation: Callable[[ir.IRBuilder, ir.Value, ir.Value], ir.Value]) -> Emitter:
    """Make the emitter of an operation on two operands, given what it does to a pair of pieces."""

    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
    ) -> ir.Value:
        pairs = paired_pieces(context, builder, signature, values)
        return cgutils.pack_array(builder, [operation(builder, *pair) for pair in pairs])

    return emit


def is_float(piece: ir.Value) -> bool:
    return isinstance(piece.type.element, ir.FloatType)


def declare_operator(name: str) -> None:
    """Let vectors take an operator, which Python and LLVM both know by this name."""

    def result_type(vector: types.Type, other: types.Type) -> types.Type | None:
        fits = other == vector or isinstance(other, types.Number)
        return vector if isinstance(vector, VectorType) and fits else None

    def calculate(builder: ir.IRBuilder, one: ir.Value, other: ir.Value) -> ir.Value:
        return getattr(builder, f"f{name}" if is_float(one) else name)(one, other)

    for operation in (getattr(operator, name), getattr(operator, f"i{name}")):
        type_callable(operation)(lambda typer: result_type)
        for other_type in (VectorType, types.Number):
            lower_builtin(operation, VectorType, other_type)(lane_by_lane(calculate))


for operator_name in ("add", "sub", "mul"):
    declare_operator(operator_name)


def is_above(builder: ir.IRBuilder, one: ir.Value, other: ir.Value) -> ir.Value:
    return (builder.fcmp_ordered if is_float(one) else builder.icmp_signed)(">", one, other)


def lower_at_least(typer: Context, vector: VectorType, least: types.Number) -> Lowering:
    return vector(vector, least), lane_by_lane(lambda b, x, y: b.select(is_above(b, x, y), x, y))


def lower_at_most(typer: Context, vector: VectorType, most: types.Number) -> Lowering:
    return vector(vector, most), lane_by_lane(lambda b, x, y: b.select(is_above(b, y, x), x, y))


at_least: Callable[[Vector, float], Vector] = intrinsic(lower_at_least)
at_most: Callable[[Vector, float], Vector] = intrinsic(lower_at_most)


def lower_where_positive(typer: Context, gate: VectorType, vector: VectorType) -> Lowering:
    """Keep the lanes of a vector in which `gate` is above zero, and make the others zero."""
    zeros = vector.piece(None)
    emit = lane_by_lane(lambda b, x, y: b.select(is_above(b, x, zeros), y, zeros))
    return vector(vector, vector), emit


where_positive: Callable[[Vector, Vector], Vector] = intrinsic(lower_where_positive)


def whole_products(builder: ir.IRBuilder, one: ir.Value, other: ir.Value) -> ir.Value:
    """Multiply two pieces in 32 bits and add neighbouring lanes, which is one instruction."""
    wide = ir.VectorType(INT32, one.type.count)
    products = builder.mul(builder.sext(one, wide), builder.sext(other, wide))
    return builder.add(*(lanes(builder, products, range(odd, wide.count, 2)) for odd in (0, 1)))


def lower_dot(typer: Context, one: VectorType, other: VectorType) -> Lowering:
    """Multiply two vectors lane by lane, and add up the products."""

    def emit(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
    ) -> ir.Value:
        pairs = paired_pieces(context, builder, signature, values)
        add = builder.fadd if one.is_float else builder.add
        multiply = builder.fmul if one.is_float else partial(whole_products, builder)
        sums = reduce(add, [multiply(*pair) for pair in pairs])
        while half := sums.type.count // 2:
            sums = add(*(lanes(builder, sums, range(start, start + half)) for start in (0, half)))
        total, lane = (
            builder.extract_element(sums, INT32(0)),
            types.float32 if one.is_float else types.int32,
        )
        return context.cast(builder, total, lane, signature.return_type)

    return (types.float64 if one.is_float else types.int64)(one, one), emit


dot: Callable[[Vector, Vector], float] = intrinsic(lower_dot)
