"""Over many real studies, every view gives the same verdicts and caveats, for every variant."""

import html
import io
import re
from pathlib import Path

import pandas as pd
import pytest

import dossim
from reports.measurement.metrics import METRICS
from reports.page import Chart, Grid
from reports.views import terminal
from reports.wording import metric_heading
from reports.words.figures import MARKS

pytestmark = pytest.mark.slow

RULES = Path(__file__).parents[2] / "examples" / "rules"
FIVE = [
    RULES / f"{name}.toml" for name in ("cut-throat", "partners", "party", "kids-table", "wide-row")
]
SEVEN = [f"target_score={points}" for points in (110, 100, 90, 80, 70, 50, 10)]
QUICK = {"skilled": "tuned", "games": 240, "seed": 1, "set": "target_score=60"}
COMPARISONS = {
    "one rule": (["colour_bonus=off"], {"table_sizes": [2, 4]}),
    "five candidates": (FIVE, {"table_sizes": 4, "play": "casual", "want": "minutes=..6"}),
    "seven variants": (SEVEN, {"table_sizes": 2, "play": "greedy", "want": "minutes=..4"}),
    "stalls": (["turn_limit=14", "single_round=true"], {"play": "casual", "table_sizes": [2, 4]}),
    "unused": (["must_match=true", "hand_size=7"], {"table_sizes": 3}),
    "unequal players": (["hand_size=3"], {"play": ["child:head_start=20", "tuned"]}),
    "failed learning": (["hand_size=5"], {"table_sizes": 2, "skilled": "learner:training=100"}),
    "one game": (["row_size=3"], {"table_sizes": 2, "games": 1, "want": "comebacks=..9%"}),
}
SEARCHES = {
    "a sweep that stalls": ("sweep", ["turn_limit=10,1000"], ["minutes=..7", "comebacks=5%.."]),
    "a sweep of rounds": ("sweep", ["single_round=true,false"], ["comebacks=..50%"]),
    "a design": ("design", ["hand_size=5..8", "rounds=0..2"], ["minutes=..4", "comebacks=..50%"]),
    "a design that fails": ("design", ["turn_limit=10,1000"], ["minutes=..1"]),
}
HEADINGS = {metric_heading(metric): name for name, metric in METRICS.items()}
HEADINGS |= {"Length": "minutes", "Skill": "skill", "Fairness": "starter_wins_game"}
SIGNS = "".join({mark.sign for mark in MARKS.values()})
MISCOUNTS = re.compile(
    r"(?<![\d.,=])\b1 (?:\w+ )?(?:games|players|rounds|cards|points|turns|others|cases|minutes)\b"
    r"|\b(?:all|both) 1\b|(?<![\d.,=])\b0 of\b|none of \d|not enough for none|\b1 of (?:the )?1\b"
    r"|(?<![\d.,=-])\b(?:[2-9]|\d\d) (?:game|player|other|case|point|minute)\b(?! )"
)


def plain(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())


def scorecard_in_page(source, number=0):
    """The signs of each row, by its metric and then in order."""
    card = re.findall(r'<figure class="scorecard">.*?</table>', source, re.DOTALL)[number]
    signs = {}
    for body in re.findall("<tbody>.*?</tbody>", card, re.DOTALL):
        heading, *rows = re.findall(
            "<tr.*?</tr>", re.sub("<small>.*?</small>", "", body), re.DOTALL
        )
        cells = (re.findall("<td.*?</td>", row) for row in rows)
        signs[plain(heading)] = [
            [re.sub(f"[^{SIGNS}]", "", plain(c)) for c in row] for row in cells
        ]
    return signs


def signs_in_terminal(result, monkeypatch):
    """All the signs of the scorecard, in order."""
    monkeypatch.setenv("COLUMNS", "300")
    printed = io.StringIO()
    terminal.show(result._analysis.page, printed)
    card = re.search(r"\n  players .*?\n\n", printed.getvalue(), re.DOTALL)[0]
    rows = (line for line in card.splitlines() if line.startswith("  "))
    return "".join(re.findall(f"(?<![a-z])[{SIGNS}]", "".join(rows))), printed.getvalue()


@pytest.fixture(scope="module", params=COMPARISONS)
def compared(request, tmp_path_factory):
    variants, options = COMPARISONS[request.param]
    folder = tmp_path_factory.mktemp("compared")
    with pytest.MonkeyPatch.context() as patch:  # Charts are slow to draw, and are checked as data.
        patch.setattr("reports.views.html.draw_charts", lambda *_: NoPictures())
        result = dossim.compare(variants, **QUICK | options, out=folder)
    return result, folder


class NoPictures(dict):
    def __missing__(self, slug):
        return {"wide": False, "untitled_size": (1, 1), "untitled_png": b""}


