"""Kinds of study, as batches, resuming and the command line see them."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar, cast

import click

from dossim.running.results.result import Result
from simulator.errors import unknown

if TYPE_CHECKING:
    from dossim.running.plans.planning import Plan

Function = TypeVar("Function", bound=Callable[..., Result])


@dataclass(frozen=True)
class StudyKind:
    """A kind of study: a Python function, and a shell command with options of the same names."""

    function: Callable[..., Result]
    command: click.Command
    batch_players_hint: str  # For a batch file that gives `players` in a form that does not suit.
    always_saved: bool  # Whether the command saves it even without --out.

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def planner(self) -> Callable[..., "Plan"]:
        """The function `plan` in planner.py, beside the command. Importing it takes a while."""
        package = self.function.__module__.rpartition(".")[0]
        return cast(Callable[..., "Plan"], import_module(f"{package}.planner").plan)

    @cached_property
    def own_options(self) -> dict[str, inspect.Parameter]:
        """Its options, other than those that every study takes."""
        parameters = inspect.signature(self.function).parameters.values()
        return {each.name: each for each in parameters if each.kind != each.VAR_KEYWORD}

    @property
    def defaults(self) -> dict[str, object]:
        """The values of the options that may be left out. Further arguments default to none."""
        return {
            name: () if each.kind == each.VAR_POSITIONAL else each.default
            for name, each in self.own_options.items()
            if each.kind == each.VAR_POSITIONAL or each.default is not each.empty
        }

    @cached_property
    def flags(self) -> dict[str, click.Parameter]:
        """The command's arguments and options, by their names in Python."""
        return {str(each.name): each for each in self.command.params}

    @property
    def positional(self) -> list[str]:
        return [name for name, flag in self.flags.items() if isinstance(flag, click.Argument)]

    @property
    def saves_games(self) -> bool:
        return "save_games" in self.flags

    def takes_several(self, name: str) -> bool:
        """Say whether the command takes an option's values one by one."""
        return name in self.flags and (self.flags[name].multiple or self.flags[name].nargs == -1)


STUDIES: dict[str, StudyKind] = {}


def study(
    command: click.Command, batch_players_hint: str = "", always_saved: bool = True
) -> Callable[[Function], Function]:
    """Make a decorator that declares a function, with this command, as a kind of study."""

    def declare(function: Function) -> Function:
        STUDIES[function.__name__] = StudyKind(function, command, batch_players_hint, always_saved)
        return function

    return declare


def kind_named(name: str) -> StudyKind:
    if name not in STUDIES:
        raise unknown("kind of study", name, STUDIES)
    return STUDIES[name]
