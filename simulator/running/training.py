"""Players who must learn a table's rules before they can play at it, and their training."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol, Self, cast

from simulator.compiler import cache
from simulator.results.saved_study import Learnt
from simulator.rules.options import Rules
from simulator.running.pools import Pool


class Step(NamedTuple):
    """Where a training job has got to."""

    rounds_done: int  # Out of the job's `rounds`.
    state: object  # All that it needs to go on.
    learnt: Learnt | None = None  # Once it is over.


class TrainingJob(Protocol):
    """All that decides what a player learns. It runs in steps of a fraction of a second."""

    @property
    def key(self) -> str:
        """Text that is the same for the same job, in any study and any version of dossim."""

    @property
    def source(self) -> str:
        """A digest of the code that trains it, for the cache."""

    @property
    def rounds(self) -> int: ...

    def step_after(self, last: Step | None) -> Step: ...


class LearningStrategy(ABC):
    """A strategy that has to be trained for each rule set and table size."""

    learnt: Learnt | None

    @abstractmethod
    def training_job(
        self, parameters: Mapping[str, float], rules: Rules, size: int
    ) -> TrainingJob: ...

    @abstractmethod
    def having_learnt(self, learnt: Learnt) -> Self: ...

    @abstractmethod
    def compile(self) -> None:
        """Compile all that it needs in order to play."""


def cache_file(job: TrainingJob) -> Path:
    entry = cache.entry_name("learnt", job.source + job.key)
    return cache.cache_folder() / entry / "learnt"


def recalled(job: TrainingJob) -> Learnt | None:
    """Return what the cache holds of a job. One that is missing or damaged is learnt again."""
    content = cache.read(cache_file(job))
    return cast(Learnt, json.loads(content)) if content else None


def remember(job: TrainingJob, learnt: Learnt) -> None:
    cache.write(cache_file(job), json.dumps(learnt).encode())


class TrainingQueue:
    """Training jobs that run side by side. They move on only when `advance` is called."""

    def __init__(self, known: dict[str, Learnt]) -> None:
        """The outcome of each job is put in `known`, by its key."""
        self.known = known
        self.jobs: dict[str, TrainingJob] = {}  # Those that have not ended, oldest first.
        self.last_steps: dict[str, Step] = {}
        self.under_way: dict[str, Future[Step]] = {}

    def __len__(self) -> int:
        return len(self.jobs)

    @property
    def rounds_left(self) -> int:
        done = sum(step.rounds_done for step in self.last_steps.values())
        return sum(job.rounds for job in self.jobs.values()) - done

    def add(self, jobs: Iterable[TrainingJob]) -> None:
        """Queue those of some jobs that are neither known nor in the cache."""
        for job in jobs:
            if job.key in self.known or job.key in self.jobs:
                continue
            if learnt := recalled(job):
                self.known[job.key] = learnt
            else:
                self.jobs[job.key] = job

    def advance(self, pool: Pool) -> None:
        """Collect the steps that have ended, and submit the next ones.

        More are under way than there are workers, so that the last few share the workers evenly.
        """
        for key in [key for key, task in self.under_way.items() if task.done()]:
            step = self.last_steps[key] = pool.result(self.under_way.pop(key))
            if step.learnt:
                remember(self.jobs.pop(key), step.learnt)
                self.known[key] = step.learnt
                del self.last_steps[key]
        for key, job in islice(self.jobs.items(), 2 * pool.size + 1):
            if key not in self.under_way:
                self.under_way[key] = pool.submit(partial(job.step_after, self.last_steps.get(key)))


def learnt_here(job: TrainingJob) -> Learnt:
    """Recall a job's outcome, or else run the job in this thread."""
    if learnt := recalled(job):
        return learnt
    step = job.step_after(None)
    while not step.learnt:
        step = job.step_after(step)
    remember(job, step.learnt)
    return step.learnt
