"""Planning each study of a batch, and recognising what an earlier run of the batch left."""

import os
import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from dossim.batches.files import ListedStudy
from dossim.running.options import (
    RunOptions,
    check_apart,
    check_outputs,
    files_of,
    own_study,
)
from dossim.running.plans.planning import PlannedStudy, plan_study
from dossim.running.results.identity import is_outdated, is_same_study
from dossim.running.results.result import Result
from reports.studies import arguments_of
from simulator.digests import digest
from simulator.errors import InputError
from simulator.results.folders import Folder, is_saved_by
from simulator.results.saved_study import SavedStudy
from simulator.results.writing import canonical
from strategies.players import Roster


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


def slug(name: str) -> str:
    """Name a study's folder in ASCII, which every file system can hold.

    A word in another script becomes a digest.
    """
    letters = unicodedata.normalize("NFKD", name.casefold())
    words = re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    joined = "-".join(word if word.isascii() else digest(word)[:6] for word in words)
    return joined[:100] or "study"


def entries_for(
    studies: list[ListedStudy], file: Path, batch_folder: Folder, options: RunOptions
) -> list[BatchEntry]:
    """Plan the studies of the batch in `file`, each in a folder of its own."""
    by_slug = defaultdict(list)
    for listed in studies:
        by_slug[slug(listed.name)].append(listed)
    keepers = {keeper_of(plain, alike, file, batch_folder) for plain, alike in by_slug.items()}
    entries = [
        entry_for(each, file, batch_folder, options, has_plain_name=each.name in keepers)
        for each in studies
    ]
    check_outputs_differ(entries)
    return entries


def folder_of(listed: ListedStudy, batch_folder: Folder, has_plain_name: bool) -> Folder:
    """Return a study's folder. A digest tells apart names such as "Hand +1" and "Hand -1"."""
    ending = "" if has_plain_name else f"_{digest(listed.name)[:6]}"  # No slug has an underscore.
    return Folder(batch_folder.path / f"{slug(listed.name)}{ending}")


def keeper_of(plain: str, alike: list[ListedStudy], file: Path, batch_folder: Folder) -> str | None:
    """Name the study whose folder is called `plain`, of those that have that slug, if any is.

    It is the one that was played there, or else the only one. Their order plays no part.
    """
    homeless = [each for each in alike if not folder_of(each, batch_folder, False).has_results()]
    earlier = own_study(Folder(batch_folder.path / plain), label_of(file, plain))
    if earlier and "batch_name" in earlier.output:
        homeless = [each for each in homeless if each.name == earlier.output["batch_name"]]
    return homeless[0].name if len(homeless) == 1 else None


def label_of(file: Path, folder_name: str) -> str:
    return f"{file.name}: {folder_name}"


def question_in(listed: ListedStudy) -> dict[str, object]:
    """Return the options of a study that bear on its results."""
    return {name: value for name, value in listed.options.items() if name != "save_games"}


def entry_for(
    listed: ListedStudy,
    file: Path,
    batch_folder: Folder,
    options: RunOptions,
    has_plain_name: bool = True,
) -> BatchEntry:
    """Plan one study of the batch in `file`, and check that it may write what it would."""
    folder, given = folder_of(listed, batch_folder, has_plain_name), question_in(listed)
    label, options = label_of(file, folder.path.name), replace(options, out=folder.path)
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
    listed: ListedStudy, given: dict[str, object], base: Path, earlier: SavedStudy | None
) -> PlannedStudy:
    """Plan a study with the seed that it had before, and if unchanged, with its defaults too.

    So a new default in dossim plays nothing again, while a study that is edited gets today's.
    """
    if earlier:
        given = {"seed": earlier.seed} | given
    if earlier and earlier.kind == listed.kind.name:
        with suppress(InputError):  # Any fault of the file's own recurs below.
            planned = plan_study(listed.kind, Roster(base), defaults_used_by(earlier) | given)
            if is_same_study(earlier, planned.study):
                return planned
    return plan_study(listed.kind, Roster(base), given)


def defaults_used_by(study: SavedStudy) -> dict[str, object]:
    """Return the arguments of a saved study that its batch file did not give."""
    arguments, given = arguments_of(study), study.output["batch_options"].split()
    return {name: value for name, value in arguments.to_json().items() if name not in given}
