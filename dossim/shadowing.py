"""Keeping a user's own strategies.py, or the like, from hiding one of our inner packages."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

from dossim.interruptions import started_as_command

INNER_PACKAGES = ("simulator", "strategies", "reports")
SOURCE_ROOT = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))


def check_not_shadowed() -> None:
    """Make the command use our own packages, whatever the path. Tell a script what to rename."""
    for name in INNER_PACKAGES:
        found, ours = find_spec(name), PathFinder.find_spec(name, [SOURCE_ROOT])
        if not (found and found.origin and ours and ours.origin and ours.loader):
            continue
        if os.path.samefile(found.origin, ours.origin):
            continue
        if not started_as_command():
            raise ImportError(
                f"{found.origin} hides dossim's own '{name}' package. Rename it, for example to "
                f"my_{name}."
            )
        sys.modules[name] = module_from_spec(ours)
        ours.loader.exec_module(sys.modules[name])
