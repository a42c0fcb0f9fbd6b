"""The built-in strategies that play the same way under any rules: the heuristics, and `tuned`."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from simulator.config.toml_files import read_text
from strategies.builtin import heuristics
from strategies.python.marker import is_strategy
from strategies.python.strategy import PythonStrategy
from strategies.weighted.strategy import WeightedStrategy, read_weighted

HEURISTICS = {
    name.replace("_", "-"): value for name, value in vars(heuristics).items() if is_strategy(value)
}
TUNED_FILE = Path(__file__).with_name("tuned.toml")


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


@cache
def tuned() -> WeightedStrategy:
    return read_weighted(read_text(TUNED_FILE.read_text("utf-8"), str(TUNED_FILE)))
