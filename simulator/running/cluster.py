"""Playing chunks on a Dask cluster. A plug-in's code travels with each chunk.

Dask gives a lost or frozen worker's chunks to the others. But it waits for ever on a frozen
scheduler, a cluster with no workers or a result that cannot be fetched, so those have limits here.
"""

import asyncio
import logging
import pickle
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from concurrent import futures
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, cast

from simulator.digests import source_digest
from simulator.errors import DossimError, InputError, quoted
from simulator.invocation import install_command
from simulator.running.pools import Answer, Pool
from simulator.version import ENGINE, VERSION

if TYPE_CHECKING:
    from distributed import Client

# docs/run-a-big-batch.md states these limits.
CONNECT_SECONDS = 4
SILENCE_SECONDS = 30  # From the scheduler, when it is asked something.
NO_WORKER_SECONDS = 60
NO_RESULT_MINUTES = 15  # Dask may take 10 to give up on a frozen worker.
CLOSE_SECONDS = 1
COUNT_EVERY_SECONDS = 2

PYTHON = "{}.{}".format(*sys.version_info)
# Two copies of one version may differ, as when a rule option has been added to one of them.
SOURCE = source_digest(Path(__file__).parents[2], "simulator/**/*.py", "strategies/**/*.py")
BUILD = f"{VERSION}+{SOURCE[:12]}"


def on_worker(engine: int, build: str, job: tuple[str, bytes]) -> object:
    """Make a call on a worker, if it has the caller's dossim and Python.

    `job` is the caller's PYTHON and the pickled call, which another Python may crash on unpickling.
    Other versions of dossim call this to be refused, so its name and arguments must not change.
    """
    from distributed import get_worker
    from distributed.protocol.pickle import loads

    if (engine, build) != (ENGINE, BUILD):
        raise InputError(
            f"The worker at {get_worker().address} has dossim {BUILD} (engine {ENGINE}), and this "
            f"is dossim {build} (engine {engine}). Install the same version on every machine, "
            "from the same source files, and start the workers again."
        )
    python, call = job
    if python != PYTHON:
        raise InputError(
            f"The worker at {get_worker().address} runs Python {PYTHON}, and this is Python "
            f"{python}. Use the same version of Python on every machine."
        )
    return loads(call)()


@dataclass(frozen=True)
class PickledCall:
    """A pickled call, which `on_worker` makes when this is unpickled.

    A worker dies if it cannot unpickle a task, as when it lacks this module. So the task is just
    `pickle.loads` with the bytes of one of these, and a failure comes back as its exception.
    """

    call: bytes

    def __reduce__(self) -> tuple[object, ...]:
        return on_worker, (ENGINE, BUILD, (PYTHON, self.call))


def in_background(call: Callable[[], Answer]) -> Future[Answer]:
    """Make a call that may never return. An executor's thread would keep Python from exiting."""
    future: Future[Answer] = Future()

    def make_call() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=make_call, name="dossim-cluster", daemon=True).start()
    return future


def briefly(call: Callable[[], object]) -> None:
    """Make a call that only tidies up, and so is not worth a long wait or an error."""
    futures.wait([in_background(call)], CLOSE_SECONDS)


@contextmanager
def connected(address: str) -> Iterator["Client"]:
    """Connect to a running scheduler for a while, or explain why that fails."""
    try:
        from distributed import Client
    except ImportError:
        install = install_command("dask[distributed]")
        raise InputError(f"A cluster needs Dask. To install it, run: {install}") from None
    if not address.strip():  # Dask would start a cluster of its own.
        raise InputError("The scheduler's address is empty. Give the one `dask scheduler` prints.")
    connecting = partial(Client, address, timeout=CONNECT_SECONDS, set_as_default=False)
    with dask_silenced():
        try:
            # Dask's own limit is on each step of connecting, and not on all of them.
            client = in_background(connecting).result(SILENCE_SECONDS)
        except Exception as error:
            raise InputError(
                f"No Dask scheduler answers at {quoted(address)} ({str(error) or 'timed out'}). "
                "Start one with `dask scheduler`, and give the address that it prints."
            ) from None
        try:
            yield client
        finally:
            briefly(partial(client.close, timeout=CLOSE_SECONDS / 2))


