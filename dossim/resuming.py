"""Finishing a study from its folder."""

import logging
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from threading import Event

from dossim.execution.drawing import draw, is_drawn
from dossim.execution.identity import changed_sources, is_outdated, options_of
from dossim.execution.outputs import RunOptions
from dossim.execution.planning import PlannedStudy
from dossim.execution.playing import execute, finish_files, resumable_once_moved
from dossim.execution.result import Result, load
from dossim.kinds import kind_named
from dossim.options import Count, DaskClient, FilePath
from dossim.studies import plan_study
from simulator.errors import InputError
from simulator.results.folders import FILE_KEYS, Folder, OutsideFile, partial_of
from simulator.results.game_rows import GamesFile
from simulator.results.saved_study import SavedStudy
from simulator.running.progress import ProgressCallback
from simulator.version import ENGINE
from strategies.players import Roster


def resume(
    directory: FilePath,
    *,
    strategies: Callable[..., object] | Iterable[Callable[..., object]] = (),
    report: bool = True,
    workers: Count | None = None,
    scheduler: str | DaskClient | None = None,
    uncompiled: bool = False,
    progress: bool | ProgressCallback = False,
    stop: Event | None = None,
) -> Result:
    """Finish an interrupted study. Pass again, in order, any `strategies` that were functions."""
    folder = Folder.of_results(directory)
    saved = folder.latest_study()
    if not saved or saved.complete:
        return finish_writing(folder, RunOptions(report=report, workers=workers))
    base = saved.output.get("base", "")  # Its files were named from there, but it may have gone.
    roster = Roster(Path(base if os.path.isdir(base) else ""), uncompiled)
    roster.specs_of(strategies)
    planned = plan_again(saved, roster)
    options = RunOptions(
        out=folder.path,
        report=report,
        save_games=games_to_go_on_with(saved, planned.study),
        workers=workers,
        scheduler=scheduler,
        uncompiled=uncompiled,
        progress=progress,
        stop=stop,
    )
    with resumable_once_moved(folder):
        return execute(planned, options)


def finish_writing(folder: Folder, options: RunOptions) -> Result:
    """Write any files that a finished study lacks, as it may have been stopped while drawing."""
    with folder.locked(), resumable_once_moved(folder):
        result = load(folder.path)
        study = result._study
        paths = [Path(study.output[key]) for key in FILE_KEYS if key in study.output]
        pending = [path for path in paths if path.name and os.path.isfile(partial_of(path, study))]
        finish_files(study, {path: OutsideFile(path, folder) for path in pending})
        if not is_drawn(result._analysis, folder, options.report):
            draw(result._analysis, folder, options.report, options.worker_count())
    return result


def games_to_go_on_with(saved: SavedStudy, planned: SavedStudy) -> str | None:
    """Return the study's --save-games file, unless some of the rows so far have been lost."""
    path = saved.output.get("save_games")
    if not path or is_outdated(saved, planned):
        return path
    if (games := GamesFile(Path(path), planned)).holds(saved):
        return path
    logging.getLogger("dossim").warning(
        "%s is gone or cut short, so no rows will be saved. Running the study again gives them.",
        games.partial,
    )
    return None


def plan_again(saved: SavedStudy, roster: Roster) -> PlannedStudy:
    """Plan a saved study from its own arguments, unless its games could not go on here."""
    if saved.engine > ENGINE:
        raise InputError(
            f"The study began on engine version {saved.engine}, and this is version {ENGINE}. "
            "Upgrade dossim to go on with it."
        )
    kind, context = kind_named(saved.kind), {"rules": saved.rules, "seed": saved.seed}
    planned = plan_study(kind, roster, options_of(saved) | context)
    if changed := changed_sources(saved, planned.study):
        raise InputError(
            f"{changed[0]} has changed since the study began, so old and new games would not "
            "belong together. Put it back as it was, or start the study again."
        )
    return planned
