"""The common house rules, each on a stacked pile, with `greedy` in every seat."""

import dossim
from tests.simulator.engine.scripted import check_deal

TABLE = "R7 G9 | Y5 Y6 Y4 Y3 Y1 G5 B5"  # The row, and then the pile.
DRAW_TWO = {"name": "Draw two", "when": "played", "cards": ["Draw Two"], "do": "draw", "amount": 2}


def check(hands, expected, cards=(), effects=(), table=TABLE, **options):
    """Left the choice, greedy would not make a match that sets off an effect which hurts it."""
    cards = [{"name": card} if isinstance(card, str) else card for card in cards]
    check_deal(hands.split("|"), table, effects, expected, cards=cards, must_match=True, **options)


def playing(card, do, **fields):
    return {"when": "played", "cards": [card], "do": do, **fields}


def test_stacking():
    check(
        "R-DrawTwo B10 | B-DrawTwo B9 B8 | G1 G1",
        "R-DrawTwo on R7, refill Y5, [draw 1], 1 answers B-DrawTwo, 2 takes Y6 (effect), "
        "2 takes Y4 (effect), 2 takes Y3 (effect), 2 takes Y1 (effect), end, B9 on G9, "
        "refill G5, end, 2 misses",
        cards=["Draw Two"],
        effects=[DRAW_TWO | {"misses_turn": True}],
        answers=[{"to": ["Draw two"], "with": ["Draw Two"], "do": "pass-on", "add": 2}],
    )


def test_stacking_makes_a_fine_larger():
    check(
        "R-Fine B10 | B-Fine B8",
        "R-Fine on R7, refill Y5, [score 1], 1 answers B-Fine, end, draw Y6",
        cards=["Fine"],
        effects=[playing("Fine", "score", amount=-10, who="next", name="Fine")],
        answers=[{"to": ["Fine"], "with": ["Fine"], "do": "reflect", "add": 10}],
    )
    rules = dossim.Rules(
        cards=[{"name": "Fine", "copies": 6}],
        effects=[playing("Fine", "score", amount=-10, who="next", name="Fine")],
        answers=[{"to": ["Fine"], "with": ["Fine"], "do": "reflect", "add": 10}],
    )
    events = dossim.replay(["greedy", "greedy"], rules=rules, seed=1)
    assert {event["add"] for event in events if event["event"] == "answer"} == {-10}


def test_deflecting():
    check(
        "R-DrawTwo B10 | B-Reverse B8 | G1 G1",
        "R-DrawTwo on R7, refill Y5, [draw 1], 1 answers B-Reverse, 0 takes Y6 (effect), "
        "0 takes Y4 (effect), end",
        cards=["Draw Two", "Reverse"],
        effects=[DRAW_TWO],
        answers=[{"to": ["Draw two"], "with": ["Reverse"], "do": "reflect"}],
    )


def test_nope():
    check(
        "R-DrawTwo B10 | B-Nope B8",
        "R-DrawTwo on R7, refill Y5, [draw 1], 1 answers B-Nope, end, draw Y6",
        cards=["Draw Two", "Nope"],
        effects=[DRAW_TWO],
        answers=[{"to": ["Draw two"], "with": ["Nope"], "do": "cancel"}],
    )


def test_jumping_in():
    check(
        "B7 B10 | G1 G1 | Y5 Y8 R10 | B6 B10",
        "B7 on R7, refill Y5, end, 2 jumps in, Y5 on Y5!, refill Y6, lay R10, end, "
        "B10 on R10, B6 on Y6",
        jump_in=True,
    )


def test_swapping_with_a_chosen_player():
    swap = [playing(7, "swap-hands", who="chosen", optional=True)]
    check("B7 B8 B8 B10 | G1 G1 G1 | Y8 Y8", "B7 on R7, refill Y5, [swap-hands 2]", effects=swap)
    check("B7 B10 | G1 G1 G1 | Y8 Y8", "B7 on R7, refill Y5, end", effects=swap)


def test_skipping_two_players():
    check(
        "R-Skip B10 | G1 | G1 | B9 B8",
        "R-Skip on R7, refill Y5, [skip 1 2], end, 1 misses, 2 misses, B9 on G9",
        cards=["Skip"],
        effects=[playing("Skip", "skip", who="next-two")],
    )


def test_reverse_as_a_skip_for_two():
    effects = [playing("Reverse", "reverse"), playing("Reverse", "skip") | {"if": "players == 2"}]
    begins, rules = "R-Reverse on R7, refill Y5, [reverse]", (["Reverse"], effects)
    check("R-Reverse B10 | G1", f"{begins}, [skip 1], end, 1 misses", *rules)
    check("R-Reverse B10 | G1 | B9 B8", f"{begins}, end, B9 on G9", *rules)


