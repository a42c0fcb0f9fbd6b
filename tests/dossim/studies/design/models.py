"""Made-up games whose figures are formulas, so that the right answer of a search is known."""

import math
from dataclasses import dataclass, field
from itertools import product
from random import Random

from dossim.studies.design.population import Population
from dossim.studies.design.search import screening_levels, search
from dossim.studies.design.space import Dimension, Space
from dossim.studies.targets import read_targets
from reports.measurement.targets import ends_of
from reports.stats.statistic import Estimate

GAMES = 20_000


@dataclass
class Model:
    """Evaluates a formula with noise. Rates have that of a coin, and the rest 50% a game."""

    space: Space
    formula: object  # From all the settings, to each figure by its name, or None if unplayable.
    want: list
    seed: int = 0
    bias: dict = field(default_factory=dict)  # Of screening, by the target's index.
    games: int = 0
    finalists: list = field(default_factory=list)

    def __post_init__(self):
        self.targets = read_targets(self.want, [3])
        self.approximated = list(self.bias)

    def true_values(self, changes):
        figures = self.formula(
            {each.key: each.baseline for each in self.space.dimensions} | changes
        )
        return figures and [figures[target["metric"]] for target in self.targets]

    def measure(self, changes, games, bias):
        if not (values := self.true_values(changes)):
            return [Estimate()] * len(self.targets)
        self.games += games
        random, figures = Random(repr((self.seed, changes, games, bool(bias)))), []
        for index, value in enumerate(values):
            spread = math.sqrt(value * (1 - value)) if value < 1 else value / 2
            error = spread / math.sqrt(games)
            seen = random.gauss(value + (bias or {}).get(index, 0), error)
            figures.append(Estimate(seen, seen - 2 * error, seen + 2 * error))
        return figures

    def screen(self, candidates, games):
        return [self.measure(each, games, self.bias | {None: 0}) for each in candidates]

    def confirm(self, candidates):
        self.finalists = list(candidates)
        return [self.measure(each, GAMES, None) for each in candidates]

    def search(self, most=2_000):
        population = Population(self.space, self.targets, self, screening_levels(GAMES))
        return search(population, most, Random(self.seed))

    def meets(self, changes, margin=0.0):
        """Whether a candidate is truly on target, by a share of its values."""
        values = self.true_values(changes)
        return bool(values) and all(
            low <= value * (1 - margin) and value * (1 + margin) <= high
            for value, (low, high) in zip(values, map(ends_of, self.targets), strict=True)
        )

    def cost(self, changes):
        point = tuple(
            each.values.index(changes.get(each.key, each.baseline))
            for each in self.space.dimensions
        )
        return self.space.cost(point)[:2]

    def least_cost(self, margin):
        points = product(*(range(len(each.values)) for each in self.space.dimensions))
        return min(
            self.space.cost(p)[:2] for p in points if self.meets(self.space.changes(p), margin)
        )


def space_of(**dimensions):
    """Each dimension is given as its values and the baseline's."""
    return Space([Dimension(key, list(values), own) for key, (values, own) in dimensions.items()])


LENGTHS = {"hand": (range(4, 10), 7), "target": (range(50, 301, 10), 200), "row": (range(1, 4), 2)}
FAMILY = {
    "target": (range(50, 301, 10), 200),
    "first": (range(0, 200, 5), 0),
    "second": (range(0, 200, 5), 0),
}
IDLE = {f"idle{number}": (range(6), 2) for number in range(8)}


def lengths(settings):
    hand, target, row = settings["hand"], settings["target"], settings["row"]
    return {
        "minutes": 30 * (target / 200) * (hand / 7) ** 0.5 * (2 / row) ** 0.4,
        "short_rounds": 0.18 * 0.68 ** (hand - 7) * (row / 2) ** 2 / (1 + 0.6 * (hand < 6) * row),
        "skill": 0.3 + settings["target"] / 1_000,
    }


def family(settings):
    """Three unequal players, of whom two may have a head start."""
    needs = [settings["target"] - start for start in (settings["first"], settings["second"], 0)]
    if min(needs) <= 0:
        return None
    odds = [(speed / need) ** 3 for speed, need in zip((0.55, 0.75, 1), needs, strict=True)]
    wins = {f"{place}.wins": min(each / sum(odds), 0.999) for place, each in enumerate(odds, 1)}
    return wins | {"minutes": 1 + 0.15 * needs[0] ** 0.3 * needs[1] ** 0.3 * needs[2] ** 0.4}
