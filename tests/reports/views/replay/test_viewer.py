"""Cards, new ones above all, in a real browser."""

from dataclasses import asdict, replace

import pytest

import dossim
from reports.page import ReplayBlock
from reports.views.html import templates
from tests.reports.views import samples, test_browser
from tests.reports.views.test_browser import cards, expect, opened, press, written

pytestmark, browser = test_browser.pytestmark, test_browser.browser

HAND, EFFECT = ["R-constructor", "B-NumberZero", f"W-{'W' * 30}"], "<b>Zap</b>"
KINDS = [
    {"name": "constructor"},
    {"name": "Number Zero", "number": 0},
    {"name": "W" * 30, "wild": 1},
]
CHANGES = {"cards": KINDS, "effects": [{"name": EFFECT, "when": "no-match", "do": "reverse"}]}
NEW_CARDS = dossim.Rules(**CHANGES).cards


@pytest.fixture
def report(tmp_path):
    deal = samples.event("deal", starter=0, hands=[HAND, ["G1"]], row=["R7"], seating=["Ann", "Bo"])
    events = [
        deal | {"new_cards": [*map(asdict, NEW_CARDS)]},
        samples.event("effect", seat=0, name=EFFECT, do="reverse", targets=[]),
    ]
    replay = replace(samples.replay(), events=events, changes=CHANGES)
    return written(tmp_path, ReplayBlock("Game", replay))


def test_new_cards_show_their_names_and_numbers_on_a_phone(browser, report):
    with opened(browser, report, width=320) as page:
        held = page.locator(".hand").first
        assert cards(held) == HAND
        faces = held.locator(".card").all_text_contents()
        assert faces == ["Rconstructor", "B0Number Zero", "wild" + "W" * 30]
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        press(page, "Next step")
        expect(page.locator(".sentence")).to_contain_text(f"“{EFFECT}”: play turns to go")
        expect(page.locator(".direction")).to_have_text("Order of play, reversed: seats 2 → 1")


def test_a_row_drawn_from_python_has_the_viewer_s_cards(browser, report):
    row = templates().get_template("cards.html").module.row(HAND, NEW_CARDS)
    with opened(browser, report) as page:
        assert row == f'<div class="cards">{page.locator(".hand").first.inner_html()}</div>'
        expect(page.get_by_role("img", name="blue Number Zero (number 0)")).to_be_visible()


def test_a_sheet_follows_the_reader_s_setting_and_prints_light(browser, tmp_path):
    def colour(selector, style):
        return page.locator(selector).first.evaluate(f"it => getComputedStyle(it).{style}")

    with opened(browser, dossim.rule_sheet(tmp_path / "sheet.html")) as page:
        paper, face = colour("body", "backgroundColor"), colour(".card", "backgroundColor")
        page.emulate_media(color_scheme="dark")
        assert colour("body", "backgroundColor") != paper
        assert colour(".card", "backgroundColor") == face
        page.emulate_media(media="print")
        assert colour("body", "backgroundColor") == paper
        assert colour(".card", "color") != paper  # Its face is not printed.
