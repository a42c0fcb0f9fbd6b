"""Settings typed on one line, KEY=VALUE[,KEY=VALUE], as in --set, variants and players."""

import re

from simulator.config.scanning import CURLY_QUOTES, STRAIGHTEN
from simulator.config.values import plain_key
from simulator.errors import InputError, quoted

# A quote opens only where a value can start and closes only where one can end, so that the
# apostrophes of "Kids' table" and "O'Neil" are letters like any other.
MARK = re.compile(r"""(?:^|(?<=[,=(\[{]))\s*+(?P<quote>["'])|[,()\[\]{}]""")
CLOSING_QUOTE = {quote: re.compile(quote + r"\s*+(?=[,=)\]}]|$)") for quote in "\"'"}


def split_commas(text: str) -> list[str]:
    """The parts between commas. A comma inside brackets or quotes does not separate."""
    parts, start, at, depth = [], 0, 0, 0
    while mark := MARK.search(text, at):
        at = mark.end()
        if mark["quote"]:
            closing = CLOSING_QUOTE[mark["quote"]].search(text, at)
            if not closing:
                raise InputError(f"Close the quote opened in {quoted(text[start:])}.")
            at = closing.end()
        elif mark[0] != ",":
            depth = depth + 1 if mark[0] in "([{" else max(depth - 1, 0)
        elif depth == 0:
            parts.append(text[start : mark.start()])
            start = at
    if depth:
        raise InputError(f"Close the bracket opened in {quoted(text[start:])}.")
    return [part.strip() for part in [*parts, text[start:]] if part.strip()]


def read_settings(text: str) -> dict[str, str]:
    settings = {}
    for part in split_commas(text):
        spelling, equals, value = part.partition("=")
        key = plain_key(unquoted(spelling))
        if not (key and equals):
            raise not_a_setting(part, text)
        if key in settings:
            raise InputError(f"{quoted(key)} is given twice in {quoted(text)}. Keep one.")
        settings[key] = unquoted(value)
    return settings


def unquoted(typed: str) -> str:
    text = typed.strip()
    if text.startswith(CURLY_QUOTES):
        raise InputError(STRAIGHTEN)
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text


def not_a_setting(part: str, text: str) -> InputError:
    remedy = "Write KEY=VALUE, with commas between settings."
    if part[0].isdigit() and "=" in text:
        remedy = "A comma separates settings: write numbers as 0.5 or 1000, and lists as [1,2,3]."
    within = "" if part == text.strip() else f" in {quoted(text)}"
    return InputError(f"Cannot read {quoted(part)}{within} as a setting. {remedy}")
