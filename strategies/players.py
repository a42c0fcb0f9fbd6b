"""Turning a PLAYER, as a user gives it, into a Player: its source, with its settings applied."""

import inspect
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast

from simulator.config.text_files import text_of
from simulator.config.toml_files import TomlTable, read_file
from simulator.config.values import as_list, plain_key, plain_word, read_value
from simulator.digests import digest
from simulator.errors import InputError, located, quoted, reading, unknown
from simulator.invocation import command_line
from simulator.names import hints_for, writing_in
from simulator.results.tags import Json
from simulator.rules.options import Rules
from simulator.running.tables import Player, Traits
from strategies.builtin.catalogue import NAMES, VERSIONS, built_in, usual_traits
from strategies.builtin.fixed import HEURISTICS, heuristic
from strategies.card_mentions import CardMention, check_mentions
from strategies.features.vocabulary import WORDS
from strategies.python.loading import is_trusted, strategy_in, trust
from strategies.python.strategy import PythonStrategy
from strategies.settings import TRAITS, Configurable
from strategies.specs import split_spec, with_settings, with_unique_names
from strategies.weighted.strategy import (
    WeightedStrategy,
    about_in,
    name_in,
    read_weighted,
    table_in,
)

FUNCTION_SPEC = re.compile(r"<.+>")
TOML_SUFFIXES = (".toml", ".txt")  # Notepad is apt to add the second.


@dataclass(frozen=True)
class Source:
    """A strategy, and what its source says of the player before any settings are applied."""

    strategy: Configurable
    traits: Traits = field(default_factory=Traits)
    overrides: dict[str, float] = field(default_factory=dict)  # [parameters], with `based_on`

    @property
    def fingerprint(self) -> str:
        """Text that changes when the source does, but not when dossim gains a word or a trait."""
        settings = sorted(self.overrides.items()), sorted(self.traits.non_defaults().items())
        return digest(self.strategy.fingerprint, self.strategy.name, settings)

    def changes_in(self, parameters: dict[str, float], traits: Traits) -> dict[str, float]:
        """Return those of a player's parameters and traits that are not this source's own."""
        own = self.strategy.parameters
        changed = {name: value for name, value in parameters.items() if value != own[name].default}
        return changed | {k: v for k, v in vars(traits).items() if v != getattr(self.traits, k)}


class Roster:
    """Reads the players of one study, loading each file once. Paths are relative to `base`."""

    def __init__(self, base: Path = Path(), uncompiled: bool = False) -> None:
        self.base, self.uncompiled = base, uncompiled
        self.functions: dict[str, Callable[..., object]] = {}
        self.sources: dict[str, Source] = {}
        self.mentions: dict[CardMention, None] = {}  # In order, and each once.

    @property
    def fingerprints(self) -> dict[str, str]:
        """The fingerprint of each source read so far."""
        return {name: source.fingerprint for name, source in self.sources.items()}

    @property
    def versions(self) -> dict[str, int]:
        """The version of each source read so far that is a built-in strategy which has one."""
        return {
            name: VERSIONS[word] for name in self.sources if (word := plain_word(name)) in VERSIONS
        }

    def check_new_cards(self, rule_sets: Iterable[Rules]) -> None:
        """Refuse a strategy that names a new card which none of a study's rule sets has."""
        check_mentions(self.mentions, rule_sets, WORDS)

    def spec_of(self, given: object) -> str:
        """Write any form of player as a spec. A function is remembered, and called <its name>."""
        if isinstance(given, tuple) and len(given) == 2 and isinstance(given[1], Mapping):
            return with_settings(self.spec_of(given[0]), given[1])
        if isinstance(given, str | os.PathLike):
            return str(given).strip()
        if not inspect.isfunction(getattr(given, "py_func", given)):
            raise InputError(
                f"{quoted(given)} is not a player. Give a name such as 'greedy', a file, a "
                "function, or a pair such as (function, {'slip': 0.1})."
            )
        function = cast(Callable[..., object], given)
        spec, number = f"<{function.__name__}>", 1
        while self.functions.setdefault(spec, function) is not function:
            number += 1
            spec = f"<{function.__name__} {number}>"
        return spec

    def specs_of(self, given: object) -> list[str]:
        return [self.spec_of(each) for each in as_list(given)]

    def players(self, specs: Iterable[str]) -> list[Player]:
        return with_unique_names(map(self.player, specs))

    def player(self, spec: str) -> Player:
        """Load a spec's source, and apply its settings: parameters, traits and a label."""
        with reading(spec):
            source_name, settings = split_spec(spec)
            source = self.source(source_name, settings)
        strategy = source.strategy
        own: Json = vars(source.traits) | {"label": strategy.name}
        parameters = {key: each.default for key, each in strategy.parameters.items()}
        spellings = {plain_key(key): key for key in parameters}
        with reading(spec), located(source_name):
            for key, value in settings.items():
                if key in spellings:
                    value_type = strategy.parameters[spellings[key]].value_type
                    parameters[spellings[key]] = read_value(key, value_type, value)
                elif key in TRAITS:
                    own[key] = read_value(key, TRAITS[key].value_type, value)
                else:
                    raise unknown("setting", key, [*spellings, *TRAITS], value=value)
        name, traits = own.pop("label"), Traits(**own)
        changes = source.changes_in(parameters, traits)
        player = Player(name, spec, strategy, parameters, traits, changes)
        if self.uncompiled and plain_word(source_name) not in NAMES:
            return replace(player, strategy=strategy.uncompiled())
        return player

    def source(self, name: str, keys: Iterable[str] = ()) -> Source:
        """Return a source, ready for settings with these keys, which may name new cards."""
        if name not in self.sources:
            self.sources[name] = self.load(name)
        source = self.sources[name]
        if isinstance(source.strategy, WeightedStrategy):
            source = replace(source, strategy=source.strategy.with_words(keys, name))
        self.mentions |= dict.fromkeys(source.strategy.mentions)
        return source

    def load(self, source: str) -> Source:
        if (word := plain_word(source)) in NAMES:
            return Source(built_in(word), usual_traits(word))
        if source in self.functions:
            with writing_in("python_strategy"):
                return Source(PythonStrategy.of(self.functions[source]))
        if FUNCTION_SPEC.fullmatch(source):
            raise InputError(
                f"The player {source} is a Python function that is not in a file. "
                "Pass it again: dossim.resume(folder, strategies=[function])."
            )
        file, _, name = source.partition("::")
        path = self.base / os.path.expanduser(file)
        if path.suffix.lower() == ".py":
            with writing_in("python_strategy"):
                return Source(read_python(path, name))
        if path.suffix.lower() in TOML_SUFFIXES and not name:
            with writing_in("toml_strategy"):
                return read_toml(path)
        raise self.not_a_strategy(source)

    def not_a_strategy(self, source: str) -> InputError:
        """Explain a source that is neither a built-in name nor a strategy file."""
        name, colon, rest = source.rpartition(":")
        if name.lower().endswith(".py") and rest.isidentifier():
            return InputError(
                f"Cannot read {quoted(source)}. Write {name}::{rest}, with two colons."
            )
        if colon and (plain_word(name) in NAMES or name.lower().endswith((".py", *TOML_SUFFIXES))):
            remedies = [f"Write settings as {name}:slip=0.1.", *hints_for(rest)]
            return InputError(f"Cannot read {quoted(rest)}. {' '.join(remedies)}")
        if "," in source.partition("=")[0]:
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


