"""--save-games: a row for each game, streamed to a file as the games are played."""

import codecs
import csv
import glob
import io
import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from simulator.config.values import settings_text
from simulator.errors import DossimError, InputError
from simulator.results.saved_study import SavedStudy
from simulator.results.tags import Json
from simulator.results.writing import replacing, writing
from simulator.running.tables import TableSetup

ID_LENGTH = 8


@dataclass(frozen=True)
class RowFormat:
    """How one table's games are written. It travels with a chunk, so workers do the writing."""

    start: list[str]  # The columns that all the table's rows share.
    names: list[str]
    seats: int  # Of the study's largest table, so that every row has the same columns.

    def text(self, rows: Any, first_game: int, rotations: int) -> bytes:
        size, games = len(self.names), first_game + np.arange(len(rows))
        fields = [csv_line([name]).rstrip("\n") for name in self.names]
        players = [f"{name.replace('%', '%%')},%d,%d" for name in fields]
        start = csv_line(self.start).rstrip("\n").replace("%", "%%")
        line = ",".join([start, "%d,%d,%s,%d,%d", *players]) + ",,," * (self.seats - size)
        winners = np.array([*fields, ""], object)[rows["winner"]]
        columns = [games, games // rotations, winners, rows["rounds"], rows["turns"]]
        columns += [rows[name][:, player] for player in range(size) for name in ("seats", "scores")]
        values = zip(*(column.tolist() for column in columns), strict=True)
        return ("\n".join(map(line.__mod__, values)) + "\n").encode()


def csv_line(fields: list[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(fields)
    return line.getvalue()


def columns_for(seats: int) -> list[str]:
    players = (f"{what}_{n}" for n in range(1, seats + 1) for what in ("player", "seat", "score"))
    return ["table", "role", "variant", "game", "deal", "winner", "rounds", "turns", *players]


def has_rows(tags: Json) -> bool:
    """The games of a search are not part of the results."""
    return tags["role"] != "training"


def rows_in(record: SavedStudy) -> int:
    return sum(table.tally.games for table in record.tables if has_rows(table.tags))


def variant_at(tags: Json, table: TableSetup) -> str:
    """A comparison's rule set, or a sweep's cell."""
    if "side" in tags:
        return str(table.rules.name)
    return settings_text(tags.get("settings", {}), ",")


class GamesFile:
    """Rows gather as CSV in FILE.STUDY.partial, which takes the file's own name once it is whole.

    A study always gives the same rows in the same order, so a partial file that bears its name can
    be gone on with from any checkpoint, by counting lines.
    """

    def __init__(self, path: Path, record: SavedStudy, as_text: Callable[[str], str] = str) -> None:
        """`as_text` keeps a spreadsheet from taking a name for a formula."""
        self.is_parquet = path.suffix.lower() == ".parquet"
        if not self.is_parquet and path.suffix.lower() != ".csv":
            raise InputError(f"Cannot save games as {path.name}. End the name in .csv or .parquet.")
        if self.is_parquet and not find_spec("pyarrow"):
            raise InputError(
                'Parquet needs pyarrow. In dossim\'s folder, run: pip install ".[parquet]"'
            )
        self.path, self.as_text = path, str if self.is_parquet else as_text
        self.partial = path.with_name(f"{path.name}.{record.study_id[:ID_LENGTH]}.partial")
        self.seats = self.length = 0

    def rivals(self) -> list[Path]:
        """The rows that other studies have begun for the same file."""
        with suppress(OSError, ValueError):
            found = self.path.parent.glob(
                f"{glob.escape(self.path.name)}.{'?' * ID_LENGTH}.partial"
            )
            return [path for path in found if path != self.partial]
        return []

    def length_at(self, record: SavedStudy) -> int | None:
        """Where the rows of the record's games end, or None if some are missing."""
        lines = 1 + rows_in(record)
        with suppress(OSError), self.partial.open("rb") as file:
            while block := file.read(2**20):
                if (found := block.count(b"\n")) >= lines:
                    return file.tell() - len(block.split(b"\n", lines)[-1])
                lines -= found
        return None

    def holds(self, record: SavedStudy) -> bool:
        return not rows_in(record) or self.length_at(record) is not None

    def begin(self, record: SavedStudy, tables: Sequence[TableSetup]) -> None:
        """Start afresh, or drop the rows that were written after the record was saved."""
        self.seats = max(len(table.players) for table in tables)
        self.length = self.length_at(record) or 0
        with writing(self.partial):
            self.partial.parent.mkdir(parents=True, exist_ok=True)
            for rival in self.rivals():
                rival.unlink()
            self.partial.touch()
            os.truncate(self.partial, self.length)
        if not self.length:
            # Excel garbles accents unless there is a byte-order mark; some programs trip over one.
            names = [player.name for table in tables for player in table.players]
            names += [table.rules.name or "" for table in tables]
            mark = b"" if all(map(str.isascii, names)) else codecs.BOM_UTF8
            self.append(mark + csv_line(columns_for(self.seats)).encode())

    def row_format(self, number: int, tags: Json, table: TableSetup) -> RowFormat | None:
        if not has_rows(tags):
            return None
        start = [str(number), tags["role"], self.as_text(variant_at(tags, table))]
        return RowFormat(start, [self.as_text(each.name) for each in table.players], self.seats)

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
        with writing(self.partial), self.partial.open("ab") as file:
            os.fsync(file.fileno())

    def discard(self) -> None:
        with suppress(OSError):
            self.partial.unlink()

    def finish(self) -> None:
        if self.is_parquet:
            with replacing(self.path) as beside:
                convert_to_parquet(self.partial, beside)
            self.discard()
        else:
            with writing(self.path):
                os.replace(self.partial, self.path)


def convert_to_parquet(source: Path, target: Path) -> None:
    """A few megabytes at a time: pyarrow's own streaming reader reads far ahead."""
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
