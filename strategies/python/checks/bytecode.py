"""The plainest of the same mistakes, in code that has no source, such as that given to `exec`."""

import dis
from collections.abc import Iterator
from itertools import pairwise
from types import FunctionType

from strategies.card_mentions import CardMention
from strategies.features.families import new_card_word
from strategies.python.checks import domains
from strategies.python.checks.state import MUTATORS, outlives_a_move
from strategies.python.checks.values import attribute_of, items_of
from strategies.python.explaining.faults import fault_at, keeps_state
from strategies.python.reading.fingerprints import outer_values
from strategies.python.reading.snapshots import codes_in, references

TESTS = {"POP_JUMP_FORWARD_IF_TRUE", "POP_JUMP_FORWARD_IF_FALSE", "UNARY_NOT", "TO_BOOL"}
TESTS |= {"POP_JUMP_IF_TRUE", "POP_JUMP_IF_FALSE"}


def check_bytecode(function: FunctionType) -> None:
    """Refuse `x.colour == "red"`, `card == "W2"`, `if x.rules.colour_bonus` and kept state."""
    for code in codes_in(function.__code__):
        steps = list(dis.get_instructions(code))
        for at, step in enumerate(steps):
            problem = state_problem(function, step) or comparison_problem(steps[at : at + 4])
            if problem:
                line = step.positions.lineno if step.positions else None
                raise fault_at(code.co_filename, line or code.co_firstlineno, problem)


def new_card_words(function: FunctionType) -> Iterator[CardMention]:
    """Yield each word such as played_Skip that is read from a variable called move or view."""
    for code in codes_in(function.__code__):
        for owner, step in pairwise(dis.get_instructions(code)):
            word = new_card_word(step.argval) if step.opname == "LOAD_ATTR" else None
            if word and owner.argval == word.owner and step.positions:
                place = f"{code.co_filename}, line {step.positions.lineno}"
                yield CardMention(word.card, place, step.argval)


def state_problem(function: FunctionType, step: dis.Instruction) -> str | None:
    if step.opname not in ("LOAD_GLOBAL", "STORE_GLOBAL"):
        return None
    name, code = step.argval, function.__code__
    steps = [each for inner in codes_in(code) for each in dis.get_instructions(inner)]
    uses = [
        after
        for each, after in pairwise(steps)
        if (each.opname, each.argval) == ("LOAD_GLOBAL", name)
    ]
    is_changed = step.opname == "STORE_GLOBAL" or (
        outlives_a_move(outer_values(function).get(name))
        and references(code)[name].keys() & MUTATORS
    )
    is_read = sum(use.argval not in MUTATORS for use in uses) > (step.opname == "STORE_GLOBAL")
    return keeps_state(name) if is_changed and is_read else None


def comparison_problem(steps: list[dis.Instruction]) -> str | None:
    """Check the few steps that read a card's attribute or a rule, and then test it."""
    first, *rest = steps
    if first.opname == "LOAD_ATTR" and first.argval == "rules" and rest:
        subject, rest = attribute_of(domains.RULES, str(rest[0].argval)), rest[1:]
    elif first.opname == "LOAD_ATTR" and first.argval in ("colour", "color"):
        subject = domains.COLOUR
    elif first.opname.startswith("LOAD_FAST") and first.argval == "card":
        subject = domains.CARD
    else:
        return None
    if rest and rest[0].opname in TESTS:
        return domains.impossible_test([subject])
    if (
        len(rest) > 1
        and rest[0].opname == "LOAD_CONST"
        and rest[1].opname in ("COMPARE_OP", "CONTAINS_OP")
    ):
        constant = [rest[0].argval]
        return domains.impossible_match(
            [subject], items_of(constant) if rest[1].opname == "CONTAINS_OP" else constant
        )
    return None
