"""Searching a strategy's numbers with CMA-ES, which copes well with noisy win rates."""

import statistics
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from simulator.cards import WILD_DOS
from simulator.config.values import Flag, IntRange, written
from simulator.digests import derived_seed
from simulator.errors import InputError
from simulator.results.tags import Json
from simulator.results.tallies import Tally
from simulator.rules.files import as_toml
from simulator.rules.options import Rules, deck_of, points_of
from simulator.running.runner import Job, Runner
from simulator.running.tables import Player, TableSetup
from strategies.features.vocabulary import RANK_NAMES
from strategies.parameters import Parameter
from strategies.players import numbered
from strategies.weighted.strategy import WeightedStrategy

FIRST_STEP = 0.5  # Of each number's own scale.
FIELD_GROWS_EVERY = 10  # Generations.
# Doubling every weight changes no move, so without a slight pull towards the start the search
# drifts outwards for ever. The pull also keeps a weight that does not matter near its start.
PULL = 0.01

FIRST_WEIGHTS = {"shed": 10.0, "follow_up": 8.0, "goes_out": 10.0, "is_pass": -5.0}
FREE_WORDS = ("double_bonus", "sets_up", "narrows_hand", "urgent_points")
# How far a word usually ranges between moves, where that is not about 1.
SPREADS = {
    "points": 10,
    "centre_points": 10,
    "urgent_points": 25,
    "narrows_hand": 0.3,
    "eases_row": 0.3,
}


