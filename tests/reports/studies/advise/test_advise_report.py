"""The report of `advise`, from studies whose truth is known."""

import pytest

from reports.page import for_terminal
from reports.views import html
from tests.reports.synthetic import checked_analysis, study_of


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
    (close,) = advice(("R7", 600, 0), ("W2", 590, 9)).page.findings
    assert close.startswith("Too close to call")


def test_the_page_opens_with_the_cards_and_the_best_move():
    page = advice(("draw", 300, 0), ("R7", 600, 5)).page
    position, best = page.lead
    assert position.groups == {"Your hand": ["R1"], "The centre row": ["R7"]}
    assert best.rows[0][0].text == "R7" and page.next_step == "R7."
    assert b'data-card="R1"' in html.render(page)["report.html"]


def test_points_are_left_out_where_they_do_not_count():
    analysis = advice(("R7", 600, 0), ("W2", 590, 9), single_round=True)
    assert len(analysis.page.findings) == 1
    assert for_terminal(analysis.page.blocks)[0].columns == ["Move", "Wins the round"]
    assert analysis.summary["moves"][1]["points"]["value"] == 9


def turn(text, wins, out=0, **facts):
    """Make a turn of 6,400 rollouts, whose buckets vary about `wins` in 100 as all turns' do."""
    won = [wins + (bucket % 3 - 1) * 5 * (wins < 100) for bucket in range(64)]
    totals = {"rollouts": [100] * 64, "rounds_won": won, "games_won": [each / 2 for each in won]}
    totals |= {"points": won, "out_at_once": [out] * 64}
    plain = {"goes_out": out == 100, "draws": False, "hand": [] if out == 100 else ["Y1"]}
    plain |= {"lays": 0, "effects": [], "opponents_draw": 0, "penalty": 0}
    return {"text": text, "totals": totals} | plain | facts


def advice_on(*turns):
    notes = {"turns": list(turns), "next_moves": list(turns), "situation": "Your turn."}
    study = study_of("advise", [], notes)
    study.versions["advice"] = 3
    return checked_analysis(study)


def test_turns_are_compared_in_pairs_and_only_they_reach_the_terminal():
    analysis = advice_on(turn("a", 60), turn("b", 61, lays=1, opponents_draw=2))
    best, does = analysis.page.findings
    assert best.startswith("Best: “b”")
    assert does.endswith(
        " leaves you Y1 (choose what to lay once the row is refilled) and makes each opponent "
        "draw 2 cards."
    )
    assert [grid.title for grid in for_terminal(analysis.page.blocks)] == ["Turns"]


def test_a_turn_that_wins_more_rounds_but_fewer_games_is_named():
    greedy = turn("b", 70)
    greedy["totals"]["games_won"] = turn("b", 40)["totals"]["games_won"]
    best, _, rival = advice_on(turn("a", 60), greedy).page.findings
    assert best.startswith("Best: “a”")
    assert "“b” would be better: it wins the round 70% of the time, against 60% for “a”" in rival


def test_turns_that_come_to_the_same_are_not_rivals():
    certain_draw = turn("draw", 100, 100, goes_out=False, draws=True, hand=["Y1"])
    best, _ = advice_on(certain_draw, turn("out", 100, 100), turn("wait", 40)).page.findings
    assert best.startswith("Best: “out”") and "against 20" in best
    best, _ = advice_on(turn("a", 60), turn("b", 60)).page.findings
    assert best.endswith("no other turn does better.")


def test_advice_saved_without_turns_leads_with_its_moves():
    analysis = advice(("draw", 300, 0), ("R7", 600, 5))
    (grid,) = for_terminal(analysis.page.blocks)
    assert analysis.summary["turns"] == [] and grid.csv == "moves"
