"""The roster, which turns each PLAYER that a user gives into a Player."""

import inspect
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import cast

from simulator.config.values import as_list, plain_key, plain_word, read_value
from simulator.errors import InputError, located, quoted, reading, unknown
from simulator.names import hints_for, writing_in
from simulator.rules.options import Rules
from simulator.running.tables import Player
from strategies.builtin.catalogue import NAMES, VERSIONS
from strategies.card_mentions import CardMention, check_mentions
from strategies.features.vocabulary import WORDS
from strategies.settings import LABEL, TRAITS, with_traits
from strategies.sources import Source, built_in_source, function_source, read_python, read_toml
from strategies.specs import split_spec, with_settings, with_unique_names
from strategies.weighted.strategy import WeightedStrategy

FUNCTION_SPEC = re.compile(r"<.+>")
TOML_SUFFIXES = (".toml", ".txt")  # Notepad is apt to add the second.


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
        strategy, name, traits = source.strategy, source.strategy.name, source.traits
        parameters = {key: each.default for key, each in strategy.parameters.items()}
        spellings = {plain_key(key): key for key in parameters}
        with reading(spec), located(source_name):
            for key, value in settings.items():
                if key in spellings:
                    value_type = strategy.parameters[spellings[key]].value_type
                    parameters[spellings[key]] = read_value(key, value_type, value)
                elif key == "label":
                    name = read_value(key, LABEL, value)
                elif key in TRAITS:
                    traits = with_traits(traits, {key: value})
                else:
                    raise unknown("setting", key, [*spellings, *TRAITS], value=value)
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
        if plain_word(source) in NAMES:
            return built_in_source(plain_word(source))
        if source in self.functions:
            with writing_in("python_strategy"):
                return function_source(self.functions[source])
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
