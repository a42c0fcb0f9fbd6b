"""The commands that work from a file, a folder or a seed."""

import json
import sys
from contextlib import redirect_stdout
from itertools import chain
from pathlib import Path
from typing import Any

import click

import dossim
from dossim.cli import options
from dossim.cli.output import call, print_json, show
from dossim.cli.studies import PLAYER, players
from dossim.limits import DEFAULT_TABLE
from simulator.errors import InputError

MOST_GAMES_ON_A_PAGE = 20


@click.command(epilog=PLAYER, short_help="What happened in that run?")
@players
@click.option("--game", default="0", metavar="K", help="The first game to show, from 0.")
@click.option("--games", default="1", metavar="N", help="How many to show. [default: 1]")
@click.option("--html", metavar="FILE", help="Write a page on which to step through them.")
@click.option("--overwrite", is_flag=True, help="Replace that file if it exists.")
@options.together(options.setting, options.as_json, options.uncompiled)
def replay(players: Any, html: str | None, overwrite: bool, as_json: bool, **given: Any) -> None:
    """What happened in that run? Give the run's players, rules and --seed."""
    from dossim.queries import games_to_replay
    from reports.views.replay import transcript
    from simulator.running.replays import events_of, head_starts

    stdout = sys.stdout
    with redirect_stdout(sys.stderr if as_json else stdout):
        table, numbers = games_to_replay(
            players or DEFAULT_TABLE, changes=given.pop("set"), **given
        )
        if given["seed"] is None:
            click.echo(f"Seed {table.seed}. To see a run's own games, give its --seed.", err=True)
        if html:
            write_page(table, numbers, Path(html), overwrite)
        for number in numbers if as_json or not html else ():
            events = events_of(table, number)
            if as_json:
                stdout.writelines(json.dumps(event) + "\n" for event in events)
            else:
                deal = next(events)
                transcript.show(chain([deal], events), head_starts(table, deal))
    stdout.flush()


def write_page(table: Any, numbers: range, path: Path, overwrite: bool) -> None:
    from reports.replay_page import replay_page
    from reports.views.html import render
    from simulator.results.writing import check_writable, write_whole
    from simulator.running.replays import kept_replay

    if len(numbers) > MOST_GAMES_ON_A_PAGE:
        raise InputError(f"A page holds {MOST_GAMES_ON_A_PAGE} games at most. Lower --games.")
    check_writable(path, overwrite)
    replays = [kept_replay(table, number, "chosen", most=50_000) for number in numbers]
    page = replay_page(replays, [player.name for player in table.players], table.rules, table.seed)
    write_whole(path, render(page)["report.html"])
    click.echo(f"Replay: {path}", err=True)


@click.command(short_help="Run the studies listed in a TOML file.")
@click.argument("file")
@options.together(options.folder, options.running)
def batch(**given: Any) -> None:
    """Run the studies listed in a TOML file. Running it again skips what is finished and unchanged.

    The results go by default to dossim-results/NAME beside the file.
    """
    from dossim.batches.playing import folder_for

    results = call("batch", given)
    folder = Path(given["out"] or folder_for(Path(given["file"])))
    if given["as_json"]:
        studies = [{"name": name} | result.to_dict() for name, result in results.items()]
        print_json({"studies": studies, "output": {"directory": str(folder)}})
        return
    for result in results.values():
        show(result, as_json=False, drawn=not given["no_report"])
        click.echo()
    click.echo(f"Results: {folder}" if given["no_report"] else f"Index: {folder / 'index.html'}")


@click.command(short_help="Finish an interrupted study.")
@click.argument("directory", metavar="DIR")
@options.together(options.running, options.uncompiled)
def resume(**given: Any) -> None:
    """Finish an interrupted study. The result is exactly that of an unbroken one."""
    show(call("resume", given), given["as_json"], drawn=not given["no_report"])


@click.command(short_help="Draw a saved study again.")
@click.argument("directory", metavar="DIR")
@options.as_json
def report(directory: str, as_json: bool) -> None:
    """Draw a saved study again, from its results alone."""
    from dossim.running.result import draw
    from simulator.results.folders import Folder

    folder = Folder.of_results(directory)
    with folder.locked():
        result = dossim.load(folder.path)
        draw(result, folder, report=True)
    show(result, as_json, drawn=True)


COMMANDS = [replay, batch, resume, report]
