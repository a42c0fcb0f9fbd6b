"""The report of `advise`, from studies whose truth is known."""

import pytest

from tests.reports.synthetic import (
    checked_analysis,
    study_of,
)


def advice(*moves, **rules):
    rows = [
        {"text": text, "rollouts": 1000, "wins": wins, "points": 1000 * points}
        | {"points_squared": 1000 * (points**2 + 400)}
        for text, wins, points in moves
    ]
    notes = {"moves": rows, "situation": "Your turn."}
    return checked_analysis(study_of("advise", [], notes, rules=rules))


def test_advice_is_ranked_and_hedged():
    clear = advice(("draw", 300, 0), ("R7", 600, 5))
    assert clear.frames["moves"]["text"].tolist() == ["R7", "draw"]
    assert clear.summary["moves"][0]["points"]["high"] == pytest.approx(6.26, abs=0.01)
    assert len(clear.page.findings) == 1 and clear.page.findings[0].startswith("Best: “R7”")
    close, points = advice(("R7", 600, 0), ("W2", 590, 9)).page.findings
    assert close.startswith("Too close to call") and points == (
        "Points favour “W2”: it averages +9 for the round, against 0 for “R7”."
    )


def test_points_are_left_out_where_they_do_not_count():
    analysis = advice(("R7", 600, 0), ("W2", 590, 9), single_round=True)
    assert len(analysis.page.findings) == 1
    assert analysis.page.main_tables[0].columns == ["Move", "Wins the round"]
    assert analysis.summary["moves"][1]["points"]["value"] == 9
