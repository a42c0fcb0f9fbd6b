"""Progress on stderr: a bar in a terminal, a line rewritten in a notebook, and lines in a log."""

import math
import sys
from datetime import timedelta

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from simulator.running.progress import Progress

FIRST_BAR_SECONDS, BAR_SECONDS = 0.3, 0.1  # A stage that ends before the first shows nothing.
FIRST_LINE_SECONDS, LINE_SECONDS = 2, 10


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
