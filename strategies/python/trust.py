"""Which Python files the user has named themselves, so that a TOML strategy may be based on them.

A TOML file looks like data, and may come from a stranger, so it must not run unknown code.
"""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from simulator.digests import digest

named_in_this_process: set[Path] = set()  # In case the marks cannot be written.


def data_folder() -> Path:
    """Return where dossim keeps what, unlike the cache, it could not work out again."""
    return Path(os.environ.get("DOSSIM_DATA") or platformdirs.user_data_dir("dossim"))


def mark_of(path: Path) -> Path:
    return data_folder() / "trusted" / digest(str(path.resolve()))


def trust(path: Path) -> None:
    """Remember that the user has named this file."""
    named_in_this_process.add(path.resolve())
    with suppress(OSError):
        mark_of(path).mkdir(parents=True, exist_ok=True)


def is_trusted(path: Path) -> bool:
    """Say whether the user has named this file."""
    return path.resolve() in named_in_this_process or os.path.isdir(mark_of(path))
