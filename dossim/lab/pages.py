"""The lab's templates, styles and scripts. They share the reports' scorecards and cards."""

from functools import cache
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader

from reports.page import Page
from reports.views import html
from reports.views.palette import Palette

MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
SCRIPTS = ("lab.js", "dom.js", "play.js")


@cache
def templates() -> Environment:
    shared = html.templates()
    assert shared.loader
    return shared.overlay(
        loader=ChoiceLoader([PackageLoader("dossim.lab", "assets"), shared.loader])
    )


def render(name: str, **context: object) -> str:
    """Render a screen or a part of one. A report's blocks are shown without their links."""
    no_links = {
        "stands_alone": True,
        "anchors_cited": set(),
        "palette": Palette(Page("", "", [], [])),
    }
    return templates().get_template(name).render(no_links | context)


@cache
def assets() -> dict[str, str]:
    folder = files("dossim.lab") / "assets"
    own = {name: (folder / name).read_text(encoding="utf-8") for name in ("lab.css", *SCRIPTS)}
    style = html.read_assets("report.css", "cards.css") + own["lab.css"]
    return own | {"lab.css": style, "icon.svg": html.read_assets("icon.svg")}
