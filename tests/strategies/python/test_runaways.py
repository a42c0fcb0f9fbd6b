"""A loop or a recursion that never ends stops its study, and names its line."""

import sys
import time

import pytest

from strategies.python.checks import tracing, watchdog
from tests.strategies.playing import from_cell, play_of, plug_in, refusal, saved

pytestmark = pytest.mark.slow

RUNAWAYS = """from dossim import strategy

def depth(n):
    return 0 if n == 0 else 1 + max(depth(n - 2), depth(n - 2) * 2)

def wide(n):
    return 1 if n < 2 else wide(n - 1) + wide(n - 2)

def spin(n):
    while n != -1:
        for step in range(3):
            n = (n + step) % 100
    return n

@strategy
def mine(view, move, fault=0):
    if fault == 1:
        return spin(view.cards_held)
    if fault == 2:
        return depth(2 * view.cards_held + 1)
    if fault == 3:
        return wide(90)
    for step in range(10**15 if fault == 4 else 2):
        move.shed
    return move.shed * depth(6) * wide(4)
"""


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(tracing, "MAX_PASSES", 10_000)
    monkeypatch.setattr(watchdog, "PATIENCE", 0.05)


@pytest.mark.parametrize("uncompiled", [False, True])
def test_each_runaway_is_named_and_the_next_study_is_unharmed(tmp_path, uncompiled):
    path = saved(tmp_path / "mine.py", RUNAWAYS)
    expected = [
        "line 10: This loop went round",
        "line 3: depth calls itself without end",
        "line 6: wide calls itself without end",
        "line 23: This loop went round",
    ]
    for fault, message in enumerate(expected, start=1):
        said = refusal(f"{path}:fault={fault}", uncompiled=uncompiled)
        assert said.startswith(f"{path}, {message}")
    same = saved(tmp_path / "same.toml", "[weights]\nshed = 1")
    assert play_of(path, games=1, uncompiled=uncompiled) == play_of(same, games=1)


@pytest.mark.parametrize("uncompiled", [False, True])
def test_a_loop_with_no_source_is_named_where_it_now_stands(uncompiled):
    source = plug_in("n = 1\nwhile n:\n    n = n % 7 + 1\nreturn n")
    for blank_lines in (0, 2):
        said = refusal(from_cell("\n" * blank_lines + source), uncompiled=uncompiled)
        assert said.startswith(f"<cell 3>, line {6 + blank_lines}: This loop")


def test_a_slow_move_that_is_interrupted_is_scored_all_the_same(tmp_path):
    interrupted = []

    def slow_once(view, move):
        try:
            while sys.gettrace() is None and view.turn == 1 and not view.has_drawn:
                time.process_time()
        except BaseException:  # As a user's bare `except` would.
            interrupted.append(move)
            return -1
        return move.shed

    same = saved(tmp_path / "same.toml", "[weights]\nshed = 1")
    short = {"games": 2, "set": {"round_limit": 1}}
    assert play_of(slow_once, uncompiled=True, **short) == play_of(same, **short)
    assert interrupted
