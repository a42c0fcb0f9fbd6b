"""The command `replay`."""

import json
import sys
from contextlib import redirect_stdout
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from dossim.limits import DEFAULT_TABLE, MAX_GAMES_ON_A_PAGE
from dossim.studies import flags
from simulator.errors import InputError

if TYPE_CHECKING:
    from simulator.running.tables import TableSetup

MOST_EVENTS_ON_A_PAGE = 50_000  # For each game.


@click.command(
    short_help="What happened in that run?",
    epilog=flags.PLAYER_HELP,
    params=[
        flags.PLAYERS,
        click.Option(["--game"], default="0", metavar="K", help="The first game to show, from 0."),
        click.Option(["--games"], default="1", metavar="N", help="How many to show. [default: 1]"),
        click.Option(
            ["--html"], metavar="FILE", help="Write a page on which to step through them."
        ),
        click.Option(["--overwrite"], is_flag=True, help="Replace that file if it exists."),
        click.Option(["--learnt"], metavar="DIR", help="Use the learners saved in these results."),
        *flags.RULES_AND_SEED,
        flags.JSON,
        flags.UNCOMPILED,
    ],
)
def replay(
    players: tuple[str, ...],
    game: str,
    games: str,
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
    from dossim.queries import games_to_replay, trained
    from dossim.running.plans.planning import StudyContext
    from dossim.running.watching.progress import ProgressDisplay
    from simulator.running.replays import events_of
    from strategies.players import Roster

    stdout = sys.stdout
    with redirect_stdout(sys.stderr if as_json else stdout):  # For what a plug-in prints.
        context = StudyContext.read(Roster(uncompiled=uncompiled), rules, set, seed)
        table, numbers = games_to_replay(context, players or DEFAULT_TABLE, game, games)
        table = trained(table, learnt, ProgressDisplay(live=True))
        if seed is None:
            click.echo(f"Seed {table.seed}. To see a run's own games, give its --seed.", err=True)
        if html:
            write_page(table, context.title, numbers, Path(html), overwrite)
        for number in numbers if as_json or not html else ():
            if as_json:
                stdout.writelines(json.dumps(event) + "\n" for event in events_of(table, number))
            else:
                show_transcript(table, number)
    stdout.flush()


def show_transcript(table: "TableSetup", number: int) -> None:
    from reports.views.replay import transcript
    from simulator.running.replays import events_of, head_starts

    events = events_of(table, number)
    deal = next(events)
    transcript.show(chain([deal], events), head_starts(table, deal), rules=table.rules)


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
