"""Reading KEY=VALUE[,KEY=VALUE] settings typed on one line, as in --set, variants and players."""

import re
from collections.abc import Mapping

from simulator.config.values import CURLY_QUOTES, USE_STRAIGHT_QUOTES, exact_number, plain_key
from simulator.errors import InputError, advice_for, quoted
from simulator.names import several_values

# A quote opens only where a value can start and closes only where one can end, so that the
# apostrophes of "Kids' table" and "O'Neil" are letters like any other.
DELIMITER = re.compile(r"""(?:^|(?<=[,=(\[{]))\s*+(?P<quote>["'])|[,()\[\]{}]""")
RANGE = re.compile(r"[0-9.%]+ ?\.\. ?[0-9.%]+(?::[0-9.%]+)?|[0-9]+[-–][0-9]+")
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
    remedy = f"Write KEY=VALUE, with commas between settings. {advice_for(part)}".rstrip()
    if part[0].isdigit() and "=" in text:
        remedy = "A comma separates settings: write numbers as 0.5 or 1000, and lists as [1,2,3]."
    within = "" if part == text.strip() else f" in {quoted(text)}"
    return InputError(f"Cannot read {quoted(part)}{within} as a setting. {remedy}")


def refuse_range(key: str, value: object, prefix: str = "") -> None:
    """Refuse a range of values for a setting. A sweep would put `prefix` before its key."""
    if values := range_in(value):
        raise takes_one_value(key, values, prefix)


def range_in(value: object, is_chance: bool = False) -> str:
    """Write a value as a sweep takes it, if it is a range. A short one is given a step."""
    if not (isinstance(value, str) and RANGE.fullmatch(value.strip())):
        return ""
    values = re.sub("[-–]", "..", value.replace(" ", ""))
    low, high = map(exact_number, values.partition("..")[::2])
    if low is not None and high is not None and low < high and (is_chance or high - low < 1):
        values += f":{(high - low) / 5}"
    return values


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


def takes_one_value(key: str, values: str, prefix: str = "") -> InputError:
    remedy = several_values(f"{prefix}{key}={values}")
    needs = " Give it the same rules, which declare that." if "." in key else ""
    return InputError(f"{key} takes one value here, not several. {remedy}{needs}")
