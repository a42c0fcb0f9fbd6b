"""The compile cache: a folder for each version of each compiled function.

numba's own cache notices neither an edit to a function that is called nor a change of options, so
everything that could change the machine code goes into the folder's name instead. Nor does it
notice damage, which may crash or give wrong results, so each file here begins with a checksum.
"""

import hashlib
import os
import re
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

import numba
import platformdirs
from numba.core.registry import cpu_target

from simulator.digests import digest, source_digest

# Kernels read constants from the last three, as well as from each other.
ENGINE_SOURCES = (
    "compiler/*.py",
    "engine/**/*.py",
    "cards.py",
    "rules/*.py",
    "config/expressions.py",
)
ENTRY_NAME = re.compile(r"\w+_[0-9a-f]{24}")
KEPT_DAYS = 30


def cache_folder() -> Path:
    return Path(os.environ.get("DOSSIM_CACHE") or platformdirs.user_cache_dir("dossim"))


def processor() -> object:
    """Name the system, processor and instruction sets compiled for. Machines may share a cache."""
    return cpu_target.target_context.codegen().magic_tuple()


def entry_name(function_name: str, key: str) -> str:
    """Name one version of a compiled function. `key` identifies any source outside the engine."""
    engine = source_digest(Path(__file__).parent.parent, *ENGINE_SOURCES)
    compiler = (numba.__version__, numba.config.BOUNDSCHECK, sys.version, processor())
    return f"{function_name}_{digest(engine, key, compiler)}"


def mark_used(entry: Path) -> None:
    """Create an entry's folder if need be, and keep it from being pruned."""
    entry.mkdir(parents=True, exist_ok=True)
    with suppress(OSError):  # A cache that is read-only can still be loaded from.
        os.utime(entry)


def read(file: Path) -> bytes | None:
    """Return what was written to a file of an entry, unless it is missing or damaged."""
    with suppress(OSError):
        checksum, _, content = file.read_bytes().partition(b"\n")
        if checksum == checksum_of(content):
            mark_used(file.parent)
            return content
    return None


def write(file: Path, content: bytes) -> None:
    """Write a file of an entry. Until it is whole, other processes take it for a damaged one."""
    with suppress(OSError):  # A cache that cannot be written only costs time.
        mark_used(file.parent)
        file.write_bytes(checksum_of(content) + b"\n" + content)


def checksum_of(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def prune() -> None:
    """Delete the entries that have not been used for KEPT_DAYS, and nothing else in the folder."""
    oldest_kept = time.time() - KEPT_DAYS * 24 * 3600
    for entry in cache_folder().iterdir():
        with suppress(OSError):  # Another dossim may be pruning too.
            if ENTRY_NAME.fullmatch(entry.name) and entry.stat().st_mtime < oldest_kept:
                shutil.rmtree(entry)
