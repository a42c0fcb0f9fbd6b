"""Compiling functions that users wrote, with more checks than the engine's own code gets."""

import math
import operator
from collections.abc import Callable, Sequence
from types import FunctionType

import numba
from numba.core import ir
from numba.core.dispatcher import Dispatcher
from numba.core.rewrites import Rewrite, register_rewrite

from simulator.compiler.jit import numba_type
from simulator.compiler.proxies import ProxyType, Target
from simulator.compiler.runaways import GUARD, Guard, GuardingCompiler

TypingError: type[Exception] = numba.TypingError

# A bad index or a division by zero raises, as it does in Python.
USER_OPTIONS = {"boundscheck": True, "error_model": "python", "no_cfunc_wrapper": True}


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
