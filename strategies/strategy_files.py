"""Reading a strategy from a file of either form."""

from dataclasses import replace
from pathlib import Path
from typing import cast

from simulator.config.text_files import text_of
from simulator.config.toml_files import TomlTable, read_file
from simulator.config.values import plain_key, plain_word, read_value
from simulator.errors import InputError, located, unknown
from simulator.running.tables import Traits
from strategies.builtin.catalogue import HEURISTICS, built_in
from strategies.parameters import Playable
from strategies.python.loading import is_trusted, strategy_in, trust
from strategies.python.strategy import PythonStrategy
from strategies.traits import read_traits
from strategies.weighted.strategy import about_in, name_in, read_weighted, section_in


def read_python(path: Path, name: str) -> PythonStrategy:
    strategy = PythonStrategy.of(strategy_in(path, name))
    trust(path)
    return strategy


def read_toml(path: Path) -> tuple[Playable, Traits]:
    if "\n@strategy" in text_of(path):
        raise InputError(f"{path} is written in Python. Rename it {path.stem}.py.")
    file = read_file(path)
    strategy = based_on_another(file, path.parent) if "based_on" in file else read_weighted(file)
    return strategy, read_traits(section_in(file, "traits"))


def based_on_another(file: TomlTable, folder: Path) -> PythonStrategy:
    """A Python strategy with new defaults for its parameters, as `tune` saves one."""
    for key in ("weights", "rules"):
        if key in file:
            raise InputError(
                f"{file.where(key)}: A file with based_on sets [parameters], and has no {key}. "
                "Remove one or the other."
            )
    file.only(["name", "about", "based_on", "parameters", "traits"])
    with located(file.where("based_on")):
        original = original_of(str(file["based_on"]), folder)
    typed, parameters = section_in(file, "parameters"), dict(original.parameters)
    if typed and not parameters:
        raise InputError(f"{typed.where()}: {original.name} has no parameters. Remove them.")
    typed.only(parameters, "parameter")
    for name, parameter in original.parameters.items():
        if plain_key(name) in typed:
            with located(typed.where(name)):
                value = read_value(name, parameter.kind, typed[plain_key(name)])
            parameters[name] = replace(parameter, default=parameter.argument(value))
    about = about_in(file) or original.about
    return replace(original, name=name_in(file), about=about, parameters=parameters)


def original_of(source: str, folder: Path) -> PythonStrategy:
    if plain_word(source) in HEURISTICS:
        return cast(PythonStrategy, built_in(plain_word(source)))
    file, _, name = source.partition("::")
    path = folder / file
    if path.suffix.lower() != ".py":
        raise unknown("strategy to be based on", source, [*HEURISTICS, "FILE.py"])
    text_of(path)  # A file that is missing should be reported as missing.
    if not is_trusted(path):
        raise InputError(
            f"It is based on {path}, and a TOML strategy never runs Python that you have not "
            f'named yourself. If you trust that file, name it once: dossim strategies "{path}"'
        )
    return read_python(path, name)
