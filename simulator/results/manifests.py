"""A results folder's manifest: the files that dossim wrote, and digests that show a later edit.

A line has a file's name, and then the digest of each content that dossim may replace there.
"""

import hashlib
import os
import re
from pathlib import Path

from simulator.errors import InputError
from simulator.results.writing import write_whole, writing

Manifest = dict[str, set[str]]  # Digests, by a name inside the folder or by a file's URI.

# The manifest says what may be deleted, so a tampered one must not reach outside the folder.
PLAIN_NAME = re.compile(r"(?:tables/|charts/)?[\w-]+\.(?:json|html|csv|png)|[0-9]+\.toml")

MOVE = "Move or rename it, and try again."
MOVE_OR_OVERWRITE = "Move or rename it, or add --overwrite to replace it."


class InTheWayError(InputError):
    """A file that dossim would write holds something of the user's."""

    def __init__(self, cause: str, remedy: str = MOVE) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause = cause


def read_manifest(path: Path) -> Manifest:
    lines = map(str.split, path.read_text("utf-8", "replace").splitlines())
    return {words[0]: set(words[1:]) for words in lines if words}


def write_manifest(path: Path, manifest: Manifest) -> None:
    lines = (" ".join([name, *sorted(digests)]) for name, digests in sorted(manifest.items()))
    write_whole(path, "".join(f"{line}\n" for line in lines).encode())


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digests_at(path: Path) -> set[str]:
    """Return the digest of the file at a path, or none if no file is there."""
    if not os.path.isfile(path):
        return set()
    with writing(path), path.open("rb") as file:
        return {hashlib.file_digest(file, "sha256").hexdigest()}
