"""Playing a planned study into its folder, and keeping what was played if it is stopped."""

import logging
import platform
from collections.abc import Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from datetime import datetime

from dossim.running import interruptions
from dossim.running.command_lines import command_line
from dossim.running.drawing import analysis_of, draw
from dossim.running.identity import is_same_study
from dossim.running.kinds import StudyKind
from dossim.running.options import RUN_OPTIONS, RunOptions
from dossim.running.planning import CONTEXT_OPTIONS, Plan, PlannedStudy, plan_study
from dossim.running.result import Result
from simulator.errors import DossimError, InputError, unknown
from simulator.results.folders import CHECKPOINT, Folder
from simulator.results.game_rows import GamesFile
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Json
from simulator.running.runner import CHECKPOINT_SECONDS, Runner, compile_for
from simulator.version import VERSION
from strategies.players import Roster


def plan_and_execute(kind: StudyKind, given: Mapping[str, object]) -> Result:
    """Play a study, from all the options of its Python function."""
    known = [*kind.own_options, *CONTEXT_OPTIONS, *RUN_OPTIONS]
    for name in given:
        if name not in known:
            raise unknown(f"option of {kind.name}", name, known)
    running: Json = {name: value for name, value in given.items() if name in RUN_OPTIONS}
    question = {name: value for name, value in given.items() if name not in RUN_OPTIONS}
    options = RunOptions(**running)
    return execute(plan_study(kind, Roster(uncompiled=options.uncompiled), question), options)


def execute(planned: PlannedStudy, options: RunOptions) -> Result:
    """Play a study, going on from any unfinished copy of it in its folder, and draw it there."""
    folder = None if options.out is None else Folder(options.out)
    with ExitStack() as stack:
        earlier = None
        if folder:
            stack.enter_context(folder.locked())
            earlier = claim(folder, planned, options)
        options.check_outputs(planned, earlier)
        games = options.games_file(planned.study)
        study = starting_point(planned.study, earlier, games)
        pool = stack.enter_context(closing(options.pool()))
        save = folder.save_checkpoint if folder else None
        runner = Runner(study, pool, options.shown_progress(), save, games)
        describe_run(runner, planned.plan, folder)
        result = play_and_save(planned.plan, runner, folder, stack)
        if runner.games_file:
            runner.games_file.finish()
        if folder:
            draw(result._analysis, folder, options.report)
        return result


def claim(folder: Folder, planned: PlannedStudy, options: RunOptions) -> SavedStudy | None:
    """Check that a study may be saved in a folder, and return any earlier copy of it there."""
    return folder.claim(lambda saved: is_same_study(saved, planned.study), options.overwrite)


def starting_point(
    new: SavedStudy, earlier: SavedStudy | None, games: GamesFile | None
) -> SavedStudy:
    """Go on from an unfinished copy of the study, unless it lacks the rows now asked for."""
    if not earlier or earlier.complete:
        return new
    if games:
        games.take_over_from(earlier)
        if not games.holds(earlier):
            logging.getLogger("dossim").info("Starting again, to save a row for every game.")
            return new
    earlier.output.pop("save_games", None)
    earlier.timing["resumed"] = True
    # What it has played is the earlier copy's. How it is described is this version's.
    return replace(
        new,
        tables=earlier.tables,
        notes=new.notes | earlier.notes,
        replays=earlier.replays,
        timing=earlier.timing,
        output=earlier.output | new.output,
    )


def describe_run(runner: Runner, plan: Plan, folder: Folder | None) -> None:
    """Note in the study where it is saved, and when and on what it is played."""
    output, timing = runner.study.output, runner.study.timing
    if folder:
        output["directory"] = str(folder.path)
    if runner.games_file:
        output["save_games"] = str(runner.games_file.path)
    if plan.saves:
        output["saved"] = str(plan.saves)
    output["dossim"] = VERSION
    timing.setdefault("started", datetime.now().astimezone().isoformat(timespec="seconds"))
    timing["workers"] = runner.pool.size
    timing["machine"] = f"{platform.system()} {platform.machine()}"


def play_and_save(
    plan: Plan, runner: Runner, folder: Folder | None, rest_of_run: ExitStack
) -> Result:
    """Play the study out and save its result. If it stops early, save what there is."""
    try:
        runner.start(plan.tables)
        if folder:  # From its first checkpoint on, there is something to resume.
            again = command_line(["resume", str(folder.path)])
            rest_of_run.enter_context(interruptions.resumable_by(again))
        compile_for(plan.tables, runner.pool)
        plan.play(runner)
        if runner.games_file:
            runner.games_file.sync()
        result = Result(replace(runner.study, complete=True))
        if folder:
            folder.save_result(result._study, result._analysis.summary)
    except BaseException as error:
        with suppress(DossimError):  # The first failure is the one to tell.
            if folder and is_worth_keeping(runner.study, error):
                save_unfinished(runner, folder)
            else:
                discard_unfinished(runner, folder)
        raise
    return result


def is_worth_keeping(study: SavedStudy, error: BaseException) -> bool:
    """Say whether to keep a failed study. One that fails at once would only be in the way."""
    brief = study.timing["play_seconds"] < CHECKPOINT_SECONDS and "resumed" not in study.timing
    return not (brief and isinstance(error, InputError))


def save_unfinished(runner: Runner, folder: Folder) -> None:
    """Save a checkpoint, and a result too unless the folder has a finished one."""
    with interruptions.saving:
        runner.checkpoint()
    if not folder.has_finished_result():
        folder.save_result(runner.study, analysis_of(runner.study).summary)


def discard_unfinished(runner: Runner, folder: Folder | None) -> None:
    if runner.games_file:
        runner.games_file.discard()
    if folder:
        folder.remove({CHECKPOINT})
