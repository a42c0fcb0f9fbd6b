"""Stopping plain Python that has run for too long, at next to no cost to the rest."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from typing import TypeVar

Answer = TypeVar("Answer")

MAX_SECONDS = 10.0  # Of processor time, so that waiting at a breakpoint does not count.
TICK = 0.1
IDLE = 0.005  # A tick that used less than this was spent on the watchdog itself.


class Overdue(BaseException):
    """Time is up. It is no Exception, so that the user's own `except Exception` lets it by."""


class Watchdog:
    """A thread that times the calls under way in other threads."""

    def __init__(self) -> None:
        self.seconds: dict[int, float] = {}  # by thread
        self.lock = threading.Lock()
        self.thread = threading.Thread()

    def run(self, call: Callable[[], Answer]) -> Answer:
        """Return what a call does, or raise Overdue if it takes too long outside a debugger."""
        if sys.gettrace():
            return call()
        if not self.thread.is_alive():
            self.thread = threading.Thread(target=self.watch, name="dossim-watchdog", daemon=True)
            self.thread.start()
        try:
            self.seconds[threading.get_ident()] = 0.0
            answer = call()
            if self.release() > MAX_SECONDS:  # A bare `except` caught it, and changed the answer.
                raise Overdue
        except BaseException:
            self.release()
            raise
        return answer

    def release(self) -> float:
        """Stop timing this thread, and return its time."""
        with self.lock:
            return self.seconds.pop(threading.get_ident(), 0.0)

    def watch(self) -> None:
        while True:
            before = time.process_time()
            time.sleep(TICK)
            used = min(time.process_time() - before, TICK)  # Other threads add to it.
            with self.lock:
                for thread in list(self.seconds):
                    if used > IDLE and not is_exempt(thread):
                        self.seconds[thread] += used
                        if self.seconds[thread] > MAX_SECONDS:
                            interrupt(thread)


def is_exempt(thread: int) -> bool:
    """Say whether a thread is in an import, which must not be left half done, or in a debugger."""
    frames = traceback.walk_stack(sys._current_frames().get(thread))
    return any(frame.f_code.co_name in ("_find_and_load", "trace_dispatch") for frame, _ in frames)


def interrupt(thread: int) -> None:
    """Raise Overdue in another thread. A signal could reach only the main one."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Overdue))


watchdog = Watchdog()
