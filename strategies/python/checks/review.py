"""Putting a strategy through all the checks."""

from types import FunctionType

from strategies.card_mentions import CardMention
from strategies.python.checks.bytecode import check_bytecode, new_card_words
from strategies.python.checks.chance import check_chance
from strategies.python.checks.domains import MOVE, UNKNOWN, VIEW
from strategies.python.checks.flow import Walk
from strategies.python.reading.fingerprints import functions_reached


def review(function: FunctionType) -> tuple[CardMention, ...]:
    """Refuse, with its line, a comparison that is never true, unseeded chance or kept state.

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
    for each in functions_reached(function):  # The walk does not enter all of them.
        check_chance(each)
        walk.mentions += new_card_words(each)
    return tuple(dict.fromkeys(walk.mentions))
