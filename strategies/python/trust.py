"""Which Python files the user has named themselves, so that a TOML strategy may be based on them.

A TOML file looks like data, and may come from a stranger, so it must not run unknown code.
"""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from simulator.compiler.cache import cache_folder
from simulator.digests import digest

named_in_this_process: set[Path] = set()  # In case the marks cannot be written.


def data_folder() -> Path:
    """Return where dossim keeps what, unlike the cache, it could not work out again."""
    return Path(os.environ.get("DOSSIM_DATA") or platformdirs.user_data_dir("dossim"))


def mark_of(path: Path, folder: Path) -> Path:
    return folder / "trusted" / digest(str(path.resolve()))


def trust(path: Path) -> None:
    """Remember that the user has named this file."""
    named_in_this_process.add(path.resolve())
    with suppress(OSError):
        mark_of(path, data_folder()).mkdir(parents=True, exist_ok=True)


def is_trusted(path: Path) -> bool:
    """Say whether the user has named this file. dossim 0.1 kept its marks in the cache."""
    marks = (mark_of(path, folder) for folder in (data_folder(), cache_folder()))
    return path.resolve() in named_in_this_process or any(map(os.path.isdir, marks))
