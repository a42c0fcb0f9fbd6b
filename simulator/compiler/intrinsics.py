"""The few operations that Python has no words for, written as LLVM instructions."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def lowest_card(typer: Any, cards: Any) -> Any:
    """The lowest bit of a set that is not empty."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return types.int64(types.int64), emit


@intrinsic
def assume(typer: Any, fact: Any) -> Any:
    """Tell the compiler something that it cannot work out, so that it can drop tests of it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.assume(arguments[0])
        return context.get_dummy_value()

    return types.none(types.boolean), emit


@intrinsic
def select(typer: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """`if_true if condition else if_false`, with no branch for the processor to mispredict."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    kind = typer.unify_types(types.unliteral(if_true), types.unliteral(if_false))
    return kind(types.boolean, kind, kind), emit


@intrinsic
def copy_record(typer: Any, target: Any, source: Any) -> Any:
    """Assigning a record would copy it byte by byte, which takes minutes to compile."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        size = context.get_constant(types.intp, target.size)
        cgutils.raw_memcpy(builder, *arguments, size, 1)
        return context.get_dummy_value()

    return types.none(target, target), emit


@intrinsic
def move_counts(typer: Any, totals: Any, counts: Any) -> Any:
    """Add each field of a record of 64-bit counters to the same field of another, and zero it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        for name in totals.fields:
            total, count = (
                cgutils.get_record_member(builder, record, totals.offset(name), ir.IntType(64))
                for record in arguments
            )
            builder.store(builder.add(builder.load(total), builder.load(count)), total)
            builder.store(ir.IntType(64)(0), count)
        return context.get_dummy_value()

    return types.none(totals, totals), emit


@intrinsic
def call_policy(typer: Any, address: Any, me: Any, table: Any, rules: Any, offer: Any) -> Any:
    """Call a compiled chooser by its address, passing on any exception that it raises.

    As an address is plain data in a player's record, the engine is compiled once for all
    strategies, and search can seat imagined players as it seats real ones.
    """
    records = (me, table, rules, offer)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention = context.call_conv
        pointer = ir.PointerType(convention.get_function_type(types.int64, records))
        chooser = builder.inttoptr(arguments[0], pointer)
        status, move = convention.call_function(
            builder, chooser, types.int64, records, arguments[1:]
        )
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return move

    return types.int64(types.int64, *records), emit
