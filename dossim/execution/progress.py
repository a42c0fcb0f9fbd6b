"""Telling the user how long a study will take.

Progress goes to stderr: a bar in a terminal, a line rewritten in a notebook, and lines in a log. A
study that has an uncompiled strategy is played on one thread, with a warning if that will be slow.
"""

import logging
import math
import sys
from collections.abc import Sequence
from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from simulator.running.pools import CallingThread, Threads
from simulator.running.progress import Progress
from simulator.running.runner import Runner
from simulator.running.tables import Player, TableSetup
from strategies.builtin.catalogue import HEURISTICS
from strategies.python.strategy import PythonStrategy

FIRST_BAR_SECONDS, BAR_SECONDS = 0.3, 0.1  # A stage that ends before the first shows nothing.
FIRST_LINE_SECONDS, LINE_SECONDS = 2, 10

SAMPLE_SECONDS = 3  # Of play, from which the rate is judged.
LONG_SECONDS = 120  # A shorter wait needs no warning.


def status_of(progress: Progress) -> str:
    """Give the games or rounds done and, once any have been played, the rate and the time left."""
    of_total = f" of {progress.total:,}" if progress.total else ""
    parts = [f"{progress.done:,}{of_total} {progress.unit}"]
    if rate := progress.played / progress.seconds:
        parts.append(f"{rate:,.0f} a second")
        if progress.total:
            seconds = math.ceil(max(0, progress.total - progress.done) / rate)
            parts.append(f"{timedelta(seconds=seconds)} left")
    return ", ".join(parts)


class ProgressDisplay:
    """Shows each stage as a bar if `live` and the screen can redraw one, and otherwise as lines."""

    def __init__(self, live: bool) -> None:
        # rich's bar needs ipywidgets in a notebook, but any notebook can rewrite a line.
        self.in_notebook = "ipykernel" in sys.modules
        self.live = live and (sys.stderr.isatty() or self.in_notebook)
        self.line = ""  # The one that a notebook is showing.
        self.bar: Live | None = None
        self.first_shown = FIRST_BAR_SECONDS if self.live else FIRST_LINE_SECONDS
        self.next_shown = self.first_shown

    def __call__(self, progress: Progress) -> None:
        if progress.is_over:
            self.clear()
        elif progress.seconds >= self.next_shown:
            self.next_shown = progress.seconds + (BAR_SECONDS if self.live else LINE_SECONDS)
            line = f"{progress.stage}: {status_of(progress)}"
            if not self.live:
                print(line, file=sys.stderr, flush=True)
            elif self.in_notebook:
                self.rewrite_line(line)
            else:
                self.draw_bar(progress)

    def rewrite_line(self, line: str, end: str = "") -> None:
        print(f"\r{line.ljust(len(self.line))}", end=end, file=sys.stderr, flush=True)
        self.line = line

    def draw_bar(self, progress: Progress) -> None:
        if not self.bar:
            console = Console(stderr=True, force_jupyter=False)
            self.bar = Live(
                console=console, auto_refresh=False, transient=True, redirect_stdout=False
            )
            self.bar.start()
            console.show_cursor()  # It would stay hidden if the process had to be ended.
        row = Table.grid(Column(no_wrap=True), Column(), Column(no_wrap=True), padding=(0, 1))
        bar = ProgressBar(progress.total or None, progress.done)
        row.add_row(Text(progress.stage), bar, status_of(progress))
        self.bar.update(row, refresh=True)

    def clear(self) -> None:
        """Take away what is shown, ready for the next stage."""
        if self.line:
            self.rewrite_line("", end="\r")
        if self.bar:
            self.bar.stop()
        self.bar, self.next_shown = None, self.first_shown


def allow_for_plain_python(runner: Runner, tables: Sequence[TableSetup]) -> None:
    """Ready a runner for these tables, if any of their strategies runs uncompiled."""
    players = {player.identity: player for table in tables for player in table.players}
    if not any(map(runs_in_python, players.values())):
        return
    runner.callbacks.append(Forecast(runner.study.arguments.get("games")))
    if isinstance(runner.pool, Threads):  # They would only take turns, and slow each other down.
        runner.pool = CallingThread(1)
        runner.study.timing["workers"] = 1


def runs_in_python(player: Player) -> bool:
    strategy = player.strategy
    if not isinstance(strategy, PythonStrategy) or strategy.fingerprint in HEURISTICS:
        return False
    return strategy.policy_for(player.parameters) is None


class Forecast:
    """A progress callback that warns once in any stage that is going to take long."""

    def __init__(self, games: int | None) -> None:
        """`games` is the study's --games, if it has one."""
        self.games = games
        self.sample_start, self.has_warned = Progress(""), False

    def __call__(self, progress: Progress) -> None:
        played = progress.played - self.sample_start.played
        seconds = progress.seconds - self.sample_start.seconds
        if progress.is_over:
            self.sample_start, self.has_warned = Progress(""), False
        elif played and seconds >= SAMPLE_SECONDS and not self.has_warned:
            if warning := self.warning(progress, played / seconds):
                logging.getLogger("dossim").warning(warning)
            # Sampling goes on, since the slow tables may come last.
            self.sample_start, self.has_warned = progress, bool(warning)

    def warning(self, progress: Progress, rate: float) -> str:
        speed = f"Warning: Plain Python is playing about {rounded(rate):,g} games a second"
        if not (progress.total and self.games):
            return f"{speed}, so this may take long. {advice(60 * rate)}"
        seconds = (progress.total - progress.done) / rate
        if seconds < LONG_SECONDS:
            return ""
        fewer = self.games * 60 * rate / progress.total
        return f"{speed}, so this will take about {duration(seconds)}. {advice(fewer)}"


def advice(games: float) -> str:
    fewer = max(1, int(rounded(games)))
    return (
        f"For a rougher answer in a minute or so, press Ctrl-C and ask for --games {fewer} "
        f"(games={fewer} in Python or a batch file)."
    )


def rounded(number: float) -> float:
    """Keep one figure, which is as much as a few seconds' sample can tell."""
    return float(f"{number:.1g}")


def duration(seconds: float) -> str:
    return f"{seconds / 60:.0f} minutes" if seconds < 7_200 else f"{seconds / 3_600:,.0f} hours"
