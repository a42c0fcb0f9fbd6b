"""Choosing, from the installed fonts, those that have a chart's characters."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from matplotlib.font_manager import FontEntry, findSystemFonts, fontManager
from matplotlib.ft2font import FT2Font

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
