"""The outcome of analysing a study, which has the same parts for every kind of study."""

from dataclasses import dataclass, field

import pandas as pd

from reports.brief import BriefPage
from reports.page import Page
from simulator.results.tags import Json


@dataclass(frozen=True)
class Analysis:
    """A study's results in three forms: for programs, for spreadsheets and for readers."""

    summary: Json  # The study's own keys of result.json and --json.
    frames: dict[str, pd.DataFrame]  # Each is an attribute of the result, and a CSV file.
    page: Page
    rule_files: dict[str, str] = field(default_factory=dict)  # Their text, by name: 1.toml.
    brief: list[BriefPage] = field(default_factory=list)  # Only a comparison has one.
