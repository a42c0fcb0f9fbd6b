"""Training jobs run side by side, and the last of them beside play."""

from contextlib import closing
from dataclasses import dataclass, field
from threading import Event

import pytest

from reports.studies.compare.saved import LevelTable
from simulator.running import training
from simulator.running.pools import Threads
from simulator.running.runner import Job, Runner
from simulator.running.tables import TableSetup
from simulator.running.training import Step
from strategies.players import read_players
from tests.reports.synthetic import study_of


@dataclass
class Counting:
    """A training job of one round a step, which cannot end until it is allowed to."""

    key: str
    rounds: int = 3
    may_end: Event = field(default_factory=Event)
    steps: int = 0

    def step_after(self, last):
        self.steps += 1
        done = min(self.rounds, last.rounds_done + 1 if last else 1)
        has_ended = done == self.rounds and self.may_end.is_set()
        return Step(done, None, {"weights": self.key} if has_ended else None)


@pytest.fixture
def runner(monkeypatch):
    monkeypatch.setattr(training, "recalled", lambda job: None)
    monkeypatch.setattr(training, "remember", lambda job, learnt: None)
    with closing(Threads(2)) as pool:
        yield Runner(study_of("run", []), pool)


def test_each_training_job_runs_once_however_often_it_is_asked_for(runner):
    several = [Counting(str(number), rounds=2 + number) for number in range(8)]
    for job in several:
        job.may_end.set()
    reports = []
    runner.callbacks.append(reports.append)
    runner.learn(several * 2)
    runner.learn(several)
    assert runner.study.learnt == {each.key: {"weights": each.key} for each in several}
    assert [each.steps for each in several] == [each.rounds for each in several]
    assert reports[-1].done == reports[-1].total == sum(each.rounds for each in several)


def test_the_last_training_job_goes_on_while_a_table_is_played(runner):
    short, long = Counting("short"), Counting("long")
    short.may_end.set()
    runner.learn([short, long], overlap=True)
    assert runner.study.learnt.keys() == {"short"}
    before = long.steps
    table = TableSetup(runner.study.rules, read_players(["greedy", "greedy"]), seed=1)
    (tally,) = runner.play([Job(LevelTable(0, "custom", 2), table, games=500)])
    assert tally.games == 500 and long.steps > before
    long.may_end.set()
    assert runner.learnt(long) == {"weights": "long"}
