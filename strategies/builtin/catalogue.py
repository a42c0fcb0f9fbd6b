"""The built-in strategies by name, the models of people among them, and each as a file to edit."""

import inspect
from dataclasses import replace
from functools import cache
from types import FunctionType

from simulator.errors import InputError
from simulator.running.tables import Traits
from strategies.builtin import heuristics
from strategies.builtin.fixed import HEURISTICS, TUNED_FILE, heuristic, tuned
from strategies.builtin.learners import Expert, Learner
from strategies.learning import self_play
from strategies.python.source import references
from strategies.settings import Configurable

# Assumptions, not measurements of people: `greedy` with these traits.
PEOPLE = {
    "child": ("a young player", Traits(slip=0.5, overlook=0.2, forget=0.15)),
    "casual": ("an adult at a family table", Traits(slip=0.15, overlook=0.05, forget=0.05)),
}
LEARNERS = {"learner": Learner, "expert": Expert}
NAMES = [*HEURISTICS, "tuned", *LEARNERS, *PEOPLE]
# Each moves whenever a seed's games with that strategy do. Any other must play as it always has.
VERSIONS = {"learner": self_play.VERSION, "expert": self_play.VERSION + 1}


@cache
def built_in(name: str) -> Configurable:
    """Return the strategy that has one of the NAMES."""
    if name in LEARNERS:
        return LEARNERS[name]()
    if name == "tuned":
        return tuned()
    if name in PEOPLE:
        # Each player's description adds their mistakes, which settings may have changed.
        about = f"Assumed to stand for {PEOPLE[name][0]}, and based on greedy."
        return replace(heuristic("greedy"), name=name, about=about)
    return heuristic(name)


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
    if name == "learner":
        raise InputError(
            "learner teaches itself, and is not a file to edit. Set its rounds of practice: "
            "learner:training=2m."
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
