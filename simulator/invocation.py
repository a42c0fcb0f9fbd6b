"""Commands to print for the user, written so that they work as printed."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.util import find_spec

Word = str | os.PathLike[str]


def program() -> str:
    """Return what this user types to start dossim. start.py says so in DOSSIM_COMMAND."""
    if typed := os.environ.get("DOSSIM_COMMAND"):
        return typed
    ours = [*sys.argv[:1], shutil.which("dossim", path=sysconfig.get_path("scripts"))]
    found = shutil.which("dossim")
    if found and os.path.realpath(found) in [os.path.realpath(each) for each in ours if each]:
        return "dossim"
    return shell_text([python(), "-m", "dossim"])


def python() -> str:
    """Name this Python: briefly if the PATH leads to it, and otherwise in full.

    Links are not followed, since an environment's Python is a link to one outside it.
    """
    name = os.path.basename(sys.executable)
    return name if shutil.which(name) == sys.executable else sys.executable


def command_line(words: Iterable[Word]) -> str:
    """Write a dossim command as this user would type it. Give options in their long form."""
    typed = [w if isinstance(w, str) and w.startswith("--") else argument(w) for w in words]
    return f"{program()} {shell_text(typed)}"


def install_command(requirement: str) -> str:
    """Write the command that installs a package in the environment that dossim is running in."""
    if not find_spec("pip") and shutil.which("uv"):  # Its environments have no pip.
        return shell_text(["uv", "pip", "install", "--python", sys.executable, requirement])
    return shell_text([python(), "-m", "pip", "install", requirement])


def shell_text(words: list[str]) -> str:
    """Quote some words for this platform's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def argument(word: Word) -> str:
    """Write an argument so that it cannot be taken for an option. Only a file's name could be."""
    text = os.fspath(word)
    return os.path.join(os.curdir, text) if text.startswith("-") else text
