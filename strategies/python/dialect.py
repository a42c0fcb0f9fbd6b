"""Where numba's Python differs from the one that users know, and the gap can be closed."""

import math
import operator
from typing import Any

from numba.core import ir
from numba.core.rewrites import Rewrite, register_rewrite

from simulator.compiler.jit import cold_kernel
from strategies.python import snapshots


@cold_kernel
def any_of(items: Any) -> bool:
    return len([1 for item in items if item]) > 0


@cold_kernel
def all_of(items: Any) -> bool:
    return len([1 for item in items if not item]) == 0


BUILT_INS = {"any": any_of, "all": all_of, "pow": math.pow}


def as_constant(value: Any) -> Any:
    """numba reads a constant tuple of one type, but no list or set, and no mix of 1 and 1.5."""
    if type(value) not in (list, tuple, set, frozenset):
        return value
    mixed = {type(item) for item in value} == {int, float}
    return tuple(float(item) if mixed else as_constant(item) for item in value)


@register_rewrite("before-inference")
class PowersAsFloats(Rewrite):
    """In whole numbers numba makes 2 ** -n zero and lets 10 ** n wrap round, both in silence."""

    def match(self, code: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        if code.func_id.func.__globals__.get("__name__") != snapshots.__name__:
            return False
        self.block = block
        self.powers = [
            each
            for each in [*block.find_exprs("binop"), *block.find_exprs("inplace_binop")]
            if each.fn in (operator.pow, operator.ipow) and not is_square_or_cube(code, each.rhs)
        ]
        return bool(self.powers)

    def apply(self) -> Any:
        for each in self.powers:
            each.fn = each.immutable_fn = math.pow
        return self.block


def is_square_or_cube(code: Any, exponent: Any) -> bool:
    definitions = code._definitions[exponent.name]
    return all(isinstance(each, ir.Const) and each.value in (2, 3) for each in definitions)
