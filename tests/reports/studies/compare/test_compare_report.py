"""The report of `compare`, from studies whose truth is known."""

import numpy as np
import pytest

from reports.page import Estimate, Grid, Intervals, ReplayBlock, Series
from reports.stats.verdicts import verdicts
from reports.studies.compare import measuring
from reports.studies.compare.charts import axis_limits
from simulator.results.saved_study import Replay
from simulator.rules.options import Rules
from tests.reports.synthetic import checked_analysis, round_robin, study_of, table_of, tally_of

TABLE_KINDS = [(level, players) for level in ("typical", "skilled") for players in (2, 4)]


def main_table(side, level, players, deals, length, stalls=False):
    """The same deals on every side, so that equal lengths give equal tallies."""
    rng = np.random.default_rng([players, len(level)])
    turns = np.rint(length * rng.gamma(25, 0.04, (deals, 1))).astype(int)
    winners = rng.integers(players, size=(deals, 1)) * (not stalls) - stalls
    tally = tally_of(winners, players, turns, starter_game_wins=winners[:, 0] == 0)
    names = [f"a ({seat})" for seat in range(players)]
    return table_of(tally, names, role="main", side=side, table=level, players=players)


def comparison(*lengths, deals=3000, table_kinds=TABLE_KINDS, **options):
    """A variant for each function from a table to its games' length. The baseline's is 100."""
    sides = [lambda *_: 100, *lengths]
    tables = [
        main_table(side, *kind, deals, length(*kind), bool(side and options.get("stalls")))
        for side, length in enumerate(sides)
        for kind in table_kinds
    ]
    side_notes = [
        {"name": f"v{side}", "rules": Rules(hand_size=7 + side).to_dict()}
        for side in range(len(sides))
    ]
    return study_of("compare", tables, {"sides": side_notes})


def grid_of(analysis, slug):
    return next(b for b in analysis.page.blocks if isinstance(b, Grid) and b.slug == slug)


def row_of(grid, label):
    return next(row for row in grid.rows if row[0].text == label)


def verdicts_on(analysis, metric):
    return analysis.frames["changes"].query("metric == @metric")["verdict"].tolist()


def test_length_skill_and_fairness_come_first_in_plain_words():
    analysis = checked_analysis(comparison(lambda *_: 160))
    length, skill, fairness = analysis.page.findings
    assert length == (
        "With hands of 8 cards, games take longer at all 4 tables, by 41%: 34 minutes instead of "
        "24 at a typical table of 2. At a typical table everyone plays like a casual adult."
    )
    assert "verdicts-1-typical-2" in length.grids and length.metrics == ("minutes",)
    assert skill == "The reward for skill has not been measured."
    assert fairness.startswith("Fairness to the first player hardly changes at any table")
    assert verdicts_on(analysis, "median_turns") == ["higher"] * 4
    assert analysis.summary["variants"][0]["differs"] == {"hand_size": {"before": 7, "after": 8}}


def test_the_starters_edge_gets_one_verdict():
    metrics = set(checked_analysis(comparison(lambda *_: 160)).frames["changes"]["metric"])
    assert "starter_wins_game" in metrics and "starter_edge_game" not in metrics


def test_a_reversal_is_told():
    (finding, *_) = checked_analysis(
        comparison(lambda _, players: 160 if players == 2 else 70)
    ).page.findings
    assert "take longer at tables of 2" in finding and "reverses at tables of 4" in finding


def test_an_effect_at_some_tables_is_confined_to_them():
    findings = checked_analysis(
        comparison(lambda level, _: 160 if level == "skilled" else 100)
    ).page.findings
    assert "stay as they were at typical tables, because the rule changed no game" in findings[0]
    assert findings[1].startswith("Games take longer at skilled tables, by 41%")


def test_a_real_change_too_small_to_feel_is_no_finding():
    analysis = checked_analysis(comparison(lambda *_: 103))
    assert analysis.frames["changes"].query("metric == 'minutes'")["difference_low"].min() > 0
    assert verdicts_on(analysis, "minutes") == ["same"] * 4
    assert "length of a game hardly changes at any table" in analysis.page.findings[0]
    verdict = row_of(grid_of(analysis, "verdicts-1-typical-2"), "Playing time (minutes)")[-1]
    assert (verdict.text, verdict.note) == ("same", "a real change, but too small to matter")


def test_equal_tallies_changed_no_game():
    analysis = checked_analysis(comparison(lambda *_: 100))
    (finding,) = analysis.page.findings
    assert "the rule changed no game" in finding
    assert set(analysis.frames["changes"].dropna()["verdict"]) == {"same"}


@pytest.mark.parametrize("length", [100, 300])
def test_one_deal_decides_nothing(length):
    analysis = checked_analysis(comparison(lambda *_: length, deals=1))
    assert set(analysis.frames["changes"]["verdict"]) == {"undecided"}
    assert "too few" in analysis.page.findings[0]


def test_stalling_is_the_finding_and_not_its_side_effects():
    findings = checked_analysis(comparison(lambda *_: 500, stalls=True)).page.findings
    assert (
        "more games stall with no winner at all 4 tables: 100% of games instead of 0%"
        in findings[0]
    )
    assert not any("starts" in finding or "longer" in finding for finding in findings)


