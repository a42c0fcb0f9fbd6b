"""The planners, and the way from a study's options to its plan and its result.

Each kind of study has a `plan`, which reads its options and says which tables to play. Its report
is in the folder of the same name in reports/studies.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import cast

from dossim.execution.outputs import RUN_OPTIONS, RunOptions
from dossim.execution.planning import (
    CONTEXT_OPTIONS,
    Arguments,
    PlannedStudy,
    StudyContext,
    StudyPlan,
    rule_words,
)
from dossim.execution.playing import execute
from dossim.execution.result import Result
from dossim.kinds import StudyKind
from simulator.errors import InputError, unknown
from simulator.invocation import shell_text
from simulator.results.saved_study import Output, SavedStudy
from simulator.results.tags import Json
from simulator.version import VERSION
from strategies.players import Roster


def planner_of(kind: StudyKind) -> Callable[[StudyContext, Arguments], StudyPlan]:
    """Import one kind's planner. Importing them all would slow every study's start."""
    match kind.name:
        case "run":
            from dossim.studies.run import plan
        case "compare":
            from dossim.studies.compare import plan
        case "cards":
            from dossim.studies.cards import plan
        case "sweep":
            from dossim.studies.sweep import plan
        case "design":
            from dossim.studies.design.planner import plan
        case "handicap":
            from dossim.studies.handicap import plan
        case "tournament":
            from dossim.studies.tournament import plan
        case "tune":
            from dossim.studies.tune import plan
        case "advise":
            from dossim.studies.advise import plan
    return plan


def plan_and_execute(kind: StudyKind, arguments: Mapping[str, object]) -> Result:
    """Play a study from its function's arguments: its own options, and the rest as `shared`."""
    shared, known = cast(Json, arguments["shared"]), [*CONTEXT_OPTIONS, *RUN_OPTIONS]
    for name in shared:
        if name not in known:
            raise unknown(f"option of {kind.name}", name, [*kind.own_options, *known])
    running = RunOptions(**{name: shared[name] for name in shared if name in RUN_OPTIONS})
    given = {name: arguments[name] for name in kind.own_options}
    given |= {name: shared[name] for name in shared if name in CONTEXT_OPTIONS}
    return execute(plan_study(kind, Roster(uncompiled=running.uncompiled), given), running)


def plan_study(kind: StudyKind, roster: Roster, given: Mapping[str, object]) -> PlannedStudy:
    """Check a study's own options and its CONTEXT_OPTIONS, and plan it. Nothing is played yet."""
    with naming_option(given):
        context = StudyContext.read(roster, *map(given.get, CONTEXT_OPTIONS))
        plan = planner_of(kind)(context, Arguments(**kind.read(given)))
    roster.check_new_cards([context.rules, *(table.rules for table in plan.tables)])
    rules, options = context.rules, vars(plan.arguments)
    shared = {
        "seed": context.seed,
        "rules": rules.to_dict(described=True),
        "rules_name": rules.name,
    }
    command = command_for(kind, options | dict(plan.typed_as), context)
    study = SavedStudy(
        kind.name,
        as_saved(options | shared),
        roster.fingerprints,
        versions=roster.versions | dict(plan.versions),
        notes=as_saved(plan.notes),
        output=Output(command=command, base=str(roster.base.absolute()), dossim=VERSION),
    )
    if context.title and not rules.name:
        study.output["rules_title"] = context.title
    return PlannedStudy(study, plan, roster)


def command_for(kind: StudyKind, options: Mapping[str, object], context: StudyContext) -> str:
    """Write the command that reproduces a study. It needs no rule file, and begins with dossim."""
    own = [word for name, value in options.items() for word in kind.words_for(name, value)]
    shared = ["--seed", str(context.seed), *rule_words(context.rules)]
    return shell_text(["dossim", kind.name, *own, *shared])


@contextmanager
def naming_option(options: Mapping[str, object]) -> Iterator[None]:
    """Give an input error the option that holds what was being read, or else that is its field."""
    try:
        yield
    except InputError as error:
        for name, value in options.items():
            items = value if isinstance(value, list | tuple) else ()
            if any(str(each) == error.argument for each in [value, *items]):
                error.option, error.field = name, error.field or name
                break
        else:
            error.option = error.field if error.field in options else None
        raise


def as_saved(document: Mapping[str, object]) -> Json:
    """Copy some data through JSON, so that it has lists for tuples, as a resumed study would."""
    return dict(json.loads(json.dumps(document)))