def outcome(row):
    return row["caveat"] or (row["verdict"] if row["difference"]["value"] is not None else "")


def test_the_report_the_brief_and_the_terminal_mark_what_the_json_says(compared, monkeypatch):
    result, folder = compared
    document = result.to_dict()
    report, brief = ((folder / name).read_text("utf-8") for name in ("report.html", "brief.html"))
    first, everything = scorecard_in_page(report), scorecard_in_page(report, 1)
    assert scorecard_in_page(brief) == first
    signs, printed = signs_in_terminal(result, monkeypatch)
    assert signs == "".join(cell for rows in first.values() for row in rows for cell in row)
    names = [each["name"] for each in document["variants"]]
    checked = 0
    for heading, rows in [*first.items(), *everything.items()]:
        is_lead = first.get(heading) is rows
        for name, row in zip(names, rows[1:], strict=False):
            changes, targets = (
                [
                    each
                    for each in document[key]
                    if (each["variant"], each["metric"]) == (name, HEADINGS.get(heading))
                ]
                for key in ("changes", "targets")
            )
            for place, change in enumerate(changes):
                target = targets[place] if targets and is_lead else None
                said = target["meets"] if target and not target["caveat"] else outcome(change)
                assert row[place] == (MARKS[said].sign if said in MARKS else "")
                checked += 1
    assert checked >= 10 * len(names)
    for warning in document["warnings"]:
        assert all(
            warning in view for view in (plain(report), plain(brief), " ".join(printed.split()))
        )
    if len(names) > 1:
        assert all(
            name in view for name in names for view in (plain(report), plain(brief), printed)
        )


def test_the_csv_files_say_what_the_json_does(compared):
    result, folder = compared
    for name, words in {
        "changes": "verdict",
        "win_rates": "verdict",
        "targets": "meets",
        "habits": "verdict",
    }.items():
        rows = pd.read_csv(folder / "tables" / f"{name}.csv", keep_default_na=False)
        said = [(row["variant"], row[words], row["caveat"] or "") for row in result.to_dict()[name]]
        assert list(rows[["variant", words, "caveat"]].itertuples(index=False, name=None)) == said


def test_a_chart_has_every_variant_or_says_why_not(compared):
    result, _ = compared
    for chart in (block for block in result._analysis.page.blocks if isinstance(block, Chart)):
        drawn = [each.name for each in chart.series] if hasattr(chart, "series") else chart.shares
        for variant in result.to_dict()["variants"]:
            assert variant["name"] in drawn or variant["name"] in chart.caption


def test_a_game_that_breaks_down_gets_no_verdict_in_any_view_and_is_called_by_its_name():
    result = dossim.compare(FIVE[:2], **QUICK | {"set": None, "play": "casual", "table_sizes": 4})
    changes = result.changes.query("variant == 'Cut-throat'").set_index("metric")
    assert set(changes["caveat"][["minutes", "skill", "starter_wins_game"]]) == {"game breaks down"}
    assert result._analysis.brief.lead[0].rows[0][2].text.startswith("The game breaks down: ")
    assert "“Cut-throat”" in result.findings[0] and "bonus_draw" not in " ".join(result.findings)


def test_counts_of_none_one_and_all_read_properly(compared):
    _, folder = compared
    for name in ("report.html", "brief.html"):
        text = plain(
            (folder / name)
            .read_text("utf-8")
            .partition("<body>")[2]
            .partition("<footer>")[0]
            .replace("</", " | </")
            .replace("<small", " | <small")
            .replace(" | </a>", "")
        )
        assert not MISCOUNTS.search(text), MISCOUNTS.search(text)


@pytest.mark.parametrize("name", SEARCHES)
def test_a_sweep_or_a_design_gives_the_same_statuses_and_caveats_everywhere(name):
    kind, settings, want = SEARCHES[name]
    result = getattr(dossim, kind)(settings, want=want, **QUICK)
    document, page = result.to_dict(), result._analysis.page
    rows = document.get("cells") or [*document["best"], *document["nearest"], document["baseline"]]
    frame = result.cells if kind == "sweep" else result.candidates
    assert frame["caveat"].tolist() == [row["caveats"].get(m, "") for row in rows for m in METRICS]
    assert frame["meets"].tolist() == [row["meets"] for row in rows for _ in METRICS]
    grid = next(block for block in page.blocks if getattr(block, "ends_in_verdict", False))
    assert grid.in_terminal and [row[-1].text for row in grid.rows] == [
        row["meets"] for row in rows
    ]
    grids = (block for block in page.blocks if isinstance(block, Grid))
    cells = {cell.text for each in grids for row in each.rows for cell in row}
    assert {each["caveat"] for row in rows for each in row["targets"]} - {None} <= cells
    assert not MISCOUNTS.search(" | ".join([*result.findings, *page.notes]))