def test_stalls_at_any_table_head_the_findings_and_the_summary():
    study = comparison(lambda *_: 160)
    study.tables[5] = main_table(1, "typical", 4, 3000, 500, stalls=True)
    analysis = checked_analysis(study)
    assert "more games stall with no winner at typical tables of 4" in analysis.page.findings[0]
    first_row = [cell.text for cell in grid_of(analysis, "summary-1").rows[0]]
    assert first_row[:3] == ["Unfinished games, at a typical table of 4", "0%", "100%"]


def test_stalls_under_both_sets_of_rules_make_no_finding_on_length():
    study = comparison(lambda *_: 500, table_kinds=TABLE_KINDS[:1], stalls=True)
    study.tables[0] = main_table(0, "typical", 2, 3000, 100, stalls=True)
    assert (
        "a game cannot be judged, because games stall" in checked_analysis(study).page.findings[0]
    )


@pytest.mark.parametrize("variants", [2, 6, 9])
def test_variants_share_the_findings_and_the_largest_effect_comes_first(variants):
    lengths = [lambda *_, k=k: 150 + 20 * k for k in range(variants)]
    analysis = checked_analysis(comparison(*lengths, deals=200, table_kinds=TABLE_KINDS[:1]))
    findings = analysis.page.findings
    assert len(findings) <= 8
    assert findings[0].startswith(f"With hands of {7 + variants} cards, games take longer")
    if variants == 2:
        assert [sum(word in each for each in findings) for word in ("skill", "fairness")] == [2, 2]
    else:
        glance = grid_of(analysis, findings[-1].grids[0])
        assert [row[1].text for row in glance.rows] == ["higher"] * variants


@pytest.mark.parametrize(
    ("retuned", "words"),
    [
        (340, "is much the same at a table of 2: +39.9 minutes, against +39.9 among skilled"),
        (160, "is smaller at a table of 2: +9.98 minutes, against +39.9"),
        (600, "is larger"),
        (102, "is too small to matter"),
        (50, "reverses"),
    ],
)
def test_retuning_gives_the_size_of_the_effect(retuned, words):
    table_kinds = [("skilled", 2), ("retuned", 2)]
    study = comparison(
        lambda level, _: retuned if level == "retuned" else 340, table_kinds=table_kinds
    )
    (finding,) = [each for each in checked_analysis(study).page.findings if "afresh" in each]
    assert words in finding
    assert set(finding.grids) == {"verdicts-1-skilled-2", "verdicts-1-retuned-2"}


def test_changes_are_drawn_in_per_cent_and_in_percentage_points():
    blocks = checked_analysis(comparison(lambda *_: 160)).page.blocks
    charts = {block.slug: block for block in blocks if isinstance(block, Intervals)}
    amounts, rates = charts["changes-1-with-2"], charts["rate-changes-1-with-2"]
    turns = amounts.series[0].points[amounts.labels.index("Turns per round")]
    assert turns.value == pytest.approx(0.6, abs=0.001) and turns.low <= 0.6 <= turns.high
    assert (amounts.axis, rates.axis) == ("change in per cent", "change in percentage points")


@pytest.mark.parametrize(("largest", "limits"), [(0.6, None), (90, (-0.32, 0.52))])
def test_an_outlier_is_left_beyond_the_axis(largest, limits):
    series = Series("a", [Estimate(value) for value in (-0.2, 0.3, 0.4, largest, 0.1)])
    assert axis_limits([series], 0.5) == pytest.approx(limits)


def test_how_the_ranking_moves():
    study = comparison(lambda *_: 160, table_kinds=TABLE_KINDS[:1])
    study.notes["entrants"] = ["a", "b", "c"]
    after = {(0, 1): 0.3, (0, 2): 0.3, (1, 2): 0.5}
    study.tables += round_robin(lambda i, j: 0.7, 3, 500, role="ranking", side=0)
    study.tables += round_robin(lambda *pair: after[pair], 3, 500, role="ranking", side=1)
    study.tables[-1] = table_of(tally_of([[0, 1]] * 500), "bc", **study.tables[-1].tags)
    twins, climbers = [each for each in checked_analysis(study).page.findings if "two-pl" in each]
    assert "b and c now play identically" in twins and "overtakes a" in climbers


def test_the_first_difference_is_marked_in_both_games():
    study = comparison(lambda *_: 160, deals=10)
    for role, card in (("before", "R1"), ("after", "R3")):
        events = [{"event": "deal"}, {"event": "reshuffle"}, {"event": "refill", "card": card}]
        events[0] |= {"teams": [[0, 2], [1, 3]]} if role == "after" else {}  # Not a move.
        study.replays.append(Replay(role, 0, events, [0, 0], tags={"side": 1}))
    games = [
        block for block in checked_analysis(study).page.blocks if isinstance(block, ReplayBlock)
    ]
    assert [game.first_difference for game in games] == [2, 2]


@pytest.mark.parametrize("kept", [0, 1, 5])
def test_an_interrupted_comparison_reports_what_it_has(kept):
    study = comparison(lambda *_: 160)
    study.tables, study.complete = study.tables[:kept], False
    analysis = checked_analysis(study)
    assert verdicts_on(analysis, "minutes") == ["higher"] * (kept == 5)
    assert "incomplete" in analysis.page.warnings[0]


def test_a_metric_that_was_not_measured_costs_the_other_verdicts_nothing(monkeypatch):
    judged = []
    monkeypatch.setattr(
        measuring, "verdicts", lambda claims: judged.extend(claims) or verdicts(claims)
    )
    changes = checked_analysis(comparison(lambda *_: 160)).frames["changes"]
    assert len(judged) == changes["difference"].count() < len(changes)
