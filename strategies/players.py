"""Reading a PLAYER: a built-in name, a file or a function, with optional settings."""

import inspect
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from simulator.config.settings import read_settings
from simulator.config.values import as_list, plain_key, plain_word, read_value, written
from simulator.digests import digest
from simulator.errors import InputError, located, quoted, unknown
from simulator.running.tables import Player, Traits
from strategies.builtin.catalogue import NAMES, built_in, usual_traits
from strategies.parameters import Playable
from strategies.python.strategy import PythonStrategy
from strategies.strategy_files import read_python, read_toml
from strategies.traits import TRAITS

# The first colon that is followed by key=, so that C:\bots\mine.py has no settings.
SETTINGS_BEGIN = re.compile(r":(?=\s*[^\W\d][\w -]*=)")
FUNCTION_SPEC = re.compile(r"<.+>")
TOML_SUFFIXES = (".toml", ".txt")  # Notepad is apt to add the second.


def split_spec(spec: str) -> tuple[str, dict[str, str]]:
    source, *settings = SETTINGS_BEGIN.split(spec, maxsplit=1)
    return source.strip(), read_settings(settings[0]) if settings else {}


def with_settings(spec: str, settings: Mapping[str, object]) -> str:
    """A PLAYER with some settings added or replaced."""
    source, old = split_spec(spec)
    merged = old | {plain_key(str(key)): value for key, value in settings.items()}
    pairs = ",".join(f"{key}={in_quotes(written(value))}" for key, value in merged.items())
    return f"{source}:{pairs}" if pairs else source


def in_quotes(text: str) -> str:
    if not re.search(r"""[,\[\]()'"]""", text):
        return text
    return f"'{text}'" if '"' in text else f'"{text}"'


def numbered(players: Iterable[Player]) -> list[Player]:
    """Make the names differ: greedy, greedy (2)."""
    given = list(players)
    taken: list[str] = []
    for player in given:
        name, number = player.name, 1
        while name in taken or (number > 1 and any(name == each.name for each in given)):
            number += 1
            name = f"{player.name} ({number})"
        taken.append(name)
    return [replace(player, name=name) for player, name in zip(given, taken, strict=True)]


class Roster:
    """Reads the players of one study, loading each file once. Paths are relative to `base`."""

    def __init__(self, base: Path = Path(), uncompiled: bool = False) -> None:
        self.base, self.uncompiled = base, uncompiled
        self.functions: dict[str, Any] = {}
        self.loaded: dict[str, tuple[Playable, Traits]] = {}

    @property
    def fingerprints(self) -> dict[str, str]:
        """Of the strategies read so far, with their names, defaults and traits."""
        return {
            source: digest(
                each.fingerprint, each.name, [p.default for p in each.parameters.values()], traits
            )
            for source, (each, traits) in self.loaded.items()
        }

    def spec_of(self, given: Any) -> str:
        """Any form of player as text. A function is called <its name>."""
        if isinstance(given, tuple) and len(given) == 2 and isinstance(given[1], Mapping):
            return with_settings(self.spec_of(given[0]), given[1])
        if isinstance(given, str | os.PathLike):
            return str(given).strip()
        if not inspect.isfunction(getattr(given, "py_func", given)):
            raise InputError(
                f"{quoted(given)} is not a player. Give a name such as 'greedy', a file, a "
                "function, or a pair such as (function, {'slip': 0.1})."
            )
        spec, number = f"<{given.__name__}>", 1
        while self.functions.setdefault(spec, given) is not given:
            number += 1
            spec = f"<{given.__name__} {number}>"
        return spec

    def specs_of(self, given: Any) -> list[str]:
        return [self.spec_of(each) for each in as_list(given)]

    def players(self, specs: Iterable[str]) -> list[Player]:
        return numbered(map(self.player, specs))

    def player(self, spec: str) -> Player:
        source, typed = split_spec(spec)
        strategy = self.strategy(source)
        names = {plain_key(name): name for name in strategy.parameters}
        parameters = {name: each.default for name, each in strategy.parameters.items()}
        traits = {}
        with located(source):
            for key, value in typed.items():
                if key in names:
                    kind = strategy.parameters[names[key]].kind
                    parameters[names[key]] = read_value(key, kind, value)
                elif key in TRAITS:
                    traits[key] = read_value(key, TRAITS[key], value)
                else:
                    raise unknown("setting", key, [*names, *TRAITS])
        name = traits.pop("label", strategy.name)
        _, usual = self.loaded[source]
        in_python = self.uncompiled and plain_word(source) not in NAMES
        playing = strategy.uncompiled() if in_python else strategy
        return Player(name, spec, playing, parameters, replace(usual, **traits))

    def strategy(self, source: str) -> Playable:
        if source not in self.loaded:
            self.loaded[source] = self.load(source)
        return self.loaded[source][0]

    def load(self, source: str) -> tuple[Playable, Traits]:
        if plain_word(source) in NAMES:
            return built_in(plain_word(source)), usual_traits(plain_word(source))
        if source in self.functions:
            return PythonStrategy.of(self.functions[source]), Traits()
        if FUNCTION_SPEC.fullmatch(source):
            raise InputError(
                f"The player {source} is a Python function that is not in a file. "
                "Pass it again: dossim.resume(folder, strategies=[function])."
            )
        file, _, name = source.partition("::")
        path = self.base / os.path.expanduser(file)
        if path.suffix.lower() == ".py":
            return read_python(path, name), Traits()
        if path.suffix.lower() in TOML_SUFFIXES and not name:
            return read_toml(path)
        raise self.not_a_strategy(source)

    def not_a_strategy(self, source: str) -> InputError:
        name, colon, rest = source.rpartition(":")
        if name.lower().endswith(".py") and rest.isidentifier():
            return InputError(
                f"Cannot read {quoted(source)}. Write {name}::{rest}, with two colons."
            )
        if colon and (plain_word(name) in NAMES or name.lower().endswith((".py", *TOML_SUFFIXES))):
            return InputError(f"Cannot read {quoted(rest)}. Write settings as {name}:slip=0.1.")
        if "," in source:
            return InputError(
                f"Cannot read {quoted(source)}. Put spaces between players, not commas."
            )
        for suffix in (".toml", ".py"):
            if os.path.isfile(self.base / f"{source}{suffix}"):
                return InputError(
                    f"Unknown strategy {quoted(source)}. Did you mean '{source}{suffix}'?"
                )
        if os.path.isfile(self.base / source):
            return InputError(f"The name of a strategy file ends in .toml or .py. Rename {source}.")
        return unknown("strategy", source, NAMES)


def read_players(given: Any) -> list[Player]:
    roster = Roster()
    return roster.players(roster.specs_of(given))
