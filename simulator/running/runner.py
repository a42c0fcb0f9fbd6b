"""Playing a study's tables in chunks, and keeping the saved study up to date.

A study is a plain function that asks the runner for tables. The runner plays only what the saved
study lacks, so resuming is calling that function again.
"""

import logging
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import compress, islice
from threading import Event
from time import monotonic
from typing import NamedTuple

from simulator.errors import DossimError
from simulator.results.game_rows import GamesFile, RowFormat
from simulator.results.saved_study import Learnt, PlayedTable, Role, SavedStudy
from simulator.results.stalls import (
    DEALS_BEFORE_GIVING_UP,
    HOPELESS_SHARE,
    is_hopeless,
    stalled_share,
)
from simulator.results.tags import LEARNER, Json, Tags
from simulator.results.tallies import Tally
from simulator.rules.changes import changes_text
from simulator.rules.options import Rules
from simulator.running.chunks import Chunk, compile_table, play_chunk
from simulator.running.pools import Answer, Pool
from simulator.running.progress import Progress, ProgressCallback
from simulator.running.tables import TableSetup
from simulator.running.training import TrainingJob, TrainingQueue

CHECKPOINT_SECONDS = 2.0
POLL_SECONDS = 0.1  # The longest wait for a task before reporting progress and heeding `stop`.
MOST_GROWTH = 16  # From one chunk to the next, since a few deals are a poor guide to the speed.
MOST_FIRST_DEALS = 32  # In a chunk that is sized by the same players' speed under other rules.
STALLS_TO_WARN = 10  # Fewer could be bad luck.
MOST_ROWS = 10_000  # In a chunk, to keep memory flat.
MOST_UNPACKED = 128  # Tables. A larger study packs each tally once it is played, to save memory.


@dataclass(frozen=True)
class Job:
    """A request to bring one table up to a number of games."""

    tags: Tags
    table: TableSetup
    games: int
    speed_group: Hashable = None  # Jobs that share one are known to play at much the same speed.
    may_give_up: bool = False  # If the table stalls. Games that a user asked for are all played.
    learner: int = 0  # Which of the learners that share the table's games this is.

    @property
    def saved_tags(self) -> Json:
        return self.tags.to_json() | ({LEARNER: self.learner} if self.learner else {})

    @property
    def deals(self) -> int:
        return self.table.deals_for(self.games)

    @cached_property
    def speed_key(self) -> Hashable:
        """What chunk sizes are remembered by."""
        return self.speed_group or (self.table.rules, self.players_key)

    @cached_property
    def players_key(self) -> Hashable:
        return self.table.counts_cards, *(player.identity for player in self.table.players)


class ChunkUnderWay(NamedTuple):
    place: int  # Of its table, among the study's.
    job: Job
    task: Future[Chunk]


class StoppedError(DossimError):
    """A study was told to stop."""


