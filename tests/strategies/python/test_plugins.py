"""Strategies in Python: from files and cells, compiled and not, and with faults."""

import json
import os
import subprocess
import sys
from collections import namedtuple

import numba
import pytest

import dossim
from simulator.compiler.cache import cache_folder
from strategies.python.strategy import PythonStrategy
from tests.strategies.playing import from_cell, play_of, plug_in, refusal, saved

pytestmark = pytest.mark.slow

KITCHEN_SINK = """
import math
import numpy as np
from dossim import strategy
import neighbour

WORTH = [0, 1.5, 2, 7]
TABLE = np.arange(11.0)
ODD = {1, 3, 5}

def scaled_by(factor):
    def scaled(number):
        return factor * number
    return scaled

tripled = scaled_by(3)

@strategy
def sink(view, move, caution=2, *, bold=True, share=0.5):
    score = WORTH[move.shed] + tripled(math.sqrt(move.points)) + neighbour.spare(view, move)
    for card in move.cards:
        score += TABLE[card.number] * share + (card.number in ODD) - caution * card.is_wild_dos
        score += len([other for other in view.hand if other.colour == card.colour])
    score += bold * any([card.number == move.centre.number for card in view.discards])
    score += all([card.points < move.points for card in view.row]) - move.shed * move.centre.points
    score += 40 * 2**-move.shed + 10**move.points / 10 ** (move.points - move.shed) / 300
    rules = view.rules
    return score + move.shed * rules.number_copies[2] * (rules.colour_bonus == "both")
"""
NEIGHBOUR = "LIMIT = 3\ndef spare(view, move):\n    return max(view.cards_held - move.shed, LIMIT)"


def test_compiled_and_uncompiled_play_the_same_games(tmp_path):
    saved(tmp_path / "neighbour.py", NEIGHBOUR)
    path = saved(tmp_path / "sink.py", KITCHEN_SINK)
    plays = []
    for settings in ("", ":caution=-30", ":bold=no", ":share=4"):
        plays.append(play_of(path + settings, games=2))
        assert plays[-1] == play_of(path + settings, games=2, uncompiled=True)
    assert all(play != plays[0] for play in plays[1:])
    assert "neighbour" not in sys.modules


def test_a_cell_with_no_file_and_a_change_to_its_constant(tmp_path):
    source = plug_in("return SIGN * move.points + 100 * move.shed")
    function = from_cell(source, SIGN=1)
    for sign in (1, -1):
        function.__globals__["SIGN"] = sign
        weights = saved(tmp_path / "same.toml", f"[weights]\npoints = {sign}\nshed = 100")
        assert play_of(function) == play_of(weights)


def test_a_whole_number_parameter_takes_a_fraction_unless_it_is_annotated():
    loose, strict = (
        from_cell(plug_in("return k * move.shed", parameters=each))
        for each in (", k=1", ", k: int = 1")
    )
    assert PythonStrategy.of(loose).arguments({"k": 2.5}) == {"k": 2.5}
    assert type(PythonStrategy.of(loose).arguments({"k": 2.0})["k"]) is int
    assert "k must be a whole number" in refusal((strict, {"k": 2.5}))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (1, 2),
        (1, 1.0),
        ([1, 2], [2, 1]),
        (namedtuple("Pair", "a b")(1, 2), namedtuple("Pair", "b a")(1, 2)),
        (lambda x: x + 1, lambda x: x - 1),
        (lambda x=1: x, lambda x=2: x),
        (numba.njit(lambda x: x + 1), numba.njit(lambda x: x + 2)),
        (numba.vectorize(lambda x: x + 1), numba.vectorize(lambda x: x + 2)),
        (from_cell("def f(): return 1", "f"), from_cell("def f(): return 2", "f")),
        tuple(from_cell(f"def f(): return {n}", "f", __name__="code") for n in (1, 2)),
    ],
)
def test_the_fingerprint_follows_whatever_a_strategy_uses(one, other):
    source = plug_in("return thing")
    first, same, second = (
        PythonStrategy.of(from_cell(source, thing=thing)).fingerprint for thing in (one, one, other)
    )
    assert first == same != second


