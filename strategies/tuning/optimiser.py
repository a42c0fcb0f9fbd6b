"""CMA-ES, in a form that can be saved as JSON and gone on with on any processor.

The seed does not settle the candidates. They are sampled along eigenvectors, whose signs and order
differ between processors. So the candidates themselves are saved, with what was learnt before them.
"""

from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

Point = NDArray[np.float64]  # A position for each tunable parameter.

# All that `CMA.tell` changes and sampling depends on. cmaes can save itself only as a pickle, which
# would run code when a result is opened.
LEARNT = ("_mean", "_sigma", "_C", "_p_sigma", "_pc", "_g")


class SavedOptimiser(TypedDict):
    """An optimiser that has sampled a generation, and has not yet been told its losses."""

    learnt: dict[str, object]
    means: list[list[float]]
    candidates: list[list[float]]


class Optimiser:
    """Samples generations of candidates, each nearer to the best of the one before."""

    def __init__(self, size: int, first_step: float, population: int, seed: int) -> None:
        from cmaes import CMA

        origin = np.zeros(max(2, size))  # CMA-ES needs two; a spare does no harm.
        self.cma = CMA(origin, first_step, population_size=population, seed=seed)
        self.means: list[list[float]] = []  # Where each generation so far ended.
        self.restored_candidates: list[Point] = []

    def restore(self, saved: SavedOptimiser) -> None:
        """Put a new optimiser where a saved one was, about to give the same candidates again."""
        for _ in range(len(saved["means"]) * self.cma.population_size):
            self.cma.ask()  # This brings the random generator to where it was.
        for name in LEARNT:
            value = saved["learnt"][name]
            setattr(self.cma, name, np.array(value) if isinstance(value, list) else value)
        self.cma._B = self.cma._D = None  # The eigenvectors and lengths that it had cached.
        self.means = list(saved["means"])
        self.restored_candidates = [np.array(point) for point in saved["candidates"]]

    def sample(self) -> tuple[list[Point], SavedOptimiser]:
        """Return the next generation's candidates, and what to save while they are played."""
        learnt = {name: np.asarray(getattr(self.cma, name)).tolist() for name in LEARNT}
        sampled = [self.cma.ask() for _ in range(self.cma.population_size)]
        points, self.restored_candidates = self.restored_candidates or sampled, []
        candidates = [point.tolist() for point in points]
        return points, SavedOptimiser(learnt=learnt, means=list(self.means), candidates=candidates)

    def tell(self, losses: list[tuple[Point, float]]) -> None:
        self.cma.tell(losses)
        self.means.append(self.cma.mean.tolist())
