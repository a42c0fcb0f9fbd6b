"""Rule sets: their checks, their deck and their page of the manual."""

import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.cards import card_name
from simulator.config.values import written
from simulator.errors import InputError
from simulator.rules.deck import deck_of, points_of
from simulator.rules.options import OPTIONS, PRESETS, Rules, differences
from tests.refusals import unless_refused

MANUAL = Path(__file__).parents[3] / "docs" / "rules.md"


def test_the_official_deck():
    deck = deck_of(Rules())
    copies = Counter(card_name(card, ()) for card in deck)
    assert len(deck) == 108
    assert [copies[card] for card in ("R1", "G2", "B5", "Y6", "R#", "W2")] == [3, 0, 3, 2, 2, 12]
    assert sum(points_of(card, Rules()) for card in deck) == 4 * (39 + 80 + 80) + 12 * 20


def test_options_are_read_in_any_spelling_and_the_name_is_no_part_of_equality():
    rules = Rules(name="Mine", **{"Color-Bonus": "No"})
    assert rules == PRESETS["no-colour-bonus"]
    assert repr(rules) == "Rules(colour_bonus='off')"


def test_replace_changes_only_what_is_given():
    before = Rules(hand_size=5)
    assert differences(before, before.replace(decks="2")) == {"decks": 2}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"hand_sise": 5}, "Did you mean 'hand_size'"),
        ({"hand_size": 31}, "from 1 to 30, not '31'"),
        ({"colours": 2, "colors": 3}, "given twice"),
        ({"turn_limit": 10_001}, "limit of 10,000,000"),
    ],
)
def test_wrong_options_are_explained(options, cause):
    with pytest.raises(InputError, match=cause):
        Rules(**options)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(
    st.dictionaries(
        st.sampled_from(list(OPTIONS)),
        st.integers(-1, 12) | st.floats() | st.booleans() | st.none() | st.text(),
        max_size=2,
    )
)
def test_any_options_give_rules_or_an_input_error(options):
    if rules := unless_refused(Rules, **options):
        assert Rules(**rules.to_dict()) == rules


def table_under(heading):
    section = MANUAL.read_text(encoding="utf-8").split(f"## {heading}\n")[1].split("\n## ")[0]
    return [line.strip("| ").split(" | ") for line in re.findall(r"^\| `.*", section, re.M)]


def test_the_manual_lists_every_option_as_it_is_declared():
    assert table_under("Options") == [
        [f"`{key}`", f"`{written(option.default)}`", option.value_type.allowed, option.meaning]
        for key, option in OPTIONS.items()
    ]


def test_the_manual_lists_every_preset_with_its_changes():
    listed = {name: re.findall("`(.*?)`", changes) for name, changes, _ in table_under("Presets")}
    assert listed == {
        f"`{name}`": [f"{key}={written(v)}" for key, v in differences(Rules(), rules).items()]
        for name, rules in PRESETS.items()
    }
