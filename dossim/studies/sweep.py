"""Planning `sweep`: a table for each cell, which is one combination of the settings' values."""

from itertools import product

from dossim.execution.planning import Arguments, StudyContext, StudyPlan
from dossim.execution.stopping import StoppingRule, TaggedTable
from dossim.limits import DEFAULT_GAMES, MAX_CELLS, MAX_CELLS_LEARNT
from dossim.studies.axes import LARGER_STEPS, Variations, as_typed, assignments
from dossim.studies.seating import UNTRAINED, skill_table
from dossim.studies.targets import targets_for
from reports.measurement.targets import Target, wants_skill
from reports.studies.sweep.saved import CellSkillTable, CellTable, Refusal, SweepNotes
from simulator.config.values import settings_text, written
from simulator.errors import InputError, located
from simulator.invocation import program
from simulator.running.runner import Runner
from simulator.running.tables import Player


def plan(context: StudyContext, given: Arguments) -> StudyPlan:
    """Check the options of `sweep`, and say what to play."""
    varied = Variations.read(context, given)
    axes = varied.axes
    check_size(varied)
    stopping = StoppingRule.read(given, DEFAULT_GAMES, judges_rules=True)
    targets = targets_for(varied, given.want, varied.table_sizes)
    skilled = usual_skilled(varied, targets) if given.skilled is None else given.skilled
    arguments = given.replace(
        settings=[f"{key}={','.join(map(written, values))}" for key, values in axes.items()],
        play=varied.specs,
        table_size=varied.size,
        want=assignments(given.want),
        skilled=None if skilled is None else context.checked_spec(skilled),
        **stopping.arguments,
    )
    tables, refused = cell_tables(varied, context.roster.player(arguments.skilled or UNTRAINED))
    notes = SweepNotes(axes=varied.saved_axes, want=targets, refused=refused)

    def play_cells(runner: Runner) -> None:
        stopping.play(runner, tables)

    typed = {"settings": [*map(as_typed, arguments.settings)]}
    return StudyPlan(arguments, play_cells, [table for _, table in tables], notes, typed_as=typed)


def check_size(varied: Variations) -> None:
    """Refuse a sweep that is too large to play and show whole."""
    to_search = f"To search them for rules that meet targets, use `{program()} design`."
    if len(varied.axes) > 2:
        raise InputError(f"A sweep takes one or two settings, not {len(varied.axes)}. {to_search}")
    if varied.combinations > MAX_CELLS:
        raise InputError(f"A sweep may have {MAX_CELLS} cells at most. {LARGER_STEPS} {to_search}")


def usual_skilled(varied: Variations, targets: list[Target]) -> str | None:
    """Choose the learner, unless training one for every cell would take long and is not needed."""
    return "learner" if wants_skill(targets) or varied.combinations <= MAX_CELLS_LEARNT else None


def cell_tables(varied: Variations, skilled: Player) -> tuple[list[TaggedTable], list[Refusal]]:
    """List each cell's table, with any table for skill, and the cells that cannot be played."""
    tables: list[TaggedTable] = []
    refused, errors = [], []
    for cell, values in enumerate(product(*varied.axes.values())):
        settings = dict(zip(varied.axes, values, strict=True))
        try:
            table = varied.table(settings)
        except InputError as error:
            refused.append(Refusal(settings=settings, reason=str(error)))
            errors.append(error)
            continue
        tables.append((CellTable(cell, settings), table))
        if beside := skill_table(varied.context, table, skilled):
            tables.append((CellSkillTable(cell, settings), beside))
    if not tables:
        with located(settings_text(refused[0]["settings"])):
            raise errors[0]
    return tables, refused
