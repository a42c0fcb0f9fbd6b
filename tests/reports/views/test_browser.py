"""Reports in a real browser, opened from files."""

import io
import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import dossim
from reports.page import Cell, Grid, ReplayBlock, cited
from reports.views import html
from reports.views.html import render_brief
from tests.reports.sheet.extremes import EXTREME
from tests.reports.views import samples

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed.")
expect = playwright.expect
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM, reason="There is no chromium on PATH."),
]


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "report.html"
    path.write_bytes(html.render(samples.full_page(samples.TEN))["report.html"])
    return path


@contextmanager
def opened(browser, path, width=1280, unfolded=True, **options):
    """Fails if the page logs anything or asks for anything but itself."""
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True, **options)
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    if unfolded:
        page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
    expect(page.locator(".where:empty")).to_have_count(0)
    yield page
    page.close()
    assert complaints == []
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri()]


def press(viewer, name):
    viewer.get_by_role("button", name=name, exact=True).click()


def scores(viewer):
    return [int(score) for score in viewer.locator(".score").all_inner_texts()]


def cards(holder):
    return holder.locator(".card").evaluate_all("cards => cards.map(card => card.dataset.card)")


def step(viewer):
    return int(viewer.get_by_role("slider").input_value())


def test_a_table_sorts_by_mouse_and_by_keyboard(browser, sample):
    with opened(browser, sample) as page:
        table = page.locator(".grid table").first
        names = table.locator("tbody th")
        table.get_by_role("button", name="Wins").click()
        assert names.all_inner_texts() == samples.TEN[::-1]  # 12,345,670 before 9,876,536
        expect(table.locator("[aria-sort=descending]")).to_have_text("Wins")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        page.keyboard.press("Space")
        rates = [float(t.split("%")[0]) for t in table.locator("td:nth-child(3)").all_inner_texts()]
        assert rates == sorted(rates)
        page.keyboard.press("Enter")
        assert names.all_inner_texts() == samples.TEN


def test_a_replay_steps_by_button_slider_and_key(browser, sample):
    with opened(browser, sample) as page:
        viewer, other = page.locator(".replay").all()
        assert scores(viewer)[:2] == [0, 5]
        press(viewer, "Next step")
        assert cards(viewer.locator(".hand").first) == ["B9", "W2"]
        assert cards(viewer.locator(".row")) == ["Y8"]
        expect(viewer.locator(".sentence")).to_contain_text(f"{samples.TEN[0]} matches red 7")
        moves = {"Next turn": 5, "Next round": 11, "Previous step": 10, "Previous turn": 9}
        for name, expected in (moves | {"Previous round": 0, "End": 16, "Start": 0}).items():
            press(viewer, name)
            assert step(viewer) == expected, name
        viewer.get_by_role("slider").fill("10")
        assert scores(viewer)[:2] == [12, 5]
        page.keyboard.press("ArrowLeft")
        assert step(viewer) == 9
        for _ in range(10):
            page.keyboard.press("ArrowRight")
        assert scores(viewer)[:2] == [12, 45]
        assert step(other) == 0


def test_a_real_report_sorts_and_replays_to_the_saved_final_scores(browser, tmp_path):
    players = ["casual", "random", "greedy"]
    result = dossim.run(players, games=600, seed=1, set="target_score=20")
    report = result.report(tmp_path)
    wins = {player["name"]: player["wins"] for player in result.to_dict()["players"]}
    saved = json.loads((tmp_path / "result.json").read_text(encoding="utf-8"))
    events = saved["evidence"]["replays"][0]["events"]
    with opened(browser, report) as page:
        table = page.locator(".grid table").first
        table.get_by_role("button", name="Wins").click()
        order = table.locator("tbody th").all_inner_texts()
        assert order == sorted(players, key=wins.get, reverse=True) != players
        viewer = page.locator(".replay").first
        press(viewer, "Next step")
        assert scores(viewer) == [0, 0, 0]
        for _ in events[2:]:
            page.keyboard.press("ArrowRight")
        assert step(viewer) == len(events) - 1
        assert scores(viewer) == events[-1]["scores"]


def test_the_first_difference_and_a_cut_are_marked(browser, sample):
    with opened(browser, sample) as page:
        marked, cut = page.locator(".replay").all()
        expect(marked.locator(".difference")).to_be_hidden()
        press(marked, "Go to the first difference")
        assert step(marked) == 7
        expect(marked.locator(".difference")).to_be_visible()
        cut.focus()
        expect(cut.locator(".goes-on")).to_be_hidden()
        page.keyboard.press("End")
        expect(cut.locator(".goes-on")).to_be_visible()
        assert step(marked) == 7


