"""A loop or a recursion that never ends stops its study, and names its line."""

import re
import time

import pytest

from strategies.python import watchdog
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
    monkeypatch.setattr(watchdog, "MAX_SECONDS", 0.3)


COUNTED = [
    "line 10: This loop went round",
    "line 3: depth calls itself without end",
    "line 6: wide calls itself without end",
    "line 23: This loop went round",
]
TIMED = [
    "line 1[012]: mine was stopped here",
    "line 3: depth calls itself without end",
    "line [67]: mine was stopped here",
    "line 2[34]: mine was stopped here",
]


@pytest.mark.parametrize(("uncompiled", "expected"), [(False, COUNTED), (True, TIMED)])
def test_each_runaway_is_named_and_the_next_study_is_unharmed(tmp_path, uncompiled, expected):
    path = saved(tmp_path / "mine.py", RUNAWAYS)
    for fault, message in enumerate(expected, start=1):
        said = refusal(f"{path}:fault={fault}", uncompiled=uncompiled)
        assert re.match(f"{re.escape(path)}, {message}", said)
    same = saved(tmp_path / "same.toml", "[weights]\nshed = 1")
    assert play_of(path, games=1, uncompiled=uncompiled) == play_of(same, games=1)


@pytest.mark.parametrize("uncompiled", [False, True])
def test_a_loop_with_no_source_is_named_where_it_now_stands(uncompiled):
    source = plug_in("n = 1\nwhile n: n = n % 7 + 1\nreturn n")
    for blank_lines in (0, 2):
        said = refusal(from_cell("\n" * blank_lines + source), uncompiled=uncompiled)
        assert said.startswith(f"<cell 3>, line {6 + blank_lines}: ")


def test_a_bare_except_cannot_turn_a_runaway_into_a_score():
    def swallowing(view, move):
        try:
            while True:
                time.process_time()
        except BaseException:
            return move.shed

    assert "swallowing was stopped here" in refusal(swallowing, uncompiled=True)


def test_waiting_as_at_a_breakpoint_does_not_count():
    assert watchdog.watchdog.run(lambda: time.sleep(0.7) or "done") == "done"
