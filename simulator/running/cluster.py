"""Playing chunks on a Dask cluster. A plug-in's code travels with each chunk.

A machine that has frozen keeps its connections open, and Dask may wait on it for ever. So every
wait here has a limit, except that for a chunk on a worker that still reports to the scheduler.
"""

import asyncio
import logging
import pickle
import sys
import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Generic, NamedTuple, cast

from simulator.digests import source_digest
from simulator.errors import DossimError, InputError, quoted
from simulator.invocation import install_command
from simulator.running.pools import Answer, Task
from simulator.version import ENGINE, VERSION

if TYPE_CHECKING:
    from distributed import Client, Future

# docs/run-a-big-batch.md states these limits.
CONNECT_SECONDS = 4
SILENCE_SECONDS = 30  # From the scheduler when it is asked something, or from a worker.
NO_WORKER_SECONDS = 60
FETCH_SECONDS = 120  # Longer than those two together, whose messages say more.
CLOSE_SECONDS = 1
COUNT_EVERY_SECONDS = 2

PYTHON = "{}.{}".format(*sys.version_info)
# Two copies of one version may differ, as when a rule option has been added to one of them.
SOURCE = source_digest(Path(__file__).parents[2], "simulator/**/*.py", "strategies/**/*.py")
BUILD = f"{VERSION}+{SOURCE[:12]}"

log = logging.getLogger("dossim")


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
class Job:
    """A pickled call, which `on_worker` makes when this is unpickled.

    A worker dies if it cannot unpickle a task, as when it lacks this module. So the task is just
    `pickle.loads` with the bytes of a Job, and such a failure comes back as its exception.
    """

    call: bytes

    def __reduce__(self) -> tuple[object, ...]:
        return on_worker, (ENGINE, BUILD, (PYTHON, self.call))


def in_background(call: Callable[[], Answer]) -> futures.Future[Answer]:
    """Make a call that may never return. An executor's thread would keep Python from exiting."""
    future: futures.Future[Answer] = futures.Future()

    def make_call() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=make_call, name="dossim-cluster", daemon=True).start()
    return future


def ask_scheduler(call: Callable[[], Answer]) -> Answer:
    """Make a call that needs the scheduler, and give up if that stays silent."""
    answer = in_background(call)
    if not futures.wait([answer], SILENCE_SECONDS).done:
        raise DossimError(
            f"The cluster's scheduler has not answered for {SILENCE_SECONDS} seconds. Check its "
            "machine and the network, or start it again."
        )
    with explaining_failure():
        return answer.result()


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
            closing = in_background(partial(client.close, timeout=CLOSE_SECONDS / 2))
            futures.wait([closing], CLOSE_SECONDS)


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


class Heartbeat(NamedTuple):
    """A worker's latest report to the scheduler."""

    stamp: float  # By the scheduler's clock, which may differ from ours.
    noticed: float


