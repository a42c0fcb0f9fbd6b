"""Rule sheets as users get them, and their worked examples."""

import json
import re
from pathlib import Path

import pytest

import dossim
from dossim import sheets
from reports.sheet.page import NO_BREAK, best_example, example_of
from reports.views.replay.board import CardName
from simulator.rules.files import load_rules
from simulator.rules.options import PRESETS
from tests.commands import invoke

pytestmark = pytest.mark.usefixtures("in_empty_folder")

EXAMPLES = sorted((Path(__file__).parents[2] / "examples" / "rules").glob("*.toml"))


@pytest.fixture(autouse=True)
def few_rounds(monkeypatch):
    monkeypatch.setattr(sheets, "ROUNDS", 20)


def sheet(rules=None, **options):
    return dossim.rule_sheet("sheet.html", rules, overwrite=True, **options).read_text("utf-8")


def cards_in(phrase):
    return [each for each in phrase if isinstance(each, CardName)]


@pytest.mark.parametrize("name", [*PRESETS, *EXAMPLES], ids=lambda name: Path(name).stem)
def test_a_sheet_marks_changes_and_its_example_is_legal(name):
    rules = load_rules(name)
    assert ("<mark>" in sheet(name)) == (name != "official")
    example = best_example(sheets.trial_rounds(rules, 4), rules)
    assert example.ending
    for turn in example.turns:
        follow(turn, rules)


def follow(turn, rules):
    """Play a turn as the sheet tells it, checking each match, its arithmetic and each call."""
    hand, lines = list(turn.hand), ["".join(each) for each in turn.sentences]
    for phrase, text, following in zip(turn.sentences, lines, [*lines[1:], ""], strict=True):
        cards = cards_in(phrase)
        if text.startswith("Matches"):
            centre, *cards = cards[:-1] if "stays in the row" in text else cards
            legal = {
                (tuple(sorted(m.cards)), m.bonus) for m in dossim.legal_matches(hand, centre, rules)
            }
            assert centre in turn.row
            assert (tuple(sorted(cards)), "colour bonus" in text) in legal
            assert ("=" in text) == (len(cards) > 1)
        if text.startswith(("Matches", "Lays")):
            for card in cards:
                hand.remove(card)
        elif text.endswith("having made no match."):
            hand += cards
        else:
            continue
        assert following.endswith("calls “DOS!”") == (len(hand) == rules.call_at)
    if not any(effect.action.changes_hands for effect in rules.effects):
        assert ("has gone out" in " ".join(lines)) == (not hand)


def test_an_example_in_words():
    rules = dossim.Rules(double_match="either", hand_size=4)
    hands = [["R9", "R#", "B1", "W2"], ["G3", "B#", "Y5", "Y6"]]
    events = [
        {"event": "deal", "starter": 0, "hands": hands, "row": ["R10", "G1"], "seating": "ab"},
        {"event": "match", "seat": 0, "on": "R10", "cards": ["R9", "R#"], "bonus": True},
        {"event": "match", "seat": 0, "on": "G1", "cards": ["B1", "W2"], "bonus": False},
        {"event": "draw", "seat": 1, "card": "Y1", "why": "bonus"},
        {"event": "end_turn", "seat": 0},
        {"event": "end_round", "winner": 0, "points": 55, "scores": [55, 0]},
    ]
    example = example_of(events, rules)
    told = [*example.turns[0].sentences, *example.ending]
    assert ["".join(each).replace(NO_BREAK, " ") for each in told] == [
        "Matches R10 with R9 and R# for a colour bonus (9 + 1 = 10).",
        "Has 2 cards, and calls “DOS!”",
        "Matches G1 with W2 minus B1 (2 − 1 = 1).",
        "Player B draws Y1 for the double colour match.",
        "Player A has no cards left, and so has gone out.",
        "Player B is left with Y1 G3 Y5 Y6 B#: 1 + 3 + 5 + 6 + 40 = 55 points.",
        "Player A wins round 1 and scores 55 points.",
    ]


