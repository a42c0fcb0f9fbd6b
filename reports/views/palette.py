"""One style for each name on a page: a colour, backed up by a marker and a dash pattern."""

from dataclasses import dataclass
from itertools import chain, count

from reports.page import Block, Curves, Distribution, Intervals, Page

# Petroff's ten colours, chosen to stay apart under colour blindness, with the greys moved last.
PLAYER_COLOURS = [
    *("#3f90da", "#ffa90e", "#bd1f01", "#832db6", "#92dadd"),
    *("#a96b59", "#e76300", "#b9ac70", "#717581", "#94a4a2"),
]
# For rule sets, table levels and the like. The first is usually the baseline.
OTHER_COLOURS = ["#2f3b4a", "#d6548c", "#009e84", "#b88a00", "#4a3fb5", "#7fb2d9", "#7a2246"]

# Each matplotlib marker, and the same shape as an SVG path in a square of side 10.
MARKER_PATHS = {
    "o": "M5 .5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 1 0 0-9z",
    "s": "M1 1h8v8h-8z",
    "^": "M5 0l5 9.5h-10z",
    "D": "M5 0l5 5-5 5-5-5z",
    "v": "M0 .5h10l-5 9.5z",
    "P": "M3.3 0h3.4v3.3h3.3v3.4h-3.3v3.3h-3.4v-3.3h-3.3v-3.4h3.3z",
    "<": "M0 5l9.5-5v10z",
    "X": "M2.5 0l2.5 2.5 2.5-2.5 2.5 2.5-2.5 2.5 2.5 2.5-2.5 2.5"
    "-2.5-2.5-2.5 2.5-2.5-2.5 2.5-2.5-2.5-2.5z",
    ">": "M10 5l-9.5-5v10z",
}
DASHES = [(), (4.0, 1.5), (1.2, 1.2), (5.0, 1.2, 1.2, 1.2)]


@dataclass(frozen=True)
class SeriesStyle:
    """How a player or another series is told apart in charts and tables."""

    colour: str
    marker: str = "o"
    dashes: tuple[float, ...] = ()

    @property
    def svg_path(self) -> str:
        return MARKER_PATHS[self.marker]


NEUTRAL = SeriesStyle("#3d5a78")


class Palette:
    """The style of every player and series on a page, looked up by name."""

    def __init__(self, page: Page) -> None:
        self.players = {name: nth_style(n, PLAYER_COLOURS) for n, name in enumerate(page.players)}
        charts = [
            [name for name in names if name not in self.players]
            for names in map(series_names, page.blocks)
            if len(names) > 1  # a series that is only ever drawn alone needs no colour of its own
        ]
        numbers = style_numbers(charts)
        self.others = {name: nth_style(n, OTHER_COLOURS) for name, n in numbers.items()}

    def __getitem__(self, name: str) -> SeriesStyle:
        return self.players.get(name) or self.others.get(name, NEUTRAL)


def style_numbers(charts: list[list[str]]) -> dict[str, int]:
    """Give each name the lowest number that no name in any of its charts has taken."""
    taken: dict[str, int] = {}
    for name in dict.fromkeys(chain(*charts)):
        beside = {taken.get(other) for names in charts if name in names for other in names}
        taken[name] = next(number for number in count() if number not in beside)
    return taken


def nth_style(n: int, colours: list[str]) -> SeriesStyle:
    """Pick the nth colour, marker and dash pattern.

    The three lists differ in length, so a colour that comes round again has a new marker.
    """
    marker = list(MARKER_PATHS)[n % len(MARKER_PATHS)]
    return SeriesStyle(colours[n % len(colours)], marker, DASHES[n % len(DASHES)])


def series_names(block: Block) -> list[str]:
    if isinstance(block, Intervals | Curves):
        return [series.name for series in block.series]
    return list(block.shares) if isinstance(block, Distribution) else []
