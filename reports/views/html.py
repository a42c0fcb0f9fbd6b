"""A page as one self-contained HTML file, with its charts as PNG files beside it."""

import base64
import hashlib
import re
from functools import cache
from importlib.resources import files
from itertools import groupby
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from reports.page import Block, Chart, Code, Finding, Grid, Link, Page, ReplayBlock
from reports.views.palette import Palette
from reports.views.pictures import draw_charts
from reports.views.replay.viewer import packed_steps
from reports.views.text import printable
from simulator.version import VERSION

PLAIN_SLUG = re.compile(r"[a-z0-9-]+")
# What the templates call each type of block.
BLOCK_TYPES = {
    str: "text",
    Grid: "table",
    Chart: "chart",
    ReplayBlock: "game",
    Code: "code",
    Link: "link",
}


def render(page: Page, cores: int = 1) -> dict[str, bytes]:
    """Render a report on at most this many cores, and return its files by relative path."""
    palette = Palette(page)
    pictures = draw_charts(charts_of(page), palette, cores)
    has_games = any(isinstance(block, ReplayBlock) for block in page.blocks)
    style = read_asset("report.css") + (read_asset("replay.css") if has_games else "")
    script = read_asset("tables.js") + (read_asset("replay.js") if has_games else "")
    document = templates().get_template("report.html").render(
        page=page,
        palette=palette,
        pictures=pictures,
        table_numbers=table_numbers(page),
        style=Markup(style),
        script=Markup(script),
        policy=security_policy(style, script),
        icon=read_asset("icon.svg").encode(),
        version=VERSION,
    )  # fmt: skip
    charts = {f"charts/{slug}.png": picture.png for slug, picture in pictures.items()}
    return {"report.html": document.encode(), **charts}


def fragment(page: Page) -> str:
    """Render the warnings, findings and main tables for a notebook, which styles them itself."""
    return templates().get_template("fragment.html").render(page=page)


def table_numbers(page: Page) -> dict[str, int]:
    """Number the grids that findings and warnings cite, by slug, in the order of the page."""
    slugs = [block.slug for block in page.blocks if isinstance(block, Grid) and block.slug]
    check_slugs("grid", slugs)
    cited = {slug for sentence in [*page.warnings, *page.findings] for slug in cited_by(sentence)}
    if missing := sorted(cited.difference(slugs)):
        raise ValueError(f"A finding cites the grid slug {missing[0]!r}, which the page lacks.")
    return {slug: number for number, slug in enumerate(filter(cited.__contains__, slugs), 1)}


def cited_by(sentence: str) -> tuple[str, ...]:
    return sentence.grids if isinstance(sentence, Finding) else ()


def charts_of(page: Page) -> list[Chart]:
    """List the page's charts, whose slugs must be fit to name their files."""
    charts = [block for block in page.blocks if isinstance(block, Chart)]
    check_slugs("chart", [chart.slug for chart in charts])
    return charts


def check_slugs(what: str, slugs: list[str]) -> None:
    for slug in slugs:
        if slugs.count(slug) > 1 or not PLAIN_SLUG.fullmatch(slug):
            raise ValueError(f"The {what} slug {slug!r} is repeated or not a plain name.")


def security_policy(style: str, script: str) -> str:
    """Write a policy that lets the browser use only this style, this script and embedded images."""
    return (
        f"default-src 'none'; img-src data:; style-src '{csp_hash(style)}'; "
        f"script-src '{csp_hash(script)}'; base-uri 'none'; form-action 'none'"
    )


def csp_hash(source: str) -> str:
    """Hash an inline style or script, in the form that a Content Security Policy names it by."""
    return "sha256-" + in_base64(hashlib.sha256(source.encode()).digest())


def in_base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def read_asset(name: str) -> str:
    return (files("reports.views") / "assets" / name).read_text(encoding="utf-8")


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
    for function in (in_base64, packed_steps, relative_address, group_by_type, cited_by):
        environment.filters[function.__name__] = function
    environment.tests["game"] = lambda block: isinstance(block, ReplayBlock)
    return environment
