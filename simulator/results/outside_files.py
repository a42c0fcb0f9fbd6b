"""The files that a study saves under names of the user's choosing: its games, or a strategy.

Each is written as FILE.DIGEST.partial, and takes its own name only once the study is finished.
It replaces only what dossim wrote and nobody changed, or what was there when --overwrite was given.
"""

import logging
import os
from pathlib import Path
from typing import Final

from simulator.results.folders import Folder
from simulator.results.manifests import MOVE_OR_OVERWRITE, InTheWayError, digests_at
from simulator.results.saved_study import SavedStudy
from simulator.results.writing import FileInUseError, canonical, check_writable, move

DIGEST_LENGTH = 8
FILE_KEYS: Final = ("saved", "save_games")  # The keys of a study's `output` that name such files.


def partial_of(path: Path, study: SavedStudy) -> Path:
    """Return the name that one of a study's files has until the study is finished."""
    return path.with_name(f"{path.name}.{study.header_digest[:DIGEST_LENGTH]}.partial")


def is_saved_by(study: SavedStudy | None, path: Path) -> bool:
    saved = [study.output[key] for key in FILE_KEYS if key in study.output] if study else []
    return canonical(path) in map(canonical, saved)


class OutsideFile:
    """One such file. The folder's manifest remembers what may be replaced there."""

    def __init__(self, path: Path, folder: Folder | None, earlier: SavedStudy | None) -> None:
        """`earlier` is the study that the folder holds, if it is the caller's to replace."""
        check_writable(path, overwrite=True)
        self.path, self.folder = path, folder
        self.is_named_already = is_saved_by(earlier, path)
        self.replaceable = folder.manifest().get(self.uri, set()) if folder else set()

    @property
    def uri(self) -> str:
        return (Path(os.path.realpath(self.path.parent)) / self.path.name).as_uri()

    def check(self, overwrite: bool) -> None:
        """Refuse, before any game is played, a file that is not ours to replace."""
        if overwrite or not self.is_in_the_way(self.replaceable):
            return
        if self.replaceable or self.is_named_already:
            raise InTheWayError(self.cause, MOVE_OR_OVERWRITE)
        raise InTheWayError(
            f"{self.path} already exists.", "Choose another name, or add --overwrite."
        )

    @property
    def cause(self) -> str:
        if self.replaceable:
            return f"{self.path} has been changed outside dossim, and it is in the way."
        return f"{self.path} may hold work of yours, and it is in the way."

    def is_in_the_way(self, replaceable: set[str]) -> bool:
        return os.path.lexists(self.path) and not digests_at(self.path) & replaceable

    def claim(self, overwrite: bool) -> None:
        """Note what may be replaced, so that --overwrite covers no later edit."""
        self.remember(digests_at(self.path) if overwrite else self.replaceable)

    def remember(self, replaceable: set[str]) -> None:
        self.replaceable = replaceable
        if self.folder:
            self.folder.update_manifest({self.uri: replaceable})

    def replace_with(self, whole: Path) -> None:
        """Move a finished file into place."""
        new = digests_at(whole)
        try:
            if os.path.exists(self.path) and self.is_in_the_way(self.replaceable | new):
                raise InTheWayError(self.cause)
            self.remember(self.replaceable | new)  # Either may be there after a crash.
            move(whole, self.path)
        except (InTheWayError, FileInUseError):
            if self.folder:
                raise
            # With no folder to resume from, an error would lose all that was played.
            wanted = self.path
            self.path = wanted.with_stem(f"{wanted.stem}-{min(new)[:DIGEST_LENGTH]}")
            move(whole, self.path)
            logging.getLogger("dossim").warning(
                "%s was changed or opened during the study, so it is left as it is. Use %s.",
                wanted,
                self.path,
            )
        self.remember(new)
