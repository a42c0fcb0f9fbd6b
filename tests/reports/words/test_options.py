"""Every value of every rule option has words of its own."""

import pytest

from reports.words.changes import changes_phrase
from reports.words.options import HABITS, rule_phrase
from simulator.config.values import Choice, Flag, IntRange
from simulator.rules.options import OPTIONS, Rules


def values_of(option):
    match option.value_type:
        case Choice():
            return option.value_type.words
        case Flag():
            return [True, False]
        case IntRange(low=low, high=high):
            return {low, low + 1, option.default, high}
    return [list(option.default), [0] * len(option.default), [1] * len(option.default)]


@pytest.mark.parametrize("key", OPTIONS)
def test_each_value_has_its_own_words(key):
    phrases = [rule_phrase(key, value) for value in values_of(OPTIONS[key])]
    assert len(set(phrases)) == len(phrases)
    assert [phrase for phrase in phrases if "=" in phrase or "_" in phrase] == []


def test_several_options_make_one_phrase():
    options = {"hand_size": 1, "max_matches": 0, "colour_bonus": "off"}
    assert changes_phrase(Rules(max_matches=1), Rules(**options)) == (
        "hands of 1 card, no limit on matches in a turn and no colour bonus"
    )


def test_habits_belong_to_options():
    assert HABITS.keys() <= OPTIONS.keys()
