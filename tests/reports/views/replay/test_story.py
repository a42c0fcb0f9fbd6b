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
        ("draw", {"amount": 2}, [1, 3], "each of Bo and Di draws 2 cards"),
        ("draw", {"up_to": 7}, [1], "Bo draws until they hold 7 cards"),
        ("skip", {}, [1], "Bo misses a turn"),
        ("swap-hands", {"optional": True}, [3], "Ann swaps hands with Di"),
        ("lay", {"amount": 1}, [], "Ann lays 1 more card"),
        ("score", {"amount": -5}, [1, 3], "5 points are taken from the score of Bo & Di"),
    ],
)
def test_an_effect_is_told_by_its_name_and_its_targets(do, fields, targets, words):
    step = steps(effect(do, *targets), effects=declared(do, **fields), team_size=2)[1]
    assert step["sentence"] == f"“Zap {{0}}”: {words}."
    assert step["scores"] == ([0, -5, 0, -5] if do == "score" else [0, 0, 0, 0])


def answer(seat, target, to):
    fields = {"name": "No", "card": HANDS[seat][0], "do": "pass-on", "effect": "Zap {0}"}
    return event("answer", seat=seat, target=target, to=to, **fields)


def answerable(do, reply, **fields):
    answers = [{"name": "No", "to": ["Zap {0}"], "with": ["green"], **reply}]
    return {"effects": declared(do, **fields), "answers": answers}


def test_a_swap_that_is_cancelled_moves_no_hand():
    rules = answerable("swap-hands", {"do": "cancel"})
    dealt, aimed, answered = steps(effect("swap-hands", 1), answer(1, 1, None), **rules)
    assert aimed["sentence"].endswith("Ann swaps hands with Bo, unless that is answered.")
    assert answered["sentence"] == "Bo answers with green 1 (“No”), so “Zap {0}” falls on nobody."
    assert aimed["hands"] == dealt["hands"]
    assert answered["hands"] == [dealt["hands"][0], [], ["G3"], ["G4"]]
    assert (answered["spent"], answered["arrived"]) == (["G1"], None)


def test_points_that_are_sent_on_are_scored_only_where_they_fall():
    rules = answerable("score", {"do": "pass-on", "add": 3}, amount=10, who="others")
    events = effect("score", 1, 2, 3), answer(2, 2, 3), answer(3, 2, 0)
    _, *shown = steps(*events, **rules)
    assert [step["scores"] for step in shown] == [[0, 10, 0, 0], [0, 10, 0, 0], [16, 10, 0, 10]]
    assert shown[1]["sentence"].endswith("goes to Di with 3 points added.")


def test_a_fine_that_is_sent_on_grows():
    rules = answerable("score", {"do": "pass-on", "add": 3}, amount=-10, who="next")
    *_, answered = steps(effect("score", 1), answer(1, 1, 2), **rules)
    assert answered["scores"] == [0, 0, -13, 0]
    assert answered["sentence"].endswith(" with 3 points more taken off.")


def test_a_turn_out_of_order_is_told_with_the_cards_that_change_hands():
    passed = (event("pass_card", seat=0, to=1, card=card) for card in ("G8", "R-Skip"))
    events = [event("jump_in", seat=0), match("R4", "B4"), effect("give", 1), *passed]
    events += [event("discard", seat=2, card="G3"), event("end_turn", seat=0)]
    events += [event("end_round", winner=2, points=9, scores=[0, 0, 9, 0])]
    *_, given, _, turn, end = steps(*events, effects=declared("give", amount=2))
    assert (given["hands"][1], given["taken_by"]) == (["G1", "G8", "R-Skip"], 1)
    assert turn["sentence"] == (
        "Ann’s turn in full: jumps in; matches red 4 with blue 4; “Zap {0}”: Ann picks 2 cards "
        "from their hand to give to Bo; Ann hands green 8 and red Skip to Bo; Cy discards green 3; "
        "Ann has 4 cards left."
    )
    assert end["sentence"].startswith("Cy has no cards left, and so goes out in Ann’s turn.")


def test_a_round_can_be_won_by_knock_outs_before_any_turn():
    events = [event("discard", seat=None, card="G-Skip"), event("refill", card="R5")]
    events += [effect("knock-out", 1, 2, 3), *(event("knock_out", seat=s) for s in (1, 2, 3))]
    events += [event("end_round", winner=0, points=8, scores=[8, 0, 0, 0])]
    effects = declared("knock-out", when="turned-up", who="others")
    *_, end, dealt = shown = steps(*events, deal(), effects=effects)
    assert [step["where"] for step in shown[:-1]] == ["Round 1"] * 8
    assert (end["row"], end["left"], dealt["left"]) == (
        ["B-Twelve", "R4", "R9", "R5"],
        [1, 2, 3],
        [],
    )
    file, rules = io.StringIO(), Rules(cards=CARDS, effects=effects)
    transcript.show(logged(events, rules), [], file, rules)
    text = " ".join(file.getvalue().split())
    assert "Before the first turn, the first row loses G-Skip (the row gets R5); “Zap" in text
    assert "Di is knocked out. Every opponent of Ann is knocked out. Ann wins round 1" in text


def test_a_round_that_stalls_early_is_put_down_to_its_effects():
    end = event("end_round", winner=None, points=0, scores=[0] * 4)
    assert "too many effects" in steps(end, effects=declared("draw"))[1]["sentence"]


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
