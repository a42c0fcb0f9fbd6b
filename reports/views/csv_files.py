"""Tables as CSV files that a spreadsheet opens without running anything."""

import csv
import io
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")


def as_text(value: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return f"'{value}" if FORMULA.match(value) and not NUMBER.fullmatch(value) else value


def csv_bytes(frame: "pd.DataFrame") -> bytes:
    """The frame without its index, in UTF-8. What is unknown is an empty field."""
    rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in [tuple(frame.columns), *rows]:
        writer.writerow(as_text(value) if isinstance(value, str) else value for value in row)
    text = buffer.getvalue()
    # Excel garbles accents unless there is a byte-order mark; some programs trip over one.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")
