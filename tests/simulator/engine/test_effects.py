"""Each trigger, filter, action and target of an effect, on a stacked pile."""

import pytest

from simulator.rules.effects import DO, MATCH, WHEN, WHO
from tests.simulator.engine.scripted import check_begins, check_deal, events_of

# Seat 0's hand, and what it does to the row R7 G9 before any effect is carried out.
TURNS = {
    "single": ("B7 B10", "B7 on R7, refill Y5"),
    "bonus": ("R7 B8 B10", "R7 on R7!, refill Y5, lay B10"),
    "double": ("B3 Y4 B10", "B3+Y4 on R7, refill Y5"),
    "double bonus": ("R5 W2 B8 B10", "R5+W2 on R7!, refill Y5, lay B10, 1 takes Y6 (bonus)"),
    "triple": ("B1 Y1 G5 B10", "B1+Y1+G5 on R7, refill Y5"),
    "triple bonus": ("R1 R1 R5 B10 B10", "R1+R1+R5 on R7!, refill Y5, lay B10, 1 takes Y6 (bonus)"),
    "wild": ("B# B10", "B# on G9, refill Y5"),
    "both": ("B7 B9 B10", "B9 on G9, B7 on R7, refill Y5, refill Y6"),
    "none": ("B8 B10", "draw Y5, lay B10"),
}
BONUSES = {"bonus": 1, "double bonus": 1, "triple bonus": 1}
# An effect's trigger and filters, and the times that it fires in each turn in which it does.
TRIGGERS = [
    ({"when": "played", "cards": [7]}, {"single": 1, "bonus": 1, "both": 1}),
    ({"when": "played", "cards": [1, 2]}, {"triple": 2, "triple bonus": 2}),
    ({"when": "played", "cards": ["red"]}, BONUSES | {"triple bonus": 3}),
    ({"when": "played", "cards": ["B3", "W2", "#"]}, {"double": 1, "double bonus": 1, "wild": 1}),
    (
        {"when": "played", "cards": ["blue", 9], "match": "single"},
        {"single": 1, "wild": 1, "both": 2},
    ),
    ({"when": "played", "match": "double"}, {"double": 2, "double bonus": 2}),
    ({"when": "matched", "cards": ["green"]}, {"wild": 1, "both": 1}),
    ({"when": "matched", "match": "triple"}, {"triple": 1, "triple bonus": 1}),
    ({"when": "matched", "match": "bonus"}, BONUSES),
    ({"when": "matched", "match": "double-bonus"}, {"double bonus": 1, "triple bonus": 1}),
    ({"when": "laid"}, BONUSES | {"none": 1}),
    ({"when": "laid", "cards": [8]}, {}),
    ({"when": "row-cleared"}, {"both": 1}),
    ({"when": "no-match"}, {"none": 1}),
    ({"when": "drawn"}, {"none": 1, "double bonus": 1, "triple bonus": 1}),
    ({"when": "drawn", "cards": [5]}, {"none": 1}),
    ({"when": "turned-up", "cards": [8]}, {}),
    ({"when": "last-card"}, {}),
    ({"when": "turn-end"}, dict.fromkeys(TURNS, 1)),
]

# Seat 0 matches B7 on R7. The 6 that is then played on Y6 shows who plays next, or with whose hand.
HANDS = ["B7 R6 R10", "G6 G8 G10", "B6 B10", "R8 R8 B8 B8", "Y8 Y8 Y10", "Y6 G8 R10"]
ROW_AND_PILE = "R7 G9 | Y6 Y5 Y4 Y3 Y1 G5"
LEADER = 4
ACTIONS = [
    ([{"do": "count"}], "[count], end, G6 on Y6"),
    ([{"do": "draw"}], "[draw 1], 1 takes Y5 (effect), end"),
    ([{"do": "draw", "who": "me"}], "[draw 0], 0 takes Y5 (effect), end"),
    (
        [{"do": "draw", "who": "previous", "amount": 2}],
        "[draw 5], 5 takes Y5 (effect), 5 takes Y4 (effect), end",
    ),
    ([{"do": "draw", "who": "most-cards"}], "[draw 3], 3 takes Y5 (effect), end"),
    ([{"do": "draw", "who": "leader"}], "[draw 4], 4 takes Y5 (effect), end"),
    (
        [{"do": "draw", "who": "fewest-cards"}] * 2,
        "[draw 2], 2 takes Y5 (effect), [draw 1], 1 takes Y4 (effect), end",
    ),
    ([{"do": "skip", "who": "next"}], "[skip 1], end, 1 misses, B6 on Y6"),
    (
        [{"do": "skip", "who": "others"}, {"do": "skip"}, {"do": "skip", "who": "me"}],
        "[skip 1 2 3 4 5], [skip 1], [skip 0], end, "
        "1 misses, 2 misses, 3 misses, 4 misses, 5 misses, 0 misses, 1 misses, B6 on Y6",
    ),
    ([{"do": "reverse"}], "[reverse], end, Y6 on Y6!"),
    ([{"do": "reverse"}] * 2, "[reverse], [reverse], end, G6 on Y6"),
    (
        [{"do": "score", "who": "next"}, {"do": "reverse"}, {"do": "score", "who": "others"}],
        "[score 1], [reverse], [score 5 4 3 2 1], end",
    ),
    (
        [{"do": "play-again"}] * 2,
        "[play-again], [play-again], end, R6 on Y6, refill Y5, end, draw Y4, lay G10",
    ),
    (
        [{"do": "play-again"}, {"do": "skip", "who": "me"}],
        "[play-again], [skip 0], end, 0 misses, G6 on Y6",
    ),
    ([{"do": "swap-hands"}], "[swap-hands 1], end, R6 on Y6, refill Y5, end, draw Y4, lay B10"),
    ([{"do": "pass-hands"}], "[pass-hands], end, R6 on Y6, refill Y5, end, draw Y4, lay G10"),
    ([{"do": "clear-row"}], "[clear-row], clear_row, refill Y5, refill Y4, end"),
    ([{"do": "draw", "who": "chosen"}], "[draw 2], 2 takes Y5 (effect), end"),
    ([{"do": "discard", "who": "chosen"}], "[discard 3], 3 discards B8, end"),
    ([{"do": "discard", "who": "next-two"}], "[discard 1 2], 1 discards G10, 2 discards B10, end"),
    ([{"do": "give"}], "[give 1], R10 from 0 to 1, end"),
    ([{"do": "steal", "who": "most-cards", "optional": True}], "end"),
    ([{"do": "knock-out", "who": "next"}], "[knock-out 1], 1 is knocked out, end, B6 on Y6"),
]
EVERY_ACTION = [{"do": do} for do in DO.words]


