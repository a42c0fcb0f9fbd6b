"""Tables as CSV files that a spreadsheet opens without running anything."""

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
    """Write a frame as CSV in UTF-8, without its index. What is unknown is an empty field."""
    escaped = frame.astype(object).map(
        lambda each: as_text(each) if isinstance(each, str) else each
    )
    headings = [as_text(str(name)) for name in frame.columns]
    text = escaped.to_csv(header=headings, index=False, lineterminator="\r\n")
    # Excel garbles accents unless there is a byte-order mark; some programs trip over one.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")
