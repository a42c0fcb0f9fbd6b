"""Set dossim up in .venv if need be, and then run it.

python start.py                 play a million games and write the report
python start.py test            run the tests
python start.py compare ...     run any other dossim command
"""

import os
import platform
import shlex
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

HOME = Path(__file__).resolve().parent
VENV = Path(os.environ.get("DOSSIM_VENV") or HOME / ".venv")
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

INTEL_MAC = """\
dossim cannot be installed on a Mac with an Intel processor, since numba, its compiler, is not
built for one. It runs on Macs with Apple silicon (M1 or later), on Windows and on Linux.
If this Mac has Apple silicon, then this Python was built for Intel: get one from python.org."""


def install(extras: str) -> None:
    """A copy of pyproject.toml marks a finished install, so a change to it installs again."""
    project, mark = (HOME / "pyproject.toml").read_bytes(), VENV / f"installed{extras}"
    if mark.is_file() and mark.read_bytes() == project:
        return
    if sys.platform == "darwin" and platform.machine() == "x86_64":
        sys.exit(INTEL_MAC)
    print(f"Installing dossim in {VENV}. This takes a minute, once.", file=sys.stderr, flush=True)
    try:
        if not (PYTHON.parent / ("pip.exe" if os.name == "nt" else "pip")).exists():
            venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError, SystemExit) as error:
        sys.exit(f"Cannot make {VENV} ({error}). On Debian or Ubuntu, install python3-venv.")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extras}"], cwd=HOME, stdout=sys.stderr):
        sys.exit("The install failed; pip's reason is above. Check the network and try again.")
    mark.write_bytes(project)


def become_python(*arguments: str) -> None:
    """Replacing this process lets Ctrl-C reach dossim alone. Windows cannot do that."""
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # dossim gets it too, and saves its study first.
    sys.exit(subprocess.call(command))


def as_typed() -> str:
    """Return the words that started this script, with which dossim begins the commands it shows."""
    python = sys.orig_argv[0]
    if shutil.which(Path(python).stem) == shutil.which(python):
        python = Path(python).stem
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([python, sys.argv[0]])


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("dossim needs Python 3.11 or later. Get it from python.org.")
    if arguments[:1] == ["test"]:
        install("[test]")
        os.chdir(HOME)
        become_python("-m", "pytest", "-n", "auto", "--maxprocesses", "4", *arguments[1:])
    else:
        install("")
        os.environ["DOSSIM_COMMAND"] = as_typed()
        become_python("-P", "-m", "dossim", *(arguments or ["run"]))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        sys.exit(130)
