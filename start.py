"""Set dossim up in .venv if need be, and then run it.

python start.py                 play a million games and write the report
python start.py test            run the tests
python start.py compare ...     run any other dossim command
"""

import os
import platform
import re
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
NO_NUMBA = """\
dossim cannot be installed here, since numba, its compiler, is not built for Python {} ({} bits)
on {}. It needs a 64-bit Python, on Windows, on a Mac with Apple silicon and a recent macOS, or on
a Linux with glibc 2.27 or later, which Alpine lacks. If you have that, try an older Python."""


def pip_install(*arguments: str, silent: bool = False) -> bool:
    """Run `pip install` in the virtual environment, and say whether it worked."""
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    output = subprocess.DEVNULL if silent else sys.stderr
    return not subprocess.call([*pip, *arguments], cwd=HOME, stdout=output, stderr=output)


def why_not_installed(numba: str) -> str:
    """Find the cause by trying, since pip says the same of a missing build as of no network."""
    trial = ("--dry-run", "--ignore-installed", "--retries=0", "--only-binary=:all:")
    if not pip_install(*trial, "pip", silent=True):
        return "The install failed; pip's reason is above. Check the network and try again."
    if not pip_install(*trial, numba, silent=True):
        bits = 64 if sys.maxsize > 2**32 else 32
        return NO_NUMBA.format(platform.python_version(), bits, platform.platform())
    return "The install failed; pip's reason is above. Put that right and try again."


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
    # numba goes first, and ready-built only: pip would spend many minutes failing to build it.
    (numba,) = re.findall(r'"(numba[<=>].*?)"', project.decode())
    if not (pip_install("--only-binary=:all:", numba) and pip_install("--editable", f".{extras}")):
        sys.exit(why_not_installed(numba))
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
        # Each worker takes a run of neighbouring tests, which share fixtures and compiled code.
        workers = ("-n", "auto", "--maxprocesses", "4", "--dist", "worksteal")
        become_python("-m", "pytest", *workers, *arguments[1:])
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
