"""Compiling on a second core. numba compiles one thing at a time in a process.

So a second process goes through a study's built-in strategies from the other end, into the cache.
Nothing waits for it: the study loads what is there when it gets to it, and compiles the rest.
"""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from simulator.compiler.jit import compile_listeners
from simulator.running.pools import Pool, Threads
from simulator.running.tables import TableSetup
from strategies.builtin.catalogue import LEARNERS, NAMES

HELPER = [sys.executable, "-P", "-m", "strategies.builtin.precompiling"]


def left_to_helper(tables: Sequence[TableSetup]) -> list[str]:
    """Name the learners, and then, last first, the built-in strategies of the later tables."""
    names = list(dict.fromkeys(each.strategy.name for table in tables for each in table.players))
    first = {each.strategy.name for table in tables[:1] for each in table.players}
    fixed = [name for name in names if name in NAMES and name not in {*LEARNERS, *first}]
    return [name for name in LEARNERS if name in names] + fixed[::-1]


@contextmanager
def compiling_alongside(tables: Sequence[TableSetup], pool: Pool) -> Iterator[None]:
    """If anything inside has to be compiled, and there is a core to spare, start the helper."""
    names = left_to_helper(tables) if isinstance(pool, Threads) and pool.size > 1 else []
    helpers: list[subprocess.Popen[bytes]] = []

    def start() -> None:
        if names and not helpers:
            with suppress(OSError):  # It only saves time.
                helpers.append(helper_for(names))

    compile_listeners.append(start)
    try:
        yield
    finally:
        compile_listeners.remove(start)
        for helper in helpers:
            helper.kill()
            helper.wait()


def helper_for(names: list[str]) -> subprocess.Popen[bytes]:
    """Start a process that compiles some built-in strategies in silence, from this very source."""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    silent = subprocess.DEVNULL
    return subprocess.Popen(
        [*HELPER, *names], env=environment, stdin=silent, stdout=silent, stderr=silent
    )
