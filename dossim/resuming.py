"""Finishing a study from its folder."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dossim.running.execution import execute
from dossim.running.options import RunOptions
from dossim.running.planning import Study, prepare
from dossim.running.result import Result, draw, is_drawn, load
from reports.studies import KINDS
from simulator.config.values import as_list
from simulator.errors import InputError, unknown
from simulator.results.folders import Folder
from simulator.results.game_rows import GamesFile
from simulator.results.saved_study import SavedStudy
from simulator.version import ENGINE
from strategies.players import Roster


def resume(
    directory: str | os.PathLike[str],
    *,
    strategies: Iterable[Any] = (),
    report: bool = True,
    workers: int | None = None,
    scheduler: Any = None,
    uncompiled: bool = False,
    progress: bool = False,
) -> Result:
    """Finish an interrupted study. Pass again, in order, any `strategies` that were functions."""
    folder = Folder.of_results(directory)
    saved = folder.latest()
    if not saved or saved.complete:
        return written_out(folder, report)
    roster = Roster(base_of(saved), uncompiled)
    roster.specs_of(as_list(strategies))
    study = planned_again(saved, roster)
    how = RunOptions(
        folder.path, report, False, rows_of(saved), workers, scheduler, uncompiled, progress
    )
    return execute(study, how)


def written_out(folder: Folder, report: bool) -> Result:
    """A study may be stopped after its result is saved, and before the files that follow it."""
    with folder.locked():
        result = load(folder.path)
        if rows := result._record.output.get("save_games"):
            games = GamesFile(Path(rows), result._record)
            if games.holds(result._record):
                games.finish()
        if not is_drawn(result, folder, report):
            draw(result, folder, report)
    return result


def base_of(saved: SavedStudy) -> Path:
    """The folder that the study's files were named from, or this one if that has moved."""
    base = saved.output.get("base", "")
    return Path(base if os.path.isdir(base) else "")


def rows_of(saved: SavedStudy) -> str | None:
    rows = saved.output.get("save_games")
    if not rows or (games := GamesFile(Path(rows), saved)).holds(saved):
        return rows or None
    logging.getLogger("dossim").warning(
        "%s is gone or cut short, so no rows will be saved. Running the study again gives them.",
        games.partial,
    )
    return None


def planned_again(saved: SavedStudy, roster: Roster) -> Study:
    if saved.engine != ENGINE:
        raise InputError(
            f"The study began on engine version {saved.engine}, and this is version {ENGINE}, "
            "which plays differently. Go on with the dossim that began it, or start it again."
        )
    if saved.kind not in KINDS:
        raise unknown("kind of study", saved.kind, KINDS)
    options = dict(saved.arguments, rules=saved.rules)
    del options["rules_name"]
    study = prepare(saved.kind, roster, **options)
    for source, fingerprint in study.record.fingerprints.items():
        if saved.fingerprints.get(source) != fingerprint:
            raise InputError(
                f"{source} has changed since the study began, so old and new games would not "
                "belong together. Put it back as it was, or start the study again."
            )
    return study
