"""Figures are written to the precision that is known, and no further."""

import pytest

from reports.stats.statistic import Estimate
from reports.wording import (
    estimate_cell,
    format_frequency,
    format_value,
    format_win_rate,
    prose_list,
)


def around(value, margin):
    return Estimate(value, value - margin, value + margin)


@pytest.mark.parametrize(
    ("estimate", "percent", "text"),
    [
        (around(0.251234, 0.0008), True, "25.12% (25.04% to 25.20%)"),
        (around(0.251234, 0.031), True, "25% (22% to 28%)"),
        (around(41.2345, 0.3), False, "41.2 (40.9 to 41.5)"),
        (around(1234.5, 42), False, "1,230 (1,190 to 1,280)"),
        (around(-0.001, 0.3), False, "0.0 (−0.3 to 0.3)"),
        (Estimate(7.3333), False, "7.3"),
        (Estimate(), False, "–"),
    ],
)
def test_digits_stop_where_the_precision_does(estimate, percent, text):
    cell = estimate_cell(estimate, percent)
    assert (f"{cell.text} ({cell.note})" if cell.note else cell.text) == text


def test_sentences_use_fewer_digits_than_tables():
    assert format_value(around(41.2345, 0.003)) == "41"
    assert format_win_rate(around(0.91034, 0.0005)) == "91.0%"
    assert format_win_rate(around(0.7, 0.1000001)) == "70% (60% to 80%)"


def test_nearly_always_is_not_rounded_to_always():
    assert format_value(around(0.9996, 0.0003), percent=True) == "99.96%"
    assert format_value(Estimate(1, 0.99, 1), percent=True) == "100%"


def test_changes_are_signed():
    shown = estimate_cell(around(0.012, 0.015), percent=True, signed=True)
    assert (shown.text, shown.note, shown.sort) == ("+1%", "0% to +3%", 0.012)


@pytest.mark.parametrize(
    ("estimate", "text"),
    [
        (around(0.203, 0.002), "20% of games"),
        (around(0.00081, 0.0001), "0.08% of games"),
        (around(0.43, 0.002), "43% of games"),
        (around(0.2, 0.1), "roughly 20% of games"),
        (Estimate(0, 0, 0.01), "none of the games played"),
    ],
)
def test_how_often(estimate, text):
    assert format_frequency(estimate, "game") == text


def test_lists():
    assert [prose_list("abc"[:n]) for n in range(4)] == ["", "a", "a and b", "a, b and c"]
