"""Planning `sweep`: a table for each cell, which is one combination of the settings' values."""

from itertools import product
from math import prod

from dossim.limits import MAX_CELLS_LEARNT
from dossim.running.planning import Plan, StudyContext, read_pace
from dossim.running.stopping import StoppingRule, TaggedTable
from dossim.studies.seating import SKILLED, read_size, repeated_to, skill_table
from dossim.studies.sweep.axes import PLAYER_KEY, assignments, read_axes
from dossim.studies.sweep.command import DEFAULT_GAMES
from dossim.studies.sweep.targets import read_target
from reports.studies.sweep.saved import (
    Axis,
    CellSkillTable,
    CellTable,
    SettingValue,
    SweepArguments,
    SweepNotes,
    Target,
)
from simulator.config.values import read_value, settings_text, written
from simulator.errors import InputError, located
from simulator.rules.options import TABLE_SIZE, Rules, is_rule
from simulator.running.runner import Runner
from simulator.running.tables import TableSetup
from strategies.specs import with_settings


def plan(
    context: StudyContext,
    *,
    settings: object,
    play: object,
    table_size: object,
    want: object,
    skilled: object,
    games: object,
    precision: object,
    pace: object,
    round_pace: object,
) -> Plan:
    """Check the options of `sweep`, and say what to play."""
    specs = context.roster.specs_of(play) or ["casual"]
    default_size = len(specs) if len(specs) > 1 else 4
    size = read_size(table_size, default_size, [context.rules])
    axes = read_axes(context, assignments(settings), repeated_to(specs, max(size, len(specs))))
    if "team_size" in axes and "players" not in axes:
        teams = [Rules(team_size=each) for each in axes["team_size"]]
        size = read_size(table_size, default_size, teams)
    stopping = StoppingRule.read(games, precision, DEFAULT_GAMES)
    targets = [read_target(each) for each in assignments(want)]
    skilled = usual_skilled(axes, targets) if skilled is None else skilled
    arguments = SweepArguments(
        settings=[f"{key}={','.join(map(written, values))}" for key, values in axes.items()],
        play=specs,
        table_size=size,
        want=assignments(want),
        skilled=None if skilled is None else context.checked_spec(skilled),
        games=stopping.games,
        precision=stopping.precision,
        pace=read_pace("pace", pace),
        round_pace=read_pace("round_pace", round_pace),
    )
    tables = cell_tables(context, axes, specs, size, arguments.skilled or SKILLED)
    notes = SweepNotes(
        axes=[Axis(key=key, values=values) for key, values in axes.items()],
        want=targets,
    )

    def play_cells(runner: Runner) -> None:
        stopping.play(runner, tables)

    return Plan(arguments, play_cells, [table for _, table in tables], notes)


def usual_skilled(axes: dict[str, list[SettingValue]], targets: list[Target]) -> str | None:
    """Choose the learner, unless training one for every cell would take long and is not needed."""
    wants_skill = any(target["metric"] == "skill" for target in targets)
    return "learner" if wants_skill or prod(map(len, axes.values())) <= MAX_CELLS_LEARNT else None


def cell_tables(
    context: StudyContext,
    axes: dict[str, list[SettingValue]],
    specs: list[str],
    size: int,
    skilled: str,
) -> list[TaggedTable]:
    """List each cell's table, followed by a table for skill if it needs one."""
    tables: list[TaggedTable] = []
    for cell, values in enumerate(product(*axes.values())):
        settings = dict(zip(axes, values, strict=True))
        with located(settings_text(settings)):
            table = table_for(context, settings, specs, size)
        tables.append((CellTable(cell, settings), table))
        if beside := skill_table(context, table, skilled):
            tables.append((CellSkillTable(cell, settings), beside))
    return tables


def table_for(
    context: StudyContext, settings: dict[str, SettingValue], specs: list[str], size: int
) -> TableSetup:
    """Apply one cell's settings to the table's size, its players and its rules."""
    seated = repeated_to(specs, read_value("players", TABLE_SIZE, settings.get("players", size)))
    if len(seated) < len(specs):
        raise InputError(
            f"--play names {len(specs)} players, too many for a table of {len(seated)}."
        )
    for key, value in settings.items():
        if found := PLAYER_KEY.fullmatch(key):
            place = int(found[1]) - 1
            if place >= len(seated):
                raise InputError(f"A table of {len(seated)} has no player {found[1]}.")
            seated[place] = with_settings(seated[place], {found[2]: value})
    changes = {key: value for key, value in settings.items() if is_rule(key)}
    return context.table(seated, context.rules.replace(name=None, **changes))
