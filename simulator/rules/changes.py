"""Changes to a rule set, as --set gives them."""

from collections.abc import Mapping
from contextlib import suppress

from simulator.config.settings import read_settings, with_dotted_keys
from simulator.config.values import MAX_NAME, as_list, settings_text
from simulator.errors import InputError, Location, quoted
from simulator.rules.additions import as_called, is_addition, locate
from simulator.rules.options import OPTIONS, Rules, differences, read_options


def read_changes(given: object) -> dict[str, object]:
    """Read changes of rule: text as --set takes it, a mapping, or a list of either."""
    parts = [read_settings(part) if isinstance(part, str) else part for part in as_list(given)]
    changes: dict[str, object] = {}
    for part in parts:
        if not isinstance(part, Mapping):
            raise InputError(f"Write a change of rule as KEY=VALUE, not {quoted(part)}.")
        for key, value in read_options(with_dotted_keys(part)).items():
            if key in changes:
                raise InputError(f"{key} is set twice. Keep one.", Location(field=key))
            changes[key] = value
    return changes


def changed(rules: Rules, changes: Mapping[str, object]) -> Rules:
    """Apply changes to a rule set, and add them to any name: "Party with hand_size=5"."""
    new = rules.replace(name=None, **changes)
    if new == rules:
        return new.replace(name=rules.name) if changes else rules  # A card's text may be new.
    if rules.name in (None, "official"):
        return new
    made = changes_as_typed(rules, new, changes)
    ending = f" with {settings_text(made)}"
    if len(f"{rules.name}{ending}") > MAX_NAME:
        ending = f" with {len(made)} change{'s' * (len(made) > 1)}"
    return new.replace(name=str(rules.name)[: MAX_NAME - len(ending)] + ending)


def changes_as_typed(
    before: Rules, after: Rules, changes: Mapping[str, object]
) -> dict[str, object]:
    """Return the changes that led to `after`, calling cards and effects as the user did."""
    made: dict[str, object] = {k: v for k, v in differences(before, after).items() if k in OPTIONS}
    for key in filter(is_addition, changes):
        if before.entries(key) != after.entries(key):
            is_whole_list = key.partition(".")[0] in changes
            made[key if is_whole_list else as_called(key, before.entries(key))] = changes[key]
    return made


def meaning_of(key: str, rules: Rules) -> str | tuple[str, int, str]:
    """Reduce a key to what it sets, so that it is the same by an entry's name as by its place."""
    with suppress(InputError):
        if key.startswith(("effects.", "answers.")):
            return key.partition(".")[0], *locate(key, rules.entries(key))
    return key


def changes_text(before: Rules, after: Rules, separator: str = ",") -> str:
    """Write what differs between two rule sets, as --set would take it."""
    return settings_text(differences(before, after), separator)
