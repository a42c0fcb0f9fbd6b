"""The built-in strategies by name, the models of people among them, and each as a file to edit."""

import inspect
from dataclasses import replace
from functools import cache
from types import FunctionType

from simulator.errors import InputError
from simulator.running.tables import Traits
from strategies.builtin import heuristics
from strategies.builtin.expert import TUNED_FILE, Expert, tuned
from strategies.parameters import Configurable
from strategies.python.marker import is_strategy
from strategies.python.snapshots import references
from strategies.python.strategy import PythonStrategy

HEURISTICS = {
    name.replace("_", "-"): value for name, value in vars(heuristics).items() if is_strategy(value)
}

# Assumptions, not measurements of people: `greedy` with these traits.
PEOPLE = {
    "child": ("a young player", Traits(slip=0.5, overlook=0.2, forget=0.15)),
    "casual": ("an adult at a family table", Traits(slip=0.15, overlook=0.05, forget=0.05)),
}
NAMES = [*HEURISTICS, "tuned", "expert", *PEOPLE]


@cache
def built_in(name: str) -> Configurable:
    """Return the strategy that has one of the NAMES."""
    if name == "expert":
        return Expert()
    if name == "tuned":
        return tuned()
    if name in PEOPLE:
        who, traits = PEOPLE[name]
        about = (
            f"Assumed to stand for {who}: plays as greedy does, but picks at random at "
            f"{traits.slip:.0%} of decisions, overlooks {traits.overlook:.0%} of the doubles "
            f'on offer and forgets {traits.forget:.0%} of "DOS!" calls.'
        )
        return replace(heuristic("greedy"), name=name, about=about)
    return heuristic(name)


@cache
def heuristic(name: str) -> PythonStrategy:
    """Return one of the HEURISTICS.

    Its fingerprint is its name, so that a study can be resumed under another version of Python or
    of dossim. So it may gain parameters, but at their defaults it must play as it always has.
    """
    strategy = PythonStrategy.of(HEURISTICS[name])
    # A switch picks a form of the strategy, which is the user's choice and not a search's.
    parameters = {
        key: replace(each, is_tunable=not isinstance(each.default, bool))
        for key, each in strategy.parameters.items()
    }
    strategy = replace(strategy, parameters=parameters)
    # greedy has no numbers of its own to tune.
    return replace(strategy, name=name, fingerprint=name, tunes_as_weights=name == "greedy")


def usual_traits(name: str) -> Traits:
    return PEOPLE[name][1] if name in PEOPLE else Traits()


def trait_lines(name: str) -> list[str]:
    return [f"{key} = {value}" for key, value in usual_traits(name).non_defaults().items()]


def source_of(name: str) -> str:
    """Write a built-in strategy as a file to edit."""
    if name == "expert":
        raise InputError(
            "expert is a search, not a file to edit. Set its budget: expert:rollouts=200."
        )
    if name in HEURISTICS:
        return "# Save this with a name that ends in .py.\n" + python_source(HEURISTICS[name])
    note = "# Save this with a name that ends in .toml.\n"
    if name == "tuned":
        return note + TUNED_FILE.read_text(encoding="utf-8")
    header = [f'name = "{name}"', 'based_on = "greedy"', "", "[traits]"]
    return note + "\n".join([*header, *trait_lines(name)]) + "\n"


def python_source(function: FunctionType) -> str:
    """Write a heuristic with those that it calls, and without the annotations that mypy needs."""
    called = (getattr(heuristics, name, None) for name in references(function.__code__))
    helpers = [
        inspect.getsource(each).removeprefix("@strategy\n")
        for each in called
        if inspect.isfunction(each)
    ]
    text = "\n\n".join(["from dossim import strategy\n", *helpers, inspect.getsource(function)])
    return text.replace(": Words", "").replace(" -> float", "")
