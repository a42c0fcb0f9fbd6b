"""The lab in a real browser, used as a designer would use it."""

import json
import re
import shutil
import threading
from itertools import count, cycle
from pathlib import Path
from typing import NamedTuple

import pytest

from dossim.lab.edition import HOME, examples
from dossim.lab.play import DESIGNER
from dossim.lab.server import start
from simulator.rules.files import load_rules
from tests.dossim.lab.test_play import witnessed

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed.")
expect = playwright.expect
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM, reason="There is no chromium on PATH."),
]

OFFICIAL = 'name = "Mine"'
SHOWDOWN = examples()["showdown"].read_text(encoding="utf-8")
COMPILING = 120_000  # Milliseconds.
AT_REST = "#table:not([aria-busy]) #question"
numbers = count(1)


class Lab(NamedTuple):
    address: str
    home: Path


class Edition(NamedTuple):
    address: str
    path: Path

    def saved(self, game=1):
        return json.loads((self.path.with_suffix(".lab") / f"games/{game}.json").read_bytes())

    @property
    def rules(self):
        return load_rules(self.path)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    (folder / HOME).mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        address = start(None, "rules", 0)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("secrets.randbelow", lambda _: 1)  # The seed of every deal.
        patch.setattr("dossim.lab.panels.Subject.compare", lambda *_: None)  # It fills every core.
        yield Lab(address, folder / HOME)
    for thread in threading.enumerate():
        if thread.name == "dossim-lab":
            thread.join()


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, lab):
    """Fails if any tab logs anything but a refusal's status, or asks for anything elsewhere."""
    context = browser.new_context(viewport={"width": 1280, "height": 900}, reduced_motion="reduce")
    complaints, requests = [], []
    context.on("console", lambda message: complaints.append(message.text))
    context.on("weberror", lambda error: complaints.append(str(error.error)))
    context.on("request", lambda request: requests.append(request.url))
    yield context.new_page()
    found = [each for each in complaints if "status of 400" not in each]
    context.close()
    assert found == []
    assert [url for url in requests if not url.startswith(lab.address)] == []


def opened(page, lab, screen, text=OFFICIAL):
    path = lab.home / f"edition-{next(numbers)}.toml"
    path.write_text(text, encoding="utf-8")
    edition = Edition(f"{lab.address}editions/{path.stem}/", path)
    page.goto(edition.address + screen)
    return edition


def button(page, name):
    return page.get_by_role("button", name=name)


def dealt(page, lab, text=OFFICIAL, players=2):
    edition = opened(page, lab, "play", text)
    page.get_by_label("Players").select_option(str(players))
    expect(page.locator("[name=bot]")).to_have_count(players - 1)
    button(page, "Deal").click()
    page.get_by_label("The others play").select_option(label="at once", timeout=COMPILING)
    page.wait_for_selector(AT_REST)
    return edition


def hand(page):
    return page.locator(".mine .pick").evaluate_all("all => all.map(each => each.dataset.name)")


def place(page):
    page.wait_for_selector(AT_REST)
    return page.locator(".felt").get_attribute("data-place")


def play_on(page, before):
    """Wait for the decision after one, going on at the end of each round."""
    table = f"#table:has(.felt:not([data-place='{before}']))"
    due = f"{table}:not([aria-busy]) #question, {table} #go-on"
    while page.wait_for_selector(due).get_attribute("id") == "go-on":
        page.keyboard.press("Enter")


def make_first_move(page, by_cards=False):
    before, move = place(page), page.locator(".move").first
    cards, centre = move.evaluate("move => [move.dataset.cards, move.dataset.on]")
    if by_cards and cards and (centre or "Lay" in move.inner_text()):
        for card in cards.split():
            page.locator(f".mine [data-name='{card}'][aria-pressed=false]").first.click()
        if centre:
            page.locator(f"#row [data-name='{centre}']").first.click()
    else:
        move.click()
    play_on(page, before)


def play_to_the_end(page):
    """Play by cards and by buttons in turn. Miss the first call, and make the rest. Count those."""
    calls, ways = 0, cycle([False, True])
    while not page.locator("#another").count():
        shed = page.locator(".move").first.get_attribute("data-cards").split()
        if len(hand(page)) - (len(shed) or -1) == 2 and page.locator("#call").count():
            calls += 1
            if calls > 1:
                page.locator("#call").click()
                expect(page.locator("#call")).to_have_attribute("aria-pressed", "true")
        make_first_move(page, by_cards=next(ways))
    return calls - 1


@pytest.mark.parametrize(
    ("text", "players"),
    [
        ("rounds = 2", 2),
        (f"target_score = 30\n{SHOWDOWN}", 3),
        ("target_score = 30\nteam_size = 2\nhand_size = 4", 4),
    ],
    ids=["official", "showdown", "teams"],
)
def test_a_whole_game_is_played_and_the_oracle_accepts_its_log(page, lab, text, players):
    edition = dealt(page, lab, text, players)
    calls_made = play_to_the_end(page)
    record = edition.saved()
    seen, events = witnessed(record).seen, record["events"]
    seat = events[0]["seating"].index(DESIGNER)
    assert events[-1]["event"] == "end_game"
    expect(page.locator(".telling")).to_contain_text(re.compile("wins? the game"))
    expect(page.locator(".mine .score b")).to_have_text(str(events[-1]["scores"][seat]))
    assert bool(seen["effect"]) == ("Showdown" in text)
    if players == 2:
        penalties = [
            each for each in events if (each.get("why"), each.get("seat")) == ("call", seat)
        ]
        assert len(penalties) == 2  # The cards for one missed call.
        assert calls_made > 0
    button(page, "A new game").click()
    expect(button(page, re.compile("^Deal"))).to_be_focused()


