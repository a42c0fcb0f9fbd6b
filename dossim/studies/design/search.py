"""A design's search: screen many candidates, race the promising ones, and confirm the best.

Each step depends only on the seed and on the figures so far. So a study is resumed by searching
again, with a gauge that remembers what it has measured.
"""

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, islice
from random import Random

from dossim.studies.design.breeding import new_candidates
from dossim.studies.design.space import Point
from dossim.studies.design.standings import BEST_FEW, Standings, Wanted
from reports.measurement.targets import MISSED, PERHAPS, SURELY
from reports.studies.design.saved import Outcome

FEWEST_GAMES = 200  # To screen a candidate. Setting its table up takes as long as these do.
GROWTH = 4  # Each level of screening has this many times the games, for as many times fewer.
GENERATION = 50  # Candidates that are bred at a time.
WIDE_RACE, NARROW_RACE = 8, 1  # Candidates that may reach the top level in one race.
RACES = 3  # Before the first finalists are chosen.
CONFIRMATIONS = 4  # Times that finalists are chosen, since some may fail.
ABOUT_AS_NEAR = 0.25  # As a share of the smallest change that matters.

Chooser = Callable[[list[Point], int], list[Point]]  # Picks at most so many of some candidates.


def screening_levels(games: int) -> list[int]:
    """List the games at each level of screening, which ends at as many as a finalist plays."""
    fewer = games // GROWTH
    return [*screening_levels(fewer), games] if fewer >= FEWEST_GAMES else [games]


def search(standings: Standings, most: int, random: Random) -> Outcome:
    """Try at most so many candidates, and say which are best or which targets conflict."""
    standings.confirm([standings.space.baseline])
    explore(standings, most, random)
    for _ in range(RACES):
        race(standings, WIDE_RACE, partial(contenders, standings))
    for _ in range(CONFIRMATIONS):
        finalists = hopefuls_among(standings, standings.by_point) or nearest_misses(
            standings, list(standings.by_point), find_conflicts(standings)
        )
        if standings.confirmed.keys() >= set(finalists):
            break
        standings.confirm(finalists)
        race(standings, WIDE_RACE, partial(contenders, standings))
    return outcome_of(standings)


def explore(standings: Standings, most: int, random: Random) -> None:
    """Screen every candidate if they are few enough, or else the simplest and then bred ones."""
    space = standings.space
    if space.size <= most:
        standings.screen(space.simplest(most), level=0)
        return
    standings.screen(space.simplest(most // 2) or [space.nearest], level=0)
    while room := min(GENERATION, most - len(standings.by_point)):
        race(standings, NARROW_RACE, partial(contenders, standings))
        if not (children := new_candidates(standings, random, room)):
            return
        standings.screen(children, level=0)


def race(standings: Standings, width: int, choose: Chooser) -> None:
    """Move some candidates up each level in turn, spending as many games on each level."""
    for level in range(1, standings.top_level + 1):
        below = [point for point in standings.by_point if standings.levels[point] == level - 1]
        standings.screen(choose(below, width * GROWTH ** (standings.top_level - level)), level)


def contenders(standings: Standings, points: list[Point], most: int) -> list[Point]:
    """Pick those that may yet be among the best few: the least costly and the surest, in turn."""
    leaders = standings.leaders()
    alive = [
        point
        for point in points
        if standings.status(point) in (SURELY, PERHAPS) and standings.would_lead(point, leaders)
    ]
    in_turn = zip(standings.nearest_first(alive), sorted(alive, key=standings.cost), strict=True)
    return list(islice(dict.fromkeys(chain.from_iterable(in_turn)), most))


def hopefuls_among(standings: Standings, points: Iterable[Point]) -> list[Point]:
    """Pick the best few that surely meet the targets, making up the number with any that may."""
    statuses = {point: standings.status(point) for point in points}
    sure = standings.best_few(point for point in statuses if statuses[point] == SURELY)
    unsure = standings.nearest_first(point for point in statuses if statuses[point] == PERHAPS)
    return list(islice(standings.without_extras([*sure, *unsure]), BEST_FEW))


def find_conflicts(standings: Standings) -> list[list[int]]:
    """List each target that no candidate meets, and a set of the others that none meets together.

    That set has no target to spare: some candidate may meet all but any one of them.
    """
    alone = [[each] for each in standings.every_target if not can_meet(standings, [each])]
    together = [each for each in standings.every_target if [each] not in alone]
    if can_meet(standings, together):
        return alone
    for target in list(together):
        if not can_meet(standings, rest := [each for each in together if each != target]):
            together = rest
    return [*alone, together]


def can_meet(standings: Standings, wanted: Wanted) -> bool:
    """Say whether the candidate nearest to some targets, once closely measured, may meet them."""
    if any(standings.status(point, wanted) == SURELY for point in standings.by_point):
        return True
    race(standings, NARROW_RACE, lambda some, most: standings.nearest_first(some, wanted)[:most])
    nearest = standings.nearest_first(standings.by_point, wanted)
    return bool(nearest) and standings.status(nearest[0], wanted) != MISSED


def nearest_misses(
    standings: Standings, points: list[Point], conflicts: list[list[int]]
) -> list[Point]:
    """Pick the nearest candidate, and for each target in conflict the nearest that gives it up.

    They are ranked by how few targets they miss, and then by their shortfall.
    """
    # If some target cannot be judged anywhere, the others still tell the candidates apart.
    judged = [each for each in standings.every_target if standings.nearest_first(points, [each])]
    misses = standings.fewest_missed_first(points, judged)[:1] if judged else []
    for conflict in conflicts:
        for target in conflict:
            others = [each for each in conflict if each != target]
            sure = [point for point in points if standings.status(point, others) == SURELY]
            rest = sure or standings.nearest_first(points, others)[:1]
            near = joint_nearest(standings, rest, target)
            misses += standings.fewest_missed_first(near, judged)[:1]
    return standings.fewest_missed_first(set(misses), judged)


def joint_nearest(standings: Standings, points: list[Point], target: int) -> list[Point]:
    """List the candidate that is nearest to one target, and any others that are about as near."""
    gaps = {point: standings.shortfall(point, [target]) for point in points}
    least = min(gaps.values(), default=math.inf)
    return [point for point, gap in gaps.items() if gap < least + ABOUT_AS_NEAR]


def outcome_of(standings: Standings) -> Outcome:
    """Choose among the finalists, by their confirmed figures alone."""
    finalists = [point for point in standings.confirmed if point in standings.by_point]
    hopefuls = hopefuls_among(standings, finalists)
    best = [point for point in hopefuls if standings.status(point) == SURELY] or hopefuls
    conflicts = [] if best else find_conflicts(standings)
    misses = [] if best else nearest_misses(standings, finalists, conflicts)
    changes = standings.space.changes
    return Outcome(
        tried=len(standings.by_point),
        best=[*map(changes, best)],
        nearest=[*map(changes, misses)],
        conflicts=conflicts,
        undecided=[*map(changes, simpler_but_undecided(standings, best))],
    )


def simpler_but_undecided(standings: Standings, best: list[Point]) -> list[Point]:
    """List the candidates that would have come first, had their games shown them to do."""
    if not best or standings.status(best[0]) != SURELY:
        return []
    alive = [*standings.with_status(PERHAPS), *standings.with_status(SURELY)]
    simpler = [point for point in alive if standings.cost(point) < standings.cost(best[0])]
    return sorted(simpler, key=standings.cost)
