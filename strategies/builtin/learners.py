"""`learner` and `expert`: the built-in strategies that learn the rules of each table."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from simulator.config.values import IntRange
from simulator.engine.games import compiled_step
from simulator.engine.state import PlayerState
from simulator.errors import DossimError
from simulator.results.saved_study import Learnt
from simulator.rules.options import Rules
from simulator.running.tables import ParameterValues, Player
from simulator.running.training import LearningStrategy
from strategies.builtin.fixed import heuristic
from strategies.learning.choosing import compiled_learner
from strategies.learning.network import Network, unpacked
from strategies.learning.rounds import install_learner
from strategies.learning.self_play import SelfPlay, rules_that_matter
from strategies.search.expert import compiled_expert
from strategies.settings import Parameter

DEFAULT_TRAINING, DEFAULT_TRAINING_SEED = 150_000, 1
TRAINING_SEED = IntRange(0, 10**9)
# Search is so slow that longer training costs it little, and it is no better than what it learnt.
EXPERTS_TRAINING, DEFAULT_ROLLOUTS = 3_000_000, 500


@dataclass(frozen=True)
class Learner(LearningStrategy):
    """The strategy that plays on what it has learnt."""

    learnt: Learnt | None = None

    name: ClassVar[str] = "learner"
    about: ClassVar[str] = "Learns each table's rules by playing against itself."
    heeds_effects, mentions = True, ()

    @property
    def fingerprint(self) -> str:
        return self.name

    @property
    def conditions(self) -> list[str]:
        return []

    @property
    def parameters(self) -> dict[str, Parameter]:
        # None of these is a matter of taste, for a search to settle.
        return {
            "training": Parameter(DEFAULT_TRAINING, IntRange(100, 10**9), is_tunable=False),
            "training_seed": Parameter(DEFAULT_TRAINING_SEED, TRAINING_SEED, is_tunable=False),
        }

    @property
    def network(self) -> Network:
        assert self.learnt, "a learner is trained before it plays"
        return unpacked(self.learnt["weights"])

    def training_job(self, parameters: ParameterValues, rules: Rules, size: int) -> SelfPlay:
        rounds, seed = int(parameters["training"]), int(parameters["training_seed"])
        return SelfPlay(rules_that_matter(rules), size, rounds, seed, evaluation_players)

    def having_learnt(self, learnt: Learnt) -> Self:
        return replace(self, learnt=learnt)

    def compile(self) -> None:
        compiled_learner()

    def install(self, player: PlayerState, parameters: ParameterValues, rules: Rules) -> None:
        install_learner(player, self.network)

    def uncompiled(self) -> Self:
        return self

    def failure(self, error: Exception) -> DossimError:
        return DossimError(f"{self.name} failed: {error!r}.")


@dataclass(frozen=True)
class Expert(Learner):
    """The strategy that searches, with the learner's play and values."""

    name = "expert"
    about = (
        "Learns the rules, then guesses the hidden cards many times and plays its best plans out."
    )

    @property
    def parameters(self) -> dict[str, Parameter]:
        rollouts = Parameter(DEFAULT_ROLLOUTS, IntRange(1, 1_000_000), is_tunable=False)
        learners = super().parameters
        training = replace(learners["training"], default=EXPERTS_TRAINING)
        return {"rollouts": rollouts} | learners | {"training": training}

    def compile(self) -> None:
        for compiled in (compiled_learner, compiled_step, compiled_expert):
            compiled()

    def install(self, player: PlayerState, parameters: ParameterValues, rules: Rules) -> None:
        memory = install_learner(player, self.network)
        memory.step, memory.rollouts = compiled_step().address, int(parameters["rollouts"])
        player.policy = compiled_expert().address


def evaluation_players(learnt: Learnt) -> tuple[Player, Player, Player]:
    """Return the players of a learner's evaluation."""
    greedy, planner = (Player(name, name, heuristic(name)) for name in ("greedy", "planner"))
    return Player("learner", "learner", Learner(learnt)), greedy, planner
