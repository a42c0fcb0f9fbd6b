"""Planning `tournament`: a table for each matchup."""

from dossim.execution.planning import Arguments, StudyContext, StudyPlan
from dossim.execution.stopping import StoppingRule
from dossim.limits import DEFAULT_GAMES, MANY_TABLES, MAX_ENTRANTS
from dossim.studies.seating import round_robin, usual_size
from reports.studies.tournament.saved import MatchupTable, TournamentNotes
from simulator.errors import InputError
from simulator.running.runner import Runner
from strategies.builtin.fixed import HEURISTICS


def plan(context: StudyContext, given: Arguments) -> StudyPlan:
    """Check the options of `tournament`, and say what to play."""
    specs = list(HEURISTICS) if given.players is None else context.roster.specs_of(given.players)
    if not 2 <= len(specs) <= MAX_ENTRANTS:
        raise InputError(f"A tournament takes 2 to {MAX_ENTRANTS} strategies, not {len(specs)}.")
    entrants = context.roster.players(specs)
    size = given.table_size or usual_size(2, [context.rules])
    matchups = round_robin(entrants, size, context.rules, context.seed)
    tables = [(MatchupTable(seated), table) for seated, table in matchups]
    default_games = DEFAULT_GAMES if len(tables) <= MANY_TABLES else DEFAULT_GAMES // 2
    stopping = StoppingRule.read(given, default_games)
    arguments = given.replace(players=specs, table_size=size, **stopping.arguments)

    def play(runner: Runner) -> None:
        stopping.play(runner, tables)

    notes = TournamentNotes(entrants=[entrant.name for entrant in entrants])
    return StudyPlan(arguments, play, [table for _, table in tables], notes)
