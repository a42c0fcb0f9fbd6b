"""Progress on stderr."""

import sys
from types import ModuleType

import pytest

from dossim.execution.progress import ProgressDisplay, status_of
from simulator.running.progress import Progress

HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
OVER = Progress("Playing", is_over=True)


def after(seconds, games, total=100, stage="Playing"):
    return Progress(stage, total=total, done=games, played=games, seconds=seconds)


@pytest.fixture
def shown(capsys, monkeypatch):
    """Return a function that gives what some progress puts on a terminal, or else in a pipe."""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)

    def show(*reports, live=True, terminal=False):
        monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
        display = ProgressDisplay(live)
        for progress in (*reports, OVER):
            display(progress)
        out, err = capsys.readouterr()
        assert not out
        return err

    return show


@pytest.mark.parametrize(
    ("progress", "status"),
    [
        (after(4, 4000, 100_000), "4,000 of 100,000 games, 1,000 a second, 0:01:36 left"),
        (after(4, 40)._replace(done=80), "80 of 100 games, 10 a second, 0:00:02 left"),
        (after(4, 40, None), "40 games, 10 a second"),
        (after(4, 0), "0 of 100 games"),
        (after(4, 40, 20), "40 of 20 games, 10 a second, 0:00:00 left"),
    ],
)
def test_the_rate_and_time_left_come_from_the_games_played(progress, status):
    assert status_of(progress) == status


def test_a_pipe_gets_a_line_after_two_seconds_of_each_stage_and_then_every_ten(shown):
    stage = [after(second, second) for second in range(25)]
    lines = shown(*stage, OVER, *stage[:5]).splitlines()
    assert [line.split()[1] for line in lines] == ["2", "12", "22", "2"]


@pytest.mark.parametrize("live", [False, True])
def test_a_stage_that_ends_at_once_shows_nothing(live, shown):
    assert shown(after(0.2, 100), live=live, terminal=True) == ""


def test_a_terminal_gets_a_bar_that_is_redrawn_and_never_without_its_cursor(shown):
    text = shown(after(1, 10), after(2, 20), terminal=True)
    assert "━" in text
    assert text.index("10 of 100 games") < text.index("20 of 100 games")
    assert text.rindex(HIDE_CURSOR) < text.index(SHOW_CURSOR) < text.index("Playing")


def test_the_bar_gives_way_to_a_long_status(shown):
    progress = after(2, 100_000, 1_000_000)
    assert status_of(progress) in shown(progress, terminal=True)


@pytest.mark.parametrize("live", [False, True])
def test_a_label_stays_text(live, shown):
    label = "[red]{task}[/bold] :smile:"
    assert label in shown(after(4, 10, stage=label), live=live, terminal=True)


def test_a_notebook_gets_one_line_that_is_rewritten_and_then_cleared(shown, monkeypatch):
    monkeypatch.setitem(sys.modules, "ipykernel", ModuleType("ipykernel"))
    reports = after(1, 10), after(2, 20)
    first, second = (f"Playing: {status_of(each)}" for each in reports)
    assert shown(*reports) == f"\r{first}\r{second}\r{' ' * len(second)}\r"
