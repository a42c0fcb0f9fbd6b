"""The words for what house rules add to a game."""

import io

import pytest

from reports.views.replay import story, transcript, viewer
from simulator.results.events import house_rule_keys
from simulator.results.saved_study import Replay
from simulator.rules.options import Rules
from tests.reports.views.samples import event

NAMES = ["Ann", "Bo", "Cy", "Di"]
HANDS = [["R3", "B4", "G8", "W2", "Y#", "R-Skip", "W-Swap"], ["G1"], ["G3"], ["G4"]]
ROW = ["B-Twelve", "R4", "G-Skip", "R9"]
CARDS = [{"name": "Skip"}, {"name": "Twelve", "number": 12}, {"name": "Swap", "wild": True}]


def deal(hands=HANDS):
    return event("deal", starter=0, hands=hands, row=ROW, seating=NAMES)


def logged(events, rules):
    """A first deal and then some events, with the keys that these rules add."""
    first = deal() | {"game": 0}
    return [each | house_rule_keys(each, first, rules) for each in (first, *events)]


def steps(*events, **rules):
    changes = {"cards": CARDS, **rules}
    replay = Replay("", 0, logged(events, Rules(**changes)), [0] * 4, changes=changes)
    return list(viewer.steps(replay))


def match(on, *cards):
    return event("match", seat=0, on=on, cards=list(cards), bonus=False)


def effect(do, *targets):
    return event("effect", seat=0, name="Zap {0}", do=do, targets=list(targets))


def declared(do, **fields):
    return [{"name": "Zap {0}", "when": "played", "do": do, **fields}]


@pytest.mark.parametrize(
    ("played", "words"),
    [
        (match("B-Twelve", "R3", "B4"), "blue Twelve with red 3 times blue 4"),
        (match("R4", "G8", "W2"), "red 4 with green 8 divided by Wild DOS"),
        (match("R4", "B4", "G8"), "red 4 with green 8 minus blue 4"),
        (match("R9", "R3", "Y#"), "red 9 with red 3 and yellow Wild #"),
        (match("R9", "R3", "B4", "W2"), "red 9 with red 3 and blue 4 and Wild DOS"),
        (match("R9", "R3"), "red 9 with red 3 by colour"),
        (match("R9", "W-Swap"), "red 9 with wild Swap by colour"),
        (match("G-Skip", "R-Skip"), "green Skip with red Skip"),
    ],
)
def test_a_match_says_how_it_is_made(played, words):
    step = steps(played, double_match="either+product+quotient")[1]
    assert step["sentence"] == f"Ann matches {words}."


def test_the_highest_card_played_stays_in_the_row():
    step = steps(match("R4", "G8", "W2"), played_card="stays", double_match="quotient")[1]
    assert step["sentence"].endswith(", and Wild DOS stays in the row.")
    assert (step["row"], step["arrived"]) == (["B-Twelve", "G-Skip", "R9", "W2"], "W2")


@pytest.mark.parametrize(
    ("do", "fields", "targets", "words"),
    [
        ("draw", {"amount": 2}, [1, 3], "makes Bo and Di draw 2 cards each"),
        ("skip", {}, [1], "costs Bo a turn"),
        ("swap-hands", {}, [3], "makes Ann swap hands with Di"),
        ("lay", {"amount": 1}, [], "gives Ann 1 card to lay"),
        ("score", {"amount": 5}, [1, 3], "adds 5 points to the score of Bo & Di"),
    ],
)
def test_an_effect_is_told_by_its_name_and_its_targets(do, fields, targets, words):
    step = steps(effect(do, *targets), effects=declared(do, **fields), team_size=2)[1]
    assert step["sentence"] == f"“Zap {{0}}” {words}."
    assert step["scores"] == ([0, 5, 0, 5] if do == "score" else [0, 0, 0, 0])


def test_a_missed_turn_is_shown_at_its_seat():
    events = effect("skip", 1), event("end_turn", seat=0), event("skip", seat=1)
    _, owed, _, missed = steps(*events, effects=declared("skip"))
    assert (owed["notes"][1], missed["notes"][1]) == ("will miss 1 turn", "misses this turn")
    assert (missed["sentence"], missed["active"]) == ("Bo misses a turn.", [1])


