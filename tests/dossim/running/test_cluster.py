"""A real Dask cluster, on loopback only, whose workers start in a folder of their own."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

import dossim
from simulator.running import cluster
from tests import commands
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
    command = [sys.executable, "-m", "dask", *words, *LOOPBACK]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def worker(folder, address):
    return dask(folder, "worker", address, "--no-nanny", "--nthreads", "1")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("cluster"), unused_port()
    address = f"tcp://127.0.0.1:{port}"
    with ExitStack() as stack:
        stack.enter_context(dask(folder, "scheduler", "--port", str(port)))
        stack.enter_context(worker(folder, address))
        client = stack.enter_context(distributed.Client(address, timeout=60, set_as_default=False))
        client.wait_for_workers(1, timeout=60)
        yield client


@pytest.mark.parametrize("kind", STUDIES)
def test_a_cluster_gives_the_same_result(kind, client):
    study, options = getattr(dossim, kind), STUDIES[kind] | SHORT | {"overwrite": True}
    there = study(**options, scheduler=client).to_dict()
    assert essence(there) == essence(study(**options).to_dict())
    assert client.status == "running"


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


def test_an_unreachable_scheduler_is_a_clear_error(monkeypatch, tmp_path):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with pytest.raises(dossim.InputError, match="No Dask scheduler answers"):
        invoke("run", "--scheduler", f"tcp://127.0.0.1:{unused_port()}")
    assert not list(tmp_path.iterdir())
