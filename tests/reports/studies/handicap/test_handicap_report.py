"""The report of `handicap`, from studies whose truth is known."""

from dataclasses import replace

import pytest

import dossim
from simulator.rules.options import Rules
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


def group(confirmed, deals=20_000, rules=None):
    """Report on a, b and c, for whom the search ended on head starts of 90, 50 and 0."""

    def table(chances, starts, **tags):
        played = table_of(tally_of(winners_with(chances, deals), 3), "abc", rules, **tags)
        players = [
            replace(each, spec=spec, settings=settings(start))
            for each, spec, start in zip(played.players, specs(starts), starts, strict=True)
        ]
        return replace(played, players=players)

    def settings(start):
        traits = {"head_start": start} if start else {}
        return {"traits": traits, "changes": traits}

    def specs(starts):
        return [f"{n}:head_start={s}" if s else n for n, s in zip("abc", starts, strict=True)]

    found = {"cards": [7] * 3, "head_starts": [90, 50, 0]}
    tables = [
        table([0.1, 0.3, 0.6], [0] * 3, role="unaided"),
        table([1 / 3] * 3, found["head_starts"], role="trial", **found),
        table(confirmed, found["head_starts"], role="confirm", **found),
    ]
    return checked_analysis(study_of("handicap", tables, {"handicaps": []}, players=["c"]))


def test_a_group_is_even_only_if_everyone_is_on_the_fresh_deals():
    even, uneven = group([1 / 3] * 3), group([1 / 3, 0.3, 2 / 3 - 0.3])
    specs = ["a:head_start=90", "b:head_start=50", "c"]
    assert [each["player"] for each in even.summary["players"]] == specs
    assert even.page.findings[0].startswith("Give a a head start of 90 points, b a head start of")
    assert [each["player"] for each in uneven.summary["players"]] == [None] * 3
    assert [each["closest"] for each in uneven.summary["players"]] == specs
    assert uneven.page.findings[0].startswith("No handicaps that were tried make the game even")


def test_a_group_tried_on_few_games_is_not_called_settled():
    assert "more games" in group([1 / 3] * 3, deals=50).page.findings[0]


def test_where_the_lowest_score_wins_a_group_is_told_its_first_scores():
    findings = group([1 / 3] * 3, rules=Rules(scoring="own-hand")).page.findings
    assert findings[1].endswith("start a at 0, b at 40 and c at 90.")


def test_two_players_are_listed_too():
    summary = handicap(0.5).summary
    weak, strong = summary["players"]
    assert weak["win_rate"] == summary["win_rate"]
    assert strong["win_rate"]["value"] == pytest.approx(1 - weak["win_rate"]["value"])
