"""Each kind of value, in the spellings that people use."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.config.values import (
    Choice,
    Flag,
    FloatRange,
    IntList,
    IntRange,
    Name,
    as_list,
    read_value,
    written,
)
from simulator.errors import InputError

WHOLE = IntRange(0, 10**9)
BONUS = Choice(("both", "single", "off"))
THREE = IntList(3, IntRange(0, 10))


@pytest.mark.parametrize(
    ("kind", "spellings", "value"),
    [
        (WHOLE, [5, 5.0, "5", " 5.0 ", "+5", "05"], 5),
        (WHOLE, ["1e6", "1M", "1000k", "1_000_000", "1,000,000"], 1_000_000),
        (IntRange(0, 2**53), ["9007199254740991"], 2**53 - 1),
        (FloatRange(), [-0.5, "-.5", "−0.5", "-5e-1"], -0.5),
        (Flag(), [True, 1, "Yes", "ON", "true"], True),
        (Flag(), [False, 0, "no", "Off", "FALSE"], False),
        (BONUS, [True, "yes", "Both"], "both"),
        (BONUS, [False, "No", "OFF"], "off"),
        (Choice(("any", "drawn-card")), ["Drawn Card", "drawn_card"], "drawn-card"),
        (THREE, [[3, 0, "2"], "[3,0,2]", "3 0 2", "(3, 0, 2)"], (3, 0, 2)),
        (Name(), ["Kids' table", " Kids'\ttable\n"], "Kids' table"),
    ],
)
def test_spellings_of_one_value_read_alike(kind, spellings, value):
    for spelling in [*spellings, written(value)]:
        assert repr(read_value("x", kind, spelling)) == repr(value)


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        (WHOLE, [-1, 5.5, True, None, "", "five", "1.000", "5,5", "1e999", float("nan")]),
        (FloatRange(0, 1), [1.5, "0,5", "nan", float("inf"), "150%", "0,5%", "%"]),
        (FloatRange(0, 60), ["50%"]),
        (Flag(), [2, "maybe", None]),
        (BONUS, ["double", 3]),
        (THREE, [[1, 2], "1,2,11", 5]),
        (Name(), ["", "x" * 81, "a\x1bb", ["a"]]),
    ],
)
def test_a_wrong_value_is_refused_with_what_is_allowed(kind, values):
    for value in values:
        with pytest.raises(InputError, match=f"^x must be {re.escape(kind.allowed)}, not "):
            read_value("x", kind, value)


@pytest.mark.parametrize(
    ("option", "items"),
    [(None, []), ("ab", ["ab"]), (3, [3]), ({"a": 1}, [{"a": 1}]), (range(2), [0, 1])],
)
def test_an_option_for_several_things_takes_one_or_none(option, items):
    assert as_list(option) == items


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.text("0123456789.,_+-ekM []")
    | st.text()
    | st.integers()
    | st.floats()
    | st.lists(st.integers(-1, 11) | st.text(max_size=2), max_size=4)
)
def test_anything_is_refused_or_has_a_form_that_reads_back(typed):
    for kind in (WHOLE, FloatRange(), Flag(), BONUS, THREE, Name()):
        value = kind.convert(typed)
        assert value is None or kind.convert(written(value)) == value
