"""Planning `handicap`: a search over head starts and hand sizes, confirmed on fresh deals."""

from dossim.running.plans.planning import Plan, StudyContext
from dossim.running.plans.stopping import StoppingRule
from dossim.studies.handicap.command import DEFAULT_GAMES
from dossim.studies.handicap.group import GroupSearch
from dossim.studies.handicap.pair import PairSearch
from reports.studies.handicap.saved import HandicapArguments
from simulator.config.values import Choice, read_value
from simulator.errors import InputError
from simulator.rules.options import MAX_PLAYERS
from simulator.running.runner import Runner

BY = Choice(("either", "head-start", "cards"))


def plan(
    context: StudyContext,
    *,
    weak: object,
    strong: object,
    players: object,
    by: object,
    games: object,
    precision: object,
) -> Plan:
    """Check the options of `handicap`, and say what to play."""
    specs = [*map(context.roster.spec_of, (weak, strong)), *context.roster.specs_of(players)]
    check_teams_fit(len(specs), context.rules.team_size)
    table = context.table(spec for spec in specs for _ in range(context.rules.team_size))
    stopping = StoppingRule.read(games, precision, DEFAULT_GAMES)
    arguments = HandicapArguments(
        weak=specs[0],
        strong=specs[1],
        players=specs[2:],
        by=read_value("by", BY, by),
        games=stopping.games,
        precision=stopping.precision,
    )
    if arguments.by == "head-start" and context.rules.single_round:
        raise InputError(
            "Points do not count in a single round, so a head start cannot help. Use --by cards."
        )

    def play(runner: Runner) -> None:
        if arguments.players:
            GroupSearch(context, table, stopping, runner, arguments.by).run()
        else:
            PairSearch(table, stopping, runner, arguments.by).run()

    return Plan(arguments, play, [table])


def check_teams_fit(teams: int, team_size: int) -> None:
    if team_size > 1 and teams * team_size > MAX_PLAYERS:
        raise InputError(
            f"In handicap each player stands for a whole team, and {teams} teams of {team_size} "
            f"need more than the {MAX_PLAYERS} seats of a table. Name one player for each team, "
            f"and at most {MAX_PLAYERS // team_size}."
        )
