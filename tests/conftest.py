import os
from contextlib import nullcontext
from dataclasses import replace

import pytest


def pytest_configure():
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its idle threads would spin on other workers' cores.
    from dossim.cli.main import collect_less

    collect_less()


def pytest_collection_modifyitems(items):
    """Begin with the longest test, which compiles code of its own.

    Meanwhile another worker fills the cache for the rest, so the two compile nothing twice.
    """
    items.sort(key=lambda item: item.path.name != "test_bounds.py")


@pytest.fixture(autouse=True, scope="session")
def own_data_folder(tmp_path_factory):
    """The tests' plug-ins must not be marked as trusted in the developer's own folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DOSSIM_DATA", str(tmp_path_factory.mktemp("data")))
        patch.setenv("DOSSIM_COMMAND", "dossim")  # However the tests were started.
        yield


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def brief_tuning(monkeypatch):
    """The searches of --retune would take minutes."""
    from strategies.tuning.search import Tuning

    search = Tuning.search
    monkeypatch.setattr(Tuning, "search", lambda t, *rest: search(replace(t, generations=2), *rest))
    monkeypatch.setattr(Tuning, "population", 6)


@pytest.fixture
def brief_looks(monkeypatch):
    """A comparison goes through all its usual looks, with a tenth of the games."""
    from dossim.studies import compare

    for name in ("LOOKS", "LEARNER_LOOKS"):
        looks = [each._replace(games=each.games // 10) for each in getattr(compare, name)]
        monkeypatch.setattr(compare, name, looks)


@pytest.fixture(autouse=True, scope="session")
def brief_training():
    """Enough to beat `greedy`, in a twentieth of the time. A test of strength names its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("strategies.builtin.learners.DEFAULT_TRAINING", 20_000)
        patch.setattr("strategies.builtin.learners.EXPERTS_TRAINING", 20_000)
        yield


@pytest.fixture(autouse=True, scope="session")
def one_process():
    """The tests keep every core busy already, so further processes would only add work."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dossim.execution.drawing.usable_cores", lambda: 1)
        patch.setattr("dossim.execution.playing.compiling_alongside", lambda *_: nullcontext())
        yield
