"""Compiling functions that users wrote, with more checks than the engine's own code gets.

Machine code cannot be interrupted, so it counts its own loops and calls. The counting is added to
numba's intermediate code, and a function with neither a loop nor recursion gets none.
"""

import ctypes
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FunctionType

import numba
from numba import types
from numba.core import ir, ir_utils
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler import CompilerBase, DefaultPassBuilder, StateDict
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.controlflow import Loop
from numba.core.dispatcher import Dispatcher
from numba.core.rewrites import Rewrite, register_rewrite
from numba.core.untyped_passes import InlineInlinables

from simulator.compiler.jit import kernel, numba_type, renamed
from simulator.compiler.proxies import ProxyType, Target
from simulator.digests import digest
from simulator.errors import InputError

TypingError: type[Exception] = numba.TypingError

# A bad index or a division by zero raises, as it does in Python.
USER_OPTIONS = {"boundscheck": True, "error_model": "python", "no_cfunc_wrapper": True}

MAX_STEPS = 10_000_000  # Passes through one loop, or calls in one recursion.
MAX_CALL_DEPTH = 1_000  # As in Python.
GUARD = "__dossim_guard__"  # The global in which a user's function carries its Guard.

# A recursion's calls and depth share one word of Python's thread-local storage, which needs no GIL.
# The key is this process's own, so recursive code must not be cached.
new_key = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))
create_key = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(
    ("PyThread_tss_create", ctypes.pythonapi)
)
KEY = new_key()
create_key(KEY)
load_count = types.ExternalFunction("PyThread_tss_get", types.intp(types.intp))
store_count = types.ExternalFunction("PyThread_tss_set", types.intc(types.intp, types.intp))
ONE_CALL = 2**16  # The depth is in the bits below.

message: str  # `raising` gives each copy of a counter its own.


@dataclass(frozen=True)
class Guard:
    """What to say when one function runs away."""

    loop_message: Callable[[int], str]  # given the loop's line
    recursion_message: str | None  # None if it cannot call itself


def count_pass(passes: int) -> int:
    if passes >= MAX_STEPS:
        raise InputError(message)  # noqa: F821
    return passes + 1


def count_call() -> None:
    count = load_count(KEY) + ONE_CALL + 1
    if count % ONE_CALL > MAX_CALL_DEPTH or count // ONE_CALL > MAX_STEPS:
        raise InputError(message)  # noqa: F821
    store_count(KEY, count)


@kernel
def count_return() -> None:
    count = load_count(KEY) - 1
    store_count(KEY, count if count % ONE_CALL else 0)


@kernel
def forget_calls() -> None:
    """Start the count afresh, since an exception may have ended a recursion half way."""
    store_count(KEY, 0)


def raising(counter: Callable[..., object], text: str) -> Callable[..., object]:
    """Copy a counter, with the message that it is to raise."""
    return kernel(renamed(counter, f"{counter.__name__}_{digest(text)}", message=text))


def call_in(
    block: ir.Block, function: Callable[..., object], count: ir.Var | None = None
) -> list[ir.Assign]:
    """Write the statements for `count = function(count)`, or for `function()`."""
    place = block.loc
    callee, unused = (block.scope.redefine(name, place) for name in ("$guard", "$unused"))
    call = ir.Expr.call(callee, [count] if count else [], (), place)
    return [
        ir.Assign(ir.Global(function.__name__, function, place), callee, place),
        ir.Assign(call, count or unused, place),
    ]


def guard_loop(blocks: dict[int, ir.Block], loop: Loop, guard: Guard) -> None:
    """Count a loop's passes, from zero each time that it is entered."""
    header = blocks[loop.header]
    passes = header.scope.redefine("$passes", header.loc)
    for label in loop.entries:
        zero = ir.Assign(ir.Const(0, header.loc, use_literal_type=False), passes, header.loc)
        blocks[label].insert_before_terminator(zero)
    line = min(blocks[label].terminator.loc.line for label in loop.body)
    header.body[-1:-1] = call_in(header, raising(count_pass, guard.loop_message(line)), passes)


def guard_recursion(blocks: dict[int, ir.Block], text: str) -> None:
    """Count a function's calls on the way in, and its returns on the way out."""
    first = blocks[min(blocks)]
    first.body[:0] = call_in(first, raising(count_call, text))
    for block in blocks.values():
        if isinstance(block.terminator, ir.Return):
            block.body[-1:-1] = call_in(block, count_return)


@register_pass(mutates_CFG=False, analysis_only=False)
class AddGuards(FunctionPass):
    """Adds the counting to one of a user's functions."""

    _name = "dossim_add_guards"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: StateDict) -> bool:
        code, guard = state.func_ir, state.func_id.func.__globals__[GUARD]
        for loop in compute_cfg_from_blocks(code.blocks).loops().values():
            guard_loop(code.blocks, loop, guard)
        if guard.recursion_message:
            guard_recursion(code.blocks, guard.recursion_message)
        code._definitions = ir_utils.build_definitions(code.blocks)
        state.typingctx.refresh()  # So that numba knows of the counters just made.
        state.targetctx.refresh()
        return True


class GuardingCompiler(CompilerBase):
    """numba's usual compiler, with AddGuards once inner functions have been inlined."""

    def define_pipelines(self) -> list[PassManager]:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(AddGuards, InlineInlinables)
        passes.finalize()
        return [passes]


def compile_lazily(function: FunctionType, guard: Guard, inline: bool) -> Callable[..., object]:
    """Prepare a copy of a user's function for compiled code to call. Its globals are changed."""
    function.__globals__[GUARD] = guard
    compiler = numba.njit(forceinline=inline, pipeline_class=GuardingCompiler, **USER_OPTIONS)
    dispatcher: Callable[..., object] = compiler(function)
    return dispatcher


def error_in(
    function: object, proxies: Sequence[ProxyType[Target]], others: Sequence[type]
) -> Exception | None:
    """Compile one of those on its own, for an error that is not buried in those of its callers."""
    assert isinstance(function, Dispatcher)
    try:
        function.compile((*(each.numba_type for each in proxies), *map(numba_type, others)))
    except Exception as error:
        return error
    return None


@register_rewrite("before-inference")
class PowersAsFloats(Rewrite):
    """Works out a user's powers in floating point.

    In whole numbers numba makes 2 ** -n zero and lets 10 ** n wrap round, both in silence.
    """

    def match(self, code: ir.FunctionIR, block: ir.Block, typemap: None, calltypes: None) -> bool:
        if GUARD not in code.func_id.func.__globals__:
            return False
        self.block = block
        self.powers = [
            each
            for each in [*block.find_exprs("binop"), *block.find_exprs("inplace_binop")]
            if each.fn in (operator.pow, operator.ipow) and not is_square_or_cube(code, each.rhs)
        ]
        return bool(self.powers)

    def apply(self) -> ir.Block:
        for each in self.powers:
            each.fn = each.immutable_fn = math.pow
        return self.block


def is_square_or_cube(code: ir.FunctionIR, exponent: ir.Var) -> bool:
    definitions = code._definitions[exponent.name]
    return all(isinstance(each, ir.Const) and each.value in (2, 3) for each in definitions)
