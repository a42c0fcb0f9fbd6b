"""The few operations that Python cannot express, written as LLVM instructions.

Most work in compiled code only. For each, a function takes the numba types of the arguments and
returns a signature and an emitter; the line after it gives the intrinsic's name and Python type.
"""

import ctypes
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from llvmlite.ir import FunctionType, IntType, IRBuilder, PointerType, Value, VectorType
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typeconv import Conversion
from numba.core.typing import Context, Signature
from numba.extending import intrinsic, lower_builtin, type_callable

from simulator.compiler.jit import numba_type
from simulator.compiler.records import Array, Record

Item = TypeVar("Item")
SomeRecord = TypeVar("SomeRecord", bound=Record)
Values = Sequence[Value]
Emitter = Callable[[BaseContext, IRBuilder, Signature, Values], Value]
Lowering = tuple[Signature, Emitter]


class WideType(types.Type):
    """What numba knows a number of 128 bits as: see wide.py."""

    def can_convert_from(self, typer: Context, other: types.Type) -> Conversion | None:
        return Conversion.safe if isinstance(other, types.Integer) else None


WIDE = WideType("int128")


def mask_type(bits: types.Type) -> types.Type:
    return WIDE if bits == WIDE else types.int64


def lower_widen(typer: Context, number: types.Integer) -> Lowering:
    """Convert a narrow or unsigned integer to a signed one of 64 bits.

    numba makes a float of a value that is signed on one path and unsigned on another, and lets
    unsigned subtraction wrap round. So such a field is widened as it is read.
    """

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        return context.cast(builder, values[0], number, types.int64)

    return types.int64(number), emit


widen: Callable[[int], int] = intrinsic(lower_widen)


def lower_lowest_bit(typer: Context, bits: types.Integer) -> Lowering:
    """Return the position of the lowest set bit. There must be one."""

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        return builder.trunc(builder.cttz(values[0], cgutils.true_bit), IntType(64))

    return types.int64(mask_type(bits)), emit


lowest_bit: Callable[[int], int] = intrinsic(lower_lowest_bit)


def lower_all_but_lowest(typer: Context, bits: types.Integer) -> Lowering:
    """Clear the lowest set bit, even if it is the sign bit, where numba's sums may not overflow."""

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        return builder.and_(values[0], builder.sub(values[0], values[0].type(1)))

    return mask_type(bits)(mask_type(bits)), emit


all_but_lowest: Callable[[int], int] = intrinsic(lower_all_but_lowest)


def lower_highest_bit(typer: Context, bits: types.Integer) -> Lowering:
    """Return the position of the highest set bit. There must be one."""

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        return builder.sub(IntType(64)(63), builder.ctlz(values[0], cgutils.true_bit))

    return types.int64(types.int64), emit


highest_bit: Callable[[int], int] = intrinsic(lower_highest_bit)


def lower_count_bits(typer: Context, bits: types.Integer) -> Lowering:
    """Count the bits that are set."""

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        return builder.trunc(builder.ctpop(values[0]), IntType(64))

    return types.int64(mask_type(bits)), emit


count_bits: Callable[[int], int] = intrinsic(lower_count_bits)


def lower_places_above(
    typer: Context, array: types.NestedArray, limit: types.Integer, first: types.Integer
) -> Lowering:
    """Return a mask of the places in an array field that hold more than a limit.

    It covers up to 64 places from the `first`. That and the limit must be constants.
    """
    count = min(array.nitems - first.literal_value, 64)

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        every = VectorType(context.get_data_type(array.dtype), count)
        data = context.make_array(array)(context, builder, values[0]).data
        start = builder.gep(data, [IntType(64)(first.literal_value)])
        items = builder.load(builder.bitcast(start, every.as_pointer()), align=1)
        above = builder.icmp_unsigned(">", items, every([limit.literal_value] * count))
        return builder.zext(builder.bitcast(above, IntType(count)), IntType(64))

    return types.int64(array, limit, first), emit


places_above: Callable[[Array[int], int, int], int] = intrinsic(prefer_literal=True)(
    lower_places_above
)


def lower_assume(typer: Context, fact: types.Boolean) -> Lowering:
    """Tell the compiler something that it cannot work out, so that it can drop tests of it."""

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        builder.assume(values[0])
        return context.get_dummy_value()

    return types.none(types.boolean), emit


assume: Callable[[bool], None] = intrinsic(lower_assume)


def rarely(condition: int) -> bool:
    """Return whether a condition holds. Compiled, what depends on it lies off the usual path."""
    return bool(condition)


@type_callable(rarely)
def type_rarely(typer: Context) -> Callable[[types.Type], types.Type]:
    return lambda condition: types.boolean


@lower_builtin(rarely, types.Any)
def emit_rarely(
    context: BaseContext, builder: IRBuilder, signature: Signature, values: Values
) -> Value:
    holds = context.cast(builder, values[0], signature.args[0], types.boolean)
    function_type = FunctionType(cgutils.bool_t, [cgutils.bool_t] * 2)
    expect = cgutils.get_or_insert_function(builder.module, function_type, "llvm.expect.i1")
    return builder.call(expect, [holds, cgutils.false_bit])


