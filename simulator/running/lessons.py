"""Players who must learn a table's rules before they can sit at it, and getting them taught."""

import json
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol, Self, cast

from simulator.compiler import cache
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
    return cache.cache_folder() / entry / "learnt.json"


def recalled(lesson: Lesson) -> Learnt | None:
    """Return what the cache holds of a lesson. One that is missing or damaged is learnt again."""
    with suppress(OSError, ValueError):
        learnt = json.loads(cache_file(lesson).read_bytes())
        cache.mark_used(cache_file(lesson).parent)
        return cast(Learnt, learnt)
    return None


def remember(lesson: Lesson, learnt: Learnt) -> None:
    with suppress(OSError, DossimError):  # A cache that cannot be written only costs time.
        cache.mark_used(cache_file(lesson).parent)
        write_whole(cache_file(lesson), json.dumps(learnt).encode())


def take_lessons(
    lessons: Iterable[Lesson],
    pool: Pool,
    wait_for: Callable[[Task[Sitting]], Sitting],
    advance: Callable[[int], None],
) -> Iterator[tuple[Lesson, Learnt]]:
    """Take some lessons side by side, and yield each as it ends. `advance` is told of new rounds.

    More are under way than there are workers, so that the last few share the workers evenly.
    """
    waiting = deque(lessons)
    under_way: deque[tuple[Lesson, int, Task[Sitting]]] = deque()
    while waiting or under_way:
        while waiting and len(under_way) <= 2 * pool.size:
            lesson = waiting.popleft()
            under_way.append((lesson, 0, pool.submit(partial(lesson.sit, None))))
        lesson, rounds_done, task = under_way.popleft()
        sitting = wait_for(task)
        advance(sitting.rounds_done - rounds_done)
        if sitting.learnt:
            remember(lesson, sitting.learnt)
            yield lesson, sitting.learnt
        else:
            task = pool.submit(partial(lesson.sit, sitting))
            under_way.append((lesson, sitting.rounds_done, task))


def learnt_here(lesson: Lesson) -> Learnt:
    """Recall a lesson, or else take it in this thread."""
    if learnt := recalled(lesson):
        return learnt
    sitting = lesson.sit(None)
    while not sitting.learnt:
        sitting = lesson.sit(sitting)
    remember(lesson, sitting.learnt)
    return sitting.learnt
