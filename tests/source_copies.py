"""Changing a copy of dossim's source, as a maintainer would, and running it."""

import shutil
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
