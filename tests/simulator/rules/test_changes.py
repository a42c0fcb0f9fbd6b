"""Changing one field of a new card or an effect, as --set does."""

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
        ("cards.Skip=off", "effects.1: 'Skip' is not a card of these rules"),
        ("effects.0.amount=1", "no effect '0'. Choose from: 1 (Draw more), 2 (effect 2)."),
        ("effects.3.amount=1", "no effect '3'"),
        ("effects.2.amount=2", "effects.2: Remove `amount`"),
        ("effects.1.amount=1..3", "takes one value here"),
        ("effects.1.amount=1,effects.1.amount=2", "twice"),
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
    text = "hand_size=5,cards.Skip.copies=3,effects.1.amount=2"
    assert changes_text(RULES, after(text)) == text


def test_what_differs_between_any_two_rule_sets_turns_one_into_the_other():
    chance = random.Random(1)
    for _ in range(30):
        one, other = (mixed_table(chance, ["greedy"]).rules for _ in range(2))
        assert after(changes_text(one, other), one) == other
