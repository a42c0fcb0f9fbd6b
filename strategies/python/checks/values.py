"""Taking apart what an expression may be: a list of domains, groups, constants and UNKNOWN."""

import inspect
from collections.abc import Iterable, Mapping
from enum import Enum, EnumMeta
from types import FunctionType, MethodType

from strategies.python.checks.domains import ATTRIBUTES, CARD_ATTRIBUTES, UNKNOWN, Domain, Group
from strategies.python.proxies import usual_spelling

Values = list[object]

MOST_VALUES = 200  # A longer list is a table of data, not worth following.


def merged(several: Iterable[Values]) -> Values:
    distinct = list({id(value): value for values in several for value in values}.values())
    return distinct if len(distinct) <= MOST_VALUES else [UNKNOWN]


def tuple_of(places: list[Values]) -> Group:
    return Group(merged(places), places=places)


def as_group(value: object) -> Group:
    """View any value as a collection."""
    match value:
        case Group():
            return value
        case Mapping():
            return Group(list(value), list(value.values()))
        case tuple() | list():
            return tuple_of([[item] for item in value])
        case set() | frozenset() | EnumMeta():
            return Group(list(value))
        case Domain() if ATTRIBUTES.get(value) is CARD_ATTRIBUTES:
            return tuple_of([[field] for field in CARD_ATTRIBUTES.values()])
    return Group([UNKNOWN])


def items_of(values: Values) -> Values:
    return merged(as_group(value).items for value in values) or [UNKNOWN]


def item_at(values: Values, index: Values) -> Values:
    """Return what `value[index]` may be."""

    def one(value: object) -> Values:
        group, key = as_group(value), index[0] if len(index) == 1 else UNKNOWN
        if isinstance(value, Mapping) and isinstance(key, str) and key in value:
            return [value[key]]
        if group.places and isinstance(key, int) and -len(group.places) <= key < len(group.places):
            return group.places[key]
        return group.items if group.values is None else group.values

    return merged(map(one, values)) or [UNKNOWN]


def attribute_of(value: object, name: str) -> object:
    """Return what `value.name` is, without running any of the user's code."""
    if isinstance(value, Domain):
        return ATTRIBUTES.get(value, {}).get(usual_spelling(name), UNKNOWN)
    if isinstance(value, Group) or value is UNKNOWN:
        return UNKNOWN
    if isinstance(value, Enum | EnumMeta) or name in getattr(value, "_fields", ()):
        return getattr(value, name, UNKNOWN)
    found = inspect.getattr_static(value, name, UNKNOWN)
    if getattr(type(value), name, None) is found and isinstance(found, FunctionType):
        return MethodType(found, value)
    return found.__func__ if isinstance(found, staticmethod) else found
