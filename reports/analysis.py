"""What the analysis of any kind of study gives."""

from dataclasses import dataclass

import pandas as pd

from reports.page import Page
from simulator.results.tags import Json


@dataclass(frozen=True)
class Analysis:
    summary: Json  # the study's own keys of result.json and --json
    frames: dict[str, pd.DataFrame]  # tidy; each is an attribute of the result and a CSV file
    page: Page
