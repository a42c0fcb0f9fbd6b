"""Planning `handicap`: a search over head starts and hand sizes, confirmed on fresh deals."""

from functools import partial

from dossim.execution.planning import Arguments, StudyContext, StudyPlan
from dossim.execution.stopping import StoppingRule
from dossim.limits import HANDICAP_GAMES
from dossim.studies.handicap.group import GroupSearch
from dossim.studies.handicap.pair import PairSearch
from reports.studies.handicap.group.evenness import is_even, is_shown_uneven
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

    return StudyPlan(
        arguments, partial(search_until_clear, context, table, stopping, arguments), [table]
    )


def search_until_clear(
    context: StudyContext,
    table: TableSetup,
    stopping: StoppingRule,
    arguments: Arguments,
    runner: Runner,
) -> None:
    """Search, and if luck may be all that leaves the game uneven, search again with more games.

    Only the last search is kept. The earlier ones are noted, so a resumed study skips them.
    """
    notes = notes_of(runner.study)
    while True:
        retries = notes.get("retries", [])
        rule = StoppingRule(retries[-1], None) if retries else stopping
        search = (
            GroupSearch(context, table, rule, runner, arguments.by)
            if arguments.players
            else PairSearch(table, rule, runner, arguments.by)
        )
        searched, fresh = search.run(derived_seed(table.seed, "confirm", *retries))
        games = rule.games or searched.games
        is_clear = is_even(fresh) or is_shown_uneven(searched) or not fresh["player.wins"].any()
        if is_clear or games >= HANDICAP_GAMES or len(retries) == MOST_RETRIES:
            return
        del runner.study.tables[1:]  # All but the unaided one.
        notes.pop("handicap", None)
        notes.pop("handicaps", None)
        notes["retries"] = [*retries, min(GROWTH * games, HANDICAP_GAMES)]


def check_teams_fit(teams: int, team_size: int) -> None:
    if team_size > 1 and teams * team_size > MAX_PLAYERS:
        raise InputError(
            f"In handicap each player stands for a whole team, and {teams} teams of {team_size} "
            f"need more than the {MAX_PLAYERS} seats of a table. Name one player for each team, "
            f"and at most {MAX_PLAYERS // team_size}."
        )
