"""Short names for content, which change when it does."""

import hashlib
from functools import cache
from pathlib import Path


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


@cache
def source_digest(folder: Path, *patterns: str) -> str:
    return digest([path.read_bytes() for glob in patterns for path in sorted(folder.glob(glob))])


def derived_seed(seed: int, *purpose: object) -> int:
    """A seed whose deals have nothing to do with those of `seed`, or of any other purpose."""
    return int(digest(seed, *purpose), 16) % 2**53