def read_players(given: object) -> list[Player]:
    """Read some players on their own, outside any study."""
    roster = Roster()
    return roster.players(roster.specs_of(given))


def read_python(path: Path, name: str) -> PythonStrategy:
    """Run a file that the user has named or trusts, and return its strategy called `name`."""
    strategy = PythonStrategy.of(strategy_in(path, name))
    trust(path)
    return strategy


def read_toml(path: Path) -> Source:
    """Read a TOML strategy: either weights and clauses, or one that is `based_on` another."""
    if "\n@strategy" in text_of(path):
        raise InputError(f"{path} is written in Python. Rename it {path.stem}.py.")
    file = read_file(path)
    source = (
        based_on_another(file, path.parent) if "based_on" in file else Source(read_weighted(file))
    )
    typed = table_in(file, "traits")
    typed.only(vars(source.traits), "trait")
    traits: Json = {key: typed.read(key, TRAITS[key].value_type) for key in typed}
    return replace(source, traits=Traits(**traits))


def based_on_another(file: TomlTable, folder: Path) -> Source:
    """Read a file that gives a Python strategy new defaults for its parameters, as `tune` saves."""
    for key in ("weights", "rules"):
        if key in file:
            raise InputError(
                f"A file with based_on sets [parameters], and has no {key}. "
                "Remove one or the other.",
                file.where(key),
            )
    file.only(["name", "about", "based_on", "parameters", "traits"])
    with located(file.where("based_on")):
        original = original_of(str(file["based_on"]), folder)
    typed = table_in(file, "parameters")
    if typed and not original.parameters:
        raise InputError(f"{original.name} has no parameters. Remove them.", typed.where())
    typed.only(original.parameters, "parameter")
    overrides = {
        name: parameter.argument(typed.read(plain_key(name), parameter.value_type))
        for name, parameter in original.parameters.items()
        if plain_key(name) in typed
    }
    parameters = {
        name: replace(parameter, default=overrides.get(name, parameter.default))
        for name, parameter in original.parameters.items()
    }
    about = about_in(file) or original.about
    strategy = replace(original, name=name_in(file), about=about, parameters=parameters)
    return Source(strategy, overrides=overrides)


def original_of(based_on: str, folder: Path) -> PythonStrategy:
    """Load the heuristic or the trusted Python file that `based_on` names."""
    if plain_word(based_on) in HEURISTICS:
        return heuristic(plain_word(based_on))
    file, _, name = based_on.partition("::")
    path = folder / file
    if path.suffix.lower() != ".py":
        raise unknown("strategy to be based on", based_on, [*HEURISTICS, "FILE.py"])
    text_of(path)  # A file that is missing should be reported as missing.
    if not is_trusted(path):
        naming = command_line(["strategies", path])
        raise InputError(
            f"It is based on {path}, and a TOML strategy never runs Python that you have not "
            f"named yourself. If you trust that file, name it once: {naming}"
        )
    return read_python(path, name)
