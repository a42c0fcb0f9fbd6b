"""Plain text that is safe to show, whoever typed it."""

import re

# Control characters drive terminals, direction overrides reorder the numbers beside them, and
# lone surrogates (from file names in another encoding) cannot be written at all.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
BREAKS = re.compile(r"[\t-\r\u2028\u2029]+")


def printable(text: str) -> str:
    """Replace each character that is unsafe to show with the replacement character."""
    return UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def one_line(text: str) -> str:
    """Make the text printable, with a space in place of each run of tabs and line breaks."""
    return printable(BREAKS.sub(" ", text))
