"""Work that goes on while a page shows how far it has got.

A page asks again and again for what it wants, and that alone starts and stops the work. So a new
edit cancels the work on the last, and so does leaving the page.
"""

import logging
from collections.abc import Callable, Hashable
from itertools import count
from threading import Condition, Event, Lock, Thread
from time import monotonic

from dossim.execution.result import Result
from simulator.errors import DossimError
from simulator.running.progress import Progress
from simulator.running.runner import StoppedError

PATIENCE = 3.0  # Seconds for which a job goes on without being asked for.
SLOW_START = 1.5  # Seconds, after which it must be compiling.
COMPILING = "Preparing the simulator. The first time, that takes up to a minute."
STAGES = {"rounds": "The experts are practising these rules"}
PLAYING = "Playing games…"

stamps = count(1)


class Unwanted(Event):
    """An event that also counts as set once nobody has asked for its job lately."""

    def __init__(self) -> None:
        super().__init__()
        self.asked = monotonic()

    def is_set(self) -> bool:
        if monotonic() - self.asked > PATIENCE:
            self.set()
        return super().is_set()


class Job:
    """A task in a thread of its own, and the latest HTML that it has shown."""

    def __init__(self, key: Hashable, task: Callable[["Job"], None]) -> None:
        self.key, self.stop, self.changed = key, Unwanted(), Condition()
        self.html, self.error, self.stamp = "", "", next(stamps)
        self.started, self.is_done = monotonic(), False
        self.progress: Progress | None = None
        self.result: Result | None = None
        Thread(target=self.run, args=[task], name="dossim-lab", daemon=True).start()

    def run(self, task: Callable[["Job"], None]) -> None:
        try:
            task(self)
        except StoppedError:
            return
        except DossimError as error:
            self.error = str(error)
        except Exception as error:
            logging.getLogger("dossim").exception("The lab met a fault of its own.")
            self.error = f"dossim met a fault of its own, and nothing is lost: {error!r}"
        self.is_done = True
        self.show(self.html)

    def show(self, html: str) -> None:
        with self.changed:
            self.html, self.stamp = html, next(stamps)
            self.changed.notify_all()

    def wait(self, seen: int, seconds: float) -> None:
        """Wait until there is something newer than a stamp, or the time is up."""
        with self.changed:
            self.changed.wait_for(lambda: self.stamp != seen, seconds)

    @property
    def status(self) -> str:
        """What it is doing, or nothing once it is done."""
        if self.is_done:
            return ""
        if not (progress := self.progress) or not progress.done:
            waited = progress.seconds if progress else monotonic() - self.started
            return COMPILING if waited > SLOW_START else PLAYING
        if progress.unit == "games":  # They come in many stages, so a share would keep restarting.
            return "Playing more games, so these figures are not final…" if self.html else PLAYING
        share = f" {progress.done / progress.total:.0%}" if progress.total else ""
        return f"{STAGES.get(progress.unit, progress.stage)}…{share}"


class Jobs:
    """The latest job in each place where one is shown."""

    def __init__(self) -> None:
        self.latest: dict[Hashable, Job] = {}
        self.lock = Lock()

    def wanted(self, place: Hashable, key: Hashable, task: Callable[[Job], None]) -> Job:
        """Return the job that has this key, starting it in the place of any other."""
        with self.lock:
            job = self.latest.get(place)
            if not job or job.key != key or (job.stop.is_set() and not job.is_done):
                if job:
                    job.stop.set()
                job = self.latest[place] = Job(key, task)
            job.stop.asked = monotonic()
            return job
