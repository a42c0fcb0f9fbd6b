"""Players who must learn a table's rules before they can sit at it, and getting them taught."""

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


class Sitting(NamedTuple):
    """Where a lesson has got to."""

    rounds_done: int  # Out of the lesson's `rounds`.
    state: object  # All that it needs to go on.
    learnt: Learnt | None = None  # Once it is over.


class Lesson(Protocol):
    """All that decides what a player learns. It is taken in sittings of a fraction of a second."""

    @property
    def key(self) -> str:
        """Text that is the same for the same lesson, in any study and any version of dossim."""

    @property
    def source(self) -> str:
        """A digest of the code that teaches it, for the cache."""

    @property
    def rounds(self) -> int: ...

    def sit(self, last: Sitting | None) -> Sitting: ...


class LearningStrategy(ABC):
    """A strategy that has to be taught for each rule set and table size."""

    learnt: Learnt | None

    @abstractmethod
    def lesson(self, parameters: Mapping[str, float], rules: Rules, size: int) -> Lesson: ...

    @abstractmethod
    def having_learnt(self, learnt: Learnt) -> Self: ...

    @abstractmethod
    def compile(self) -> None:
        """Compile all that it needs in order to play."""


def cache_file(lesson: Lesson) -> Path:
    entry = cache.entry_name("learnt", lesson.source + lesson.key)
    return cache.cache_folder() / entry / "learnt"


def recalled(lesson: Lesson) -> Learnt | None:
    """Return what the cache holds of a lesson. One that is missing or damaged is learnt again."""
    with suppress(OSError):
        checksum, _, text = cache_file(lesson).read_bytes().partition(b"\n")
        if checksum == digest(text).encode():
            cache.mark_used(cache_file(lesson).parent)
            return cast(Learnt, json.loads(text))
    return None


def remember(lesson: Lesson, learnt: Learnt) -> None:
    with suppress(OSError, DossimError):  # A cache that cannot be written only costs time.
        cache.mark_used(cache_file(lesson).parent)
        text = json.dumps(learnt).encode()
        write_whole(cache_file(lesson), digest(text).encode() + b"\n" + text)


class Classroom:
    """Lessons that are being taken side by side. They move on only when `go_on` is called."""

    def __init__(self, known: dict[str, Learnt]) -> None:
        """The outcome of each lesson is put in `known`, by its key."""
        self.known = known
        self.lessons: dict[str, Lesson] = {}  # Those that have not ended, oldest first.
        self.sittings: dict[str, Task[Sitting]] = {}
        self.rounds_done: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self.lessons)

    @property
    def rounds_left(self) -> int:
        return sum(lesson.rounds - self.rounds_done[key] for key, lesson in self.lessons.items())

    def enrol(self, lessons: Iterable[Lesson]) -> None:
        """Add those of some lessons that are neither known nor in the cache."""
        for lesson in lessons:
            if lesson.key in self.known or lesson.key in self.lessons:
                continue
            if learnt := recalled(lesson):
                self.known[lesson.key] = learnt
            else:
                self.lessons[lesson.key] = lesson

    def go_on(self, pool: Pool, patience: float) -> int:
        """Wait a moment for sittings, follow each that ends with the next, and count new rounds.

        More are under way than there are workers, so that the last few share the workers evenly.
        """
        before, seated = self.rounds_left, list(self.lessons.items())[: 2 * pool.size + 1]
        for key, lesson in seated:
            if key not in self.sittings:
                self.sittings[key] = pool.submit(partial(lesson.sit, None))
            elif self.sittings[key].is_done(patience / len(seated)):
                self.follow(lesson, self.sittings.pop(key).result(), pool)
        return before - self.rounds_left

    def follow(self, lesson: Lesson, sitting: Sitting, pool: Pool) -> None:
        """Submit a lesson's next sitting, or keep its outcome if that was the last."""
        self.rounds_done[lesson.key] = sitting.rounds_done
        if sitting.learnt:
            remember(lesson, sitting.learnt)
            self.known[lesson.key] = sitting.learnt
            del self.lessons[lesson.key]
        else:
            self.sittings[lesson.key] = pool.submit(partial(lesson.sit, sitting))


def learnt_here(lesson: Lesson) -> Learnt:
    """Recall a lesson, or else take it in this thread."""
    if learnt := recalled(lesson):
        return learnt
    sitting = lesson.sit(None)
    while not sitting.learnt:
        sitting = lesson.sit(sitting)
    remember(lesson, sitting.learnt)
    return sitting.learnt