def test_no_going_out_on_an_action_card():
    rules = ["Skip"], [{"when": "last-card", "cards": ["Skip"], "do": "draw", "who": "me"}]
    kept_in = "[draw 0], 0 takes Y6 (effect), end, B9 on G9"
    check("R-Skip | B9", f"R-Skip on R7, refill Y5, {kept_in}", *rules)
    check("B7 | B9", "B7 on R7, refill Y5, end, 0 out for 9 (9-0)", *rules)


def test_a_first_card_that_acts():
    check(
        "B10 | B9 B8",
        "[skip 0], 0 misses, B9 on G9",
        cards=["Skip"],
        effects=[{"when": "turned-up", "cards": ["Skip"], "do": "skip", "who": "me"}],
        table="R-Skip G9",
    )


def test_a_first_card_that_is_replaced():
    check(
        "B7 B10 | B9",
        "discard G#, refill W2, discard W2, refill R7, discard R-Skip, refill G9, B7 on R7",
        cards=["Skip"],
        table="R-Skip G# | W2 R7 G9",
        opening_row="numbers",
    )


def test_discard_all():
    check(
        "R-DiscardAll R10 R8 B10 | G1",
        "R-DiscardAll on R7, refill Y5, [discard 0], 0 discards R8, 0 discards R10, end",
        cards=["Discard All"],
        effects=[playing("Discard All", "discard", which="same-colour")],
    )


def test_several_equal_cards_at_once():
    check(
        "B7 G7 Y7 | G1",
        "Y7 on R7, refill Y5, [discard 0], 0 discards G7, 0 discards B7, end, 0 out for 1 (1-0)",
        effects=[{"when": "played", "match": "single", "do": "discard", "which": "same-number"}],
    )


def test_stealing():
    check(
        "R-Thief B10 | B8 B8",
        "R-Thief on R7, refill Y5, [steal 1], B8 from 1 to 0, end",
        cards=["Thief"],
        effects=[playing("Thief", "steal")],
    )


def test_giving_away_the_last_card_is_going_out():
    check(
        "B7 B10 | B8",
        "B7 on R7, refill Y5, [give 1], B10 from 0 to 1, end, 0 out for 18 (18-0)",
        effects=[playing(7, "give", amount=2)],
    )


def test_a_hand_limit():
    check(
        "R-DrawTwo B10 | B8 B8 | B9 B10",
        "R-DrawTwo on R7, refill Y5, [draw 1], 1 takes Y6 (effect), 1 takes Y4 (effect), "
        "[knock-out 1], 1 is knocked out, end, B9 on G9",
        cards=["Draw Two"],
        effects=[DRAW_TWO, {"when": "drawn", "if": "cards_held >= 4", "do": "knock-out"}],
    )


def test_bomb_and_defuse():
    rules = {
        "cards": [{"name": "Bomb", "wild": True, "points": 50}, "Defuse"],
        "effects": [{"name": "Bomb", "when": "drawn", "cards": ["Bomb"], "do": "knock-out"}],
        "answers": [{"to": ["Bomb"], "with": ["Defuse"], "do": "cancel"}],
        "table": "R7 G9 | W-Bomb",
        "after_draw": "none",
    }
    begins = "draw W-Bomb, lay W-Bomb, [knock-out 0]"
    check("B-Defuse B10 | B8", f"{begins}, 0 answers B-Defuse, end", **rules)
    check("B10 | B8", f"{begins}, 0 is knocked out, end, 1 out for 10 (0-10)", **rules)


def test_drawing_until_a_colour():
    check(
        "B7 B10 | B8",
        "B7 on R7, refill Y5, [draw 1], 1 takes Y6 (effect), 1 takes W2 (effect), "
        "1 takes R1 (effect), end",
        effects=[playing(7, "draw", until=["red"])],
        table="R7 G9 | Y5 Y6 W2 R1",
    )


def test_refilling_the_hand():
    check(
        "B7 B9 B10 | B8",
        "B9 on G9, B7 on R7, refill Y5, refill Y6, [draw 0], 0 takes Y4 (effect), "
        "0 takes Y3 (effect), end",
        effects=[{"when": "turn-end", "do": "draw", "who": "me", "up_to": 3}],
    )


def test_points_off_for_going_out():
    check(
        "B7 | B8",
        "B7 on R7, refill Y5, [score 0], end, 0 out for 8 (-10-8)",
        effects=[{"when": "last-card", "do": "score", "amount": -10}],
        scoring="own-hand",
    )
