"""Planning `run`: one table, and its most notable games to replay."""

from dossim.running.plans.planning import Plan, StudyContext, read_pace
from dossim.running.plans.stopping import StoppingRule
from dossim.studies.run.command import DEFAULT_GAMES
from reports.studies.run.saved import (
    BIGGEST_COMEBACK,
    LONGEST_GAME,
    TYPICAL_GAME,
    OnlyTable,
    RunArguments,
)
from simulator.results.tallies import Tally
from simulator.running.replays import kept_replay
from simulator.running.runner import Runner


def plan(
    context: StudyContext,
    *,
    players: object,
    games: object,
    precision: object,
    pace: object,
    round_pace: object,
    card_pace: object,
) -> Plan:
    """Check the options of `run`, and say what to play."""
    specs = context.default_seats(players)
    table, stopping = context.table(specs), StoppingRule.read(games, precision, DEFAULT_GAMES)
    arguments = RunArguments(
        players=specs,
        games=stopping.games,
        precision=stopping.precision,
        pace=read_pace("pace", pace),
        round_pace=read_pace("round_pace", round_pace),
        card_pace=read_pace("card_pace", card_pace),
    )

    def play(runner: Runner) -> None:
        (tally,) = stopping.play(runner, [(OnlyTable(), table)])
        notable = notable_games(tally).items()
        runner.study.replays = [
            kept_replay(runner.trained(table), game, role) for role, game in notable
        ]

    return Plan(arguments, play, [table])


def notable_games(tally: Tally) -> dict[str, int]:
    """Return the numbers of a typical game, the longest, and any biggest comeback."""
    extremes = {name: tally.extreme(name) for name in (LONGEST_GAME, BIGGEST_COMEBACK)}
    games = {name: extreme[1] for name, extreme in extremes.items() if extreme}
    return {TYPICAL_GAME: tally.typical_game()} | games
