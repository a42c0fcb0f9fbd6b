"""A strategy that does not compile runs as plain Python, and is told what to rewrite."""

import logging
import re

import pytest

import dossim
from dossim.running.watching.slow_play import Forecast
from simulator.running.progress import Progress
from strategies.players import read_players
from strategies.python.explaining.obstacles import obstacles_in
from strategies.python.explaining.rewrites import Rewrite
from tests.strategies.playing import play_of, plug_in, saved

ABOVE = """
import copy, functools, itertools, logging, math, operator, statistics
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

def worth(card, weight): return weight * card.points
def total(plan): return plan.shed + plan.points
@functools.cache
def cube(number): return number**3

TASTE, PLAN, LOG = Taste(1), Plan(1, 2), logging.getLogger("mine")
TASTES, HELPERS, PLANS = {"R": Taste(2)}, [worth, total], {"R": PLAN}
"""
FIRST_LINE = ABOVE.count("\n") + 5


def obstacles(tmp_path, body):
    (player,) = read_players([saved(tmp_path / "mine.py", plug_in(body, ABOVE))])
    found = obstacles_in(player.strategy.function)
    return [(each.line - FIRST_LINE, each.construct, each.rewrite) for each in found]


OBSTACLES = {
    "TASTES['R'].weight": ("TASTES, a collection of objects,", Rewrite.NAMED_TUPLE),
    "HELPERS[1](PLAN)": ("HELPERS, a collection of functions,", Rewrite.CALL_EACH),
    "Taste(move.shed).weight": ("Making an object of the class Taste", Rewrite.NAMED_TUPLE),
    "TASTE.scaled(2)": ("The method TASTE.scaled", Rewrite.NO_METHODS),
    "Counter(view.hand)": ("Counter", Rewrite.COUNT),
    "defaultdict(list)": ("defaultdict", Rewrite.GROUP),
    "dict.fromkeys('RG', 0)": ("dict.fromkeys", Rewrite.COMPREHENSION),
    "[getattr(move, w) for w in ('shed',)]": (
        "getattr() with a name that varies",
        Rewrite.EACH_WORD,
    ),
    "itertools.combinations(view.hand, 2)": ("itertools.combinations", Rewrite.LOOPS),
    "statistics.mean([1])": ("statistics.mean", Rewrite.ARITHMETIC),
    "operator.attrgetter('points')": ("operator.attrgetter", Rewrite.LAMBDA),
    "functools.reduce(lambda a, b: a, [1])": ("functools.reduce with a lambda", Rewrite.SIMPLER),
    "copy.copy(view.hand)": ("copy.copy", Rewrite.SIMPLER),
    "cube(2)": ("The cache on cube", Rewrite.PLAIN_FUNCTION),
    "LOG.debug('here')": ("Logging", Rewrite.PRINT),
    "tuple(view.hand)": ("tuple()", Rewrite.LIST),
    "f'{move.shed:2d}'": ("Formatting text", Rewrite.JOIN_TEXT),
    "first, *rest = view.hand": ("Unpacking with *", Rewrite.SLICES),
    "import heapq": ("An import inside a function", Rewrite.IMPORT_ABOVE),
}


def test_every_obstacle_is_named_at_its_line(tmp_path):
    lines = [*OBSTACLES, "try: pass", "except KeyError: pass", "match view.row:", " case []: pass"]
    assert obstacles(tmp_path, "\n".join(lines)) == [
        *((line, *found) for line, found in enumerate(OBSTACLES.values())),
        (len(OBSTACLES) + 1, "`except KeyError`", Rewrite.TEST_FIRST),
        (len(OBSTACLES) + 3, "This pattern of `match`", Rewrite.IF),
    ]


def test_a_generator_that_holds_the_view_is_not_given_to_the_compiler(tmp_path, caplog):
    source = plug_in("return sum(sizes(view))", "def sizes(view): yield view.next_cards")
    assert read_players([saved(tmp_path / "mine.py", source)])[0].strategy.policy([]) is None
    assert "line 2: A function with `yield` that is given view or move" in caplog.text


@pytest.mark.slow
def test_every_rewrite_compiles_and_is_no_obstacle(tmp_path, caplog):
    lines = [
        "card, counts = view.hand[0], {}",
        "hint: Counter = TASTE.weight + math.floor(0.5) + PLANS['R'].shed + getattr(move, 'shed')",
        *(rewrite.value[1] for rewrite in Rewrite),
        "return move.shed + max(counts.values())",
    ]
    assert obstacles(tmp_path, "\n".join(lines)) == []
    assert play_of(tmp_path / "mine.py", games=1)[-1]["event"] == "end_game"
    assert "cannot be compiled" not in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "line", "construct"),
    [
        ("x = 1\nseen = set()\nseen |= {x}", 1, "Starting seen empty and filling it in this way"),
        ("d = {}\nd.setdefault(1, []).append(2)", 1, "A dictionary of lists"),
        ("d = {1: 0}\nd[1] += 0.5", 1, "Mixing fractions and whole numbers in a dictionary"),
        ("x = 1\nx = [1, 'a'][move.is_pass]", 1, "Mixing different kinds of value"),
        ("for k in range(2):\n    if n := abs(k):\n        k += n", 1, "This use of :="),
        ("x = 1\nx = np.clip(move.points, 0, 20)", 1, "This use of np.clip"),
        ("x = math.prod([1, 2])", 0, "This use of math.prod"),
    ],
    ids=range(7),
)
def test_what_only_the_compiler_finds_is_named_too(tmp_path, caplog, body, line, construct):
    path = saved(tmp_path / "mine.py", plug_in(f"{body}\nreturn 1", ABOVE))
    with caplog.at_level(logging.INFO, "dossim"):
        assert read_players([path])[0].strategy.policy([]) is None
    compiling, warning = caplog.messages
    assert compiling.startswith("Compiling mine.")
    assert f"{path}, line {FIRST_LINE + line}: {construct} does not compile. " in warning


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
    (warning,) = (message for message in caplog.messages if "mine" in message)
    assert warning.startswith("Warning: mine cannot be compiled, so it runs as plain Python.")
    assert f"line {FIRST_LINE}: Making an object of the class Taste does not compile." in warning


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
