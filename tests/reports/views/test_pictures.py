"""Charts come out the same in whichever process they are drawn."""

from pathlib import Path

import pytest

import dossim
from reports.views import charts, html, pictures
from reports.views.palette import Palette
from tests.reports.views import samples

PAGE = samples.full_page(samples.TEN[:2])
CHARTS, PALETTE = html.charts_of(PAGE)[:3], Palette(PAGE)


def test_another_process_draws_its_share_alike_and_the_order_is_kept(monkeypatch):
    drawn_here, slugs = pictures.draw_here(CHARTS, PALETTE), []
    monkeypatch.setattr(pictures, "FEWEST_FOR_A_PROCESS", 1)
    monkeypatch.setattr(charts, "draw", lambda c, p: slugs.append(c.slug) or drawn_here[c.slug])
    assert [*pictures.draw_charts(CHARTS, PALETTE, cores=2).items()] == [*drawn_here.items()]
    assert slugs == [chart.slug for chart in CHARTS[::2]]


@pytest.mark.parametrize(("workers", "cores"), [(None, 4), (1, 1), ("3", 3), (9, 4)])
def test_drawing_keeps_to_the_workers_asked_for(workers, cores, in_empty_folder, monkeypatch):
    used = []
    for module in ("outputs", "drawing"):
        monkeypatch.setattr(f"dossim.execution.{module}.usable_cores", lambda: 4)
    monkeypatch.setattr(html, "render", lambda _, n=None: used.append(n) or {"report.html": b""})
    Path("night.toml").write_text('[[study]]\nkind = "run"\nname = "one"\ngames = 2')
    dossim.run(games=2, out="played", workers=workers)
    dossim.run(games=2, out="undrawn", report=False)
    dossim.resume("undrawn", workers=workers)
    dossim.batch("night.toml", report=False)
    dossim.batch("night.toml", workers=workers)
    assert list(filter(None, used)) == [cores] * 3