@dataclass
class Runner:
    """Plays what a study asks for, adds it to `study`, and calls `save` every few seconds.

    Each callback is told the progress, in the runner's thread, several times a second. Once another
    thread sets `stop`, the runner raises StoppedError, and `study` holds all that was counted.
    """

    study: SavedStudy
    pool: Pool
    callbacks: list[ProgressCallback] = field(default_factory=list)
    stop: Event | None = None
    save: Callable[[SavedStudy], None] | None = None
    games_file: GamesFile | None = None
    # Tallies under the study's own rules, which later studies from the same rules need not play.
    known: dict[Hashable, Tally] | None = None

    def __post_init__(self) -> None:
        self.chunk_deals: dict[Hashable, int] = {}
        self.training = TrainingQueue(self.study.learnt)
        self.next_checkpoint = monotonic() + CHECKPOINT_SECONDS
        self.progress: Progress | None = None  # During a stage.
        self.has_warned_of_stalls = False
        self.with_stalls: list[Job] = []
        self.sharing: dict[int, list[int]] = {}  # For each place, those of its table's learners.
        self.study.timing.setdefault("play_seconds", 0.0)

    def start(self, tables: Sequence[TableSetup]) -> None:
        """Open any file of games for a study of these tables, and save a first checkpoint."""
        if self.games_file:
            names = [name for table in tables for name in [*table.names, table.rules.name or ""]]
            self.games_file.begin(self.study, max(len(table.players) for table in tables), names)
        self.checkpoint()

    def compile(self, tables: Sequence[TableSetup]) -> None:
        """Compile every strategy at these tables, so that any fault shows before the first game."""
        by_player = {player.identity: table for table in tables for player in table.players}
        for table in {id(table): table for table in by_player.values()}.values():
            self.result_of(self.pool.submit(partial(compile_table, table)))

    @contextmanager
    def stage(self, label: str, total: int | None, unit: str = "games") -> Iterator[None]:
        """Report everything played inside as one stage, of `total` games or other units."""
        if self.progress:
            yield
            return
        self.progress, self.stage_start = Progress(label, unit, total), monotonic()
        try:
            self.report()
            yield
        finally:
            last, self.progress = self.progress._replace(is_over=True), None
            for callback in self.callbacks:
                callback(last)

    def report(self, played: int = 0, skipped: int = 0) -> None:
        """Count some more of any stage as done, and call the callbacks."""
        if last := self.progress:
            self.progress = last._replace(
                done=last.done + played + skipped,
                played=last.played + played,
                seconds=monotonic() - self.stage_start,
            )
            for callback in self.callbacks:
                callback(self.progress)

    def learn(self, jobs: Iterable[TrainingJob], overlap: bool = False) -> None:
        """Put the outcome of each training job in the study: from the cache, or else by training.

        With `overlap`, return as soon as a worker is spare. The last jobs then go on beside any
        play, until a table needs one of them.
        """
        self.training.add(jobs)
        if len(self.training) <= (left_over := self.pool.size - 1 if overlap else 0):
            return
        counts_rounds = not self.progress  # They must not be added to another stage's games.
        with self.stage("Learning the rules", self.training.rounds_left, "rounds"):
            while len(self.training) > left_over:
                before = self.training.rounds_left
                self.wait()
                self.report(before - self.training.rounds_left if counts_rounds else 0)
                self.checkpoint_if_due()

    def learnt(self, training_job: TrainingJob) -> Learnt:
        self.learn([training_job])
        return self.study.learnt[training_job.key]

    def trained(self, table: TableSetup) -> TableSetup:
        """Return a table with the very players that this study seats at it."""
        return table.trained(self.learnt)

    def play(self, jobs: Sequence[Job], label: str = "Playing") -> list[Tally]:
        """Bring each job's table up to its number of games, and return the tables' tallies."""
        if training_jobs := [each for job in jobs for each in job.table.training_jobs]:
            self.learn(training_jobs)
        trained = [replace(job, table=self.trained(job.table)) for job in jobs]
        placed = {self.place_of(job): job for job in trained}
        by_tags: dict[str, list[int]] = {}
        for place, job in placed.items():
            self.sharing[place] = by_tags.setdefault(repr(job.tags), [])
            self.sharing[place].append(place)
        # Giving up only those learners who stall would make stalls look rarer than they are.
        judged_together = {
            at: job for at, job in placed.items() if job.may_give_up and len(self.sharing[at]) > 1
        }
        tables = self.study.tables
        self.recall(placed)
        whole_stage = not self.progress
        with self.stage(label, sum(job.deals * job.table.rotations for job in jobs)):
            if whole_stage:
                self.report(skipped=sum(tables[place].tally.games for place in placed))
            self.merge_chunks(self.submit_chunks(judged_together, DEALS_BEFORE_GIVING_UP))
            self.merge_chunks(self.submit_chunks(placed))
        tallies = [tables[place].tally for place in placed]
        self.with_stalls += compress(jobs, map(stalled_share, tallies))
        self.remember(placed)
        return tallies

    def key_of(self, job: Job) -> Hashable:
        """Return all that a job's tally depends on."""
        table, paces = job.table, [player.traits.pace for player in job.table.players]
        return table.rules, job.players_key, table.seed, job.deals, self.study.pace, *paces

    def recall(self, jobs: dict[int, Job]) -> None:
        tables = self.study.tables
        for place, job in jobs.items():
            tally = self.known.get(self.key_of(job)) if self.known else None
            if tally and tally.deals > tables[place].tally.deals:
                tables[place] = replace(tables[place], tally=Tally(tally.deals, dict(tally.counts)))

    def remember(self, jobs: dict[int, Job]) -> None:
        """Keep the tallies that have no stalls, since a table with any may be given up early."""
        if self.known is None:
            return
        rules = self.study.rules
        for place, job in jobs.items():
            tally, key = self.study.tables[place].tally, self.key_of(job)
            is_new = job.table.rules == rules and key not in self.known
            if is_new and tally.deals == job.deals and not stalled_share(tally):
                self.known[key] = tally.packed()

    def stalling_tables(self) -> list[tuple[PlayedTable, TableSetup]]:
        """List the study's tables at which any game stalled, each with its setup, untrained."""
        setups = {repr(job.saved_tags): job.table for job in self.with_stalls}
        keys = ((table, repr(table.tags)) for table in self.study.tables)
        return [(table, setups[key]) for table, key in keys if key in setups]

    def answers(self, calls: Sequence[Callable[[], Answer]]) -> Iterator[Answer]:
        """Do work other than tables, yielding in order. Save each answer before taking the next."""
        for task in [self.pool.submit(call) for call in calls]:
            yield self.result_of(task)
            self.checkpoint_if_due()

    def forget(self, role: type[Role], is_spent: Callable[[Role], bool]) -> None:
        """Drop some tables of one role, once what they showed is in the study's notes."""
        spent = {id(table) for tags, table in self.study.tables_of(role) if is_spent(tags)}
        self.study.tables = [table for table in self.study.tables if id(table) not in spent]

    def place_of(self, job: Job) -> int:
        """Find or add a job's table among the study's, and return its position there."""
        tables, tags = self.study.tables, job.saved_tags
        planned = job.deals * job.table.rotations
        players = [player.entrant for player in job.table.players]
        fresh = PlayedTable(tags, job.table.rules, players, planned, no_games(len(players)))
        for place, table in enumerate(tables):
            if table.tags == tags:
                planned = max(table.planned_games, planned)
                tables[place] = replace(fresh, planned_games=planned, tally=table.tally)
                return place
        tables.append(fresh)
        return len(tables) - 1

    def row_format(self, job: Job, place: int) -> RowFormat | None:
        if not self.games_file:
            return None
        return self.games_file.row_format(place, job.tags, job.table.rules, job.table.names)

    def submit_chunks(
        self, jobs: dict[int, Job], until: int | None = None
    ) -> Iterator[ChunkUnderWay]:
        """Submit a chunk each time one is asked for, sized by the speed of those that came back."""
        for place, job in jobs.items():
            row_format, speed_key = self.row_format(job, place), job.speed_key
            first_deals = min(self.chunk_deals.get(job.players_key, 1), MOST_FIRST_DEALS)
            deal, end = self.study.tables[place].tally.deals, min(job.deals, until or job.deals)
            while deal < end and not self.is_given_up(job, place):
                deals = min(self.chunk_deals.get(speed_key, first_deals), end - deal)
                if job.may_give_up and deal < DEALS_BEFORE_GIVING_UP:
                    deals = min(deals, DEALS_BEFORE_GIVING_UP - deal)
                if row_format:
                    deals = min(deals, job.table.deals_for(MOST_ROWS))
                chunk = partial(play_chunk, job.table, deal, deals, row_format, self.study.pace)
                yield ChunkUnderWay(place, job, self.pool.submit(chunk))
                deal += deals

    def merge_chunks(self, submitted: Iterator[ChunkUnderWay]) -> None:
        """Keep the pool busy, and merge chunks in order, so a tally always covers deals 0 to n."""
        under_way: deque[ChunkUnderWay] = deque()
        clock = monotonic()
        while True:
            under_way.extend(islice(submitted, max(0, self.most_chunks() - len(under_way))))
            if not under_way:
                return
            place, job, task = under_way.popleft()
            chunk = self.result_of(task)
            if not self.is_given_up(job, place):  # It may have been since the chunk was submitted.
                self.merge(place, chunk)
                self.heed_stalls(job, place)
            deals = next_chunk_deals(chunk, self.pool.chunk_seconds)
            self.chunk_deals[job.speed_key] = self.chunk_deals[job.players_key] = deals
            self.checkpoint_if_due()
            before, clock = clock, monotonic()
            self.study.timing["play_seconds"] += clock - before

    def most_chunks(self) -> int:
        """Return how many chunks to keep under way. None may be queued ahead of training."""
        if self.training:
            return max(1, self.pool.size - len(self.training))
        return 2 * self.pool.size + 1

    def is_given_up(self, job: Job, place: int) -> bool:
        tallies = (self.study.tables[each].tally for each in self.sharing[place])
        return job.may_give_up and is_hopeless(*tallies)

    def heed_stalls(self, job: Job, place: int) -> None:
        """Warn of the first long job that stalls, and count one that is given up as done."""
        tables = self.study.tables
        tally, planned = tables[place].tally, job.deals * job.table.rotations
        for each in self.sharing[place] if self.is_given_up(job, place) else []:
            self.report(skipped=planned - tally.games)
            tables[each] = replace(tables[each], tally=tables[each].tally.packed())
        if self.has_warned_of_stalls or job.deals <= DEALS_BEFORE_GIVING_UP:
            return
        share = stalled_share(tally)
        if share > HOPELESS_SHARE and share * tally.games >= STALLS_TO_WARN:
            self.has_warned_of_stalls = True
            logging.getLogger("dossim").warning(stall_warning(job, tally, self.study.rules))

    def result_of(self, task: Future[Answer]) -> Answer:
        self.wait(task)
        while not task.done():
            self.report()
            self.wait(task)
        return self.pool.result(task)

    def wait(self, *tasks: Future) -> None:
        """Wait a moment for a task or a step of training, and keep the training going."""
        self.pool.wait([*tasks, *self.training.under_way.values()], POLL_SECONDS)
        self.heed_stop()
        self.training.advance(self.pool)

    def heed_stop(self) -> None:
        if self.stop and self.stop.is_set():
            raise StoppedError("The study was stopped.")

    def merge(self, place: int, chunk: Chunk) -> None:
        """Add a chunk to its table, in one assignment, so that Ctrl-C cannot leave it half done."""
        table = self.study.tables[place]
        if self.games_file:
            self.games_file.append(chunk.rows)
        # An empty tally is packed, and unpacking it takes longer than playing a few games.
        tally = table.tally + chunk.tally if table.tally.deals else chunk.tally
        if tally.games >= table.planned_games and len(self.study.tables) > MOST_UNPACKED:
            tally = tally.packed()
        self.study.tables[place] = replace(table, tally=tally)
        self.report(chunk.tally.games)

    def checkpoint(self) -> None:
        start = monotonic()
        if self.games_file:
            self.games_file.sync()
        if self.save:
            self.save(self.study)
        # On a slow disk, saving must not crowd out playing.
        self.next_checkpoint = start + max(CHECKPOINT_SECONDS, 10 * (monotonic() - start))

    def checkpoint_if_due(self) -> None:
        if monotonic() >= self.next_checkpoint:
            self.checkpoint()


def stall_warning(job: Job, tally: Tally, usual: Rules) -> str:
    """Say that a table is stalling, and what will happen next. `usual` are the study's rules."""
    changes = changes_text(usual, job.table.rules)
    place = " v ".join(job.table.names) + (f", under {changes}" if changes else "")
    then = "To see why sooner, press Ctrl-C and ask for --games 200."
    if job.may_give_up:
        then = "A table that goes on like that is stopped early, and the report says why."
    stalled = round(stalled_share(tally) * tally.games)
    return f"Warning: {stalled:,} of the first {tally.games:,} games stalled at {place}. {then}"


def next_chunk_deals(last: Chunk, seconds: float) -> int:
    """Return how many deals should take this many seconds, at the speed of the last chunk."""
    fitting = last.tally.deals * seconds / max(last.seconds, 1e-6)
    return max(1, min(int(fitting), MOST_GROWTH * last.tally.deals))


@cache
def no_games(players: int) -> Tally:
    """Return an empty tally. All the unplayed tables of a large study share one."""
    return Tally.empty(players).packed()
