"""Reading a results folder, and writing only what is ours to write, in it or outside it.

The folder's manifest has a line for each file that dossim wrote: its name, and then the digest of
each content that dossim may replace there. Anything else under that name is the user's.
"""

import hashlib
import logging
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final

from simulator.errors import DossimError, InputError
from simulator.invocation import command_line, program
from simulator.results.result_files import read_study, study_as_file
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Json
from simulator.results.writing import canonical, check_writable, move, write_whole, writing
from simulator.version import VERSION

RESULT, CHECKPOINT, REPORT, INDEX = "result.json", "checkpoint.json", "report.html", "index.html"
BRIEF = "brief.html"
# Not hidden, since copying a folder often leaves hidden files behind.
MANIFEST = "dossim-files.txt"
LOCK = ".dossim-lock"
OUR_PATTERNS = (RESULT, CHECKPOINT, REPORT, "tables/*.csv", "charts/*.png")
SELF_CHECKING = {RESULT, CHECKPOINT}  # They hold a checksum, so need no digest in the manifest.
# The manifest says what may be deleted, so a tampered one must not reach outside the folder.
PLAIN_NAME = re.compile(r"(?:tables/|charts/)?[\w-]+\.(?:json|html|csv|png)|[0-9]+\.toml")
FILE_KEYS: Final = ("saved", "save_games")  # The keys of `output` that name outside files.
DIGEST_LENGTH = 8  # In a file's name.

MOVE = "Move or rename it, and try again."

Manifest = dict[str, set[str]]  # Digests, by a name inside the folder or by a file's URI.


class InTheWayError(InputError):
    """A file that dossim would write holds something of the user's."""

    def __init__(self, cause: str, remedy: str = MOVE) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause = cause


def digests_at(path: Path) -> set[str]:
    """Return the digest of the file at a path, or none if no file is there."""
    if not os.path.isfile(path):
        return set()
    with writing(path), path.open("rb") as file:
        return {hashlib.file_digest(file, "sha256").hexdigest()}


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
            lines = (self.path / MANIFEST).read_text("utf-8", "replace").splitlines()
            return {words[0]: set(words[1:]) for words in map(str.split, lines) if words}
        with suppress(InputError):  # A result may be sent on its own.
            if self.latest_study():
                return {name: set() for name in SELF_CHECKING}
        return {}

    def update_manifest(self, changes: Manifest) -> None:
        """List files that are about to be written, and forget any here that have gone."""
        before = self.manifest()
        gone = {name for name in self.ours() if not self.has(name)}
        after = {name: each for name, each in before.items() if name not in gone} | changes
        if after != before or not self.has(MANIFEST):
            lines = (" ".join([name, *sorted(after[name])]) + "\n" for name in sorted(after))
            write_whole(self.path / MANIFEST, "".join(lines).encode())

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

    def check_ours(self, names: set[str], remedy: str = MOVE) -> None:
        """Refuse to go on if any of these files is someone else's, or has been edited."""
        self.check_not_foreign(names, remedy)
        if edited := sorted(self.edited(names)):
            cause = "has been changed since dossim wrote it, and it is in the way."
            raise InTheWayError(f"{self.path / edited[0]} {cause}", remedy)

    def check_not_foreign(self, names: set[str], remedy: str = MOVE) -> None:
        if foreign := sorted(filter(self.has, names - self.ours())):
            cause = "was not written by dossim, and it is in the way."
            raise InTheWayError(f"{self.path / foreign[0]} {cause}", remedy)

    def check_subfolders(self, names: list[str]) -> None:
        """Refuse to go on if something that is not a folder has one of these names."""
        self.check_not_foreign({name for name in names if not os.path.isdir(self.path / name)})

    def check_edits(self, overwrite: bool) -> None:
        """Refuse a new result if it would replace a file that has been edited."""
        if not overwrite:
            self.check_ours(self.drawn(), "Move or rename it, or add --overwrite to replace it.")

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
        digests = {name: {hashlib.sha256(files[name]).hexdigest()} for name in files}
        # After a crash, old or new may be there.
        self.update_manifest({name: digests[name] | digests_at(self.path / name) for name in files})
        for name, content in files.items():
            write_whole(self.path / name, content)

    def write_study(self, name: str, study: SavedStudy, summary: Json) -> None:
        """Write a result or a checkpoint, which has its own checksum in place of a digest."""
        self.check_ours({name})
        self.update_manifest({name: set()})
        write_whole(self.path / name, study_as_file(study, summary))

    def remove(self, names: set[str]) -> None:
        """Delete those of these files that are ours, and have not been edited."""
        if spent := (names & self.ours()) - self.edited(names):
            for name in spent:
                with writing(self.path / name):
                    (self.path / name).unlink(missing_ok=True)
            self.update_manifest({})

    def save_checkpoint(self, study: SavedStudy) -> None:
        self.write_study(CHECKPOINT, study, {})

    def save_result(self, study: SavedStudy, summary: Json) -> None:
        """Save a result, and delete what was drawn from an earlier one, which would now mislead.

        The checkpoint goes last: while it is there, resuming does all this again.
        """
        self.write_study(RESULT, study, summary)
        self.remove(self.drawn())
        self.remove({CHECKPOINT})


def partial_of(path: Path, study: SavedStudy) -> Path:
    """Return the name that one of a study's outside files has until the study is finished."""
    return path.with_name(f"{path.name}.{study.header_digest[:DIGEST_LENGTH]}.partial")


def is_saved_by(study: SavedStudy | None, path: Path) -> bool:
    saved = [study.output[key] for key in FILE_KEYS if key in study.output] if study else []
    return canonical(path) in map(canonical, saved)


class OutsideFile:
    """A file that a study saves under a name of the user's choosing: its games, or a strategy.

    It replaces only what dossim wrote and nobody changed, or what was there when --overwrite was
    given. The manifest of the study's folder, if it has one, remembers which.
    """

    def __init__(self, path: Path, folder: Folder | None) -> None:
        check_writable(path, overwrite=True)
        self.path, self.folder = path, folder
        self.uri = (Path(os.path.realpath(path.parent)) / path.name).as_uri()
        self.replaceable = folder.manifest().get(self.uri, set()) if folder else set()

    def check_ours(self, remedy: str = MOVE) -> None:
        """Refuse to go on if something is there that may not be replaced."""
        if os.path.lexists(self.path) and not digests_at(self.path) & self.replaceable:
            changed = "has been changed outside dossim, and it is in the way."
            cause = changed if self.replaceable else "already exists."
            raise InTheWayError(f"{self.path} {cause}", remedy)

    def remember(self, replaceable: set[str]) -> None:
        self.replaceable = replaceable
        if self.folder:
            self.folder.update_manifest({self.uri: replaceable})

    def replace_with(self, whole: Path) -> None:
        """Move a finished file into place."""
        new = digests_at(whole)
        try:
            if os.path.exists(self.path) and digests_at(self.path) != new:
                self.check_ours()
            self.remember(self.replaceable | new)  # Either may be there after a crash.
            move(whole, self.path)
        except DossimError:
            if self.folder:
                raise
            # With no folder to resume from, an error would lose all that was played.
            wanted = self.path
            self.path = wanted.with_stem(f"{wanted.stem}-{min(new)[:DIGEST_LENGTH]}")
            move(whole, self.path)
            logging.getLogger("dossim").warning(
                "%s was changed or opened during the study, so it is left as it is. Use %s.",
                wanted,
                self.path,
            )
        self.remember(new)
