"""A page in the terminal: its first screen and its main grids.

rich fits the columns to the screen. It would cut numbers to do so, so it is only given as many
columns at a time as have room for theirs.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import IO

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from reports.page import Block, Cell, Grid, Page, Scorecard, for_terminal
from reports.views.text import one_line

MIN_WIDTH = 60  # room for a name and any one number
MAX_PROSE_WIDTH = 100
ASCII_SIGNS = str.maketrans(
    {"±": "+/-", "−": "-", "×": "x", "→": "->", "←": "<-", "≥": ">=", "≤": "<=", "≈": "~"}
    | {"–": "-", "—": "-", "•": "*", "·": "-", "‘": "'", "’": "'", "“": '"', "”": '"'}
    | {"▲": "^", "▼": "v", "✓": "+", "✗": "x", "○": "o", "†": "#"}
)


class Screen(Console):
    """A rich console that reads no markup or emoji codes, since any text may be a user's."""

    def __init__(self, file: IO[str] | None = None) -> None:
        super().__init__(file=file, markup=False, emoji=False, highlight=False, force_jupyter=False)
        self.width = max(self.width, MIN_WIDTH)

    def on_broken_pipe(self) -> None:
        """Raise the error for the caller to handle. rich would redirect stdout and exit."""
        raise BrokenPipeError

    def literal(self, text: str, style: str = "") -> Text:
        """Turn a string into one line of styled text that this terminal can encode.

        Characters are replaced here, before the layout, since a substitute may be wider.
        """
        text = one_line(text)
        if not self.encoding.startswith("utf"):
            text = "".join(map(self.encodable, text.translate(ASCII_SIGNS)))
        return Text.assemble((text, style))

    def encodable(self, character: str) -> str:
        """Return the character if it can be encoded, else its unaccented letter, else "?"."""
        for candidate in (character, unicodedata.normalize("NFKD", character)):
            if encoded := candidate.encode(self.encoding, errors="ignore"):
                return encoded.decode(self.encoding)
        return "?"

    def paragraph(self, text: Text, lead: str = "") -> None:
        """Print wrapped text, with `lead` before its first line and an indent before the others."""
        margin = self.literal(lead)
        indent = margin.cell_len
        for line in text.wrap(self, min(self.width, MAX_PROSE_WIDTH) - indent, overflow="fold"):
            line.rstrip()
            self.print(margin + line, soft_wrap=True)
            margin = Text(" " * indent)


GAP = 3  # between columns
MIN_TEXT_WIDTH = 18  # Text wraps, but is not squeezed narrower than this.
MAX_NUMBER_WIDTH = 36  # far longer than any number or interval
TONES = {"higher": "yellow", "lower": "cyan", "good": "green", "bad": "bold red", "plain": ""}


def show(page: Page, file: IO[str] | None = None) -> None:
    """Print the page's first screen, and then its main grids."""
    screen = Screen(file)
    screen.paragraph(screen.literal(page.title, "bold"))
    if page.subtitle:
        screen.paragraph(screen.literal(page.subtitle, "dim"))
    show_lines(screen, page.warnings, "! ", "bold red")
    show_blocks(screen, page.lead)
    show_lines(screen, page.findings, "• ")
    show_lines(screen, [page.next_step] if page.next_step else [], "Next: ")
    if page.next_command:  # On one line, so that it can be copied.
        screen.print(screen.literal(f"      {page.next_command}"), soft_wrap=True)
    show_lines(screen, page.notes, "", "dim")
    for section in page.sections:
        show_blocks(screen, section.blocks)


def show_lines(screen: Screen, lines: list[str], lead: str, style: str = "") -> None:
    if lines:
        screen.line()
    for line in lines:
        screen.paragraph(screen.literal(line, style), lead)


def show_blocks(screen: Screen, blocks: list[Block]) -> None:
    for block in for_terminal(blocks):
        if isinstance(block, Scorecard):
            show_scorecard(screen, block)
        else:
            show_grid(screen, block)


