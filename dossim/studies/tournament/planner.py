"""Planning `tournament`: a table for each matchup."""

from dossim.limits import MAX_ENTRANTS
from dossim.running.plans.planning import Plan, StudyContext
from dossim.running.plans.stopping import StoppingRule
from dossim.studies.seating import read_size, round_robin
from dossim.studies.tournament.command import DEFAULT_GAMES, MANY_TABLES
from reports.studies.tournament.saved import MatchupTable, TournamentArguments, TournamentNotes
from simulator.errors import InputError
from simulator.running.runner import Runner
from strategies.builtin.fixed import HEURISTICS


def plan(
    context: StudyContext, *, players: object, table_size: object, games: object, precision: object
) -> Plan:
    """Check the options of `tournament`, and say what to play."""
    specs = list(HEURISTICS) if players is None else context.roster.specs_of(players)
    if not 2 <= len(specs) <= MAX_ENTRANTS:
        raise InputError(f"A tournament takes 2 to {MAX_ENTRANTS} strategies, not {len(specs)}.")
    entrants, size = context.roster.players(specs), read_size(table_size, 2, [context.rules])
    matchups = round_robin(entrants, size, context.rules, context.seed)
    tables = [(MatchupTable(seated), table) for seated, table in matchups]
    default_games = DEFAULT_GAMES if len(tables) <= MANY_TABLES else DEFAULT_GAMES // 2
    stopping = StoppingRule.read(games, precision, default_games)
    arguments = TournamentArguments(
        players=specs, table_size=size, games=stopping.games, precision=stopping.precision
    )

    def play(runner: Runner) -> None:
        stopping.play(runner, tables)

    notes = TournamentNotes(entrants=[entrant.name for entrant in entrants])
    return Plan(arguments, play, [table for _, table in tables], notes)
