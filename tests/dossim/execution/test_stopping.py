"""A study can be watched and stopped from another thread, as a server would."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import pytest

import dossim
from simulator.running import runner
from tests.commands import SHORT, STUDIES, essence

pytestmark = pytest.mark.usefixtures("in_empty_folder")

RUN = {"players": ["greedy", "random"], "seed": 1, "report": False}
DEADLINE = 120  # Seconds, which allow for compiling.


def stopped(study, *given, **options):
    """Stop a study on another thread once it has played something. Give the error and reports."""
    stop, has_played, reports = Event(), Event(), []

    def watch(progress):
        reports.append(progress)
        if progress.played:
            has_played.set()

    with ThreadPoolExecutor(1) as server:
        playing = server.submit(study, *given, **options, progress=watch, stop=stop)
        try:
            assert has_played.wait(DEADLINE)
        finally:
            stop.set()
        error = playing.exception(DEADLINE)
    assert isinstance(error, runner.StoppedError)
    return error, reports


def test_a_stopped_study_keeps_every_game_that_it_reported():
    error, reports = stopped(dossim.run, **RUN, games=10**9, out="out")
    kept = dossim.load("out").to_dict()
    assert error.__notes__[0].endswith("resume out")
    assert not kept["complete"] and reports[-1].is_over
    assert kept["games"] == reports[-1].done > 0
    assert kept["players"] == dossim.run(**RUN, games=kept["games"]).to_dict()["players"]


def test_a_resumed_study_counts_its_earlier_games_as_done_but_not_as_played():
    stopped(dossim.run, **RUN, games=10**9, out="out")
    earlier = dossim.load("out").to_dict()["games"]
    _, reports = stopped(dossim.resume, "out")
    assert reports[-1].done - reports[-1].played == earlier


def test_training_can_be_stopped():
    options = RUN | {"players": ["learner:training=1e9", "greedy"]}
    _, reports = stopped(dossim.run, **options)
    assert {each.unit for each in reports} == {"rounds"}


def test_a_stopped_batch_starts_no_further_study():
    study = '[[study]]\nkind = "run"\nplayers = ["greedy", "random"]\ngames = 1e9\n'
    Path("night.toml").write_text(f'{study}name = "one"\n{study}name = "two"')
    error, _ = stopped(dossim.batch, "night.toml", out="out", report=False)
    assert error.__notes__[0].endswith("batch night.toml --out out")
    assert not dossim.load("out/one").complete and not Path("out/two").exists()


def test_a_slow_game_is_not_waited_for(monkeypatch):
    stop, may_end = Event(), Event()

    def slow_chunk(*_):
        stop.set()
        may_end.wait(DEADLINE)
        may_end.set()

    monkeypatch.setattr(runner, "play_chunk", slow_chunk)
    with pytest.raises(runner.StoppedError):
        dossim.run(**RUN, stop=stop)
    assert not may_end.is_set()
    may_end.set()


def test_a_study_that_is_stopped_before_it_starts_saves_nothing():
    stop = Event()
    stop.set()
    with pytest.raises(runner.StoppedError):
        dossim.run(**RUN, out="out", save_games="games.csv", stop=stop)
    assert os.listdir() == []


def test_a_stop_that_is_no_event_is_refused():
    with pytest.raises(dossim.InputError, match=r"threading\.Event"):
        dossim.run(**RUN, stop=True)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["compare", "design"])
def test_a_stopped_study_resumes_to_the_result_of_an_unbroken_one(kind):
    study, options, stop = getattr(dossim, kind), STUDIES[kind] | SHORT, Event()
    with pytest.raises(runner.StoppedError):
        study(**options, out="out", stop=stop, progress=lambda now: now.played and stop.set())
    resumed = dossim.resume("out", report=False)
    assert essence(resumed.to_dict()) == essence(study(**options).to_dict())
