"""Playing a batch: all its studies are checked first, then played in turn, with an index page."""

import logging
import os
from contextlib import closing
from pathlib import Path
from threading import Event

from dossim.argument_types import Count, DaskClient, FilePath
from dossim.batches.entries import BatchEntry, entries_for
from dossim.batches.files import read_batch
from dossim.resuming import finish_writing
from dossim.running.execution import execute, resumable_by
from dossim.running.options import RunOptions
from dossim.running.results.identity import is_outdated
from dossim.running.results.result import Result
from reports.batch_index import Line, index_page
from simulator.errors import InputError
from simulator.invocation import command_line
from simulator.names import writing_in
from simulator.results.folders import INDEX, REPORT, Folder
from simulator.running.progress import ProgressCallback
from simulator.running.runner import Runner

BY_ANOTHER_VERSION = (
    ", by another version of dossim. It is kept, though this one cannot tell whether it has been "
    "changed. To play it again, add --overwrite."
)

log = logging.getLogger("dossim")


@writing_in("batch")
def batch(
    file: FilePath,
    *,
    out: FilePath | None = None,
    report: bool = True,
    overwrite: bool = False,
    workers: Count | None = None,
    scheduler: str | DaskClient | None = None,
    progress: bool | ProgressCallback = False,
    stop: Event | None = None,
) -> dict[str, Result]:
    """Run the studies listed in a TOML file, skipping those that are finished and unchanged."""
    path = Path(os.path.expanduser(file))
    studies, folder = read_batch(path), Folder(default_folder(path) if out is None else out)
    options = RunOptions(
        report=report,
        overwrite=overwrite,
        workers=workers,
        scheduler=scheduler,
        progress=progress,
        stop=stop,
    )
    with folder.locked():
        folder.check_ours({INDEX})
        entries = entries_for(studies, path, folder, options)
        compile_all([entry for entry in entries if not entry.finished], options)
        with resumable_by(batch_command(path, out, overwrite)):
            play_all(entries, path, folder, report)
    if failures := [entry.failure for entry in entries if entry.failure]:
        summary = f"{len(failures)} of the {len(entries)} studies failed. See {folder.path}."
        raise InputError("\n".join([summary, *failures]))
    return {entry.listed.name: entry.result for entry in entries if entry.result}


def default_folder(path: Path) -> Path:
    """Return a batch file's results folder. It is fixed, so that a second run finds the first."""
    return path.parent / "dossim-results" / path.stem


def batch_command(path: Path, out: FilePath | None, overwrite: bool) -> str:
    words = ["batch", str(path)]
    if out:
        words += ["--out", str(out)]
    if overwrite:
        words.append("--overwrite")
    return command_line(words)


def compile_all(entries: list[BatchEntry], options: RunOptions) -> None:
    """Compile every strategy now, so that none is found wanting in the middle of the night."""
    with closing(options.pool()) as pool:
        for entry in entries:
            with entry.listed.locating_errors():
                runner = Runner(entry.planned.study, pool, stop=options.stop)
                runner.compile(entry.planned.plan.tables)


def play_all(entries: list[BatchEntry], path: Path, folder: Folder, report: bool) -> None:
    """Give each entry its result or its failure, bringing the index up to date after each."""
    if not folder.has(INDEX):  # A page links to the index only if it is there.
        write_index(path, folder, entries, report)
    for entry in (entry for entry in entries if entry.finished):
        result = finish_writing(entry.folder, entry.options)
        is_old = is_outdated(result._study, entry.planned.study)
        # Playing an outdated study again, for a file that has gone, would replace its figures.
        if is_old or all(map(os.path.isfile, entry.files)):
            entry.result = result
            log.info("%s: already done%s", entry.listed.name, BY_ANOTHER_VERSION * is_old)
    write_index(path, folder, entries, report)
    for entry in (entry for entry in entries if not entry.result):
        log.info("%s: playing", entry.listed.name)
        try:
            entry.result = execute(entry.planned, entry.options)
        except InputError as error:  # One faulty strategy must not cost the others their night.
            entry.failure = f"{entry.listed.name}: {error}"
            log.warning("%s", entry.failure)
        write_index(path, folder, entries, report)


def write_index(path: Path, folder: Folder, entries: list[BatchEntry], report: bool) -> None:
    if not report:
        folder.remove({INDEX})  # It could be out of date.
        return
    from reports.views.html import render

    lines = [
        Line(
            entry.listed.name,
            f"{entry.folder.path.name}/{REPORT}",
            entry.result._analysis.page if entry.result else None,
            entry.failure,
        )
        for entry in entries
    ]
    folder.write({INDEX: render(index_page(path.name, lines))[REPORT]})
