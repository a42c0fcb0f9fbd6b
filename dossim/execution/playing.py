"""Playing a planned study into its folder, and keeping what was played if it is stopped."""

import logging
import os
import platform
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from pathlib import Path

from dossim import interruptions
from dossim.execution.drawing import analysis_of, draw
from dossim.execution.identity import is_outdated
from dossim.execution.outputs import RunOptions, check_folder_is_no_file, check_outputs
from dossim.execution.planning import PlannedStudy
from dossim.execution.progress import allow_for_plain_python
from dossim.execution.result import Result
from dossim.execution.stalls import diagnose_stalls
from simulator.compiler.jit import compile_listeners
from simulator.engine.games import compiled_engine
from simulator.engine.state import PlayerState
from simulator.errors import DossimError, InputError
from simulator.invocation import command_line
from simulator.processes import in_another_process
from simulator.results.folders import (
    CHECKPOINT,
    FILE_KEYS,
    Folder,
    InTheWayError,
    OutsideFile,
    partial_of,
)
from simulator.results.game_rows import GamesFile
from simulator.results.saved_study import Output, SavedStudy
from simulator.results.tallies import Tally
from simulator.rules.options import Rules
from simulator.running.pools import Threads
from simulator.running.runner import CHECKPOINT_SECONDS, Runner
from simulator.running.tables import TableSetup
from strategies.builtin.catalogue import LEARNERS, NAMES, built_in
from strategies.builtin.learners import Learner
from strategies.learning.practice import compiled_practice, compiled_practice_policy
from strategies.specs import split_spec


def execute(
    planned: PlannedStudy, options: RunOptions, known: dict[Hashable, Tally] | None = None
) -> Result:
    """Play a study, going on from any unfinished copy of it in its folder, and draw it there.

    `known` is the runner's, for a caller who plays many studies from the same rules.
    """
    folder = None if options.out is None else Folder(options.out)
    with ExitStack() as stack:
        if folder:
            check_folder_is_no_file(planned, options, folder)
            stack.enter_context(folder.locked())
        claim = check_outputs(planned, options, folder)
        games = options.games_file(planned.study)
        study = starting_point(planned.study, claim.earlier, games)
        pool = stack.enter_context(closing(options.pool()))
        save = folder.save_checkpoint if folder else None
        runner = Runner(study, pool, options.callbacks(), options.stop, save, games, known)
        runner.heed_stop()  # While there is still nothing to save.
        describe_run(runner, folder)
        claim.take()
        result = play_and_save(planned, runner, folder, stack)
        with resumable_once_moved(folder):
            finish_files(result._study, claim.files)
            if folder:
                draw(result._analysis, folder, options.report, options.worker_count())
        return result


def finish_files(study: SavedStudy, files: Mapping[Path, OutsideFile]) -> None:
    """Give a finished study's games and strategy their own names, if they do not have them yet."""
    for key in FILE_KEYS:
        path = Path(str(study.output.get(key, "")))
        if path not in files or not os.path.isfile(unnamed := partial_of(path, study)):
            continue
        if key == "saved":
            files[path].replace_with(unnamed)
        elif (games := GamesFile(path, study)).holds(study):
            games.finish(files[path])
        study.output[key] = str(files[path].path)


@contextmanager
def resumable_by(command: str) -> Iterator[None]:
    """Tell the user this command if the work inside is stopped.

    Bad input gets no such advice, since going on would only meet it again.
    """
    advice = f"What was played is kept. To go on: {command}"
    interruptions.advice.append(advice)
    try:
        yield
    except (KeyboardInterrupt, DossimError) as error:
        if not isinstance(error, InputError):
            error.__notes__ = [advice]  # A batch's replaces that of its study.
        raise
    finally:
        interruptions.advice.remove(advice)


@contextmanager
def resumable_once_moved(folder: Folder | None) -> Iterator[None]:
    """If a user's file is in the way of a saved study, say how to finish the study."""
    try:
        yield
    except InTheWayError as error:
        if not folder:
            raise
        again = command_line(["resume", str(folder.path)])
        remedy = f"What was played is kept. Move or rename that file, and then run: {again}"
        raise InTheWayError(error.cause, remedy) from None


