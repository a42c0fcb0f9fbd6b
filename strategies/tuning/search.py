"""Searching a strategy's numbers with CMA-ES, which copes well with noisy win rates."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from simulator.digests import derived_seed
from simulator.errors import InputError
from simulator.results.tags import Generation, Training
from simulator.results.tallies import Tally
from simulator.rules.options import Rules
from simulator.running.runner import Job, Runner
from simulator.running.tables import Player, TableSetup
from strategies.specs import one_among
from strategies.tuning.optimiser import Optimiser, Point
from strategies.tuning.parameters import TunableParameter, tunable_parameters
from strategies.weighted.strategy import WeightedStrategy

FIRST_STEP = 0.5  # Of each number's own scale.
SELF_PLAY_EVERY = 10  # Generations between the earlier versions that join the opponents.
# Doubling every weight changes no move, so without a slight pull towards the start the search
# drifts outwards for ever. The pull also keeps a weight that does not matter near its start.
PULL = 0.01


def share_of(tallies: list[Tally], own: str, whole: str) -> float:
    """Return the first player's share of some count, such as their wins among all the games."""
    part = sum(int(tally[f"player.{own}"][:, 0].sum()) for tally in tallies)
    return part / max(1, sum(int(tally[f"game.{whole}"].sum()) for tally in tallies))


def fitness(tallies: list[Tally], rules: Rules) -> float:
    """Rate a candidate by its wins, and by its share of the points or else of the rounds.

    The share is less noisy, and still moves when wins do not.
    """
    counts = ("points", "points") if rules.scoring == "winner-takes" else ("round_wins", "rounds")
    wins = share_of(tallies, "wins", "games")
    return wins if rules.single_round else wins + 3 * share_of(tallies, *counts)


@dataclass(frozen=True)
class Tuning:
    """One search: for the numbers with which `start` does best against its opponents."""

    start: Player
    opponents: list[Player]
    plays_itself: bool  # Whether its own earlier versions join the opponents.
    table_size: int
    rules: Rules
    seed: int
    generations: int
    games: int  # For each candidate.
    first_step: float = FIRST_STEP

    def __post_init__(self) -> None:
        if not self.tunable:
            raise InputError(
                f"{self.start.name} has no weights or parameters to tune. Name a strategy that has "
                "some, or none, to tune a weight for each useful word."
            )

    @cached_property
    def tunable(self) -> list[TunableParameter]:
        return tunable_parameters(self.start)

    @property
    def population(self) -> int:
        return min(48, 6 + 2 * len(self.tunable))

    @property
    def name(self) -> str:
        """What tells this search's tables from those of any other in the same study."""
        return f"{self.rules.name} {self.table_size} {self.seed}"

    def table(self, subject: Player, opponent: Player, seed: int) -> TableSetup:
        """Seat one player, or one team of them, among copies of an opponent."""
        return TableSetup(
            self.rules, one_among(subject, opponent, self.table_size, self.rules), seed
        )

    def player_at(self, point: Iterable[float]) -> Player:
        pairs = zip(self.tunable, point, strict=False)
        tuned = {each.name: each.value_at(float(position)) for each, position in pairs}
        return replace(self.start, parameters=dict(self.start.parameters) | tuned)

    def loss(self, point: Point, fitness: float) -> float:
        pull = PULL if isinstance(self.start.strategy, WeightedStrategy) else 0
        return float(pull * np.mean(point**2) - fitness)

    def search(self, runner: Runner, history: list[Generation], label: str) -> Player:
        """Run the search, adding each generation to `history`, and return the best player found.

        `history` is saved with the study, and so is the optimiser until the search ends.
        """
        notes, key = runner.study.notes, f"optimiser {self.name}"
        if not history or "found" not in history[-1]:
            games = (self.generations - len(history)) * self.population * self.games
            with runner.stage(label, games):
                found = self.optimise(runner, history, key)
            history[-1]["found"] = found.tolist()
        notes.pop(key, None)
        return self.player_at(history[-1]["found"])

    def optimise(self, runner: Runner, history: list[Generation], key: str) -> Point:
        """Play the generations that are left, keeping the optimiser in the notes under `key`."""
        seed = derived_seed(self.seed, "search") % 2**32
        optimiser = Optimiser(len(self.tunable), self.first_step, self.population, seed)
        if saved := runner.study.notes.get(key):
            optimiser.restore(saved)
        for generation in range(len(optimiser.means), self.generations):
            points, runner.study.notes[key] = optimiser.sample()
            if generation == len(history):
                rivals = self.rivals(optimiser.means)
                history.append(self.evaluate(runner, generation, points, rivals))
            runner.forget(Training, partial(self.is_spent, generation))
            scored = zip(points, history[generation]["fitness"], strict=True)
            optimiser.tell([(point, self.loss(point, score)) for point, score in scored])
        # Each mean is off by its generation's luck, which the average of the last third evens out.
        return np.asarray(np.mean(optimiser.means[2 * len(optimiser.means) // 3 :], axis=0))

    def is_spent(self, generation: int, tags: Training) -> bool:
        """Say whether a training table is of no more use once a generation is in the history."""
        return tags.search == self.name and tags.generation <= generation

    def rivals(self, means: list[list[float]]) -> list[Player]:
        """Choose the opponents of the generation after those that ended at these means.

        The given opponents and the strategy's own earlier versions take turns.
        """
        generation, earlier = len(means), means[SELF_PLAY_EVERY - 1 :: SELF_PLAY_EVERY]
        if self.plays_itself and earlier and generation % 2:
            return [self.player_at(earlier[-1 - generation // 2 % len(earlier)])]
        return self.opponents

    def evaluate(
        self, runner: Runner, generation: int, points: list[Point], rivals: list[Player]
    ) -> Generation:
        """Play a generation's candidates, all on the same deals, which no other generation sees."""
        seed, games = derived_seed(self.seed, "training", generation), -(-self.games // len(rivals))
        jobs = [
            Job(
                Training(self.name, generation, candidate, place),
                self.table(self.player_at(point), rival, seed),
                games,
                speed_group=(self.rules, self.table_size, rival.strategy.fingerprint),
            )
            for candidate, point in enumerate(points)
            for place, rival in enumerate(rivals)
        ]
        tallies, each = runner.play(jobs), len(rivals)
        by_candidate = [tallies[at : at + each] for at in range(0, len(tallies), each)]
        return Generation(
            generation=generation + 1,
            games=sum(tally.games for tally in tallies),
            win_rate=share_of(tallies, "wins", "games"),
            fitness=[fitness(own, self.rules) for own in by_candidate],
        )