def blank_slate(rules: Rules) -> WeightedStrategy:
    """A `greedy` that looks one match ahead, with a weight for each word that proved useful."""
    weights = FIRST_WEIGHTS | dict.fromkeys(FREE_WORDS, 0.0)
    for rank in sorted({card // 4 for card in deck_of(rules)}):
        worth = min(points_of(min(4 * rank, WILD_DOS), rules), 40) / 10
        name = RANK_NAMES[rank]
        weights |= {f"played_{name}": worth, f"laid_{name}": worth, f"matched_{name}": 0.0}
    return WeightedStrategy("greedy", "", weights)


@dataclass(frozen=True)
class TunableParameter:
    """One number to tune. The search sees it as `start` + position × `scale`."""

    name: str
    parameter: Parameter
    start: float
    scale: float

    def value_at(self, position: float) -> Any:
        value, kind = self.start + position * self.scale, self.parameter.kind
        if isinstance(kind, Flag):
            return bool(value > 0.5)
        if isinstance(kind, IntRange):
            return min(max(round(value), kind.low), kind.high)
        return float(f"{min(max(value, -1e12), 1e12):.3g}")  # As the saved file will hold it.


def dials_of(player: Player) -> list[TunableParameter]:
    strategy: Any = player.strategy
    if strategy.fingerprint == "expert":  # Its budget is no matter of taste: more is better.
        return []
    values, floors = dict(player.parameters), dict.fromkeys(player.parameters, 1.0)
    if isinstance(strategy, WeightedStrategy):
        values = {k: v for k, v in values.items() if v or k in strategy.weights or "rule_" in k}
        sizes = [abs(value) for value in values.values() if value] or [1.0]
        unit = abs(values.get("shed", 0)) or statistics.median(sizes)
        floors = {name: unit / SPREADS.get(name, 1) for name in values}
    dials = []
    for name, value in values.items():
        parameter = strategy.parameters[name]
        # A first step must be able to reach the next whole number.
        floor = 3.0 if isinstance(parameter.kind, Flag | IntRange) else floors[name]
        dials.append(TunableParameter(name, parameter, value, max(abs(value), floor)))
    return dials


def fitness(tallies: list[Tally], rules: Rules) -> float:
    """Wins, and the share of the points, which is less noisy and still moves when wins do not."""
    wins = sum(tally["player.wins"][:, 0].sum() for tally in tallies)
    won = wins / sum(tally.games for tally in tallies)
    points = sum(tally["player.points"][:, 0].sum() for tally in tallies)
    share = points / max(1, sum(tally["game.points"].sum() for tally in tallies))
    return float(won if rules.single_round else won + 3 * share)


@dataclass(frozen=True)
class Tuning:
    start: Player
    opponents: list[Player]
    grows_field: bool  # Whether its own earlier versions join the opponents.
    size: int
    rules: Rules
    seed: int
    generations: int
    games: int  # For each candidate.
    first_step: float = FIRST_STEP

    def __post_init__(self) -> None:
        if not self.dials:
            raise InputError(
                f"{self.start.name} has no weights or parameters to tune. Name a strategy that has "
                "some, or none, to tune a weight for every word."
            )

    @cached_property
    def dials(self) -> list[TunableParameter]:
        return dials_of(self.start)

    @property
    def population(self) -> int:
        return min(48, 6 + 2 * len(self.dials))

    def table(self, subject: Player, opponent: Player, seed: int) -> TableSetup:
        return TableSetup(self.rules, numbered([subject, *[opponent] * (self.size - 1)]), seed)

    def player_at(self, position: Any) -> Player:
        dials = zip(self.dials, position, strict=False)
        tuned = {dial.name: dial.value_at(float(at)) for dial, at in dials}
        return replace(self.start, parameters=dict(self.start.parameters) | tuned)

    def search(self, runner: Runner, history: list[Json], label: str) -> Player:
        """`history` is part of the record: a resumed search is told its earlier results again."""
        from cmaes import CMA

        dimensions = max(2, len(self.dials))  # CMA-ES needs two; a spare does no harm.
        seed = derived_seed(self.seed, "search") % 2**32
        search = CMA(
            np.zeros(dimensions), self.first_step, population_size=self.population, seed=seed
        )
        field, means = list(self.opponents), []
        pull = PULL * isinstance(self.start.strategy, WeightedStrategy)
        with runner.stage(label, (self.generations - len(history)) * self.population * self.games):
            for generation in range(self.generations):
                positions = [search.ask() for _ in range(self.population)]
                if generation == len(history):
                    history.append(self.evaluate(runner, generation, positions, field))
                runner.forget(role="training", generation=generation, search=self.key)
                scores = history[generation]["fitness"]
                search.tell(
                    [
                        (at, pull * np.mean(at**2) - score)
                        for at, score in zip(positions, scores, strict=True)
                    ]
                )
                means.append(search.mean.copy())
                if self.grows_field and generation % FIELD_GROWS_EVERY == FIELD_GROWS_EVERY - 1:
                    field.append(self.player_at(search.mean))
        # Each mean is off by its generation's luck, which the average of the last third evens out.
        return self.player_at(np.mean(means[2 * len(means) // 3 :], axis=0))

    @cached_property
    def key(self) -> int:
        return derived_seed(self.seed, self.size, self.rules.to_dict())

    def evaluate(
        self, runner: Runner, generation: int, positions: Any, field: list[Player]
    ) -> Json:
        """All of a generation's candidates play the same deals, and the next plays new ones."""
        # The given opponents and the strategy's earlier versions take turns.
        own = field[len(self.opponents) :]
        rivals = (
            [own[-1 - generation // 2 % len(own)]] if own and generation % 2 else self.opponents
        )
        seed, games = derived_seed(self.seed, "training", generation), -(-self.games // len(rivals))
        tags = {"role": "training", "generation": generation, "search": self.key}
        jobs = [
            Job(
                tags | {"candidate": number, "rival": place},
                self.table(self.player_at(position), rival, seed),
                games,
                family=(self.key, rival.strategy.fingerprint),
            )
            for number, position in enumerate(positions)
            for place, rival in enumerate(rivals)
        ]
        tallies, each = runner.play(jobs), len(rivals)
        played = sum(tally.games for tally in tallies)
        return {
            "generation": generation + 1,
            "games": played,
            "win_rate": sum(int(tally["player.wins"][:, 0].sum()) for tally in tallies) / played,
            "fitness": [
                fitness(tallies[at : at + each], self.rules) for at in range(0, len(jobs), each)
            ],
        }


def saved_text(tuned: Player, based_on: str = "") -> str:
    """The tuned player as a TOML file. A strategy written in Python is named in it, not copied."""
    if isinstance(tuned.strategy, WeightedStrategy):
        settled = tuned.strategy.settled(tuned.parameters)
        text = replace(settled, name=tuned.name).as_file()
    else:
        header = {"name": tuned.name, "about": tuned.strategy.about, "based_on": based_on}
        text = "".join(f"{key} = {as_toml(value)}\n" for key, value in header.items())
        text += toml_section("parameters", dict(tuned.parameters))
    return text + toml_section("traits", {k: v for k, v in vars(tuned.traits).items() if v})


def toml_section(name: str, values: Json) -> str:
    lines = "".join(f"{key} = {written(value)}\n" for key, value in values.items())
    return f"\n[{name}]\n{lines}" if lines else ""
