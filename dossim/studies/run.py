from typing import Any

from dossim.execution import study
from dossim.limits import DEFAULT_TABLE
from dossim.planning import Amount, Plan, Setting, read_pace
from reports.metrics import PACE, ROUND_PACE
from simulator.replays import kept_replay
from simulator.runner import Runner
from simulator.tallies import RECORDS


@study
def run(
    setting: Setting,
    players: Any = DEFAULT_TABLE,
    *,
    games: int | str | None = None,
    precision: float | None = None,
    pace: float = PACE,
    round_pace: float = ROUND_PACE,
) -> Plan:
    """Who wins at this table, and how do the games go? Plays a million games unless told."""
    specs = setting.roster.specs_of(players)
    table, amount = setting.table(specs), Amount.read(games, precision, 1_000_000)

    def play(runner: Runner) -> None:
        (tally,) = amount.play(runner, [({"role": "main"}, table)])
        notable = {"typical": tally.typical_game()}
        notable |= {name: record[1] for name in RECORDS if (record := tally.record(name))}
        runner.record.replays = [kept_replay(table, game, role) for role, game in notable.items()]

    arguments = {"players": specs} | amount.arguments() | read_pace(pace, round_pace)
    return Plan(arguments, play, [table])
