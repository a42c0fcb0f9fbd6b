"""A search keeps each score with its own candidate, wherever it is resumed."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from cmaes import CMA

import dossim
from dossim.studies import compare
from strategies.tuning.optimiser import Optimiser
from strategies.tuning.search import Tuning
from tests.commands import SHORT, STUDIES, essence, finished, interrupt, saved, start

pytestmark = pytest.mark.usefixtures("in_empty_folder")

TUNE = {"player": "mine.toml", "generations": 3, "games": 6, "report": False} | SHORT


def move_to_another_processor(monkeypatch):
    """Have `eigh` give other eigenvectors, which are just as right."""
    eigh = np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: (eigh(matrix)[0], -eigh(matrix)[1]))


def play(ask, tell, generations):
    sampled = []
    for _ in range(generations):
        sampled.append(ask())
        tell([(point, float(np.sum((point - 1) ** 2))) for point in sampled[-1]])
    return sampled


def test_a_restored_optimiser_samples_exactly_what_cmaes_does_unbroken():
    cma = CMA(np.zeros(53), 0.5, population_size=48, seed=7)
    unbroken = play(lambda: [cma.ask() for _ in range(48)], cma.tell, 8)
    first, second = Optimiser(53, 0.5, 48, 7), Optimiser(53, 0.5, 48, 7)
    before = play(lambda: first.sample()[0], first.tell, 4)
    text = json.dumps(first.sample()[1])
    second.restore(json.loads(text))
    after = play(lambda: second.sample()[0], second.tell, 4)
    assert np.array_equal(before + after, unbroken)
    assert np.array_equal(second.means[-1], cma.mean)
    assert len(text) < 150_000


def interrupt_in_generation(number, study, options, monkeypatch):
    """Stop a study once a generation's candidates have played, before they are scored."""
    evaluate = Tuning.evaluate

    def evaluate_and_stop(tuning, runner, generation, *rest):
        scores = evaluate(tuning, runner, generation, *rest)
        if generation == number:
            raise KeyboardInterrupt
        return scores

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Tuning, "evaluate", evaluate_and_stop)
        study(**options, out="out")


def test_the_last_generation_gives_the_same_strategy_on_another_processor(monkeypatch):
    Path("mine.toml").write_text("[weights]\nshed = 1\npoints = 0.1\nwild_dos = -1\n")
    unbroken = dossim.tune(**TUNE).weights
    interrupt_in_generation(2, dossim.tune, TUNE, monkeypatch)
    move_to_another_processor(monkeypatch)
    assert not dossim.tune(**TUNE).weights.equals(unbroken)
    assert dossim.resume("out", report=False).weights.equals(unbroken)
    assert set(saved("out")["evidence"]["notes"]) == {"history", "tuned"}


SAMPLE = """
from strategies.tuning.optimiser import Optimiser
optimiser = Optimiser(53, 0.5, 48, 1)
optimiser.tell([(point, point.sum()) for point in optimiser.sample()[0]])
print(optimiser.sample()[0][0].round(3))
"""


@pytest.mark.slow
def test_so_it_does_with_the_linear_algebra_of_an_older_processor(monkeypatch):
    older, command = {"OPENBLAS_CORETYPE": "Nehalem"}, [sys.executable, "-c", SAMPLE]
    if subprocess.check_output(command) == subprocess.check_output(command, env=os.environ | older):
        pytest.skip("Here OPENBLAS_CORETYPE does not change what is sampled.")
    options = TUNE | {"player": None, "generations": 2, "games": 2}
    unbroken = dossim.tune(**options).weights
    interrupt_in_generation(1, dossim.tune, options, monkeypatch)
    assert finished(start("resume", "out", "--no-report", "--workers", "1", env=older))[0] == 0
    assert dossim.load("out").weights.equals(unbroken)


@pytest.mark.slow
def test_a_search_that_has_ended_is_not_sampled_again(monkeypatch):
    monkeypatch.setattr(compare, "RETUNE_GENERATIONS", 2)
    monkeypatch.setattr(Tuning, "population", 6)
    options = STUDIES["compare"] | SHORT | {"games": 4, "retune": True, "report": False}
    unbroken = dossim.compare(**options, out="unbroken")
    with monkeypatch.context() as patch:
        patch.setattr(compare.ComparisonTables, "replay_pair", press_ctrl_c)
        interrupt(dossim.compare, **options, out="out", after=-1)
    move_to_another_processor(monkeypatch)
    assert essence(dossim.resume("out", report=False).to_dict()) == essence(unbroken.to_dict())
    found = [saved(folder)["evidence"]["notes"]["retuned"] for folder in ("out", "unbroken")]
    assert found[0] == found[1]


def press_ctrl_c(*_):
    raise KeyboardInterrupt
