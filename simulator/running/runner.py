"""Playing a study's tables in chunks, and keeping its record up to date.

A study is a plain function that asks the runner for tables. The runner plays only what the record
lacks, so resuming a study is calling that function again.
"""

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from time import monotonic
from typing import Any

from simulator.results.game_rows import GamesFile
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.results.tags import Json
from simulator.results.tallies import Tally
from simulator.running.chunks import Chunk, play_chunk, prepare
from simulator.running.pools import Pool
from simulator.running.tables import TableSetup

CHECKPOINT_SECONDS = 2.0
PATIENCE = 0.1
MOST_GROWTH = 16  # From one chunk to the next, since a few deals are a poor guide to the pace.
MOST_ROWS = 10_000  # In a chunk, to keep memory flat.


@dataclass(frozen=True)
class Job:
    tags: Json
    table: TableSetup
    games: int
    family: Hashable = None  # Jobs of one family are known to play at much the same pace.

    @property
    def deals(self) -> int:
        return self.table.deals_for(self.games)

    @property
    def kin(self) -> Hashable:
        return self.family or (self.table.rules, *(each.identity for each in self.table.players))


class Progress:
    """Shows nothing. The command line has one that does."""

    def begin(self, label: str, total: int | None) -> None: ...

    def advance(self, games: int, played_now: bool = True) -> None: ...

    def end(self) -> None: ...


@dataclass
class Runner:
    record: SavedStudy
    pool: Pool
    progress: Progress
    save: Callable[[SavedStudy], None] | None = None
    games_file: GamesFile | None = None

    def __post_init__(self) -> None:
        self.chunk_deals: dict[Hashable, int] = {}
        self.next_checkpoint = monotonic() + CHECKPOINT_SECONDS
        self.in_stage = False
        self.record.timing.setdefault("play_seconds", 0.0)

    def start(self, tables: Sequence[TableSetup]) -> None:
        if self.games_file:
            self.games_file.begin(self.record, tables)
        self.checkpoint()

    @contextmanager
    def stage(self, label: str, total: int | None) -> Iterator[None]:
        """Show everything played inside as one task, of `total` games."""
        if self.in_stage:
            yield
            return
        self.in_stage = True
        self.progress.begin(label, total)
        try:
            yield
        finally:
            self.in_stage = False
            self.progress.end()

    def play(self, jobs: Sequence[Job], label: str = "Playing") -> list[Tally]:
        """Bring each job's table up to its number of games."""
        places = [self.place_of(job) for job in jobs]
        tables = self.record.tables
        whole_stage = not self.in_stage
        with self.stage(label, sum(job.deals * job.table.rotations for job in jobs)):
            if whole_stage:
                self.progress.advance(sum(tables[p].tally.games for p in places), played_now=False)
            self.play_chunks(self.submissions(jobs, places))
        return [tables[place].tally for place in places]

    def answers(self, function: Callable[..., Any], calls: Sequence[Any]) -> Iterator[Any]:
        """Work other than tables, in order. Record each answer before taking the next."""
        for future in [self.pool.submit(function, *arguments) for arguments in calls]:
            yield self.wait_for(future)
            self.checkpoint_if_due()

    def forget(self, **tags: object) -> None:
        """Drop tables whose upshot is now in the record's notes."""
        gone = [id(table) for table in self.record.tagged(**tags)]
        self.record.tables = [table for table in self.record.tables if id(table) not in gone]

    def place_of(self, job: Job) -> int:
        tables, planned = self.record.tables, job.deals * job.table.rotations
        for place, table in enumerate(tables):
            if table.tags == job.tags:
                if planned > table.planned_games:
                    tables[place] = replace(table, planned_games=planned)
                return place
        players = [player.entrant for player in job.table.players]
        tables.append(
            PlayedTable(job.tags, job.table.rules, players, planned, no_games(len(players)))
        )
        return len(tables) - 1

    def submissions(
        self, jobs: Sequence[Job], places: list[int]
    ) -> Iterator[tuple[int, Hashable, Any]]:
        """Each chunk is sized as it is asked for, by the pace of those that have come back."""
        for job, place in zip(jobs, places, strict=True):
            rows, family = self.games_file, job.kin
            form = rows.row_format(place, job.tags, job.table) if rows else None
            deal = self.record.tables[place].tally.deals
            while deal < job.deals:
                deals = min(self.chunk_deals.get(family, 1), job.deals - deal)
                deals = min(deals, job.table.deals_for(MOST_ROWS)) if form else deals
                yield place, family, self.pool.submit(play_chunk, job.table, deal, deals, form)
                deal += deals

    def play_chunks(self, submissions: Iterator[tuple[int, Hashable, Any]]) -> None:
        """Chunks are merged in order, so that a tally always covers deals 0 to n."""
        under_way: deque[tuple[int, Hashable, Any]] = deque()
        clock = monotonic()
        while True:
            under_way.extend(islice(submissions, max(0, 2 * self.pool.size + 1 - len(under_way))))
            if not under_way:
                return
            place, family, future = under_way.popleft()
            chunk = self.wait_for(future)
            self.merge(place, chunk)
            fitting = chunk.tally.deals * self.pool.chunk_seconds / max(chunk.seconds, 1e-6)
            self.chunk_deals[family] = max(1, min(int(fitting), MOST_GROWTH * chunk.tally.deals))
            self.checkpoint_if_due()
            before, clock = clock, monotonic()
            self.record.timing["play_seconds"] += clock - before

    def wait_for(self, future: Any) -> Any:
        while not self.pool.is_done(future, PATIENCE):
            if self.in_stage:
                self.progress.advance(0)
        return self.pool.result(future)

    def merge(self, place: int, chunk: Chunk) -> None:
        """One assignment, so that Ctrl-C finds the record before the chunk or after it."""
        table = self.record.tables[place]
        if self.games_file:
            self.games_file.append(chunk.rows)
        self.record.tables[place] = replace(table, tally=table.tally + chunk.tally)
        self.progress.advance(chunk.tally.games)

    def checkpoint(self) -> None:
        start = monotonic()
        if self.games_file:
            self.games_file.sync()
        if self.save:
            self.save(self.record)
        # On a slow disk, saving must not crowd out playing.
        self.next_checkpoint = start + max(CHECKPOINT_SECONDS, 10 * (monotonic() - start))

    def checkpoint_if_due(self) -> None:
        if monotonic() >= self.next_checkpoint:
            self.checkpoint()


@cache
def no_games(players: int) -> Tally:
    return Tally.empty(players)


def compile_for(tables: Sequence[TableSetup], pool: Pool) -> None:
    """Compile before fanning out, so that a strategy's faults show before any game."""
    by_player = {player.identity: table for table in tables for player in table.players}
    for table in {id(table): table for table in by_player.values()}.values():
        future = pool.submit(prepare, table)
        while not pool.is_done(future, PATIENCE):
            pass
        pool.result(future)
