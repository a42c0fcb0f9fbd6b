import csv
import io

import pandas as pd
import pytest

from reports.views.csv_files import as_text, csv_bytes


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+1", "@SUM(A1)", "  =1", "\t1", "\r1", "＝1"])
def test_a_formula_is_quoted(text):
    assert as_text(text) == "'" + text


@pytest.mark.parametrize("text", ["", "greedy", "a=1", "-3", "-0.25", "+1e-3", "_mine", "[red]"])
def test_words_and_numbers_are_left_alone(text):
    assert as_text(text) == text


def test_text_is_guarded_in_any_kind_of_column_and_numbers_are_kept():
    frame = pd.DataFrame(
        {
            "=name": ["=1+1", None],
            "kind": pd.Categorical(["@a", 'b,"c"\nd']),
            "mixed": ["-x", -2],
            "change": [-0.1, float("nan")],
            "games": pd.array([2**60 + 1, None], dtype="Int64"),
        }
    )
    assert list(csv.reader(io.StringIO(csv_bytes(frame).decode("ascii")))) == [
        ["'=name", "kind", "mixed", "change", "games"],
        ["'=1+1", "'@a", "'-x", "-0.1", str(2**60 + 1)],
        ["", 'b,"c"\nd', "-2", "", ""],
    ]


def test_accents_come_with_the_mark_that_excel_needs():
    frame = pd.DataFrame({"player": ["Nguyễn"], "rate": [0.25]})
    assert csv_bytes(frame).startswith(b"\xef\xbb\xbf")
    assert pd.read_csv(io.BytesIO(csv_bytes(frame))).equals(frame)


def test_an_empty_frame_keeps_its_headings():
    assert csv_bytes(pd.DataFrame(columns=["a", "b"])) == b"a,b\r\n"
