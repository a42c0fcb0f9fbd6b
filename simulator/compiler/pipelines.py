"""The steps by which entries and kernels are compiled: numba's own, less those not needed."""

from functools import cached_property
from typing import ClassVar

from numba.core import ir, typed_passes, untyped_passes
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler import CompilerBase, DefaultPassBuilder, StateDict
from numba.core.compiler_machinery import CompilerPass, PassManager, register_pass
from numba.core.funcdesc import FunctionDescriptor

from simulator.compiler.calls import KernelContext
from simulator.compiler.fields import FieldLower
from simulator.compiler.linking import EntryLibrary, KernelLibrary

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
