"""The page that leads to each report of a batch."""

from reports.page import Block, Link, Page, Section

FINDINGS_SHOWN = 3


def index_page(file_name: str, studies: list[tuple[str, str, Page | None]]) -> Page:
    """Each study is its name, the path to its report, and its page, or None until it is played."""
    done = [(name, page) for name, _, page in studies if page]
    waiting = len(studies) - len(done)
    warning = (
        f"This batch is incomplete: {waiting} of its {len(studies)} studies are still to play."
    )
    return Page(
        title=f"Batch: {file_name}",
        subtitle=f"{len(studies)} {'study' if len(studies) == 1 else 'studies'}",
        findings=[f"{name}: {page.findings[0]}" for name, page in done if page.findings],
        sections=[Section(name, summary_of(path, page)) for name, path, page in studies],
        warnings=[warning] if waiting else [],
    )


def summary_of(path: str, page: Page | None) -> list[Block]:
    if page is None:
        return ["Not played yet."]
    sentences = [page.subtitle, *page.warnings, *page.findings[:FINDINGS_SHOWN]]
    return [*sentences, Link(f"Open the report: {page.title}", path)]
