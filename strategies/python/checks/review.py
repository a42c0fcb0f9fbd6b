"""Putting a strategy through all the checks."""

from types import FunctionType

from strategies.python.checks.bytecode import check_bytecode
from strategies.python.checks.domains import MOVE, UNKNOWN, VIEW
from strategies.python.checks.flow import Walk


def review(function: FunctionType) -> None:
    """Refuse, with its line, a comparison that is never true or state kept between moves."""
    walk = Walk()
    parameters = function.__code__.co_varnames[2 : function.__code__.co_argcount]
    walk.call(function, [[VIEW], [MOVE]], {name: [UNKNOWN] for name in parameters})
    if fault := walk.state.fault():
        raise fault
    for each, has_source in walk.met.items():
        if not has_source:
            check_bytecode(each)
