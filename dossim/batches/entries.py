"""Planning each study of a batch, and recognising what an earlier run of the batch left."""

import os
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from dossim.batches.files import ListedStudy
from dossim.hints import FilePath
from dossim.running.execution import claim
from dossim.running.identity import is_same_study
from dossim.running.options import RunOptions
from dossim.running.planning import PlannedStudy, plan_study
from dossim.running.result import Result
from reports.studies import arguments_of
from simulator.digests import digest
from simulator.errors import InputError
from simulator.results.folders import Folder
from simulator.results.saved_study import SavedStudy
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
    def files(self) -> list[FilePath]:
        """The files that it writes outside its folder."""
        return [path for path in (self.options.save_games, self.planned.plan.saves) if path]


def slug(name: str) -> str:
    """Name a study's folder in ASCII, which every file system can hold.

    A word in another script becomes a digest.
    """
    letters = unicodedata.normalize("NFKD", name.casefold())
    words = re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
    joined = "-".join(word if word.isascii() else digest(word)[:6] for word in words)
    return joined[:100] or "study"


def entry_for(
    listed: ListedStudy, file: Path, batch_folder: Folder, options: RunOptions
) -> BatchEntry:
    """Plan one study of the batch in `file`, and check that it may write what it would."""
    folder, given = Folder(batch_folder.path / slug(listed.name)), dict(listed.options)
    label = f"{file.name}: {folder.path.name}"
    own = own_earlier_study(folder, label)
    if "save_games" in given:
        rows = file.parent / os.path.expanduser(str(given.pop("save_games")))
        options = replace(options, save_games=rows)
    with listed.locating_errors():
        planned = plan_listed(listed, given, file.parent, own)
        planned.study.output |= {"batch_study": label, "batch_options": " ".join(given)}
        options.check_outputs(planned, own)
        # A study that the file has changed replaces its own earlier results, and no other's.
        options = replace(options, out=folder.path, overwrite=options.overwrite or own is not None)
        earlier = claim(folder, planned, options)
    return BatchEntry(listed, planned, options, folder, finished=bool(earlier and earlier.complete))


def own_earlier_study(folder: Folder, label: str) -> SavedStudy | None:
    """Return what this same line of the batch saved before, whether or not it has since changed."""
    with suppress(InputError):  # Claiming the folder explains the damage.
        earlier = folder.latest_study()
        if earlier and earlier.output.get("batch_study") == label:
            return earlier
    return None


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
    arguments = arguments_of(study)
    if "batch_options" in study.output:
        given = study.output["batch_options"].split()
    else:  # dossim 0.1 did not note them, but its defaults are those of Arguments.
        given = list(arguments.non_defaults())
    return {name: value for name, value in arguments.to_json().items() if name not in given}