def test_naming_one_of_several_strategies(tmp_path):
    path = saved(
        tmp_path / "two.py", plug_in("return 0") + plug_in("return 1").replace("mine", "b")
    )
    assert f"Name one: {path}::mine, {path}::b." in refusal(path)
    assert "Unknown strategy 'mien'. Did you mean 'mine'?" in refusal(f"{path}::mien")
    assert "with two colons" in refusal(f"{path}:b")
    result = dossim.run([f"{path}::b:slip=1", "greedy"], games=2, uncompiled=True)
    assert result.to_dict()["players"][0]["name"] == "b"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("x = 1\nreturn move.pionts", "line 6: mine cannot be compiled. Unknown word of move"),
        (
            "return view.points",
            "line 5: mine cannot be compiled. Unknown word of view 'points'. "
            "points belongs to move: write move.points",
        ),
        ("return view.rules.handsize", "Did you mean 'hand_size'?"),
        ("return move.centre.colur == 'R'", "Did you mean 'colour'?"),
        ("x = 1\nreturn shed", "line 6: mine cannot be compiled. The name 'shed' is not defined"),
        ("return move.points()", "line 5: mine raised TypeError: 'int' object is not callable"),
        ("return move.shed + view.hand", "line 5: mine raised TypeError: unsupported operand"),
        ("breakpoint()", "line 5: mine cannot be compiled. breakpoint() needs --uncompiled."),
        ("move.points", "line 4: mine must return one number"),
        ("return '5'", "line 4: mine must return one number"),
        ("if move.is_double:\n    return 1", "line 4: mine returned 'None' for move(is_pass=1)"),
        ("x = 1\nreturn x / move.points", "line 6: mine raised ZeroDivisionError"),
        ("return view.row[50].number", "line 5: mine raised IndexError"),
        ("return float('nan') * move.shed", "line 4: mine returned NaN for move(is_pass=1)"),
        ("return (1", "line 5: This is not valid Python"),
    ],
    ids=lambda text: text[:24],
)
def test_a_fault_is_a_short_message_with_the_users_file_and_line(tmp_path, body, message):
    path = saved(tmp_path / "mine.py", plug_in(body))
    said = refusal(path)
    assert said.startswith(f"{path}, line ")
    assert message in said
    assert len(said.splitlines()) <= 2
    assert len(said.replace(path, "")) < 300


def started(folder, *arguments, **environment):
    line, environment = [sys.executable, "-m", "dossim", *arguments], os.environ | environment
    return subprocess.run(line, cwd=folder, env=environment, capture_output=True, text=True)


def test_a_fault_in_play_ends_a_run_as_bad_input(tmp_path):
    saved(tmp_path / "mine.py", plug_in("x = 1\nreturn x / move.points"))
    done = started(tmp_path, "run", "greedy", "mine.py")
    assert done.returncode == 2
    assert "Error: mine.py, line 6: mine raised ZeroDivisionError" in done.stderr
    assert "Traceback" not in done.stderr


DIE = "import random\nclass Die:\n    def roll(self): return random.random()"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def mine(view, move): return 1", "has no strategy"),
        ("[weights]\nshed = 1\n", "is written in TOML. Rename it mine.toml."),
        ("x = 1\nimport no_such_thing", "line 2: Loading it raised ModuleNotFoundError"),
        (plug_in("return k", parameters=", k"), "line 4: The parameter k needs a number"),
        (plug_in("return k", parameters=", k=1, K=2"), "line 4: Two parameters differ only"),
        (plug_in("return 1").replace("view, ", ""), "line 4: A strategy is written def mine("),
        (plug_in("return random.random()", "import random"), "Use view.random"),
        (plug_in("return np.random.rand()", "import numpy as np"), "Use view.random"),
        (plug_in("return G.random()", "import numpy; G = numpy.random.default_rng()"), "view.rand"),
        (plug_in("import random\nreturn random.random()"), "line 5: It takes chance from random"),
        (plug_in("return Die().roll()", DIE), "line 4: It takes chance from random"),
        ("import dossim\n@dossim.strategy\nclass Bot: pass", "@strategy goes on a function"),
    ],
    ids=range(12),
)
def test_a_file_that_cannot_be_loaded(tmp_path, source, message):
    assert message in refusal(saved(tmp_path / "mine.py", source))


