"""Planning `design`: a search of some settings for the fewest changes that meet some targets."""

from random import Random

from dossim import limits
from dossim.running.plans.planning import Plan, StudyContext, read_pace
from dossim.running.plans.stopping import StoppingRule
from dossim.studies.axes import PLAYER_KEY, as_typed, assignments, axis_text
from dossim.studies.design.command import DEFAULT_GAMES
from dossim.studies.design.gauge import CandidateTables, PlayingGauge
from dossim.studies.design.search import screening_levels, search
from dossim.studies.design.space import Space
from dossim.studies.design.standings import BEST_FEW, Standings
from dossim.studies.variations import Variations
from reports.measurement.targets import Target, wants_skill
from reports.studies.design.saved import RULE_FILE, DesignArguments, DesignNotes, notes_of
from simulator.config.values import read_value, settings_text
from simulator.digests import derived_seed
from simulator.errors import InputError, located
from simulator.running.runner import Runner

GAMES_FOR_ONE_POINT = 9_604  # These put a win rate near a half within ±1 percentage point.


def plan(
    context: StudyContext,
    *,
    settings: object,
    want: object,
    play: object,
    table_size: object,
    skilled: object,
    candidates: object,
    games: object,
    precision: object,
    pace: object,
    round_pace: object,
    card_pace: object,
) -> Plan:
    """Check the options of `design`, and say what to play."""
    varied = Variations.read(context, settings, play, table_size)
    stopping = StoppingRule.read(games, precision, DEFAULT_GAMES, judges_rules=True)
    wanted = assignments(want)
    if not (targets := varied.targets(wanted, [varied.size, *varied.table_sizes])):
        raise InputError(
            "A design needs a target. Add one such as --want minutes=14..16 "
            '(want="minutes=14..16" in Python or a batch file).'
        )
    arguments = DesignArguments(
        settings=[axis_text(key, values) for key, values in varied.axes.items()],
        want=wanted,
        play=varied.specs,
        table_size=varied.size,
        skilled=skilled_player(context, skilled, targets),
        candidates=read_value("candidates", limits.CANDIDATES, candidates),
        games=stopping.games,
        precision=stopping.precision,
        pace=read_pace("pace", pace),
        round_pace=read_pace("round_pace", round_pace),
        card_pace=read_pace("card_pace", card_pace),
    )
    # Skill has to mean one thing for all candidates, and players who differ have no skill table.
    players_vary = any(map(PLAYER_KEY.fullmatch, varied.axes))
    spec = None if players_vary else arguments.skilled
    tables = CandidateTables(varied, targets, context.roster.player(spec) if spec else None)
    space = Space.of(varied, arguments.pace)
    check_playable(varied, space, arguments.candidates)

    def play_search(runner: Runner) -> None:
        gauge = PlayingGauge(tables, stopping, runner)
        standings = Standings(space, targets, gauge, screening_levels(games_for(stopping)))
        random = Random(derived_seed(context.seed, "breeding"))
        notes_of(runner.study)["outcome"] = search(standings, arguments.candidates, random)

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
    return Plan(arguments, play_search, setups, notes, own_files=rule_files, typed_as=typed)


def skilled_player(context: StudyContext, given: object, targets: list[Target]) -> str | None:
    """Name the player by whom skill is measured, or nobody if it is not asked for."""
    if given is None and not wants_skill(targets):
        return None
    return context.checked_spec("learner" if given is None else given)


def games_for(stopping: StoppingRule) -> int:
    """Return about as many games as a finalist will play."""
    return stopping.games or round(GAMES_FOR_ONE_POINT / (stopping.precision or 1) ** 2)


def check_playable(varied: Variations, space: Space, most: int) -> None:
    """Refuse a space if none of its simplest candidates can be played, giving the first reason."""
    refusals = []
    for point in space.simplest(most) or [space.nearest]:
        changes = space.changes(point)
        try:
            with located(settings_text(changes)):
                varied.table(changes)
            return
        except InputError as error:
            refusals.append(error)
    raise refusals[0]
