"""Linking kernels into an entry, and optimising the whole just once.

numba would optimise each function together with all that it calls, and emit machine code for it,
though a kernel only ever runs inside an entry. That work grows with the square of the calls' depth.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from llvmlite.binding import (
    Linkage,
    ModuleRef,
    create_pass_builder,
    create_pipeline_tuning_options,
    set_option,
)
from numba.core.codegen import CodeLibrary, JITCodeLibrary

# LLVM's switches that we turn the other way from usual. It ignores one that it does not have.
SWITCHES = {
    # An entry is one long loop, so a value that is worked out early only crowds the registers.
    "enable-pre": False,
    "enable-load-pre": False,
    "disable-machine-licm": True,
    # Lay the blocks out so that the usual path takes the fewest jumps.
    "enable-ext-tsp-block-placement": True,
    # This would come before each call of a policy, to help old code that no policy contains.
    "x86-use-vzeroupper": False,
}

# Keep a cold kernel in the same section as its callers. Sections are loaded far apart, with other
# code between them, and recent versions of libgcc crash on such overlaps. This switch stays turned,
# since users' functions call cold kernels too, and it changes only where code is put.
set_option("dossim", "-profile-guided-section-prefix=false")


@contextmanager
def our_switches() -> Iterator[None]:
    """Turn the SWITCHES for a while only, as they hold for a user's own numba code too."""
    for name, is_on in SWITCHES.items():
        set_option("dossim", f"-{name}={is_on}")
    try:
        yield
    finally:
        for name, is_on in SWITCHES.items():
            set_option("dossim", f"-{name}={not is_on}")


class EntryLibrary(JITCodeLibrary):
    """An entry's code, which is optimised when everything has been linked into it."""

    def finalize(self) -> None:
        with our_switches():
            super().finalize()

    def _optimize_functions(self, module: ModuleRef) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        # Nothing outside calls a kernel, so LLVM may change how it is called.
        change_linkage(self._final_module, Linkage.linkonce_odr, Linkage.internal)
        options = create_pipeline_tuning_options(speed_level=3)
        # Our loops are a few cards long, so vectorising them only adds tests.
        options.loop_vectorization = options.loop_interleaving = False
        options.slp_vectorization = False
        builder = create_pass_builder(self._codegen._tm, options)
        passes = builder.getModulePassManager()
        passes.add_refprune_pass()
        passes.run(self._final_module, builder)


class KernelLibrary(EntryLibrary):
    """One kernel's code as it was first written down, and the libraries of what it calls."""

    def finalize(self) -> None:
        # LLVM drops a "link once" function that nothing has called yet, and keeps a weak one.
        change_linkage(self._final_module, Linkage.external, Linkage.weak_odr)
        self._finalized = True

    def with_callees(self, seen: set[CodeLibrary]) -> Iterator[ModuleRef]:
        """Yield this kernel's code, and then that of all it leads to, but for what is `seen`."""
        seen.add(self)
        yield self._final_module
        for library in self._linking_libraries:
            if library in seen:
                continue
            if isinstance(library, KernelLibrary):
                yield from library.with_callees(seen)
            else:
                seen.add(library)
                yield library._get_module_for_linking()

    def _get_module_for_linking(self) -> ModuleRef:
        self._ensure_finalized()
        own, *callees = self.with_callees(set())
        whole = own.clone()
        for module in callees:
            whole.link_in(module, preserve=True)
        change_linkage(whole, Linkage.weak_odr, Linkage.linkonce_odr)
        return whole


def change_linkage(module: ModuleRef, old: Linkage, new: Linkage) -> None:
    for function in module.functions:
        if not function.is_declaration and function.linkage == old:
            function.linkage = new
