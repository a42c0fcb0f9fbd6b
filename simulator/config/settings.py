"""Reading KEY=VALUE[,KEY=VALUE] settings typed on one line, as in --set, variants and players."""

import re
from collections.abc import Mapping

from simulator.config.values import CURLY_QUOTES, USE_A_SWEEP, USE_STRAIGHT_QUOTES, plain_key
from simulator.errors import InputError, quoted, remedy_for

# A quote opens only where a value can start and closes only where one can end, so that the
# apostrophes of "Kids' table" and "O'Neil" are letters like any other.
DELIMITER = re.compile(r"""(?:^|(?<=[,=(\[{]))\s*+(?P<quote>["'])|[,()\[\]{}]""")
CLOSING_QUOTE = {quote: re.compile(quote + r"\s*+(?=[,=)\]}]|$)") for quote in "\"'"}


def split_commas(text: str) -> list[str]:
    """Split text at the commas that are outside brackets and quotes, and drop empty parts."""
    parts, start, at, depth = [], 0, 0, 0
    while found := DELIMITER.search(text, at):
        at = found.end()
        if found["quote"]:
            closing = CLOSING_QUOTE[found["quote"]].search(text, at)
            if not closing:
                raise InputError(f"Close the quote opened in {quoted(text[start:])}.")
            at = closing.end()
        elif found[0] in "([{":
            depth += 1
        elif found[0] in ")]}":
            depth = max(depth - 1, 0)
        elif depth == 0:
            parts.append(text[start : found.start()])
            start = at
    if depth:
        raise InputError(f"Close the bracket opened in {quoted(text[start:])}.")
    return [part.strip() for part in [*parts, text[start:]] if part.strip()]


def read_settings(text: str) -> dict[str, str]:
    """Read KEY=VALUE pairs. Keys get their standard spelling, and values stay text."""
    settings = {}
    for part in split_commas(text):
        spelling, equals, value = part.partition("=")
        key = plain_key(unquote(spelling))
        if not (key and equals):
            raise not_a_setting(part, text)
        if key in settings:
            raise InputError(f"{quoted(key)} is given twice in {quoted(text)}. Keep one.")
        settings[key] = unquote(value)
    return settings


def unquote(typed: str) -> str:
    """Remove the spaces and the pair of straight quotes round a key or value, if it has them."""
    text = typed.strip()
    if text.startswith(CURLY_QUOTES):
        raise InputError(USE_STRAIGHT_QUOTES)
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def not_a_setting(part: str, text: str) -> InputError:
    """Make the error for a part that is not KEY=VALUE, such as the 1 of slip=0,1."""
    remedy = f"Write KEY=VALUE, with commas between settings. {remedy_for(part)}".rstrip()
    if part[0].isdigit() and "=" in text:
        remedy = "A comma separates settings: write numbers as 0.5 or 1000, and lists as [1,2,3]."
        remedy += f" {USE_A_SWEEP}"
    within = "" if part == text.strip() else f" in {quoted(text)}"
    return InputError(f"Cannot read {quoted(part)}{within} as a setting. {remedy}")


def with_dotted_keys(settings: Mapping[str, object]) -> dict[str, object]:
    """Join up the keys that TOML takes apart: it reads effects.1.amount = 2 as nested tables."""
    flat: dict[str, object] = {}
    for key, value in settings.items():
        if isinstance(value, Mapping) and value and not is_whole_entry(key, value):
            flat |= with_dotted_keys({f"{key}.{inner}": each for inner, each in value.items()})
        else:
            flat[key] = value
    return flat


def is_whole_entry(key: str, table: Mapping[str, object]) -> bool:
    """Say whether a table is one card or effect, as in cards = { name = "Skip" }."""
    return "." not in str(key) and ("name" in table or "when" in table)
