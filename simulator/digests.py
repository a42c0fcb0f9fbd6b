"""Short names for content, which change when it does."""

import hashlib
from functools import cache
from pathlib import Path


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


@cache
def source_digest(folder: Path, *patterns: str) -> str:
    return digest([path.read_bytes() for glob in patterns for path in sorted(folder.glob(glob))])
