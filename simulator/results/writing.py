"""Writing files so that a crash or a full disk leaves the old file or the new, never a part."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from simulator.errors import DossimError, InputError, quoted

LONGEST_NAME = 200  # Bytes, which leaves room for the endings of temporary files.
RETRY_SECONDS = (0.02, 0.08, 0.2, 0.4, 0.8)  # The pauses before each further try.


class FileInUseError(DossimError):
    """A file may not be changed. On Windows that is so for as long as a program has it open."""


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write a file into an error that says what to do."""
    try:
        yield
    except PermissionError as error:
        raise FileInUseError(
            f"Cannot write {path}: {error.strerror or error}. What was saved earlier is intact; "
            f"close {path.name} in any program that has it open, such as Excel, or allow writing "
            "there, and try again."
        ) from None
    except OSError as error:
        raise DossimError(
            f"Cannot write {path}: {error.strerror or error}. What was saved earlier is intact; "
            "make room or allow writing there, and try again."
        ) from None


def with_retries(change: Callable[[], object], path: Path) -> None:
    """Make a change to a file, waiting briefly for a virus scanner or the like to let go of it."""
    with writing(path):
        for pause in RETRY_SECONDS:
            with suppress(PermissionError):
                change()
                return
            time.sleep(pause)
        change()


def move(source: Path, target: Path) -> None:
    with_retries(lambda: os.replace(source, target), target)


def delete(path: Path) -> None:
    with_retries(lambda: path.unlink(missing_ok=True), path)


@contextmanager
def replacing(path: Path, place: Callable[[Path], None] | None = None) -> Iterator[Path]:
    """Yield a name beside `path` to write to. Once that is whole, move it there or `place` it."""
    beside = path.with_name(f".{path.name}.dossim-new")
    with writing(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            delete(beside)
            yield beside
            with_retries(lambda: flush_to_disk(beside), path)
            if place:
                place(beside)
            else:
                move(beside, path)
        finally:
            with suppress(OSError):
                beside.unlink(missing_ok=True)


def flush_to_disk(path: Path) -> None:
    with path.open("ab") as file:
        os.fsync(file.fileno())


def write_whole(path: Path, content: bytes | Iterable[bytes]) -> None:
    with replacing(path) as beside, beside.open("wb") as file:
        file.writelines([content] if isinstance(content, bytes) else content)


def canonical(path: str | os.PathLike[str]) -> Path:
    """Spell a path so that two names of one file are equal. Windows and macOS ignore case."""
    real = os.path.realpath(path) if is_possible(Path(path)) else os.fspath(path)
    return Path(real.casefold() if sys.platform in ("win32", "darwin") else real)


def is_possible(path: Path) -> bool:
    """Say whether a file system could hold a file of this name."""
    with suppress(UnicodeError):
        return b"\0" not in os.fsencode(path) and len(os.fsencode(path.name)) <= LONGEST_NAME
    return False


def check_writable(path: Path, overwrite: bool) -> None:
    """Refuse, before any game is played, a file that could not or should not be written."""
    if not is_possible(path):
        raise InputError(f"{quoted(path.name)} cannot be the name of a file. Choose another.")
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder. Give the name of a file.")
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"{path} is a pipe or device. Give the name of a file.")
    if os.path.lexists(path) and not overwrite:
        raise InputError(f"{path} already exists. Choose another name, or add --overwrite.")
    folder = next(parent for parent in path.absolute().parents if os.path.lexists(parent))
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
