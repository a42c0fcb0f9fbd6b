"""A design's search: screen many candidates, race the promising ones, and confirm the best.

Each step depends only on the seed and on the figures so far. So a study is resumed by searching
again, with an evaluator that remembers what it has measured.
"""

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, islice
from random import Random

from dossim.studies.design.offspring import new_candidates
from dossim.studies.design.population import BEST_FEW, Population, Wanted
from dossim.studies.design.space import Point
from reports.measurement.targets import MISSED, PERHAPS, SURELY
from reports.studies.design.saved import Outcome

FEWEST_GAMES = 200  # To screen a candidate. Setting its table up takes as long as these do.
GROWTH = 4  # Each level of screening has this many times the games, for as many times fewer.
GENERATION = 50  # Candidates that are made at a time.
WIDE_RACE, NARROW_RACE = 8, 1  # Candidates that may reach the top level in one race.
RACES = 3  # Before the first finalists are chosen.
CONFIRMATIONS = 4  # Times that finalists are chosen, since some may fail.
ABOUT_AS_NEAR = 0.25  # As a share of the smallest change that matters.

Chooser = Callable[[list[Point], int], list[Point]]  # Picks at most so many of some candidates.


def screening_levels(games: int) -> list[int]:
    """List the games at each level of screening, which ends at as many as a finalist plays."""
    fewer = games // GROWTH
    return [*screening_levels(fewer), games] if fewer >= FEWEST_GAMES else [games]


def search(population: Population, most: int, random: Random) -> Outcome:
    """Try at most so many candidates, and say which are best or which targets conflict."""
    population.confirm([population.space.baseline])
    explore(population, most, random)
    for _ in range(RACES):
        race(population, WIDE_RACE, partial(contenders, population))
    for _ in range(CONFIRMATIONS):
        finalists = hopefuls_among(population, population.by_point) or nearest_misses(
            population, list(population.by_point), find_conflicts(population)
        )
        if population.confirmed.keys() >= set(finalists):
            break
        population.confirm(finalists)
        race(population, WIDE_RACE, partial(contenders, population))
    return outcome_of(population)


def explore(population: Population, most: int, random: Random) -> None:
    """Screen every candidate if they are few enough, or else the simplest and their offspring."""
    space = population.space
    if space.size <= most:
        population.screen(space.simplest(most), level=0)
        return
    population.screen(space.simplest(most // 2) or [space.nearest], level=0)
    while room := min(GENERATION, most - len(population.by_point)):
        race(population, NARROW_RACE, partial(contenders, population))
        if not (children := new_candidates(population, random, room)):
            return
        population.screen(children, level=0)


def race(population: Population, width: int, choose: Chooser) -> None:
    """Move some candidates up each level in turn, spending as many games on each level."""
    for level in range(1, population.top_level + 1):
        below = [point for point in population.by_point if population.levels[point] == level - 1]
        population.screen(choose(below, width * GROWTH ** (population.top_level - level)), level)


def contenders(population: Population, points: list[Point], most: int) -> list[Point]:
    """Pick those that may yet be among the best few: the least costly and the surest, in turn."""
    leaders = population.leaders()
    alive = [
        point
        for point in points
        if population.status(point) in (SURELY, PERHAPS) and population.would_lead(point, leaders)
    ]
    in_turn = zip(population.nearest_first(alive), sorted(alive, key=population.cost), strict=True)
    return list(islice(dict.fromkeys(chain.from_iterable(in_turn)), most))


def hopefuls_among(population: Population, points: Iterable[Point]) -> list[Point]:
    """Pick the best few that surely meet the targets, making up the number with any that may."""
    statuses = {point: population.status(point) for point in points}
    sure = population.best_few(point for point in statuses if statuses[point] == SURELY)
    unsure = population.nearest_first(point for point in statuses if statuses[point] == PERHAPS)
    return list(islice(population.without_extras([*sure, *unsure]), BEST_FEW))


def find_conflicts(population: Population) -> list[list[int]]:
    """List each target that no candidate meets, and a set of the others that none meets together.

    That set has no target to spare: some candidate may meet all but any one of them.
    """
    alone = [[each] for each in population.every_target if not can_meet(population, [each])]
    together = [each for each in population.every_target if [each] not in alone]
    if can_meet(population, together):
        return alone
    for target in list(together):
        if not can_meet(population, rest := [each for each in together if each != target]):
            together = rest
    return [*alone, together]


def can_meet(population: Population, wanted: Wanted) -> bool:
    """Say whether the candidate nearest to some targets, once closely measured, may meet them."""
    if any(population.status(point, wanted) == SURELY for point in population.by_point):
        return True
    race(population, NARROW_RACE, lambda some, most: population.nearest_first(some, wanted)[:most])
    nearest = population.nearest_first(population.by_point, wanted)
    return bool(nearest) and population.status(nearest[0], wanted) != MISSED


def nearest_misses(
    population: Population, points: list[Point], conflicts: list[list[int]]
) -> list[Point]:
    """Pick the nearest candidate, and for each target in conflict the nearest that gives it up.

    They are ranked by how few targets they miss, and then by their shortfall.
    """
    # If some target cannot be judged anywhere, the others still tell the candidates apart.
    judged = [each for each in population.every_target if population.nearest_first(points, [each])]
    misses = population.fewest_missed_first(points, judged)[:1] if judged else []
    for conflict in conflicts:
        for target in conflict:
            others = [each for each in conflict if each != target]
            sure = [point for point in points if population.status(point, others) == SURELY]
            rest = sure or population.nearest_first(points, others)[:1]
            near = joint_nearest(population, rest, target)
            misses += population.fewest_missed_first(near, judged)[:1]
    return population.fewest_missed_first(set(misses), judged)


def joint_nearest(population: Population, points: list[Point], target: int) -> list[Point]:
    """List the candidate that is nearest to one target, and any others that are about as near."""
    gaps = {point: population.shortfall(point, [target]) for point in points}
    least = min(gaps.values(), default=math.inf)
    return [point for point, gap in gaps.items() if gap < least + ABOUT_AS_NEAR]


def outcome_of(population: Population) -> Outcome:
    """Choose among the finalists, by their confirmed figures alone."""
    finalists = [point for point in population.confirmed if point in population.by_point]
    hopefuls = hopefuls_among(population, finalists)
    best = [point for point in hopefuls if population.status(point) == SURELY] or hopefuls
    conflicts = [] if best else find_conflicts(population)
    misses = [] if best else nearest_misses(population, finalists, conflicts)
    changes = population.space.changes
    return Outcome(
        tried=len(population.by_point),
        best=[*map(changes, best)],
        nearest=[*map(changes, misses)],
        conflicts=conflicts,
        undecided=[*map(changes, simpler_but_undecided(population, best))],
    )


def simpler_but_undecided(population: Population, best: list[Point]) -> list[Point]:
    """List the candidates that would have come first, had their games shown them to do."""
    if not best or population.status(best[0]) != SURELY:
        return []
    alive = [*population.with_status(PERHAPS), *population.with_status(SURELY)]
    simpler = [point for point in alive if population.cost(point) < population.cost(best[0])]
    return sorted(simpler, key=population.cost)
