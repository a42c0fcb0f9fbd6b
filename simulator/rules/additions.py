"""A rule set's new cards, effects and answers as settings: whole, or one field at a time.

`cards`, `effects` and `answers` each take a whole list. cards.Skip.copies and effects.1.amount
change one field of one entry, and effects.1=off removes an entry. An effect or an answer goes by
its name or its place.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from simulator.cards import NewCard
from simulator.config.toml_files import TomlTable, as_toml_table
from simulator.config.values import Flag, ValueType, plain_key, plain_word
from simulator.errors import InputError, Location, located, quoted, unknown
from simulator.rules.answers import ANSWER_TYPES, Answer, narrowed, read_answers
from simulator.rules.effects import EFFECT_TYPES, MEASURES, Effect, keys_unused_by, read_effects
from simulator.rules.entries import (
    Fields,
    FieldValue,
    Named,
    entries_in,
    fields_of,
    is_called,
    without_text,
)
from simulator.rules.new_cards import CARD_TYPES, read_cards
from simulator.rules.terms import ACTIONS

FIELD_TYPES = {"cards": CARD_TYPES, "effects": EFFECT_TYPES, "answers": ANSWER_TYPES}
EXAMPLE_KEYS = {
    "cards": "cards.Skip.copies=3",
    "effects": "effects.1.amount=2",
    "answers": "answers.1.add=2",
}
USUAL_NAME = re.compile(r"(?:effect|answer) [0-9]+")
PUNCTUATION = re.compile(r"""[.,="'()\[\]{}]""")  # In a name, it would break a line of settings.


def is_addition(key: str) -> bool:
    return key.partition(".")[0] in FIELD_TYPES


class Additions(NamedTuple):
    """What a rule set has besides its options."""

    cards: tuple[NewCard, ...]
    effects: tuple[Effect, ...]
    answers: tuple[Answer, ...]


def read_additions(given: Mapping[str, object], former: Sequence[Effect] = ()) -> Additions:
    """Read the cards, effects and answers among some settings, with any changes to their fields.

    Any of the `former` effects that the settings do away with is no longer answered.
    """
    cards = read_cards(entries_in("cards", given.get("cards")))
    effects, answers = (entries_in(key, given.get(key)) for key in ("effects", "answers"))
    if changes := {key: value for key, value in given.items() if "." in key}:
        # The names by which they refer to each other are checked only once all have been changed.
        effects = changed_entries("effects", read_effects(effects, None), changes)
        answers = changed_entries("answers", read_answers(answers, None, None), changes)
        cards = read_cards(changed_entries("cards", cards, changes))
    checked = read_effects(effects, cards)
    if former:
        typed = zip(read_answers(answers, None, None), answers, strict=True)
        left = ((narrowed(answer, former, checked), entry.location) for answer, entry in typed)
        answers = [as_toml_table(fields_of(answer), where) for answer, where in left if answer.to]
    return Additions(cards, checked, read_answers(answers, cards, checked))


def changed_entries(
    heading: str, items: Sequence[Named], changes: Mapping[str, object]
) -> list[TomlTable]:
    """Apply the changes that concern one heading. Return entries to be read again."""
    new_fields: list[dict[str, object]] = [{} for _ in items]
    removed = set()
    for key, value in changes.items():
        if key.startswith(f"{heading}."):
            with located(Location(field=key)):
                index, field = locate(key, items)
                if field in new_fields[index]:
                    raise InputError(f"The {field} of {items[index].name} is set twice. Keep one.")
                if field:
                    new_fields[index][field] = value
                elif Flag().convert(value) is None:
                    raise InputError(
                        f"Name a field after {key}, as in {EXAMPLE_KEYS[heading]}, or remove it "
                        f"with {key}=off."
                    )
                elif not Flag().convert(value):
                    removed.add(index)
    entries = entries_in(heading, [*map(with_fields, items, new_fields)])
    for index, entry in enumerate(entries):
        label = entry_key(heading, items, index) or f"{heading}.{index + 1}"
        entry.location = replace(entry.location, label=label)
    return [entry for index, entry in enumerate(entries) if index not in removed]


def with_fields(item: Named, new_fields: Mapping[str, object]) -> dict[str, object]:
    """Change some fields, and drop those that the change makes meaningless."""
    kept: dict[str, object] = dict(fields_of(item))
    do, dropped = plain_word(new_fields.get("do")), []
    if isinstance(item, Effect):
        dropped += [*keys_unused_by(item.when, do)] if do in ACTIONS else []
        dropped += MEASURES if new_fields.keys() & MEASURES else []
    elif do == "cancel":
        dropped = ["add"]
    return {key: value for key, value in kept.items() if key not in dropped} | dict(new_fields)


