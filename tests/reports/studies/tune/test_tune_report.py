"""The report of `tune`, from studies whose truth is known."""

from tests.reports.synthetic import (
    checked_analysis,
    study_of,
    table_of,
    tally_of,
    winners_with,
)


def test_tuning_reports_fresh_deals_and_only_tips_that_are_worth_something():
    def table(chance, **tags):
        return table_of(
            tally_of(winners_with([chance, 1 - chance], 5000, len(str(tags)))), "ab", **tags
        )

    tables = [table(0.5, role="before", opponent="b"), table(0.8, role="after", opponent="b")]
    tips = {"Small": 0.45, "Idle": 0.5, "Harmful": 0.6, "Large!": 0.3}
    tables += [table(chance, role="tip", tip=tip) for tip, chance in tips.items()]
    notes = {
        "history": [{"generation": k, "games": 9, "win_rate": 0.99} for k in (1, 2)],
        "tuned": {"name": "t", "text": "", "weights": {"shed": 2}, "start": {}},
    }
    analysis = checked_analysis(study_of("tune", tables, notes, player="a", table_size=2))
    assert analysis.frames["tips"]["tip"].tolist() == ["Large!", "Small"]
    assert "stronger" in analysis.page.findings[0] and "99" not in str(analysis.page.findings)
