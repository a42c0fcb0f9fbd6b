"""--save-games: a row for each game, streamed to a file as the games are played."""

import csv
import io
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from simulator.errors import InputError
from simulator.files import replacing, writing
from simulator.record import Record


@dataclass(frozen=True)
class RowFormat:
    """How one table's games are written. It travels with a chunk, so workers do the writing."""

    table: int
    names: list[str]
    seats: int  # Of the study's largest table, so that every row has the same columns.

    def text(self, rows: Any, first_game: int, rotations: int) -> bytes:
        size, games = len(self.names), first_game + np.arange(len(rows))
        fields = [csv_line([name]).rstrip("\n") for name in self.names]
        players = [f"{name.replace('%', '%%')},%d,%d" for name in fields]
        line = ",".join([f"{self.table},%d,%d,%s,%d,%d", *players]) + ",,," * (self.seats - size)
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
    return ["table", "game", "deal", "winner", "rounds", "turns", *players]


def saved_bytes(record: Record) -> int:
    return max((table.saved_bytes for table in record.tables), default=0)


class GamesFile:
    """Rows gather as CSV in FILE.partial, which takes the file's own name once it is whole."""

    def __init__(self, path: Path, seats: int, as_text: Callable[[str], str]) -> None:
        """`as_text` keeps a spreadsheet from taking a name for a formula."""
        self.seats, self.as_text = seats, as_text
        self.path, self.partial = path, path.with_name(f"{path.name}.partial")
        self.is_parquet = path.suffix.lower() == ".parquet"
        if not self.is_parquet and path.suffix.lower() != ".csv":
            raise InputError(f"Cannot save games as {path.name}. End the name in .csv or .parquet.")
        if self.is_parquet and not find_spec("pyarrow"):
            raise InputError(
                'Parquet needs pyarrow. In dossim\'s folder, run: pip install ".[parquet]"'
            )

    def row_format(self, table: int, names: list[str]) -> RowFormat:
        return RowFormat(
            table, names if self.is_parquet else [*map(self.as_text, names)], self.seats
        )

    def holds(self, record: Record) -> bool:
        """Whether the rows of every game in the record are still here."""
        size = saved_bytes(record)
        return size == 0 or (os.path.isfile(self.partial) and self.partial.stat().st_size >= size)

    def begin(self, record: Record) -> None:
        """Start afresh, or drop the rows that were written after the record was saved."""
        size = saved_bytes(record)
        with writing(self.partial):
            if size:
                os.truncate(self.partial, size)
            else:
                self.partial.parent.mkdir(parents=True, exist_ok=True)
                self.partial.write_bytes(csv_line(columns_for(self.seats)).encode())

    def append(self, rows: bytes) -> int:
        with writing(self.partial), self.partial.open("ab") as file:
            file.write(rows)
            return file.tell()

    def sync(self) -> None:
        with writing(self.partial), self.partial.open("ab") as file:
            os.fsync(file.fileno())

    def finish(self) -> None:
        if not os.path.isfile(self.partial):
            return
        if self.is_parquet:
            with replacing(self.path) as beside:
                convert_to_parquet(self.partial, beside)
        with writing(self.path):
            if self.is_parquet:
                self.partial.unlink()
            else:
                os.replace(self.partial, self.path)


def convert_to_parquet(source: Path, target: Path) -> None:
    """A few megabytes at a time: pyarrow's own streaming reader reads far ahead."""
    import pyarrow
    import pyarrow.csv
    import pyarrow.parquet

    with source.open("rb") as file:
        names = file.readline().decode().strip().split(",")
        is_text = re.compile(r"winner|player_\d+").fullmatch
        schema = pyarrow.schema((name, "string" if is_text(name) else "int64") for name in names)
        reading = pyarrow.csv.ReadOptions(column_names=names, use_threads=False)
        types = pyarrow.csv.ConvertOptions(
            column_types=schema, null_values=[""], strings_can_be_null=True
        )
        with pyarrow.parquet.ParquetWriter(target, schema) as writer:
            while block := file.read(2**22) + file.readline():
                writer.write_table(pyarrow.csv.read_csv(io.BytesIO(block), reading, None, types))
