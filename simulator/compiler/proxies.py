"""Proxies: objects for compiled code whose attributes are worked out only when they are read."""

from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Generic, Literal, Protocol, TypeVar

from llvmlite.ir import IRBuilder, Value
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.pythonapi import _BoxContext
from numba.core.typing import Context, Signature
from numba.core.typing.collections import NamedTupleAttribute
from numba.extending import (
    box,
    infer_getattr,
    intrinsic,
    make_attribute_wrapper,
    models,
    overload_attribute,
    register_model,
)

from simulator.compiler.intrinsics import Lowering, Values
from simulator.compiler.jit import KERNEL_OPTIONS, numba_type, renamed

Target = TypeVar("Target")


class Proxy(Protocol[Target]):
    """A proxy as the getters of its attributes see it."""

    _target: Target


class ProxyType(Generic[Target]):
    """A numba type that wraps a named tuple, and has only the attributes that are added to it."""

    def __init__(self, name: str, target: type[Target], printed_as: str) -> None:
        self.name, self.target_type = name, numba_type(target)
        # numba keeps attributes by the class of a type, so each proxy needs a class of its own.
        self.numba_type = type(name, (types.Type,), {})(name)
        self.declare_layout()
        self.declare_printing(printed_as)
        self.wrap: Callable[[Target], Proxy[Target]] = self.wrapping_intrinsic()

    def declare_layout(self) -> None:
        members = [("target", self.target_type)]
        register_model(type(self.numba_type))(
            lambda manager, proxy_type: models.StructModel(manager, proxy_type, members)
        )
        make_attribute_wrapper(type(self.numba_type), "target", "_target")

    def declare_printing(self, text: str) -> None:
        @box(type(self.numba_type))
        def as_text(_type: types.Type, _value: Value, boxing: _BoxContext) -> Value:
            return boxing.pyapi.unserialize(boxing.pyapi.serialize_object(text))

    def wrapping_intrinsic(self) -> Callable[[Target], Proxy[Target]]:
        proxy_type, target_type = self.numba_type, self.target_type

        def lower_wrap(typer: Context, target: types.Type) -> Lowering:
            def emit(context: BaseContext, builder: IRBuilder, _: Signature, args: Values) -> Value:
                proxy = cgutils.create_struct_proxy(proxy_type)(context, builder)
                proxy.target = args[0]
                return proxy._getvalue()

            return proxy_type(target_type), emit

        wrap: Callable[[Target], Proxy[Target]] = intrinsic(lower_wrap)
        return wrap

    def add_attribute(
        self,
        name: str,
        getter: Callable[[Proxy[Target]], object],
        inline: Literal["never", "always"] = "never",
    ) -> None:
        """Make `proxy.name` call a getter, which must be written `lambda proxy: ...`.

        A getter that returns another proxy needs inline="always", since numba cannot return a
        value that holds records.
        """

        def implement(proxy: types.Type) -> FunctionType:
            return renamed(getter, f"{self.name}_{name}")

        implement.__annotations__.clear()  # numba wants exactly the getter's signature.
        declare = overload_attribute(
            type(self.numba_type), name, jit_options=KERNEL_OPTIONS, inline=inline
        )
        declare(implement)


def compile_properties(owner: type, names: Iterable[str]) -> None:
    """Let compiled code read some properties of one class of named tuple, and of no other."""
    tuple_type = numba_type(owner)
    # A type with attributes of its own no longer gets those of all named tuples: its fields.
    infer_getattr(type("Fields", (NamedTupleAttribute,), {"key": tuple_type}))

    def add_property(name: str) -> None:
        getter = renamed(getattr(owner, name).fget, f"{owner.__name__}_{name}")
        overload_attribute(tuple_type, name, strict=False)(lambda value: getter)

    for name in names:
        add_property(name)
