"""The settings that any player takes, whatever their strategy."""

from simulator.errors import located
from simulator.reading import Section
from simulator.table import Traits
from simulator.values import Kind, Name, Real, Whole, read_value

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


def read_traits(section: Section) -> Traits:
    section.only(vars(Traits()), "trait")
    values = {}
    for key, value in section.items():
        with located(section.where(key)):
            values[key] = read_value(key, TRAITS[key], value)
    return Traits(**values)
