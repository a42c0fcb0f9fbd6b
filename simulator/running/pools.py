"""Where chunks are played: on this machine's threads, or in the calling thread."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Protocol


class Pool(Protocol):
    size: int  # Chunks that can be played at once.
    chunk_seconds: float  # Long enough to hide the cost of a chunk, short enough to stop soon.

    def submit(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Returns a future."""

    def is_done(self, future: Any, patience: float) -> bool:
        """Waits for at most `patience` seconds."""

    def result(self, future: Any) -> Any: ...

    def close(self) -> None: ...


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class Threads:
    """The engine releases the GIL. Even one worker has a thread, to keep Ctrl-C prompt."""

    chunk_seconds = 0.15

    def __init__(self, size: int) -> None:
        self.size = size
        self.executor = ThreadPoolExecutor(size, thread_name_prefix="dossim")

    def submit(self, function: Callable[..., Any], *arguments: object) -> Future[Any]:
        return self.executor.submit(function, *arguments)

    def is_done(self, future: Future[Any], patience: float) -> bool:
        return bool(wait([future], patience).done)

    def result(self, future: Future[Any]) -> Any:
        return future.result()

    def close(self) -> None:
        self.executor.shutdown(wait=False, cancel_futures=True)


class CallingThread(Threads):
    """For uncompiled strategies, since a debugger needs the main thread."""

    def submit(self, function: Callable[..., Any], *arguments: object) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*arguments))
        return future
