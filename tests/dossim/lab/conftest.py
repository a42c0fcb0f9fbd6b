import threading
from pathlib import Path

import pytest
import uvicorn

from dossim.lab import jobs, server
from tests.dossim.lab.client import Client


@pytest.fixture
def open_lab(in_empty_folder, monkeypatch):
    """Starts labs in this process. A file's content is written first, if it is given."""
    servers, make = [], uvicorn.Server

    def remembered(config):
        servers.append(make(config))
        return servers[-1]

    def start(content=None, file="house.toml"):
        if content is not None:
            Path(file).write_bytes(content.encode() if isinstance(content, str) else content)
        return Client(server.start(file, "rules", 0))

    monkeypatch.setattr(uvicorn, "Server", remembered)
    yield start
    for each in servers:
        each.should_exit = True
    monkeypatch.setattr(jobs, "PATIENCE", -1)  # A study that went on would disturb later tests.
    for thread in threading.enumerate():
        if thread.name == "dossim-lab":
            thread.join()


@pytest.fixture
def lab(open_lab):
    return open_lab("# Ours.\nhand_size = 7\n")
