"""The outcome of analysing a study, which has the same three parts for every kind of study."""

from dataclasses import dataclass

import pandas as pd

from reports.page import Page
from simulator.results.tags import Json


@dataclass(frozen=True)
class Analysis:
    """A study's results in three forms: for programs, for spreadsheets and for readers."""

    summary: Json  # The study's own keys of result.json and --json.
    frames: dict[str, pd.DataFrame]  # Each is an attribute of the result, and a CSV file.
    page: Page
