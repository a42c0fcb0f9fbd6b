"""Set dossim up in .venv if need be, and then run it.

python start.py                 play a million games and write the report
python start.py test            run the tests
python start.py compare ...     run any other dossim command
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

HOME = Path(__file__).resolve().parent
VENV = Path(os.environ.get("DOSSIM_VENV") or HOME / ".venv")
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    """A copy of pyproject.toml marks a finished install, so a change to it installs again."""
    project, mark = (HOME / "pyproject.toml").read_bytes(), VENV / f"installed{extras}"
    if mark.is_file() and mark.read_bytes() == project:
        return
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
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(130)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("dossim needs Python 3.11 or later. Get it from python.org.")
    if arguments[:1] == ["test"]:
        install("[test]")
        os.chdir(HOME)
        become_python("-m", "pytest", "-n", "auto", "--maxprocesses", "4", *arguments[1:])
    else:
        install("")
        become_python("-P", "-m", "dossim", *(arguments or ["run"]))


if __name__ == "__main__":
    main(sys.argv[1:])
