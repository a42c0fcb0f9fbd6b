from typing import Any

from dossim.limits import MAX_ENTRANTS
from dossim.running.execution import study
from dossim.running.planning import Plan, StoppingRule, StudyContext
from dossim.studies.seating import round_robin
from simulator.config.values import read_value
from simulator.errors import InputError
from simulator.rules.options import TABLE_SIZE
from simulator.running.runner import Runner
from strategies.builtin.catalogue import HEURISTICS


@study
def tournament(
    setting: StudyContext,
    players: Any = tuple(HEURISTICS),
    *,
    table_size: int = 2,
    games: int | str | None = None,
    precision: float | None = None,
) -> Plan:
    """Which strategy is best? A round robin for two players, and balanced tables for more."""
    specs = setting.roster.specs_of(players)
    if not 2 <= len(specs) <= MAX_ENTRANTS:
        raise InputError(f"A tournament takes 2 to {MAX_ENTRANTS} strategies, not {len(specs)}.")
    entrants, size = setting.roster.players(specs), read_value("players", TABLE_SIZE, table_size)
    tables = round_robin(entrants, size, setting.rules, setting.seed, {"role": "matchup"})
    amount = StoppingRule.read(games, precision, 20_000 if len(tables) <= 50 else 10_000)

    def play(runner: Runner) -> None:
        amount.play(runner, tables)

    arguments = {"players": specs, "table_size": size} | amount.arguments()
    notes = {"entrants": [entrant.name for entrant in entrants]}
    return Plan(arguments, play, [table for _, table in tables], notes=notes)
