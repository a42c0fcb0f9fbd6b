"""What a design's search knows of each candidate that it has tried, and which of them are best."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, field
from typing import NamedTuple, Protocol

from dossim.studies.design.space import UNLISTED, Cost, Point, Space
from reports.measurement.figures import Choice
from reports.measurement.targets import (
    MISSED,
    SURELY,
    Target,
    TargetStatus,
    overhang,
    target_status,
    worst_status,
)
from reports.stats.statistic import Estimate

Figures = list[Estimate]  # One for each target. One that cannot be judged has no value.
Wanted = Sequence[int]  # Some of the targets, by their indices.

BEST_FEW = 3


class CandidateEvaluator(Protocol):
    """Something that measures candidates, given as their changes from the baseline."""

    @property
    def approximated(self) -> Wanted:
        """The targets whose screening is biased, since another player stands in for a learner."""

    def screen(self, candidates: Sequence[Choice], games: int) -> list[Figures]:
        """Measure candidates cheaply."""

    def confirm(self, candidates: Sequence[Choice]) -> list[Figures]:
        """Measure all the finalists so far, on deals that screening never sees.

        Their intervals allow for how many of them are in doubt.
        """


class Fitness(NamedTuple):
    """How one candidate does against each target."""

    cost: Cost
    values: list[float | None]
    statuses: list[TargetStatus]
    overhangs: list[float]


@dataclass
class Population:
    """The latest figures of every candidate tried. Confirmed ones take the place of screened."""

    space: Space
    targets: Sequence[Target]
    evaluator: CandidateEvaluator
    games: Sequence[int]  # At each level of screening, from the lowest.
    levels: dict[Point, int] = field(default_factory=dict)  # The highest that each has played.
    screened: dict[Point, Figures] = field(default_factory=dict)
    confirmed: dict[Point, Figures] = field(default_factory=dict)
    by_point: dict[Point, Fitness] = field(default_factory=dict)

    @property
    def top_level(self) -> int:
        return len(self.games) - 1

    @property
    def every_target(self) -> Wanted:
        return range(len(self.targets))

    def screen(self, points: Iterable[Point], level: int) -> None:
        """Bring some candidates up to a level of screening."""
        behind = [point for point in points if self.levels.get(point, -1) < level]
        measured = self.evaluator.screen([*map(self.space.changes, behind)], self.games[level])
        self.levels |= dict.fromkeys(behind, level)
        self.screened |= zip(behind, measured, strict=True)
        self.judge(behind)

    def confirm(self, points: Iterable[Point]) -> None:
        """Measure some candidates in full, and judge again all those that this bears on."""
        new = [point for point in points if point not in self.confirmed]
        if self.evaluator.approximated:
            self.screen(new, self.top_level)  # To know the bias closely.
        finalists = [*self.confirmed, *new]
        figures = self.evaluator.confirm([*map(self.space.changes, finalists)])
        self.confirmed = dict(zip(finalists, figures, strict=True))
        self.levels |= dict.fromkeys(new, self.top_level)
        self.judge(self.levels if self.evaluator.approximated else finalists)

    def judge(self, points: Iterable[Point]) -> None:
        for point in (each for each in points if UNLISTED not in each):
            figures = self.confirmed.get(point) or self.corrected(point)
            values = [each.value for each in figures]
            statuses = [*map(target_status, figures, self.targets)]
            overhangs = [*map(overhang, figures, self.targets)]
            self.by_point[point] = Fitness(self.space.cost(point), values, statuses, overhangs)

    def corrected(self, point: Point) -> Figures:
        """Return a candidate's screened figures, less the bias seen at the likeliest finalist."""
        figures = list(self.screened[point])
        for index in self.evaluator.approximated:
            biases = {
                finalist: rough - exact
                for finalist, own in self.confirmed.items()
                if (exact := own[index].value) is not None
                and (rough := self.screened[finalist][index].value) is not None
            }
            if biases:
                likeliest = min(biases, key=lambda finalist: distance(finalist, point))
                figures[index] = shifted(figures[index], -biases[likeliest])
        return figures

    def cost(self, point: Point) -> Cost:
        return self.by_point[point].cost if point in self.by_point else self.space.cost(point)

    def status(self, point: Point, wanted: Wanted | None = None) -> TargetStatus:
        statuses = self.by_point[point].statuses
        return worst_status(statuses if wanted is None else (statuses[each] for each in wanted))

    def shortfall(self, point: Point, wanted: Wanted | None = None) -> float:
        """Measure how far a candidate is from surely meeting some targets, or all of them."""
        overhangs = self.by_point[point].overhangs
        return math.hypot(*(overhangs if wanted is None else (overhangs[each] for each in wanted)))

    def with_status(self, status: TargetStatus) -> list[Point]:
        return [point for point in self.by_point if self.status(point) == status]

    def nearest_first(self, points: Iterable[Point], wanted: Wanted | None = None) -> list[Point]:
        """Sort candidates by their shortfall, leaving out those that cannot be judged."""
        ranked = sorted((self.shortfall(point, wanted), self.cost(point)) for point in points)
        return [cost.point for shortfall, cost in ranked if math.isfinite(shortfall)]

    def fewest_missed_first(self, points: Iterable[Point], wanted: Wanted) -> list[Point]:
        """Sort candidates by the number of targets that they miss, and then by their shortfall."""
        ranked = self.nearest_first(points, wanted)
        return sorted(ranked, key=lambda point: self.by_point[point].statuses.count(MISSED))

    def keys_changed(self, point: Point) -> frozenset[str]:
        return frozenset(self.space.changes(point))

    def without_extras(self, points: Iterable[Point]) -> Iterator[Point]:
        """Pass over each candidate that is an earlier one with further changes."""
        kept: list[Choice] = []
        for point in points:
            changes = self.space.changes(point)
            if not any(earlier.items() <= changes.items() for earlier in kept):
                kept.append(changes)
                yield point

    def best_few(self, points: Iterable[Point]) -> list[Point]:
        """Pick the least costly of some candidates, favouring different ways to the targets.

        One that changes every setting that a better one does is taken only to make up the number.
        """
        ways: dict[frozenset[str], Point] = {}
        others = []
        for point in self.without_extras(sorted(points, key=self.cost)):
            keys = self.keys_changed(point)
            if any(keys >= way for way in ways):
                others.append(point)
            else:
                ways[keys] = point
        return sorted([*ways.values(), *others][:BEST_FEW], key=self.cost)

    def leaders(self) -> list[Point]:
        return self.best_few(self.with_status(SURELY))

    def would_lead(self, point: Point, leaders: Sequence[Point]) -> bool:
        """Say whether a candidate would be among the best few, if it met the targets."""
        return point in self.best_few({*leaders, point})


def distance(one: Point, other: Point) -> tuple[int, int]:
    """Count the settings in which two candidates differ, and then the steps between them."""
    gaps = [abs(mine - theirs) for mine, theirs in zip(one, other, strict=True)]
    return sum(map(bool, gaps)), sum(gaps)


def shifted(estimate: Estimate, by: float) -> Estimate:
    return Estimate(*(None if each is None else each + by for each in astuple(estimate)))
