"""Rows with estimates in them, as plain JSON and as tidy frames."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from reports.page import Estimate
from reports.stats.estimates import Statistic

Row = Mapping[str, Any]


def plain(value: Any) -> Any:
    """The same data as JSON holds it."""
    if isinstance(value, Statistic):
        value = value.estimate
    if isinstance(value, Estimate):
        return dict(vars(value))
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value


def frame(rows: Sequence[Row], columns: Sequence[str], *estimates: str) -> pd.DataFrame:
    """One estimate becomes value, low and high; each of several, NAME, NAME_low and NAME_high."""
    data: dict[str, Any] = {column: [row[column] for row in rows] for column in columns}
    for key in estimates:
        parts = [plain(row[key]) for row in rows]
        for part in ("value", "low", "high"):
            name = part if len(estimates) == 1 else f"{key}_{part}".removesuffix("_value")
            data[name] = [math.nan if found[part] is None else found[part] for found in parts]
    return pd.DataFrame(data)
