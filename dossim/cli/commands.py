"""What the studies' commands do, and the commands `batch`, `resume`, `report` and `replay`."""

import inspect
import json
import logging
import os
import sys
import webbrowser
from collections.abc import Callable, Mapping
from contextlib import nullcontext, redirect_stdout, suppress
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, TypeVar

import click

from dossim.execution.result import Result, load
from dossim.interruptions import signalled
from dossim.kinds import StudyKind
from dossim.limits import DEFAULT_TABLE, MAX_GAMES_ON_A_PAGE
from dossim.options import (
    JSON,
    OUT,
    OVERWRITE,
    OVERWRITE_FILE,
    PLAYER_HELP,
    RULES_AND_SEED,
    RUNNING,
    UNCOMPILED,
    flag,
    switch,
)
from reports.views.text import one_line
from simulator.config.values import IntRange, as_list, read_value
from simulator.errors import InputError

Returned = TypeVar("Returned")

RESULTS = Path("dossim-results")

DIRECTORY = click.Argument(["directory"], metavar="DIR")

if TYPE_CHECKING:
    from simulator.running.tables import TableSetup

MOST_EVENTS_ON_A_PAGE = 50_000  # For each game.


def call(function: Callable[..., Returned], flags: Mapping[str, object]) -> Returned:
    """Call a function with a command's flags. Those left out take the function's own defaults."""
    given = {name: value for name, value in flags.items() if value not in (None, ())}
    as_json = given.pop("as_json", False)
    if "no_report" in given:
        given["report"] = not given.pop("no_report")
    flagged = given.pop("rules_by_flag", None)
    if flagged and given.setdefault("rules", flagged) != flagged:
        raise InputError("The rules are given twice. Name one rule set, with or without --rules.")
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
    import dossim.studies  # noqa: F401
    from simulator.results.folders import Folder

    if signalled.is_set():
        raise KeyboardInterrupt
    needs_folder = kind.always_saved and not flags["out"]
    own_folder = new_folder(kind.name) if needs_folder else None
    try:
        result = call(kind.function, flags | {"out": own_folder or flags.get("out") or None})
    except BaseException:
        if own_folder:
            Folder(own_folder).remove_if_unused()
            with suppress(OSError):
                RESULTS.rmdir()
        raise
    assert isinstance(result, Result)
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


@click.command(
    short_help="Run the studies listed in a TOML file.",
    params=[click.Argument(["file"]), OUT, OVERWRITE, *RUNNING],
)
def batch(**given: object) -> None:
    """Run the studies listed in a TOML file. Running it again skips what is finished and unchanged.

    The results go by default to dossim-results/NAME beside the file.
    """
    from dossim import batches

    results = call(batches.batch, given)
    folder = Path(str(given["out"] or batches.default_folder(Path(str(given["file"])))))
    if given["as_json"]:
        studies = [{"name": name} | result.to_dict() for name, result in results.items()]
        print_json({"studies": studies, "output": {"directory": str(folder)}})
        return
    for result in results.values():
        show(result, as_json=False, drawn=not given["no_report"])
        click.echo()
    click.echo(f"Results: {folder}" if given["no_report"] else f"Index: {folder / 'index.html'}")


@click.command(short_help="Finish an interrupted study.", params=[DIRECTORY, *RUNNING, UNCOMPILED])
def resume(**given: object) -> None:
    """Finish an interrupted study. The result is exactly that of an unbroken one."""
    from dossim import resuming

    show(call(resuming.resume, given), bool(given["as_json"]), drawn=not given["no_report"])


@click.command(short_help="Draw a saved study again.", params=[DIRECTORY, JSON])
def report(directory: str, as_json: bool) -> None:
    """Draw a saved study again, from its results alone."""
    from dossim.execution.drawing import draw
    from simulator.results.folders import Folder

    folder = Folder.of_results(directory)
    with folder.locked():
        result = load(folder.path)
        draw(result._analysis, folder, report=True)
    show(result, as_json, drawn=True)


