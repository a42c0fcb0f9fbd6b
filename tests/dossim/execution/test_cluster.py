"""A real Dask cluster, on loopback only, whose workers start in a folder of their own."""

import json
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

import dossim
from simulator.digests import source_digest
from simulator.running import cluster
from simulator.running.runner import StoppedError
from tests import commands, source_copies
from tests.commands import SHORT, STUDIES, before_chunk, essence, invoke

distributed = pytest.importorskip("distributed")
pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("in_empty_folder")]

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
RUN = {"players": ["greedy", "random"], "games": 20_000, "seed": 1, "report": False}


def unused_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def dask(folder, *words):
    """`python -m` looks in the folder first, so any source there is the one that is used."""
    command = [sys.executable, "-m", "dask", *words, *LOOPBACK]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def worker(folder, address):
    return dask(folder, "worker", address, "--no-nanny", "--nthreads", "1")


@contextmanager
def running_cluster(folder):
    port = unused_port()
    address = f"tcp://127.0.0.1:{port}"
    with (
        dask(folder, "scheduler", "--port", str(port)) as scheduler,
        worker(folder, address) as first_worker,
        distributed.Client(address, timeout=60, set_as_default=False) as client,
    ):
        client.wait_for_workers(1, timeout=60)
        yield SimpleNamespace(scheduler=scheduler, worker=first_worker, client=client)


@pytest.fixture(scope="module")
def machines(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster")) as machines:
        yield machines


@pytest.fixture
def client(machines):
    return machines.client


@pytest.fixture
def impatient(client, monkeypatch):
    """Shorten the time limits, once the worker has compiled what the study needs."""
    dossim.run(**RUN | {"games": 2}, scheduler=client)
    monkeypatch.setattr(cluster, "SILENCE_SECONDS", 3)
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 1)
    monkeypatch.setattr(cluster, "COUNT_EVERY_SECONDS", 0.2)


@contextmanager
def freezing(process):
    """Yield a function that freezes a process until the block ends."""
    if os.name == "nt":
        pytest.skip("Windows has no such signals.")
    try:
        yield partial(process.send_signal, signal.SIGSTOP)
    finally:
        process.send_signal(signal.SIGCONT)


def assert_stops_resumably(message, scheduler):
    with pytest.raises(dossim.DossimError, match=message) as stop:
        dossim.run(**RUN, scheduler=scheduler, out="out")
    assert stop.value.__notes__[0].endswith("resume out")
    assert 0 < dossim.load("out").to_dict()["games"] < RUN["games"]
    resumed = dossim.resume("out", report=False).to_dict()
    assert essence(resumed) == essence(dossim.run(**RUN).to_dict())


@pytest.mark.parametrize("kind", STUDIES)
def test_a_cluster_gives_the_same_result(kind, client):
    study, options = getattr(dossim, kind), STUDIES[kind] | SHORT | {"overwrite": True}
    there = study(**options, scheduler=client).to_dict()
    assert essence(there) == essence(study(**options).to_dict())
    assert client.status == "running"


def test_new_cards_effects_answers_and_teams_travel_with_the_job(client):
    Path("house.toml").write_text(commands.FIGHTING_RULES, "utf-8")
    options = RUN | {"players": ["greedy", "random"] * 2, "games": 200, "rules": "house.toml"}
    there = dossim.run(**options, scheduler=client, save_games="there.csv").to_dict()
    assert essence(there) == essence(dossim.run(**options, save_games="here.csv").to_dict())
    assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()


def test_a_plug_in_and_its_helper_travel_with_the_job(client):
    commands.write_plug_in()
    words = ["run", "mine.py", "greedy", "--games", 200, "--seed", 1, "--json", "--no-report"]
    there = invoke(*words, "--scheduler", client.scheduler.address)
    assert essence(json.loads(there)) == essence(json.loads(invoke(*words)))


def test_so_does_a_function_from_a_notebook(client):
    cell = {"__name__": "__main__"}
    exec("BONUS = 7\ndef mine(view, move): return move.points + BONUS * move.colour_bonus", cell)
    options = RUN | {"players": [cell["mine"], "greedy"], "games": 200}
    there = dossim.run(**options, scheduler=client).to_dict()
    assert essence(there) == essence(dossim.run(**options).to_dict())


def test_a_worker_killed_midway_loses_nothing(client, tmp_path):
    with worker(tmp_path, client.scheduler.address) as doomed:
        client.wait_for_workers(2, timeout=60)
        with before_chunk(8, doomed.kill):
            there = dossim.run(**RUN, scheduler=client).to_dict()
        assert doomed.poll() is not None
    assert essence(there) == essence(dossim.run(**RUN).to_dict())


def test_workers_check_the_engine_version(client, monkeypatch):
    monkeypatch.setattr(cluster, "ENGINE", 999)
    with pytest.raises(dossim.InputError, match=r"engine 999.*same version on every machine"):
        dossim.run(**RUN, scheduler=client)


