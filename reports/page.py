"""What a report says, as plain data. The HTML page and the terminal are two views of it.

Every string here is plain text, and may be a user's. Each view escapes it in its own way.
"""

from dataclasses import dataclass, field

from simulator.results.saved_study import Replay


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% bounds. What is unknown is None, never NaN."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Cell:
    text: str
    sort: float | None = None  # a cell that has one is a number, and is aligned to the right
    note: str = ""  # secondary text, such as an interval or what a metric means
    strong: bool = False
    player: str | None = None  # marks the cell with this player's colour


@dataclass(frozen=True)
class Grid:
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    caption: str = ""
    in_terminal: bool = False  # the terminal shows only the main tables

    def column(self, index: int) -> list[Cell]:
        return [row[index] for row in self.rows]

    def is_numeric(self, index: int) -> bool:
        return any(cell.sort is not None for cell in self.column(index))

    @property
    def is_grouped(self) -> bool:
        """A first column with no heading and with repeats only sorts the rows into groups."""
        groups = [cell.text for cell in self.column(0)]
        return not self.columns[0] and len(set(groups)) < len(groups)


@dataclass(frozen=True)
class Series:
    """Points with intervals. A series named after a player takes that player's colour."""

    name: str
    points: list[Estimate]


@dataclass(frozen=True, kw_only=True)
class Chart:
    slug: str  # names the PNG file: lower-case letters, digits and hyphens, unique on the page
    title: str  # states the finding
    alt: str
    caption: str = ""
    percent: bool = False  # values run from 0 to 1 and are shown as percentages


@dataclass(frozen=True, kw_only=True)
class Intervals(Chart):
    """A row for each label, with a dot and interval for each series. Also the forest plot."""

    labels: list[str]  # with a single series, a row named after a player takes their colour
    series: list[Series]
    axis: str
    reference: tuple[float, str] | None = None  # a labelled line: (0.25, "fair share")
    band: tuple[float, float, str] | None = None  # a labelled strip: (-1, 1, "too small to matter")


@dataclass(frozen=True, kw_only=True)
class Distribution(Chart):
    """Overlaid histograms over common bins."""

    edges: list[float]
    shares: dict[str, list[float]]  # by series name, one for each bin
    axis: str
    share_axis: str  # "share of rounds"


@dataclass(frozen=True, kw_only=True)
class Curves(Chart):
    """Lines with bands. Words on the x axis are spaced evenly."""

    x: list[float] | list[str]
    series: list[Series]
    x_axis: str
    y_axis: str
    reference: tuple[float, str] | None = None
    band: tuple[float, float, str] | None = None


@dataclass(frozen=True, kw_only=True)
class Heatmap(Chart):
    rows: list[str]
    columns: list[str]
    values: list[list[float | None]]
    texts: list[list[str]]  # written in the cells where there is room
    row_axis: str
    column_axis: str
    scale: str  # labels the colour bar
    centre: float | None = None  # chance level, for a two-sided colour scale


@dataclass(frozen=True)
class ReplayBlock:
    """A game to step through."""

    title: str
    replay: Replay
    first_difference: int | None = None  # the index of an event to mark


@dataclass(frozen=True)
class Code:
    title: str
    text: str


@dataclass(frozen=True)
class Link:
    text: str
    path: str  # relative to the page


Block = str | Grid | Chart | ReplayBlock | Code | Link


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    findings: list[str]
    sections: list[Section]  # the evidence first, then the rules and the method
    players: list[str] = field(default_factory=list)  # each keeps one colour throughout
    warnings: list[str] = field(default_factory=list)  # above all else: "This is incomplete..."

    @property
    def blocks(self) -> list[Block]:
        return [block for section in self.sections for block in section.blocks]

    @property
    def main_tables(self) -> list[Grid]:
        return [block for block in self.blocks if isinstance(block, Grid) and block.in_terminal]
