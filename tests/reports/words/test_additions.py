"""New cards and effects, and changes to them, in words."""

import pytest

from reports.words import additions
from reports.words.additions import card_sentence, effect_sentence
from reports.words.changes import changes_phrase
from simulator.rules import effects
from simulator.rules.options import Rules

SKIP = {"name": "Skip"}
DRAW = {"name": "Ouch", "when": "played", "cards": ["Skip"], "do": "draw"}


def test_every_trigger_match_action_and_target_has_words():
    assert tuple(additions.TRIGGERS) == effects.WHEN.words
    assert tuple(additions.MATCHES) == (None, *effects.MATCH.words)
    assert tuple(additions.ACTIONS) == effects.DO.words
    assert tuple(additions.TARGETS) == effects.WHO.words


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
