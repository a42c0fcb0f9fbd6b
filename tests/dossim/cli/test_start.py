"""start.py, without the install."""

import os
import shlex
import subprocess
import sys
import zipfile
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
@pytest.mark.parametrize(
    ("wheels", "message"),
    [
        ([], "Check the network"),
        (["pip-99-py3-none-any", "numba-0.68.0-py3-none-another_system"], "numba, its compiler"),
        (["pip-99-py3-none-any", "numba-0.1-py3-none-any"], "numba, its compiler"),
    ],
)
def test_a_missing_build_of_numba_is_not_blamed_on_the_network(wheels, message, monkeypatch):
    """pip is real, but may look only in this folder."""
    pytest.importorskip("pip")
    for wheel in wheels:
        name, version, tag = wheel.split("-", 2)
        with zipfile.ZipFile(f"{wheel}.whl", "w") as archive:
            info = f"{name}-{version}.dist-info"
            archive.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nTag: {tag}")
            metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}"
            archive.writestr(f"{info}/METADATA", metadata)
    settings = {"NO_INDEX": 1, "FIND_LINKS": Path.cwd(), "IGNORE_INSTALLED": 1, "DRY_RUN": 1}
    for name, value in settings.items():
        monkeypatch.setenv(f"PIP_{name}", str(value))
    monkeypatch.setattr(start, "VENV", Path("venv"))
    monkeypatch.setattr(start, "PYTHON", Path(sys.executable))
    with pytest.raises(SystemExit, match=message):
        start.main(["rules"])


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
