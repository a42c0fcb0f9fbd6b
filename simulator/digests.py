"""Short names for content, which change when it does."""

import hashlib
from functools import cache
from pathlib import Path


def digest(*parts: object) -> str:
    """Hash some values by their repr, which must be the same in every process."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


@cache
def source_digest(folder: Path, *patterns: str) -> str:
    """Hash the lines of the files that match some patterns. Git on Windows changes their ends."""
    paths = (path for glob in patterns for path in sorted(folder.glob(glob)))
    return digest([path.read_bytes().splitlines() for path in paths])


def derived_seed(seed: int, *purpose: object) -> int:
    """Derive a seed whose deals are unrelated to those of `seed`, and of any other purpose."""
    return int(digest(seed, *purpose), 16) % 2**53
