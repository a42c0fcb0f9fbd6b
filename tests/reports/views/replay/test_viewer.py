"""New cards and effects in a real browser."""

from dataclasses import replace

from reports.page import ReplayBlock
from tests.reports.views import samples, test_browser
from tests.reports.views.test_browser import cards, expect, opened, press, written

pytestmark, browser = test_browser.pytestmark, test_browser.browser


def test_new_cards_show_their_names_and_numbers_on_a_phone(browser, tmp_path):
    hand, name = ["R-constructor", "B-Zero", f"W-{'W' * 30}"], "<b>Zap</b>"
    kinds = [{"name": "constructor"}, {"name": "Zero", "number": 0}, {"name": "W" * 30, "wild": 1}]
    events = [
        samples.event("deal", starter=0, hands=[hand, ["G1"]], row=["R7"], seating=["Ann", "Bo"]),
        samples.event("effect", seat=0, name=name, do="reverse", targets=[]),
    ]
    changes = {"cards": kinds, "effects": [{"name": name, "when": "no-match", "do": "reverse"}]}
    game = ReplayBlock("Game", replace(samples.replay(), events=events, changes=changes))
    with opened(browser, written(tmp_path, game), width=320) as page:
        held = page.locator(".hand").first
        assert cards(held) == hand
        faces = held.locator(".card").all_text_contents()
        assert faces == ["Rconstructor", "B0Zero", "wild" + "W" * 30]
        assert page.evaluate("document.documentElement.scrollWidth") <= 320
        press(page, "Next step")
        expect(page.locator(".sentence")).to_have_text(f"“{name}” reverses the direction of play.")
        expect(page.locator(".direction")).to_have_text("Order of play, reversed: seats 2 → 1")
