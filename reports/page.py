"""What a report says, as plain data. The HTML page and the terminal are two views of it.

Every string here is plain text, and may be a user's. Each view escapes it in its own way.
"""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, Self

from reports.stats.statistic import Estimate
from simulator.cards import NewCards
from simulator.results.saved_study import Replay

MAX_FINDINGS = 5


class Prose(str):
    """Pieces of text joined together, in which each figure knows the cell that holds it.

    An f-string would keep the words of a figure and lose its link, so give each as a piece.
    """

    pieces: list[tuple[str, str]]  # Each with the anchor of its cell, or nothing.

    def __new__(cls, *texts: str) -> Self:
        prose = super().__new__(cls, "".join(texts))
        prose.pieces = [piece for text in texts for piece in pieces_of(text) if piece[0]]
        return prose


def pieces_of(text: str) -> list[tuple[str, str]]:
    return text.pieces if isinstance(text, Prose) else [(text, "")]


def cited(text: str, anchor: str) -> Prose:
    """Link some words, usually a figure, to the cell or the game that has this anchor."""
    prose = Prose(text)
    prose.pieces = [(text, anchor)]
    return prose


class Mark(NamedTuple):
    """A sign beside a figure, and what a key says of it."""

    sign: str
    meaning: str
    tone: Literal["higher", "lower", "good", "bad", "plain"] = "plain"


@dataclass(frozen=True, slots=True)
class Cell:
    """One cell of a grid."""

    text: str
    sort: float | None = None  # A cell that has one is a number, and is aligned to the right.
    note: str = ""  # Secondary text, such as an interval or what a metric means.
    strong: bool = False
    player: str | None = None  # Marks the cell with this player's colour.
    anchor: str = (
        ""  # For a sentence to cite. It has no spaces. Of several cells, the first counts.
    )
    mark: Mark | None = None  # Only in a scorecard.


@dataclass(frozen=True)
class Grid:
    """Rows and columns of cells. It is not called a table, which here is where players sit."""

    title: str
    columns: list[str]
    rows: list[list[Cell]]
    caption: str = ""
    in_terminal: bool = False  # The terminal shows only the main grids.
    ends_in_verdict: bool = False  # A narrow screen repeats the last column by each row's name.
    csv: str = ""  # The frame that has its figures. With none, its CSV is made from its cells.

    def column(self, index: int) -> list[Cell]:
        return [row[index] for row in self.rows]

    def is_numeric(self, index: int) -> bool:
        """Say whether any cell of a column is a number."""
        return any(cell.sort is not None for cell in self.column(index))

    @property
    def is_grouped(self) -> bool:
        """Whether the first column only groups the rows: it has repeats and no heading."""
        groups = [cell.text for cell in self.column(0)]
        return not self.columns[0] and len(set(groups)) < len(groups)

    @cached_property
    def naming_columns(self) -> int:
        """How many of the first columns it takes to tell the rows apart, short of any estimates."""
        for count in range(1, len(self.columns)):
            names = {tuple(cell.text for cell in row[:count]) for row in self.rows}
            estimates = any(cell.sort is not None and cell.note for cell in self.column(count))
            if len(names) == len(self.rows) or estimates:
                return count
        return 1


class ColumnGroup(NamedTuple):
    """Some neighbouring columns of a scorecard, under one heading."""

    heading: Cell
    columns: list[Cell]


class Topic(NamedTuple):
    """The rows of a scorecard that show one metric. The first cell of each is its name."""

    heading: Cell
    rows: list[list[Cell]]


@dataclass(frozen=True)
class Scorecard:
    """A few figures, each marked with its verdict, to be taken in at a glance."""

    groups: list[ColumnGroup]
    topics: list[Topic]
    csv: str  # The frame that has its figures.
    columns_name: str = ""  # What their headings count: "players".
    in_terminal: bool = True

    @property
    def rows(self) -> list[list[Cell]]:
        return [row for topic in self.topics for row in topic.rows]

    @property
    def key(self) -> list[Mark]:
        """The marks that it uses."""
        used = {cell.mark for row in self.rows for cell in row if cell.mark}
        return sorted(used, key=lambda mark: (mark.tone == "plain", mark.tone, mark.meaning))


@dataclass(frozen=True)
class Series:
    """Points with intervals. A series named after a player takes that player's colour."""

    name: str
    points: list[Estimate]


@dataclass(frozen=True, kw_only=True)
class Chart:
    """What every kind of chart has. Its subclasses add the data."""

    slug: str  # Names the PNG file: lower-case letters, digits and hyphens, unique on the page.
    title: str  # States the finding.
    alt: str  # Describes the chart to those who cannot see it.
    caption: str = ""
    percent: bool = False  # Values run from 0 to 1 and are shown as percentages.


@dataclass(frozen=True, kw_only=True)
class Intervals(Chart):
    """A dot-and-interval chart, or forest plot: a row for each label, a dot for each series."""

    labels: list[str]  # With a single series, a row named after a player takes their colour.
    series: list[Series]
    axis: str
    reference: tuple[float, str] | None = None  # A labelled line: (0.25, "fair share")
    band: tuple[float, float, str] | None = None  # A labelled strip: (-1, 1, "too small to matter")


