"""The report of `tune`, from studies whose truth is known."""

from dataclasses import replace

import pytest

from reports.stats.statistic import UNKNOWN
from reports.studies.tune.report import tip_finding
from simulator.results.saved_study import Settings
from tests.reports.synthetic import checked_analysis, study_of, table_of, tally_of, winners_with

NOTES = {
    "history": [{"generation": k, "games": 9, "win_rate": 0.99} for k in (1, 2)],
    "tuned": {"name": "t", "text": "", "weights": {"shed": 2}, "start": {}},
}


def table(chance, **tags):
    return table_of(
        tally_of(winners_with([chance, 1 - chance], 5000, len(str(tags)))), "ab", **tags
    )


def tuning(*tips, changes=None, **chances):
    """With no `changes`, the weights that it began from are unknown."""
    tables = [table(chance, role=role, opponent="b") for role, chance in chances.items()]
    if changes is not None:
        settings = Settings(traits=changes, changes=changes)
        tables[0].players[0] = replace(tables[0].players[0], settings=settings)
    notes = NOTES | ({"start_is_unknown": True} if changes is None else {})
    return checked_analysis(study_of("tune", [*tables, *tips], notes, player="a", table_size=2))


def test_tuning_reports_fresh_deals_and_only_tips_that_are_worth_something():
    chances = {"Small": 0.45, "Idle": 0.5, "Harmful": 0.6, "Large!": 0.3}
    tips = [table(chance, role="tip", tip=tip) for tip, chance in chances.items()]
    analysis = tuning(*tips, changes={}, before=0.5, after=0.8)
    assert analysis.frames["tips"]["tip"].tolist() == ["Large!", "Small"]
    assert analysis.page.findings[0].startswith("The new strategy is stronger than the original")
    assert "99" not in str(analysis.page.findings)
    (row,) = analysis.summary["strength"]
    assert (row["start"], row["search_gain"]) == (row["before"], row["difference"])


def test_a_tip_that_is_worth_one_win_reads_properly():
    tip = {"tip": "Keep wilds.", "worth": replace(UNKNOWN, value=0.01)}
    assert "costs about 1 win in 100 games" in tip_finding(tip, 0)


def test_the_search_gets_no_credit_for_its_starting_weights():
    analysis = tuning(changes={}, before=0.5, start=0.59, after=0.59)
    _, untuned, origin = analysis.page.findings
    assert untuned.startswith("Untuned, a wins") and "which wins 5" in origin
    assert "its result is not clearly stronger" in origin
    assert analysis.page.next_step.startswith("To gain more")
    row = analysis.frames["strength"].iloc[0]
    found = row[["start", "search_gain", "difference"]].tolist()
    assert found == pytest.approx([0.59, 0, 0.09], abs=0.02)


def test_the_next_step_is_to_use_the_file_only_if_it_is_better():
    assert (
        "such as tuned.toml. To use it" in tuning(changes={}, before=0.5, after=0.6).page.next_step
    )
    assert tuning(changes={}, before=0.5, after=0.5).page.next_step.startswith("Keep the original")


def test_a_start_that_was_never_measured_is_not_guessed():
    analysis = tuning(before=0.5, after=0.6)
    assert analysis.summary["strength"][0]["start"]["value"] is None
    assert analysis.page.findings[0].startswith("The new strategy is stronger than the original")
    assert "was not measured" in analysis.page.findings[2]


def test_the_tuned_player_keeps_their_traits_but_not_their_weights():
    changes = {"head_start": 50, "shed": 3}
    result, origin = tuning(changes=changes, before=0.5, after=0.6).page.findings
    assert "it (with a head start of 50 points) wins" in result
    assert "a (with a head start of 50 points and shed=3) wins" in origin
