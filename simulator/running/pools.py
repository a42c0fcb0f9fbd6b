"""Where chunks are played: on this machine's threads, or in the calling thread.

cluster.py has a third pool, of Dask workers.
"""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

Answer = TypeVar("Answer", covariant=True)


class Task(Protocol[Answer]):
    """A call that a pool has been given."""

    def is_done(self, patience: float) -> bool:
        """Wait at most `patience` seconds for it to end, and say whether it has."""

    def result(self) -> Answer:
        """Return what it returned, or raise what it raised."""


class Pool(Protocol):
    """Something that makes calls, several at a time."""

    size: int  # Chunks that can be played at once.
    chunk_seconds: float  # Long enough to hide the cost of a chunk, short enough to stop soon.

    def submit(self, call: Callable[[], Answer]) -> Task[Answer]: ...

    def close(self) -> None: ...


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@dataclass(frozen=True)
class LocalTask(Generic[Answer]):
    future: Future[Answer]

    def is_done(self, patience: float) -> bool:
        return bool(wait([self.future], patience).done)

    def result(self) -> Answer:
        return self.future.result()


class Threads:
    """A pool of threads, which play side by side since the engine releases the GIL.

    Even one worker has a thread of its own, to keep Ctrl-C prompt.
    """

    chunk_seconds = 0.15

    def __init__(self, size: int) -> None:
        self.size = size
        self.executor = ThreadPoolExecutor(size, thread_name_prefix="dossim")

    def submit(self, call: Callable[[], Answer]) -> Task[Answer]:
        return LocalTask(self.executor.submit(call))

    def close(self) -> None:
        self.executor.shutdown(wait=False, cancel_futures=True)


class CallingThread(Threads):
    """A pool that makes each call at once. A debugger of uncompiled code needs the main thread."""

    def submit(self, call: Callable[[], Answer]) -> Task[Answer]:
        future: Future[Answer] = Future()
        future.set_result(call())
        return LocalTask(future)