def places_named(heading: str, items: Sequence[Named], label: str) -> list[int]:
    """List the entries that a label may mean: by name or, except for cards, by place from 1."""
    return [
        index
        for index, item in enumerate(items)
        if is_called(item, label) or (heading != "cards" and plain_key(label) == str(index + 1))
    ]


def entry_key(heading: str, items: Sequence[Named], index: int) -> str | None:
    """Write a key that means just one entry: with its own name if that will do, else its place."""
    name = items[index].name
    is_unfit = USUAL_NAME.fullmatch(name) or PUNCTUATION.search(name)
    labels = [str(index + 1)] if is_unfit else [name, str(index + 1)]
    clear = (label for label in labels if places_named(heading, items, label) == [index])
    return next((f"{heading}.{label}" for label in clear), None)


def locate(key: str, items: Sequence[Named]) -> tuple[int, str]:
    """Find the entry that a key such as effects.1.amount names. Return its index and the field."""
    heading, label, field = (*key.split(".", 2), "")[:3]
    found = places_named(heading, items, label)
    if len(found) == 1:
        return found[0], field
    if found:
        raise InputError(
            f"Cannot set {quoted(key)}: {label} is the name of one {heading.removesuffix('s')} and "
            f"the place of another. Rename the one that is called {label}."
        )
    if not items:
        raise InputError(
            f"Cannot set {quoted(key)}: these rules have no [[{heading}]]. Declare them in a rule "
            "file, and give that with --rules."
        )
    listed = [
        item.name if heading == "cards" else f"{place} ({item.name})"
        for place, item in enumerate(items, 1)
    ]
    raise InputError(
        f"Cannot set {quoted(key)}: these rules have no {heading.removesuffix('s')} "
        f"{quoted(label)}. Choose from: {', '.join(listed)}."
    )


def as_called(key: str, items: Sequence[Named]) -> str:
    """Spell a key properly, keeping to the name or the place by which it calls its entry."""
    index, _ = locate(key, items)
    heading, label, *field = key.split(".", 2)
    return ".".join([heading, label if label == str(index + 1) else items[index].name, *field])


def field_setting(key: str, items: Sequence[Named]) -> tuple[str, ValueType[object]]:
    """Return the proper spelling of a key such as cards.skip.copies, and what its value may be."""
    heading = key.partition(".")[0]
    if "." not in key:
        raise InputError(f"Name one field of the {heading}, as in {EXAMPLE_KEYS[heading]}.")
    _, field = locate(key, items)
    entry = as_called(key, items).removesuffix(f".{field}")
    if not field:
        return entry, Flag()
    if field not in FIELD_TYPES[heading]:
        raise unknown(f"field of {entry}", field, FIELD_TYPES[heading])
    return f"{entry}.{field}", FIELD_TYPES[heading][field]


def addition_differences(
    heading: str, before: Sequence[Named], after: Sequence[Named]
) -> dict[str, FieldValue | list[Fields]]:
    """Return the settings that turn some entries into others: by field if that can be."""
    before, after = ([*map(without_text, each)] for each in (before, after))
    by_name = {item.name: fields_of(item) for item in after}
    whole: dict[str, FieldValue | list[Fields]] = {heading: list(by_name.values())}
    if [item.name for item in before if item.name in by_name] != list(by_name):
        return whole
    changes: dict[str, FieldValue | list[Fields]] = {}
    for index, item in enumerate(before):
        key, new = entry_key(heading, before, index), by_name.get(item.name)
        if new == fields_of(item):
            continue
        changed = field_differences(item, new) if new else {}
        if not key or changed is None:
            return whole
        changes |= {f"{key}.{k}": v for k, v in changed.items()} if new else {key: False}
    return changes


def field_differences(item: Named, new: Fields) -> Fields | None:
    """Return the changes that give an entry these fields, or None if they cannot be typed."""
    old = fields_of(item)
    changed = {key: value for key, value in new.items() if value != old.get(key)}
    left_over = with_fields(item, changed).keys() - new.keys()
    names = [str(name) for value in changed.values() if isinstance(value, list) for name in value]
    # No setting takes a field away, but a switch can be turned off.
    if any(old[key] is not True for key in left_over) or any(map(PUNCTUATION.search, names)):
        return None
    return changed | dict.fromkeys(sorted(left_over), False)
