"""The reports of studies that were really played."""

import csv
from html import escape

import pytest

import dossim
from tests.commands import invoke
from tests.reports.views.figures import record_figures, visible_texts
from tests.reports.views.samples import AWKWARD

pytestmark = pytest.mark.slow


def test_awkward_names_stay_text_everywhere(tmp_path, monkeypatch):
    figures = record_figures(monkeypatch)
    players = [f"greedy:label={name}" for name in AWKWARD]
    printed = invoke("run", *players, "--games", 40, "--seed", 1, "--out", tmp_path)

    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert AWKWARD[0] not in page
    for name in AWKWARD:
        assert f"{escape(name)}</th>" in page
        assert any(line.startswith(f"{name} ") for line in printed.splitlines())
        for slug in ("win-rates", "habits"):  # as a row's label, and in a legend
            texts = {text.get_text(): text for text in visible_texts(figures[slug])}
            assert not texts[name].get_parse_math()
    assert (tmp_path / "charts" / "habits.png").read_bytes().startswith(b"\x89PNG")
    for table in ("win_rates", "habits", "distributions"):
        with (tmp_path / "tables" / f"{table}.csv").open(encoding="utf-8-sig", newline="") as file:
            names = {row["name"] for row in csv.DictReader(file)} - {""}
        assert names == {"<b>$a_$ Nguyễn</b>", "_mine", "[red]", "'=1+1"}


@pytest.mark.parametrize(
    ("study", "given"), [(dossim.run, []), (dossim.compare, ["no-colour-bonus"])]
)
def test_a_default_report_is_under_three_megabytes(study, given, tmp_path):
    """More games add no chart, table or replay, so a few will do."""
    page = study(*given, games=120, seed=1).report(tmp_path).read_bytes()
    assert b"data:image/png" in page and b"data-steps" in page
    assert len(page) < 3_000_000
