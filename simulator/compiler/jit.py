"""The one place that tells numba how to compile, and where to keep what it compiled."""

import logging
import os
import shutil
import threading
import types
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
import platformdirs
from numba.extending import register_jitable

from simulator.digests import digest, source_digest

Function = TypeVar("Function", bound=Callable[..., Any])

# Inlining everything lets LLVM drop what a strategy never reads. numpy's error model spares each
# division a test for zero.
KERNEL_OPTIONS = {"forceinline": True, "error_model": "numpy", "no_cfunc_wrapper": True}

# Kernels read constants from these files as well as from their own folder.
ENGINE_SOURCES = ("engine/**/*.py", "compiler/*.py", "cards.py", "rules/*.py", "results/tallies.py")

compiler_lock = threading.RLock()


def kernel(function: Function) -> Function:
    """Mark a function as one that compiled code may call."""
    register_jitable(**KERNEL_OPTIONS)(function)
    return function


def cold_kernel(function: Function) -> Function:
    """A kernel off the usual path. Keeping one copy of it shortens compiling, and the hot loop."""
    register_jitable(**KERNEL_OPTIONS | {"forceinline": False})(function)
    return function


def cache_folder() -> Path:
    return Path(os.environ.get("DOSSIM_CACHE") or platformdirs.user_cache_dir("dossim"))


def renamed(function: Any, name: str, **replaced_globals: object) -> types.FunctionType:
    """A copy of a function. numba links by name, so different code must never share one."""
    scope = function.__globals__ | replaced_globals
    copy = types.FunctionType(
        function.__code__, scope, name, function.__defaults__, function.__closure__
    )
    copy.__qualname__ = name
    return copy


def compile_entry(
    function: Any,
    signature: Any,
    what: str,
    key: str = "",
    *,
    uses: dict[str, Any] | None = None,
    keep: bool = True,
    nogil: bool = True,
) -> Any:
    """Compile a function that Python or the engine calls, or load it from the cache.

    numba's cache notices neither an edit to a callee nor a change of options, so each version has
    a folder of its own. `key` must identify any source outside the engine, and `uses`, which
    replaces some of the function's globals.
    """
    engine = source_digest(Path(__file__).parent.parent, *ENGINE_SOURCES)
    version = digest(engine, key, numba.__version__, numba.config.BOUNDSCHECK)
    entry = renamed(function, f"{function.__name__}_{version}", **uses or {})
    folder = cache_folder() / entry.__name__
    with compiler_lock:
        for _attempt in ("as the cache stands", "with the cache cleared") if keep else ():
            try:
                return compile_into(folder, entry, signature, what, nogil)
            except Exception as error:
                # A damaged or full cache fails in many ways. Any other fault recurs below.
                shutil.rmtree(folder, ignore_errors=True)
                if isinstance(error, OSError | numba.core.errors.NumbaError):
                    break
        return compile_into(None, entry, signature, what, nogil)


@contextmanager
def numba_set_to(**settings: object) -> Iterator[None]:
    """numba's settings are global, and the user's own program may depend on them."""
    users_own = {name: getattr(numba.config, name) for name in settings}
    vars(numba.config).update(settings)
    try:
        yield
    finally:
        vars(numba.config).update(users_own)


def compile_into(folder: Path | None, entry: Any, signature: Any, what: str, nogil: bool) -> Any:
    dispatcher = numba.njit(nogil=nogil, error_model="numpy", no_cfunc_wrapper=True)(entry)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        with numba_set_to(CACHE_DIR=str(folder)), suppress(RuntimeError):  # Nowhere to write.
            dispatcher.enable_caching()
    if not folder or not any(folder.rglob("*.nbc")):
        later = " Later runs will not need to." if folder else ""
        logging.getLogger("dossim").info("Compiling %s.%s", what, later)
    # Our loops are a few cards long, so vectorising them only adds tests. A warning would be one
    # such as that a strategy with a large constant array cannot be cached; it still works.
    quiet = warnings.catch_warnings(action="ignore", category=numba.NumbaWarning)
    with numba_set_to(LOOP_VECTORIZE=0), quiet:
        dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher


def address_of(dispatcher: Any) -> int:
    """Where a compiled function lies, for `call_chooser`. Keep the dispatcher alive."""
    (compiled,) = dispatcher.overloads.values()
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))
