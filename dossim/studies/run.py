"""Planning `run`: one table, and its most notable games to replay."""

from dossim.execution.planning import Arguments, StudyContext, StudyPlan
from dossim.execution.stopping import StoppingRule
from dossim.limits import RUN_GAMES
from reports.studies.run.saved import (
    BIGGEST_COMEBACK,
    LONGEST_GAME,
    TYPICAL_GAME,
    OnlyTable,
)
from simulator.results.tallies import Tally
from simulator.running.replays import kept_replay
from simulator.running.runner import Runner


def plan(context: StudyContext, given: Arguments) -> StudyPlan:
    """Check the options of `run`, and say what to play."""
    specs = context.default_seats(given.players)
    table, stopping = context.table(specs), StoppingRule.read(given, RUN_GAMES)

    def play(runner: Runner) -> None:
        (tally,) = stopping.play(runner, [(OnlyTable(), table)])
        notable = notable_games(tally).items()
        runner.study.replays = [
            kept_replay(runner.trained(table), game, role) for role, game in notable
        ]

    return StudyPlan(given.replace(players=specs, **stopping.arguments), play, [table])


def notable_games(tally: Tally) -> dict[str, int]:
    """Return the numbers of a typical game, the longest, and any biggest comeback."""
    extremes = {name: tally.extreme(name) for name in (LONGEST_GAME, BIGGEST_COMEBACK)}
    games = {name: extreme[1] for name, extreme in extremes.items() if extreme}
    return {TYPICAL_GAME: tally.typical_game()} | games