def on_sevens(effects):
    return [{"when": "played", "cards": [7], **effect} for effect in effects]


@pytest.mark.parametrize(("trigger", "firings"), TRIGGERS, ids=str)
def test_an_effect_fires_as_often_as_its_trigger_and_filters_say(trigger, firings):
    for name, (hand, play) in TURNS.items():
        expected = f"{play}, {'[count], ' * firings.get(name, 0)}end"
        effects = [trigger | {"do": "count"}]
        check_deal([hand, "G1 G1"], "R7 G9 | Y5 Y6", effects, expected, triple_match=True)


@pytest.mark.parametrize(("effects", "expected"), ACTIONS, ids=[each for _, each in ACTIONS])
def test_an_action_is_carried_out_on_its_target(effects, expected):
    expected = f"B7 on R7, refill Y6, {expected}"
    # Left the choice, greedy would not set off an effect that hurts it.
    check_deal(HANDS, ROW_AND_PILE, on_sevens(effects), expected, LEADER, must_match=True)


def test_a_lay_is_owed_at_once_and_can_fire_other_effects():
    effects = [{"when": "laid", "do": "count"}, *on_sevens([{"do": "lay"}])]
    check_deal(HANDS, ROW_AND_PILE, effects, "B7 on R7, [lay], refill Y6, lay R10, [count], end")


def test_lays_for_no_match_add_to_the_usual_one():
    effects = [{"when": "no-match", "do": "lay", "amount": 2}]
    expected = "draw Y5, [lay], lay B10, lay B8, lay Y5, end, 0 out for 1 (1-0)"
    check_deal(["B8 B10", "G1"], "R7 G9 | Y5", effects, expected)


def test_effects_wait_in_the_order_fired_and_come_before_the_penalties():
    effects = [
        {"when": "row-cleared", "do": "skip"},
        {"when": "matched", "cards": [7], "do": "reverse"},
        {"when": "played", "do": "count"},
    ]
    cards, players = "B7 B9 B10 | G1 G1 G1 | R7 G9 | Y5 Y6 Y4", ["greedy:forget=1", "greedy"]
    check_begins(
        events_of(cards, players, hand_size=3, call_penalty=1, effects=effects),
        "B9 on G9, B7 on R7, refill Y5, refill Y6, [count], [reverse], [count], [skip 1], "
        "0 takes Y4 (call), end, 1 misses",
    )


def test_going_out_leaves_only_scores_counts_and_the_draws_of_others():
    effects = on_sevens([{"do": "draw", "who": "me"}, *EVERY_ACTION])
    expected = "B7 on R7, [lay], refill Y5, [draw 1], 1 takes Y6 (effect), [score 0], [count], end"
    check_deal(["B7", "G1"], "R7 G9 | Y5 Y6", effects, f"{expected}, 0 out for 7 (8-0)")


def test_a_knocked_out_hand_is_scored_when_a_turn_with_no_effect_ends_the_round():
    effects = on_sevens([{"do": "knock-out", "who": "next"}])
    expected = (
        "B7 on R7, refill Y5, [knock-out 1], 1 is knocked out, end, "
        "B9 on G9, refill Y6, end, 2 out for 11 (0-0-11)"
    )
    check_deal(["B7 B10", "G1", "B9"], "R7 G9 | Y5 Y6", effects, expected)


def test_a_team_scores_once_and_a_partner_is_no_target():
    effects = on_sevens([{"do": "score", "who": "others", "amount": 50}])
    expected = "B7 on R7, refill Y5, [score 1 3], end, 0 out for 4 (4-50-4-50), 1 wins"
    options = {"team_size": 2, "target_score": 50}
    check_deal(["B7", "G1", "B1", "Y3"], "R7 G9 | Y5", effects, expected, **options)


def test_another_round_is_played_while_the_best_score_is_shared():
    effects = on_sevens([{"do": "score", "who": "next", "amount": 20}])
    expected = "B7 on R7, refill Y5, [score 1], end, 0 out for 20 (20-20), 1 starts"
    check_deal(["B7", "W2"], "R7 G9 | Y5", effects, expected, target_score=20, round_limit=2)


def test_every_word_of_an_effect_has_a_script():
    effects = [trigger for trigger, _ in TRIGGERS] + [e for each, _ in ACTIONS for e in each]
    used = {key: {effect.get(key) for effect in effects} for key in ("when", "match", "who", "do")}
    assert used["do"] - {None} == {*DO.words} - {"lay"}  # That has tests of its own.
    for key, choice in {"when": WHEN, "match": MATCH, "who": WHO}.items():
        assert used[key] - {None} == {*choice.words}
