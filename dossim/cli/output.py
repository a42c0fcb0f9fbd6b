"""Calling a Python function for a command, and printing what it returns."""

import inspect
import json
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import nullcontext, redirect_stdout, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TypeVar

import click

from dossim.interruptions import signalled
from dossim.running.plans.kinds import StudyKind
from dossim.running.results.result import Result
from reports.views.text import one_line
from simulator.config.values import as_list
from simulator.errors import InputError

Returned = TypeVar("Returned")

RESULTS = Path("dossim-results")


def call(function: Callable[..., Returned], flags: Mapping[str, object]) -> Returned:
    """Call a function with a command's flags. Those left out take the function's own defaults."""
    given = {name: value for name, value in flags.items() if value not in (None, ())}
    as_json = given.pop("as_json", False)
    if "no_report" in given:
        given["report"] = not given.pop("no_report")
    arguments = take_positional(function, given)
    # Whatever a plug-in prints must not spoil the JSON.
    with redirect_stdout(sys.stderr) if as_json else nullcontext():
        return function(*arguments, **given, progress=True, stop=signalled)


def take_positional(function: Callable[..., object], given: dict[str, object]) -> list[object]:
    """Remove and return the arguments that must go by position, as a function's *args do."""
    spec = inspect.getfullargspec(function)
    if spec.varargs not in given:
        return []
    return [*map(given.pop, spec.args), *as_list(given.pop(spec.varargs))]


def run_study(kind: StudyKind, /, **flags: object) -> None:
    """Play a study and print its result. Without --out, it is saved in a new folder."""
    # This slow import comes first, so that Ctrl-C during it leaves no empty folder behind.
    import dossim.running.execution  # noqa: F401

    if signalled.is_set():
        raise KeyboardInterrupt
    needs_folder = kind.always_saved and "out" in flags and not flags["out"]
    own_folder = new_folder(kind.name) if needs_folder else None
    try:
        result = call(kind.function, flags | {"out": own_folder or flags.get("out") or None})
    except BaseException:
        if own_folder:
            remove_if_unused(own_folder)
        raise
    show(result, bool(flags["as_json"]), drawn=not flags.get("no_report"))


def new_folder(kind: str) -> Path:
    """Make a new results folder. That reserves its name, even against a run in the same second."""
    name = f"{kind}-{datetime.now():%Y-%m-%d-%H%M%S}"
    for number in count(1):
        path = RESULTS / (name if number == 1 else f"{name}-{number}")
        try:
            path.mkdir(parents=True)
            break
        except OSError as error:
            if not os.path.isdir(path):
                raise InputError(
                    f"Cannot make the folder {path}: {error.strerror}. Choose another with --out."
                ) from None
    return path


def remove_if_unused(path: Path) -> None:
    from simulator.results.folders import Folder

    Folder(path).remove_if_unused()
    with suppress(OSError):
        RESULTS.rmdir()


def print_json(document: object) -> None:
    """Print a document piece by piece. A large study's whole text would take much memory."""
    json.dump(document, sys.stdout, indent=2, allow_nan=False)
    click.echo()


def show(result: Result, as_json: bool, drawn: bool = False) -> None:
    """Print a result, and then where its files are. `drawn` says that it has a page."""
    if as_json:
        print_json(result.to_dict())
        return
    from reports.views import terminal

    terminal.show(result._analysis.page)
    output = result._study.output
    files = {"Strategy": output.get("saved"), "Games": output.get("save_games")}
    places = {what: path for what, path in files.items() if result.complete and path}
    if folder := output.get("directory"):
        if drawn and result._analysis.brief:
            places["Brief"] = str(Path(folder, "brief.html"))
        if rule_files := result._analysis.rule_files:
            places["Rules"] = ", ".join(str(Path(folder, name)) for name in rule_files)
        places |= {"Report": str(Path(folder, "report.html"))} if drawn else {"Results": folder}
    for what, place in places.items():
        click.echo(one_line(f"{what}: {place}"))
