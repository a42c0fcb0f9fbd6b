"""Changing a copy of dossim's source, as a maintainer would, and running it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

HOME = Path(__file__).parent.parent
PACKAGES = ("dossim", "reports", "simulator", "strategies")


def copy_source(folder):
    for package in PACKAGES:
        shutil.copytree(HOME / package, folder / package, ignore=shutil.ignore_patterns("*.pyc"))
    return folder


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert text.count(old) == 1, f"{path.name} has {old!r} {text.count(old)} times"
    path.write_text(text.replace(old, new), "utf-8")


def run_copy(source, folder, *words):
    """Run a dossim command from the copy, in `folder`. Return its stdout and stderr."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", "dossim", *words],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(source), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    return done.stdout, done.stderr
