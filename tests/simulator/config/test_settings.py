"""KEY=VALUE[,KEY=VALUE] on the command line."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator.config.settings import read_settings, split_commas
from simulator.errors import InputError


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("", []),
        ("2, 3,4,", ["2", "3", "4"]),
        ("[1,[2,3]],(4,5)", ["[1,[2,3]]", "(4,5)"]),
        ("""a="x,y", 'z,]'""", ['a="x,y"', "'z,]'"]),
        ("O'Neil,D'Arcy", ["O'Neil", "D'Arcy"]),
        ("label=:),b=1", ["label=:)", "b=1"]),
    ],
)
def test_commas_separate_outside_brackets_and_quotes(text, parts):
    assert split_commas(text) == parts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hand-Size = 5, color bonus=Off", {"hand_size": "5", "colour_bonus": "Off"}),
        ("1.slip=0.1", {"1.slip": "0.1"}),
        ("number_copies=[3,0],decks=2", {"number_copies": "[3,0]", "decks": "2"}),
        ("label=Kids' table,slip=0", {"label": "Kids' table", "slip": "0"}),
        ("label='Kids' table, too'", {"label": "Kids' table, too"}),
        ('label="a,b=c"', {"label": "a,b=c"}),
        ("label==1+1", {"label": "=1+1"}),
    ],
)
def test_settings_are_read_as_text(text, expected):
    assert read_settings(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hand_size", "KEY=VALUE"),
        ("=5", "KEY=VALUE"),
        ("slip=0,1", "write numbers as 0.5"),
        ("hand_size=5,Hand-Size=6", "given twice"),
        ("a=[1,2", "Close the bracket"),
        ('label="a,slip=1', "Close the quote"),
        ("label=“a”", "Curly quotes"),
    ],
)
def test_bad_settings_are_explained(text, cause):
    with pytest.raises(InputError, match=cause):
        read_settings(text)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.text("aB1=,.[]()'\" “") | st.text())
def test_any_text_gives_settings_or_an_input_error(text):
    try:
        read = read_settings(f"a={text}")
    except InputError as error:
        assert re.search("Close the|given twice|as a setting|Curly quotes", str(error))
    else:
        assert len(read) == len(split_commas(f"a={text}"))


@settings(derandomize=True, database=None, deadline=None)
@given(st.dictionaries(st.text("ab1.", min_size=1), st.text("aB1=,.[]() ’é")))
def test_quoted_settings_are_read_back_exactly(pairs):
    assert read_settings(",".join(f'{key}="{value}"' for key, value in pairs.items())) == pairs