class Cluster:
    """A pool of Dask workers. A lost or frozen worker's chunks are played again on the others."""

    chunk_seconds = 0.5

    def __init__(self, scheduler: object) -> None:
        """Use a Dask client, or connect to a scheduler's address."""
        if not isinstance(scheduler, str) and not hasattr(scheduler, "nthreads"):
            raise InputError(f"scheduler must be an address or a Dask client, not {scheduler!r}.")
        self.size = 1
        self.heartbeats: dict[str, Heartbeat] = {}
        self.stalled: set[str] = set()  # Workers that are silent, or have paused to save memory.
        self.allowed: list[str] | None = None  # The others, while any is stalled.
        self.next_count = 0.0
        self.empty_since: float | None = None
        with ExitStack() as stack:
            if isinstance(scheduler, str):
                scheduler = stack.enter_context(connected(scheduler))
            self.client: Client = scheduler
            self.count_workers()
            self.closing = stack.pop_all()

    def count_workers(self) -> None:
        """Look at the workers now and then, since they may come, go and freeze during a study."""
        if monotonic() < self.next_count:
            return
        # Not `scheduler_info`, which lists only a few workers, and hides a lost scheduler.
        workers = ask_scheduler(lambda: self.client.sync(self.client.scheduler.identity))["workers"]
        self.next_count = monotonic() + COUNT_EVERY_SECONDS
        silent = {name for name, each in workers.items() if self.is_silent(name, each["last_seen"])}
        stalled = silent | {name for name, each in workers.items() if each["status"] == "paused"}
        for name in sorted(stalled - self.stalled):
            log.warning("The worker at %s has stopped working, so it gets no more games.", name)
        working = sorted(workers.keys() - stalled)
        self.stalled, self.allowed = stalled, working if stalled and working else None
        self.size = max(1, sum(workers[name]["nthreads"] for name in working))
        if working:
            self.empty_since = None
        else:
            self.wait_for_a_worker()

    def is_silent(self, worker: str, stamp: float) -> bool:
        """Note a worker's latest heartbeat, and say whether that was long ago."""
        if worker not in self.heartbeats or self.heartbeats[worker].stamp != stamp:
            self.heartbeats[worker] = Heartbeat(stamp, monotonic())
        return monotonic() - self.heartbeats[worker].noticed > SILENCE_SECONDS

    def wait_for_a_worker(self) -> None:
        """Say that the cluster has no worker to play on, and give up once that has lasted."""
        if self.empty_since is None:
            self.empty_since = monotonic()
            log.info("Waiting for a worker to join the cluster.")
        if monotonic() - self.empty_since <= NO_WORKER_SECONDS:
            return
        if self.stalled:
            raise DossimError(
                f"Every worker of the cluster is frozen or short of memory, such as the one at "
                f"{min(self.stalled)}. Start them again with `dask worker ADDRESS`."
            )
        raise DossimError("The cluster has no workers. Start some with `dask worker ADDRESS`.")

    def submit(self, call: Callable[[], Answer]) -> Task[Answer]:
        from distributed.protocol.pickle import dumps

        with explaining_failure():
            return ClusterTask(self, partial(pickle.loads, pickle.dumps(Job(dumps(call)))))

    def close(self) -> None:
        self.closing.close()


class ClusterTask(Generic[Answer]):
    """A call on the cluster. It is done once its result has been fetched, which may also hang."""

    def __init__(self, cluster: Cluster, call: Callable[[], object]) -> None:
        self.cluster, self.call = cluster, call
        self.send()

    def send(self) -> None:
        """Submit the call afresh, to the workers that are now allowed."""
        self.allowed, key = self.cluster.allowed, f"dossim-{uuid.uuid4()}"
        submit = partial(self.cluster.client.submit, self.call, key=key, workers=self.allowed)
        self.future: Future = ask_scheduler(submit)
        self.fetching: futures.Future[object] | None = None
        self.fetch_seconds = 0.0

    def is_done(self, patience: float) -> bool:
        self.cluster.count_workers()
        if self.allowed != self.cluster.allowed:
            self.send()
        if not self.fetching:
            with suppress(Exception, asyncio.CancelledError):  # Not done, or `result` explains.
                self.future.exception(timeout=patience)
            if not self.future.done():
                return False
            self.fetching = in_background(self.future.result)
        return self.is_fetched(self.fetching, patience)

    def is_fetched(self, fetching: futures.Future[object], patience: float) -> bool:
        if futures.wait([fetching], patience).done:
            return True
        if self.future.done():  # Otherwise the result was lost, and is being played again.
            self.fetch_seconds += patience
        if self.fetch_seconds > FETCH_SECONDS:
            raise DossimError(
                f"A worker's result has not arrived in {FETCH_SECONDS} seconds. Check that the "
                "scheduler can reach each worker at the address given to its --host."
            )
        return False

    def result(self) -> Answer:
        assert self.fetching
        with explaining_failure():
            return cast(Answer, self.fetching.result())
