"""Planning `handicap`: a search over head starts and hand sizes, confirmed on fresh deals."""

from functools import partial

from dossim.execution.planning import Arguments, StudyContext, StudyPlan
from dossim.execution.stopping import StoppingRule
from dossim.limits import HANDICAP_GAMES
from dossim.studies.handicap.search import Search
from reports.studies.handicap.saved import notes_of
from simulator.digests import derived_seed
from simulator.errors import InputError
from simulator.rules.options import MAX_PLAYERS
from simulator.running.runner import Runner
from simulator.running.tables import TableSetup

MOST_RETRIES, GROWTH = 2, 4  # Four times the games halve the luck of the deals.


def plan(context: StudyContext, given: Arguments) -> StudyPlan:
    """Check the options of `handicap`, and say what to play."""
    specs = [*map(context.roster.spec_of, (given.weak, given.strong))]
    specs += context.roster.specs_of(given.players)
    check_teams_fit(len(specs), context.rules.team_size)
    table = context.table(spec for spec in specs for _ in range(context.rules.team_size))
    stopping = StoppingRule.read(given, HANDICAP_GAMES)
    arguments = given.replace(
        weak=specs[0], strong=specs[1], players=specs[2:], **stopping.arguments
    )
    if arguments.by == "head-start" and context.rules.single_round:
        raise InputError(
            "Points do not count in a single round, so a head start cannot help. Use --by cards."
        )

    return StudyPlan(arguments, partial(search_until_clear, table, stopping, arguments.by), [table])


def search_until_clear(table: TableSetup, stopping: StoppingRule, by: str, runner: Runner) -> None:
    """Search, and if luck may be all that leaves the game uneven, search again with more games.

    Only the last search is kept. The earlier ones are noted, so a resumed study skips them.
    """
    notes = notes_of(runner.study)
    while True:
        retries = notes.get("retries", [])
        rule = StoppingRule(retries[-1], None) if retries else stopping
        fresh_seed = derived_seed(table.seed, "confirm", *retries)
        searched, fresh = Search(table, rule, runner, by).run(fresh_seed)
        games = rule.games or searched.sides.tally.games
        is_clear = fresh.is_even or searched.is_shown_uneven or not fresh.gaps[0].known
        if is_clear or games >= HANDICAP_GAMES or len(retries) == MOST_RETRIES:
            return
        del runner.study.tables[1:]  # All but the unaided one.
        notes["retries"] = [*retries, min(GROWTH * games, HANDICAP_GAMES)]


def check_teams_fit(teams: int, team_size: int) -> None:
    if team_size > 1 and teams * team_size > MAX_PLAYERS:
        raise InputError(
            f"In handicap each player stands for a whole team, and {teams} teams of {team_size} "
            f"need more than the {MAX_PLAYERS} seats of a table. Name one player for each team, "
            f"and at most {MAX_PLAYERS // team_size}."
        )
