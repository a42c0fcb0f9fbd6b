"""Dictionaries as constants of compiled code, which numba lacks. They can be read, not changed."""

import operator
from collections.abc import Callable
from dataclasses import dataclass

from llvmlite.ir import IRBuilder, Value
from numba import typeof, types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.imputils import lower_builtin, lower_constant
from numba.core.typing import Signature
from numba.extending import (
    make_attribute_wrapper,
    models,
    overload,
    overload_method,
    register_model,
    typeof_impl,
)

from simulator.compiler.intrinsics import Values

PARTS = ("all_keys", "all_values", "all_items")


@dataclass(frozen=True)
class ConstantDict:
    """A dictionary whose keys are of one type. It is small, so a look-up tries each in turn."""

    all_keys: tuple[object, ...]
    all_values: tuple[object, ...]

    @property
    def all_items(self) -> tuple[tuple[object, object], ...]:
        return tuple(zip(self.all_keys, self.all_values, strict=True))


class ConstantDictType(types.IterableType):
    def __init__(self, constant: ConstantDict) -> None:
        self.parts = {part: typeof(getattr(constant, part)) for part in PARTS}
        super().__init__(f"dictionary({self.parts['all_items']})")

    @property
    def iterator_type(self) -> types.Type:
        return self.parts["all_keys"].iterator_type


typeof_impl.register(ConstantDict)(lambda constant, _: ConstantDictType(constant))
register_model(ConstantDictType)(
    lambda manager, kind: models.StructModel(manager, kind, list(kind.parts.items()))
)
for part in PARTS:
    make_attribute_wrapper(ConstantDictType, part, part)


@lower_constant(ConstantDictType)
def emit_constant(
    context: BaseContext, builder: IRBuilder, kind: ConstantDictType, constant: ConstantDict
) -> Value:
    struct = cgutils.create_struct_proxy(kind)(context, builder)
    for part, part_type in kind.parts.items():
        value = context.get_constant_generic(builder, part_type, getattr(constant, part))
        setattr(struct, part, value)
    return struct._getvalue()


@lower_builtin("getiter", ConstantDictType)
def emit_iterator(context: BaseContext, builder: IRBuilder, call: Signature, args: Values) -> Value:
    (kind,) = call.args
    keys = cgutils.create_struct_proxy(kind)(context, builder, args[0]).all_keys
    iterate = context.get_function("getiter", call.return_type(kind.parts["all_keys"]))
    return iterate(builder, [keys])


def value_of(table: ConstantDict, key: object) -> object:
    for place in range(len(table.all_keys)):
        if table.all_keys[place] == key:
            return table.all_values[place]
    raise KeyError


def value_or(table: ConstantDict, key: object, default: object = None) -> object:
    for place in range(len(table.all_keys)):
        if table.all_keys[place] == key:
            return table.all_values[place]
    return default


def only_for_dictionaries(function: Callable[..., object]) -> Callable[..., object]:
    """Make what numba calls to ask whether `function` is the code for some types of argument."""
    return lambda table, *_: function if isinstance(table, ConstantDictType) else None


OPERATORS: dict[Callable[..., object], Callable[..., object]] = {
    operator.getitem: value_of,
    operator.contains: lambda table, key: key in table.all_keys,
    len: lambda table: len(table.all_keys),
}
for operation, function in OPERATORS.items():
    overload(operation, strict=False)(only_for_dictionaries(function))
overload_method(ConstantDictType, "get", strict=False)(lambda table, key, default=None: value_or)
overload_method(ConstantDictType, "keys")(lambda table: lambda table: table.all_keys)
overload_method(ConstantDictType, "values")(lambda table: lambda table: table.all_values)
overload_method(ConstantDictType, "items")(lambda table: lambda table: table.all_items)
