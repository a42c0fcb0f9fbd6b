"""Rule sets by name or from a file, and back to a commented file that a user can edit."""

import os
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from simulator.cards import MAX_NEW_CARDS
from simulator.config.text_files import files_in
from simulator.config.toml_files import TomlTable, as_toml, as_toml_table, read_file, toml_lines
from simulator.config.values import Choice, Name, plain_word
from simulator.errors import InputError, Location, located, quoted, unknown
from simulator.names import phrase_hints, writing_in
from simulator.rules.additions import FIELD_TYPES, Additions
from simulator.rules.answers import ANSWER_MEANINGS, MAX_ANSWERS, read_answers
from simulator.rules.effects import DO, EFFECT_MEANINGS, MAX_EFFECTS, read_effects
from simulator.rules.entries import Fields, entries_in, field_of, fields_of
from simulator.rules.new_cards import CARD_MEANINGS, read_cards
from simulator.rules.options import (
    DESCRIPTION_TYPES,
    MEANINGS,
    OPTIONS,
    PRESETS,
    CombinationError,
    Rules,
    differences,
)
from simulator.rules.terms import ACTIONS

MAX_EXTENDS = 20
FILE_KEYS = ("name", "extends", *DESCRIPTION_TYPES, *MEANINGS)
OTHER_FILES_HEADINGS = ("weights", "study", "defaults")  # These say what the file really is.

EXAMPLE_DESCRIPTION = {"players": "3..5", "ages": "8+", "about": "A quick game for a family."}
EXAMPLE_ENTRIES: dict[str, list[Fields]] = {
    "cards": [{"name": "Skip", "copies": 2, "points": 20}],
    "effects": [
        {"name": "Skip", "when": "played", "cards": ["Skip"], "do": "skip", "who": "next"},
        {"name": "Seven swap", "when": "played", "cards": [7], "do": "swap-hands", "who": "next"},
    ],
    "answers": [{"name": "Block", "to": ["bonus"], "with": ["W2"], "do": "cancel"}],
}

RuleSource = str | os.PathLike[str] | Rules | Mapping[str, object] | None


def load_rules(source: object, base: Path = Path()) -> Rules:
    """Read a RuleSource: a preset's name, a file relative to `base`, or a mapping of options."""
    if source is None:
        return PRESETS["official"]
    if isinstance(source, Rules):
        return source
    if isinstance(source, Mapping):
        return rules_from(as_toml_table(source, Location(label="Rules")), base, ())
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Rules must be a preset, a file or Rules(...), not {quoted(source)}.")
    found = preset_or_path(os.fspath(source), base)
    return found if isinstance(found, Rules) else rules_in_file(found, read_file(found), ())


def preset_or_path(typed: str, base: Path) -> Rules | Path:
    """Return the preset that some text names, or else the file."""
    if plain_word(typed) in PRESETS:
        return PRESETS[plain_word(typed)]
    if not typed.strip():
        raise unknown("rule set", typed, PRESETS)
    # A file written on Windows should also work elsewhere.
    for spelling in (typed, typed.strip().replace("\\", "/")):
        path = base / (os.path.expanduser(spelling) if spelling.isprintable() else spelling)
        if os.path.lexists(path):
            return path
    if path.suffix or "/" in spelling:
        return path
    raise not_a_rule_set(typed, base)


def not_a_rule_set(typed: str, base: Path) -> InputError:
    """Explain text that names neither a preset nor a file."""
    if typed.isdigit():
        return InputError(f"Cannot read {typed} on its own. Join a list with commas only: 2,3.")
    for name in files_in(base):
        if name.lower().startswith((f"{typed.lower()} ", f"{typed.lower()}.")):
            quotes = " A name with spaces needs its quotes." if " " in name else ""
            return InputError(f"Unknown rule set {quoted(typed)}. Did you mean '{name}'?{quotes}")
    return unknown("rule set", typed, PRESETS)


def rules_in_file(path: Path, entries: TomlTable, extending: tuple[Path, ...]) -> Rules:
    """Return the rules of a file, which are named after it unless it gives a name."""
    with writing_in("rule_file"):
        rules = rules_from(entries, path.parent, (*extending, path))
    return rules.replace(name=rules.name or Name().convert(path.stem[:80]))


def rules_from(entries: TomlTable, base: Path, chain: tuple[Path, ...]) -> Rules:
    """Read the rules in one TOML table. `chain` lists the files whose `extends` led to it."""
    for key, value in entries.items():
        if isinstance(value, TomlTable) and key not in (*FILE_KEYS, *OTHER_FILES_HEADINGS):
            remedy = " ".join(phrase_hints(key)) or "Write each on its own line: hand_size = 5."
            raise InputError(
                f"Rules go under no heading such as {quoted(key)}. {remedy}", entries.where(key)
            )
    entries.only(FILE_KEYS, "rule", MEANINGS)
    name = field_of(entries, "name", Name())
    options = {key: entries.read(key, OPTIONS[key].value_type) for key in entries if key in OPTIONS}
    for key in sorted(entries.keys() & DESCRIPTION_TYPES):
        options[key] = field_of(entries, key, DESCRIPTION_TYPES[key])
    parent = parent_rules(entries, base, chain) if "extends" in entries else PRESETS["official"]
    cards = read_cards(entries_under("cards", entries, parent), parent.cards)
    effects = read_effects(entries_under("effects", entries, parent), cards, parent.effects)
    answers = read_answers(
        entries_under("answers", entries, parent), cards, effects, parent.answers
    )
    additions = Additions(cards, effects, answers)._asdict()
    try:
        return parent.replace(name=name, **additions, **options)
    except CombinationError as error:
        given = next((key for key in error.keys if key in entries), None)
        raise InputError(error.reason, entries.where(given)) from None
    except InputError as error:  # All but the entries that it inherits have been checked.
        heading, place, *_ = str(error.field).split(".")
        raise InputError(
            f"What this file changes no longer suits the {heading.removesuffix('s')} "
            f"{quoted(additions[heading][int(place) - 1].name)}, so replace that too. "
            f"{error.reason}",
            entries.where("cards" if "cards" in entries else "effects"),
        ) from None


