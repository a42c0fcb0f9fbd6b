"""A chunk is a pure function of a table and a range of deals. Threads and clusters both call it."""

from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np

from simulator.engine.games import compiled_engine
from simulator.engine.lookups import lookups_for
from simulator.engine.state import GAME, GAME_ROW
from simulator.errors import DossimError
from simulator.results.game_rows import RowFormat
from simulator.results.tallies import Tally
from simulator.running.tables import TableSetup

NO_ROWS = np.zeros(0, GAME_ROW)


@dataclass(frozen=True)
class Chunk:
    tally: Tally
    rows: bytes  # For --save-games, if they were asked for.
    seconds: float


def new_game(table: TableSetup) -> Any:
    """An array of one GAME record, with the rules and the players in place."""
    games = np.zeros(1, GAME)
    games["rules"] = lookups_for(table.rules)
    games["table"]["size"] = len(table.players)
    for index, player in enumerate(table.players):
        record = games["players"][0, index]
        record["index"] = index
        for trait, value in (
            vars(player.traits) | {"cards": player.hand_size(table.rules)}
        ).items():
            record[trait] = value
        player.strategy.install(record, player.parameters)
    return games


def prepare(table: TableSetup) -> None:
    """Compile whatever the table needs."""
    new_game(table)
    compiled_engine()


def play(table: TableSetup, games: Any, first: int, count: int, rows: Any = NO_ROWS) -> None:
    """Play games, and if a strategy fails, find out where."""
    engine = compiled_engine()
    try:
        engine(games, table.seed, table.rotations, first, count, rows)
    except DossimError:
        raise
    except Exception as error:
        # Compiled code leaves no traceback, so the same game is played again in Python.
        failed = first + int(games["sheet"]["buckets"]["games"].sum())
        culprit = table.players[games["seating"][0, games["table"]["seat"][0]]]
        engine(new_game(table.uncompiled()), table.seed, table.rotations, failed, 1, NO_ROWS)
        raise culprit.strategy.failure(error) from None


def play_chunk(
    table: TableSetup, first_deal: int, deals: int, form: RowFormat | None = None
) -> Chunk:
    games, first, count = new_game(table), first_deal * table.rotations, deals * table.rotations
    rows = np.zeros(count, GAME_ROW) if form else NO_ROWS
    compiled_engine()  # Before the clock starts.
    start = perf_counter()
    play(table, games, first, count, rows)
    text = form.text(rows, first, table.rotations) if form else b""
    seconds = perf_counter() - start
    players = games["players"][0, : len(table.players)]
    return Chunk(Tally.from_sheet(deals, games["sheet"][0], players), text, seconds)
