"""Writing files so that a crash or a full disk leaves the old file or the new, never a part."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from simulator.errors import DossimError, InputError, quoted

LONGEST_NAME = 200  # Bytes, which leaves room for the endings of temporary files.


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write a file into an error that says what to do."""
    try:
        yield
    except OSError as error:
        raise DossimError(
            f"Cannot write {path}: {error.strerror or error}. What was saved earlier is intact; "
            "make room or allow writing there, and try again."
        ) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a name beside `path` to write to, and move that into place once it is whole."""
    beside = path.with_name(f".{path.name}.dossim-new")
    with writing(path):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            beside.unlink(missing_ok=True)
            yield beside
            with beside.open("rb+") as file:
                os.fsync(file.fileno())
            os.replace(beside, path)
        finally:
            with suppress(OSError):
                beside.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as beside:
        beside.write_bytes(content)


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