def lower_select(
    typer: Context, condition: types.Type, if_true: types.Type, if_false: types.Type
) -> Lowering:
    """Return `if_true if condition else if_false`, with no branch to be mispredicted."""

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        chosen = builder.select(*values)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    common = typer.unify_types(types.unliteral(if_true), types.unliteral(if_false))
    return common(types.boolean, common, common), emit


select: Callable[[int, Item, Item], Item] = intrinsic(lower_select)


def lower_ordinal(typer: Context, number: types.Number) -> Lowering:
    """Return a whole number that sorts as a number does among its type. Those compare sooner."""

    def emit(
        context: BaseContext, builder: IRBuilder, signature: Signature, values: Values
    ) -> Value:
        if signature.args[0] == types.int64:
            return values[0]
        whole = IntType(64)
        bits = builder.bitcast(builder.fadd(values[0], values[0].type(0)), whole)  # −0 + 0 is 0.
        return builder.xor(bits, builder.lshr(builder.ashr(bits, whole(63)), whole(1)))

    return types.int64(types.int64 if number == types.int64 else types.float64), emit


ordinal: Callable[[float], int] = intrinsic(lower_ordinal)


def lower_copy_record(typer: Context, target: types.Record, source: types.Record) -> Lowering:
    """Copy one record over another. Assigning goes byte by byte, and takes minutes to compile."""

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        size = context.get_constant(types.intp, target.size)
        cgutils.raw_memcpy(builder, *values, size, 1)
        return context.get_dummy_value()

    return types.none(target, target), emit


copy_record: Callable[[SomeRecord, SomeRecord], None] = intrinsic(lower_copy_record)


def lower_copy_start(
    typer: Context, target: types.Record, source: types.Record, size: types.Integer
) -> Lowering:
    """Copy the first `size` bytes of one record over another."""

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        cgutils.raw_memcpy(builder, *values, 1)
        return context.get_dummy_value()

    return types.none(target, target, types.intp), emit


copy_start: Callable[[SomeRecord, SomeRecord, int], None] = intrinsic(lower_copy_start)


def lower_swap_records(typer: Context, one: types.Record, other: types.Record) -> Lowering:
    """Exchange the contents of two records."""

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        size = context.get_constant(types.intp, one.size)
        spare = cgutils.alloca_once(builder, context.get_data_type(one))
        for target, source in [(spare, values[0]), values, (values[1], spare)]:
            cgutils.raw_memcpy(builder, target, source, size, 1)
        return context.get_dummy_value()

    return types.none(one, one), emit


swap_records: Callable[[SomeRecord, SomeRecord], None] = intrinsic(lower_swap_records)


def lower_move_counts(typer: Context, totals: types.Record, counts: types.Record) -> Lowering:
    """Add each field of a record of 64-bit counters to the same field of another, and zero it."""

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        for name in totals.fields:
            total, count = (
                cgutils.get_record_member(builder, record, totals.offset(name), IntType(64))
                for record in values
            )
            builder.store(builder.add(builder.load(total), builder.load(count)), total)
            builder.store(IntType(64)(0), count)
        return context.get_dummy_value()

    return types.none(totals, totals), emit


move_counts: Callable[[SomeRecord, SomeRecord], None] = intrinsic(lower_move_counts)


def lower_call_address(typer: Context, address: types.Integer, arguments: types.Tuple) -> Lowering:
    """Call the entry at an address with a tuple of arguments, and return its integer result.

    The entry must have been compiled for just those types. Any exception it raises is passed on.
    """

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        convention, argument_types = context.call_conv, tuple(arguments)
        pointer = PointerType(convention.get_function_type(types.int64, argument_types))
        entry = builder.inttoptr(values[0], pointer)
        status, result = convention.call_function(
            builder, entry, types.int64, argument_types, cgutils.unpack_tuple(builder, values[1])
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, arguments), emit


call_address: Callable[[int, tuple[Record | int, ...]], int] = intrinsic(lower_call_address)


def view_as(record_type: type[SomeRecord]) -> Callable[[Record], SomeRecord]:
    """Make an intrinsic that views a record's memory as another type, like `Record.within`."""
    target = numba_type(record_type)

    def lower_view(typer: Context, memory: types.Record) -> Lowering:
        assert target.size <= memory.size, f"{record_type.__name__} has outgrown its memory"

        def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
            return builder.bitcast(values[0], context.get_value_type(target))

        return target(memory), emit

    view: Callable[[Record], SomeRecord] = intrinsic(lower_view)
    return view


def view_at(record_type: type[SomeRecord]) -> Callable[[int], SomeRecord]:
    """Make a function, for Python and compiled code alike, that views the record at an address."""
    target = numba_type(record_type)

    def view(address: int) -> SomeRecord:
        memory = (ctypes.c_char * target.size).from_address(address)
        return record_type(np.frombuffer(memory, record_type.dtype)[0])

    def emit(context: BaseContext, builder: IRBuilder, _: Signature, values: Values) -> Value:
        return builder.inttoptr(values[0], context.get_value_type(target))

    type_callable(view)(lambda typer: lambda address: target)
    lower_builtin(view, types.int64)(emit)
    return view
