"""New cards, effects and answers, and changes to them, in words."""

import pytest

from reports.words.additions import (
    action_clause,
    answer_sentence,
    card_sentence,
    effect_sentence,
    legend,
)
from reports.words.changes import changes_phrase
from simulator.rules.options import Rules
from simulator.rules.terms import ACTIONS, TARGETS, TRIGGERS

SKIP = {"name": "Skip"}
DRAW = {"name": "Ouch", "when": "played", "cards": ["Skip"], "do": "draw"}
STACK = {"name": "Stack", "to": ["Ouch"], "with": ["Skip"], "do": "pass-on", "add": 2}


def one_effect(fields):
    rules = Rules(cards=[SKIP, {"name": "Draw Two"}], effects=[DRAW | {"cards": None} | fields])
    return rules.effects[0], rules.cards


@pytest.mark.parametrize(("key", "terms"), [("when", TRIGGERS), ("do", ACTIONS), ("who", TARGETS)])
def test_every_term_has_words_of_its_own(key, terms):
    sentences = {effect_sentence(*one_effect({key: word})) for word in terms}
    assert len(sentences) == len(terms)


@pytest.mark.parametrize(
    ("fields", "clause"),
    [
        ({"misses_turn": True}, "the next player draws 1 card, and misses a turn"),
        ({"until": ["R-DrawTwo"]}, "the next player draws until they get a red Draw Two"),
        ({"up_to": 7, "who": "me"}, "the player draws until they hold 7 cards"),
        ({"do": "score", "amount": -20}, "20 points are taken from the score of the player"),
        (
            {"do": "discard", "which": "same-number"},
            "the player discards every card that they hold of that card's number",
        ),
        (
            {"do": "swap-hands", "optional": True},
            "the player, if they wish, swaps hands with the next player",
        ),
        (
            {"optional": True},
            "the next player draws 1 card, unless the player who set it off declines",
        ),
    ],
)
def test_each_field_in_words(fields, clause):
    assert action_clause(*one_effect(fields)) == clause


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("players == 2", "only 2 players are in the round"),
        ("cards_held >= 15", "they hold at least 15 cards"),
        ("3 > next_cards", "the next player holds fewer than 3 cards"),
        ("cards_in_row != 1", "the size of the row is not 1"),
        ("not cards_in_pile", "the size of the pile is 0"),
        ("score < -5", "their score is less than minus 5"),
        (
            "not (cards_held > 1 and score <= 0)",
            "they hold at most 1 card or their score is more than 0",
        ),
        (
            "(players > 3 or score == 0) and cards_held < 2.5",
            "(more than 3 players are in the round or their score is exactly 0) and the size of "
            "their hand is less than 2.5",
        ),
        (
            "2 * (score + 1000) <= best_other_score",
            "2 times (their score plus 1,000) is at most the best opposing score",
        ),
    ],
)
def test_a_condition_in_words(condition, words):
    clause = action_clause(*one_effect({"if": condition}))
    assert clause == f"if {words}, the next player draws 1 card"


@pytest.mark.parametrize(
    ("fields", "opening", "ending"),
    [
        ({}, "“Ouch”", "passes to the player after them, with 2 cards added"),
        (
            {"to": ["bonus", "Miss"], "do": "reflect", "add": 1},
            "the draw for a double colour match or “Miss”",
            "goes back to whoever sent it, with 1 card added to the draw for a double colour match",
        ),
        ({"do": "cancel", "add": None}, "“Ouch”", "does not happen"),
        (
            {"to": ["Fine"]},
            "“Fine”",
            "passes to the player after them, with 2 points more taken off",
        ),
        (
            {"to": ["Fine", "Miss"]},
            "“Fine” or “Miss”",
            "passes to the player after them, with 2 points more taken off for “Fine”",
        ),
    ],
)
def test_an_answer_in_words(fields, opening, ending):
    fine = DRAW | {"name": "Fine", "do": "score", "who": "next", "amount": -10}
    effects = [DRAW, DRAW | {"name": "Miss", "do": "skip"}, fine]
    rules = Rules(cards=[SKIP], effects=effects, answers=[STACK | fields])
    sentence = answer_sentence(rules.answers[0], rules)
    assert sentence == (
        f"When {opening} is about to fall on a player, they may discard a Skip card so that it "
        f"{ending}."
    )
    assert sentence in legend(rules)[-1]


@pytest.mark.parametrize(
    ("fields", "sentence"),
    [
        ({"amount": 2}, "When a player plays a Skip card, the next player draws 2 cards."),
        (
            {"when": "matched", "cards": [8, "red", "G#", "W2", "B-Skip"], "do": "reverse"},
            "When a player matches an 8, a red card, a green Wild #, a Wild DOS or a blue Skip in "
            "the row, play turns to go the other way.",
        ),
        (
            {"cards": None, "match": "double", "do": "score", "who": "leader"},
            "When a player plays a card in a double match, 1 point is added to the score of the "
            "opponent with the best score.",
        ),
    ],
)
def test_an_effect_in_words(fields, sentence):
    rules = Rules(cards=[SKIP], effects=[DRAW | fields])
    assert effect_sentence(rules.effects[0], rules.cards) == sentence


def test_a_card_in_words():
    rules = Rules(cards=[SKIP, {"name": "Dozen", "number": 12, "wild": True, "copies": 3}])
    assert [*map(card_sentence, rules.cards)] == [
        "2 in each colour, no number, worth 20 points. It matches one card of its colour or of its "
        "name, and earns no colour bonus.",
        "3 in all, wild in colour, number 12, worth 12 points. It matches as any 12 does.",
    ]


def test_changes_to_cards_and_effects_in_words():
    before = Rules(cards=[SKIP], effects=[DRAW])
    assert changes_phrase(Rules(), before, brief=True) == "Skip cards and the effect “Ouch”"
    assert changes_phrase(before, before.replace(**{"effects.1": "off"})) == (
        "the effect “Ouch” taken out"
    )
    assert changes_phrase(before, before.replace(**{"cards.Skip.copies": 3})) == (
        "Skip cards changed (3 in each colour, no number, worth 20 points)"
    )


def test_changes_to_answers_in_words():
    before = Rules(cards=[SKIP], effects=[DRAW])
    after = before.replace(answers=[STACK])
    assert changes_phrase(before, after, brief=True) == "the answer “Stack”"
    assert "3 cards added" in changes_phrase(after, after.replace(**{"answers.Stack.add": 3}))
