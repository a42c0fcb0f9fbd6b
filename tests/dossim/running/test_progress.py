"""Progress on stderr, by a clock that the tests move."""

import sys

import pytest

from dossim.running.watching.progress import ShownProgress

HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"


class Stage:
    """A stage that has begun, in which time passes only while games are played."""

    def __init__(self, total, label="Playing", live=False):
        self.now = 1000.0
        self.progress = ShownProgress(live, clock=lambda: self.now)
        self.progress.begin(label, total)

    def play(self, games, seconds):
        self.now += seconds
        self.progress.advance(games)


@pytest.fixture
def terminal(monkeypatch):
    """Return a function that makes the captured stderr pass for a terminal."""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)
    return lambda: monkeypatch.setattr(sys.stderr, "isatty", lambda: True)


def test_a_line_gives_the_games_the_rate_and_the_time_left_on_stderr(capsys):
    Stage(100_000).play(4000, seconds=4)
    line = "Playing: 4,000 of 100,000 games, 1,000 a second, 0:01:36 left\n"
    assert capsys.readouterr() == ("", line)


def test_a_log_gets_a_line_after_two_seconds_and_then_every_ten(capsys):
    stage = Stage(100)
    for _ in range(25):
        stage.play(1, seconds=1)
    stage.progress.end()
    assert [line.split()[1] for line in capsys.readouterr().err.splitlines()] == ["2", "12", "22"]


def test_resumed_games_count_as_done_but_not_towards_the_rate(capsys):
    stage = Stage(10_000)
    stage.progress.advance(9000, played_now=False)
    stage.play(400, seconds=4)
    assert "9,400 of 10,000 games, 100 a second, 0:00:06 left" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("total", "games", "status"),
    [
        (None, 40, "40 games, 10 a second"),
        (100, 0, "0 of 100 games"),
        (20, 40, "40 of 20 games, 10 a second, 0:00:00 left"),
    ],
)
def test_no_time_left_is_made_up(total, games, status, capsys):
    Stage(total).play(games, seconds=4)
    assert capsys.readouterr().err == f"Playing: {status}\n"


def test_each_stage_starts_afresh(capsys):
    stage = Stage(100)
    stage.play(100, seconds=1)
    stage.progress.end()
    stage.progress.begin("Checking", 60)
    stage.play(20, seconds=2)
    assert capsys.readouterr().err == "Checking: 20 of 60 games, 10 a second, 0:00:04 left\n"


@pytest.mark.parametrize("live", [False, True])
def test_a_stage_that_ends_at_once_shows_nothing(live, terminal, capsys):
    terminal()
    stage = Stage(100, live=live)
    stage.progress.advance(50, played_now=False)
    stage.play(50, seconds=0.2)
    stage.progress.end()
    assert capsys.readouterr() == ("", "")


def test_a_terminal_gets_a_bar_that_is_redrawn_and_then_gives_the_cursor_back(terminal, capsys):
    terminal()
    stage = Stage(100, live=True)
    stage.play(10, seconds=1)
    stage.play(10, seconds=1)
    stage.progress.end()
    out, err = capsys.readouterr()
    assert out == "" and "━" in err
    assert err.index("10 of 100 games") < err.index("20 of 100 games, 10 a second, 0:00:08 left")
    assert err.count(HIDE_CURSOR) == err.count(SHOW_CURSOR) == 1


def test_the_bar_gives_way_to_a_long_status(terminal, capsys):
    terminal()
    stage = Stage(1_000_000, live=True)
    stage.play(100_000, seconds=2)
    stage.progress.end()
    assert "100,000 of 1,000,000 games, 50,000 a second, 0:00:18 left" in capsys.readouterr().err


def test_a_pipe_gets_lines_even_if_a_bar_is_asked_for(capsys):
    Stage(None, live=True).play(40, seconds=4)
    assert capsys.readouterr().err == "Playing: 40 games, 10 a second\n"


@pytest.mark.parametrize("live", [False, True])
def test_a_label_stays_text(live, terminal, capsys):
    terminal()
    label = "[red]{task}[/bold] :smile:"
    stage = Stage(100, label, live)
    stage.play(10, seconds=4)
    stage.progress.end()
    assert label in capsys.readouterr().err
