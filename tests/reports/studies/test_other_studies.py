"""Tournaments, sweeps, handicaps, tuning and advice, from records whose truth is known."""

import numpy as np
import pytest

from tests.reports.synthetic import (
    record_of,
    round_robin,
    sound,
    table_of,
    tally_of,
    winners_with,
)


def tournament(chance, count, deals):
    notes = {"entrants": list("abcd"[:count])}
    return sound(record_of("tournament", round_robin(chance, count, deals), notes, table_size=2))


def test_tournament_tiers_and_matchups():
    analysis = tournament(lambda i, j: 0.8 if i == 0 else 0.5, 3, 2000)
    assert analysis.frames["ranking"]["tier"].tolist() == [1, 2, 2]
    assert analysis.page.findings[0].startswith("a is the strongest")
    assert len(analysis.summary["matchups"]) == 6
    assert analysis.summary["equilibrium"] == [{"name": "a", "share": 1}]


def test_a_cycle_is_flagged_only_when_each_link_is_shown():
    shown = tournament(lambda i, j: 0.7 if j == i + 1 else 0.3, 3, 2000)
    assert shown.summary["cycles"] == [["a", "b", "c"]]
    assert "a beats b, b beats c and c beats a" in shown.page.findings[1]
    assert tournament(lambda i, j: 0.7 if j == i + 1 else 0.499, 3, 200).summary["cycles"] == []


def test_a_tournament_of_one_deal_names_no_winner():
    analysis = tournament(lambda i, j: 1, 3, 1)
    assert analysis.page.findings[0].startswith("No strategy is shown to be the strongest")
    assert analysis.frames["ranking"]["tier"].tolist() == [1, 1, 1]


def test_a_tournament_where_all_stall_rates_nobody():
    table = table_of(tally_of([[-1, -1]] * 9), "ab", role="matchup", entrants=[0, 1])
    analysis = sound(record_of("tournament", [table], {"entrants": ["a", "b"]}, table_size=2))
    assert [row["rating"]["value"] for row in analysis.summary["ranking"]] == [None, None]


def sweep(sizes, want=(), words=("sum",)):
    """Games take 7.5 + 5 × hand_size minutes."""
    rng, tables = np.random.default_rng(1), []
    axes = [{"key": "hand_size", "values": sizes}, {"key": "double_match", "values": list(words)}]
    axes = axes[: 1 + (len(words) > 1)]
    for size in sizes:
        for word in words:
            turns = 30 * size + rng.permutation([-9, 9] * 250)[:, None]
            settings = dict(zip([axis["key"] for axis in axes], (size, word), strict=False))
            tags = {"role": "main", "cell": len(tables), "settings": settings}
            tables.append(table_of(tally_of([[0]] * 500, turns=turns), ["a", "a (2)"], **tags))
    want = [{"metric": "minutes", "low": low, "high": high} for low, high in want]
    return sound(record_of("sweep", tables, {"axes": axes, "want": want}))


def test_sweep_targets_are_met_surely_or_perhaps():
    analysis = sweep([1, 2, 3, 4], [(15, 22.5)])
    assert [cell["meets"] for cell in analysis.summary["cells"]] == [
        "no",
        "surely",
        "perhaps",
        "no",
    ]
    assert analysis.summary["want"]["surely"] == [{"hand_size": 2}]
    assert "choose hand_size=2. Near the edge, hand_size=3 may do" in analysis.page.findings[0]


def test_sweep_names_the_nearest_when_no_setting_will_do():
    assert "the nearest was hand_size=1" in sweep([1, 2], [(None, 5)]).page.findings[0]


def test_sweep_tells_the_range_and_draws_two_keys_as_a_grid():
    assert "from 12 minutes at hand_size=1 to 28 at hand_size=4" in sweep([1, 4]).page.findings[0]
    page = sweep([1, 2, 4], words=("sum", "off")).page
    assert page.findings[0].endswith("at hand_size=4; double_match matters less.")
    (grid,) = [block for block in page.blocks if getattr(block, "slug", "") == "minutes-grid"]
    assert (grid.rows, grid.values[1]) == (["sum", "off"], pytest.approx([12.5, 17.5, 27.5]))


def handicap(confirmed, deals=20_000):
    def table(chance, **tags):
        return table_of(tally_of(winners_with([chance, 1 - chance], deals)), "ab", **tags)

    found = {"cards": 7, "head_start": 90}
    tables = [table(0.1, role="unaided"), table(0.3, role="trial", cards=7, head_start=50)]
    tables += [table(0.5, role="trial", **found), table(confirmed, role="confirm", **found)]
    notes = {"handicap": found | {"player": "a:head_start=90"}}
    return sound(record_of("handicap", tables, notes, weak="a", strong="b"))


def test_a_handicap_is_judged_on_the_fresh_deals():
    even, uneven = handicap(0.5), handicap(0.4)
    assert even.summary["player"] == "a:head_start=90"
    assert even.page.findings[0].startswith("Give a a head start of 90 points")
    assert (uneven.summary["player"], uneven.summary["closest"]) == (None, "a:head_start=90")
    assert uneven.page.findings[0].startswith("No handicap makes the game even")


def test_a_handicap_tried_on_few_games_is_not_called_settled():
    assert "more games" in handicap(0.45, deals=50).page.findings[0]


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
    analysis = sound(record_of("tune", tables, notes, player="a", table_size=2))
    assert analysis.frames["tips"]["tip"].tolist() == ["Large!", "Small"]
    assert "stronger" in analysis.page.findings[0] and "99" not in str(analysis.page.findings)


def advice(*moves):
    rows = [
        {"text": text, "rollouts": 1000, "wins": wins, "points": 1000 * points}
        | {"points_squared": 1000 * (points**2 + 400)}
        for text, wins, points in moves
    ]
    return sound(record_of("advise", [], {"moves": rows, "situation": "Your turn."}))


def test_advice_is_ranked_and_hedged():
    clear = advice(("draw", 300, 0), ("R7", 600, 5))
    assert clear.frames["moves"]["text"].tolist() == ["R7", "draw"]
    assert clear.summary["moves"][0]["points"]["high"] == pytest.approx(6.26, abs=0.01)
    assert len(clear.page.findings) == 1 and clear.page.findings[0].startswith("Best: “R7”")
    close, points = advice(("R7", 600, 0), ("W2", 590, 9)).page.findings
    assert close.startswith("Too close to call") and points.startswith("Points favour “W2”")


@pytest.mark.parametrize("kind", ["tournament", "compare", "sweep", "handicap", "tune", "advise"])
def test_a_study_stopped_before_its_first_game(kind):
    arguments = {"table_size": 2, "player": "a", "weak": "a", "strong": "b"}
    analysis = sound(record_of(kind, [], complete=False, **arguments))
    assert "dossim resume DIR" in analysis.page.warnings[0]
    assert all(frame.empty for frame in analysis.frames.values())


def test_entrants_who_differ_in_name_only_are_said_to():
    def findings(names):
        tally = tally_of(winners_with([0.6, 0.4], 500))
        table = table_of(tally, names, role="matchup", entrants=[0, 1])
        record = record_of("tournament", [table], {"entrants": names}, table_size=2)
        return " ".join(sound(record).page.findings)

    assert "a and a (2) are one strategy" in findings(["a", "a (2)"])
    assert "one strategy" not in findings(["a", "b"])
