"""A results folder: reading it, and writing in it only what is ours to write."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from simulator.errors import InputError
from simulator.invocation import command_line, program
from simulator.results.manifests import (
    MOVE,
    MOVE_OR_OVERWRITE,
    PLAIN_NAME,
    InTheWayError,
    Manifest,
    digest_of,
    digests_at,
    read_manifest,
    write_manifest,
)
from simulator.results.result_files import read_study, study_as_file
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Json
from simulator.results.writing import canonical, delete, write_whole
from simulator.version import VERSION

RESULT, CHECKPOINT, REPORT, INDEX = "result.json", "checkpoint.json", "report.html", "index.html"
BRIEF = "brief.html"
# Not hidden, since copying a folder often leaves hidden files behind.
MANIFEST = "dossim-files.txt"
LOCK = ".dossim-lock"
OUR_PATTERNS = (RESULT, CHECKPOINT, REPORT, "tables/*.csv", "charts/*.png")
SELF_CHECKING = {RESULT, CHECKPOINT}  # They hold a checksum, so need no digest in the manifest.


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
                f"{folder.path} holds a batch. Run `{program()} batch` on its file again, or "
                "name one study's folder inside it."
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

    def manifest(self) -> Manifest:
        with suppress(OSError):
            return read_manifest(self.path / MANIFEST)
        with suppress(InputError):  # A result may be sent on its own.
            if self.latest_study():
                return {name: set() for name in SELF_CHECKING}
        return {}

    def update_manifest(self, changes: Manifest, dropped: Iterable[str] = ()) -> None:
        before = self.manifest()
        gone = set(dropped) - changes.keys()
        after = {name: each for name, each in (before | changes).items() if name not in gone}
        if after != before or not self.has(MANIFEST):
            write_manifest(self.path / MANIFEST, after)

    def ours(self) -> set[str]:
        """List the files that dossim wrote here."""
        return set(filter(PLAIN_NAME.fullmatch, self.manifest()))

    def drawn(self) -> set[str]:
        """List the files that were made from the result here."""
        return self.ours() - {RESULT, CHECKPOINT, INDEX}

    def edited(self, names: set[str]) -> set[str]:
        """Pick out the files that have been changed since dossim wrote them."""
        known = {name: each for name, each in self.manifest().items() if each and name in names}
        return {name for name, digests in known.items() if digests_at(self.path / name) - digests}

    def check_ours(self, names: set[str]) -> None:
        """Refuse to go on if any of these files is someone else's, or has been edited."""
        self.check_not_foreign(names)
        if edited := self.edited(names):
            raise InTheWayError(self.edit_in_the_way(edited))

    def check_not_foreign(self, names: set[str], remedy: str = MOVE) -> None:
        if foreign := sorted(filter(self.has, names - self.ours())):
            raise InTheWayError(
                f"{self.path / foreign[0]} was not written by dossim, and it is in the way.", remedy
            )

    def check_subfolders(self, names: list[str]) -> None:
        """Refuse to go on if something that is not a folder has one of these names."""
        self.check_not_foreign({name for name in names if not os.path.isdir(self.path / name)})

    def edit_in_the_way(self, edited: set[str]) -> str:
        first = self.path / min(edited)
        return f"{first} has been changed since dossim wrote it, and it is in the way."

    def check_edits(self, overwrite: bool) -> None:
        """Refuse a new result if it would replace a file that has been edited."""
        if not overwrite and (edited := self.edited(self.drawn())):
            raise InTheWayError(self.edit_in_the_way(edited), MOVE_OR_OVERWRITE)

    def give_up_edits(self) -> None:
        """Let the edited files be replaced as they now are, which is what --overwrite allows."""
        if edited := self.edited(self.drawn()):
            self.update_manifest({name: digests_at(self.path / name) for name in edited})

    def encloses(self, path: Path) -> bool:
        return canonical(path).is_relative_to(canonical(self.path))

    def check_apart(self, path: Path, tables: set[str]) -> None:
        """Refuse a file of the user's naming if a study with these tables needs its place."""
        for name in sorted({RESULT, CHECKPOINT, REPORT, MANIFEST, LOCK, *tables}):
            if canonical(path).is_relative_to(canonical(self.path / name)):
                raise InputError(
                    f"Cannot save {path}, since {self.path / name} is one of the files of the "
                    "results. Choose another name."
                )

    def claim(self, is_same: Callable[[SavedStudy], bool], overwrite: bool) -> SavedStudy | None:
        """Make ready to save a study here at once, and return any earlier copy of it."""
        earlier = self.earlier_copy(is_same, overwrite)
        self.check_edits(overwrite)
        self.give_up_edits()
        return earlier

    def earlier_copy(
        self, is_same: Callable[[SavedStudy], bool], overwrite: bool
    ) -> SavedStudy | None:
        """Check that a study may replace the one here, and return what it has played here before.

        `is_same` says whether a saved study is that study.
        """
        names = {RESULT, CHECKPOINT, REPORT} if self.ours() else self.files_like_ours()
        self.check_not_foreign(names, "Move it, or choose another --out.")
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
        resume = command_line(["resume", self.path])
        going_on = "" if earlier.complete else f" To finish that one, run: {resume}"
        release = earlier.output["dossim"]
        other = "another study" if release == VERSION else f"a study by dossim {release}"
        raise InputError(
            f"{self.path} holds the results of {other}. Choose another --out, or add "
            f"--overwrite to replace them.{going_on}"
        )

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write files by their relative names, listing them in the manifest first."""
        self.check_ours(set(files))
        # After a crash, old or new may be there.
        self.expect({n: {digest_of(files[n]), *digests_at(self.path / n)} for n in files})
        for name, content in files.items():
            write_whole(self.path / name, content)

    def write_study(self, name: str, study: SavedStudy, summary: Json) -> None:
        """Write a result or a checkpoint, which has its own checksum in place of a digest."""
        self.check_ours({name})
        self.expect({name: set()})
        write_whole(self.path / name, study_as_file(study, summary))

    def expect(self, listed: Manifest) -> None:
        """List files that are about to be written, and forget any that have gone."""
        self.update_manifest(listed, dropped=(name for name in self.ours() if not self.has(name)))

    def remove(self, names: set[str]) -> None:
        """Delete those of these files that are ours, and have not been edited."""
        if spent := (names & self.ours()) - self.edited(names):
            for name in spent:
                delete(self.path / name)
            self.update_manifest({}, dropped=spent)

    def save_checkpoint(self, study: SavedStudy) -> None:
        self.write_study(CHECKPOINT, study, {})

    def save_result(self, study: SavedStudy, summary: Json) -> None:
        """Save a result, and delete what was drawn from an earlier one, which would now mislead.

        The checkpoint goes last: while it is there, resuming does all this again.
        """
        self.write_study(RESULT, study, summary)
        self.remove(self.drawn())
        self.remove({CHECKPOINT})
