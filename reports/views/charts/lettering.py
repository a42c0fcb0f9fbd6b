"""A chart's text: choosing fonts that have its characters, and wrapping it to a width in inches.

matplotlib's own wrapping knows only the figure's edges, and never breaks a long name.
"""

import logging
import re
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from textwrap import TextWrapper

from matplotlib.font_manager import FontEntry, FontProperties, findSystemFonts, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

from reports.views.text import one_line

USUAL_FAMILY = "DejaVu Sans"  # It comes with matplotlib, and has Latin, Greek, Cyrillic and more.


def families_for(text: str) -> list[str]:
    """List the usual family, and then the best one for each character that it lacks.

    They are always in one order, so that a word looks the same, and is as wide, in every chart.
    """
    families, missing = [USUAL_FAMILY], not_in(set(text), fontManager.findfont(USUAL_FAMILY))
    for font in installed_fonts() if missing else ():
        if missing and (still_missing := not_in(missing, font.fname, font.index)) != missing:
            families.append(font.name)
            missing = still_missing
    return families


@cache
def installed_fonts() -> list[FontEntry]:
    """List the regular font of each family, those most like the usual one first."""
    # matplotlib lists the fonts only once, when it is first used, and more may have come since.
    for path in sorted(set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}):
        with suppress(Exception):  # It is damaged, or has only bitmaps.
            fontManager.addfont(path)
    regular: dict[str, FontEntry] = {}
    for font in sorted(fontManager.ttflist, key=preference):
        if "LastResort" not in font.name.replace(" ", ""):  # It has a box for every character.
            regular.setdefault(font.name, font)
    return list(regular.values())


def preference(font: FontEntry) -> tuple[object, ...]:
    is_regular = (font.style, font.weight, font.stretch) == ("normal", 400, "normal")
    return not is_regular, "Sans" not in font.name, font.index, font.name, font.fname


def not_in(characters: set[str], path: str, index: int = 0) -> set[str]:
    """Return those of some characters that a font lacks."""
    with suppress(OSError, RuntimeError):  # It has been removed since it was listed.
        font = FT2Font(path, face_index=index)
        return {each for each in characters if not font.get_char_index(ord(each))}
    return characters


@contextmanager
def quietly() -> Iterator[None]:
    """Say nothing of a font with no bold, or of a character in no font: the page has it as text."""
    logger = logging.getLogger("matplotlib.font_manager")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message=r"Glyph \d+ .* missing from")
            yield
    finally:
        logger.setLevel(level)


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