def test_each_round_starts_up_the_seats():
    shown = steps(effect("reverse"), event("end_turn", seat=0), deal(), effects=declared("reverse"))
    assert ["reversed" in step["direction"] for step in shown] == [False, True, True, False]
    assert steps()[0]["direction"] == ""


def test_a_cleared_row_is_given_its_cause():
    events = event("clear_row"), effect("clear-row"), event("clear_row")
    shown = steps(*events, effects=declared("clear-row"), clear_row_after=3)
    assert shown[1]["sentence"] == "The row is discarded after 3 turns with no match."
    assert (shown[3]["sentence"], shown[3]["row"]) == ("The row is discarded.", [])


@pytest.mark.parametrize(
    ("rules", "scores", "round_ends", "game_ends"),
    [
        (
            {"team_size": 2},
            [5, 0, 5, 0],
            "Ann & Cy win round 1 and score 5 points.",
            "Ann & Cy win the game with 5 points after 1 round.",
        ),
        (
            {"scoring": "own-hand"},
            [0, 1, 3, 4],
            "Ann wins round 1. The cards left in hand add 1 for Bo, 3 for Cy and 4 for Di.",
            "Ann wins the game with the lowest score, 0 points, after 1 round.",
        ),
        (
            {"scoring": "rounds-won"},
            [1, 0, 0, 0],
            "Ann wins round 1 and scores 1 point.",
            "Ann wins the game with 1 point after 1 round.",
        ),
        (
            {"single_round": True},
            [8, 0, 0, 0],
            "Ann wins round 1.",
            "Ann wins the game by going out first.",
        ),
    ],
)
def test_results_are_worded_for_the_scoring(rules, scores, round_ends, game_ends):
    ends = [event(kind, winner=0, points=8, scores=scores) for kind in ("end_round", "end_game")]
    assert [step["sentence"] for step in steps(*ends, **rules)[1:]] == [round_ends, game_ends]


def test_a_player_is_marked_from_the_round_that_puts_them_out():
    end = event("end_round", winner=0, points=8, scores=[0, 250, 3, 4])
    following = deal([["R1"], [], ["G3"], ["G4"]])
    _, ended, dealt = steps(end, following, scoring="own-hand", elimination=True)
    assert ended["sentence"].endswith("Bo leaves the game.")
    assert ended["notes"] == dealt["notes"] == ["", "has left the game", "", ""]


@pytest.mark.parametrize("winner", [0, None], ids=["won", "out of rounds"])
def test_those_put_out_by_the_last_round_are_marked(winner):
    rules, scores = {"scoring": "own-hand", "elimination": True}, [0, 250, 200, 300]
    ends = [
        event("end_round", winner=0, points=750, scores=scores),
        event("end_game", winner=winner, scores=scores),
    ]
    assert steps(*ends, **rules)[-1]["left"] == [1, 2, 3]
    file, rules = io.StringIO(), Rules(cards=CARDS, **rules)
    transcript.show(logged(ends, rules), [], file, rules)
    text = " ".join(file.getvalue().split())
    assert "Bo, Cy and Di leave the game. Scores: Ann 0, Bo 250 (has left), Cy 200 (has" in text


def test_a_round_beyond_the_last_is_explained():
    end = event("end_round", winner=0, points=8, scores=[8, 8, 0, 0])
    first, _, extra = steps(end, deal(), rounds=1)
    assert first["sentence"].startswith("Round 1 of 1 is dealt")
    assert extra["sentence"].startswith("The best score is shared, so the game goes on. Round 2 is")


def test_a_transcript_opens_with_the_teams_the_new_cards_and_what_wins():
    rules, file = Rules(cards=CARDS, team_size=2, scoring="own-hand", rounds=5), io.StringIO()
    transcript.show(logged([], rules), [0, 10, 0, 10], file, rules)
    text = " ".join(file.getvalue().split())
    assert "Twelve cards: 2 in each colour, number 12" in text and story.goal(rules) in text
    assert "Teams: Ann & Cy, Bo & Di Starting scores: Ann & Cy 0, Bo & Di 10" in text
    assert "Ann R3 B4 G8 Y# W2 R-Skip W-Swap" in text
