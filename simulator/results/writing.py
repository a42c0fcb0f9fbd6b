"""Writing files so that a crash or a full disk leaves the old file or the new, never a part."""

import os
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from simulator.errors import DossimError, InputError, quoted

LONGEST_NAME = 200  # Bytes, which leaves room for the endings of temporary files.
RETRY_SECONDS = (0.02, 0.08, 0.2, 0.4, 0.8)  # The pauses before each further try.


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write a file into an error that says what to do."""
    try:
        yield
    except OSError as error:
        closing = f"close {path.name} in any program that has it open, such as Excel,"
        remedy = closing if isinstance(error, PermissionError) else "make room"
        raise DossimError(
            f"Cannot write {path}: {error.strerror or error}. What was saved earlier is intact; "
            f"{remedy} or allow writing there, and try again."
        ) from None


def write_whole(path: Path, content: bytes | Iterable[bytes]) -> None:
    with temporary_beside(path) as temporary:
        with temporary.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        move(temporary, path)


@contextmanager
def temporary_beside(path: Path) -> Iterator[Path]:
    """Yield a free name in a file's folder, and afterwards delete anything left under it."""
    temporary = path.with_name(f".{path.name}.dossim-new")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.unlink(missing_ok=True)
        try:
            yield temporary
        finally:
            temporary.unlink(missing_ok=True)


def move(source: Path, target: Path) -> None:
    """Put a finished file in another's place, in one step."""
    with writing(target):
        flush_to_disk(source)
        # Windows refuses while any program, such as a virus scanner, is reading the target.
        for pause in RETRY_SECONDS:
            with suppress(PermissionError):
                os.replace(source, target)
                return
            time.sleep(pause)
        os.replace(source, target)


def flush_to_disk(path: Path) -> None:
    with path.open("ab") as file:
        os.fsync(file.fileno())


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
