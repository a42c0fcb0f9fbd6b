"""Playing a batch: all its studies are checked first, then played in turn, with an index page."""

import logging
import os
import re
import unicodedata
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from threading import Event

from dossim.batch_files import ListedStudy, Options, read_batch
from dossim.execution.identity import is_outdated, is_same_study, options_of
from dossim.execution.outputs import RunOptions, check_apart, check_outputs, files_of, own_study
from dossim.execution.planning import PlannedStudy
from dossim.execution.playing import execute, resumable_by
from dossim.execution.result import Result
from dossim.options import Count, DaskClient, FilePath
from dossim.resuming import finish_writing
from dossim.studies import plan_study
from reports.batch_index import Line, index_page
from simulator.digests import digest
from simulator.errors import InputError
from simulator.invocation import command_line
from simulator.names import writing_in
from simulator.results.folders import INDEX, REPORT, Folder, is_saved_by
from simulator.results.saved_study import SavedStudy
from simulator.results.writing import canonical
from simulator.running.progress import ProgressCallback
from simulator.running.runner import Runner
from strategies.players import Roster

BY_ANOTHER_VERSION = (
    ", by another version of dossim. It is kept, though this one cannot tell whether it has been "
    "changed. To play it again, add --overwrite."
)

log = logging.getLogger("dossim")


@dataclass
class BatchEntry:
    """One study of a batch, planned, and how far it has got."""

    listed: ListedStudy
    planned: PlannedStudy
    options: RunOptions
    folder: Folder
    finished: bool  # By an earlier run of the batch.
    result: Result | None = None
    failure: str = ""

    @property
    def files(self) -> list[Path]:
        """The files that it writes outside its folder."""
        return files_of(self.planned, self.options)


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
        entries = [
            entry_for(each, path, folder_of(each, studies, path, folder), options)
            for each in studies
        ]
        check_outputs_differ(entries)
        compile_all([entry for entry in entries if not entry.finished], options)
        flags = ["--out", str(out)] * bool(out) + ["--overwrite"] * bool(overwrite)
        with resumable_by(command_line(["batch", str(path), *flags])):
            play_all(entries, path, folder, report)
    if failures := [entry.failure for entry in entries if entry.failure]:
        summary = f"{len(failures)} of the {len(entries)} studies failed. See {folder.path}."
        raise InputError("\n".join([summary, *failures]))
    return {entry.listed.name: entry.result for entry in entries if entry.result}


def default_folder(path: Path) -> Path:
    """Return a batch file's results folder. It is fixed, so that a second run finds the first."""
    return path.parent / "dossim-results" / path.stem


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


@cache
def slug(name: str) -> str:
    """Name a study's folder in ASCII, which every file system can hold.

    A word in another script becomes a digest.
    """
    letters = unicodedata.normalize("NFKD", name.casefold())
    words = re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    joined = "-".join(word if word.isascii() else digest(word)[:6] for word in words)
    return joined[:100] or "study"


def folder_of(
    listed: ListedStudy, studies: list[ListedStudy], file: Path, batch_folder: Folder
) -> Folder:
    """Return a study's folder. A digest tells apart names such as "Hand +1" and "Hand -1".

    Of the studies that share a slug, the one that was played under the plain slug keeps it, and so
    does the only one with no folder of its own. Their order plays no part.
    """
    plain = Folder(batch_folder.path / slug(listed.name))

    def with_digest(name: str) -> Folder:
        return Folder(f"{plain.path}_{digest(name)[:6]}")  # No slug has an underscore.

    alike = (each.name for each in studies if slug(each.name) == slug(listed.name))
    claimants = [name for name in alike if not with_digest(name).has_results()]
    if earlier := own_study(plain, label_of(file, plain)):
        claimants = [name for name in claimants if name == earlier.output.get("batch_name", name)]
    return plain if claimants == [listed.name] else with_digest(listed.name)


def label_of(file: Path, folder: Folder) -> str:
    return f"{file.name}: {folder.path.name}"


def entry_for(listed: ListedStudy, file: Path, folder: Folder, options: RunOptions) -> BatchEntry:
    """Plan one study of the batch in `file`, and check that it may write what it would."""
    given = {name: value for name, value in listed.options.items() if name != "save_games"}
    label, options = label_of(file, folder), replace(options, out=folder.path)
    if "save_games" in listed.options:
        rows = file.parent / os.path.expanduser(str(listed.options["save_games"]))
        options = replace(options, save_games=rows)
    with listed.locating_errors():
        planned = plan_listed(listed, given, file.parent, own_study(folder, label))
        planned.study.output |= {
            "batch_study": label,
            "batch_name": listed.name,
            "batch_options": " ".join(given),
        }
        finished = is_finished(planned, options, folder)
        if not finished:  # A study that is skipped replaces nothing, so its files may be edited.
            check_outputs(planned, options, folder)
    return BatchEntry(listed, planned, options, folder, finished)


def is_finished(planned: PlannedStudy, options: RunOptions, folder: Folder) -> bool:
    """Say whether a folder holds a study's result. Only --overwrite replays an outdated one."""
    with suppress(InputError):  # `check_outputs` explains the damage.
        earlier = folder.latest_study()
        if earlier and earlier.complete and is_same_study(earlier, planned.study):
            has_files = all(is_saved_by(earlier, path) for path in files_of(planned, options))
            return has_files and not (options.overwrite and is_outdated(earlier, planned.study))
    return False


def check_outputs_differ(entries: list[BatchEntry]) -> None:
    """Refuse a batch in which two studies would write the same folder or file."""
    by_folder = {canonical(entry.folder.path): entry for entry in entries}
    taken: set[Path] = set()
    for entry in entries:
        with entry.listed.locating_errors():
            for output in [entry.folder.path, *entry.files]:
                if canonical(output) in taken:
                    raise InputError(
                        f"An earlier study also writes {output.absolute()}. Rename one of them."
                    )
                taken.add(canonical(output))
            for path in entry.files:
                for host in filter(None, map(by_folder.get, canonical(path).parents)):
                    check_apart(path, host.planned.study, host.folder)


def plan_listed(
    listed: ListedStudy, given: Options, base: Path, earlier: SavedStudy | None
) -> PlannedStudy:
    """Plan a study with the seed that it had before, and if unchanged, with its defaults too.

    So a new default in dossim plays nothing again, while a study that is edited gets today's.
    """
    if earlier:
        given = {"seed": earlier.seed} | given
    if earlier and earlier.kind == listed.kind.name:
        with suppress(InputError):  # Any fault of the file's own recurs below.
            typed = earlier.output["batch_options"].split()
            defaults = {key: each for key, each in options_of(earlier).items() if key not in typed}
            planned = plan_study(listed.kind, Roster(base), defaults | given)
            if is_same_study(earlier, planned.study):
                return planned
    return plan_study(listed.kind, Roster(base), given)
