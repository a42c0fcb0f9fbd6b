"""Changing one field of a new card, an effect or an answer, as --set does."""

import random
from dataclasses import replace

import pytest

from simulator.errors import InputError
from simulator.rules.changes import changed, changes_text, read_changes
from simulator.rules.effects import Effect
from simulator.rules.options import Rules
from tests.oracle.mixes import mixed_table

RULES = Rules(
    cards=[{"name": "Skip"}, {"name": "Swap", "wild": True}],
    effects=[
        {"name": "Draw more", "when": "played", "cards": ["Skip"], "do": "draw"},
        {"when": "no-match", "do": "skip"},
    ],
)
(SKIP, SWAP), (DRAW, MISS) = RULES.cards, RULES.effects


def after(text, rules=RULES):
    return changed(rules, read_changes(text))


@pytest.mark.parametrize(
    ("text", "cards", "effects"),
    [
        ("cards.Skip.copies=3", [replace(SKIP, copies=3), SWAP], [DRAW, MISS]),
        ("Cards.swap.Number=0", [SKIP, replace(SWAP, number=0)], [DRAW, MISS]),
        ("cards.Swap=off", [SKIP], [DRAW, MISS]),
        ("effects.1.amount=2", [SKIP, SWAP], [replace(DRAW, amount=2), MISS]),
        ("effects.draw-more.who=me", [SKIP, SWAP], [replace(DRAW, who="me"), MISS]),
        ("effects.1.cards=[7,swap]", [SKIP, SWAP], [replace(DRAW, cards=(7, "Swap")), MISS]),
        ("effects.2.do=reverse", [SKIP, SWAP], [DRAW, Effect("effect 2", "no-match", "reverse")]),
        ("effects.1=off,effects.2.who=me", [SKIP, SWAP], [replace(MISS, who="me")]),
        ("cards.Skip=off,effects.1=off", [SWAP], [MISS]),
        ("cards=off,effects.1=off", [], [MISS]),
        ("cards=off,effects=off", [], []),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_dotted_key_changes_only_what_it_names(text, cards, effects):
    assert after(text) == Rules(cards=cards, effects=effects)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cards.Hop.copies=1", "no card 'hop'. Choose from: Skip, Swap."),
        ("cards.Skip.copys=1", "cards.Skip: Unknown key of a card 'copys'. Did you mean 'copies'"),
        ("cards.Skip.copies=11", "cards.Skip: copies must be a whole number from 0 to 10"),
        ("cards.Skip=3", "as in cards.Skip.copies=3"),
        ("cards.Skip=off", "effects.Draw more: 'Skip' is not a card of these rules"),
        ("effects.0.amount=1", "no effect '0'. Choose from: 1 (Draw more), 2 (effect 2)."),
        ("effects.3.amount=1", "no effect '3'"),
        ("effects.2.amount=2", "effects.2: Remove `amount`"),
        ("effects.1.amount=1..3", "give a sweep"),
        ("effects.1.amount=1,effects.1.amount=2", "twice"),
        ("effects.1.amount=1,effects.draw more.amount=2", "amount of Draw more is set twice"),
    ],
)
def test_a_wrong_dotted_key_is_explained(text, message):
    with pytest.raises(InputError) as caught:
        after(text)
    assert message in str(caught.value)


def test_a_dotted_key_needs_rules_that_have_such_entries():
    with pytest.raises(InputError, match="Declare them in a rule file"):
        after("effects.1.amount=2", Rules())


def test_a_change_of_one_field_is_written_as_its_dotted_key():
    text = "hand_size=5,cards.Skip.copies=3,effects.Draw more.amount=2,effects.2=off"
    assert changes_text(RULES, after(text)) == text


ANSWERED = Rules(
    cards=[{"name": "Draw Two"}],
    effects=[
        {"name": "Draw two", "when": "played", "do": "draw", "amount": 2, "optional": True},
        {"name": "Miss", "when": "played", "do": "skip", "if": "players > 2"},
        {"name": "Fine", "when": "no-match", "do": "score"},
    ],
    answers=[
        {"to": ["Miss"], "with": [7], "do": "cancel"},
        {"name": "Stack", "to": ["Draw two", "Miss"], "with": [8], "do": "pass-on", "add": 2},
    ],
)


