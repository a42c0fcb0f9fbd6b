"""The report of `compare`, from studies whose truth is known."""

import numpy as np
import pytest

from reports.page import ReplayBlock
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


def verdicts_on(analysis, metric):
    return analysis.frames["changes"].query("metric == @metric")["verdict"].tolist()


def test_length_is_one_finding_in_minutes_that_names_the_key():
    analysis = checked_analysis(comparison(lambda *_: 160))
    assert analysis.page.findings[0] == (
        "With hand_size=8 (was 7), games take longer (at all 4 tables, by 41%): 34 minutes instead "
        "of 24 at a typical table of 2."
    )
    assert verdicts_on(analysis, "median_turns") == ["higher"] * 4
    assert not any("turns" in finding for finding in analysis.page.findings)
    assert analysis.summary["variants"][0]["differs"] == {"hand_size": {"before": 7, "after": 8}}


def test_the_starters_edge_gets_one_verdict():
    metrics = set(checked_analysis(comparison(lambda *_: 160)).frames["changes"]["metric"])
    assert "starter_wins_game" in metrics and "starter_edge_game" not in metrics


def test_a_reversal_is_told():
    (finding, *_) = checked_analysis(
        comparison(lambda _, players: 160 if players == 2 else 70)
    ).page.findings
    assert "take longer with 2 players" in finding and "reverses with 4 players" in finding


def test_an_effect_at_some_tables_is_confined_to_them():
    findings = checked_analysis(
        comparison(lambda level, _: 160 if level == "skilled" else 100)
    ).page.findings
    assert "take longer (at skilled tables only" in findings[0]
    assert "The rule changed no game at typical tables." in findings


def test_a_real_change_too_small_to_feel_is_no_finding():
    analysis = checked_analysis(comparison(lambda *_: 103))
    assert analysis.frames["changes"].query("metric == 'minutes'")["difference_low"].min() > 0
    assert verdicts_on(analysis, "minutes") == ["same"] * 4
    assert "nothing that was measured changes by enough to matter" in analysis.page.findings[0]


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
        "more games stall with no winner (at all 4 tables): 100% of games instead of 0%"
        in findings[0]
    )
    assert not any("starts" in finding or "longer" in finding for finding in findings)


@pytest.mark.parametrize("variants", [2, 6, 9])
def test_variants_share_six_sentences_and_the_largest_effect_comes_first(variants):
    lengths = [lambda *_, k=k: 150 + 20 * k for k in range(variants)]
    findings = checked_analysis(
        comparison(*lengths, deals=200, table_kinds=TABLE_KINDS[:1])
    ).page.findings
    assert len(findings) <= 6 and findings[0].startswith(f"With v{variants}, games take longer")
    assert not any(". " in finding for finding in findings)


@pytest.mark.parametrize(
    ("retuned", "words"), [(160, "holds for playing time"), (100, "does not hold for")]
)
def test_whether_the_verdict_survives_retuning(retuned, words):
    table_kinds = [("skilled", 2), ("retuned", 2)]
    study = comparison(
        lambda level, _: retuned if level == "retuned" else 160, table_kinds=table_kinds
    )
    assert any(words in finding for finding in checked_analysis(study).page.findings)


def test_how_the_ranking_moves():
    study = comparison(lambda *_: 160, table_kinds=TABLE_KINDS[:1])
    study.notes["entrants"] = ["a", "b", "c"]
    after = {(0, 1): 0.3, (0, 2): 0.3, (1, 2): 0.5}
    study.tables += round_robin(lambda i, j: 0.7, 3, 500, role="ranking", side=0)
    study.tables += round_robin(lambda *pair: after[pair], 3, 500, role="ranking", side=1)
    study.tables[-1] = table_of(tally_of([[0, 1]] * 500), "bc", **study.tables[-1].tags)
    (finding,) = [
        sentence for sentence in checked_analysis(study).page.findings if "two-player" in sentence
    ]
    assert "b and c now play identically" in finding and "overtake" in finding


def test_the_first_difference_is_marked_in_both_games():
    study = comparison(lambda *_: 160, deals=10)
    for role, card in (("before", "R1"), ("after", "R3")):
        events = [{"event": "deal"}, {"event": "reshuffle"}, {"event": "refill", "card": card}]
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
