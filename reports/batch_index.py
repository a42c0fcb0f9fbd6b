"""The index page of a batch, which sums up each study and links to its report."""

from typing import NamedTuple

from reports.page import MAX_FINDINGS, Block, Link, Page, Section
from reports.wording import counted

FINDINGS_SHOWN = 3
NEXT_STEP = "Open a study's report, below, for its pictures and for what its words mean."
MORE_BELOW = "Those are only the first few studies. All of them are summed up below."


class Line(NamedTuple):
    """One study of a batch, as the index lists it."""

    name: str
    report: str  # The path of its report, relative to the index.
    page: Page | None  # None until the study is finished.
    failure: str = ""


def index_page(file_name: str, studies: list[Line]) -> Page:
    """Build the index, whose findings are the first finding of each of the first few studies."""
    pages = [(study.name, study.page) for study in studies if study.page]
    findings = [f"{name}: {page.findings[0]}" for name, page in pages if page.findings]
    # A study's first finding may mislead without its first warning.
    warnings = [f"{name}: {page.warnings[0]}" for name, page in pages if page.warnings]
    return Page(
        title=f"DOS: the studies in {file_name}",
        subtitle=counted(len(studies), "study", "studies"),
        findings=findings[:MAX_FINDINGS],
        sections=[Section(study.name, summary_blocks(study)) for study in studies],
        warnings=[*batch_warnings(studies), *warnings],
        next_step=NEXT_STEP if findings else "",
        notes=[MORE_BELOW] if findings[MAX_FINDINGS:] else [],
        is_folded=False,
    )


def batch_warnings(studies: list[Line]) -> list[str]:
    """Say how many studies are not finished, if any, and then why each failed one did."""
    failures = [study.failure for study in studies if study.failure]
    unfinished = sum(not study.page for study in studies)
    if not unfinished:
        return failures
    incomplete = (
        f"This batch is incomplete, with {counted(unfinished, 'study', 'studies')} to finish. "
        "Run it again to go on from where it stopped."
    )
    return [incomplete, *failures]


def summary_blocks(study: Line) -> list[Block]:
    """Sum up a study by its first screen, with its first findings only, and link to its report."""
    page = study.page
    if page is None:
        return ["This study failed." if study.failure else "Not finished yet."]
    # Their figures cite the cells of the study's own page, so here they are plain text.
    sentences = [page.subtitle, *page.warnings, *page.findings[:FINDINGS_SHOWN]]
    next_step = [f"Next: {page.next_step}"] if page.next_step else []
    return [*map(str, sentences), *next_step, Link("Open the report", study.report)]
