"""What a brief says, as plain data: a few candidates side by side, to be printed on one page."""

from dataclasses import dataclass

from reports.page import Chart, Grid

MAX_CANDIDATES, MAX_ROWS = 5, 34  # What a page has room for.


@dataclass(frozen=True)
class Candidate:
    """One set of rules that is put forward."""

    letter: str  # Stands for it in the grids and the chart.
    name: str
    rules: str  # How it differs from the baseline.
    verdict: str  # A few words, with their punctuation.
    reasons: str  # They follow on from the verdict.


@dataclass(frozen=True)
class BriefPage:
    """One printed page of a brief."""

    title: str
    subtitle: str
    answer: str
    candidates: list[Candidate]
    grids: list[Grid]  # They have the same number of columns, and MAX_ROWS rows between them.
    chart: Chart
    assumptions: list[str]
    warning: str = ""
