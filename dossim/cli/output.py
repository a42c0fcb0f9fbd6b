"""Calling a Python function for a command, and printing what it returns."""

import json
import os
import sys
from contextlib import nullcontext, redirect_stdout, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import click

import dossim
from reports.views.text import one_line
from simulator.errors import InputError

RESULTS = Path("dossim-results")


def call(function: str, options: dict[str, Any]) -> Any:
    """Options that were left out take the function's own defaults."""
    given = {name: value for name, value in options.items() if value not in (None, ())}
    as_json = given.pop("as_json", False)
    if "no_report" in given:
        given["report"] = not given.pop("no_report")
    # Whatever a plug-in prints must not spoil the JSON.
    with redirect_stdout(sys.stderr) if as_json else nullcontext():
        return getattr(dossim, function)(**given, progress=True)


def run_study(kind: str, options: dict[str, Any]) -> None:
    own_folder = None if options["out"] else new_folder(kind)
    try:
        result = call(kind, options | {"out": options["out"] or own_folder})
    except BaseException:
        if own_folder:
            from simulator.results.folders import Folder

            Folder(own_folder).remove_if_unused()
            with suppress(OSError):
                RESULTS.rmdir()
        raise
    show(result, options["as_json"], drawn=not options["no_report"])


def new_folder(kind: str) -> Path:
    """Making the folder reserves its name, even against a run that starts in the same second."""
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


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2, allow_nan=False))


def show(result: Any, as_json: bool, drawn: bool = False) -> None:
    if as_json:
        print_json(result.to_dict())
        return
    from reports.views import terminal

    terminal.show(result._analysis.page)
    output = result._record.output
    files = {"Strategy": output.get("saved"), "Games": output.get("save_games")}
    places = {what: path for what, path in files.items() if result.complete and path}
    if folder := output.get("directory"):
        places |= {"Report": Path(folder, "report.html")} if drawn else {"Results": folder}
    for what, place in places.items():
        click.echo(one_line(f"{what}: {place}"))
