"""Reading and writing the fields of records, with more told to LLVM than numba tells it.

Each access is tagged with its field, so LLVM knows that a write to one leaves the others alone, and
can keep them in registers. No index may be negative, which spares a test of each.
"""

from typing import NamedTuple

from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, ir
from numba.core.lowering import Lower

Offset = llvm.IntType(64)


class Place(NamedTuple):
    """Where a field, or an item of an array field, lies."""

    pointer: llvm.Value
    holds: types.Type
    tag: str  # Places with different tags never overlap.


class FieldLower(Lower):
    """numba's translation into LLVM's code, with our own way of reaching a `Place`."""

    def lower_expr(self, result_type: types.Type, expression: ir.Expr) -> llvm.Value:
        place = None
        if expression.op == "getattr":
            place = self.field(expression.value, expression.attr)
        elif expression.op == "getitem":
            place = self.item(expression.value, expression.index)
        elif expression.op == "static_getitem" and expression.index_var:
            place = self.item(expression.value, expression.index_var)
        if place is None:
            return super().lower_expr(result_type, expression)
        return self.context.cast(self.builder, self.read(place), place.holds, result_type)

    def lower_inst(self, statement: ir.Stmt) -> None:
        place = None
        if isinstance(statement, ir.SetAttr):
            place = self.field(statement.target, statement.attr)
        elif isinstance(statement, ir.SetItem):
            place = self.item(statement.target, statement.index)
        elif isinstance(statement, ir.StaticSetItem):
            place = self.item(statement.target, statement.index_var)
        if place is None:
            super().lower_inst(statement)
        else:
            self.write(place, statement.value)

    # An array field owns no memory, so it needs no count of references.

    def incref(self, numba_type: types.Type, value: llvm.Value) -> None:
        if not isinstance(numba_type, types.NestedArray):
            super().incref(numba_type, value)

    def decref(self, numba_type: types.Type, value: llvm.Value) -> None:
        if not isinstance(numba_type, types.NestedArray):
            super().decref(numba_type, value)

    def field(self, variable: ir.Var, name: str) -> Place | None:
        """Find `variable.name`, if that is a field of a record."""
        record = self.typeof(variable.name)
        if not isinstance(record, types.Record):
            return None
        pointer = self.moved(self.loadvar(variable.name), Offset(record.offset(name)))
        return Place(pointer, record.typeof(name), name)

    def item(self, variable: ir.Var, index: ir.Var) -> Place | None:
        """Find `variable[index]`, if that is one item of an array field."""
        array = self.typeof(variable.name)
        if not isinstance(array, types.NestedArray):
            return None
        indices = self.whole_numbers_in(index)
        if len(indices) != array.ndim:
            return None
        model = self.context.data_model_manager[array]
        pointer = model.get(self.builder, self.loadvar(variable.name), "data")
        for each, length, stride in zip(indices, array.shape, array.strides, strict=True):
            if self.context.enable_boundscheck:
                cgutils.do_boundscheck(self.context, self.builder, each, Offset(length))
            pointer = self.moved(pointer, self.builder.mul(each, Offset(stride), flags=["nsw"]))
        return Place(pointer, array.dtype, f"{array.shape} by {array.strides}")

    def whole_numbers_in(self, index: ir.Var) -> list[llvm.Value]:
        """Return an index, or those of a tuple, leaving out any slices."""
        index_type, value = self.typeof(index.name), self.loadvar(index.name)
        parts = [(value, index_type)]
        if isinstance(index_type, types.BaseTuple):
            parts = list(zip(cgutils.unpack_tuple(self.builder, value), index_type, strict=True))
        return [
            self.context.cast(self.builder, part, part_type, types.int64)
            for part, part_type in parts
            if isinstance(part_type, types.Integer)
        ]

    def moved(self, pointer: llvm.Value, offset: llvm.Value) -> llvm.Value:
        start = self.builder.bitcast(pointer, cgutils.voidptr_t)
        return self.builder.gep(start, [offset], inbounds=True)

    def pointer_to(self, held: types.Type, place: Place) -> llvm.Value:
        return self.builder.bitcast(place.pointer, self.context.get_data_type(held).as_pointer())

    def read(self, place: Place) -> llvm.Value:
        if isinstance(place.holds, types.NestedArray):
            return self.array_at(place)
        pointer = self.pointer_to(place.holds, place)
        if isinstance(place.holds, types.Record):
            return pointer
        stored = tagged(self.builder.load(pointer), place.tag)
        if place.holds == types.boolean:
            stored.set_metadata("range", self.module.add_metadata([stored.type(0), stored.type(2)]))
        return self.context.data_model_manager[place.holds].from_data(self.builder, stored)

    def array_at(self, place: Place) -> llvm.Value:
        """Describe an array field as numba does any array. All but its address is constant."""
        array, model = place.holds, self.context.data_model_manager[place.holds]
        known = {
            "nitems": array.nitems,
            "itemsize": array.strides[-1],
            "shape": array.shape,
            "strides": array.strides,
        }
        members = zip(model._fields, model.get_value_type().elements, strict=True)
        constant = model.get_value_type()([member(known.get(name)) for name, member in members])
        return model.set(self.builder, constant, self.pointer_to(array.dtype, place), "data")

    def write(self, place: Place, variable: ir.Var) -> None:
        assert isinstance(place.holds, types.Number | types.Boolean), "Use copy_record."
        given = self.loadvar(variable.name), self.typeof(variable.name)
        value = self.context.cast(self.builder, *given, place.holds)
        stored = self.context.data_model_manager[place.holds].as_data(self.builder, value)
        tagged(self.builder.store(stored, self.pointer_to(place.holds, place)), place.tag)


def tagged(access: llvm.Instruction, name: str) -> llvm.Instruction:
    """Give a load or a store the tag that LLVM's type-based alias analysis reads."""
    node = access.module.add_metadata
    tag = node([name, node(["dossim"]), Offset(0)])
    access.set_metadata("tbaa", node([tag, tag, Offset(0)]))
    return access