def test_a_round_that_is_won_before_any_turn():
    rules = dossim.Rules(effects=[{"when": "turned-up", "do": "knock-out", "who": "others"}])
    example = best_example(sheets.trial_rounds(rules, 2), rules)
    assert not example.turns
    assert "Player B is knocked out" in "".join(example.opening[0])
    own, other, _ = map("".join, example.ending)
    assert own.endswith("do not count.") and other.endswith("points.")


def test_a_turn_that_is_missed_before_the_first():
    effect = {"when": "turned-up", "do": "skip", "who": "me"}
    assert "<p>Player A misses a turn.</p>" in sheet(dossim.Rules(effects=[effect]))


def test_the_command_writes_what_python_does():
    printed = invoke("rules", "first-out", "--set", "hand_size=5", "--sheet", "a.html", "--json")
    assert json.loads(printed)["hand_size"] == 5
    assert Path("a.html").read_text("utf-8") == sheet("first-out", set={"hand_size": 5})
    assert invoke("rules", "--sheet", "b.html") == ""
    assert "The official rules · for 2 to 10 players" in Path("b.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("changes", "scores"),
    [("rounds=3", ["20", "0"]), ("scoring=own-hand", ["0", "20"]), ("single_round=true", [])],
)
def test_a_sheet_says_how_each_player_starts(changes, scores):
    play = ["--play", "child:label=<Mia>,head_start=20,cards=5", "--play", "casual"]
    invoke("rules", "--set", changes, "--sheet", "a.html", *play)
    page = Path("a.html").read_text("utf-8")
    assert re.findall(r"Starts the game with (\d+)", page) == scores
    assert re.search("&lt;Mia&gt;.*dealt 5 cards in each round.*casual.*usual 7", page, re.DOTALL)
    assert "for 2 players" in page and ("head starts" in page) == bool(scores)


def test_players_without_handicaps_add_nothing():
    assert "<mark>" not in sheet(play=["child", "casual"])


def test_table_sizes_suit_the_teams_and_the_deck():
    assert "for 4 or 6 players" in sheet(set="team_size=2,hand_size=15")


def test_names_stay_text():
    effect = {"name": "<i>Ouch</i>", "when": "played", "do": "draw"}
    page = sheet(dossim.Rules(name="<script>", effects=[effect]))
    assert not re.search("<script>|<i>Ouch", page)
    assert "&lt;i&gt;Ouch" in page


def test_rules_that_stall_get_a_warning_and_a_sheet(caplog):
    page = sheet(set="single_match=off,double_match=off,lay_after_draw=false")
    assert "In 20 of 20 trial rounds with 3 players, nobody had gone out" in caplog.text
    assert "Turn 4" in page and "The end of the round" not in page


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        ("mine.html", {}, "already exists"),
        ("mine.toml", {"overwrite": True}, "is a web page"),
        ("new.html", {"play": "child"}, "A table seats 2 to 10 players, not 1"),
        ("new.html", {"set": "colours=1,hand_size=30"}, "The deck is too small: 2 hands"),
    ],
)
def test_what_is_refused_changes_no_file(file, options, message):
    mine = [Path("mine.html"), Path("mine.toml")]
    for path in mine:
        path.write_text("mine")
    with pytest.raises(dossim.InputError, match=message):
        dossim.rule_sheet(file, **options)
    assert {path: path.read_text() for path in Path().iterdir()} == dict.fromkeys(mine, "mine")


def test_only_rules_that_overflow_a_side_are_set_smaller():
    cards = [{"name": "Dragon", "wild": True}, {"name": "Cat"}]
    effects = [{"when": "played", "cards": ["Dragon"], "do": "draw"}]
    assert '<body class="long">' in sheet(dossim.Rules(cards=cards, effects=effects))
    assert "<body>" in sheet()
