"""Playing a study that has an uncompiled strategy: on one thread, with a word on how long."""

import logging
from collections.abc import Sequence

from simulator.running.pools import CallingThread, Threads
from simulator.running.progress import Progress
from simulator.running.runner import Runner
from simulator.running.tables import Player, TableSetup
from strategies.builtin.catalogue import HEURISTICS
from strategies.python.strategy import PythonStrategy

SAMPLE_SECONDS = 3  # Of play, from which the rate is judged.
LONG_SECONDS = 120  # A shorter wait needs no warning.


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
