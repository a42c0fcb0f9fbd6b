"""Making new candidates from promising ones, where a space is too large to try whole.

Most come from mutation and crossover. But some settings have to move together: a lower target needs
smaller head starts to stay fair. Random changes seldom keep such a balance, so some candidates come
from a Gauss-Newton step, on a linear fit to those tried nearby.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice, product
from random import Random

import numpy as np

from dossim.studies.design.population import Population
from dossim.studies.design.space import UNLISTED, Point, Space
from reports.measurement.players import metric_named
from reports.measurement.targets import Target, ends_of
from reports.stats.statistic import Floats

NEAREST_PARENTS = 8  # The candidates that come nearest to the targets,
PARENTS_OF_EACH_SIZE = 2  # and the nearest with each number of changes, which keep things simple.
FIRST_PARENTS = 5  # These also take a Gauss-Newton step, and are tried with fewer changes.
# What a change has to gain, in changes that matter. Idle ones would otherwise gather by luck.
PRICE_OF_A_CHANGE = 0.5
ATTEMPTS = 40  # For each child that is wanted, before concluding that there are no more.

NEARBY = 0.1  # A candidate's weight in the fit halves at this share of the settings' ranges.
DAMPING = 1e-3  # Keeps a setting still if the fit knows nothing of its effect.
STRIDES = (1, 0.5)  # Shares of the predicted step, since the fit is good only nearby.


def new_candidates(population: Population, random: Random, count: int) -> list[Point]:
    """Make untried candidates, each of which would be among the best if it met the targets."""
    space, leaders = population.space, population.leaders()
    parents = parents_in(population, leaders)
    first = parents[:FIRST_PARENTS]
    stepped = (child for each in first for child in gauss_newton_steps(population, each))
    pruned = (child for each in first for child in space.simpler(each))
    mutated = islice(GeneticOperators(space, parents, random).children(), ATTEMPTS * count)
    children: dict[Point, None] = {}
    for child in chain(stepped, pruned, mutated):
        if child not in population.by_point and population.would_lead(child, leaders):
            children[child] = None
        if len(children) == count:
            break
    return list(children)


def parents_in(population: Population, leaders: list[Point]) -> list[Point]:
    """Choose the leaders, and then the most promising of those that could displace one."""

    def changes(point: Point) -> int:
        return population.cost(point).changes

    ranked = population.nearest_first(population.by_point)
    ranked.sort(key=lambda point: population.shortfall(point) + PRICE_OF_A_CHANGE * changes(point))
    rivals = [
        each for each in ranked if each not in leaders and population.would_lead(each, leaders)
    ]
    parents = [*leaders, *islice(population.without_extras(rivals), NEAREST_PARENTS)]
    best_by_keys = {population.keys_changed(each): each for each in reversed(rivals)}
    kinds = population.nearest_first(best_by_keys.values())
    for _, alike in groupby(sorted(kinds, key=changes), changes):
        parents += islice(alike, PARENTS_OF_EACH_SIZE)
    return parents or list(population.by_point)


@dataclass(frozen=True)
class GeneticOperators:
    """Makes children of some parents, by mutation and crossover."""

    space: Space
    parents: Sequence[Point]
    random: Random

    def children(self) -> Iterator[Point]:
        creep = self.creep_mutation
        operators = [creep, creep, self.reset_mutation, self.revert_mutation, self.crossover]
        while True:
            # Earlier parents are the more promising, so they are chosen more often.
            parent = self.parents[min(self.random.choices(range(len(self.parents)), k=2))]
            yield self.within_space(self.random.choice(operators)(list(parent)))

    def within_space(self, indices: list[int]) -> Point:
        pairs = zip(indices, self.space.dimensions, strict=True)
        return tuple(min(max(index, 0), len(each.values) - 1) for index, each in pairs)

    def changed_places(self, child: list[int]) -> list[int]:
        return [place for place, usual in enumerate(self.space.baseline) if child[place] != usual]

    def creep_mutation(self, child: list[int]) -> list[int]:
        """Move some of the changed settings up or down, more often a little than a lot."""
        for place in self.changed_places(child):
            if self.random.random() < 0.6:
                furthest = len(self.space.dimensions[place].values) / 2
                child[place] += self.random.choice([-1, 1]) * int(furthest ** self.random.random())
        return child

    def reset_mutation(self, child: list[int]) -> list[int]:
        """Give one setting any of its values, and now and then some more."""
        place = self.random.randrange(len(child))
        child[place] = self.random.randrange(len(self.space.dimensions[place].values))
        return self.reset_mutation(child) if self.random.random() < 0.25 else child

    def revert_mutation(self, child: list[int]) -> list[int]:
        """Undo one change, and perhaps make up for it with another."""
        baseline = self.space.baseline
        if optional := [
            place for place in self.changed_places(child) if baseline[place] != UNLISTED
        ]:
            place = self.random.choice(optional)
            child[place] = baseline[place]
        if self.random.random() < 1 / 3:
            return child
        return self.random.choice([self.creep_mutation, self.reset_mutation])(child)

    def crossover(self, child: list[int]) -> list[int]:
        """Take some of another parent's changes."""
        other = list(self.random.choice(self.parents))
        for place in self.changed_places(other):
            child[place] = self.random.choice([child[place], other[place]])
        return child


