"""Predicting which candidates will meet the targets, from a linear fit to those tried nearby.

Some settings have to move together: a lower target needs smaller head starts to stay fair. Random
changes seldom keep such a balance, but a Gauss-Newton step does.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from dossim.studies.design.space import Point
from dossim.studies.design.standings import Standings
from reports.measurement.players import metric_named
from reports.measurement.targets import Target, ends_of
from reports.stats.statistic import Floats

NEARBY = 0.1  # A candidate's weight in the fit halves at this share of the settings' ranges.
DAMPING = 1e-3  # Keeps a setting still if the fit knows nothing of its effect.
STRIDES = (1, 0.5)  # Shares of the predicted step, since the fit is good only nearby.


def aimed_from(standings: Standings, parent: Point) -> Iterator[Point]:
    """Yield candidates on the way from a parent to the targets.

    They move the numbers that it changes already, and then those and the most useful other.
    """
    if not np.isfinite(standings.shortfall(parent)):
        return
    dimensions = standings.space.dimensions
    numeric = [place for place, each in enumerate(dimensions) if each.span]
    changed = [place for place in numeric if parent[place] != dimensions[place].home]
    lengths = np.array([len(each.values) for each in dimensions])
    effects, gaps = local_model(standings, parent, lengths)

    def step_with(places: list[int]) -> Floats:
        step = np.zeros(len(dimensions))
        step[places] = damped_solution(effects[:, places], gaps)
        return step

    wider = [step_with([*changed, place]) for place in numeric if place not in changed]
    wider.sort(key=lambda step: np.linalg.norm(effects @ step - gaps) + np.linalg.norm(step))
    for step, stride in product([step_with(changed), *wider[:1]], STRIDES):
        moved = np.rint(parent + stride * step * lengths)
        yield tuple(np.clip(moved, 0, lengths - 1).astype(int).tolist())


def local_model(standings: Standings, centre: Point, lengths: Floats) -> tuple[Floats, Floats]:
    """Return each dimension's effect on each target near a candidate, and the gaps to be closed.

    Both are in changes that matter. A target with an open end is left free while it is met.
    """
    figures, slopes = fit_around(standings, centre, lengths)
    goals, bands = np.array([*map(goal_of, standings.targets, figures)]).T
    scales = (goals != figures) / bands
    return slopes.T * scales[:, None], (goals - figures) * scales


def fit_around(standings: Standings, centre: Point, lengths: Floats) -> tuple[Floats, Floats]:
    """Fit each target's figure at a candidate, and its slope along each dimension."""
    known = {
        point: standing.values
        for point, standing in standings.by_point.items()
        if np.isfinite(standings.shortfall(point))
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