def show_scorecard(screen: Screen, card: Scorecard) -> None:
    """Print a scorecard, in several parts if it is too wide. Its columns are closer than rich's."""
    headings = [
        screen.literal(cell.text, "bold") for group in card.groups for cell in group.columns
    ]
    groups = [group.heading.text for group in card.groups for _ in group.columns]
    rows = [[marked_figure(screen, cell) for cell in row[1:]] for row in card.rows]
    width = 1 + max(each.cell_len for row in [headings, *rows] for each in row)
    width = max(
        width, *(cell_len(each.heading.text) // len(each.columns) + 1 for each in card.groups)
    )
    margin = min(max(cell_len(row[0].text) for row in card.rows), screen.width // 3) + 2
    per_part = max(1, (screen.width - margin) // width)
    if per_part >= (group_size := len(card.groups[0].columns)):
        per_part -= per_part % group_size

    def print_row(name: str, cells: list[Text]) -> None:
        line = screen.literal(f"  {name}")
        if line.cell_len > margin:
            screen.paragraph(screen.literal(name), "  ")
            line = Text()
        line.pad_right(margin - line.cell_len)
        for cell in cells:
            line += Text(" " * (width - cell.cell_len)) + cell
        screen.print(line, soft_wrap=True)

    for first in range(0, len(headings), per_part):
        part, figures = slice(first, first + per_part), iter(rows)
        spans = [(name, len(list(same)) * width) for name, same in groupby(groups[part])]
        titles = "".join(name.center(span) for name, span in spans).rstrip()
        screen.line()
        if titles:
            screen.print(screen.literal(" " * (margin + 1) + titles, "bold"), soft_wrap=True)
        print_row(card.columns_name, headings[part])
        for heading, own in card.topics:
            about = screen.literal(f": {heading.note}" if heading.note else "", "dim")
            screen.paragraph(screen.literal(heading.text, "bold") + about)
            for row in own:
                print_row(row[0].text, next(figures)[part])
    key = "; ".join(f"{mark.sign} {mark.meaning}" for mark in card.key)
    show_lines(screen, [key] if key else [], "", "dim")


def marked_figure(screen: Screen, cell: Cell) -> Text:
    sign, tone = (cell.mark.sign, TONES[cell.mark.tone]) if cell.mark else (" ", "")
    return screen.literal(cell.text + sign, tone)


def show_grid(screen: Screen, grid: Grid) -> None:
    screen.line()
    if grid.title:
        screen.paragraph(screen.literal(grid.title, "bold"))
    if not grid.rows:
        screen.paragraph(screen.literal("Nothing to show.", "dim"))
        return
    naming = grid.naming_columns
    if grid.is_grouped:
        grid = with_groups_named_once(grid)
    columns = columns_of(screen, grid, notes_beside=True)
    if min_width(columns) > screen.width:
        columns = columns_of(screen, grid, notes_beside=False)
    for number, part in enumerate(split_to_fit(columns, naming, screen.width)):
        if number:
            screen.line()
        screen.print(rich_table(part, screen.width))
    if grid.caption:
        screen.paragraph(screen.literal(grid.caption, "dim"))


def with_groups_named_once(grid: Grid) -> Grid:
    """Blank each cell of the first column that repeats the one above it."""
    rows = [
        [Cell("") if row[0] == above[0] else row[0], *row[1:]] for above, row in pairwise(grid.rows)
    ]
    return replace(grid, rows=[grid.rows[0], *rows])


@dataclass(frozen=True)
class Column:
    heading: Text
    cells: list[Text]
    numeric: bool

    @cached_property
    def cell_width(self) -> int:
        return max(cell_len(line) for cell in self.cells for line in cell.plain.split("\n"))

    @cached_property
    def min_width(self) -> int:
        """The narrowest that the column can be without breaking a number or a short word."""
        heading = max(map(cell_len, self.heading.plain.split()), default=1)
        body = min(self.cell_width, MAX_NUMBER_WIDTH if self.numeric else MIN_TEXT_WIDTH)
        return max(body, min(heading, MIN_TEXT_WIDTH))


def columns_of(screen: Screen, grid: Grid, notes_beside: bool) -> list[Column]:
    columns = []
    for index, heading in enumerate(grid.columns):
        numeric = grid.is_numeric(index)
        cells = cell_texts(screen, grid.column(index), numeric, notes_beside)
        columns.append(Column(screen.literal(heading), cells, numeric))
    return columns


def cell_texts(screen: Screen, cells: list[Cell], numeric: bool, notes_beside: bool) -> list[Text]:
    """Join each cell's text to its note: on one line if asked and they are short, else on two."""
    texts = [screen.literal(cell.text, "bold" if cell.strong else "") for cell in cells]
    notes = [screen.literal(short_note(cell), "dim") for cell in cells]
    widest_note = max(note.cell_len for note in notes)
    widest_text = max(text.cell_len for text in texts)
    beside = notes_beside and widest_text + 1 + widest_note <= MAX_NUMBER_WIDTH
    for text, note in zip(texts, notes, strict=True):
        if beside and numeric and widest_note:
            note.align("right", widest_note)  # so that the numbers line up
        if note:
            text.append(" " if beside else "\n").append(note)
    return texts


def short_note(cell: Cell) -> str:
    """Put the cell's note in brackets, since dimming is lost in a pipe.

    A sentence that explains a word is left out. The HTML page has room for it.
    """
    note = cell.note
    if not note or (cell.sort is None and note.endswith(".")):
        return ""
    return note if note.startswith(("(", "[", "±")) else f"({note})"


def total_width(widths: Iterable[int]) -> int:
    return sum(width + GAP for width in widths) - GAP


def min_width(columns: list[Column]) -> int:
    return total_width(column.min_width for column in columns)


def split_to_fit(columns: list[Column], naming: int, width: int) -> Iterator[list[Column]]:
    """Split a table that is too wide into parts, each starting with the first `naming` columns."""
    keys = columns[:naming]
    if min_width(keys) + GAP + max(column.min_width for column in columns) > width:
        keys = columns[:1]
    part = columns[: len(keys) + 1]
    for column in columns[len(part) :]:
        if min_width([*part, column]) > width:
            yield part
            part = list(keys)
        part.append(column)
    yield part


def rich_table(columns: list[Column], width: int) -> Table:
    """Build a table whose numbers keep their width, while rich wraps its text to fit the rest."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="")
    # rich narrows the widest columns first. Numbers need a fixed width only if it would reach them.
    floor = max(column.min_width for column in columns) + 1  # rich counts padding unevenly.
    crowded = (
        total_width(min(max(c.cell_width, c.heading.cell_len), floor) for c in columns) > width
    )
    for column in columns:
        fixed = column.min_width if crowded and column.numeric else None
        justify: JustifyMethod = "right" if column.numeric else "left"
        table.add_column(column.heading, justify=justify, width=fixed, overflow="fold")
    for row in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*map(with_trailing_space_kept, row))
    return table


def with_trailing_space_kept(cell: Text) -> Padding:
    """Turn the room left for a missing note into padding, which rich's alignment does not strip."""
    kept = len(cell.plain.rstrip(" "))
    return Padding(cell[:kept], (0, len(cell) - kept, 0, 0))
