"""The settings that any player takes, whatever their strategy."""

from simulator.config.toml_files import TomlTable
from simulator.config.values import FloatRange, IntRange, Name, ValueType, read_value
from simulator.errors import located
from simulator.running.tables import Traits

TRAITS: dict[str, ValueType] = {
    "slip": FloatRange(0, 1),
    "overlook": FloatRange(0, 1),
    "forget": FloatRange(0, 1),
    "cards": IntRange(1, 30),
    "head_start": IntRange(0, 10_000),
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


def read_traits(section: TomlTable) -> Traits:
    section.only(vars(Traits()), "trait")
    values = {}
    for key, value in section.items():
        with located(section.where(key)):
            values[key] = read_value(key, TRAITS[key], value)
    return Traits(**values)
