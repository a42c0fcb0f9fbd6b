"""Wrapping a chart's text to a width in inches.

matplotlib's own wrapping knows only the figure's edges, and never breaks a long name.
"""

import re
import unicodedata
from functools import lru_cache
from textwrap import TextWrapper

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from reports.views.text import one_line

FONT_SIZE = 10  # points
MOST_CHARACTERS = 120  # more than any chart has room for on a line


class NameWrapper(TextWrapper):
    """Also breaks lines after the punctuation in a name such as `careful:slip=0.1,overlook=0.2`."""

    wordsep_re = re.compile(r"( +|(?<=\w[-,:_])(?=[^\W\d]))")


def wrap(
    text: str, inches: float, max_lines: int = 8, size: float = FONT_SIZE, weight: str = "normal"
) -> str:
    """Break the text into the longest lines that are no wider than `inches`."""
    text = wrapped = one_line(text).strip()
    for characters in range(min(len(text), MOST_CHARACTERS), 1, -1):
        wrapped = fill(text, characters, max_lines)
        if text_width(wrapped, size, weight) <= inches:
            break
    return "\n".join(map(left_to_right, wrapped.split("\n")))


def left_to_right(line: str) -> str:
    """Keep our words in order. A line that began with a name in Arabic would run from the right."""
    has_right_to_left = any(unicodedata.bidirectional(each) in ("R", "AL") for each in line)
    return f"\N{LEFT-TO-RIGHT MARK}{line}" if has_right_to_left else line


def fill(text: str, characters: int, max_lines: int) -> str:
    """Wrap the text, cutting any excess from the middle, as names often differ only at the end."""
    lines = NameWrapper(characters).wrap(text)
    if len(lines) > max_lines:
        head, tail = (characters - 1) // 2, characters // 2
        lines[max_lines - 1 :] = [f"{lines[max_lines - 1][:head]}…{text[-tail:]}"]
    return "\n".join(lines)


@lru_cache(maxsize=4096)
def text_width(text: str, size: float = FONT_SIZE, weight: str = "normal") -> float:
    """Measure the widest line of the text, in inches."""
    font = FontProperties(size=size, weight=weight)
    measure = text_to_path.get_text_width_height_descent
    return max(measure(line, font, ismath=False)[0] for line in text.split("\n")) / 72


def text_height(text: str, size: float = FONT_SIZE) -> float:
    """Estimate the height of the text in inches, a little generously."""
    return (text.count("\n") + 1) * size * 1.25 / 72