def lab_command(name: str, screen: str, summary: str) -> click.Command:
    """Make a command that opens the lab at one of its screens."""

    def open_lab(file: str | None, port: str | None, no_browser: bool) -> None:
        number = read_value("port", IntRange(0, 65_535), port or 0)
        from dossim.lab.server import start

        logging.getLogger("dossim").setLevel(logging.WARNING)  # The page says what is going on.
        address = start(file, screen, number)
        click.echo(address)
        click.echo(
            "The lab is open at that address. Every change is saved. Ctrl-C ends it.", err=True
        )
        if not no_browser:
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        while not signalled.wait(0.2):  # On Windows, a wait with no end would not hear Ctrl-C.
            pass

    params = [
        click.Argument(["file"], required=False, metavar="[FILE]"),
        flag("--port", "N", "The port to listen on, at this machine only. [default: a free one]"),
        switch("--no-browser", "Only print the address."),
    ]
    text = f"{summary}\n\nFILE is a rule file. With none, it offers the examples and a new edition."
    return click.Command(name, callback=open_lab, params=params, help=text, short_help=summary)


lab = lab_command("lab", "rules", "Change rules and see what they do, in a browser.")
play = lab_command("play", "play", "Play a game yourself, in a browser.")


@click.command(
    short_help="What happened in that run?",
    epilog=PLAYER_HELP,
    params=[
        click.Argument(["players"], nargs=-1, metavar="[PLAYER]..."),
        flag("--game", "K", "The first game to show, from 0."),
        flag("--games", "N", "How many to show. [default: 1]"),
        flag("--html", "FILE", "Write a page on which to step through them."),
        OVERWRITE_FILE,
        flag("--learnt", "DIR", "Use the learners saved in these results."),
        *RULES_AND_SEED,
        JSON,
        UNCOMPILED,
    ],
)
def replay(
    players: tuple[str, ...],
    game: str | None,
    games: str | None,
    html: str | None,
    overwrite: bool,
    learnt: str | None,
    rules: str | None,
    set: tuple[str, ...],
    seed: str | None,
    as_json: bool,
    uncompiled: bool,
) -> None:
    """What happened in that run? Give the run's players, rules and --seed."""
    from dossim.execution.planning import StudyContext
    from dossim.execution.progress import ProgressDisplay
    from dossim.queries import games_to_replay, trained
    from reports.views.replay import transcript
    from simulator.running.replays import events_of, head_starts
    from strategies.players import Roster

    stdout = sys.stdout
    with redirect_stdout(sys.stderr if as_json else stdout):  # For what a plug-in prints.
        context = StudyContext.read(Roster(uncompiled=uncompiled), rules, set, seed)
        table, numbers = games_to_replay(context, players or DEFAULT_TABLE, game or 0, games or 1)
        table = trained(table, learnt, ProgressDisplay(live=True))
        if seed is None:
            click.echo(f"Seed {table.seed}. To see a run's own games, give its --seed.", err=True)
        if html:
            write_page(table, context.title, numbers, Path(html), overwrite)
        for number in numbers if as_json or not html else ():
            events = events_of(table, number)
            if as_json:
                stdout.writelines(json.dumps(event) + "\n" for event in events)
            else:
                deal = next(events)
                transcript.show(chain([deal], events), head_starts(table, deal), rules=table.rules)
    stdout.flush()


def write_page(
    table: "TableSetup", title: str | None, numbers: range, path: Path, overwrite: bool
) -> None:
    """Write a page on which to step through some games."""
    from reports.replay_page import replay_page
    from reports.views.html import render
    from simulator.results.writing import check_writable, write_whole
    from simulator.running.replays import kept_replay

    if len(numbers) > MAX_GAMES_ON_A_PAGE:
        raise InputError(f"A page holds {MAX_GAMES_ON_A_PAGE} games at most. Lower --games.")
    check_writable(path, overwrite)
    replays = [kept_replay(table, game, "chosen", most=MOST_EVENTS_ON_A_PAGE) for game in numbers]
    page = replay_page(replays, table.names, table.rules.replace(name=title), table.seed)
    write_whole(path, render(page)["report.html"])
    click.echo(f"Replay: {path}", err=True)
