"""Compiling functions with numba.

A *kernel* is a function that compiled code may call. An *entry* is one that is compiled on its own,
with the kernels that it calls inlined into it, and is then called from Python or by its address.
"""

import inspect
import logging
import pickle
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FunctionType
from typing import Generic, ParamSpec, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
from numba.core import serialize
from numba.core.base import BaseContext
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.dispatcher import Dispatcher
from numba.core.typing import Signature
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
    copy = renamed(function, name, **new_globals or {})
    # A warning would be about numba's workings, on which a user cannot act.
    quiet = warnings.catch_warnings(action="ignore", category=numba.NumbaWarning)
    with compiling(), quiet, no_collections():  # They would keep going over the compiler's objects.
        dispatcher = numba.njit(**OPTIONS, nogil=releases_gil, pipeline_class=EntryCompiler)(copy)
        if cached:
            dispatcher._cache = EntryCache(cache.cache_folder() / name / "compiled", description)
        else:
            announce(description)
        dispatcher.compile(signature_of(function))
    dispatcher.disable_compile()
    return Entry(dispatcher)


@contextmanager
def compiling() -> Iterator[None]:
    """Compile in one thread at a time, and in spite of NUMBA_DISABLE_JIT.

    The engine cannot run as plain Python. The setting still holds for a user's own numba code.
    """
    with compiler_lock:
        numba.config.reload_config()  # Or numba would, midway, if the environment has changed.
        users_own, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
        try:
            yield
        finally:
            numba.config.DISABLE_JIT = users_own


class EntryCache(NullCache):
    """Where numba looks for an entry's machine code, and leaves it once it has compiled it."""

    def __init__(self, file: Path, description: str) -> None:
        self.file, self.description = file, description

    def load_overload(self, _: Signature, context: BaseContext) -> CompileResult | None:
        if content := cache.read(self.file):
            context.refresh()
            with suppress(Exception):  # It may refer to a class of the user's that has gone.
                return CompileResult._rebuild(context, *pickle.loads(content))
        try:
            cache.mark_used(self.file.parent)
            cache.prune()
        except OSError:
            announce(self.description)
        else:
            announce(self.description, " Later runs will not need to.")
            for listener in list(compile_listeners):
                listener()
        return None

    def save_overload(self, _: Signature, compiled: CompileResult) -> None:
        if not compiled.library.has_dynamic_globals:  # The address of a large array, say.
            with suppress(Exception):  # It may hold a value of the user's that cannot be pickled.
                cache.write(self.file, serialize.dumps(compiled._reduce()))


def announce(description: str, ending: str = "") -> None:
    if description:
        logging.getLogger("dossim").info("Compiling %s.%s", description, ending)


def numba_type(hint: object) -> numba.types.Type:
    """Return the numba type that an annotation stands for."""
    if hint is None:
        return numba.none
    if hint is str:
        return numba.types.unicode_type
    if isinstance(hint, type) and issubclass(hint, tuple):
        fields = [numba_type(field) for field in get_type_hints(hint).values()]
        return numba.types.BaseTuple.from_types(fields, hint)
    if get_origin(hint) is tuple:
        return numba.types.Tuple([numba_type(item) for item in get_args(hint)])
    if get_origin(hint) is Array:
        return numba_type(*get_args(hint))[::1]
    return numba.from_dtype(dtype_of(hint))


def signature_of(function: Callable[..., object]) -> Signature:
    declared = inspect.signature(function)
    arguments = (numba_type(each.annotation) for each in declared.parameters.values())
    return numba_type(declared.return_annotation)(*arguments)
