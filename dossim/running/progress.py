"""Progress on stderr: a bar in a terminal, and an occasional line in a log."""

import sys
from datetime import timedelta
from time import monotonic
from typing import Any

from simulator.running.runner import Progress

QUIET_SECONDS = 0.3  # What ends sooner needs no bar.
LINE_SECONDS = 10


class ShownProgress(Progress):
    def __init__(self, live: bool) -> None:
        self.live = live and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self.bar: Any = None

    def begin(self, label: str, total: int | None) -> None:
        self.label, self.total = label, total
        self.done = self.played = 0
        self.began = monotonic()
        self.next_shown = self.began + (QUIET_SECONDS if self.live else LINE_SECONDS / 5)

    def advance(self, games: int, played_now: bool = True) -> None:
        self.done += games
        self.played += games * played_now
        if monotonic() < self.next_shown:
            return
        self.next_shown = monotonic() + (0.1 if self.live else LINE_SECONDS)
        if self.live:
            self.show_bar()
        else:
            print(f"{self.label}: {self.status()}", file=sys.stderr, flush=True)

    def status(self) -> str:
        rate = self.played / (monotonic() - self.began)
        of_total = f" of {self.total:,}" if self.total else ""
        status = f"{self.done:,}{of_total} games, {rate:,.0f} a second"
        if not self.total or not rate:
            return status
        return f"{status}, {timedelta(seconds=round(max(self.total - self.done, 0) / rate))} left"

    def show_bar(self) -> None:
        from rich import progress
        from rich.console import Console

        if not self.bar:
            label, status = (
                progress.TextColumn(text, markup=False)
                for text in ("{task.description}", "{task.fields[status]}")
            )
            self.bar = progress.Progress(
                label,
                progress.BarColumn(bar_width=None),
                status,
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
            )
            self.task = self.bar.add_task(self.label, total=self.total, status="")
            self.bar.start()
        self.bar.update(self.task, completed=self.done, status=self.status(), refresh=True)

    def end(self) -> None:
        if self.bar:
            self.bar.stop()
        self.bar = None
