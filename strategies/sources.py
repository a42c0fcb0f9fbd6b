"""A player's source, once loaded: a built-in strategy, a Python function, or a file."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from simulator.config.text_files import text_of
from simulator.config.toml_files import TomlTable, read_file
from simulator.config.values import plain_key, plain_word, read_value
from simulator.digests import digest
from simulator.errors import InputError, located, unknown
from simulator.invocation import command_line
from simulator.running.tables import Traits
from strategies.builtin.catalogue import built_in, usual_traits
from strategies.builtin.fixed import HEURISTICS, heuristic
from strategies.python.loading import is_trusted, strategy_in, trust
from strategies.python.strategy import PythonStrategy
from strategies.settings import Configurable, read_traits
from strategies.weighted.strategy import about_in, name_in, read_weighted, table_in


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


def built_in_source(name: str) -> Source:
    return Source(built_in(name), usual_traits(name))


def function_source(function: Callable[..., object]) -> Source:
    return Source(PythonStrategy.of(function))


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
    return replace(source, traits=read_traits(table_in(file, "traits")))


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
    overrides = read_overrides(table_in(file, "parameters"), original)
    parameters = {
        name: replace(parameter, default=overrides.get(name, parameter.default))
        for name, parameter in original.parameters.items()
    }
    about = about_in(file) or original.about
    strategy = replace(original, name=name_in(file), about=about, parameters=parameters)
    return Source(strategy, overrides=overrides)


def read_overrides(typed: TomlTable, original: PythonStrategy) -> dict[str, float]:
    if typed and not original.parameters:
        raise InputError(f"{original.name} has no parameters. Remove them.", typed.where())
    typed.only(original.parameters, "parameter")
    overrides = {}
    for name, parameter in original.parameters.items():
        if plain_key(name) in typed:
            with located(typed.where(name)):
                value = read_value(name, parameter.value_type, typed[plain_key(name)])
            overrides[name] = parameter.argument(value)
    return overrides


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
