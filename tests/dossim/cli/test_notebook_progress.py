"""Progress in a notebook, which need not have ipywidgets."""

import sys
from types import ModuleType

from dossim.running.watching.progress import ShownProgress


def test_a_notebook_gets_one_line_that_is_rewritten_and_then_cleared(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", ModuleType("ipykernel"))
    now = 0.0
    progress = ShownProgress(live=True, clock=lambda: now)
    progress.begin("Playing", 100)
    for _ in range(2):
        now += 1
        progress.advance(10)
    progress.end()
    first = "Playing: 10 of 100 games, 10 a second, 0:00:09 left"
    second = "Playing: 20 of 100 games, 10 a second, 0:00:08 left"
    assert capsys.readouterr() == ("", f"\r{first}\r{second}\r{' ' * len(second)}\r")
