"""The report of `compare`, from studies whose truth is known."""

import numpy as np
import pytest

from reports.page import Distribution, Intervals, ReplayBlock, Scorecard
from reports.stats.verdicts import verdicts
from simulator.results.saved_study import Replay
from simulator.rules.options import Rules
from tests.reports.synthetic import (
    checked_analysis,
    grid_titled,
    round_robin,
    study_of,
    table_of,
    tally_of,
    winners_with,
)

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


def row_of(grid, label):
    return next(row for row in grid.rows if row[0].text == label)


def verdicts_on(analysis, metric):
    return analysis.frames["changes"].query("metric == @metric")["verdict"].tolist()


def scores(page, topic):
    """Each row of one topic of the first screen's scorecard, as it is read."""
    card = next(block for block in page.lead if isinstance(block, Scorecard))
    rows = next(each.rows for each in card.topics if each.heading.text.startswith(topic))
    return [[cell.text + (cell.mark.sign if cell.mark else "") for cell in row] for row in rows]


def test_length_skill_and_fairness_come_first_in_plain_words():
    analysis = checked_analysis(comparison(lambda *_: 160))
    assert analysis.page.findings == [
        "With hands of 8 cards, games take longer: 34 minutes instead of 24 for 2 casual players.",
        "The reward for skill cannot be judged, because no player is shown to be the strongest.",
        "The first player's chance of winning hardly changes.",
    ]
    assert scores(analysis.page, "Length") == [["before", *["24"] * 4], ["after", *["34▲"] * 4]]
    assert scores(analysis.page, "Fairness")[2] == ["fair share", "50%", "25%", "50%", "25%"]
    assert verdicts_on(analysis, "median_turns") == ["higher"] * 4
    assert analysis.summary["variants"][0]["differs"] == {"hand_size": {"before": 7, "after": 8}}


def test_the_starters_edge_gets_one_verdict():
    metrics = set(checked_analysis(comparison(lambda *_: 160)).frames["changes"]["metric"])
    assert "starter_wins_game" in metrics and "starter_edge_game" not in metrics


def test_a_reversal_is_told():
    study = comparison(lambda _, players: 160 if players == 2 else 70)
    finding, reversal, *_ = checked_analysis(study).page.findings
    assert "take longer with 2 players" in finding
    assert reversal.startswith("Games are shorter with 4 players")


def test_a_sentence_that_is_parted_from_its_neighbour_stands_alone():
    study = comparison(lambda _, players: 160 if players == 2 else 70, lambda *_: 160)
    findings = checked_analysis(study).page.findings
    assert any(each.startswith("With “v1”, games are shorter with 4 players") for each in findings)


@pytest.mark.parametrize(("chance", "is_judged"), [(0.43, False), (0.5, True)])
def test_an_expert_who_wins_less_than_a_fair_share_supports_no_verdict_on_skill(chance, is_judged):
    study = comparison(lambda *_: 160, table_kinds=[("typical", 2), ("skilled", 2)])
    for side, level in ((0, "typical"), (0, "skilled"), (1, "typical"), (1, "skilled")):
        wins = (0.6 if level == "typical" else chance) if side else 0.9
        tally, tags = tally_of(winners_with([wins, 1 - wins], 3000)), {"table": level, "players": 2}
        study.tables.append(table_of(tally, ["tuned", "a"], role="skill", side=side, **tags))
    analysis = checked_analysis(study)
    caveats = analysis.frames["changes"].query("metric == 'skill'")["caveat"].tolist()
    assert caveats == ["" if is_judged else "expert is outplayed"] * 2
    assert ("cannot be judged" in " ".join(analysis.page.findings)) != is_judged
    for page in (analysis.page, analysis.brief):
        assert "The expert here: “tuned”" in repr(page)


def test_the_very_same_rules_need_no_more_games():
    study = comparison(lambda *_: 100, deals=10)
    study.notes["sides"][1]["rules"] = Rules().to_dict()
    assert checked_analysis(study).page.next_step.startswith("Change at least one rule")


def test_an_effect_on_some_players_is_confined_to_them():
    study = comparison(lambda level, _: 160 if level == "skilled" else 100)
    unused, moved, *_ = checked_analysis(study).page.findings
    assert "nothing changes for casual players, because the rule never came into play" in unused
    assert moved.startswith("Games take longer for experts")


def test_a_real_change_too_small_to_feel_is_no_finding():
    analysis = checked_analysis(comparison(lambda *_: 103))
    assert analysis.frames["changes"].query("metric == 'minutes'")["difference_low"].min() > 0
    assert verdicts_on(analysis, "minutes") == ["same"] * 4
    assert "the length of a game and the first player's" in analysis.page.findings[0]
    verdict = row_of(grid_titled(analysis.page, "For 2 casual"), "Playing time (minutes)")[-1]
    assert (verdict.text, verdict.note) == ("same", "a real change, but too small to matter")


def test_a_real_change_that_is_undecided_says_that_the_doubt_is_whether_it_matters():
    page = checked_analysis(comparison(lambda *_: 114.5, deals=400)).page
    verdict = row_of(grid_titled(page, "For 2 casual"), "Playing time (minutes)")[-1]
    assert verdict.text == "undecided" and "a real change, but it may be too small" in verdict.note


RISES = "the length of a game rises, but it is too close to call whether by enough to notice."
EITHER_WAY = "it is too close to call whether the length of a game changes enough to notice."


