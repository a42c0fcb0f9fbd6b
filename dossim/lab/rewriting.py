"""Writing changed rules into the text of their file, so that its comments and layout are kept."""

import re
from collections import Counter
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Table

from simulator.config.toml_files import read_text
from simulator.config.values import plain_key
from simulator.errors import InputError
from simulator.rules.additions import Additions
from simulator.rules.entries import Fields, fields_of
from simulator.rules.files import rules_in_file, short_rule_file
from simulator.rules.options import DESCRIPTION_TYPES, OPTIONS, Rules

# In a value without quotes, the ' of Ann's starts no string, and the # of the card G# no comment.
STRING = r"""(?<!\w)(?:"(?:[^"\\]|\\.)*"|'[^']*')"""
STRING_OR_COMMENT = re.compile(rf"{STRING}|(?:(?<!\b[A-Za-z])#|^\s*(?:;|//))(.*)")


def in_full(rules: Rules) -> dict[str, object]:
    """Return all that a file can say of some rules. `Rules` makes them again from it."""
    return {"name": rules.name, **rules.to_dict(described=True)}


def rules_in_text(text: str, path: Path) -> Rules:
    """Read some text as if it were the file at a path."""
    if not text.strip():  # An editor may empty a file just before it writes it.
        raise InputError(f"{path.name} is empty.")
    return rules_in_file(path, read_text(text, path.name), ())


def rewritten(text: str, path: Path, old: Rules, new: Rules) -> str:
    """Return the text of a file that has the `old` rules, changed so that it has the `new`.

    Only what differs is written. That cannot be done in a file which is not strict TOML, or to take
    away what it inherits. Then all its settings are written afresh, among the same comments.
    """
    with suppress(TOMLKitError, InputError):
        patched = with_comments_of(text, patch(text, old, new))
        if in_full(rules_in_text(patched, path)) == in_full(new):
            return patched
    return with_comments_of(text, short_rule_file(new, []).lstrip())


def patch(text: str, old: Rules, new: Rules) -> str:
    document = tomlkit.parse(text if text.endswith("\n") else f"{text}\n")
    before, after = in_full(old), in_full(new)
    keys = ("name", *DESCRIPTION_TYPES, *OPTIONS)
    update(document, {key: after.get(key) for key in keys if before.get(key) != after.get(key)})
    added = ""
    for heading in Additions._fields:
        former, later = ([*map(fields_of, each.entries(heading))] for each in (old, new))
        if former != later:
            added += patch_entries(document.get(heading, AoT([])), heading, former, later)
    return tomlkit.dumps(document) + added


def update(table: MutableMapping[str, object], values: Mapping[str, object]) -> None:
    """Set some keys, however they are spelt there. None deletes one."""
    spellings = {plain_key(key): key for key in table}
    for key, value in values.items():
        if value is not None:
            table[spellings.get(key, key)] = value
        elif key in spellings:
            del table[spellings[key]]


def patch_entries(tables: object, heading: str, old: list[Fields], new: list[Fields]) -> str:
    """Change and remove the entries under a heading, and return the text of any to add."""
    if not isinstance(tables, AoT):
        raise InputError("The entries have no headings of their own.")
    by_name = {each["name"]: each for each in new}
    # An edit either changes entries, perhaps in their names, or else adds or removes some.
    later = new if len(old) == len(new) else [by_name.get(each["name"]) for each in old]
    added = [each for each in new if each not in later]
    for place, (before, after) in reversed([*enumerate(zip(old, later, strict=True))]):
        table = table_of(tables, place, before, is_whole=len(tables) == len(old))
        if table is None:  # It is inherited, and one of the same name replaces it.
            added += [after] if after and after != before else []
        elif after is None:
            del tables[next(at for at, each in enumerate(tables) if each is table)]
        elif after != before:
            update(table, dict.fromkeys(before) | after)
        elif len(new) < len(old):  # With no name of its own, it would be renamed by its new place.
            update(table, {"name": after["name"]})
    return "".join(f"\n[[{heading}]]\n{tomlkit.dumps(each)}" for each in added)


def table_of(tables: AoT, place: int, entry: Fields, is_whole: bool) -> Table | None:
    named = (each for each in tables if each.get("name") == entry["name"])
    return next(named, tables[place] if is_whole else None)


def comment_in(line: str) -> str | None:
    return next((it[1] for it in STRING_OR_COMMENT.finditer(line) if it[1] is not None), None)


def with_comments_of(old: str, new: str) -> str:
    """Put back, as near as can be to where they were, any comments that a new text has lost."""
    before, after = (text.removesuffix("\n").split("\n") for text in (old, new))
    lost, lines = Counter(map(comment_in, before)) - Counter(map(comment_in, after)), []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        for comment in map(comment_in, before[start:end] if kind != "equal" else []):
            if comment is not None and lost[comment]:
                lost[comment] -= 1
                lines.append(f"#{comment}")
        lines += after[new_start:new_end]
    return "\n".join(lines) + "\n"