def test_reload_back_and_a_double_click_do_no_harm_to_a_game(page, lab):
    edition = dealt(page, lab)
    page.get_by_label("Call “DOS!” for me").check()
    before = place(page)
    page.locator(".move").first.dblclick(delay=60)
    play_on(page, before)
    table = place(page), hand(page)
    page.reload()
    assert (place(page), hand(page)) == table
    page.get_by_role("link", name="Versions").click()
    page.go_back()
    assert (place(page), hand(page)) == table
    expect(page.get_by_label("Call “DOS!” for me")).to_be_checked()
    assert len(edition.saved()["decisions"]) == 1
    make_first_move(page)
    button(page, "Take back my move").dblclick(delay=60)
    expect(page.locator(".felt")).to_have_attribute("data-place", table[0])
    assert (place(page), hand(page)) == table


def test_a_move_in_a_tab_that_has_fallen_behind_only_brings_it_up_to_date(page, lab):
    edition = dealt(page, lab)
    other = page.context.new_page()
    other.goto(page.url)
    assert place(other) == place(page)
    make_first_move(page)
    make_first_move(other)
    assert (place(other), hand(other)) == (place(page), hand(page))
    assert len(edition.saved()["decisions"]) == 1


def test_a_game_is_played_by_keyboard_and_can_be_left_at_the_end_of_a_round(page, lab):
    edition = dealt(page, lab, "hand_size = 2\ncall_penalty = 0")
    while not page.locator("#go-on").count():
        before = place(page)
        expect(page.locator("#question")).to_be_focused()
        page.keyboard.press("Tab")
        page.keyboard.down("Enter")
        page.keyboard.down("Enter")  # It is held.
        page.keyboard.up("Enter")
        page.wait_for_selector(f".felt:not([data-place='{before}'])")
    expect(button(page, "Go on")).to_be_focused()
    page.locator("#setup summary").press("Enter")
    page.locator("#deal").press("Enter")
    expect(page.locator(".felt")).to_have_attribute("data-place", re.compile("^2-"))
    expect(page.locator("#question")).to_be_focused()
    assert edition.saved(2)["decisions"] == []


def test_the_others_moves_are_shown_one_by_one_and_can_be_skipped(page, lab):
    dealt(page, lab, players=4)
    page.locator("#speed :checked").evaluate("speed => { speed.value = 1e6; }")  # Milliseconds.
    button(page, "Same deal again").click()
    expect(page.locator(".telling")).to_contain_text("Round 1 is dealt")
    button(page, "Skip ahead").click()
    page.wait_for_selector(AT_REST)


def test_a_refusal_stands_beside_its_field_and_loses_nothing(page, lab):
    edition = opened(page, lab, "rules")
    cards, row = page.locator("#hand_size"), page.locator(".field:has(> .inputs > #hand_size)")
    cards.fill("999")
    cards.press("Enter")
    expect(row.get_by_role("alert")).to_contain_text("Not saved")
    page.locator("#target_score").fill("150")
    page.locator("#target_score").press("Enter")
    expect(page.locator(".edition")).to_contain_text("version 2")
    expect(cards).to_have_value("999")
    expect(row.get_by_role("alert")).to_be_visible()
    assert (edition.rules.hand_size, edition.rules.target_score) == (7, 150)
    button(page, "Put it back").click()
    expect(cards).to_have_value("7")
    expect(page.locator(".refusal")).to_have_count(0)


def test_reload_back_a_second_tab_and_a_double_click_do_no_harm_to_the_rules(page, lab):
    edition = opened(page, lab, "rules")
    other = page.context.new_page()
    other.goto(page.url)
    button(page, "Add an effect").dblclick(delay=60)
    expect(other.locator(".form .entry")).to_have_count(1)
    other.locator("#hand_size").fill("9")
    other.locator("#hand_size").press("Enter")
    expect(page.locator("#hand_size")).to_have_value("9")
    page.get_by_role("link", name="Versions").click()
    button(page, "Undo").dblclick(delay=60)
    expect(other.locator("#hand_size")).to_have_value("7")
    for arrive in (page.go_back, page.reload):
        arrive()
        expect(page.locator("#hand_size")).to_have_value("7")
        expect(page.locator(".form .entry")).to_have_count(1)
    assert (edition.rules.hand_size, len(edition.rules.effects)) == (7, 1)


def test_nothing_overflows_a_narrow_screen(page, lab):
    page.set_viewport_size({"width": 360, "height": 740})
    edition = dealt(page, lab, SHOWDOWN.replace('"3..5"', '"2..10"'), players=10)
    screens = [edition.address + each for each in ("play", "rules", "goal", "versions", "print")]
    for address in [*screens, lab.address]:
        page.goto(address)
        if address.endswith("play"):
            place(page)
            expect(page.locator(".move, #another").first).to_be_in_viewport()
        page.locator("details").evaluate_all("all => all.forEach(each => each.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address
