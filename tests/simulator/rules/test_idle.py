"""Warnings of settings and effects that can never matter."""

import pytest

from simulator.rules.idle import idle_warnings
from simulator.rules.options import PRESETS, Rules

NO_MATCHES = {"single_match": "off", "double_match": "off"}
NO_LAYS = {"lay_after_draw": False, "colour_bonus": "off"}
SKIP = {"cards": [{"name": "Skip"}]}


def effect(**fields):
    return {"effects": [{"name": "Mine", "when": "played", "do": "count"} | fields]}


# Rules that earn a warning, a change that puts them right, and part of the warning.
CASES = [
    ({"single_round": True, "scoring": "own-hand"}, {"single_round": False}, "scoring does not"),
    (
        {"single_round": True, "scoring": "own-hand", "elimination": True},
        {"single_round": False},
        "scoring and elimination do not",
    ),
    ({"rounds": 3, "target_score": 50}, {"rounds": 0}, "target_score does not matter"),
    ({"rounds": 3, "round_limit": 2}, {"round_limit": 3}, "Raise round_limit"),
    ({"scoring": "rounds-won"}, {"target_score": 3}, "200 rounds won"),
    ({"call_at": 1, "call_penalty": 0}, {"call_penalty": 1}, "call_at does not matter"),
    (effect(cards=[2]), {"number_copies": [1] * 10}, "the deck has none of its cards"),
    (effect(cards=["yellow"]) | {"colours": 3}, {"colours": 4}, "the deck has none of its cards"),
    (effect(match="triple"), {"triple_match": True}, "these rules have no triple match"),
    (effect(match="double") | {"double_match": "off"}, {"double_match": "product"}, "no double"),
    (effect(match="single") | {"single_match": "off"}, SKIP, "no single match"),
    (effect(match="bonus") | {"colour_bonus": "off"}, {"colour_bonus": "single"}, "no bonus match"),
    (
        effect(match="double-bonus") | {"double_match": "off"},
        {"triple_match": True},
        "no double-bonus match",
    ),
    (effect(when="row-cleared") | NO_MATCHES, {"triple_match": True}, "have no match"),
    (
        effect(cards=["Skip"], match="bonus") | SKIP,
        {"cards.Skip.number": 12},
        "none of its cards can be played in a bonus match",
    ),
    (
        effect(cards=[10], match="double"),
        {"double_match": "either"},
        "none of its cards can be played in a double match",
    ),
    (
        effect(when="matched", cards=[1], match="double"),
        {"effects.1.when": "played"},
        "none of its cards can be matched in a double match",
    ),
    (effect(when="laid") | NO_LAYS, {"colour_bonus": "double"}, "nobody ever lays a card"),
    (effect(do="score") | {"single_round": True}, {"single_round": False}, "can never matter"),
]


@pytest.mark.parametrize(("options", "cure", "warning"), CASES, ids=[case[2] for case in CASES])
def test_a_warning_is_given_until_its_cause_is_removed(options, cure, warning):
    rules = Rules(**options)
    [given] = idle_warnings(rules, players=3)
    assert warning in given
    assert ("“Mine”" in given) == bool(rules.effects)
    assert idle_warnings(rules.replace(**cure), players=3) == []


@pytest.mark.parametrize(
    "options", [effect(do="reverse"), {"scoring": "own-hand", "elimination": True}]
)
def test_what_is_idle_only_between_two_players(options):
    [given] = idle_warnings(Rules(**options), players=2)
    assert "with two players" in given
    assert idle_warnings(Rules(**options), players=3) == []


def test_an_effect_can_be_what_makes_anyone_lay():
    effects = [{"when": "laid", "do": "count"}, {"when": "no-match", "do": "lay"}]
    assert idle_warnings(Rules(**NO_LAYS, effects=effects), players=2) == []


@pytest.mark.parametrize("preset", PRESETS)
def test_no_preset_earns_a_warning(preset):
    assert idle_warnings(PRESETS[preset], players=2) == []
