"""A program that compiles the built-in strategies named as its arguments, into the cache."""

import sys

from simulator.engine.state import PlayerState
from simulator.rules.options import Rules
from strategies.builtin.catalogue import built_in
from strategies.builtin.learners import Learner
from strategies.learning.practice import compiled_practice, compiled_practice_policy


def precompile(name: str) -> None:
    strategy = built_in(name)
    if isinstance(strategy, Learner):
        strategy.compile()
        compiled_practice_policy()
        compiled_practice()
    else:
        strategy.install(PlayerState.zeroed(), {}, Rules())


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        precompile(argument)