def entries_under(key: str, file: TomlTable, parent: Rules) -> list[TomlTable]:
    """List a file's entries under one heading, which add to those of the rules it extends."""
    with located(file.where(key)):
        entries = entries_in(key, file.get(key))
        if key in file and not entries and getattr(parent, key):
            raise InputError(
                f"A file cannot take away the {key} of the rules that it extends. Delete this "
                f"line, and play with --set {key}=off or extend other rules."
            )
        return entries


def parent_rules(entries: TomlTable, base: Path, chain: tuple[Path, ...]) -> Rules:
    """Read the rules that `extends` names."""
    typed = entries["extends"]
    with located(entries.where("extends")):
        if not isinstance(typed, str | os.PathLike):
            raise InputError(f"extends must name one preset or rule file, not {quoted(typed)}.")
        found = preset_or_path(os.fspath(typed), base)
        if isinstance(found, Rules):
            return found
        parent = read_file(found)
        if any(found.samefile(earlier) for earlier in chain):
            loop = " extends ".join(path.name for path in (*chain, found))
            raise InputError(f"extends goes round in a loop: {loop}. Delete one of those lines.")
        if len(chain) >= MAX_EXTENDS:
            raise InputError(f"At most {MAX_EXTENDS} files may extend one another in a chain.")
    return rules_in_file(found, parent, chain)


def rules_as_file(rules: Rules) -> str:
    """Write a rule file with every option, each under a comment that explains it."""
    # An edited copy of a preset must not go on bearing the preset's name.
    named = rules.name is not None and rules.name not in PRESETS
    lines = [
        "# Rules for dossim. Save this as a .toml file, edit it, and pass it to --rules.",
        "# An option that is left out keeps its official value.",
        "",
        f"name = {as_toml(rules.name)}" if named else '# name = "Our house rules"',
        "",
        "# Who the rules are for. These change no game, but studies default to these players.",
        *(
            f"{key} = {as_toml(own)}"
            if (own := getattr(rules, key))
            else f"# {key} = {as_toml(example)}"
            for key, example in EXAMPLE_DESCRIPTION.items()
        ),
    ]
    for key, option in OPTIONS.items():
        explanation = comment(
            f"{option.meaning[0].upper()}{option.meaning[1:]}. "
            f"Write {option.value_type.allowed} (official: {as_toml(option.default)})."
        )
        lines += ["", *explanation, f"{key} = {as_toml(getattr(rules, key))}"]
    for heading, guide in entry_guides().items():
        examples = entry_lines(heading, EXAMPLE_ENTRIES[heading])
        own = entry_lines(heading, map(fields_of, rules.entries(heading)))
        lines += ["", *guide, *(own or [line and f"# {line}" for line in examples])]
    return "\n".join(lines) + "\n"


def short_rule_file(rules: Rules, remarks: Iterable[str]) -> str:
    """Write a rule file that has only what is not official, under some lines of comment."""
    lines = [f"# {''.join(c if c.isprintable() else '?' for c in remark)}" for remark in remarks]
    changed = {key: value for key, value in differences(Rules(), rules).items() if key in OPTIONS}
    named = {key: own for key in ("name", *DESCRIPTION_TYPES) if (own := getattr(rules, key))}
    lines += ["", *toml_lines(named | changed)]
    for heading in Additions._fields:
        lines += entry_lines(heading, map(fields_of, rules.entries(heading)))
    return "\n".join(lines) + "\n"


def entry_lines(heading: str, entries: Iterable[Fields]) -> list[str]:
    return [line for fields in entries for line in toml_lines(fields, f"[[{heading}]]")]


def entry_guides() -> dict[str, list[str]]:
    """Write the comments that explain each heading."""
    return {
        "cards": [
            *comment(
                f"New cards: up to {MAX_NEW_CARDS} kinds. Cards, effects and answers come last, "
                "since a line under a [[heading]] belongs to it. To use an example, delete the # "
                "at the start of each of its lines."
            ),
            *field_comments("cards", CARD_MEANINGS),
        ],
        "effects": [
            f"# Effects: up to {MAX_EFFECTS}. Each needs a when and a do.",
            *field_comments("effects", EFFECT_MEANINGS),
            '#   Cards are numbers (7), colours ("red"), cards ("R7", "#", "W2") or new cards.',
            *(f"#   do = {as_toml(word)}: {action.meaning}" for word, action in ACTIONS.items()),
        ],
        "answers": [
            f"# Answers: up to {MAX_ANSWERS}. A player discards a card to meet an effect.",
            *field_comments("answers", ANSWER_MEANINGS),
        ],
    }


def field_comments(heading: str, meanings: Mapping[str, str]) -> Iterator[str]:
    """Explain each field of an entry, with any choices. Actions have a line each elsewhere."""
    for key, kind in FIELD_TYPES[heading].items():
        choices = f" ({kind.allowed})" if isinstance(kind, Choice) and kind is not DO else ""
        yield from comment(f"{key}: {meanings[key]}{choices}", "#   ", "#     ")


def comment(text: str, first: str = "# ", later: str = "# ") -> list[str]:
    return textwrap.wrap(text, 96, initial_indent=first, subsequent_indent=later)
