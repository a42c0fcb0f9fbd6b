"""`expert` and `tuned`: the built-in search, and the weights that it plays its rollouts with."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

from simulator.config.toml_files import read_text
from simulator.config.values import IntRange
from simulator.engine.state import PlayerState
from simulator.errors import DossimError
from simulator.rules.options import Rules
from simulator.running.tables import ParameterValues
from strategies.builtin.search import compiled_search
from strategies.memory import memory_of
from strategies.parameters import Parameter
from strategies.weighted.reading import read_weighted
from strategies.weighted.strategy import WeightedStrategy

TUNED_FILE = Path(__file__).with_name("tuned.toml")


@cache
def tuned() -> WeightedStrategy:
    return read_weighted(read_text(TUNED_FILE.read_text("utf-8"), str(TUNED_FILE)))


def install_rollout_policy(player: PlayerState, rules: Rules) -> None:
    """Make `tuned` the policy that a player's rollouts are played with."""
    tuned().install(player, {}, rules)
    memory_of(player).rollout_policy = player.policy


@dataclass(frozen=True)
class Expert:
    """The strategy that plays by search.py."""

    name = fingerprint = "expert"
    about = "Guesses the hidden cards many times, and plays each move out to the end of the round."
    heeds_effects, mentions = True, ()

    @property
    def conditions(self) -> list[str]:
        return []

    @property
    def parameters(self) -> dict[str, Parameter]:
        # Its budget is no matter of taste: more is better.
        return {"rollouts": Parameter(800, IntRange(1, 1_000_000), is_tunable=False)}

    def install(self, player: PlayerState, parameters: ParameterValues, rules: Rules) -> None:
        install_rollout_policy(player, rules)
        memory_of(player).rollouts = int(parameters["rollouts"])
        player.policy = compiled_search().address

    def uncompiled(self) -> Self:
        return self

    def failure(self, error: Exception) -> DossimError:
        return DossimError(f"expert failed: {error!r}.")
