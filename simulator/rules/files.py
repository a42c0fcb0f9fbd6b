"""Rule sets by name or from a file, and back to a file that a user can edit."""

import json
import os
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import cast

from simulator.config.text_files import files_in
from simulator.config.toml_files import TomlTable, TomlValue, read_file
from simulator.config.values import Name, plain_key, plain_word, read_value
from simulator.errors import InputError, located, quoted, unknown
from simulator.names import writing_in
from simulator.rules.options import MEANINGS, OPTIONS, Rules, read_options
from simulator.rules.presets import PRESETS

MAX_EXTENDS = 20
FILE_KEYS = ("name", "extends", *OPTIONS)
OTHER_FILES_HEADINGS = ("weights", "study", "defaults")  # These say what the file really is.

RuleSource = str | os.PathLike[str] | Rules | Mapping[str, object] | None


def load_rules(source: object, base: Path = Path()) -> Rules:
    """Read a RuleSource: a preset's name, a file relative to `base`, or a mapping of options."""
    if source is None:
        return PRESETS["official"]
    if isinstance(source, Rules):
        return source
    if isinstance(source, Mapping):
        return rules_from(
            source if isinstance(source, TomlTable) else as_toml_table(source), base, ()
        )
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Rules must be a preset, a file or Rules(...), not {quoted(source)}.")
    found = preset_or_path(os.fspath(source), base)
    return found if isinstance(found, Rules) else rules_in_file(found, read_file(found), ())


def as_toml_table(options: Mapping[str, object]) -> TomlTable:
    """Give a mapping the form of a table read from a file, with its keys in their one spelling."""
    entries = TomlTable("Rules")
    for spelling, value in options.items():
        key = plain_key(str(spelling))
        if key in entries:
            raise InputError(f"{key} is given twice. Keep one.")
        entries[key] = cast(TomlValue, value)  # Each is checked as it is read.
    return entries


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
            raise InputError(
                f"{entries.where(key)}: Rules go under no heading such as {quoted(key)}. "
                "Write each on its own line, as in hand_size = 5."
            )
    entries.only(FILE_KEYS, "rule", MEANINGS)
    name = None
    options: dict[str, object] = {}
    for key, value in entries.items():
        with located(entries.where(key)):
            if key in OPTIONS:
                options |= read_options({key: value})
            elif key == "name" and value is not None:
                name = read_value(key, Name(), value)
    parent = parent_rules(entries, base, chain) if "extends" in entries else PRESETS["official"]
    # Only the two limits can each be allowed and yet be refused together.
    with located(entries.where("turn_limit" if "turn_limit" in entries else "round_limit")):
        return parent.replace(name=name, **options)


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
    ]
    for key, option in OPTIONS.items():
        comment = (
            f"{option.meaning[0].upper()}{option.meaning[1:]}. "
            f"Write {option.value_type.allowed} (official: {as_toml(option.default)})."
        )
        lines += ["", *textwrap.wrap(comment, 96, initial_indent="# ", subsequent_indent="# ")]
        lines.append(f"{key} = {as_toml(getattr(rules, key))}")
    return "\n".join(lines) + "\n"


def as_toml(value: object) -> str:
    """Write text, a whole number, a boolean or a list as TOML, which spells them as JSON does."""
    return json.dumps(value, ensure_ascii=False)
