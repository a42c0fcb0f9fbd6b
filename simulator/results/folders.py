"""A results folder: reading it, and writing in it only what is ours to write."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from simulator.errors import InputError
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Json
from simulator.results.writing import write_whole, writing
from simulator.version import FORMAT

RESULT, CHECKPOINT, REPORT, INDEX = "result.json", "checkpoint.json", "report.html", "index.html"
# Not hidden, since copying a folder often leaves hidden files behind.
MANIFEST = "dossim-files.txt"
LOCK = ".dossim-lock"
OUR_KINDS = (RESULT, CHECKPOINT, REPORT, "tables/*.csv", "charts/*.png")
# The manifest says what may be deleted, so a tampered one must not reach outside the folder.
PLAIN_NAME = re.compile(r"(?:tables/|charts/)?[\w-]+\.(?:json|html|csv|png)")

CHECKED = ("kind", "complete", "study", "evidence")  # All that results are worked out from.
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


@contextmanager
def reading_saved(path: Path) -> Iterator[None]:
    """Explain whatever goes wrong in making sense of a saved file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except DAMAGE as error:
        raise InputError(
            f"{path} is damaged, or is not a dossim result ({type(error).__name__}: {error}). "
            "Restore it from a copy, or run the study again."
        ) from None


def read_study(path: Path) -> SavedStudy:
    with reading_saved(path):
        saved = json.loads(path.read_bytes())
        if saved["format"] <= FORMAT:
            check_intact(saved)
            return SavedStudy.from_json(saved)
    raise InputError(
        f"{path} has format {saved['format']}, and this dossim reads up to format {FORMAT}. "
        "Upgrade dossim to open it."
    )


def checksum(texts: Mapping[str, str]) -> str:
    """A changed digit is still valid JSON, and would give a wrong number that looks right."""
    return hashlib.sha256("".join(texts[key] for key in CHECKED).encode()).hexdigest()


def check_intact(saved: Json) -> None:
    if saved["checksum"] != checksum({key: json.dumps(saved[key]) for key in CHECKED}):
        raise ValueError("it has been changed since it was saved")
    timing, output = saved["timing"], saved["output"]
    json.dumps(timing, allow_nan=False)
    numbers = [saved["format"], saved["engine"], timing.get("play_seconds", 0)]
    if not all(type(each) in (int, float) and 0 <= each < 10**12 for each in numbers):
        raise ValueError("a version or a time is not a number")
    if not all(isinstance(each, str) and "\0" not in each for each in output.values()):
        raise ValueError("a path is not text")


def saved_form(record: SavedStudy, summary: Json) -> bytes:
    """A line for each key, which keeps the top readable and the long lists of tallies short."""
    texts = {k: json.dumps(v, allow_nan=False) for k, v in (record.header() | summary).items()}
    texts["evidence"] = record.evidence_text()
    texts["checksum"] = json.dumps(checksum(texts))
    lines = (f"{json.dumps(key)}: {text}" for key, text in texts.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


class Folder:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(os.path.expanduser(path))

    @classmethod
    def of_results(cls, path: str | os.PathLike[str]) -> "Folder":
        """A folder that holds results, given as itself or as its result.json."""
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

    def latest(self) -> SavedStudy | None:
        """What a study would go on from. A checkpoint is always newer than a result beside it."""
        names = [name for name in (CHECKPOINT, RESULT) if self.has(name)]
        return read_study(self.path / names[0]) if names else None

    def best(self) -> SavedStudy:
        """What to show: a finished result, even if an unfinished study is about to replace it."""
        result = read_study(self.path / RESULT) if self.has(RESULT) else None
        if result and (result.complete or not self.has(CHECKPOINT)):
            return result
        return read_study(self.path / CHECKPOINT)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The operating system drops the lock when a process dies, so none is ever stale."""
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
        with suppress(OSError):
            if set(os.listdir(self.path)) <= {MANIFEST, LOCK}:
                for name in os.listdir(self.path):
                    (self.path / name).unlink()
                self.path.rmdir()

    def present(self) -> set[str]:
        """The files that have the kinds of name that a study writes."""
        found = (path for kind in OUR_KINDS for path in self.path.glob(kind))
        return {path.relative_to(self.path).as_posix() for path in found}

    def ours(self) -> set[str]:
        with suppress(OSError):
            listed = (self.path / MANIFEST).read_text("utf-8", "replace").split()
            return set(filter(PLAIN_NAME.fullmatch, listed))
        with suppress(InputError):  # A result may be sent on its own.
            if self.latest():
                return {RESULT, CHECKPOINT}
        return set()

    def check_ours(self, names: set[str]) -> None:
        if foreign := sorted(name for name in names - self.ours() if self.has(name)):
            raise InputError(
                f"{self.path / foreign[0]} was not written by dossim, and it is in the way. "
                "Move it, or choose another --out."
            )

    def claim(self, record: SavedStudy, overwrite: bool) -> SavedStudy | None:
        """Check that this study may be saved here. Returns what it has played here before."""
        self.check_ours({RESULT, CHECKPOINT, REPORT} if self.ours() else self.present())
        try:
            earlier = self.latest()
        except InputError as error:
            if overwrite:
                return None
            raise InputError(f"{error} To replace it, add --overwrite.") from None
        if not earlier or earlier.study_id == record.study_id:
            return earlier
        if overwrite:
            return None
        going_on = "" if earlier.complete else " `dossim resume` would finish that one."
        raise InputError(
            f"{self.path} holds the results of another study. Choose another --out, or add "
            f"--overwrite to replace them.{going_on}"
        )

    def write(self, files: Mapping[str, bytes]) -> None:
        self.check_ours(set(files))
        if not files.keys() <= self.ours() or not self.has(MANIFEST):
            self.write_manifest({*filter(self.has, self.ours()), *files})
        for name, content in files.items():
            write_whole(self.path / name, content)

    def remove(self, names: set[str]) -> None:
        ours = self.ours()
        for name in names & ours:
            with writing(self.path / name):
                (self.path / name).unlink(missing_ok=True)
        if names & ours:
            self.write_manifest(ours - names)

    def write_manifest(self, names: set[str]) -> None:
        write_whole(self.path / MANIFEST, "".join(f"{name}\n" for name in sorted(names)).encode())

    def save_checkpoint(self, record: SavedStudy) -> None:
        self.write({CHECKPOINT: saved_form(record, {})})

    def save_result(self, record: SavedStudy, summary: Json) -> None:
        """What was drawn from an earlier result goes, since it would now mislead.

        The checkpoint goes last: while it is there, resuming does all this again.
        """
        self.write({RESULT: saved_form(record, summary)})
        self.remove(self.ours() - {RESULT, CHECKPOINT, INDEX})
        self.remove({CHECKPOINT})
