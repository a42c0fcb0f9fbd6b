"""The options that never change a study's results: where it is played, shown and saved.

`check_outputs` finds, before any game is played, whether it may be saved there.
"""

import logging
import os
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from threading import Event

from dossim import limits
from dossim.execution.drawing import analysis_of
from dossim.execution.identity import may_replace
from dossim.execution.planning import PlannedStudy
from dossim.execution.progress import ProgressDisplay
from dossim.kinds import STUDIES
from dossim.options import Count, DaskClient, FilePath
from reports.views.csv_files import as_text
from simulator.config.values import read_value
from simulator.errors import InputError
from simulator.results.folders import BRIEF, Folder, OutsideFile, digests_at, is_saved_by
from simulator.results.game_rows import GamesFile
from simulator.results.saved_study import SavedStudy
from simulator.results.writing import canonical
from simulator.running.pools import CallingThread, Pool, Threads, usable_cores
from simulator.running.progress import ProgressCallback


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """How to run a study. These are the SharedOptions, but for the rules and the seed."""

    out: FilePath | None = None
    report: bool = True
    overwrite: bool = False
    save_games: FilePath | None = None
    workers: Count | None = None
    scheduler: str | DaskClient | None = None
    uncompiled: bool = False
    progress: bool | ProgressCallback = False
    stop: Event | None = None

    def __post_init__(self) -> None:
        if self.stop is not None and not isinstance(self.stop, Event):
            raise InputError(f"stop must be a threading.Event, not {self.stop!r}.")

    def worker_count(self) -> int:
        wanted = usable_cores() if self.workers is None else self.workers
        return read_value("workers", limits.WORKERS, wanted)

    def pool(self) -> Pool:
        """Start the threads, or connect to the cluster."""
        workers = self.worker_count()
        if self.scheduler is None:
            return CallingThread(1) if self.uncompiled else Threads(workers)
        from simulator.running.cluster import Cluster

        if self.workers is not None:
            logging.getLogger("dossim").warning("--workers has no effect on a cluster.")
        return Cluster(self.scheduler)

    def callbacks(self) -> list[ProgressCallback]:
        if callable(self.progress):
            return [self.progress]
        if not self.progress:
            return []
        return [ProgressDisplay(live=not self.uncompiled)]

    def games_file(self, study: SavedStudy) -> GamesFile | None:
        if self.save_games is None:
            return None
        if not STUDIES[study.kind].saves_games:
            kinds = ", ".join(name for name, kind in STUDIES.items() if kind.saves_games)
            raise InputError(f"save_games is for {kinds}. Leave it out here.")
        return GamesFile(Path(os.path.expanduser(self.save_games)).absolute(), study, as_text)


RUN_OPTIONS = tuple(each.name for each in fields(RunOptions))


@dataclass(frozen=True)
class OutputPlaces:
    """The places that a study has been found free to write."""

    folder: Folder | None
    files: dict[Path, OutsideFile]
    earlier: SavedStudy | None  # What the same study has played in the folder before.
    overwrite: bool

    def take(self) -> None:
        """Note what --overwrite allows to be replaced, so that it covers no later edit."""
        if not self.overwrite:
            return
        for path, file in self.files.items():
            file.remember(digests_at(path))
        if self.folder:
            self.folder.give_up_edits()


def check_outputs(
    planned: PlannedStudy, options: RunOptions, folder: Folder | None
) -> OutputPlaces:
    """Refuse a study whose files would clash with the user's, or with one another."""
    earlier = replaced = None
    paths = files_of(planned, options)
    if folder:
        # A study that its batch file has changed replaces its own earlier results, and no other's.
        own = own_study(folder, planned.study.output.get("batch_study"))
        earlier = folder.earlier_copy(
            lambda saved: may_replace(saved, planned.study), options.overwrite or own is not None
        )
        replaced = earlier or own
        check_folder(folder, planned, options)
    files = {path: OutsideFile(path, folder) for path in paths}
    for path, file in files.items():
        if not options.overwrite:
            file.check_ours("Choose another name, move it, or add --overwrite to replace it.")
        if folder:
            check_apart(path, planned.study, folder)
    games = options.games_file(planned.study)
    is_ours = options.overwrite or (games and is_saved_by(replaced, games.path))
    if games and not is_ours and (others := games.other_partials()):
        raise InputError(
            f"An unfinished study is saving its games as {games.path.name}, and they are "
            f"in {others[0]}. Choose another name, or add --overwrite."
        )
    return OutputPlaces(folder, files, earlier, options.overwrite)


def check_folder_is_no_file(planned: PlannedStudy, options: RunOptions, folder: Folder) -> None:
    """Refuse a file whose name the results folder needs. It comes before the folder is made."""
    for path in files_of(planned, options):
        if canonical(folder.path).is_relative_to(canonical(path)):
            raise InputError(
                f"{path} cannot be both a file to save and a folder for the results. Give the "
                "results folder (--out) another name."
            )


def files_of(planned: PlannedStudy, options: RunOptions) -> list[Path]:
    """List the files that a study saves under names of the user's choosing."""
    games = options.games_file(planned.study)
    return [path for path in (games and games.path, planned.plan.saves) if path]


def own_study(folder: Folder, label: str | None) -> SavedStudy | None:
    """Return what one line of a batch saved before, whether or not it has since changed."""
    with suppress(InputError):  # `check_outputs` explains the damage.
        earlier = folder.latest_study() if label else None
        if earlier and earlier.output.get("batch_study") == label:
            return earlier
    return None


def check_folder(folder: Folder, planned: PlannedStudy, options: RunOptions) -> None:
    """Refuse a folder in which a user's file has the place of one that the study will write."""
    folder.check_edits(options.overwrite)
    folder.check_subfolders(["tables", "charts"] if options.report else ["tables"])
    if folder.files_like_ours() - folder.ours():
        folder.check_not_foreign(table_files(planned.study))
    own_files = planned.plan.own_files
    folder.check_not_foreign({name for name in own_files if options.report or name != BRIEF})


def check_apart(path: Path, study: SavedStudy, folder: Folder) -> None:
    """Refuse a file of the user's naming whose place is needed for a study's results."""
    if folder.encloses(path):
        folder.check_apart(path, table_files(study))


def table_files(study: SavedStudy) -> set[str]:
    """List the CSV tables that a study may write. `when_rules` appears only once it has played."""
    return {f"tables/{name}.csv" for name in [*analysis_of(study).frames, "when_rules"]}
