"""The index page of a batch, which sums up each study and links to its report."""

from typing import NamedTuple

from reports.page import Block, Link, Page, Section

FINDINGS_SHOWN = 3


class Line(NamedTuple):
    """One study of a batch, as the index lists it."""

    name: str
    report: str  # The path of its report, relative to the index.
    page: Page | None  # None until the study is finished.
    failure: str = ""


def index_page(file_name: str, studies: list[Line]) -> Page:
    """Build the index, whose findings are the first finding of each finished study."""
    return Page(
        title=f"Batch: {file_name}",
        subtitle=f"{len(studies)} {'study' if len(studies) == 1 else 'studies'}",
        findings=[
            f"{study.name}: {study.page.findings[0]}"
            for study in studies
            if study.page and study.page.findings
        ],
        sections=[Section(study.name, summary_blocks(study)) for study in studies],
        warnings=[*batch_warnings(studies), *study_warnings(studies)],
        is_folded=False,
    )


def batch_warnings(studies: list[Line]) -> list[str]:
    """Say how many studies are not finished, if any, and then why each failed one did."""
    failures = [study.failure for study in studies if study.failure]
    unfinished = sum(not study.page for study in studies)
    if not unfinished:
        return failures
    incomplete = (
        f"This batch is incomplete, with {unfinished} of {len(studies)} not finished. "
        "Running it again goes on from where it stopped."
    )
    return [incomplete, *failures]


def study_warnings(studies: list[Line]) -> list[str]:
    """Give the first warning of each study, since its first finding may mislead without it."""
    return [
        f"{study.name}: {study.page.warnings[0]}"
        for study in studies
        if study.page and study.page.warnings
    ]


def summary_blocks(study: Line) -> list[Block]:
    """Sum up one study by its subtitle, warnings and first findings, and link to its report."""
    page = study.page
    if page is None:
        return ["This study failed." if study.failure else "Not finished yet."]
    # Their figures cite the cells of the study's own page, so here they are plain text.
    sentences = [page.subtitle, *page.warnings, *page.findings[:FINDINGS_SHOWN]]
    return [*map(str, sentences), Link("Open the report", study.report)]
