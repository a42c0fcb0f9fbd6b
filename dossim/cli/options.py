"""Options that several commands take. Values stay text here: the Python functions read them."""

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Any], Any]


def together(*decorators: Decorator) -> Decorator:
    def apply(command: Any) -> Any:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def amount(usual: str) -> Decorator:
    return together(
        click.option(
            "--games", metavar="N", help=f"Games at each table: 250k, 1e6... [default: {usual}]"
        ),
        click.option(
            "--precision",
            metavar="P",
            help="In place of --games: play until win rates are within ±P percentage points.",
        ),
    )


def table_size(usual: str) -> Decorator:
    return click.option(
        "--players", "table_size", metavar="N", help=f"Seats at the table. [default: {usual}]"
    )


changes = click.option(
    "--set", multiple=True, metavar="KEY=VALUE", help="Change a rule; `dossim rules` lists them."
)
setting = together(
    click.option(
        "--rules", metavar="NAME|FILE", help="A preset or a rule file. [default: official]"
    ),
    changes,
    click.option(
        "--seed", metavar="S", help="The same seed gives the same games. [default: a new one]"
    ),
)
pace = together(
    click.option(
        "--pace", metavar="SECONDS", help="Time a turn takes at a real table. [default: 10]"
    ),
    click.option(
        "--round-pace", metavar="SECONDS", help="Time to shuffle, deal and score. [default: 45]"
    ),
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the tables.")
uncompiled = click.option(
    "--uncompiled",
    is_flag=True,
    help="Run Python strategies as plain Python, for print or a debugger.",
)
running = together(
    click.option("--workers", metavar="N", help="Threads to play on. [default: every core]"),
    click.option(
        "--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address."
    ),
    click.option("--no-report", is_flag=True, help="Save the results, and draw nothing."),
    as_json,
)
folder = together(
    click.option(
        "--out", metavar="DIR", help="The results folder. [default: under dossim-results/]"
    ),
    click.option("--overwrite", is_flag=True, help="Replace another study's results there."),
)
save_games = click.option(
    "--save-games", metavar="FILE", help="A row per game, as .csv or .parquet."
)
every_study = together(setting, folder, running, uncompiled)
