"""The outcome of analysing a study, and turning its rows of statistics into JSON and frames."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import cast

import pandas as pd

from reports.page import Page
from reports.stats.statistic import Estimate, Statistic
from simulator.results.tags import Json


@dataclass(frozen=True)
class Analysis:
    """A study's results in three forms: for programs, for spreadsheets and for readers."""

    summary: Json  # The study's own keys of result.json and --json.
    frames: dict[str, pd.DataFrame]  # Each is an attribute of the result, and a CSV file.
    page: Page
    rule_files: dict[str, str] = field(default_factory=dict)  # Their text, by name: 1.toml.
    brief: Page | None = None  # Only a comparison has one.


Row = Mapping[str, object]  # Usually a TypedDict, whose keys are those of the JSON.


def to_json(row: Row) -> Json:
    """Copy a row as JSON data. Each Statistic, however deep, becomes its value, low and high."""
    return {key: json_value(value) for key, value in row.items()}


def estimate_of(figure: Statistic | Estimate) -> Estimate:
    return figure if isinstance(figure, Estimate) else figure.estimate


def json_value(value: object) -> object:
    """Convert one value for `to_json`."""
    if isinstance(value, Statistic | Estimate):
        return asdict(estimate_of(value))
    if isinstance(value, Mapping):
        return to_json(value)
    if isinstance(value, list | tuple):
        return [json_value(item) for item in value]
    return value


def to_frame(rows: Sequence[Row], columns: Sequence[str], *statistics: str) -> pd.DataFrame:
    """Make a frame from the rows' `columns`, as they are, and three columns for each statistic.

    A lone statistic's columns are value, low and high. If there are several, each one's are NAME,
    NAME_low and NAME_high. What is unknown is NaN.
    """
    data = {column: [row[column] for row in rows] for column in columns}
    for key in statistics:
        estimates = [estimate_of(cast(Statistic | Estimate, row[key])) for row in rows]
        for part in ("value", "low", "high"):
            column = part if len(statistics) == 1 else f"{key}_{part}".removesuffix("_value")
            figures = (getattr(each, part) for each in estimates)
            data[column] = [math.nan if each is None else each for each in figures]
    return pd.DataFrame(data)


def with_caveats(frame: pd.DataFrame, rows: Sequence[Row]) -> pd.DataFrame:
    """End a frame with its rows' caveats."""
    return frame.assign(caveat=[str(row["caveat"] or "") for row in rows])
