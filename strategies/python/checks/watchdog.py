"""Interrupting uncompiled code that has run for suspiciously long, at next to no cost to the rest.

It decides nothing. What it interrupts is run again under tracing.py, which counts steps, so the
speed of the machine never changes a move.
"""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

Answer = TypeVar("Answer")

PATIENCE = 2.0  # Seconds of processor time, so that waiting at a breakpoint does not count.
TICK = 0.1
IDLE = 0.005  # A tick that used less than this was spent on the watchdog itself.


class Overdue(BaseException):
    """Time is up. It is no Exception, so that the user's own `except` lets it by."""


@dataclass
class Watch:
    """How one attempt is getting on."""

    seconds: float = 0.0
    was_interrupted: bool = False


class Watchdog:
    """A thread that looks at the attempts under way in other threads."""

    def __init__(self) -> None:
        self.watches: dict[int, Watch] = {}  # by thread
        self.lock = threading.Lock()
        self.thread: threading.Thread | None = None

    def attempt(self, call: Callable[[], Answer]) -> Answer | None:
        """Return what a call does, or None if it was interrupted. A debugger's never is."""
        if sys.gettrace():
            return call()
        self.start()
        thread, watch = threading.get_ident(), Watch()
        try:
            try:
                self.watches[thread] = watch
                answer = call()
            finally:
                self.release(thread)
        except Overdue:
            self.release(thread)  # It may have struck during the first release.
            return None
        return None if watch.was_interrupted else answer  # A bare `except` may have caught it.

    def start(self) -> None:
        if not (self.thread and self.thread.is_alive()):
            self.thread = threading.Thread(target=self.patrol, name="dossim-watchdog", daemon=True)
            self.thread.start()

    def release(self, thread: int) -> None:
        with self.lock:
            self.watches.pop(thread, None)

    def patrol(self) -> None:
        while True:
            before = time.process_time()
            time.sleep(TICK)
            used = min(time.process_time() - before, TICK)  # Other threads add to it.
            with self.lock:
                for thread, watch in self.watches.copy().items():
                    watch.seconds += used if used > IDLE and not is_importing(thread) else 0
                    if watch.seconds > PATIENCE:
                        watch.seconds, watch.was_interrupted = 0.0, True
                        interrupt(thread)


def is_importing(thread: int) -> bool:
    """Say whether a thread is in an import, which can be slow and must not be left half done."""
    frames = traceback.walk_stack(sys._current_frames().get(thread))
    return any(frame.f_code.co_name == "_find_and_load" for frame, _ in frames)


def interrupt(thread: int) -> None:
    """Raise Overdue in another thread. A signal could reach only the main one."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Overdue))


watchdog = Watchdog()
