"""The annotations check something: mypy finds mistakes in the engine and in a user's program."""

import re
import subprocess
import sys
from typing import get_type_hints

import pytest

from dossim.execution.outputs import RUN_OPTIONS
from dossim.execution.planning import CONTEXT_OPTIONS
from dossim.options import SharedOptions
from tests.source_copies import HOME, PACKAGES

PROGRAM = """\
import dossim
from simulator.engine.state import GameState

def kernel(game: GameState) -> int:
    game.public.layz = 1  # wrong
    game.players[0].hand.sise += 1  # wrong
    game.counters.buckets[0].gaems += 1  # wrong
    game.public.scores[0] = "many"  # wrong
    print(game.rules.row_sise)  # wrong
    return game.public.lays + game.players[0].hand.size + game.rules.row_size

dossim.run(["greedy", "random"], gmaes=10)  # wrong
dossim.run(["greedy", "random"], sede=1)  # wrong
dossim.run(["greedy", "random"], report="no")  # wrong
dossim.sweep("decks=1,2", card_pace=[1])  # wrong
dossim.rnu()  # wrong
dossim.load("out").findings + 1  # wrong
result = dossim.run(["greedy", (kernel, {"slip": 0.1})], games="10k", seed=1, rules="first-out")
dossim.compare([{"hand_size": 5}, dossim.Rules(decks=2)], table_sizes=[2], set="row_size=3")
dossim.run(rules=dossim.Rules(cards=[{"name": "Skip"}]), set={"cards.Skip.copies": 3})
dossim.sweep({"target_score": range(100, 301, 100)}, want="minutes=15..20").cells.head()
"""


@pytest.mark.slow
def test_mypy_rejects_each_mistake_and_nothing_else(tmp_path):
    pytest.importorskip("mypy", reason="mypy comes with the extra `dev`.")
    (tmp_path / "program.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", tmp_path / "program.py"]
    printed = subprocess.run(command, cwd=HOME, capture_output=True, text=True).stdout
    wrong = {n for n, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")}
    assert {int(n) for n in re.findall(r"program\.py:(\d+): error", printed)} == wrong


def test_every_package_says_that_it_is_typed():
    assert all((HOME / package / "py.typed").exists() for package in PACKAGES)


def test_the_shared_options_that_are_typed_are_those_that_are_read():
    assert set(get_type_hints(SharedOptions)) == {*CONTEXT_OPTIONS, *RUN_OPTIONS}
