"""Players who must learn a table's rules before they can play at it, and their training."""

import json
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol, Self, cast

from simulator.compiler import cache
from simulator.digests import digest
from simulator.errors import DossimError
from simulator.results.learnt import Learnt
from simulator.results.writing import write_whole
from simulator.rules.options import Rules
from simulator.running.pools import Pool, Task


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
    with suppress(OSError):
        checksum, _, text = cache_file(job).read_bytes().partition(b"\n")
        if checksum == digest(text).encode():
            cache.mark_used(cache_file(job).parent)
            return cast(Learnt, json.loads(text))
    return None


def remember(job: TrainingJob, learnt: Learnt) -> None:
    with suppress(OSError, DossimError):  # A cache that cannot be written only costs time.
        cache.mark_used(cache_file(job).parent)
        text = json.dumps(learnt).encode()
        write_whole(cache_file(job), digest(text).encode() + b"\n" + text)


class TrainingQueue:
    """Training jobs that run side by side. They move on only when `go_on` is called."""

    def __init__(self, known: dict[str, Learnt]) -> None:
        """The outcome of each training job is put in `known`, by its key."""
        self.known = known
        self.jobs: dict[str, TrainingJob] = {}  # Those that have not ended, oldest first.
        self.steps: dict[str, Task[Step]] = {}
        self.rounds_done: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self.jobs)

    @property
    def rounds_left(self) -> int:
        return sum(job.rounds - self.rounds_done[key] for key, job in self.jobs.items())

    def add(self, jobs: Iterable[TrainingJob]) -> None:
        """Add those of some training jobs that are neither known nor in the cache."""
        for job in jobs:
            if job.key in self.known or job.key in self.jobs:
                continue
            if learnt := recalled(job):
                self.known[job.key] = learnt
            else:
                self.jobs[job.key] = job

    def go_on(self, pool: Pool, patience: float) -> int:
        """Wait a moment for steps, follow each that ends with the next, and count new rounds.

        More are under way than there are workers, so that the last few share the workers evenly.
        """
        before, seated = self.rounds_left, list(self.jobs.items())[: 2 * pool.size + 1]
        for key, job in seated:
            if key not in self.steps:
                self.steps[key] = pool.submit(partial(job.step_after, None))
            elif self.steps[key].is_done(patience / len(seated)):
                self.follow(job, self.steps.pop(key).result(), pool)
        return before - self.rounds_left

    def follow(self, job: TrainingJob, step: Step, pool: Pool) -> None:
        """Submit a training job's next step, or keep its outcome if that was the last."""
        self.rounds_done[job.key] = step.rounds_done
        if step.learnt:
            remember(job, step.learnt)
            self.known[job.key] = step.learnt
            del self.jobs[job.key]
        else:
            self.steps[job.key] = pool.submit(partial(job.step_after, step))


def learnt_here(job: TrainingJob) -> Learnt:
    """Recall a training job, or else run it in this thread."""
    if learnt := recalled(job):
        return learnt
    step = job.step_after(None)
    while not step.learnt:
        step = job.step_after(step)
    remember(job, step.learnt)
    return step.learnt