@pytest.mark.parametrize(
    "text",
    [
        "cards.Draw Two.copies=3",
        "effects.Draw two.optional=false",
        "effects.Miss.if=players == 2",
        "effects.Miss=off",
        "effects.Fine.amount=-20",
        "answers.Stack.add=3",
        "answers.Stack.with=[8,Draw Two]",
        "answers.Stack.do=cancel",
        "answers.1=off",
        "answers=off",
    ],
)
def test_a_new_field_is_changed_and_written_by_its_dotted_key(text):
    written = changes_text(ANSWERED, after(text, ANSWERED))
    assert written == text.replace("answers=off", "answers.1=off,answers.Stack=off")


def test_another_way_of_saying_how_many_takes_the_place_of_the_amount():
    text = "effects.draw-two.up_to=7,answers.stack.add=0"
    rules = after(text, ANSWERED)
    assert (rules.effects[0].amount, rules.effects[0].up_to) == (None, 7)
    assert changes_text(ANSWERED, rules) == "effects.Draw two.up_to=7,answers.Stack.add=0"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("effects.Miss=off", [(("Draw two",), 2)]),
        ("effects.Miss=off,answers.2.add=3", [(("Draw two",), 3)]),
        ("effects.Miss=off,answers.1.with=9", [(("Draw two",), 2)]),
        ("effects.Miss=off,answers.1.to=bonus", [(("bonus",), None), (("Draw two",), 2)]),
        ("effects.1=off,answers.Stack.add=3", [(("Miss",), None), (("Miss",), 0)]),
        ("effects=off", []),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_effect_that_is_removed_is_no_longer_answered(text, left):
    rules = after(text, ANSWERED)
    assert [(answer.to, answer.add) for answer in rules.answers] == left
    assert after(changes_text(ANSWERED, rules), ANSWERED) == rules


@pytest.mark.parametrize("change", [{"effects.1.do": "give"}, {"answers.1.to": ["a, b"]}])
def test_a_change_that_drops_a_switch_or_lists_an_odd_name_reads_back(change):
    effect = {"name": "a, b", "when": "played", "do": "draw", "misses_turn": True}
    before = Rules(effects=[effect], answers=[{"to": "bonus", "with": 7, "do": "cancel"}])
    rules = before.replace(**change)
    assert after(changes_text(before, rules), before) == rules


@pytest.mark.parametrize("text", ["answers.Stack.to=Mis", "effects.Miss.name=Hop"])
def test_an_answer_is_not_lost_by_a_slip_or_a_new_name(text):
    with pytest.raises(InputError, match="no effect named 'Mis"):
        after(text, ANSWERED)


def with_effects_named(*names):
    return Rules(effects=[{"name": name, "when": "played", "do": "skip"} for name in names])


def test_a_number_that_is_one_effect_s_name_and_another_s_place_is_refused():
    rules = with_effects_named("2", "Seven")
    with pytest.raises(InputError, match="Rename the one that is called 2"):
        after("effects.2=off", rules)
    assert after("effects.1=off", rules) == with_effects_named("Seven")
    assert after("effects.Seven=off", rules) == with_effects_named("2")
    assert after("effects.7=off", with_effects_named("7", "Go")) == with_effects_named("Go")


@pytest.mark.parametrize("names", [("2", "Seven"), ("2", "1"), ("Mr. X", "a=b, c"), ("1", "2")])
def test_the_removal_of_an_effect_is_written_so_that_it_reads_back_whatever_the_names(names):
    rules = with_effects_named(*names)
    for kept in map(with_effects_named, names):
        assert after(changes_text(rules, kept), rules) == kept


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Party", "hand_size=5", "Party with hand_size=5"),
        ("Party", "hand_size=7", "Party"),
        ("Party", "row_size=2,effects.draw-more=off", "Party with effects.Draw more=off"),
        ("Party", "effects.1.amount=2", "Party with effects.1.amount=2"),
        ("Party", "cards=off,effects=off", "Party with cards=off, effects=off"),
        ("P" * 60, "hand_size=5,row_size=3", "P" * 60 + " with 2 changes"),
        ("P" * 80, "hand_size=5", "P" * 66 + " with 1 change"),
        (None, "hand_size=5", None),
    ],
)
def test_changed_rules_are_called_by_their_name_and_the_changes(name, text, expected):
    assert after(text, RULES.replace(name=name)).name == expected


def test_what_differs_between_any_two_rule_sets_turns_one_into_the_other():
    chance = random.Random(1)
    for _ in range(30):
        one, other = (mixed_table(chance, ["greedy"]).rules for _ in range(2))
        assert after(changes_text(one, other), one) == other