def test_a_fault_in_a_helper_or_a_cell_is_placed_there(tmp_path):
    saved(tmp_path / "aid.py", "def share(move):\n    return 1 / move.points")
    path = saved(tmp_path / "mine.py", plug_in("return aid.share(move)", "import aid"))
    assert "aid.py, line 2: mine raised ZeroDivisionError" in refusal(path, uncompiled=True)
    assert refusal(from_cell(plug_in("return move.sehd"))).startswith("<cell 3>, line 5: ")


def test_uncompiled_allows_print_and_a_debugger(tmp_path, capsys, monkeypatch):
    stops = []
    monkeypatch.setattr(sys, "breakpointhook", lambda: stops.append(sys._getframe(1).f_lineno))
    path = saved(tmp_path / "mine.py", plug_in("print(move)\nbreakpoint()\nreturn move.shed"))
    play_of(path, games=1, uncompiled=True)
    assert "move(is_match=1" in capsys.readouterr().out
    assert set(stops) == {6}


RECURSIVE = plug_in(
    "return helpers.SIGN * total(move.points) + 10_000 * move.shed",
    "import helpers\ndef total(n): return 0 if n == 0 else 1 + total(n - 1)",
)
PLAIN = plug_in("return helpers.SIGN * move.points + 10_000 * move.shed", "import helpers")


def test_namesakes_and_edits_from_one_start_to_the_next(tmp_path):
    """Each start is a new process, with a cache that begins with all but Python strategies."""
    by_sign = {
        sign: saved(tmp_path / f"{sign}.toml", f"[weights]\npoints = {sign}\nshed = 10000")
        for sign in (1, -1, 0)
    }
    expected = {
        signs: list(
            dossim.replay([f"{by_sign[s]}:label=P{i}" for i, s in enumerate(signs)], seed=1)
        )
        for signs in [(1, -1, 1), (0, 1, -1)]
    }
    cache = tmp_path / "cache"
    cache.mkdir()
    for folder in cache_folder().iterdir():
        if not folder.name.startswith("scoring_policy"):
            (cache / folder.name).symlink_to(folder, target_is_directory=True)

    def start():
        players = [f"{folder}/mine.py:label=P{i}" for i, folder in enumerate("abc")]
        done = started(tmp_path, "replay", *players, "--seed=1", "--json", DOSSIM_CACHE=str(cache))
        assert done.returncode == 0, done.stderr
        compiled = [line for line in done.stderr.splitlines() if "Compiling" in line]
        assert all(line.startswith("Compiling mine.") for line in compiled)
        return [json.loads(line) for line in done.stdout.splitlines()], len(compiled)

    for folder, source, sign in [("a", PLAIN, 1), ("b", PLAIN, -1), ("c", RECURSIVE, 1)]:
        saved(tmp_path / folder / "mine.py", source)
        saved(tmp_path / folder / "helpers.py", f"SIGN = {sign}")
    assert start() == (expected[1, -1, 1], 3)
    assert start() == (expected[1, -1, 1], 1)  # What calls itself is compiled at every start.

    saved(tmp_path / "a" / "mine.py", PLAIN.replace("helpers.SIGN", "0"))
    saved(tmp_path / "b" / "helpers.py", "SIGN = 1")
    saved(tmp_path / "c" / "helpers.py", "SIGN =-1")
    assert start()[0] == expected[0, 1, -1]
