"""Playing a planned study into its folder, and keeping what was played if it is stopped."""

import logging
import platform
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from datetime import datetime
from functools import wraps
from inspect import Parameter, signature
from typing import Any

from dossim.running import interruptions
from dossim.running.command_lines import command_line
from dossim.running.options import HOW, RunOptions
from dossim.running.planning import SHARED, Plan, Study, options_of, parameters_of, prepare
from dossim.running.result import Result, draw
from simulator.errors import DossimError, InputError, unknown
from simulator.results.folders import CHECKPOINT, Folder
from simulator.results.game_rows import GamesFile
from simulator.results.saved_study import SavedStudy
from simulator.running.runner import CHECKPOINT_SECONDS, Runner, compile_for
from simulator.version import VERSION
from strategies.players import Roster


def study(planner: Callable[..., Plan]) -> Callable[..., Result]:
    """Make a public function of a planner, by adding the options that all studies share."""
    kind = planner.__name__

    @wraps(planner)
    def public(*given: Any, **options: Any) -> Result:
        for name in options:
            if name not in (known := [*options_of(kind), *HOW]):
                raise unknown(f"option of {kind}", name, known)
        how = RunOptions(**{name: options.pop(name) for name in HOW if name in options})
        return execute(prepare(kind, Roster(uncompiled=how.uncompiled), *given, **options), how)

    defaults = dict.fromkeys(SHARED) | vars(RunOptions())
    shared = [Parameter(name, Parameter.KEYWORD_ONLY, default=v) for name, v in defaults.items()]
    parameters = parameters_of(planner) + shared
    whole = signature(planner).replace(parameters=parameters, return_annotation=Result)
    public.__signature__ = whole  # type: ignore[attr-defined]
    return public


def execute(study: Study, how: RunOptions) -> Result:
    folder = None if how.out is None else Folder(how.out)
    with ExitStack() as stack:
        if folder:
            stack.enter_context(folder.locked())
        earlier = folder.claim(study.record, how.overwrite) if folder else None
        how.check_outputs(study, earlier)
        games = how.games_file(study.record)
        record = starting_point(study.record, earlier, games)
        pool = stack.enter_context(closing(how.pool()))
        save = folder.save_checkpoint if folder else None
        runner = Runner(record, pool, how.shown_progress(), save, games)
        describe_run(runner, study.plan, folder)
        result = play(study.plan, runner, folder, stack)
        if games:
            games.finish()
        if folder:
            draw(result, folder, how.report)
        return result


def starting_point(
    new: SavedStudy, earlier: SavedStudy | None, games: GamesFile | None
) -> SavedStudy:
    """An unfinished copy of the study goes on, unless it lacks the rows that are now asked for."""
    if not earlier or earlier.complete:
        return new
    if games and not games.holds(earlier):
        logging.getLogger("dossim").info("Starting again, to save a row for every game.")
        return new
    earlier.output.pop("save_games", None)
    earlier.output |= new.output
    earlier.timing["resumed"] = True
    return earlier


def describe_run(runner: Runner, plan: Plan, folder: Folder | None) -> None:
    record, games = runner.record, runner.games_file
    paths = {
        "directory": folder and folder.path,
        "save_games": games and games.path,
        "saved": plan.saves,
    }
    record.output |= {key: str(path) for key, path in paths.items() if path} | {"dossim": VERSION}
    record.timing.setdefault("started", datetime.now().astimezone().isoformat(timespec="seconds"))
    record.timing["workers"] = runner.pool.size
    record.timing["machine"] = f"{platform.system()} {platform.machine()}"


def play(plan: Plan, runner: Runner, folder: Folder | None, rest_of_run: ExitStack) -> Result:
    """Play the study out and save its result."""
    try:
        runner.start(plan.tables)
        if folder:  # From its first checkpoint on, there is something to resume.
            again = command_line(["resume", str(folder.path)])
            rest_of_run.enter_context(interruptions.resumable_by(again))
        compile_for(plan.tables, runner.pool)
        plan.play(runner)
        if runner.games_file:
            runner.games_file.sync()
        result = Result(replace(runner.record, complete=True))
        if folder:
            folder.save_result(result._record, result._analysis.summary)
    except BaseException as error:
        with suppress(DossimError):  # The first failure is the one to tell.
            if folder and is_worth_keeping(runner.record, error):
                keep(runner, folder)
            else:
                discard(runner, folder)
        raise
    return result


def is_worth_keeping(record: SavedStudy, error: BaseException) -> bool:
    """A strategy that fails at once should leave nothing in the way of the mended one."""
    brief = record.timing["play_seconds"] < CHECKPOINT_SECONDS and "resumed" not in record.timing
    return not (brief and isinstance(error, InputError))


def keep(runner: Runner, folder: Folder) -> None:
    """A finished result in the folder stays until there is another to take its place."""
    with interruptions.saving:
        runner.checkpoint()
    if not folder.has_finished_result():
        folder.save_result(runner.record, Result(runner.record)._analysis.summary)


def discard(runner: Runner, folder: Folder | None) -> None:
    if runner.games_file:
        runner.games_file.discard()
    if folder:
        folder.remove({CHECKPOINT})
