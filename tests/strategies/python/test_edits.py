"""An edit to a Python strategy takes effect, and nothing else counts as one."""

import ast
import linecache
import py_compile
import sys
from types import ModuleType

import pandas as pd
import pytest

from strategies.players import read_players
from strategies.python.fingerprints import Describer, normal_form
from strategies.python.strategy import PythonStrategy
from tests.strategies.playing import from_cell, play_of, plug_in, saved

IMPORTS = "import collections, dataclasses, enum, functools, types, typing, numpy\n"
# Each has a 10 to be edited, and a way of reading it.
HOMES = [
    ("class W(enum.IntEnum):\n    SHED = 10", "W.SHED.value"),
    ("class W(enum.Enum):\n    SHED = 10\nSHED = W.SHED", "SHED.value"),
    ("class W:\n    shed = 10", "W.shed"),
    ("class W:\n    shed: int = 10", "W.shed"),
    ("class W(enum.Enum):\n    SHED: int = 10", "W.SHED.value"),
    ("class V:\n    shed = 10\nclass W(V): pass\nw = W()", "w.shed"),
    ("class W:\n    def shed(self): return 10", "W().shed()"),
    ("class W:\n    @property\n    def shed(self): return 10", "W().shed"),
    ("class W:\n    @staticmethod\n    def shed(): return 10", "W.shed()"),
    ("class W:\n    __slots__ = ['shed']\nw = W()\nw.shed = 10", "w.shed"),
    ("class W(typing.NamedTuple):\n    shed: int = 10", "W().shed"),
    ("W = collections.namedtuple('W', 'shed', defaults=[10])", "W().shed"),
    ("@dataclasses.dataclass\nclass W:\n    shed: int = 10", "W().shed"),
    ("@dataclasses.dataclass(slots=True)\nclass W:\n    shed: int = 10", "W().shed"),
    ("@dataclasses.dataclass\nclass W:\n    def __call__(self): return 10", "W()()"),
    ("w = types.SimpleNamespace(shed=10)", "w.shed"),
    ("W = {'shed': lambda: 10}", "W['shed']()"),
    ("W = collections.defaultdict(lambda: 10)", "W[1]"),
    ("W = numpy.zeros(5000)\nW[2500] = 10\nT = {'w': W}", "T['w'][2500]"),
    ("def times(a, b): return a * b * 10\nw = functools.partial(times, 1)", "w(1)"),
    ("K = 10\n@functools.cache\ndef w(): return K", "w()"),
    ("def w(): return w.k\nw.k = 10", "w()"),
    ("def w(): return 0\nif True:\n    def w(): return 10", "w()"),
]


def fingerprint(path, source):
    return read_players([saved(path, source)])[0].strategy.fingerprint


@pytest.mark.parametrize(("home", "reading"), HOMES, ids=range(len(HOMES)))
def test_the_fingerprint_follows_a_number_wherever_it_is_kept(tmp_path, home, reading):
    source = plug_in(f"return move.shed * {reading}", IMPORTS + home)
    first, again, edited = (
        fingerprint(tmp_path / f"{place}.py", text)
        for place, text in enumerate([source, "# Mine.\n" + source, source.replace("10", "-10")])
    )
    assert first == again != edited


EVERYDAY = """
import math
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple
from dossim import strategy

class Level(IntEnum):
    HIGH = 3

class Weights(NamedTuple):
    shed: int = 10

@dataclass
class Taste:
    colours: frozenset = frozenset({"R", "G"})

@strategy
def mine(view, move, caution=2):
    liked = [c for c in view.hand if c.colour in Taste().colours and f"{c.number}!" != "7!"]
    return Weights().shed * move.shed + Level.HIGH * math.sqrt(len(liked)) - caution
"""


def test_the_fingerprint_is_the_same_in_every_python_and_whatever_the_layout(tmp_path):
    restyled = EVERYDAY.replace("=2):\n", "=2) -> float:  # Mine.\n    '''Likes red.'''\n\n")
    restyled = restyled.replace('"R", "G"', "'G',\n'R'").replace("len(liked)", "len(\n(liked))")
    for source in (EVERYDAY, restyled):
        assert fingerprint(tmp_path / "mine.py", source) == "f2fdb3e1bb997017232d04a9"


