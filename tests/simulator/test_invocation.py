"""A command that is printed for the user works as printed."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from simulator.invocation import command_line, install_command, program

pytestmark = pytest.mark.skipif(
    os.name == "nt", reason="These read commands as a POSIX shell does."
)


@pytest.fixture(autouse=True)
def empty_path(monkeypatch, tmp_path):
    monkeypatch.delenv("DOSSIM_COMMAND", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))


def test_with_no_dossim_on_the_path_the_command_names_this_python():
    assert shlex.split(program()) == [sys.executable, "-m", "dossim"]
    printed = subprocess.check_output(shlex.split(command_line(["--version"])), text=True)
    assert printed.startswith("dossim, version")


def test_the_dossim_on_the_path_is_named_only_if_it_is_this_one(monkeypatch, tmp_path):
    (tmp_path / "dossim").touch(mode=0o755)
    assert program() != "dossim"
    monkeypatch.setattr(sys, "argv", [str(tmp_path / "dossim"), "run"])
    assert program() == "dossim"


@pytest.mark.parametrize(
    ("words", "typed"),
    [
        (["resume", "-x"], "resume ./-x"),
        (["resume", Path("--x")], "resume ./--x"),
        (["batch", "my night.toml", "--out", "-x"], "batch 'my night.toml' --out ./-x"),
    ],
)
def test_a_file_is_never_taken_for_an_option(monkeypatch, words, typed):
    monkeypatch.setenv("DOSSIM_COMMAND", "python start.py")
    assert command_line(words) == f"python start.py {typed}"


def test_an_extra_is_installed_where_dossim_is_running():
    words = shlex.split(install_command("dask[distributed]"))
    assert words == [sys.executable, "-m", "pip", "install", "dask[distributed]"]
