"""Progress on stderr: a bar in a terminal, a line rewritten in a notebook, and lines in a log."""

import sys
from collections.abc import Callable
from datetime import timedelta
from time import monotonic

import rich.progress
from rich.console import Console
from rich.progress import BarColumn, ProgressColumn, Task, TextColumn
from rich.table import Column
from rich.text import Text

from simulator.running.runner import Progress

FIRST_BAR_SECONDS, BAR_SECONDS = 0.3, 0.1  # A stage that ends before the first shows nothing.
FIRST_LINE_SECONDS, LINE_SECONDS = 2, 10
RATE_SECONDS = 300  # Tables play at very different speeds, so the rate is averaged over long.


class StatusColumn(ProgressColumn):
    """The games or rounds played, with the rate and the time left once rich can estimate them."""

    def render(self, task: Task) -> Text:
        of_total = f" of {task.total:,}" if task.total else ""
        parts = [f"{task.completed:,}{of_total} {task.fields['unit']}"]
        if task.speed:
            parts.append(f"{task.speed:,.0f} a second")
            if task.time_remaining is not None:
                parts.append(f"{timedelta(seconds=task.time_remaining)} left")
        return Text(", ".join(parts))


class ShownProgress(Progress):
    """Shows each stage as a bar if `live` and the screen can redraw one, and otherwise as lines."""

    def __init__(self, live: bool, clock: Callable[[], float] = monotonic) -> None:
        # rich's bar needs ipywidgets in a notebook, but any notebook can rewrite a line.
        self.in_notebook = "ipykernel" in sys.modules
        self.live = live and (sys.stderr.isatty() or self.in_notebook)
        self.line = ""  # The one that a notebook is showing.
        self.clock = clock

    def begin(self, label: str, total: int | None, unit: str = "games") -> None:
        self.bar = rich.progress.Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=None),
            StatusColumn(Column(no_wrap=True)),
            console=Console(stderr=True, force_jupyter=False),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            speed_estimate_period=RATE_SECONDS,
            get_time=self.clock,
            disable=True,  # until there is something worth showing
        )
        self.bar.add_task(label, total=total or None, unit=unit)
        self.task = self.bar.tasks[0]
        self.bar.advance(self.task.id, 0)  # rich measures the rate from its first sample.
        self.next_shown = self.clock() + (FIRST_BAR_SECONDS if self.live else FIRST_LINE_SECONDS)

    def advance(self, games: int, played_now: bool = True) -> None:
        if not played_now:  # Games from a checkpoint count as done, but not towards the rate.
            self.bar.reset(self.task.id, completed=int(self.task.completed) + games)
        self.bar.advance(self.task.id, games if played_now else 0)
        if self.clock() >= self.next_shown:
            self.next_shown = self.clock() + (BAR_SECONDS if self.live else LINE_SECONDS)
            self.show()

    def show(self) -> None:
        line = f"{self.task.description}: {StatusColumn().render(self.task).plain}"
        if not self.live:
            print(line, file=sys.stderr, flush=True)
        elif self.in_notebook:
            self.rewrite_line(line)
        else:
            self.bar.disable = False
            self.bar.start()
            self.bar.refresh()

    def rewrite_line(self, line: str, end: str = "") -> None:
        print(f"\r{line.ljust(len(self.line))}", end=end, file=sys.stderr, flush=True)
        self.line = line

    def end(self) -> None:
        if self.line:
            self.rewrite_line("", end="\r")
        if self.bar.live.is_started:
            self.bar.stop()
