"""A strategy that does not compile runs as plain Python, and is told what to rewrite."""

import logging
import re

import pytest

import dossim
from dossim.execution.progress import Forecast
from simulator.running.progress import Progress
from strategies.players import read_players
from strategies.python.faults import OBSTACLES
from tests.strategies.playing import play_of, plug_in, saved

ABOVE = """
import functools, itertools, math, statistics
import numpy as np
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import NamedTuple

@dataclass
class Taste:
    weight: int
    def scaled(self, number): return self.weight * number

class Plan(NamedTuple):
    shed: int
    points: int
    def size(self): return self.shed

def worth(card, weight): return weight * card.points
def total(plan): return plan.shed + plan.points
@functools.cache
def cube(number): return number**3

TASTE, PLAN, WORDS = Taste(1), Plan(1, 2), ['shed', 'points']
TASTES, HELPERS, PLANS = {"R": Taste(2)}, [worth, total], {"R": PLAN}
"""
FIRST_LINE = ABOVE.count("\n") + 5


# Each has its obstacle on its last line.
NAMED = {
    "Counter(view.hand)": "Counter does not compile. Count in a dictionary",
    "defaultdict(list)": "A defaultdict, or a dictionary of lists, does not compile. Pick out",
    "d = {}\nd.setdefault(1, []).append(2)": "a dictionary of lists",
    "d = {}\nd[1] = [move.shed]": "a dictionary of lists",
    "Taste(move.shed).weight": "class Taste, or calling its methods, does not compile. Use a",
    "TASTE.scaled(2)": "class Taste, or calling its methods",
    "PLAN.size()": "class Plan, or calling its methods",
    "HELPERS[1](PLAN)": "HELPERS, a collection of functions or objects, does not compile. Call",
    "TASTES['R'].weight": "TASTES, a collection of functions or objects",
    "getattr(move, WORDS[move.shed])": "getattr() with a name that varies does not compile. Write",
    "itertools.combinations(view.hand, 2)": "This use of combinations does not compile. Use loops",
    "statistics.mean([1])": "This use of mean",
    "cube(2)": "This use of cube",
    "np.clip(move.points, 0, 20)": "This use of clip",
    "try: 1 / move.shed\nexcept ZeroDivisionError: pass": "`except` does not compile. Test for",
    "import heapq": "An import inside a function",
    "seen = set()": "Starting a collection empty",
    "d = {1: 0}\nd[1] += 0.5": "Mixing different kinds of value",
    "[1, 'a'][move.is_pass]": "Mixing different kinds of value",
    "first, *rest = view.hand": "Something here does not compile. Work it out",
}


@pytest.mark.parametrize(("body", "said"), NAMED.items(), ids=list(NAMED))
def test_what_does_not_compile_is_named_at_its_line(tmp_path, caplog, body, said):
    path = saved(tmp_path / "mine.py", plug_in(f"x = 1\n{body}\nreturn x", ABOVE))
    assert read_players([path])[0].strategy.policy([]) is None
    _, obstacle, _ = caplog.messages[-1].splitlines()
    assert obstacle.startswith(f"{path}, line {FIRST_LINE + len(body.splitlines())}: ")
    assert said in obstacle


def test_a_key_with_a_second_argument_is_not_taken_for_a_mistake(tmp_path):
    source = plug_in("return max(view.hand, key=lambda c, sign=-1: sign * c.points) in move.cards")
    path = saved(tmp_path / "mine.py", source)
    assert play_of(path, games=1) == play_of(path, games=1, uncompiled=True)


def test_a_generator_that_holds_the_view_is_not_given_to_the_compiler(tmp_path, caplog):
    source = plug_in("return sum(sizes(view))", "def sizes(view): yield view.next_cards")
    assert read_players([saved(tmp_path / "mine.py", source)])[0].strategy.policy([]) is None
    assert "line 2: A function with `yield` that is given view or move" in caplog.text


@pytest.mark.slow
def test_every_rewrite_compiles(tmp_path, caplog):
    lines = [
        "card, counts = view.hand[0], {}",
        "hint: Counter = TASTE.weight + math.floor(0.5) + PLANS['R'].shed + getattr(move, 'shed')",
        *(obstacle.example for obstacle in OBSTACLES),
        "return move.shed + max(counts.values())",
    ]
    path = saved(tmp_path / "mine.py", plug_in("\n".join(lines), ABOVE))
    assert play_of(path, games=1)[-1]["event"] == "end_game"
    assert "cannot be compiled" not in caplog.text


@pytest.mark.slow
def test_it_plays_the_same_games_and_is_warned_of_once(tmp_path, caplog):
    path = saved(tmp_path / "mine.py", plug_in("return Taste(k).scaled(move.shed)", ABOVE, ", k=3"))
    same = saved(tmp_path / "same.toml", 'name = "mine"\n[weights]\nshed = 1')
    slow, also_slow, quick = (
        dossim.run([each, "greedy"], games=6, seed=1, workers=2)
        for each in (path, f"{path}:k=2.5,label=mine", same)
    )
    assert slow.to_dict()["players"][1] == also_slow.to_dict()["players"][1]
    assert slow.win_rates.equals(quick.win_rates)
    assert slow._study.timing["workers"] == 1
    assert play_of(path, games=1) == play_of(same, games=1)
    (warning,) = (message for message in caplog.messages if "Warning" in message)
    assert warning.startswith("Warning: mine cannot be compiled, so it runs as plain Python.")
    assert f"line {FIRST_LINE}: Making an object of the class Taste" in warning


@pytest.mark.slow
def test_a_strategy_is_said_to_be_compiled_once_whatever_its_parameters(tmp_path, caplog):
    source = plug_in(f"return k * move.shed + len({str(tmp_path)!r})", parameters=", k=1")
    strategy = read_players([saved(tmp_path / "mine.py", source)])[0].strategy
    with caplog.at_level(logging.INFO, "dossim"):
        assert strategy.policy([int]) is not strategy.policy([float])
    assert sum(message.startswith("Compiling mine") for message in caplog.messages) <= 1


@pytest.mark.parametrize(
    ("total", "games", "expected"),
    [
        (1_000_000, 1_000_000, r"100 games a second, so this will take about 3 hours.*games 6000 "),
        (60_000, 20_000, r"about 10 minutes.*--games 2000 \(games=2000 in Python"),
        (None, None, r"may take long.*--games 6000 "),
        (5_000, 5_000, None),
    ],
)
def test_a_long_wait_is_foretold_once_with_a_way_to_cut_it(caplog, total, games, expected):
    forecast = Forecast(games)
    for second in range(1, 10):
        forecast(Progress("Playing", "games", total, 100 * second, 100 * second, second))
        assert len(caplog.messages) == (second >= 3 and expected is not None)
    assert not expected or re.search(expected, caplog.text)
