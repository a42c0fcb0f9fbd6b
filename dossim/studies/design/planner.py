"""Planning `design`: a search of some settings for the fewest changes that meet some targets."""

from collections.abc import Sequence
from random import Random

from dossim.execution.planning import Arguments, StudyContext, StudyPlan
from dossim.execution.stopping import StoppingRule
from dossim.limits import DEFAULT_GAMES
from dossim.studies.axes import (
    PLAYER_KEY,
    Variations,
    as_typed,
    assignments,
    axis_text,
    with_each_team_size,
)
from dossim.studies.design.evaluator import CandidateTables, PlayingEvaluator
from dossim.studies.design.population import BEST_FEW, Population
from dossim.studies.design.search import screening_levels, search
from dossim.studies.design.space import Space
from dossim.studies.seating import edition_sizes
from dossim.studies.targets import targets_for
from reports.measurement.targets import Target, wants_skill
from reports.studies.design.saved import RULE_FILE, DesignNotes, at_each_size, notes_of
from simulator.config.values import settings_text
from simulator.digests import derived_seed
from simulator.errors import InputError, located
from simulator.running.runner import Runner

GAMES_FOR_ONE_POINT = 9_604  # These put a win rate near a half within ±1 percentage point.


def plan(context: StudyContext, given: Arguments) -> StudyPlan:
    """Check the options of `design`, and say what to play."""
    varied = Variations.read(context, given.replace(table_size=min(given.table_size or [0])))
    sizes = sizes_to_meet(varied, given.table_size)
    # Read again, since a player's setting needs a seat at the smallest table.
    varied = Variations.read(context, given.replace(table_size=sizes[0]))
    stopping = StoppingRule.read(given, DEFAULT_GAMES, judges_rules=True)
    wanted = assignments(given.want)
    if not (targets := targets_for(varied, wanted, [*sizes, *varied.table_sizes])):
        raise InputError(
            "A design needs a target. Add one such as --want minutes=14..16 "
            '(want="minutes=14..16" in Python or a batch file).'
        )
    if sizes[1:]:
        targets = [target | {"players": size} for size in sizes for target in targets]
    arguments = given.replace(
        settings=[axis_text(key, values) for key, values in varied.axes.items()],
        want=wanted,
        play=varied.specs,
        table_size=sizes if sizes[1:] else sizes[0],
        skilled=skilled_player(context, given.skilled, targets),
        **stopping.arguments,
    )
    # Skill has to mean one thing for all candidates, and players who differ have no skill table.
    players_vary = any(map(PLAYER_KEY.fullmatch, varied.axes))
    spec = None if players_vary else arguments.skilled
    tables = CandidateTables(varied, targets, context.roster.player(spec) if spec else None)
    space = Space.of(varied, arguments.pace)
    check_playable(varied, targets, space, arguments.candidates)

    def play_search(runner: Runner) -> None:
        evaluator = PlayingEvaluator(tables, stopping, runner)
        population = Population(space, targets, evaluator, screening_levels(games_for(stopping)))
        random = Random(derived_seed(context.seed, "breeding"))  # Another word would move results.
        notes_of(runner.study)["outcome"] = search(population, arguments.candidates, random)

    notes = DesignNotes(
        axes=varied.saved_axes,
        baseline={each.key: each.baseline for each in space.dimensions},
        follows={each.key: each.follows for each in space.dimensions if each.follows},
        want=targets,
        approximated=tables.approximated,
        trials=[],
    )
    setups = [table for _, table in [*tables.to_confirm({}), *tables.to_screen({})]]
    rule_files = [RULE_FILE.format(place) for place in range(1, BEST_FEW + 1)]
    typed = {"settings": [*map(as_typed, arguments.settings)]}
    return StudyPlan(arguments, play_search, setups, notes, own_files=rule_files, typed_as=typed)


def sizes_to_meet(varied: Variations, given: Sequence[int] | None) -> list[int]:
    """Choose the table sizes at which targets must be met: those given, or else the edition's."""
    if "players" in varied.axes and given and given[1:]:
        raise InputError(
            "--players asks for rules that suit several table sizes, and players=... for the one "
            "size that suits. Keep one of them."
        )
    if given or varied.specs[1:] or "players" in varied.axes:
        return list(given or [varied.size])
    sizes = edition_sizes(with_each_team_size(varied.context.rules, varied.axes))
    return sizes or [varied.size]


def skilled_player(context: StudyContext, given: object, targets: list[Target]) -> str | None:
    """Name the player by whom skill is measured, or nobody if it is not asked for."""
    if given is None and not wants_skill(targets):
        return None
    return context.checked_spec("learner" if given is None else given)


def games_for(stopping: StoppingRule) -> int:
    """Return about as many games as a finalist will play."""
    return stopping.games or round(GAMES_FOR_ONE_POINT / (stopping.precision or 1) ** 2)


def check_playable(varied: Variations, targets: list[Target], space: Space, most: int) -> None:
    """Refuse a space if none of its simplest candidates can be played, giving the first reason."""
    refusals = []
    for point in space.simplest(most) or [space.nearest]:
        changes = space.changes(point)
        try:
            with located(settings_text(changes)):
                for settings in at_each_size(changes, targets):
                    varied.table(settings)
            return
        except InputError as error:
            refusals.append(error)
    raise refusals[0]
