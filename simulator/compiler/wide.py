"""Whole numbers of 128 bits, for masks that do not fit in 64.

They take &, |, ~, <<, == and !=, and `lowest_bit`, `all_but_lowest` and `count_bits`. An ordinary
number beside one is widened, keeping its sign, so a 64-bit mask must go through `from_words`.
"""

import operator
from collections.abc import Callable

from llvmlite.ir import IntType, IRBuilder, Value
from numba import types
from numba.core.base import BaseContext
from numba.core.typing import Context, Signature
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    register_model,
    type_callable,
)

from simulator.compiler.intrinsics import WIDE, Lowering, Values, WideType
from simulator.compiler.jit import kernel
from simulator.compiler.records import Record

Wide = int
WORD_BITS = 64
BITS = IntType(2 * WORD_BITS)


class WideField(Record):
    """How a record holds one."""

    low: int
    high: int


@register_model(WideType)
class WideModel(models.PrimitiveModel):
    def __init__(self, manager: object, wide: WideType) -> None:
        super().__init__(manager, wide, BITS)


@lower_cast(types.Integer, WideType)
def emit_cast(
    context: BaseContext, builder: IRBuilder, given: types.Integer, _: WideType, value: Value
) -> Value:
    return builder.sext(context.cast(builder, value, given, types.int64), BITS)


def declare(operation: object, signature: Signature, emit: Callable[..., Value]) -> None:
    """Give an operation on wide numbers its code."""

    def type_of(one: types.Type, other: types.Type | None = None) -> Signature | None:
        return signature if WIDE in (one, other) else None

    type_callable(operation)(lambda _: type_of)
    lower_builtin(operation, *[WideType] * len(signature.args))(
        lambda _context, builder, _signature, values: emit(builder, *values)
    )


for each in (operator.and_, operator.iand):
    declare(each, WIDE(WIDE, WIDE), IRBuilder.and_)
for each in (operator.or_, operator.ior):
    declare(each, WIDE(WIDE, WIDE), IRBuilder.or_)
declare(operator.lshift, WIDE(WIDE, WIDE), IRBuilder.shl)
declare(operator.invert, WIDE(WIDE), IRBuilder.not_)
declare(operator.eq, types.boolean(WIDE, WIDE), lambda b, *both: b.icmp_unsigned("==", *both))
declare(operator.ne, types.boolean(WIDE, WIDE), lambda b, *both: b.icmp_unsigned("!=", *both))
declare(bool, types.boolean(WIDE), lambda b, value: b.icmp_unsigned("!=", value, BITS(0)))


def lower_from_words(typer: Context, low: types.Integer, high: types.Integer) -> Lowering:
    """Make a wide number of its low 64 bits and its high ones."""

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        low, high = (builder.zext(value, BITS) for value in values)
        return builder.or_(low, builder.shl(high, high.type(WORD_BITS)))

    return WIDE(types.int64, types.int64), emit


from_words: Callable[[int, int], Wide] = intrinsic(lower_from_words)


def lower_words_of(typer: Context, number: types.Integer) -> Lowering:
    """Undo `from_words`."""
    pair = types.UniTuple(types.int64, 2)

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        parts = values[0], builder.lshr(values[0], values[0].type(WORD_BITS))
        return context.make_tuple(builder, pair, [builder.trunc(p, IntType(64)) for p in parts])

    return pair(WIDE), emit


words_of: Callable[[Wide], tuple[int, int]] = intrinsic(lower_words_of)


@kernel
def read_wide(field: WideField) -> Wide:
    return from_words(field.low, field.high)


@kernel
def write_wide(field: WideField, number: Wide) -> None:
    field.low, field.high = words_of(number)


@kernel
def only(place: int) -> Wide:
    """Return the mask that has just one bit set."""
    return from_words(1, 0) << place
