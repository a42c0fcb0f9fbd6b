"""--save-games: a row for each game, streamed to a file as the games are played."""

import codecs
import glob
import io
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simulator.errors import DossimError, InputError
from simulator.invocation import install_command
from simulator.results.folders import DIGEST_LENGTH, OutsideFile, partial_of
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Tags, Training
from simulator.results.writing import flush_to_disk, temporary_beside, writing
from simulator.rules.options import Rules

GAME_COLUMNS = ("table", "role", "variant", "game", "deal", "winner", "rounds", "turns")


def column_names(seats: int) -> list[str]:
    players = (f"{what}_{n}" for n in range(1, seats + 1) for what in ("player", "seat", "score"))
    return [*GAME_COLUMNS, *players]


def team_names(names: list[str], rules: Rules) -> list[str]:
    """Name each player's team, as in "Ann & Bo". Partners are given one after the other."""
    size = rules.team_size
    return [" & ".join(names[at - at % size :][:size]) for at in range(len(names))]


@dataclass(frozen=True)
class RowFormat:
    """How one table's games are written. It travels with a chunk, so workers do the writing."""

    table: int
    role: str
    variant: str
    names: list[str]
    winners: list[str]  # What to write when each player wins: with teams, every partner's name.
    seats: int  # Of the study's largest table, so that every row has the same columns.

    def as_csv(self, rows: NDArray[np.void], first_game: int, rotations: int) -> bytes:
        """Write an array of GameRow records as lines of CSV."""
        import pandas as pd  # Workers need it for nothing else.

        games = first_game + np.arange(len(rows))
        winners = np.array([*self.winners, ""], object)[rows["winner"]]  # NOBODY is −1.
        values = [self.table, self.role, self.variant, games, games // rotations, winners]
        values += [rows["rounds"], rows["turns"]]
        for player, name in enumerate(self.names):
            values += [name, rows["seats"][:, player], rows["scores"][:, player]]
        columns = column_names(self.seats)
        frame = pd.DataFrame(dict(zip(columns, values, strict=False)), columns=columns)
        return frame.to_csv(header=False, index=False, lineterminator="\n").encode()


def rows_in(study: SavedStudy) -> int:
    """Count the games so far that have a row: all but those of a tuning search."""
    return sum(table.tally.games for table in study.tables if table.tags["role"] != Training.role)


class GamesFile:
    """The file of one study's games.

    Rows gather as CSV in FILE.DIGEST.partial, which takes the file's own name once it is whole. A
    study always gives the same rows in the same order, so a partial file that bears its digest can
    be gone on with from any checkpoint, by counting lines.
    """

    def __init__(self, path: Path, study: SavedStudy, as_text: Callable[[str], str] = str) -> None:
        """Check the file's name. `as_text` keeps a spreadsheet from taking a name for a formula."""
        self.is_parquet = path.suffix.lower() == ".parquet"
        if not self.is_parquet and path.suffix.lower() != ".csv":
            raise InputError(f"Cannot save games as {path.name}. End the name in .csv or .parquet.")
        if self.is_parquet and not find_spec("pyarrow"):
            install = install_command("pyarrow")
            raise InputError(f"Parquet needs pyarrow. To install it, run: {install}")
        self.path, self.as_text = path, str if self.is_parquet else as_text
        self.partial = partial_of(path, study)
        self.seats = self.length = 0

    def other_partials(self) -> list[Path]:
        """List the rows that other studies have begun for the same file."""
        with suppress(OSError, ValueError):
            pattern = f"{glob.escape(self.path.name)}.{'?' * DIGEST_LENGTH}.partial"
            return [path for path in self.path.parent.glob(pattern) if path != self.partial]
        return []

    def length_at(self, study: SavedStudy) -> int | None:
        """Return where the rows of the study's games end, or None if some are missing."""
        lines = 1 + rows_in(study)
        with suppress(OSError), self.partial.open("rb") as file:
            while block := file.read(2**20):
                if (found := block.count(b"\n")) >= lines:
                    return file.tell() - len(block.split(b"\n", lines)[-1])
                lines -= found
        return None

    def holds(self, study: SavedStudy) -> bool:
        """Say whether there is a row for every game that the study has played."""
        return not rows_in(study) or self.length_at(study) is not None

    def begin(self, study: SavedStudy, seats: int, names: Iterable[str]) -> None:
        """Start afresh, or drop the rows that were written after the study was last saved.

        `seats` is the size of the largest table, and `names` are all that the rows will hold.
        """
        self.seats, self.length = seats, self.length_at(study) or 0
        with writing(self.partial):
            self.partial.parent.mkdir(parents=True, exist_ok=True)
            for other in self.other_partials():
                other.unlink()
            self.partial.touch()
            os.truncate(self.partial, self.length)
        if not self.length:
            # Excel garbles accents unless there is a byte-order mark; some programs trip over one.
            mark = b"" if all(map(str.isascii, names)) else codecs.BOM_UTF8
            self.append(mark + ",".join(column_names(seats)).encode() + b"\n")

    def row_format(
        self, table: int, tags: Tags, rules: Rules, names: list[str]
    ) -> RowFormat | None:
        """Return how the games at one of the study's tables are written, if they are."""
        if isinstance(tags, Training):
            return None
        variant = self.as_text(tags.variant(rules))
        players, teams = ([*map(self.as_text, each)] for each in (names, team_names(names, rules)))
        return RowFormat(table, tags.role, variant, players, teams, self.seats)

    def append(self, rows: bytes) -> None:
        with writing(self.partial), self.partial.open("ab") as file:
            file.write(rows)
            file.flush()
            self.length += len(rows)
            if file.tell() != self.length:
                raise DossimError(
                    f"Something else has changed {self.partial}. Give each run that is under way "
                    "its own --save-games file."
                )

    def sync(self) -> None:
        """Make sure that the rows are on the disk, before a checkpoint counts on them."""
        with writing(self.partial):
            flush_to_disk(self.partial)

    def discard(self) -> None:
        with suppress(OSError):
            self.partial.unlink()

    def finish(self, target: OutsideFile) -> None:
        """Give the rows the file's own name and format."""
        if self.is_parquet:
            with temporary_beside(self.path) as temporary:
                convert_to_parquet(self.partial, temporary)
                target.replace_with(temporary)
            self.discard()
        else:
            target.replace_with(self.partial)


def convert_to_parquet(source: Path, target: Path) -> None:
    """Convert CSV a few megabytes at a time, since pyarrow's streaming reader reads far ahead."""
    import pyarrow
    import pyarrow.csv
    import pyarrow.parquet

    with source.open("rb") as file:
        names = file.readline().decode("utf-8-sig").strip().split(",")
        is_text = re.compile(r"role|variant|winner|player_\d+").fullmatch
        schema = pyarrow.schema((name, "string" if is_text(name) else "int64") for name in names)
        reading = pyarrow.csv.ReadOptions(column_names=names, use_threads=False)
        types = pyarrow.csv.ConvertOptions(
            column_types=schema, null_values=[""], strings_can_be_null=True
        )
        with pyarrow.parquet.ParquetWriter(target, schema) as writer:
            while block := file.read(2**22) + file.readline():
                writer.write_table(pyarrow.csv.read_csv(io.BytesIO(block), reading, None, types))
