"""A call in another process."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from simulator import processes
from simulator.processes import in_another_process


def test_the_users_script_and_files_are_not_run(in_empty_folder):
    Path("elsewhere").mkdir()
    Path("simulator.py").write_text("raise SystemExit(1)")
    Path("elsewhere/script.py").write_text(
        "import os\n"
        "from simulator.processes import in_another_process\n"
        "with in_another_process(os.getpid) as answer:\n"
        "    print(answer() != os.getpid())\n"
    )
    assert subprocess.check_output([sys.executable, "elsewhere/script.py"]).split() == [b"True"]


def test_the_call_is_made_here_if_no_process_can_start(monkeypatch):
    monkeypatch.setattr(sys, "executable", "no-such-python")
    with in_another_process(os.getpid) as answer:
        assert answer() == os.getpid()


def test_a_fault_is_raised_here():
    with in_another_process(partial(int, "x")) as answer, pytest.raises(ValueError, match="'x'"):
        answer()


def test_the_process_does_not_outlive_its_block(monkeypatch):
    process = processes.start_process(partial(time.sleep, 60))
    monkeypatch.setattr(processes, "start_process", lambda _: process)
    with in_another_process(print):
        assert process.poll() is None
    assert process.poll()
