"""Compiling on a second core. numba compiles one thing at a time in a process.

So a second process goes through a study's built-in strategies from the other end, into the cache.
Nothing waits for it: the study loads what is there when it gets to it, and compiles the rest.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, partial

from simulator.compiler.jit import compile_listeners
from simulator.engine.state import PlayerState
from simulator.processes import in_another_process
from simulator.rules.options import Rules
from simulator.running.pools import Pool, Threads
from simulator.running.tables import TableSetup
from strategies.builtin.catalogue import LEARNERS, NAMES, built_in
from strategies.builtin.learners import Learner
from strategies.learning.practice import compiled_practice, compiled_practice_policy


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
    with ExitStack() as stack:

        @cache
        def start_once() -> None:
            if names:
                stack.enter_context(in_another_process(partial(precompile, names)))

        compile_listeners.append(start_once)
        try:
            yield
        finally:
            compile_listeners.remove(start_once)


def precompile(names: list[str]) -> None:
    """Compile some built-in strategies into the cache."""
    for strategy in map(built_in, names):
        if isinstance(strategy, Learner):
            strategy.compile()
            compiled_practice_policy()
            compiled_practice()
        else:
            strategy.install(PlayerState.zeroed(), {}, Rules())
