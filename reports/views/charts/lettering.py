"""Text in charts: its font, its size in inches, and how it wraps."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties, fontManager

from reports.views.text import one_line

DPI = 200
INK, MUTED, RULE = "#1d242c", "#56606b", "#e3e6ea"
LINE_HEIGHT = 1.25  # a little more than matplotlib takes
# DejaVu Sans comes with matplotlib and has Vietnamese, but no Chinese, Japanese or Korean.
FALLBACK_FONTS = [
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Zen Hei", "Arial Unicode MS"),
    *("Hiragino Sans", "Microsoft YaHei", "Yu Gothic", "Malgun Gothic"),
]


@cache
def families() -> list[str]:
    installed = {font.name for font in fontManager.ttflist}
    return ["DejaVu Sans", *(name for name in FALLBACK_FONTS if name in installed)]


@lru_cache(maxsize=4096)
def line_width(line: str, lettering: "Lettering") -> float:
    pixels = RendererAgg(1, 1, DPI).get_text_width_height_descent(line, lettering.font, False)[0]
    return pixels / DPI


@dataclass(frozen=True)
class Lettering:
    points: float
    colour: str = INK
    bold: bool = False

    @property
    def font(self) -> FontProperties:
        return FontProperties(
            family=families(),
            style="normal",
            weight="bold" if self.bold else "normal",
            size=self.points,
        )

    @property
    def options(self) -> dict[str, Any]:
        """For any matplotlib text. A dollar sign is a dollar sign."""
        literal = {"parse_math": False, "usetex": False}
        return {"fontproperties": self.font, "color": self.colour, **literal}

    def width(self, *texts: str) -> float:
        """Of the widest line."""
        lines = [line for text in texts for line in text.split("\n") if line]
        return max((line_width(line, self) for line in lines), default=0.0)

    def height(self, *texts: str) -> float:
        """Of the tallest text."""
        lines = max((text.count("\n") + 1 for text in texts), default=0)
        return lines * self.points * LINE_HEIGHT / 72

    def wrap(self, text: str, width: float, most_lines: int = 8) -> str:
        """What will not fit is cut from the middle, since names often differ only at the end."""
        rest, lines = one_line(text).strip(), list[str]()
        while self.width(rest) > width and len(rest) > 1:
            if len(lines) == most_lines - 1:
                rest = self.shortened(rest, width)
                break
            end = self.line_end(rest, width)
            lines.append(rest[:end].rstrip())
            rest = rest[end:].lstrip()
        return "\n".join([*lines, rest])

    def line_end(self, text: str, width: float) -> int:
        """After a space or hyphen if there is one, and otherwise inside the word."""
        breaks = [end for end in range(1, len(text)) if text[end - 1] in " -,:_"]
        for ends in (breaks, range(1, len(text))):
            if fitting := bisect_right(ends, width, key=lambda n: self.width(text[:n].rstrip())):
                return ends[fitting - 1]
        return 1

    def shortened(self, text: str, width: float) -> str:
        def keeping(count: int) -> str:
            return f"{text[: count // 2]}…{text[len(text) - (count + 1) // 2 :]}"

        fitting = bisect_right(range(len(text)), width, key=lambda n: self.width(keeping(n)))
        return keeping(max(0, fitting - 1))


TITLE = Lettering(11.5, bold=True)
LABEL = Lettering(10)
AXIS = Lettering(10, MUTED)
SMALL = Lettering(9)
