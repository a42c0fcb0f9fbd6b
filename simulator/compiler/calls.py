"""How one kernel calls another: as numba would, with less to write down and to run."""

from collections.abc import Sequence
from copy import copy

from llvmlite.ir import Function, IRBuilder, Value
from numba import types
from numba.core.callconv import CPUCallConv, Status
from numba.core.codegen import CodeLibrary
from numba.core.cpu import CPUContext


class KernelCalls(CPUCallConv):
    """A kernel catches no exception, so what it calls can report one straight to its caller."""

    def call_function(
        self,
        builder: IRBuilder,
        callee: Function,
        result_type: types.Type,
        argument_types: Sequence[types.Type],
        arguments: Sequence[Value],
    ) -> tuple[Status, Value]:
        with builder.goto_entry_block():  # `alloca_once` would clear it at every call.
            result = builder.alloca(self.get_return_type(result_type).pointee)
        exception = self._get_excinfo_argument(builder.function)
        passed = self._get_arg_packer(argument_types).as_arguments(builder, arguments)
        code = builder.call(callee, [result, exception, *passed])
        status = self._get_return_status(builder, code, exception.type.pointee(None))
        return status, self.context.get_returned_value(builder, result_type, builder.load(result))

    def return_status_propagate(self, builder: IRBuilder, status: Status) -> None:
        builder.ret(status.code)


class KernelContext(CPUContext):
    """What numba writes a kernel's code with."""

    @classmethod
    def copied_from(cls, usual: CPUContext) -> "KernelContext":
        context: KernelContext = copy(usual)
        context.__class__ = cls
        return context

    @property
    def call_conv(self) -> KernelCalls:
        return KernelCalls(self)

    def get_executable(self, library: CodeLibrary, *_: object) -> object:
        """Return no machine code, but a built-in function for numba to file the kernel under."""
        return library.__sizeof__
