"""Playing chunks on a Dask cluster. A plug-in's code travels with each chunk."""

import logging
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from simulator.errors import DossimError, InputError, quoted
from simulator.version import ENGINE, VERSION

CONNECT_SECONDS = 4
NO_WORKER_SECONDS = 60


def on_worker(engine: int, version: str, function: Callable[..., Any], *arguments: object) -> Any:
    """Runs on a worker, so ENGINE and VERSION here are the worker's own."""
    if (engine, version) != (ENGINE, VERSION):
        raise InputError(
            f"A worker has dossim {VERSION} (engine {ENGINE}), and this is dossim {version} "
            f"(engine {engine}). Install the same version on every machine."
        )
    return function(*arguments)


def connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'A cluster needs Dask. In dossim\'s folder, run: pip install ".[cluster]"'
        ) from None
    if not address.strip():  # Dask would start a cluster of its own.
        raise InputError("The scheduler's address is empty. Give the one `dask scheduler` prints.")
    # Dask would log, with tracebacks, the failures that are explained here.
    for name in ("distributed.client", "distributed.batched", "distributed.comm"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        raise InputError(
            f"No Dask scheduler answers at {quoted(address)} ({error}). Start one with "
            "`dask scheduler`, and give the address that it prints."
        ) from None


class Cluster:
    """Dask plays a lost worker's chunks again elsewhere, which gives the same result."""

    chunk_seconds = 0.5

    def __init__(self, scheduler: Any) -> None:
        self.own_client = isinstance(scheduler, str)
        if not self.own_client and not hasattr(scheduler, "nthreads"):
            raise InputError(f"scheduler must be an address or a Dask client, not {scheduler!r}.")
        self.client = connect(scheduler) if self.own_client else scheduler
        self.size = 1
        self.counted, self.last_worker = 0.0, time.monotonic()
        self.count_workers()

    def count_workers(self) -> None:
        """Workers may come and go during a study."""
        now = time.monotonic()
        if now - self.counted < 2:
            return
        threads = sum(self.reaching(self.client.nthreads).values())
        self.size, self.counted = max(threads, 1), now
        if threads:
            self.last_worker = now
        elif now - self.last_worker > NO_WORKER_SECONDS:
            raise DossimError("The cluster has no workers. Start some with `dask worker ADDRESS`.")
        elif now - self.last_worker < 3:
            logging.getLogger("dossim").info("Waiting for a worker to join the cluster.")

    def reaching(self, call: Callable[[], Any]) -> Any:
        try:
            return call()
        except DossimError:
            raise
        except Exception as error:
            raise DossimError(
                f"The cluster failed ({type(error).__name__}: {error}). Check that the scheduler "
                f"is running, and that it and every worker have dossim {VERSION}."
            ) from None

    def submit(self, function: Callable[..., Any], *arguments: object) -> Any:
        # The partial keeps Dask from taking our dataclasses apart in search of its own objects.
        task = partial(on_worker, ENGINE, VERSION, function, *arguments)
        return self.reaching(lambda: self.client.submit(task, key=f"dossim-{uuid.uuid4()}"))

    def is_done(self, future: Any, patience: float) -> bool:
        self.count_workers()
        with suppress(Exception):  # It is not done yet, or `result` will explain.
            future.exception(timeout=patience)
        return bool(future.done())

    def result(self, future: Any) -> Any:
        return self.reaching(future.result)

    def close(self) -> None:
        if self.own_client:
            with suppress(Exception):
                self.client.close(timeout=0.5)
