"""Compiling functions with numba.

A *kernel* is a function that compiled code may call. An *entry* is one that is compiled on its own,
with the kernels that it calls inlined into it, and is then called from Python or by its address.
"""

import inspect
import logging
import shutil
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FunctionType
from typing import Generic, ParamSpec, TypeVar, cast, get_args, get_origin

import numba
from numba.core.dispatcher import Dispatcher
from numba.extending import register_jitable

from simulator.compiler import cache
from simulator.compiler.pipelines import ColdKernelCompiler, EntryCompiler, KernelCompiler
from simulator.compiler.records import Array, Record, dtype_of
from simulator.garbage import no_collections

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")
Function = TypeVar("Function", bound=Callable[..., object])

# numpy's error model spares each division a test for zero.
# A kernel's compiler decides whether it is inlined, so it must not inherit `forceinline`.
OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "forceinline": False}
KERNEL_OPTIONS = OPTIONS | {"pipeline_class": KernelCompiler}

compiler_lock = threading.RLock()
compile_listeners: list[Callable[[], None]] = []  # Called before compiling into the cache.

# Inside `with objmode(name="type"):` compiled code runs plain Python, which may set those names.
objmode = numba.objmode


def kernel(function: Function) -> Function:
    """Mark a function as one that compiled code may call. Python can still call it too."""
    register_jitable(**KERNEL_OPTIONS)(function)
    return function


def cold_kernel(function: Function) -> Function:
    """Mark a kernel that is seldom called. It is not inlined, which keeps the hot loop short."""
    register_jitable(**OPTIONS, pipeline_class=ColdKernelCompiler)(function)
    return function


def kernel_from(name: str, arguments: str, body: list[str], /, **scope: object) -> FunctionType:
    """Build a kernel from lines of source, such as a line for each of a list of functions.

    numba cannot loop over functions. The lines must be made from dossim's own names and numbers,
    never from a user's text.
    """
    scope["__name__"] = __name__
    exec(f"def {name}({arguments}):" + "".join(f"\n    {line}" for line in body), scope)
    return kernel(cast(FunctionType, scope[name]))


def renamed(function: Callable[..., object], name: str, **new_globals: object) -> FunctionType:
    """Copy a function under a new name. numba links by name, so different code needs its own."""
    assert isinstance(function, FunctionType)
    scope = function.__globals__ | new_globals
    copy = FunctionType(function.__code__, scope, name, function.__defaults__, function.__closure__)
    copy.__qualname__ = name
    return copy


class Entry(Generic[Arguments, Returned]):
    """A compiled function. Its machine code lasts only as long as this object."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher = dispatcher

    def __call__(self, *arguments: Arguments.args, **_: Arguments.kwargs) -> Returned:
        raw = (each.raw if isinstance(each, Record) else each for each in arguments)
        return cast(Returned, self.dispatcher(*raw))

    @property
    def address(self) -> int:
        """Where the machine code lies, for `call_address`."""
        (compiled,) = self.dispatcher.overloads.values()
        return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def compile_entry(
    function: Callable[Arguments, Returned],
    description: str,
    key: str = "",
    *,
    new_globals: Mapping[str, object] | None = None,
    cached: bool = True,
    releases_gil: bool = True,
) -> Entry[Arguments, Returned]:
    """Compile a function for the types that it is annotated with, or load it from the cache.

    `description` completes the message "Compiling ...", and if empty there is none. `key` must
    change whenever `new_globals` does, or any source outside the engine that the function uses.
    """
    name = cache.entry_name(function.__name__, key)
    folder, announce = cache.cache_folder() / name, announcer(description)

    def compile_in(folder: Path | None) -> Entry[Arguments, Returned]:
        copy = renamed(function, name, **new_globals or {})
        dispatcher = numba.njit(**OPTIONS, nogil=releases_gil, pipeline_class=EntryCompiler)(copy)
        compile_dispatcher(dispatcher, signature_of(function), folder, announce)
        return Entry(dispatcher)

    with compiler_lock:
        for _attempt in ("as the cache stands", "with the entry deleted") if cached else ():
            try:
                return compile_in(folder)
            except Exception as error:
                # A damaged or full cache fails in many ways. Any other fault recurs below.
                shutil.rmtree(folder, ignore_errors=True)
                if isinstance(error, numba.TypingError):
                    raise
                if isinstance(error, OSError | numba.core.errors.NumbaError):
                    break
        return compile_in(None)


def announcer(description: str) -> Callable[[str], None]:
    """Make a function that says "Compiling ...", with an ending, at its first call only."""
    unsaid = [description] if description else []

    def announce(ending: str) -> None:
        if unsaid:
            logging.getLogger("dossim").info("Compiling %s.%s", unsaid.pop(), ending)

    return announce


def numba_type(hint: object) -> numba.types.Type:
    """Return the numba type that an annotation stands for."""
    if hint is None:
        return numba.none
    if get_origin(hint) is tuple:
        return numba.types.Tuple([numba_type(item) for item in get_args(hint)])
    if get_origin(hint) is Array:
        return numba_type(*get_args(hint))[::1]
    return numba.from_dtype(dtype_of(hint))


def signature_of(function: Callable[..., object]) -> numba.core.typing.Signature:
    declared = inspect.signature(function)
    arguments = (numba_type(each.annotation) for each in declared.parameters.values())
    return numba_type(declared.return_annotation)(*arguments)


def compile_dispatcher(
    dispatcher: Dispatcher,
    signature: numba.core.typing.Signature,
    folder: Path | None,
    announce: Callable[[str], None],
) -> None:
    """Compile for one signature only, through the cache entry in `folder` if there is one."""
    if folder:
        cache.mark_used(folder)
        with numba_settings(CACHE_DIR=str(folder)), suppress(RuntimeError):  # Nowhere to write.
            dispatcher.enable_caching()
    if not folder:
        announce("")
    elif not any(folder.rglob("*.nbc")):
        announce(" Later runs will not need to.")
        cache.prune()
        for listener in list(compile_listeners):
            listener()
    # A warning would be that a strategy with a large constant array cannot be cached, say.
    quiet = warnings.catch_warnings(action="ignore", category=numba.NumbaWarning)
    with quiet, no_collections():  # They would keep going over the compiler's objects.
        dispatcher.compile(signature)
    dispatcher.disable_compile()


@contextmanager
def numba_settings(**settings: object) -> Iterator[None]:
    """Change numba's global settings for a while only, as a user's program may rely on them."""
    users_own = {name: getattr(numba.config, name) for name in settings}
    vars(numba.config).update(settings)
    try:
        yield
    finally:
        vars(numba.config).update(users_own)
