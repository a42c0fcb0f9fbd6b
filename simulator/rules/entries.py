"""What reading new cards, effects and answers has in common: each is an entry in a list."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, is_dataclass, replace
from itertools import count
from typing import Protocol, TypeVar

from simulator.cards import NewCard, plain_name
from simulator.config.toml_files import TomlTable, as_toml_table, read_text
from simulator.config.values import ValueType, as_list, plain_key
from simulator.errors import InputError, Location, quoted
from simulator.names import writing_in

FieldValue = int | str | list[int | str]
Fields = dict[str, FieldValue]  # An entry, as JSON holds it.
EXAMPLES = {
    "cards": 'name = "Skip"',
    "effects": 'when = "played" and do = "skip"',
    "answers": 'to = ["Skip"], with = ["Nope"] and do = "cancel"',
}


class Named(Protocol):
    @property
    def name(self) -> str: ...


Entry = TypeVar("Entry", bound=Named)
Value = TypeVar("Value")


def types_and_meanings(
    **fields: tuple[ValueType[object], str],
) -> tuple[dict[str, ValueType[object]], dict[str, str]]:
    """Declare the fields of an entry, each with what it may be and what it means."""
    types = {key.rstrip("_"): value_type for key, (value_type, _) in fields.items()}
    return types, {key.rstrip("_"): meaning for key, (_, meaning) in fields.items()}


def fields_of(entry: object) -> Fields:
    """Return the fields that an entry uses, by their keys in a rule file: `if_` is `if`."""
    assert is_dataclass(entry) and not isinstance(entry, type)
    used = {key.rstrip("_"): value for key, value in asdict(entry).items() if value is not None}
    return {key: list(value) if isinstance(value, tuple) else value for key, value in used.items()}


def without_text(entry: Named) -> Named:
    """Leave out a card's text, which changes no game."""
    return replace(entry, text=None) if isinstance(entry, NewCard) else entry


def entries_in(key: str, given: object) -> list[TomlTable]:
    """List the entries given under a heading such as `cards`: in a file, from Python or as text."""
    if isinstance(given, str):
        given = typed_entries(key, given)
    entries = []
    for number, item in enumerate(as_list(given), 1):
        entry = fields_of(item) if is_dataclass(item) else item
        if not isinstance(entry, Mapping) or any(isinstance(v, Mapping) for v in entry.values()):
            is_hand_size = key == "cards" and str(item).isdigit()
            raise InputError(
                f"Cannot read {quoted(item)} as one of the {key}. In a rule file, give each its "
                f"own [[{key}]] heading, followed by lines such as {EXAMPLES[key]}."
                + " The number of cards dealt is hand_size."
                * is_hand_size,
                Location(field=key),
            )
        location = Location(field=f"{key}.{number}", label=f"{key.removesuffix('s')} {number}")
        entries.append(as_toml_table(entry, location))
    return entries


def typed_entries(key: str, text: str) -> object:
    """Read entries as --set takes them: [{name=Skip,copies=2}]. `off` means that there are none."""
    if plain_key(text) in ("off", "none", ""):
        return []
    try:
        listed = as_list(read_text(f"{key} = {text}", key).get(key))
    except InputError as error:  # It has no file or line.
        raise InputError(error.reason, Location(field=key, label=key)) from None
    return [dict(each) if isinstance(each, TomlTable) else each for each in listed]


def check_keys(entry: TomlTable, what: str, meanings: Mapping[str, str]) -> None:
    with writing_in("rule_entry"), writing_in(what):
        entry.only(meanings, f"key of {what}", meanings)


def field_of(entry: TomlTable, key: str, value_type: ValueType[Value]) -> Value | None:
    """Read one field of an entry, or return None if it is not given."""
    return None if entry.get(key) is None else entry.read(key, value_type)


def required(entry: TomlTable, key: str, value_type: ValueType[Value], what: str) -> Value:
    value = field_of(entry, key, value_type)
    if value is None:
        raise InputError(f"Give this {what} its `{key}`: {value_type.allowed}.", entry.where(key))
    return value


def is_called(entry: Named, label: str) -> bool:
    """Say whether a label is an entry's name, in any spelling."""
    plain = plain_name if isinstance(entry, NewCard) else plain_key
    return plain(entry.name) == plain(label)


def usual_name(what: str, before: Sequence[Named]) -> str:
    """Name an effect or an answer by its place in the list."""
    names = (f"{what} {number}" for number in count(len(before) + 1))
    return next(name for name in names if not any(is_called(each, name) for each in before))


def merged(
    earlier: Sequence[Entry],
    entries: Iterable[TomlTable],
    read: Callable[[TomlTable, str], Entry],
    most: int,
    what: str,
) -> tuple[Entry, ...]:
    """Add entries to those of the rules being extended. One of the same name replaces the earlier.

    `what` is the word for one. `read` is given an entry, and the name for it if it has none.
    """
    items, seen = list(earlier), set()
    for entry in entries:
        item = read(entry, usual_name(what, items))
        place = next((at for at, old in enumerate(items) if is_called(old, item.name)), len(items))
        if place in seen:
            raise InputError(
                f"Two {what}s are named {quoted(item.name)}. Rename one.", entry.where("name")
            )
        seen.add(place)
        items[place : place + 1] = [item]
        if len(items) > most:
            raise InputError(
                f"Rules may have {most} {what}s at most, counting those of any file that they "
                "extend. Remove one.",
                entry.where(),
            )
    return tuple(items)
