"""What options are declared with: their types, `StudyOption`, and the flags that commands share.

A value from the shell stays text until the Python function reads it. So a number may always be
given as it would be typed.
"""

import logging
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from threading import Event
from typing import Literal, Protocol, TypedDict

import click

from simulator.config.values import ValueType
from simulator.errors import quoted
from simulator.invocation import program
from simulator.rules.files import RuleSource
from simulator.running.progress import ProgressCallback

Count = int | float | str  # 250_000, 2.5e5 or "250k"
Number = float | str
FilePath = str | os.PathLike[str]
Cards = str | Iterable[str]  # "R7 G# W2", or a list of such cards

PlayerSource = FilePath | Callable[..., object]  # a spec such as "greedy:slip=0.1", or a function
PlayerLike = PlayerSource | tuple[PlayerSource, Mapping[str, object]]
Players = PlayerLike | Iterable[PlayerLike]

Setting = str | Mapping[str, object]  # "hand_size=5", or {"hand_size": 5}
Settings = Setting | Iterable[Setting]

Form = Literal[
    "value",  # --games 10k
    "switch",  # --retune
    "repeated",  # --play greedy --play random
    "list",  # --players 2,3
    "word",  # greedy, with no flag
    "words",  # greedy random
]


# Left to itself, click silently keeps only the last value of an option. So every option collects
# all its values, and one of these two callbacks makes a single one of them.


def last_value(_: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
    """Keep the last value, and name any that are set aside."""
    if aside := [quoted(each) for each in dict.fromkeys(values) if each != values[-1]]:
        logging.getLogger("dossim").warning(
            f"Warning: {option.opts[0]} takes one value, so {quoted(values[-1])} is used and "
            f"{' and '.join(aside)} {'is' if len(aside) == 1 else 'are'} set aside."
        )
    return values[-1] if values else None


def joined(_: click.Context, __: click.Parameter, parts: tuple[str, ...]) -> str | None:
    """Join the parts of a list with commas."""
    return ",".join(parts) if parts else None


@dataclass(frozen=True)
class StudyOption:
    """What a parameter of a study's function is annotated with, to be a flag and to be checked."""

    metavar: str = ""
    help: str = ""  # The parameter's default is added, unless that is None, empty or zero.
    check: ValueType[object] | None = None  # With none, the planner gets the value as it was given.
    _: KW_ONLY
    form: Form = "value"
    flag: str = ""  # Its name in the shell and in messages, if that is not the parameter's.
    required: bool = False  # By the command, although the function has a default.
    omit_default: bool = False  # Leave its default out of the command that reproduces a study.

    @property
    def is_positional(self) -> bool:
        return self.form in ("word", "words")

    def flag_for(self, name: str) -> str:
        return f"--{self.flag or name}".replace("_", "-")

    def parameter(self, name: str, defaults: Mapping[str, object]) -> click.Parameter:
        """Make the command's argument or option. `defaults` are those of the function."""
        required, default = self.required or name not in defaults, defaults.get(name)
        if self.is_positional:
            count = -1 if self.form == "words" else 1
            return click.Argument([name], required, nargs=count, metavar=self.metavar)
        shown = f"{default:,g}" if isinstance(default, int | float) else default
        return click.Option(
            [self.flag_for(name), name],
            is_flag=self.form == "switch" or None,
            multiple=self.form != "switch",
            callback={"value": last_value, "list": joined}.get(self.form),
            required=required,
            metavar=self.metavar or None,
            help=f"{self.help} [default: {shown}]" if default else self.help,
        )


class DaskClient(Protocol):
    """A `distributed.Client`, which need not be installed."""

    def nthreads(self) -> object: ...


class OptionsBesideRules(TypedDict, total=False):
    set: Settings | None
    seed: Count | None
    out: FilePath | None
    report: bool
    overwrite: bool
    save_games: FilePath | None
    workers: Count | None
    scheduler: str | DaskClient | None
    uncompiled: bool
    progress: bool | ProgressCallback
    stop: Event | None


class SharedOptions(OptionsBesideRules, total=False):
    """The options that every study takes. docs/commands.md explains each."""

    rules: RuleSource


def flag(name: str, metavar: str, meaning: str, multiple: bool = False) -> click.Option:
    callback = None if multiple else last_value
    return click.Option([name], metavar=metavar, help=meaning, multiple=True, callback=callback)


def switch(name: str, meaning: str) -> click.Option:
    return click.Option([name], is_flag=True, help=meaning)


PLAYER_HELP = f"""\b
A PLAYER is a name from `{program()} strategies`, FILE.toml, FILE.py or FILE.py::NAME,
with optional settings: wild-hoarder:release_at=3,slip=0.1"""

SET = flag("--set", "KEY=VALUE", f"Change a rule; `{program()} rules` lists them.", multiple=True)
RULES_AND_SEED = [
    flag("--rules", "NAME|FILE", "A preset or a rule file. [default: official]"),
    SET,
    flag("--seed", "S", "The same seed gives the same games. [default: a new one]"),
]
JSON = click.Option(["--json", "as_json"], is_flag=True, help="Print JSON in place of the tables.")
UNCOMPILED = switch(
    "--uncompiled", "Run Python strategies as plain Python, for print or a debugger."
)
RUNNING = [
    flag("--workers", "N", "Cores to play and draw on. [default: every core]"),
    flag("--scheduler", "ADDRESS", "Play on the Dask cluster at this address."),
    switch("--no-report", "Save the results, and draw nothing."),
    JSON,
]
OUT = flag("--out", "DIR", "The results folder. [default: under dossim-results/]")
OVERWRITE = switch("--overwrite", "Replace another study's results there.")
OVERWRITE_FILE = switch("--overwrite", "Replace that file if it exists.")
SAVE_GAMES = flag("--save-games", "FILE", "A row per game, as .csv or .parquet.")
