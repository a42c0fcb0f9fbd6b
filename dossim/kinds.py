"""Kinds of study, as the command line, batches and resuming see them.

All that is known of a kind's options is read from the signature of its function, in functions.py.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar, get_type_hints

import click

from dossim.options import (
    OUT,
    OVERWRITE,
    PLAYER_HELP,
    RULES_AND_SEED,
    RUNNING,
    SAVE_GAMES,
    UNCOMPILED,
    StudyOption,
    flag,
    last_value,
)
from simulator.config.values import as_list, read_value, written
from simulator.errors import TooNewError, quoted, unknown
from simulator.invocation import argument

Function = TypeVar("Function", bound=Callable[..., object])

SAVED_BY_ALL = ("seed", "rules", "rules_name")  # The arguments that are no kind's own.
OPTIONAL_OUT = flag("--out", "DIR", "A results folder. [default: save nothing]")
# A command whose RULES need no flag takes the flag too, as every other study does.
RULES_BY_FLAG = click.Option(
    ["--rules", "rules_by_flag"], hidden=True, multiple=True, callback=last_value
)


@dataclass(frozen=True)
class StudyKind:
    """A kind of study: a Python function, and a shell command with options of the same names."""

    function: Callable[..., object]
    command: click.Command
    own_options: dict[str, StudyOption]  # Besides those that every study takes.
    defaults: dict[str, object]  # Of those that may be left out.
    batch_players_hint: str  # For a batch file that gives `players` in a form that does not suit.
    saves_games: bool  # Whether it takes --save-games.
    always_saved: bool  # Whether the command saves it even without --out.

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def positional(self) -> list[str]:
        return [name for name, option in self.own_options.items() if option.is_positional]

    def takes_several(self, name: str) -> bool:
        """Say whether the command takes an option's values one by one."""
        return name in self.own_options and self.own_options[name].form in ("repeated", "words")

    def read(self, given: Mapping[str, object]) -> dict[str, object]:
        """Give each of the study's own options its value or its default, after any check."""
        values = {name: (self.defaults | dict(given))[name] for name in self.own_options}
        for name, option in self.own_options.items():
            is_unset = values[name] is None and self.defaults.get(name, "") is None
            if option.check and not is_unset:
                values[name] = read_value(option.flag or name, option.check, values[name], name)
        return values

    def saved_options(self, arguments: Mapping[str, object]) -> dict[str, object]:
        """Pick the study's own options from its saved arguments, and refuse any that is unknown."""
        own = {name: value for name, value in arguments.items() if name not in SAVED_BY_ALL}
        if newer := sorted(own.keys() - self.own_options):
            raise TooNewError(
                f"The study has an option, {quoted(newer[0])}, that this dossim does not know. "
                "Upgrade dossim to open it."
            )
        return own

    def words_for(self, name: str, value: object) -> list[str]:
        """Write an option as it is typed in the command, or not at all if it goes unsaid."""
        option, values = self.own_options[name], [written(each) for each in as_list(value)]
        is_default = name in self.defaults and value == self.defaults[name]
        if not values or (is_default and (option.omit_default or not value)):
            return []
        if option.is_positional:
            return [argument(each) for each in values]
        typed = option.flag_for(name)
        if option.form == "switch":
            return [typed]
        if option.form == "repeated":
            return [word for each in values for word in (typed, each)]
        return [typed, ",".join(values)]


STUDIES: dict[str, StudyKind] = {}  # In the order of `dossim --help`.


def study(
    question: str,
    details: str,
    *,
    epilog: str = PLAYER_HELP,
    batch_players_hint: str = "",
    saves_games: bool = False,
    always_saved: bool = True,
) -> Callable[[Function], Function]:
    """Make a decorator that declares a function as a kind of study.

    `question`, `details` and `epilog` are the help of its command.
    """

    def declare(function: Function) -> Function:
        *own, _shared = inspect.signature(function).parameters.values()
        options = {each.name: each.annotation.__metadata__[0] for each in own}
        defaults = {each.name: each.default for each in own if each.default is not each.empty}
        defaults |= {each.name: () for each in own if each.kind == each.VAR_POSITIONAL}
        params = [
            *(option.parameter(name, defaults) for name, option in options.items()),
            *([RULES_BY_FLAG, *RULES_AND_SEED[1:]] if "rules" in options else RULES_AND_SEED),
            *(OUT if always_saved else OPTIONAL_OUT, OVERWRITE),
            *(*RUNNING, UNCOMPILED, *([SAVE_GAMES] if saves_games else [])),
        ]
        name, text = function.__name__, f"{question}\n\n{inspect.cleandoc(details)}"
        command = click.Command(name, params=params, help=text, short_help=question, epilog=epilog)
        STUDIES[name] = StudyKind(
            function, command, options, defaults, batch_players_hint, saves_games, always_saved
        )
        function.__annotations__ = get_type_hints(function)  # So `help` shows only the types.
        return function

    return declare


def kind_named(name: str) -> StudyKind:
    if name not in STUDIES:
        raise unknown("kind of study", name, STUDIES)
    return STUDIES[name]
