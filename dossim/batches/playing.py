"""A file of studies: all are checked first, then played in turn, with an index of their reports."""

import logging
import os
import re
import unicodedata
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dossim.batches.files import ListedStudy, read_batch
from dossim.resuming import written_out
from dossim.running.command_lines import command_line
from dossim.running.execution import execute
from dossim.running.interruptions import resumable_by
from dossim.running.options import RunOptions
from dossim.running.planning import Study, prepare
from dossim.running.result import Result
from reports.batch_index import Line, index_page
from simulator.digests import digest
from simulator.errors import InputError
from simulator.results.folders import INDEX, REPORT, Folder
from simulator.results.saved_study import SavedStudy
from simulator.running.runner import compile_for
from strategies.players import Roster

log = logging.getLogger("dossim")


@dataclass
class Entry:
    listed: ListedStudy
    study: Study
    how: RunOptions
    folder: Folder
    finished: bool  # By an earlier run of the batch.
    result: Result | None = None
    failure: str = ""

    @property
    def files(self) -> list[Any]:
        """Those that it writes outside its folder."""
        return [path for path in (self.how.save_games, self.study.plan.saves) if path]


def batch(
    file: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] | None = None,
    report: bool = True,
    overwrite: bool = False,
    workers: int | None = None,
    scheduler: Any = None,
    progress: bool = False,
) -> dict[str, Result]:
    """Run the studies listed in a TOML file, skipping those that are finished and unchanged."""
    path = Path(os.path.expanduser(file))
    studies, folder = read_batch(path), Folder(folder_for(path) if out is None else out)
    how = RunOptions(None, report, overwrite, None, workers, scheduler, progress=progress)
    again = [
        "batch",
        str(path),
        *(["--out", str(out)] if out else []),
        *["--overwrite"] * overwrite,
    ]
    with folder.locked():
        folder.check_ours({INDEX})
        entries = [entry_for(each, path, folder, how) for each in studies]
        check_apart(entries)
        check_playable([entry for entry in entries if not entry.finished], how)
        with resumable_by(command_line(again)):
            play_all(entries, path, folder, report)
    if failures := [entry.failure for entry in entries if entry.failure]:
        summary = f"{len(failures)} of the {len(entries)} studies failed. See {folder.path}."
        raise InputError("\n".join([summary, *failures]))
    return {entry.listed.name: entry.result for entry in entries if entry.result}


def folder_for(path: Path) -> Path:
    """Always the same, so that running the file again finds what it has played."""
    return path.parent / "dossim-results" / path.stem


def slug(name: str) -> str:
    """In ASCII, which every file system can hold. A digest stands for letters that it lacks."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    words = re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    joined = "-".join(word if word.isascii() else digest(word)[:6] for word in words)
    return joined[:100] or "study"


def entry_for(listed: ListedStudy, file: Path, batch_folder: Folder, how: RunOptions) -> Entry:
    folder, options = Folder(batch_folder.path / slug(listed.name)), dict(listed.options)
    identity = f"{file.name}: {folder.path.name}"
    own = earlier_version(folder, identity)
    if own:
        options.setdefault("seed", own.seed)
    if "save_games" in options:
        rows = file.parent / os.path.expanduser(str(options.pop("save_games")))
        how = replace(how, save_games=rows)
    with listed.blamed():
        study = prepare(listed.kind, Roster(file.parent), **options)
        study.record.output["batch_study"] = identity
        how.check_outputs(study, own)
        # A study that the file has changed replaces its own earlier results, and no other's.
        how = replace(how, out=folder.path, overwrite=how.overwrite or own is not None)
        earlier = folder.claim(study.record, how.overwrite)
    return Entry(listed, study, how, folder, finished=bool(earlier and earlier.complete))


def earlier_version(folder: Folder, identity: str) -> SavedStudy | None:
    with suppress(InputError):  # Claiming the folder explains the damage.
        earlier = folder.latest()
        if earlier and earlier.output.get("batch_study") == identity:
            return earlier
    return None


def check_apart(entries: list[Entry]) -> None:
    taken: set[str] = set()
    for entry in entries:
        for output in map(os.path.abspath, [entry.folder.path, *entry.files]):
            if output in taken:
                raise InputError(
                    f"{entry.listed.heading}: An earlier study also writes {output}. "
                    "Rename one of them."
                )
            taken.add(output)


def check_playable(entries: list[Entry], how: RunOptions) -> None:
    """Compile every strategy now, so that none is found wanting in the middle of the night."""
    with closing(how.pool()) as pool:
        for entry in entries:
            with entry.listed.blamed():
                compile_for(entry.study.plan.tables, pool)


def play_all(entries: list[Entry], path: Path, folder: Folder, report: bool) -> None:
    for entry in (entry for entry in entries if entry.finished):
        result = written_out(entry.folder, report)
        if all(map(os.path.isfile, entry.files)):
            entry.result = result
            log.info("%s: already done", entry.listed.name)
    write_index(path, folder, entries, report)
    for entry in (entry for entry in entries if not entry.result):
        log.info("%s: playing", entry.listed.name)
        try:
            entry.result = execute(entry.study, entry.how)
        except InputError as error:  # One faulty strategy must not cost the others their night.
            entry.failure = f"{entry.listed.name}: {error}"
            log.warning("%s", entry.failure)
        write_index(path, folder, entries, report)


def write_index(path: Path, folder: Folder, entries: list[Entry], report: bool) -> None:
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