def starting_point(
    new: SavedStudy, earlier: SavedStudy | None, games: GamesFile | None
) -> SavedStudy:
    """Go on from an unfinished copy of the study, unless its games or its rows would not do."""
    if not earlier or earlier.complete:
        return new
    earlier.output.pop("save_games", None)
    earlier.output.pop("saved", None)
    log = logging.getLogger("dossim")
    if is_outdated(earlier, new):
        log.warning("Another version of dossim began this study, so it is starting again.")
        return replace(new, timing={"resumed": True}, output=earlier.output | new.output)
    if games and not games.holds(earlier):
        log.info("Starting again, to save a row for every game.")
        return replace(new, learnt=earlier.learnt)
    earlier.timing["resumed"] = True
    # What it has played is the earlier copy's. How it is described is this version's.
    return replace(
        new,
        learnt=earlier.learnt,
        tables=earlier.tables,
        notes=new.notes | earlier.notes,
        replays=earlier.replays,
        timing=earlier.timing,
        output=earlier.output | new.output,
    )


def describe_run(runner: Runner, folder: Folder | None) -> None:
    """Note in the study where it is saved, and when and on what it is played."""
    output, timing = runner.study.output, runner.study.timing
    if folder:
        output["directory"] = str(folder.path)
    if runner.games_file:
        output["save_games"] = str(runner.games_file.path)
    timing.setdefault("started", datetime.now().astimezone().isoformat(timespec="seconds"))
    timing["workers"] = runner.pool.size
    timing["machine"] = f"{platform.system()} {platform.machine()}"


def play_and_save(
    planned: PlannedStudy, runner: Runner, folder: Folder | None, rest_of_run: ExitStack
) -> Result:
    """Play the study out and save its result. If it stops early, save what there is."""
    plan = planned.plan
    try:
        runner.start(plan.tables)
        if folder:  # From its first checkpoint on, there is something to resume.
            again = command_line(["resume", str(folder.path)])
            rest_of_run.enter_context(resumable_by(again))
        rest_of_run.enter_context(compiling_alongside(plan.tables, runner))
        if plan.trains_later:  # Its first figures wait only for what may have faults.
            runner.compile([*plan.tables[:1], *filter(has_users_strategy, plan.tables)])
        else:
            runner.compile(plan.tables)
            runner.learn(job for table in plan.tables for job in table.training_jobs)
        allow_for_plain_python(runner, plan.tables)
        plan.play(runner)
        runner.study.stalls = diagnose_stalls(runner, planned.roster)
        if runner.games_file:
            runner.games_file.sync()
        saved = Output(saved=str(plan.saves)) if plan.saves else Output()
        result = Result(replace(runner.study, complete=True, output=runner.study.output | saved))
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


def has_users_strategy(table: TableSetup) -> bool:
    return any(split_spec(player.spec)[0] not in NAMES for player in table.players)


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


def left_to_helper(tables: Sequence[TableSetup]) -> list[str]:
    """Name the built-in strategies: the first table's, the learners, and the rest last first."""
    names = [each.strategy.name for table in tables for each in table.players]
    first = [each.strategy.name for table in tables[:1] for each in table.players]
    learners = [name for name in LEARNERS if name in names]
    rest = reversed(dict.fromkeys(names))
    return [name for name in dict.fromkeys([*first, *learners, *rest]) if name in NAMES]


@contextmanager
def compiling_alongside(tables: Sequence[TableSetup], runner: Runner) -> Iterator[None]:
    """If anything inside has to be compiled, and there is a core to spare, start a helper.

    numba compiles one thing at a time in a process. So while the study compiles the engine, a
    second process compiles the built-in strategies into the cache. Nothing waits for it: the study
    loads what is there when it gets to it, and compiles the rest.
    """
    pool = runner.pool
    names = left_to_helper(tables) if isinstance(pool, Threads) and pool.size > 1 else []
    with ExitStack() as stack:

        @cache
        def start_once() -> None:
            if names:
                stack.enter_context(in_another_process(partial(precompile, names)))

        compile_listeners.append(start_once)
        try:
            if names and not any(map(has_users_strategy, tables)):  # Their faults come first.
                runner.result_of(pool.submit(compiled_engine))
            yield
        finally:
            compile_listeners.remove(start_once)


def precompile(names: list[str]) -> None:
    """Compile some built-in strategies into the cache."""
    for strategy in map(built_in, names):
        if isinstance(strategy, Learner):
            strategy.compile()
            compiled_practice_policy()
            compiled_practice()
        else:
            strategy.install(PlayerState.zeroed(), {}, Rules())