def gauss_newton_steps(population: Population, parent: Point) -> Iterator[Point]:
    """Yield candidates on the way from a parent to the targets.

    They move the numbers that it changes already, and then those and the most useful other.
    """
    if not np.isfinite(population.shortfall(parent)):
        return
    dimensions = population.space.dimensions
    numeric = [place for place, each in enumerate(dimensions) if each.span]
    changed = [place for place in numeric if parent[place] != dimensions[place].baseline_index]
    lengths = np.array([len(each.values) for each in dimensions])
    effects, gaps = local_model(population, parent, lengths)

    def step_with(places: list[int]) -> Floats:
        step = np.zeros(len(dimensions))
        step[places] = damped_solution(effects[:, places], gaps)
        return step

    wider = [step_with([*changed, place]) for place in numeric if place not in changed]
    wider.sort(key=lambda step: np.linalg.norm(effects @ step - gaps) + np.linalg.norm(step))
    for step, stride in product([step_with(changed), *wider[:1]], STRIDES):
        moved = np.rint(parent + stride * step * lengths)
        yield tuple(np.clip(moved, 0, lengths - 1).astype(int).tolist())


def local_model(population: Population, centre: Point, lengths: Floats) -> tuple[Floats, Floats]:
    """Return each dimension's effect on each target near a candidate, and the gaps to be closed.

    Both are in changes that matter. A target with an open end is left free while it is met.
    """
    figures, slopes = fit_around(population, centre, lengths)
    goals, bands = np.array([*map(goal_of, population.targets, figures)]).T
    scales = (goals != figures) / bands
    return slopes.T * scales[:, None], (goals - figures) * scales


def fit_around(population: Population, centre: Point, lengths: Floats) -> tuple[Floats, Floats]:
    """Fit each target's figure at a candidate, and its slope along each dimension."""
    known = {
        point: fitness.values
        for point, fitness in population.by_point.items()
        if np.isfinite(population.shortfall(point))
    }
    offsets = (np.array(list(known)) - centre) / lengths
    weights = 1 / (1 + (offsets**2).sum(axis=1, keepdims=True) / NEARBY**2)
    design = np.hstack([np.ones((len(known), 1)), offsets])
    fitted = damped_solution(design * weights, np.array(list(known.values())) * weights)
    return fitted[0], fitted[1:]


def damped_solution(matrix: Floats, wanted: Floats) -> Floats:
    """Solve matrix × x = wanted by least squares, preferring a small x."""
    gram = matrix.T @ matrix + DAMPING * np.eye(matrix.shape[1])
    return np.linalg.solve(gram, matrix.T @ wanted).astype(float)


def goal_of(target: Target, figure: float) -> tuple[float, float]:
    """Return the value to aim for, which is well inside a target, and the change that matters."""
    least, most = ends_of(target)
    band = metric_named(target["metric"]).band.half_width(min(max(figure, least), most))
    if np.isfinite(most - least):
        return (least + most) / 2, band
    return min(max(figure, least + band / 2), most - band / 2), band