@dataclass(frozen=True, kw_only=True)
class CardChart(Intervals):
    """A chart whose labels are kinds of card. A page draws them as cards, each under its bars."""

    figures: list[list[Cell]]  # For each card and series: the value, and any word as its note.
    points: list[int]  # Printed on each card.

    @property
    def extent(self) -> tuple[float, float]:
        """The lowest and highest values that must fit."""
        ends = [end for each in self.series for at in each.points for end in astuple(at)]
        known = [end for end in [*ends, *(self.band or (0, 0))[:2]] if end is not None]
        return min(known), max(known)


class Quartiles(NamedTuple):
    lower: int
    median: int
    upper: int


@dataclass(frozen=True, kw_only=True)
class Distribution(Chart):
    """Histograms over common bins of equal width. There is at least one, and none is empty."""

    edges: list[float]
    shares: dict[str, list[float]]  # By series name, with one share for each bin.
    axis: str
    share_axis: str  # "share of rounds"
    quartiles: dict[str, Quartiles]  # By series name.


@dataclass(frozen=True, kw_only=True)
class Curves(Chart):
    """A line chart with each line's interval shaded. Words on the x axis are spaced evenly."""

    x: list[float] | list[str]
    series: list[Series]
    x_axis: str
    y_axis: str
    reference: tuple[float, str] | None = None
    band: tuple[float, float, str] | None = None


@dataclass(frozen=True)
class Outline:
    """Some cells of a heatmap that are framed, and what its key says of them."""

    label: str
    cells: list[tuple[int, int]]  # Each is a row and a column.
    dashed: bool = False


@dataclass(frozen=True, kw_only=True)
class Heatmap(Chart):
    """A matrix of values, drawn as coloured cells."""

    rows: list[str]
    columns: list[str]
    values: list[list[float | None]]
    texts: list[list[str]]  # Written in the cells where there is room.
    row_axis: str
    column_axis: str
    scale: str  # Labels the colour bar.
    centre: float | None = None  # The value due to chance, for a two-sided colour scale.
    outlines: list[Outline] = field(default_factory=list)


@dataclass(frozen=True)
class ReplayBlock:
    """A game to step through."""

    title: str
    replay: Replay
    # The index of an event to mark. Games that have one come in pairs, and go to it together.
    first_difference: int | None = None
    anchor: str = ""


@dataclass(frozen=True)
class PositionBlock:
    """Groups of cards, drawn face up."""

    groups: dict[str, list[str]]  # By title, in the manual's notation: "Your hand": ["R7", "W2"]
    new_cards: NewCards = ()


@dataclass(frozen=True)
class Code:
    """Text that is shown exactly as it is, to be copied: a command or a strategy file."""

    title: str
    text: str


@dataclass(frozen=True)
class Link:
    """A link to another file."""

    text: str
    path: str  # Relative to the page.


# A str is a paragraph.
Block = str | Grid | Scorecard | Chart | ReplayBlock | PositionBlock | Code | Link


@dataclass(frozen=True)
class Section:
    """A heading and the blocks under it."""

    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class Page:
    """A whole report: a first screen that gives the answer, and the sections that support it.

    The first screen has the warnings, the lead, the findings, the next step and the notes.
    """

    title: str
    subtitle: str
    findings: list[str]  # At most MAX_FINDINGS, each short and of one idea.
    sections: list[Section]  # The evidence first, then the rules and the method.
    players: list[str] = field(default_factory=list)  # Each keeps one colour throughout.
    warnings: list[str] = field(default_factory=list)  # The gravest first.
    lead: list[Block] = field(default_factory=list)  # A picture of the answer.
    next_step: str = ""
    next_command: str = ""  # To be copied, for that step.
    notes: list[str] = field(default_factory=list)  # Explain the first screen's words.
    is_folded: bool = True  # Whether each section stays shut until it is wanted.
    name: str = ""  # What a batch calls the study.
    back: Link | None = None  # To the index of that batch.

    @property
    def blocks(self) -> list[Block]:
        return [*self.lead, *(block for section in self.sections for block in section.blocks)]

    @property
    def anchors_cited(self) -> set[str]:
        cards = (block for block in self.blocks if isinstance(block, Scorecard))
        figures = [cell.text for card in cards for row in card.rows for cell in row]
        charts = (block for block in self.blocks if isinstance(block, CardChart))
        figures += [cell.text for chart in charts for row in chart.figures for cell in row]
        paragraphs = [block for block in self.blocks if isinstance(block, str)]
        texts = [*self.warnings, *self.findings, *paragraphs, *figures]
        return {anchor for text in texts for _, anchor in pieces_of(text) if anchor}


def for_terminal(blocks: Iterable[Block]) -> list[Grid | Scorecard]:
    """Pick the main grids, which a terminal or a notebook shows."""
    return [each for each in blocks if isinstance(each, Grid | Scorecard) and each.in_terminal]
