"""A brief as one self-contained HTML file, in which each page fits a sheet of A4 or Letter."""

import math
from collections.abc import Sequence

from markupsafe import Markup

from reports.brief import BriefPage
from reports.page import Cell, Page
from reports.views.html import read_asset, security_policy, templates
from reports.views.palette import Palette
from simulator.version import VERSION

WIDTH, HEIGHT = 524, 725  # Of a page in points, as in brief.css.
TYPE_SIZES = [quarters / 4 for quarters in range(36, 19, -1)]  # From 9 points down to 5.
# Shares of the width.
NAME_COLUMN, VERDICT_COLUMN, LABEL_COLUMN, WANTED_COLUMN, NOTES_COLUMN = 0.33, 0.6, 0.25, 0.2, 0.52
LINE, PADDING, HEADINGS, CHART = 1.25, 0.36, 15, 18  # In ems.


def render_brief(pages: Sequence[BriefPage]) -> bytes:
    from reports.views.charts import draw  # matplotlib takes a while to load

    style = read_asset("brief.css") + f"article {{ font-size: {min(map(type_size, pages))}pt; }}"
    palette = Palette(Page("", "", [], []))
    document = templates().get_template("brief.html").render(
        pages=pages,
        pictures=[draw(page.chart, palette) for page in pages],
        style=Markup(style),
        policy=security_policy(style, ""),
        icon=read_asset("icon.svg").encode(),
        version=VERSION,
    )  # fmt: skip
    return document.encode()


def type_size(page: BriefPage) -> float:
    """Choose the largest type in which a page should fit. No script runs, so it is estimated."""
    return next((size for size in TYPE_SIZES if height(page, size) <= HEIGHT), TYPE_SIZES[-1])


def height(page: BriefPage, type_size: float) -> float:
    """Estimate a page's height in points, a little generously."""

    def ems(text: str, share: float = 1) -> float:
        return LINE * math.ceil(width_in_ems(text) * type_size / (share * WIDTH))

    def row_ems(label: Cell, wanted: Cell) -> float:
        room = LABEL_COLUMN if wanted.text else LABEL_COLUMN + WANTED_COLUMN
        return max(ems(f"{label.text} {label.note}", room), ems(wanted.text, WANTED_COLUMN))

    candidates = sum(
        2 * PADDING
        + max(
            ems(f"{each.name} {each.rules}", NAME_COLUMN),
            ems(f"{each.verdict} {each.reasons}", VERDICT_COLUMN),
        )
        for each in page.candidates
    )
    rows = sum(PADDING + row_ems(*row[:2]) for grid in page.grids for row in grid.rows)
    keys = (grid.caption for grid in page.grids)
    text = sum(map(ems, [page.subtitle, page.warning, page.answer, *keys]))
    closing = max(CHART, sum(ems(each, NOTES_COLUMN) for each in page.assumptions))
    return type_size * (HEADINGS + text + candidates + rows + closing)


def width_in_ems(text: str) -> float:
    """Guess the width of some text. Capitals and most letters beyond Latin are wide."""
    return sum(1.0 if each.isupper() or not each.isascii() else 0.5 for each in text)
