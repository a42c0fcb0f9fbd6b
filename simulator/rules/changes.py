"""Changes to a rule set, as --set gives them."""

from collections.abc import Mapping

from simulator.config.settings import read_settings, split_commas, takes_one_value, with_dotted_keys
from simulator.config.values import THOUSANDS, as_list, plain_key, settings_text
from simulator.errors import InputError, quoted
from simulator.rules.options import OPTIONS, Rules, differences, read_options


def read_changes(given: object) -> dict[str, object]:
    """Read changes of rule: text as --set takes it, a mapping, or a list of either."""
    parts = [read_rule_settings(part) if isinstance(part, str) else part for part in as_list(given)]
    changes: dict[str, object] = {}
    for part in parts:
        if not isinstance(part, Mapping):
            raise InputError(f"Write a change of rule as KEY=VALUE, not {quoted(part)}.")
        for key, value in read_options(with_dotted_keys(part)).items():
            if key in changes:
                raise InputError(f"{key} is set twice. Keep one.")
            changes[key] = value
    return changes


def read_rule_settings(text: str) -> dict[str, str]:
    """Read KEY=VALUE pairs, but point a list of one rule's values, hand_size=5,6,7, to a sweep."""
    key, _, values = text.partition("=")
    option = OPTIONS.get(plain_key(key))
    if option and "=" not in values and not THOUSANDS.fullmatch(values.strip()):
        listed = split_commas(values)
        if len(listed) > 1 and all(option.value_type.convert(v) is not None for v in listed):
            raise takes_one_value(plain_key(key), ",".join(listed))
    return read_settings(text)


def changed(rules: Rules, changes: Mapping[str, object]) -> Rules:
    """Apply changes to a rule set. Its name is dropped, if it no longer describes the rules."""
    new = rules.replace(name=None, **changes)
    return rules if new == rules else new


def changes_text(before: Rules, after: Rules, separator: str = ",") -> str:
    """Write what differs between two rule sets, as --set would take it."""
    return settings_text(differences(before, after), separator)
