from typing import Any

from dossim.limits import DEFAULT_TABLE
from dossim.running.execution import study
from dossim.running.planning import Plan, StoppingRule, StudyContext, read_pace
from reports.metrics import PACE, ROUND_PACE
from simulator.results.tallies import RECORDS
from simulator.running.replays import kept_replay
from simulator.running.runner import Runner


@study
def run(
    setting: StudyContext,
    players: Any = DEFAULT_TABLE,
    *,
    games: int | str | None = None,
    precision: float | None = None,
    pace: float = PACE,
    round_pace: float = ROUND_PACE,
) -> Plan:
    """Who wins at this table, and how do the games go? Plays a million games unless told."""
    specs = setting.roster.specs_of(players)
    table, amount = setting.table(specs), StoppingRule.read(games, precision, 1_000_000)

    def play(runner: Runner) -> None:
        (tally,) = amount.play(runner, [({"role": "main"}, table)])
        notable = {"typical": tally.typical_game()}
        notable |= {name: record[1] for name in RECORDS if (record := tally.extreme(name))}
        runner.record.replays = [kept_replay(table, game, role) for role, game in notable.items()]

    arguments = {"players": specs} | amount.arguments() | read_pace(pace, round_pace)
    return Plan(arguments, play, [table])
