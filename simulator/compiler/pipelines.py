"""The steps by which entries and kernels are compiled: numba's own, less those not needed.

One kernel calls another as numba would have it, with less to write down and to run.
"""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import ClassVar

from llvmlite.ir import Function, IRBuilder, Value
from numba import types
from numba.core import ir, typed_passes, untyped_passes
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.callconv import CPUCallConv, Status
from numba.core.codegen import CodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder, StateDict
from numba.core.compiler_machinery import CompilerPass, PassManager, register_pass
from numba.core.cpu import CPUContext
from numba.core.funcdesc import FunctionDescriptor

from simulator.compiler.fields import FieldLower
from simulator.compiler.linking import EntryLibrary, KernelLibrary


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


# Kernels have no `with` or `literal_unroll`, and LLVM finds their dead branches.
UNUSED_BY_KERNELS = {
    untyped_passes.WithLifting,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.DeadBranchPrune,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.NopythonRewrites,
    typed_passes.AnnotateTypes,
}


class AttributedLower(FieldLower):
    """Gives the function the attributes that its compiler asks for, and its loops ours."""

    def setup_function(self, descriptor: FunctionDescriptor) -> None:
        super().setup_function(descriptor)
        for attribute in self.metadata["attributes"]:
            self.function.attributes.add(attribute)

    def post_block(self, block: ir.Block) -> None:
        """Keep a loop of unknown length from being unrolled. Ours are a few cards long."""
        super().post_block(block)
        if not self.loop_heads.isdisjoint(block.terminator.get_targets()):
            hint = self.module.add_metadata(["llvm.loop.unroll.runtime.disable"])
            loop = self.module.add_metadata([self.builder.block.name, hint])
            loop.operands = (loop, hint)  # LLVM wants a loop's description to begin with itself.
            self.builder.block.terminator.set_metadata("llvm.loop", loop)

    @cached_property
    def loop_heads(self) -> set[int]:
        return set(compute_cfg_from_blocks(self.blocks).loops())


@register_pass(mutates_CFG=True, analysis_only=False)
class Lowering(typed_passes.NativeLowering):
    _name = "dossim_lowering"
    lowering_class = AttributedLower


class Steps(PassManager):
    """Runs steps without timing or describing them. A record's description is very long."""

    def _runPass(self, index: int, step: CompilerPass, state: StateDict) -> None:
        step.analysis = self._analysis
        step.run_pass(state)


class EntryCompiler(CompilerBase):
    """Compiles an entry."""

    attributes: ClassVar[tuple[str, ...]] = ()  # LLVM's, for the function.
    skipped: ClassVar[set[type[CompilerPass]]] = set()
    library_class = EntryLibrary

    def define_pipelines(self) -> list[PassManager]:
        state, steps = self.state, Steps("nopython")
        if state.flags.force_pyobject:  # What lies inside `with objmode`.
            return [DefaultPassBuilder.define_objectmode_pipeline(state)]
        state.metadata["attributes"] = self.attributes
        state.library = self.library_class(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        for step, description in DefaultPassBuilder.define_nopython_pipeline(state).passes:
            if step not in self.skipped:
                steps.add_pass(
                    Lowering if step is typed_passes.NativeLowering else step, description
                )
        steps.finalize()
        return [steps]


class KernelCompiler(EntryCompiler):
    """Compiles a kernel, for inlining. That lets LLVM drop whatever a strategy never reads."""

    attributes: ClassVar[tuple[str, ...]] = ("alwaysinline",)
    skipped = UNUSED_BY_KERNELS
    library_class = KernelLibrary

    def define_pipelines(self) -> list[PassManager]:
        self.state.targetctx = KernelContext.copied_from(self.state.targetctx)
        return super().define_pipelines()


class ColdKernelCompiler(KernelCompiler):
    """Compiles a kernel that is called, and whose calls are laid out away from the usual path."""

    attributes = ("noinline", "cold")
