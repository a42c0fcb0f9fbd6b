"""Tables as CSV files that a spreadsheet opens without running anything."""

import re
from typing import TYPE_CHECKING

from reports.page import Grid

if TYPE_CHECKING:
    import pandas as pd

FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")


def as_text(value: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return f"'{value}" if FORMULA.match(value) and not NUMBER.fullmatch(value) else value


def csv_bytes(frame: "pd.DataFrame") -> bytes:
    """Write a frame as CSV in UTF-8, without its index. What is unknown is an empty field."""
    escaped = frame.astype(object).map(
        lambda each: as_text(each) if isinstance(each, str) else each
    )
    headings = [as_text(str(name)) for name in frame.columns]
    text = escaped.to_csv(header=headings, index=False, lineterminator="\r\n")
    # Excel garbles accents unless there is a byte-order mark; some programs trip over one.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")


def csv_of_cells(grid: Grid) -> bytes:
    """Write a grid that has no frame, with its numbers unrounded and any ranges beside them."""
    import pandas as pd  # The command line loads this module, and must start fast.

    columns: list[pd.Series] = []
    for index, heading in enumerate(grid.columns):
        cells = grid.column(index)
        values = [cell.text if cell.sort is None else cell.sort for cell in cells]
        columns.append(pd.Series(values, name=heading, dtype=object))
        if any(cell.note for cell in cells):
            columns.append(pd.Series([cell.note for cell in cells], name=f"{heading} (note)"))
    return csv_bytes(pd.concat(columns, axis=1))
