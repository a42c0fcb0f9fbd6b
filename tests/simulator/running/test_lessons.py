"""Lessons are taken side by side, and the last of them beside play."""

from contextlib import closing
from dataclasses import dataclass, field
from threading import Event

import pytest

from reports.studies.compare.saved import LevelTable
from simulator.running import lessons
from simulator.running.lessons import Sitting
from simulator.running.pools import Threads
from simulator.running.runner import Job, Progress, Runner
from simulator.running.tables import TableSetup
from strategies.players import read_players
from tests.reports.synthetic import study_of


@dataclass
class Counting:
    """A lesson of one round a sitting, which cannot end until it is allowed to."""

    key: str
    rounds: int = 3
    may_end: Event = field(default_factory=Event)
    sittings: int = 0

    def sit(self, last):
        self.sittings += 1
        done = min(self.rounds, last.rounds_done + 1 if last else 1)
        has_ended = done == self.rounds and self.may_end.is_set()
        return Sitting(done, None, {"weights": self.key} if has_ended else None)


class CountedProgress(Progress):
    total = 0

    def advance(self, games, played_now=True):
        self.total += games


@pytest.fixture
def runner(monkeypatch):
    monkeypatch.setattr(lessons, "recalled", lambda lesson: None)
    monkeypatch.setattr(lessons, "remember", lambda lesson, learnt: None)
    with closing(Threads(2)) as pool:
        yield Runner(study_of("run", []), pool, CountedProgress())


def test_each_lesson_is_taken_once_however_often_it_is_asked_for(runner):
    several = [Counting(str(number), rounds=2 + number) for number in range(8)]
    for lesson in several:
        lesson.may_end.set()
    runner.learn(several * 2)
    runner.learn(several)
    assert runner.study.learnt == {each.key: {"weights": each.key} for each in several}
    assert [each.sittings for each in several] == [each.rounds for each in several]
    assert runner.progress.total == sum(each.rounds for each in several)


def test_the_last_lesson_goes_on_while_a_table_is_played(runner):
    short, long = Counting("short"), Counting("long")
    short.may_end.set()
    runner.learn([short, long], overlap=True)
    assert runner.study.learnt.keys() == {"short"}
    before = long.sittings
    table = TableSetup(runner.study.rules, read_players(["greedy", "greedy"]), seed=1)
    (tally,) = runner.play([Job(LevelTable(0, "custom", 2), table, games=500)])
    assert tally.games == 500 and long.sittings > before
    long.may_end.set()
    assert runner.learnt(long) == {"weights": "long"}
