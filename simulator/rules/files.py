"""Rule sets by name or from a file, and back to a file that a user can edit."""

import json
import os
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from simulator.config.text_files import files_in
from simulator.config.toml_files import TomlTable, read_file
from simulator.config.values import Name, plain_key, plain_word, read_value
from simulator.errors import InputError, located, quoted, unknown
from simulator.rules.options import OPTIONS, PRESETS, Rules, read_options

MAX_EXTENDS = 20
FILE_KEYS = ("name", "extends", *OPTIONS)

RuleSource = str | os.PathLike[str] | Rules | Mapping[str, Any] | None


def load_rules(source: RuleSource, base: Path = Path()) -> Rules:
    """The rules that a preset, a file relative to `base` or a table of options stands for."""
    if source is None:
        return PRESETS["official"]
    if isinstance(source, Rules):
        return source
    if isinstance(source, Mapping):
        return rules_from(source if isinstance(source, TomlTable) else section_of(source), base, ())
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Rules must be a preset, a file or Rules(...), not {quoted(source)}.")
    found = preset_or_path(os.fspath(source), base)
    return found if isinstance(found, Rules) else rules_in(found, read_file(found), ())


def section_of(options: Mapping[str, Any]) -> TomlTable:
    section = TomlTable("Rules")
    for spelling, value in options.items():
        key = plain_key(str(spelling))
        if key in section:
            raise InputError(f"{key} is given twice. Keep one.")
        section[key] = value
    return section


def preset_or_path(typed: str, base: Path) -> Rules | Path:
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
    if plain_key(typed) in OPTIONS:
        return InputError(f"{typed} is one rule. Write {typed}=VALUE, with no spaces round the =.")
    if typed.isdigit():
        return InputError(f"Cannot read {typed} on its own. Join a list with commas only: 2,3.")
    for name in files_in(base):
        if name.lower().startswith((f"{typed.lower()} ", f"{typed.lower()}.")):
            quotes = " A name with spaces needs its quotes." * (" " in name)
            return InputError(f"Unknown rule set {quoted(typed)}. Did you mean '{name}'?{quotes}")
    return unknown("rule set", typed, PRESETS)


def rules_in(path: Path, section: TomlTable, extending: tuple[Path, ...]) -> Rules:
    rules = rules_from(section, path.parent, (*extending, path))
    return rules.replace(name=rules.name or Name().convert(path.stem[:80]))


def rules_from(section: TomlTable, base: Path, chain: tuple[Path, ...]) -> Rules:
    """The rules of one table. `chain` lists the files whose `extends` led to it."""
    if "weights" in section or "based_on" in section:
        raise InputError(f"{section.where()} is a strategy, not a rule file. Name it as a player.")
    for key, value in section.items():
        if isinstance(value, TomlTable):
            raise InputError(
                f"{section.where(key)}: Rules go under no heading such as {quoted(key)}. "
                "Write each on its own line, as in hand_size = 5."
            )
    section.only(FILE_KEYS, "rule")
    name = None
    options: dict[str, Any] = {}
    for key, value in section.items():
        with located(section.where(key)):
            if key in OPTIONS:
                options |= read_options({key: value})
            elif key == "name" and value is not None:
                name = read_value(key, Name(), value)
    parent = extended(section, base, chain) if "extends" in section else PRESETS["official"]
    # Only the two limits can each be allowed and yet be refused together.
    with located(section.where("turn_limit" if "turn_limit" in section else "round_limit")):
        return parent.replace(name=name, **options)


def extended(section: TomlTable, base: Path, chain: tuple[Path, ...]) -> Rules:
    typed = section["extends"]
    with located(section.where("extends")):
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
    return rules_in(found, parent, chain)


def rules_as_file(rules: Rules) -> str:
    """A rule file with every option, each under a comment that explains it."""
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
            f"Write {option.kind.allowed} (official: {as_toml(option.default)})."
        )
        lines += ["", *textwrap.wrap(comment, 96, initial_indent="# ", subsequent_indent="# ")]
        lines.append(f"{key} = {as_toml(getattr(rules, key))}")
    return "\n".join(lines) + "\n"


def as_toml(value: object) -> str:
    """JSON and TOML spell text, whole numbers, booleans and lists of them alike."""
    return json.dumps(value, ensure_ascii=False)
