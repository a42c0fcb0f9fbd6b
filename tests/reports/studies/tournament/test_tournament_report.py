"""The report of `tournament`, from studies whose truth is known."""

import dossim
from tests.reports.synthetic import (
    checked_analysis,
    round_robin,
    study_of,
    table_of,
    tally_of,
    winners_with,
)


def tournament(chance, count, deals):
    notes = {"entrants": list("abcd"[:count])}
    return checked_analysis(
        study_of("tournament", round_robin(chance, count, deals), notes, table_size=2)
    )


def test_tournament_tiers_and_matchups():
    analysis = tournament(lambda i, j: 0.8 if i == 0 else 0.5, 3, 2000)
    assert analysis.frames["ranking"]["tier"].tolist() == [1, 2, 2]
    assert analysis.page.findings[0].startswith("a is the strongest")
    assert analysis.page.findings[-1].endswith("(in no sure order).")
    assert analysis.page.lead[0].slug == "ratings" and analysis.page.next_step.startswith("Name a ")
    assert len(analysis.summary["matchups"]) == 6
    assert analysis.summary["equilibrium"] == [{"name": "a", "share": 1}]


def test_a_cycle_is_flagged_only_when_each_link_is_shown():
    shown = tournament(lambda i, j: 0.7 if j == i + 1 else 0.3, 3, 2000)
    assert shown.summary["cycles"] == [["a", "b", "c"]]
    assert "a beats b, b beats c and c beats a" in shown.page.findings[1]
    assert tournament(lambda i, j: 0.7 if j == i + 1 else 0.499, 3, 200).summary["cycles"] == []


def test_a_tournament_of_one_deal_names_no_winner():
    analysis = tournament(lambda i, j: 1, 3, 1)
    assert analysis.page.findings[0].startswith("No strategy is clearly the strongest")
    assert analysis.frames["ranking"]["tier"].tolist() == [1, 1, 1]


def test_a_tournament_where_all_stall_rates_nobody():
    table = table_of(tally_of([[-1, -1]] * 9), "ab", role="matchup", entrants=[0, 1])
    analysis = checked_analysis(
        study_of("tournament", [table], {"entrants": ["a", "b"]}, table_size=2)
    )
    assert [row["rating"]["value"] for row in analysis.summary["ranking"]] == [None, None]


def test_entrants_who_differ_in_name_only_are_said_to():
    def findings(names):
        tally = tally_of(winners_with([0.6, 0.4], 500))
        table = table_of(tally, names, role="matchup", entrants=[0, 1])
        study = study_of("tournament", [table], {"entrants": names}, table_size=2)
        return " ".join(checked_analysis(study).page.findings)

    assert "a and a (2) are one strategy" in findings(["a", "a (2)"])
    assert "one strategy" not in findings(["a", "b"])


def test_a_leader_who_loses_a_matchup_is_not_called_the_strongest():
    chances = {(0, 1): 0.42, (0, 2): 0.9, (0, 3): 0.9}
    findings = tournament(lambda *pair: chances.get(pair, 0.5), 4, 2000).page.findings
    assert findings[0].startswith("a has the highest rating, though it can be beaten.")
    assert findings[2].startswith("Though rated lower, b wins 5")


def test_entrants_are_named_with_their_conditions():
    players = ["greedy", "random:cards=2", "greedy:slip=0.9"]
    findings = dossim.tournament(players, set="target_score=30", games=400, seed=1).findings
    assert findings[0].startswith("random (with a hand of 2 cards) is the strongest")
    assert "greedy (2) (with slip=0.9)" in findings[1]
