"""Writing a rule set as a commented file for a user to edit."""

import json
import textwrap
from collections.abc import Iterable, Mapping

from simulator.cards import MAX_NEW_CARDS
from simulator.rules.effects import ACTIONS, MATCH, MAX_EFFECTS, WHEN, WHO
from simulator.rules.entries import fields_of
from simulator.rules.new_cards import CARD_MEANINGS
from simulator.rules.options import OPTIONS, Rules, differences
from simulator.rules.presets import PRESETS

SKIP_CARD = {"name": "Skip", "copies": 2, "points": 20}
EXAMPLE_EFFECTS: list[dict[str, object]] = [
    {"name": "Skip", "when": "played", "cards": ["Skip"], "do": "skip", "who": "next"},
    {"name": "Seven swap", "when": "played", "cards": [7], "do": "swap-hands", "who": "next"},
]


def rules_as_file(rules: Rules) -> str:
    """Write a rule file with every option, each under a comment that explains it."""
    # An edited copy of a preset must not go on bearing the preset's name.
    named = rules.name is not None and rules.name not in PRESETS
    lines = [
        "# Rules for dossim. Save this as a .toml file, edit it, and pass it to --rules.",
        "# An option that is left out keeps its official value.",
        "",
        f"name = {as_toml(rules.name)}" if named else '# name = "Our house rules"',
    ]
    for key, option in OPTIONS.items():
        explanation = comment(
            f"{option.meaning[0].upper()}{option.meaning[1:]}. "
            f"Write {option.value_type.allowed} (official: {as_toml(option.default)})."
        )
        lines += ["", *explanation, f"{key} = {as_toml(getattr(rules, key))}"]
    return "\n".join([*lines, *card_lines(rules), *effect_lines(rules)]) + "\n"


def short_rule_file(rules: Rules, remarks: Iterable[str]) -> str:
    """Write a rule file that has only what is not official, under some lines of comment."""
    lines = [f"# {''.join(c if c.isprintable() else '?' for c in remark)}" for remark in remarks]
    changed = {key: value for key, value in differences(Rules(), rules).items() if key in OPTIONS}
    named = {"name": rules.name} if rules.name else {}
    lines += ["", *(f"{key} = {as_toml(value)}" for key, value in (named | changed).items())]
    lines += [line for card in rules.cards for line in entry_lines("cards", fields_of(card))]
    lines += [line for each in rules.effects for line in entry_lines("effects", fields_of(each))]
    return "\n".join(lines) + "\n"


def card_lines(rules: Rules) -> list[str]:
    """Explain new cards, and write those that the rules have, or else an example."""
    lines = [
        "",
        *comment(
            f"New cards: up to {MAX_NEW_CARDS} kinds. Cards and effects come last in the file, "
            "since a line under a [[heading]] belongs to it. To use an example, delete the # at "
            "the start of each of its lines."
        ),
        *(f"#   {key}: {meaning}" for key, meaning in CARD_MEANINGS.items()),
    ]
    for card in rules.cards:
        lines += entry_lines("cards", fields_of(card))
    return lines if rules.cards else [*lines, *entry_lines("cards", SKIP_CARD, "# ")]


def effect_lines(rules: Rules) -> list[str]:
    """Explain effects, and write those that the rules have, or else examples."""
    lines = [
        "",
        f"# Effects: up to {MAX_EFFECTS}. Each needs a when and a do.",
        f"#   when: {WHEN.allowed}",
        '#   cards: only these numbers (7), colours ("red"), cards ("R7", "#", "W2") or new cards',
        f"#   match: only in a match that is {MATCH.allowed}",
        *(f"#   do = {as_toml(word)}: {action.meaning}" for word, action in ACTIONS.items()),
        f"#   who: {WHO.allowed}",
    ]
    for effect in rules.effects:
        lines += entry_lines("effects", fields_of(effect))
    for example in [] if rules.effects else EXAMPLE_EFFECTS:
        lines += entry_lines("effects", example, "# ")
    return lines


def entry_lines(heading: str, fields: Mapping[str, object], prefix: str = "") -> list[str]:
    settings = (f"{prefix}{key} = {as_toml(value)}" for key, value in fields.items())
    return ["", f"{prefix}[[{heading}]]", *settings]


def comment(text: str) -> list[str]:
    return textwrap.wrap(text, 96, initial_indent="# ", subsequent_indent="# ")


def as_toml(value: object) -> str:
    """Write text, a whole number, a boolean or a list as TOML, which spells them as JSON does."""
    return json.dumps(value, ensure_ascii=False)
