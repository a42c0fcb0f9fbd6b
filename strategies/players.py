"""Reading a PLAYER: a built-in name, a file or a function, with optional settings."""

import inspect
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from simulator.digests import digest
from simulator.errors import InputError, located, quoted, unknown
from simulator.reading import Section, read_file, read_settings
from simulator.table import Player, Traits
from simulator.values import (
    Kind,
    Name,
    Real,
    Whole,
    listed,
    plain_key,
    plain_word,
    read_value,
    written,
)
from strategies.built_in import HEURISTICS, NAMES, PEOPLE, built_in
from strategies.parameters import Playable
from strategies.plugin_files import is_trusted, strategies_in, trust
from strategies.plugins import PythonStrategy

TRAITS: dict[str, Kind] = {
    "slip": Real(0, 1),
    "overlook": Real(0, 1),
    "forget": Real(0, 1),
    "cards": Whole(1, 30),
    "head_start": Whole(0, 10_000),
    "label": Name(),
}

TRAIT_MEANINGS = {
    "slip": "chance, from 0 to 1, of playing as `random` at a decision",
    "overlook": "chance of not seeing a given double during a turn",
    "forget": 'chance of being caught without calling "DOS!"',
    "cards": "own hand size",
    "head_start": "points at the start of a game",
    "label": "the name shown",
}

# The first colon that is followed by key=, so that C:\bots\mine.py has no settings.
SETTINGS_BEGIN = re.compile(r":(?=\s*[^\W\d][\w -]*=)")
FUNCTION_SPEC = re.compile(r"<.+>")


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
        self.strategies: dict[str, Playable] = {}

    @property
    def fingerprints(self) -> dict[str, str]:
        """Of the strategies read so far, with their names and defaults."""
        return {
            source: digest(
                each.fingerprint, each.name, [p.default for p in each.parameters.values()]
            )
            for source, each in self.strategies.items()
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
        return [self.spec_of(each) for each in listed(given)]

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
        usual = PEOPLE[plain_word(source)][1] if plain_word(source) in PEOPLE else Traits()
        in_python = self.uncompiled and plain_word(source) not in NAMES
        playing = strategy.uncompiled() if in_python else strategy
        return Player(name, spec, playing, parameters, replace(usual, **traits))

    def strategy(self, source: str) -> Playable:
        if source not in self.strategies:
            self.strategies[source] = self.load(source)
        return self.strategies[source]

    def load(self, source: str) -> Playable:
        if plain_word(source) in NAMES:
            return built_in(plain_word(source))
        if source in self.functions:
            return PythonStrategy.of(self.functions[source])
        if FUNCTION_SPEC.fullmatch(source):
            raise InputError(
                f"The player {source} is a Python function that is not in a file. "
                "Pass it again: dossim.resume(folder, strategies=[function])."
            )
        file, _, name = source.partition("::")
        path = self.base / os.path.expanduser(file)
        if path.suffix.lower() == ".py":
            strategy = PythonStrategy.of(pick_function(path, name))
            trust(path)
            return strategy
        if path.suffix.lower() in (".toml", ".txt") and not name:
            from strategies.weighted import read_weighted

            saved = read_file(path)
            return based_on_another(saved, path) if "based_on" in saved else read_weighted(saved)
        raise self.not_a_strategy(source)

    def not_a_strategy(self, source: str) -> InputError:
        name, colon, rest = source.partition(":")
        if colon and plain_word(name) in NAMES:
            return InputError(f"Cannot read {quoted(rest)}. Write settings as {name}:slip=0.1.")
        for suffix in (".toml", ".py"):
            if os.path.isfile(self.base / f"{source}{suffix}"):
                return InputError(
                    f"Unknown strategy {quoted(source)}. Did you mean '{source}{suffix}'?"
                )
        return unknown("strategy", source, NAMES)


def based_on_another(file: Section, path: Path) -> Playable:
    """A TOML file that gives another strategy's parameters new defaults, as `tune` writes."""
    from strategies.weighted import about_in, name_in

    file.only(["name", "about", "based_on", "parameters"])
    source, values = str(file["based_on"]), file.get("parameters", {})
    with located(file.where("based_on")):
        if not isinstance(values, dict):
            raise InputError("Write [parameters] on a line of its own.")
        python_file = path.parent / source.partition("::")[0]
        if python_file.suffix.lower() != ".py" and plain_word(source) not in HEURISTICS:
            raise unknown("strategy to be based on", source, HEURISTICS)
        if python_file.suffix.lower() == ".py" and not is_trusted(python_file):
            raise InputError(
                f"It is based on {python_file}, and a TOML file never runs Python that you have "
                f"not run yourself. If you trust that file, name it once: dossim strategies {python_file}"
            )
        player = Roster(path.parent).player(with_settings(source, values))
    original = cast(PythonStrategy, player.strategy)
    if values:
        values.only(map(plain_key, original.parameters), "parameter")  # type: ignore[attr-defined]
    new = original.arguments(player.parameters)
    parameters = {key: replace(each, default=new[key]) for key, each in original.parameters.items()}
    return replace(original, name=name_in(file), about=about_in(file), parameters=parameters)


def pick_function(path: Path, name: str) -> Any:
    functions = strategies_in(path)
    if not name and len(functions) > 1:
        choices = ", ".join(f"{path.name}::{each}" for each in functions)
        raise InputError(f"{path} has several strategies. Name one: {choices}.")
    name = name.replace("-", "_") or next(iter(functions))
    if name not in functions:
        with located(str(path)):
            raise unknown("strategy", name, functions)
    return functions[name]


def read_players(given: Any) -> list[Player]:
    roster = Roster()
    return roster.players(roster.specs_of(given))
