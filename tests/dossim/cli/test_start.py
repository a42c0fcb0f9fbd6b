"""start.py, without the install."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import start
from tests.source_copies import HOME

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def test_an_intel_mac_is_told_before_anything_is_made(monkeypatch):
    monkeypatch.setattr(start, "VENV", Path("venv"))
    monkeypatch.setattr(start.platform, "machine", lambda: "x86_64")
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="an Intel processor"):
        patch.setattr(sys, "platform", "darwin")
        start.main(["rules"])
    assert not Path("venv").exists()


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="The stand-in for Python is a shell script.")
def test_commands_are_printed_as_the_user_of_start_py_types_them():
    python = Path("venv/bin/python")
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n')
    python.chmod(0o755)
    Path("venv/installed").write_bytes((HOME / "pyproject.toml").read_bytes())

    def output_of(words):
        env = os.environ | {"DOSSIM_VENV": "venv"}
        return subprocess.run(words, env=env, capture_output=True, text=True)

    said = output_of([sys.executable, HOME / "start.py", "run", "first-out"]).stderr
    words = shlex.split(said.split("`")[1])
    assert words[1:] == [str(HOME / "start.py"), "compare", "first-out"]
    assert "start.py compare" in output_of([*words, "--help"]).stdout
