"""A page as one self-contained HTML file, with its charts as PNG files beside it."""

import base64
import hashlib
import math
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import TYPE_CHECKING
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from reports.page import (
    Block,
    CardChart,
    Chart,
    Code,
    Grid,
    Link,
    Page,
    PositionBlock,
    ReplayBlock,
    Scorecard,
    for_terminal,
    pieces_of,
)
from reports.views.csv_files import csv_of_cells
from reports.views.palette import Palette
from reports.views.pictures import draw_charts
from reports.views.replay.viewer import packed_steps
from reports.views.text import printable
from simulator.version import VERSION

if TYPE_CHECKING:  # matplotlib takes a while to load.
    from reports.views.charts import Picture

PAPER_WIDTH, PAPER_HEIGHT = 525, 735  # In points, inside the margins of both A4 and Letter.
TYPE_SIZES = [quarters / 4 for quarters in range(40, 23, -1)]  # From 10 points down to 6.
PLAIN_SLUG = re.compile(r"[a-z0-9-]+")
# What the templates call each type of block.
BLOCK_TYPES = {
    str: "text",
    Grid: "grid",
    Scorecard: "scorecard",
    CardChart: "card_chart",
    Chart: "chart",
    ReplayBlock: "game",
    PositionBlock: "position",
    Code: "code",
    Link: "link",
}


def render(page: Page, cores: int = 1) -> dict[str, bytes]:
    """Render a report on at most this many cores, and return its files by relative path."""
    palette = Palette(page)
    pictures = draw_charts(charts_of(page), palette, cores)
    has_games = any(isinstance(block, ReplayBlock) for block in page.blocks)
    style = read_assets("report.css", "cards.css", *["replay.css"] * has_games)
    script = read_assets("report.js", *["replay.js"] * has_games)
    charts = {f"charts/{slug}.png": picture.png for slug, picture in pictures.items()}
    return {"report.html": page_document(page, pictures, style, script), **charts}


def render_brief(page: Page) -> bytes:
    """Render a page that is sent on its own, and so has no script and no links."""
    size = next(
        (size for size in TYPE_SIZES if height_of(page, size) < PAPER_HEIGHT), TYPE_SIZES[-1]
    )
    style = read_assets("report.css", "brief.css")
    return page_document(page, {}, f"{style}@media print {{ html {{ font-size: {size}pt; }} }}", "")


def height_of(brief: Page, type_size: float) -> float:
    """Estimate a brief's printed height in points, generously, as no script can measure it."""

    def lines(text: str, share_of_width: float = 1) -> int:
        return math.ceil(len(text) * type_size / 2 / (share_of_width * PAPER_WIDTH))

    total = 10.0  # The title, the headings and the gaps.
    total += sum(map(lines, [*brief.warnings, *brief.findings]))
    for block in brief.blocks:
        if isinstance(block, Scorecard):
            total += sum(max(1.15 * len(own.rows), 3) for own in block.topics)
        elif isinstance(block, Grid):
            share = 0.9 / (len(block.columns) - 1)
            total += sum(max(lines(cell.text, share) for cell in row) + 0.3 for row in block.rows)
        elif isinstance(block, str):
            total += lines(block)
    return 1.35 * type_size * total


def page_document(page: Page, pictures: Mapping[str, "Picture"], style: str, script: str) -> bytes:
    return document(
        "report.html",
        style,
        script,
        page=page,
        palette=Palette(page),
        pictures=pictures,
        anchors_cited=page.anchors_cited,
        stands_alone=not script,
        icon=read_assets("icon.svg").encode(),
    )


def document(template: str, style: str, script: str = "", **context: object) -> bytes:
    """Render a file in which a browser may use only this style, this script and embedded images."""
    context |= {"style": Markup(style), "script": Markup(script), "version": VERSION}
    context["policy"] = (
        f"default-src 'none'; img-src data:; style-src '{csp_hash(style)}'; "
        f"script-src '{csp_hash(script)}'; base-uri 'none'; form-action 'none'"
    )
    return templates().get_template(template).render(context).encode()


def fragment(page: Page) -> str:
    """Render the first screen and the main grids for a notebook, which styles them itself."""
    template = templates().get_template("fragment.html")
    return template.render(page=page, palette=Palette(page), stands_alone=True)


def charts_of(page: Page) -> list[Chart]:
    """List the page's charts, whose slugs must be fit to name their files."""
    charts = [block for block in page.blocks if isinstance(block, Chart)]
    slugs = [chart.slug for chart in charts]
    for slug in slugs:
        if slugs.count(slug) > 1 or not PLAIN_SLUG.fullmatch(slug):
            raise ValueError(f"The chart slug {slug!r} is repeated or not a plain name.")
    return charts


def csv_address(block: Grid | Scorecard) -> str:
    """Link to the frame that has a grid's figures, or else to its own cells as a CSV file."""
    if isinstance(block, Scorecard) or block.csv:
        return f"tables/{block.csv}.csv"
    return "data:text/csv;base64," + in_base64(csv_of_cells(block))


def csp_hash(source: str) -> str:
    """Hash an inline style or script, in the form that a Content Security Policy names it by."""
    return "sha256-" + in_base64(hashlib.sha256(source.encode()).digest())


def in_base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def read_assets(*names: str) -> str:
    folder = files("reports.views") / "assets"
    return "".join((folder / name).read_text(encoding="utf-8") for name in names)


def block_type(block: Block) -> str:
    return next(name for cls, name in BLOCK_TYPES.items() if isinstance(block, cls))


def group_by_type(blocks: list[Block]) -> list[tuple[str, list[Block]]]:
    """Group neighbouring blocks of one type, so that charts share a grid and links a list."""
    return [(name, list(run)) for name, run in groupby(blocks, block_type)]


def relative_address(path: str) -> str:
    """Turn a path into a relative URL.

    Quoting the colon and dropping leading slashes leave no way to name another site.
    """
    return quote(path.replace("\\", "/").lstrip("/"), errors="surrogateescape")


def without_controls(value: object) -> object:
    """Make each plain string that a template writes printable. Markup is ours, and is kept."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("reports.views", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=without_controls,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters = (in_base64, packed_steps, relative_address, csv_address)
    for function in (*filters, group_by_type, for_terminal, pieces_of):
        environment.filters[function.__name__] = function
    return environment