@contextmanager
def dask_silenced() -> Iterator[None]:
    """Keep Dask from logging, with tracebacks, the failures that are explained here."""
    with ExitStack() as stack:
        for name in ("distributed.client", "distributed.batched", "distributed.comm"):
            logger = logging.getLogger(name)
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield


@contextmanager
def explaining_failure() -> Iterator[None]:
    """Turn any of Dask's many exceptions into one that says what to check."""
    try:
        yield
    except DossimError:
        raise
    except (Exception, asyncio.CancelledError) as error:
        raise DossimError(
            f"The cluster failed ({type(error).__name__}: {error}). Check that the scheduler "
            f"is running, and that every worker has dossim {VERSION}, from the same source files."
        ) from None


class Cluster(Pool):
    """A pool of Dask workers, which may come and go during a study."""

    def __init__(self, scheduler: object) -> None:
        """Use a Dask client, or connect to a scheduler's address."""
        if not isinstance(scheduler, str) and not hasattr(scheduler, "nthreads"):
            raise InputError(f"scheduler must be an address or a Dask client, not {scheduler!r}.")
        with ExitStack() as stack:
            if isinstance(scheduler, str):
                scheduler = stack.enter_context(connected(scheduler))
            self.client = cast("Client", scheduler)
            threads = self.count_threads()
            self.closing = stack.pop_all()
        super().__init__(self.client.get_executor(pure=False), max(1, threads), chunk_seconds=0.5)
        self.last_activity = monotonic()
        self.closed = threading.Event()
        self.watching = in_background(self.watch)
        if not threads:
            logging.getLogger("dossim").info("Waiting for a worker to join the cluster.")

    def count_threads(self) -> int:
        """Ask the scheduler how many threads its workers have, leaving out any that have paused."""
        with explaining_failure():
            try:
                ask = self.client.scheduler.ncores_running
                return sum(self.client.sync(ask, callback_timeout=SILENCE_SECONDS).values())
            except TimeoutError:
                raise DossimError(
                    f"The cluster's scheduler has not answered for {SILENCE_SECONDS} seconds. "
                    "Check its machine and the network, or start it again."
                ) from None

    def watch(self) -> None:
        """Keep `size` up to date until the pool is closed, or raise what is wrong."""
        last_worker = monotonic()
        while not self.closed.wait(COUNT_EVERY_SECONDS):
            if threads := self.count_threads():
                self.size, last_worker = threads, monotonic()
            elif monotonic() - last_worker > NO_WORKER_SECONDS:
                raise DossimError(
                    "The cluster has no workers, or all have paused for lack of memory. Start some "
                    "with `dask worker ADDRESS`."
                )

    def submit(self, call: Callable[[], Answer]) -> Future[Answer]:
        from distributed.protocol.pickle import dumps

        self.last_activity = monotonic()
        with explaining_failure():
            return self.executor.submit(pickle.loads, pickle.dumps(PickledCall(dumps(call))))

    def wait(self, tasks: Collection[Future], seconds: float) -> None:
        super().wait(tasks, seconds)
        if self.watching.done():
            self.watching.result()
        if monotonic() - self.last_activity > 60 * NO_RESULT_MINUTES:
            raise DossimError(
                f"No result has come from the cluster for {NO_RESULT_MINUTES} minutes. Check that "
                "no worker is frozen, and that each can be reached at the address given to --host."
            )

    def result(self, task: Future[Answer]) -> Answer:
        self.last_activity = monotonic()
        with explaining_failure():
            return task.result()

    def close(self) -> None:
        self.closed.set()
        briefly(partial(self.executor.shutdown, wait=False))
        self.closing.close()
