"""A page in the terminal: its findings and main tables."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import IO

from rich import box
from rich.cells import cell_len
from rich.table import Table as RichTable
from rich.text import Text

from reports.page import Cell, Grid, Page
from reports.views.console import Screen

GAP = 3  # between columns
WRAP_WORDS_AT = 18  # text wraps, but is not squeezed narrower than this
WRAP_NUMBERS_AT = 36  # far longer than any number or interval


def show(page: Page, file: IO[str] | None = None) -> None:
    screen = Screen(file)
    screen.paragraph(screen.literal(page.title, "bold"))
    if page.subtitle:
        screen.paragraph(screen.literal(page.subtitle, "dim"))
    for lines, lead, style in [(page.warnings, "! ", "bold red"), (page.findings, "• ", "")]:
        if lines:
            screen.line()
        for line in lines:
            screen.paragraph(screen.literal(line, style), lead)
    for table in page.main_tables:
        show_table(screen, table)


def show_table(screen: Screen, table: Grid) -> None:
    screen.line()
    if table.title:
        screen.paragraph(screen.literal(table.title, "bold"))
    if not table.rows:
        screen.paragraph(screen.literal("Nothing to show.", "dim"))
        return
    if table.is_grouped:
        table = with_groups_named_once(table)
    columns = columns_of(screen, table, beside=True)
    if least_width(columns) > screen.width:
        columns = columns_of(screen, table, beside=False)
    for number, part in enumerate(parts_that_fit(columns, screen.width)):
        if number:
            screen.line()
        screen.print(laid_out(part, screen.width))
    if table.caption:
        screen.paragraph(screen.literal(table.caption, "dim"))


def with_groups_named_once(table: Grid) -> Grid:
    rows = [
        [Cell("") if row[0] == above[0] else row[0], *row[1:]]
        for above, row in pairwise(table.rows)
    ]
    return replace(table, rows=[table.rows[0], *rows])


@dataclass(frozen=True)
class Column:
    heading: Text
    cells: list[Text]
    numeric: bool

    @cached_property
    def natural(self) -> int:
        """The width at which no cell wraps."""
        return max(cell_len(line) for cell in self.cells for line in cell.plain.split("\n"))

    @cached_property
    def least(self) -> int:
        heading = max(map(cell_len, self.heading.plain.split()), default=1)
        body = min(self.natural, WRAP_NUMBERS_AT if self.numeric else WRAP_WORDS_AT)
        return max(body, min(heading, WRAP_WORDS_AT))


def columns_of(screen: Screen, table: Grid, beside: bool) -> list[Column]:
    return [
        column_of(screen, heading, table.column(index), table.is_numeric(index), beside)
        for index, heading in enumerate(table.columns)
    ]


def column_of(
    screen: Screen, heading: str, cells: list[Cell], numeric: bool, beside: bool
) -> Column:
    """Each note goes beside its cell's text, or else under it."""
    texts = [screen.literal(cell.text, "bold" if cell.strong else "") for cell in cells]
    notes = [screen.literal(short_note(cell), "dim") for cell in cells]
    widest_note = max(note.cell_len for note in notes)
    widest_text = max(text.cell_len for text in texts)
    beside = beside and widest_text + 1 + widest_note <= WRAP_NUMBERS_AT
    for text, note in zip(texts, notes, strict=True):
        if beside and numeric and widest_note:
            note.align("right", widest_note)  # so that the numbers line up
            text.append(" ").append(note)
        elif note:
            text.append(" " if beside else "\n").append(note)
    return Column(screen.literal(heading), texts, numeric)


def short_note(cell: Cell) -> str:
    """In brackets, as a pipe loses dimming. A sentence that explains a word is left to the page."""
    note = cell.note
    if not note or (cell.sort is None and note.endswith(".")):
        return ""
    return note if note.startswith(("(", "[", "±")) else f"({note})"


def least_width(columns: list[Column]) -> int:
    return sum(column.least + GAP for column in columns) - GAP


def parts_that_fit(columns: list[Column], width: int) -> Iterator[list[Column]]:
    """Continue a wide table underneath, repeating what names its rows, so no number is cut."""
    names = naming_columns(columns)
    if least_width(names) + GAP + max(column.least for column in columns) > width:
        names = columns[:1]
    part = columns[: len(names) + 1]
    for column in columns[len(part) :]:
        if least_width([*part, column]) > width:
            yield part
            part = list(names)
        part.append(column)
    yield part


def naming_columns(columns: list[Column]) -> list[Column]:
    """As many of the first columns as it takes to tell the rows apart."""
    for count in range(1, len(columns)):
        rows = list(zip(*([cell.plain for cell in c.cells] for c in columns[:count]), strict=True))
        if len(set(rows)) == len(rows):
            return columns[:count]
    return columns[:1]


def shared_widths(columns: list[Column], width: int) -> list[int]:
    """Share out the spare room evenly, first to unwrap cells and then to unwrap headings."""
    widths = [column.least for column in columns]
    spare = width - least_width(columns)
    for wanted in ([c.natural for c in columns], [c.heading.cell_len for c in columns]):
        while spare > 0 and (short := [i for i, want in enumerate(wanted) if widths[i] < want]):
            widths[min(short, key=widths.__getitem__)] += 1
            spare -= 1
    return widths


def laid_out(columns: list[Column], width: int) -> RichTable:
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="")
    widths = shared_widths(columns, width)
    for column, room in zip(columns, widths, strict=True):
        heading = column.heading.copy()
        heading.justify = "right" if column.numeric else "left"
        grid.add_column(heading, width=room, overflow="fold")
    aligned = [
        [right_aligned(cell, room) if column.numeric else cell for cell in column.cells]
        for column, room in zip(columns, widths, strict=True)
    ]
    for row in zip(*aligned, strict=True):
        grid.add_row(*row)
    return grid


def right_aligned(cell: Text, width: int) -> Text:
    """Unlike rich's own alignment, this keeps the room left for a missing note."""
    lines = cell.split("\n")
    for line in lines:
        line.pad_left(max(0, width - line.cell_len))
    return Text("\n").join(lines)
