"""Arguments and options that several commands take.

Their values stay text here: the Python functions read and check them.
"""

from click import Argument, Option

from simulator.invocation import program

PLAYER_HELP = f"""\b
A PLAYER is a name from `{program()} strategies`, FILE.toml, FILE.py or FILE.py::NAME,
with optional settings: wild-hoarder:release_at=3,slip=0.1"""


class ListOption(Option):
    """An option whose value is a list with commas, and may be given in several parts."""


def games_or_precision(default: str) -> list[Option]:
    games = f"Games at each table: 250k, 1e6... [default: {default}]"
    precision = "In place of --games: play until win rates are within ±P percentage points."
    return [
        Option(["--games"], metavar="N", help=games),
        Option(["--precision"], metavar="P", help=precision),
    ]


def table_size(default: str) -> Option:
    meaning = f"Seats at the table. [default: {default}]"
    return Option(["--players", "table_size"], metavar="N", help=meaning)


def skilled(default: str) -> Option:
    meaning = f"The player by whom skill is measured. [default: {default}]"
    return Option(["--skilled"], metavar="PLAYER", help=meaning)


def want(meaning: str) -> Option:
    return Option(["--want"], multiple=True, metavar="METRIC=LOW..HIGH", help=meaning)


PLAYERS = Argument(["players"], nargs=-1, metavar="[PLAYER]...")
SET = Option(
    ["--set"],
    multiple=True,
    metavar="KEY=VALUE",
    help=f"Change a rule; `{program()} rules` lists them.",
)
RULES_AND_SEED = [
    Option(["--rules"], metavar="NAME|FILE", help="A preset or a rule file. [default: official]"),
    SET,
    Option(
        ["--seed"], metavar="S", help="The same seed gives the same games. [default: a new one]"
    ),
]
PACES = [
    Option(["--pace"], metavar="SECONDS", help="Time a turn takes at a real table. [default: 10]"),
    Option(
        ["--round-pace"], metavar="SECONDS", help="Time to shuffle, deal and score. [default: 45]"
    ),
    Option(
        ["--card-pace"],
        metavar="SECONDS",
        help="Time added for each card played, laid or drawn. [default: 0]",
    ),
]
JSON = Option(["--json", "as_json"], is_flag=True, help="Print JSON in place of the tables.")
UNCOMPILED = Option(
    ["--uncompiled"],
    is_flag=True,
    help="Run Python strategies as plain Python, for print or a debugger.",
)
RUNNING = [
    Option(["--workers"], metavar="N", help="Cores to play and draw on. [default: every core]"),
    Option(["--scheduler"], metavar="ADDRESS", help="Play on the Dask cluster at this address."),
    Option(["--no-report"], is_flag=True, help="Save the results, and draw nothing."),
    JSON,
]
OVERWRITE = Option(["--overwrite"], is_flag=True, help="Replace another study's results there.")
FOLDER = [
    Option(["--out"], metavar="DIR", help="The results folder. [default: under dossim-results/]"),
    OVERWRITE,
]
SAVE_GAMES = Option(["--save-games"], metavar="FILE", help="A row per game, as .csv or .parquet.")
SHARED = [*RULES_AND_SEED, *FOLDER, *RUNNING, UNCOMPILED]
