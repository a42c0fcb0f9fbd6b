"""Playing chunks on a Dask cluster. A plug-in's code travels with each chunk."""

import logging
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Generic, cast

from simulator.errors import DossimError, InputError, quoted
from simulator.running.pools import Answer, Task
from simulator.version import ENGINE, VERSION

if TYPE_CHECKING:
    from distributed import Client, Future

CONNECT_SECONDS = 4
NO_WORKER_SECONDS = 60


def on_worker(engine: int, version: str, call: Callable[[], Answer]) -> Answer:
    """Make a call on a worker, if it has the caller's dossim. ENGINE and VERSION are its own."""
    if (engine, version) != (ENGINE, VERSION):
        raise InputError(
            f"A worker has dossim {VERSION} (engine {ENGINE}), and this is dossim {version} "
            f"(engine {engine}). Install the same version on every machine."
        )
    return call()


def connect(address: str) -> "Client":
    """Connect to a running scheduler, or explain why that fails."""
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


@contextmanager
def explaining_failure() -> Iterator[None]:
    """Turn any of Dask's many exceptions into one that says what to check."""
    try:
        yield
    except DossimError:
        raise
    except Exception as error:
        raise DossimError(
            f"The cluster failed ({type(error).__name__}: {error}). Check that the scheduler "
            f"is running, and that it and every worker have dossim {VERSION}."
        ) from None


class Cluster:
    """A pool of Dask workers. Dask plays a lost worker's chunks again, with the same result."""

    chunk_seconds = 0.5

    def __init__(self, scheduler: object) -> None:
        """Use a Dask client, or connect to a scheduler's address."""
        self.owns_client = isinstance(scheduler, str)
        if not self.owns_client and not hasattr(scheduler, "nthreads"):
            raise InputError(f"scheduler must be an address or a Dask client, not {scheduler!r}.")
        self.client: Client = connect(scheduler) if isinstance(scheduler, str) else scheduler
        self.size = 1
        self.last_counted, self.last_had_worker = 0.0, time.monotonic()
        self.count_workers()

    def count_workers(self) -> None:
        """Update `size` now and then, since workers may come and go during a study."""
        now = time.monotonic()
        if now - self.last_counted < 2:
            return
        with explaining_failure():
            threads = sum(self.client.nthreads().values())
        self.size, self.last_counted = max(threads, 1), now
        if threads:
            self.last_had_worker = now
        elif now - self.last_had_worker > NO_WORKER_SECONDS:
            raise DossimError("The cluster has no workers. Start some with `dask worker ADDRESS`.")
        elif now - self.last_had_worker < 3:
            logging.getLogger("dossim").info("Waiting for a worker to join the cluster.")

    def submit(self, call: Callable[[], Answer]) -> Task[Answer]:
        # The partial keeps Dask from taking our dataclasses apart in search of its own objects.
        checked = partial(on_worker, ENGINE, VERSION, call)
        with explaining_failure():
            return ClusterTask(self, self.client.submit(checked, key=f"dossim-{uuid.uuid4()}"))

    def close(self) -> None:
        if self.owns_client:
            with suppress(Exception):
                self.client.close(timeout=0.5)


@dataclass(frozen=True)
class ClusterTask(Generic[Answer]):
    cluster: Cluster
    future: "Future"

    def is_done(self, patience: float) -> bool:
        self.cluster.count_workers()
        with suppress(Exception):  # It is not done yet, or `result` will explain.
            self.future.exception(timeout=patience)
        return bool(self.future.done())

    def result(self) -> Answer:
        with explaining_failure():
            return cast(Answer, self.future.result())
