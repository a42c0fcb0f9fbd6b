"""A results folder: reading it, and writing in it only what is ours to write."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from simulator.errors import InputError
from simulator.results.result_files import read_study, study_as_file
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Json
from simulator.results.writing import write_whole, writing

RESULT, CHECKPOINT, REPORT, INDEX = "result.json", "checkpoint.json", "report.html", "index.html"
# Not hidden, since copying a folder often leaves hidden files behind.
MANIFEST = "dossim-files.txt"
LOCK = ".dossim-lock"
OUR_PATTERNS = (RESULT, CHECKPOINT, REPORT, "tables/*.csv", "charts/*.png")
# The manifest says what may be deleted, so a tampered one must not reach outside the folder.
PLAIN_NAME = re.compile(r"(?:tables/|charts/)?[\w-]+\.(?:json|html|csv|png)")


class Folder:
    """A results folder. Its manifest lists the files that dossim wrote, and may replace."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(os.path.expanduser(path))

    @classmethod
    def of_results(cls, path: str | os.PathLike[str]) -> "Folder":
        """Find a folder that holds results, given as itself or as its result.json."""
        given = Path(path)
        folder = cls(given.parent if given.name in (RESULT, CHECKPOINT) else given)
        if not folder.has_results() and folder.has(INDEX):
            raise InputError(
                f"{folder.path} holds a batch. Run `dossim batch` on its file again, or name one "
                "study's folder inside it."
            )
        if not folder.has_results():
            raise InputError(
                f"There are no results in {folder.path}. Name a folder that holds a {RESULT}; "
                "by default they are under dossim-results."
            )
        return folder

    def has(self, name: str) -> bool:
        return os.path.lexists(self.path / name)

    def has_results(self) -> bool:
        return self.has(RESULT) or self.has(CHECKPOINT)

    def has_finished_result(self) -> bool:
        with suppress(InputError):
            return read_study(self.path / RESULT).complete
        return False

    def latest_study(self) -> SavedStudy | None:
        """Read what a study would go on from. A checkpoint is newer than a result beside it."""
        names = [name for name in (CHECKPOINT, RESULT) if self.has(name)]
        return read_study(self.path / names[0]) if names else None

    def study_to_show(self) -> SavedStudy:
        """Read the finished result, even if an unfinished study is about to replace it."""
        result = read_study(self.path / RESULT) if self.has(RESULT) else None
        if result and (result.complete or not self.has(CHECKPOINT)):
            return result
        return read_study(self.path / CHECKPOINT)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other dossims out of the folder, creating it if need be.

        The operating system drops the lock when a process dies, so none is ever stale.
        """
        import filelock

        lock, existed = filelock.FileLock(self.path / LOCK, timeout=0), os.path.isdir(self.path)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except filelock.Timeout:
            raise InputError(
                f"Another dossim is writing to {self.path}. Wait for it, or use another folder."
            ) from None
        except FileExistsError:
            raise InputError(f"{self.path} is a file. Give the name of a folder.") from None
        except OSError as error:
            raise InputError(
                f"Cannot write to the folder {self.path}: {error.strerror}. Use another folder."
            ) from None
        try:
            yield
        finally:
            lock.release()
            if not existed:
                self.remove_if_unused()

    def remove_if_unused(self) -> None:
        """Delete the folder if it holds nothing but our own bookkeeping."""
        with suppress(OSError):
            if set(os.listdir(self.path)) <= {MANIFEST, LOCK}:
                for name in os.listdir(self.path):
                    (self.path / name).unlink()
                self.path.rmdir()

    def files_like_ours(self) -> set[str]:
        """List the files that have the kinds of name that a study writes."""
        found = (path for pattern in OUR_PATTERNS for path in self.path.glob(pattern))
        return {path.relative_to(self.path).as_posix() for path in found}

    def ours(self) -> set[str]:
        """List the files that dossim wrote here."""
        with suppress(OSError):
            listed = (self.path / MANIFEST).read_text("utf-8", "replace").split()
            return set(filter(PLAIN_NAME.fullmatch, listed))
        with suppress(InputError):  # A result may be sent on its own.
            if self.latest_study():
                return {RESULT, CHECKPOINT}
        return set()

    def check_ours(self, names: set[str]) -> None:
        """Refuse to go on if any of these files exists and is someone else's."""
        if foreign := sorted(name for name in names - self.ours() if self.has(name)):
            raise InputError(
                f"{self.path / foreign[0]} was not written by dossim, and it is in the way. "
                "Move it, or choose another --out."
            )

    def claim(self, is_same: Callable[[SavedStudy], bool], overwrite: bool) -> SavedStudy | None:
        """Check that a study may be saved here, and return what it has played here before.

        `is_same` says whether a saved study is that study.
        """
        self.check_ours({RESULT, CHECKPOINT, REPORT} if self.ours() else self.files_like_ours())
        try:
            earlier = self.latest_study()
        except InputError as error:
            if overwrite:
                return None
            raise InputError(f"{error} To replace it, add --overwrite.") from None
        if not earlier or is_same(earlier):
            return earlier
        if overwrite:
            return None
        going_on = "" if earlier.complete else " `dossim resume` would finish that one."
        raise InputError(
            f"{self.path} holds the results of another study. Choose another --out, or add "
            f"--overwrite to replace them.{going_on}"
        )

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write files by their relative names, listing them in the manifest first."""
        self.check_ours(set(files))
        if not files.keys() <= self.ours() or not self.has(MANIFEST):
            self.write_manifest({*filter(self.has, self.ours()), *files})
        for name, content in files.items():
            write_whole(self.path / name, content)

    def remove(self, names: set[str]) -> None:
        """Delete those of these files that are ours."""
        ours = self.ours()
        for name in names & ours:
            with writing(self.path / name):
                (self.path / name).unlink(missing_ok=True)
        if names & ours:
            self.write_manifest(ours - names)

    def write_manifest(self, names: set[str]) -> None:
        write_whole(self.path / MANIFEST, "".join(f"{name}\n" for name in sorted(names)).encode())

    def save_checkpoint(self, study: SavedStudy) -> None:
        self.write({CHECKPOINT: study_as_file(study, {})})

    def save_result(self, study: SavedStudy, summary: Json) -> None:
        """Save a result, and delete what was drawn from an earlier one, which would now mislead.

        The checkpoint goes last: while it is there, resuming does all this again.
        """
        self.write({RESULT: study_as_file(study, summary)})
        self.remove(self.ours() - {RESULT, CHECKPOINT, INDEX})
        self.remove({CHECKPOINT})