@pytest.mark.parametrize("width", [320, 390, 800, 1280])
def test_the_page_never_scrolls_sideways(browser, sample, width):
    with opened(browser, sample, width) as page:
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_a_wide_table_fits_on_paper(browser, sample):
    with opened(browser, sample, width=688) as page:  # A4 less its margins
        page.emulate_media(media="print")
        assert page.evaluate("document.documentElement.scrollWidth") <= 688
        expect(page.locator(".controls").first).to_be_hidden()


def written(tmp_path, *blocks, findings=()):
    path = tmp_path / "report.html"
    path.write_bytes(html.render(samples.page_of(*blocks, findings=findings))["report.html"])
    return path


def two_settings(rows):
    settings = [[Cell(f"{n // 2}", n // 2), Cell(f"{n % 2}", n % 2)] for n in range(rows)]
    figures = [samples.rate_cell(0.25)] * 8
    columns = ["players", "target_score", *(f"Metric{n}" for n in range(8))]
    return Grid("Wide", columns, [row + figures for row in settings])


def test_arrow_keys_step_a_replay_after_a_table_is_sorted(browser, tmp_path):
    path = written(tmp_path, samples.rates_table(["a", "b"]), ReplayBlock("Game", samples.replay()))
    with opened(browser, path) as page:
        page.get_by_role("button", name="Wins").click()
        page.keyboard.press("ArrowRight")
        assert step(page.locator(".replay")) == 1


def test_the_first_difference_moves_both_games_of_its_pair_and_no_others(browser, tmp_path):
    marks = [(None, 7), (None, 7), (None, 5), (4, 5)]  # The last game stops short of it.
    games = [ReplayBlock("Game", samples.replay(keep=keep), mark) for keep, mark in marks]
    with opened(browser, written(tmp_path, *games)) as page:
        viewers = page.locator(".replay").all()
        press(viewers[1], "Go to the first difference")
        assert [*map(step, viewers)] == [7, 7, 0, 0]
        press(viewers[2], "Go to the first difference")
        assert [*map(step, viewers)] == [7, 7, 5, 3]


def test_a_wide_table_keeps_both_of_its_settings_in_view_on_a_phone(browser, tmp_path):
    with opened(browser, written(tmp_path, two_settings(4)), width=390) as page:
        expect(page.locator(".pinned")).to_have_count(2 * 5)
        cells = page.locator("tbody tr").first.locator("> *").all()[:3]
        before = [cell.bounding_box()["x"] for cell in cells]
        page.locator(".scroll").evaluate("box => box.scrollLeft = 100")
        after = [cell.bounding_box()["x"] for cell in cells]
        assert after == pytest.approx([before[0], before[1], before[2] - 100], abs=1)


def test_a_figure_opens_its_section_and_marks_its_row(browser, tmp_path):
    grid = Grid("Long", ["n"], [[Cell(f"row {n}", anchor=f"n{n}")] for n in range(90)])
    path = written(tmp_path, grid, findings=[cited("eighty", "n80")])
    with opened(browser, path, unfolded=False) as page:
        row, other = (page.locator("tbody tr").nth(number) for number in (80, 79))
        for _ in range(2):  # The second time, the address does not change.
            expect(row).to_be_hidden()
            page.get_by_role("link", name="eighty").click()
            expect(row).to_be_in_viewport()
            colours = [
                each.evaluate("e => getComputedStyle(e).backgroundColor") for each in (row, other)
            ]
            assert colours[0] != colours[1]
            page.locator("summary").click()


def test_sections_unfold_on_paper_and_pages_follow_a_dark_setting(browser, sample):
    background = "getComputedStyle(document.body).backgroundColor"
    with opened(browser, sample, unfolded=False, color_scheme="dark") as page:
        assert page.evaluate(background) == "rgb(20, 20, 20)"
        assert page.evaluate("document.documentElement.scrollHeight") < 1500
        assert pages_printed(page, "A4") > 4
        page.emulate_media(media="print")
        assert page.evaluate(background) == "rgb(255, 255, 255)"


def pages_printed(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


def test_a_comparison_s_scorecard_and_sentences_are_on_its_first_screen(browser, tmp_path):
    report = dossim.compare("no-colour-bonus", skilled="tuned", games=400, seed=1).report(tmp_path)
    with opened(browser, report, unfolded=False) as page:
        assert page.locator(".findings li").count() == 5
        assert page.locator(".notes").bounding_box()["y"] < 850
        assert page.evaluate("document.documentElement.scrollHeight") < 4000
    for name in ("report.html", "brief.html"):
        with opened(browser, tmp_path / name, width=375, unfolded=False) as page:
            box = page.locator(".scorecard .scroll").first
            assert box.evaluate("box => box.scrollWidth <= box.clientWidth")
            assert page.evaluate("document.documentElement.scrollWidth") <= 375
            cells = box.locator("th[scope=col]").all()
            widths = [cell.bounding_box()["width"] for cell in cells]
            assert max(widths) - min(widths) < 2
    with opened(browser, report, unfolded=False) as page:
        assert page.locator(".subtitle .unbroken").inner_text() == "--seed"


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="There is no pdftotext on PATH.")
def test_a_printed_table_repeats_its_headings_on_each_page(browser, tmp_path):
    with opened(browser, written(tmp_path, two_settings(70))) as page:
        pdf = page.pdf(format="A4")
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode()
    sheets = [sheet for sheet in text.split("\f") if "25.00%" in sheet]
    assert len(sheets) > 1 and all("target_score" in sheet for sheet in sheets)


@pytest.mark.parametrize(
    ("names", "want"),
    [
        (["party"], []),
        (["showdown", "action-cards"], []),
        (["party", "cut-throat", "kids-table", "lunch-break", "wide-row"], []),
        (
            ["party", "few-wilds", "kids-table", "lunch-break", "wide-row"],
            ["minutes=..15", "short_rounds=..9%"],
        ),
    ],
)
def test_a_brief_prints_as_one_page(browser, tmp_path, names, want):
    files = [Path(__file__).parents[3] / "examples" / "rules" / f"{name}.toml" for name in names]
    result = dossim.compare(files, want=want, skilled="greedy", table_sizes=3, games=120, seed=1)
    (tmp_path / "brief.html").write_bytes(render_brief(result._analysis.brief))
    with opened(browser, tmp_path / "brief.html") as page:
        assert [pages_printed(page, paper) for paper in ("A4", "Letter")] == [1, 1]


def crop_marks(edge):
    """Find the middle of each mark along one line of a page's pixels, in millimetres."""
    dark = np.flatnonzero(edge)
    return [run.mean() / 10 for run in np.split(dark, np.flatnonzero(np.diff(dark) > 1) + 1)]


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="There is no pdftoppm on PATH.")
@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_cards_print_at_poker_size_and_nine_to_a_page(browser, tmp_path, paper):
    path = dossim.card_sheet(tmp_path / "cards.html", {"cards": [{"name": "Skip", "copies": 5}]})
    with opened(browser, path) as page:
        box, pdf = page.locator(".card").first.bounding_box(), page.pdf(format=paper)
    assert [box["width"] * 25.4 / 96, box["height"] * 25.4 / 96] == pytest.approx([63, 88], abs=0.1)
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode()
    assert [each.count("POINTS") for each in text.split("\f")[:-1]] == [0, 9, 9, 2]
    command = ["pdftoppm", "-gray", "-r", "254", "-f", "2", "-l", "2", "-"]  # Ten pixels to 1 mm.
    picture = subprocess.run(command, input=pdf, capture_output=True).stdout
    ink = np.array(Image.open(io.BytesIO(picture))) < 200
    top, left = (np.flatnonzero(ink.any(axis))[0] for axis in (1, 0))
    assert np.diff(crop_marks(ink[top + 5])) == pytest.approx([63] * 3, abs=0.2)
    assert np.diff(crop_marks(ink[:, left + 5])) == pytest.approx([88] * 3, abs=0.2)


SPILLING = """cards => cards.filter(card => {
    const edge = card.getBoundingClientRect(), border = edge.width / 21 - 1;
    return [...card.querySelectorAll(".words > *, .worth, .index, .art > b")].some(part => {
        const box = part.getBoundingClientRect();
        return part.scrollWidth > part.clientWidth + 1 || box.right > edge.right - border
            || box.bottom > edge.bottom - border;
    });
}).map(card => card.dataset.card)"""


@pytest.mark.parametrize("font", ["", "DejaVu Sans"], ids=["usual font", "wide font"])
def test_the_longest_names_and_rules_stay_on_their_cards(browser, tmp_path, font):
    with opened(browser, dossim.card_sheet(tmp_path / "cards.html", EXTREME)) as page:
        printed = page.locator(".card")
        printed.evaluate_all("(all, font) => all.forEach(it => it.style.fontFamily = font)", font)
        assert printed.count() == 13
        assert printed.evaluate_all(SPILLING) == []
        expect(page.locator("[data-card=W-Busy]")).to_contain_text("See the rule sheet")
        expect(page.locator("[data-card=W-Tag]")).to_contain_text("<script>alert(1)</script>")
