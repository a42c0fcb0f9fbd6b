"""Where chunks are played: on this machine's threads, or in the calling thread.

cluster.py has a third pool, of Dask workers.
"""

import os
from collections.abc import Callable, Collection
from concurrent import futures
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

Answer = TypeVar("Answer")


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@dataclass
class Pool:
    """An executor, and how much work to give it at a time."""

    executor: Executor
    size: int  # Chunks that can be played at once.
    chunk_seconds: float = 0.15  # Long enough to hide a chunk's cost, short enough to stop soon.

    def submit(self, call: Callable[[], Answer]) -> Future[Answer]:
        return self.executor.submit(call)

    def wait(self, tasks: Collection[Future], seconds: float) -> None:
        """Wait until any of some tasks is done, or the time is up."""
        futures.wait(tasks, seconds, futures.FIRST_COMPLETED)

    def result(self, task: Future[Answer]) -> Answer:
        """Return what a finished task returned, or raise what it raised."""
        return task.result()

    def close(self) -> None:
        self.executor.shutdown(wait=False, cancel_futures=True)


class Threads(Pool):
    """A pool of threads, which play side by side since the engine releases the GIL.

    Even one worker has a thread of its own, so that a study can stop in the middle of a slow game.
    """

    def __init__(self, size: int) -> None:
        super().__init__(ThreadPoolExecutor(size, thread_name_prefix="dossim"), size)


class CallingThread(Threads):
    """A pool that makes each call at once. A debugger of uncompiled code needs the main thread."""

    def submit(self, call: Callable[[], Answer]) -> Future[Answer]:
        task: Future[Answer] = Future()
        task.set_result(call())
        return task