def test_a_worker_with_other_source_of_the_same_version_is_named(tmp_path):
    source = source_copies.copy_source(tmp_path / "source")
    source_copies.edit(source / "simulator/running/chunks.py", "def compile_table", "def prepare")
    message = r"^The worker at tcp://127.0.0.1:\d+ has dossim .* the same source files"
    with running_cluster(source) as machines:
        with pytest.raises(dossim.InputError, match=message):
            dossim.run(**RUN, scheduler=machines.client)
        assert machines.worker.poll() is None


def test_a_worker_that_cannot_import_dossim_lives_to_say_so(tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/simulator.py").touch()
    with running_cluster(tmp_path / "other") as machines:
        with pytest.raises(dossim.DossimError, match=r"No module named .* every worker has dossim"):
            dossim.run(**RUN, scheduler=machines.client)
        assert machines.worker.poll() is None


def test_the_line_ends_of_windows_do_not_make_other_source(tmp_path):
    for name, text in [("unix", b"a = 1\n"), ("windows", b"a = 1\r\n"), ("edited", b"a = 2\n")]:
        (tmp_path / f"{name}.py").write_bytes(text)
    unix, windows, edited = (source_digest(tmp_path, f"{letter}*.py") for letter in "uwe")
    assert unix == windows != edited


def test_dask_s_loggers_are_left_as_they_were(client, caplog, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    names = ("distributed.client", "distributed.batched", "distributed.comm")
    for name in names:
        caplog.set_level(logging.INFO, name)
    with pytest.raises(dossim.InputError):
        cluster.Cluster(f"tcp://127.0.0.1:{unused_port()}")
    monkeypatch.undo()
    cluster.Cluster(client.scheduler.address).close()
    assert {logging.getLogger(name).level for name in names} == {logging.INFO}


def test_a_worker_on_another_python_is_named_before_it_unpickles_anything(client, monkeypatch):
    monkeypatch.setattr(cluster, "PYTHON", "3.99")
    monkeypatch.setattr(distributed.protocol.pickle, "dumps", unreadable_if_ours)
    message = r"^The worker at tcp://127.0.0.1:\d+ runs Python 3\.\d+, and this is Python 3\.99"
    with pytest.raises(dossim.InputError, match=message):
        dossim.run(**RUN, scheduler=client)


def unreadable_if_ours(value, dumps=distributed.protocol.pickle.dumps, **how):
    return b"another Python's code" if isinstance(value, partial) else dumps(value, **how)


def test_a_frozen_scheduler_ends_the_study(machines, impatient):
    with freezing(machines.scheduler) as freeze, before_chunk(3, freeze):
        assert_stops_resumably("scheduler has not answered", machines.client.scheduler.address)


def test_a_scheduler_that_is_frozen_from_the_start_is_refused(machines, impatient):
    with freezing(machines.scheduler) as freeze:
        freeze()
        with pytest.raises(dossim.InputError, match="No Dask scheduler answers"):
            dossim.run(**RUN, scheduler=machines.client.scheduler.address)
        with pytest.raises(dossim.DossimError, match="scheduler has not answered"):
            dossim.run(**RUN, scheduler=machines.client)


def test_a_study_ends_if_no_result_comes(machines, impatient, monkeypatch):
    monkeypatch.setattr(cluster, "NO_RESULT_MINUTES", 0.04)
    with freezing(machines.worker) as freeze, before_chunk(3, freeze):
        assert_stops_resumably("No result has come", machines.client.scheduler.address)


def test_a_study_can_be_stopped_while_the_cluster_is_frozen(machines):
    stop = threading.Event()
    with (
        freezing(machines.scheduler) as freeze,
        before_chunk(3, lambda: (freeze(), threading.Timer(0.5, stop.set).start())),
        pytest.raises(StoppedError),
    ):
        dossim.run(**RUN, scheduler=machines.client.scheduler.address, stop=stop)


def test_a_frozen_worker_s_chunks_go_to_another(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL", "1s")  # Dask makes it 5.
    with (
        running_cluster(tmp_path) as machines,
        worker(tmp_path, machines.client.scheduler.address) as doomed,
        freezing(doomed) as freeze,
    ):
        machines.client.wait_for_workers(2, timeout=60)
        with before_chunk(3, freeze):
            there = dossim.run(**RUN, scheduler=machines.client).to_dict()
    assert essence(there) == essence(dossim.run(**RUN).to_dict())


@pytest.mark.parametrize(("part", "message"), [("worker", "no workers"), ("scheduler", "cluster")])
def test_a_study_ends_if_its_worker_or_scheduler_dies(part, message, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "NO_WORKER_SECONDS", 1)
    monkeypatch.setattr(cluster, "COUNT_EVERY_SECONDS", 0.2)
    with running_cluster(tmp_path) as machines, before_chunk(3, getattr(machines, part).kill):
        assert_stops_resumably(message, machines.client.scheduler.address)


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch, tmp_path):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with pytest.raises(dossim.InputError, match="No Dask scheduler answers"):
        invoke("run", "--scheduler", f"tcp://127.0.0.1:{unused_port()}")
    assert not list(tmp_path.iterdir())