def test_so_it_is_with_annotations_inside_a_function(tmp_path):
    helper = (
        "import numpy\ndef w():\n    class W:\n        shed: numpy.int64 = 10\n    return W.shed"
    )
    source = plug_in("return move.shed * w()", helper)
    assert fingerprint(tmp_path / "mine.py", source) == "33b737dbb28b4e445ec2aeb7"


def test_a_field_that_a_later_python_adds_to_the_syntax_changes_nothing(monkeypatch):
    tree = ast.parse("def f(): return 1")
    before = normal_form(tree)
    monkeypatch.setattr(ast.FunctionDef, "_fields", (*ast.FunctionDef._fields, "newcomers"))
    tree.body[0].newcomers = []
    assert normal_form(tree) == before


def test_a_notebook_s_cell_has_the_fingerprint_of_the_same_file(tmp_path, monkeypatch):
    lines, scope = EVERYDAY.splitlines(keepends=True), {"__name__": "notebook"}
    monkeypatch.setitem(linecache.cache, "<cell 9>", (len(EVERYDAY), None, lines, "<cell 9>"))
    monkeypatch.setitem(sys.modules, "notebook", ModuleType("notebook"))
    for statement in ast.parse(EVERYDAY).body:
        exec(compile(ast.Module([statement], []), "<cell 9>", "exec"), scope)
    in_file = fingerprint(tmp_path / "mine.py", EVERYDAY)
    assert PythonStrategy.of(scope["mine"]).fingerprint == in_file


def test_a_function_whose_file_has_since_been_edited_is_not_taken_for_the_edit(tmp_path):
    source, scope = plug_in("return 10 * move.shed"), {}
    exec(compile(source, saved(tmp_path / "mine.py", source), "exec"), scope)
    edited = fingerprint(tmp_path / "mine.py", source.replace("10", "20"))
    assert PythonStrategy.of(scope["mine"]).fingerprint != edited


@pytest.mark.slow
def test_an_edit_to_an_enum_is_compiled(tmp_path):
    source = plug_in(f"return move.shed * {HOMES[0][1]}", IMPORTS + HOMES[0][0])
    for weight in ("10", "-10"):
        path = saved(tmp_path / "mine.py", source.replace("10", weight))
        same = saved(tmp_path / "same.toml", f"[weights]\nshed = {weight}")
        assert play_of(path, games=1) == play_of(same, games=1)


def test_the_helper_beside_a_strategy_is_the_one_imported(tmp_path, monkeypatch):
    def shed():
        return read_players([path])[0].strategy.function.__globals__["SHED"]

    path = saved(tmp_path / "bots/mine.py", plug_in("return SHED", "from helpers import SHED"))
    helper = saved(tmp_path / "bots/helpers.py", "SHED = 10")
    saved(tmp_path / "bots/strategies.py", "raise SystemExit")
    saved(tmp_path / "helpers.py", "SHED = -10")
    monkeypatch.syspath_prepend(tmp_path)
    assert shed() == 10

    monkeypatch.setitem(sys.modules, "helpers", already := ModuleType("helpers"))
    assert shed() == 10
    assert sys.modules["helpers"] is already

    py_compile.compile(helper, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    saved(tmp_path / "bots/helpers.py", "SHED = 20")
    assert shed() == 20


def test_an_installed_package_counts_by_its_name_and_is_not_followed():
    def with_pandas(view, move):
        return pd.Series([move.shed]).sum()

    described = Describer("tests")
    described.describe(with_pandas)
    assert len(described.met) < 10


@pytest.mark.parametrize("edit", [("10", "20"), ("n * K", "n + K"), ("n=1", "n=2")])
def test_an_upgrade_of_an_installed_helper_is_compiled_afresh(tmp_path, monkeypatch, edit):
    def strategy_with(source):
        helper = ModuleType("installed")
        helper.__file__ = saved(tmp_path / "site-packages/installed.py", source)
        exec(compile(source, helper.__file__, "exec"), vars(helper))
        monkeypatch.setitem(sys.modules, "installed", helper)
        return PythonStrategy.of(from_cell(plug_in("return worth()"), worth=helper.worth))

    source = "K = 10\ndef worth(n=1): return n * K"
    first, again, upgraded = map(strategy_with, [source, source, source.replace(*edit)])
    assert first.fingerprint == upgraded.fingerprint
    assert first.compile_key == again.compile_key != upgraded.compile_key
