"""The page that leads to each report of a batch."""

from typing import NamedTuple

from reports.page import Block, Link, Page, Section

FINDINGS_SHOWN = 3


class Line(NamedTuple):
    name: str
    report: str  # relative to the index
    page: Page | None  # until the study is finished, None
    failure: str = ""


def index_page(file_name: str, studies: list[Line]) -> Page:
    waiting = sum(not study.page for study in studies)
    warning = (
        f"This batch is incomplete, with {waiting} of {len(studies)} not finished. "
        "Running it again goes on from where it stopped."
    )
    return Page(
        title=f"Batch: {file_name}",
        subtitle=f"{len(studies)} {'study' if len(studies) == 1 else 'studies'}",
        findings=[f"{s.name}: {s.page.findings[0]}" for s in studies if s.page and s.page.findings],
        sections=[Section(study.name, summary_of(study)) for study in studies],
        warnings=[warning] * bool(waiting) + [study.failure for study in studies if study.failure],
    )


def summary_of(study: Line) -> list[Block]:
    page = study.page
    if page is None:
        return ["This study failed." if study.failure else "Not finished yet."]
    sentences = [page.subtitle, *page.warnings, *page.findings[:FINDINGS_SHOWN]]
    return [*sentences, Link("Open the report", study.report)]
