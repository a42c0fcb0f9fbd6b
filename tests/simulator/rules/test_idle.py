"""Warnings of settings, effects and answers that can never matter."""

from pathlib import Path

import pytest

from simulator.rules.files import load_rules
from simulator.rules.idle import idle_warnings
from simulator.rules.options import PRESETS, Rules

NO_MATCHES = {"single_match": "off", "double_match": "off"}
NO_LAYS = {"lay_after_draw": False, "colour_bonus": "off"}
SKIP = {"cards": [{"name": "Skip"}]}


def effect(**fields):
    return {"effects": [{"name": "Mine", "when": "played", "do": "count"} | fields]}


def answer(**fields):
    return {"answers": [{"name": "Mine", "to": ["bonus"], "with": [7], "do": "cancel"} | fields]}


def condition(text):
    return effect(**{"if": text})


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
    ({"jump_in": True, "number_copies": [1] * 10}, {"decks": 2}, "no two cards alike"),
    ({"jump_in": True, "single_match": "off"}, SKIP, "a jump-in is a single"),
    (
        {"opening_row": "numbers", "wild_dos_copies": 0, "wild_number_copies": 0},
        SKIP,
        "only number cards",
    ),
    (
        effect(when="turned-up", cards=["W2", "#"]) | {"opening_row": "numbers"},
        {"effects.1.cards": ["W2", "red"]},
        "replaces all of its cards",
    ),
    (
        effect(do="draw", until=["yellow"]) | {"colours": 3},
        {"colours": 4},
        "none of its `until` cards",
    ),
    (effect(do="draw", until=[2]), {"effects.1.until": "W2"}, 'write "W2" in its `until`'),
    (effect(do="draw", up_to=1), {"effects.1.when": "last-card"}, "nobody draws"),
    (
        effect(do="discard", cards=["W2"], which="same-colour"),
        {"effects.1.cards": "#"},
        "has a colour",
    ),
    (
        effect(do="discard", cards=["Skip"], which="same-number") | SKIP,
        {"cards.Skip.number": 3},
        "has a number",
    ),
    (effect(when="last-card", do="give"), {"effects.1.do": "steal"}, "no cards left"),
    (effect(when="last-card", do="skip"), {"effects.1.do": "draw"}, "the round is over"),
    (condition("players == 2"), {"scoring": "own-hand", "elimination": True}, "this many players"),
    (condition("players == 2"), {"effects.1.do": "knock-out"}, "this many players"),
    (condition("players > 10"), {"effects.1.if": "players > 2"}, "never holds."),
    (condition("cards_held > 108"), {"decks": 2}, "never holds."),
    (condition("5 < turn < 6"), {"effects.1.if": "5 < turn < 7"}, "never holds."),
    (condition("false"), {"effects.1.if": "true"}, "never holds."),
    (
        condition("score < 0"),
        {"effects.1.do": "score", "effects.1.amount": -5},
        "never holds.",
    ),
    (
        condition("cards_held < next_cards < cards_held"),
        {"effects.1.if": "5 < cards_held < next_cards < 8"},
        "never holds.",
    ),
    (condition("players == 2 or 3"), {"effects.1.if": "score / 7 == 11"}, "always holds"),
    (answer(**{"with": ["yellow"]}) | {"colours": 3}, {"colours": 4}, "can never be given"),
    (answer(**{"with": [2, 7]}), {"answers.1.with": "W2"}, 'write "W2" in its `with`'),
    (answer() | {"bonus_draw": 0}, {"bonus_draw": 1}, "nobody draws for a double colour match"),
    (
        answer(to=["Mine"]) | effect(when="last-card", do="draw", who="me"),
        {"effects.1.who": "next"},
        "a player who has no cards",
    ),
]


@pytest.mark.parametrize(("options", "cure", "warning"), CASES, ids=[case[2] for case in CASES])
def test_a_warning_is_given_until_its_cause_is_removed(options, cure, warning):
    rules = Rules(**options)
    [given] = idle_warnings(rules, players=3)
    assert warning in given
    assert ("“Mine”" in given) == bool(rules.effects or rules.answers)
    assert idle_warnings(rules.replace(**cure), players=3) == []


@pytest.mark.parametrize(
    "options",
    [effect(do="reverse"), {"scoring": "own-hand", "elimination": True}, {"jump_in": True}],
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


def test_an_answer_to_an_effect_that_never_happens():
    rules = Rules(**effect(do="draw", match="triple"), **answer(to=["Mine"]))
    assert "can never be given: “Mine” never happens" in idle_warnings(rules, players=3)[1]
    assert len(idle_warnings(rules.replace(**{"answers.1.to": "[Mine,bonus]"}), players=3)) == 1


@pytest.mark.parametrize(("name", "fewest"), [("action-cards", 2), ("showdown", 3)])
def test_a_card_may_do_one_thing_for_two_players_and_another_for_more(name, fewest):
    rules = load_rules(Path(__file__).parents[3] / "examples" / "rules" / f"{name}.toml")
    assert [each for players in range(fewest, 7) for each in idle_warnings(rules, players)] == []
