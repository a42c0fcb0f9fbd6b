"""The report of `handicap`, from studies whose truth is known."""

import dossim
from tests.reports.synthetic import (
    checked_analysis,
    study_of,
    table_of,
    tally_of,
    winners_with,
)


def handicap(confirmed, deals=20_000):
    def table(chance, **tags):
        return table_of(tally_of(winners_with([chance, 1 - chance], deals)), "ab", **tags)

    found = {"cards": 7, "head_start": 90}
    tables = [table(0.1, role="unaided"), table(0.3, role="trial", cards=7, head_start=50)]
    tables += [table(0.5, role="trial", **found), table(confirmed, role="confirm", **found)]
    notes = {"handicap": found | {"player": "a:head_start=90"}}
    return checked_analysis(study_of("handicap", tables, notes, weak="a", strong="b"))


def test_a_handicap_is_judged_on_the_fresh_deals():
    even, uneven = handicap(0.5), handicap(0.4)
    assert even.summary["player"] == "a:head_start=90"
    assert even.page.findings[0].startswith("Give a a head start of 90 points")
    assert (uneven.summary["player"], uneven.summary["closest"]) == (None, "a:head_start=90")
    assert uneven.page.findings[0].startswith("No handicap that was tried makes the game even")


def test_a_handicap_tried_on_few_games_is_not_called_settled():
    assert "more games" in handicap(0.45, deals=50).page.findings[0]


def test_handicaps_that_were_given_are_not_called_none():
    given = "random:head_start=5,forget=0.5", "tuned:cards=6"
    result = dossim.handicap(*given, set="target_score=40", games=200, seed=1, workers=1)
    answer, baseline = result.findings[:2]
    assert "random (with forget=0.5)" in answer and "tuned (with a hand of 6 cards)" in answer
    assert baseline.startswith("As given, random (with a head start of 5 points and forget=0.5)")
