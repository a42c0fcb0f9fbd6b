"""The strategies that need no file, by name."""

import inspect
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Self

from simulator.compiler.jit import address_of
from simulator.config.toml_files import read_file
from simulator.config.values import IntRange
from simulator.errors import DossimError, InputError
from simulator.running.tables import Settings, Traits
from strategies.builtin import heuristics
from strategies.parameters import Parameter, Playable
from strategies.python.marker import is_strategy
from strategies.python.snapshots import references
from strategies.python.strategy import PythonStrategy
from strategies.weighted.strategy import read_weighted

HEURISTICS = {
    name.replace("_", "-"): value for name, value in vars(heuristics).items() if is_strategy(value)
}

# Assumptions, not measurements of people: `greedy` with these traits.
PEOPLE = {
    "child": ("a young player", Traits(slip=0.5, overlook=0.2, forget=0.15)),
    "casual": ("an adult at a family table", Traits(slip=0.15, overlook=0.05, forget=0.05)),
}
NAMES = [*HEURISTICS, "tuned", "expert", *PEOPLE]
TUNED_FILE = Path(__file__).with_name("tuned.toml")


@dataclass(frozen=True)
class Expert:
    name = fingerprint = "expert"
    about = "Guesses the hidden cards many times, and plays each move out to the end of the round."

    @property
    def when_rules(self) -> list[str]:
        return []

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {"rollouts": Parameter(800, IntRange(1, 1_000_000))}

    def install(self, record: Any, parameters: Settings) -> None:
        from strategies.builtin.search import compiled_search
        from strategies.weighted.opcodes import ROLLOUTS

        built_in("tuned").install(record, {})
        record["helper"], record["chooser"] = record["chooser"], address_of(compiled_search())
        record["parameters"][ROLLOUTS] = parameters["rollouts"]

    def uncompiled(self) -> Self:
        return self

    def failure(self, error: Exception) -> DossimError:
        return DossimError(f"expert failed: {error!r}.")


@cache
def built_in(name: str) -> Playable:
    if name == "expert":
        return Expert()
    if name == "tuned":
        return read_weighted(read_file(TUNED_FILE))
    if name in PEOPLE:
        traits = ",".join(traits_of(name, "="))
        about = f"Assumed to stand for {PEOPLE[name][0]}: greedy with {traits}."
        return replace(heuristic("greedy"), name=name, about=about)
    return heuristic(name)


def heuristic(name: str) -> PythonStrategy:
    # Known by name, so that a study can be resumed under another version of Python.
    return replace(PythonStrategy.of(HEURISTICS[name]), name=name, fingerprint=name)


def usual_traits(name: str) -> Traits:
    return PEOPLE[name][1] if name in PEOPLE else Traits()


def traits_of(name: str, equals: str) -> list[str]:
    return [f"{key}{equals}{value}" for key, value in vars(usual_traits(name)).items() if value]


def source_of(name: str) -> str:
    """A built-in strategy as a file to edit."""
    if name == "expert":
        raise InputError(
            "expert is a search, not a file to edit. Set its budget: expert:rollouts=200."
        )
    if name in HEURISTICS:
        return "# Save this with a name that ends in .py.\n" + python_source(HEURISTICS[name])
    note = "# Save this with a name that ends in .toml.\n"
    if name == "tuned":
        return note + TUNED_FILE.read_text(encoding="utf-8")
    lines = [f'name = "{name}"', 'based_on = "greedy"', "", "[traits]", *traits_of(name, " = ")]
    return note + "\n".join(lines) + "\n"


def python_source(function: Any) -> str:
    """With the heuristics that it calls, and without the annotations that only mypy needs."""
    called = (getattr(heuristics, name, None) for name in references(function.__code__))
    helpers = [
        inspect.getsource(each).removeprefix("@strategy\n")
        for each in called
        if inspect.isfunction(each)
    ]
    text = "\n\n".join(["from dossim import strategy\n", *helpers, inspect.getsource(function)])
    return text.replace(": View", "").replace(": Move", "").replace(" -> float", "")
