"""Stopping an uncompiled loop or recursion that never ends, by tracing it as a debugger would.

Tracing is slow, so it is kept for a decision that watchdog.py has interrupted.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType

from strategies.python.explaining import faults

MAX_PASSES = 1_000_000  # Fewer than compiled code is allowed, since each takes far longer.
OWN_PACKAGES = (
    "simulator.",
    "strategies.features",
    "strategies.python.card_views",
    "strategies.python.proxies",
    "strategies.python.stand_ins",
    "strategies.python.uncompiled",
)

Tracer = Callable[[FrameType, str, object], "Tracer | None"]


class Runaway(BaseException):
    """The budget is spent. It is no Exception, so that the user's own `except` lets it by."""


class LoopCounter:
    """Counts the passes through each loop of one call."""

    def __init__(self) -> None:
        self.last_step, self.last_line = -1, 0
        self.passes: dict[int, int] = {}  # by the step at which the loop begins

    def __call__(self, frame: FrameType, event: str, _: object) -> Tracer:
        step, line = frame.f_lasti, frame.f_lineno
        if event == "line":
            if step <= self.last_step:
                self.count(frame.f_code.co_filename, min(line, self.last_line), step)
            self.last_step, self.last_line = step, line
        return self

    def count(self, file: str, line: int, start: int) -> None:
        """Count one more pass, and start the loops inside this one afresh."""
        self.passes = {step: count for step, count in self.passes.items() if step <= start}
        self.passes[start] = self.passes.get(start, 0) + 1
        if self.passes[start] > MAX_PASSES:
            raise Runaway(faults.endless_loop(file, line, MAX_PASSES))


@contextmanager
def step_budget() -> Iterator[None]:
    """Raise Runaway from code inside that runs too long, unless a debugger is at work."""
    calls: Counter[CodeType] = Counter()

    def trace_call(frame: FrameType, _event: str, _: object) -> Tracer | None:
        code, caller = frame.f_code, frame.f_back
        if str(frame.f_globals.get("__name__")).startswith(OWN_PACKAGES):
            return None
        if caller and caller.f_code is code:
            calls[code] += 1
            if calls[code] > MAX_PASSES:
                raise Runaway(faults.endless_recursion(code))
        return frame.f_trace or LoopCounter()  # A generator keeps its own.

    if sys.gettrace() is None:
        sys.settrace(trace_call)
    try:
        yield
    finally:
        if sys.gettrace() is trace_call:
            sys.settrace(None)