@pytest.mark.parametrize(
    ("length", "words"),
    [
        (lambda *_: 114.5, RISES),
        (lambda *_: 85.5, RISES.replace("rises", "falls")),
        (lambda _, players: 114.5 if players == 2 else 85.5, EITHER_WAY),
        # The games are a little longer on average, but that is lost in their spread.
        (lambda *_: np.resize([1] * 19 + [2100], (400, 1)), EITHER_WAY),
    ],
)
def test_an_undecided_change_is_given_a_direction_only_if_that_is_sure(length, words):
    analysis = checked_analysis(comparison(length, deals=400))
    assert verdicts_on(analysis, "minutes") == ["undecided"] * 4
    assert any(words in finding.lower() for finding in analysis.page.findings)


def test_equal_tallies_changed_no_game():
    analysis = checked_analysis(comparison(lambda *_: 100))
    assert "nothing changes, because the rule never came into play" in analysis.page.findings[0]
    assert analysis.summary["variants"][0]["changed_no_game"]
    assert set(analysis.frames["changes"].dropna()["verdict"]) == {"same"}


@pytest.mark.parametrize("length", [100, 300])
def test_one_deal_decides_nothing(length):
    analysis = checked_analysis(comparison(lambda *_: length, deals=1))
    assert set(analysis.frames["changes"]["verdict"]) == {"undecided"}
    assert "too few" in analysis.page.findings[0]


def test_stalling_is_the_finding_and_not_its_side_effects():
    findings = checked_analysis(comparison(lambda *_: 500, stalls=True)).page.findings
    assert "get stuck with no winner: 100% of games instead of 0%" in findings[0]
    assert not any("wins" in finding or "longer" in finding for finding in findings)


def test_stalls_at_any_table_head_the_findings_and_the_summary():
    study = comparison(lambda *_: 160)
    study.tables[5] = main_table(1, "typical", 4, 3000, 500, stalls=True)
    analysis = checked_analysis(study)
    assert "get stuck with no winner for 4 casual players" in analysis.page.findings[0]
    assert analysis.page.lead[0].topics[0].heading.text == "Unfinished games"
    assert scores(analysis.page, "Length")[1] == ["after", "34▲", "!", "34▲", "34▲"]
    assert "for 4 a players under “v1”" in analysis.page.warnings[0]


def test_stalls_under_both_sets_of_rules_make_no_finding_on_length():
    study = comparison(lambda *_: 500, table_kinds=TABLE_KINDS[:1], stalls=True)
    study.tables[0] = main_table(0, "typical", 2, 3000, 100, stalls=True)
    first, second, *_ = checked_analysis(study).page.findings
    assert first.endswith("the game breaks down, as it does without the change: games stall.")
    assert "cannot be judged, because games get stuck" in second


@pytest.mark.parametrize("variants", [2, 6, 9])
def test_variants_share_the_findings_and_the_largest_effect_comes_first(variants):
    lengths = [lambda *_, k=k: 150 + 20 * k for k in range(variants)]
    analysis = checked_analysis(comparison(*lengths, deals=200, table_kinds=TABLE_KINDS[:1]))
    findings = analysis.page.findings
    assert findings[0].startswith(f"With “v{variants}”, games take longer")
    names = [f"v{side}" for side in range(variants + 1)]
    assert [row[0] for row in scores(analysis.page, "Length")] == names
    assert all(row[1].endswith("▲") for row in scores(analysis.page, "Length")[1:])
    for chart in analysis.page.blocks:
        if isinstance(chart, Intervals | Distribution):
            drawn = chart.shares if hasattr(chart, "shares") else [s.name for s in chart.series]
            assert list(drawn) == names


@pytest.mark.parametrize(
    ("retuned", "words"),
    [
        (340, "playing time is much the same: 64 minutes instead of 24 with 2 players"),
        (160, "is smaller: 34 minutes instead of 24"),
        (600, "is larger"),
        (102, "is too small to notice"),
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


def test_how_the_ranking_moves():
    study = comparison(lambda *_: 160, table_kinds=TABLE_KINDS[:1])
    study.notes["entrants"] = ["a", "b", "c"]
    after = {(0, 1): 0.3, (0, 2): 0.3, (1, 2): 0.5}
    study.tables += round_robin(lambda i, j: 0.7, 3, 500, role="ranking", side=0)
    study.tables += round_robin(lambda *pair: after[pair], 3, 500, role="ranking", side=1)
    study.tables[-1] = table_of(tally_of([[0, 1]] * 500), "bc", **study.tables[-1].tags)
    twins, climbers = [
        each for each in checked_analysis(study).page.blocks if isinstance(each, str)
    ][:2]
    assert "b and c now play identically" in twins and "overtakes a" in climbers


@pytest.mark.parametrize(("largest_hand", "is_told"), [(9, True), (60, False)])
def test_nobody_is_said_to_overtake_where_the_game_breaks_down(largest_hand, is_told):
    study = comparison(lambda *_: 160, table_kinds=TABLE_KINDS[:1])
    study.notes["entrants"] = ["a", "b"]
    study.tables += round_robin(lambda *_: 0.7, 2, 500, role="ranking", side=0)
    study.tables += round_robin(lambda *_: 0.3, 2, 500, role="ranking", side=1)
    tally = study.tables[-1].tally
    tally["game.largest_hand"][:] = largest_hand * tally["game.games"]
    assert ("With “v1”, b overtakes a." in checked_analysis(study).page.blocks) == is_told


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
    assert analysis.page.next_step.startswith("Resume the study")


def test_a_metric_that_was_not_measured_costs_the_other_verdicts_nothing(monkeypatch):
    judged = []
    monkeypatch.setattr(
        "reports.measurement.changes.verdicts", lambda own: judged.extend(own) or verdicts(own)
    )
    changes = checked_analysis(comparison(lambda *_: 160)).frames["changes"]
    assert len(judged) == changes["difference"].count() < len(changes)
