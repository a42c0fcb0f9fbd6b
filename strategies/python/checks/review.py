"""Putting a strategy through all the checks."""

from types import FunctionType

from strategies.card_mentions import CardMention
from strategies.python.checks.bytecode import check_bytecode
from strategies.python.checks.domains import MOVE, UNKNOWN, VIEW
from strategies.python.checks.flow import Walk


def review(function: FunctionType) -> tuple[CardMention, ...]:
    """Refuse, with its line, a comparison that is never true or state kept between moves.

    Return the places that name a new card, which only the rules can judge.
    """
    walk = Walk()
    parameters = function.__code__.co_varnames[2 : function.__code__.co_argcount]
    walk.call(function, [[VIEW], [MOVE]], {name: [UNKNOWN] for name in parameters})
    if fault := walk.state.fault():
        raise fault
    for each, has_source in walk.met.items():
        if not has_source:
            check_bytecode(each)
    return tuple(dict.fromkeys(walk.mentions))
