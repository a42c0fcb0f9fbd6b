"""The report of `run`, from studies whose truth is known."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

import dossim
from reports.page import Chart, Distribution, Grid, for_terminal
from simulator.invocation import command_line
from simulator.results.tallies import Tally
from tests.reports.synthetic import (
    checked_analysis,
    grid_titled,
    study_of,
    table_of,
    tally_of,
    winners_with,
)


def run_of(tally, names="ab", **options):
    return study_of("run", [table_of(tally, names, role="main")], players=list(names), **options)


def findings_with(chances, deals):
    tally = tally_of(winners_with(chances, deals), len(chances))
    return checked_analysis(run_of(tally, "abcd"[: len(chances)])).page.findings


def first_finding(chances, deals):
    return findings_with(chances, deals)[0]


def test_a_winner_is_named_only_when_shown():
    assert first_finding([0.2, 0.8], 5000).startswith("b beats a, winning 79.5%")
    assert first_finding([0.51, 0.49], 100).startswith("There is no clear winner")
    assert first_finding([0.2, 0.5, 0.2, 0.1], 3000).startswith("b wins most often")
    assert "are too close to call" in first_finding([0.4, 0.4, 0.1, 0.1], 3000)


def test_a_loser_is_named_only_when_shown():
    assert findings_with([0.2, 0.5, 0.2, 0.1], 3000)[1].startswith("d wins least")
    assert "wins least" not in " ".join(findings_with([0.4, 0.4, 0.1, 0.1], 3000))


def test_alike_and_identical_players():
    alike = checked_analysis(run_of(tally_of(winners_with([0.5, 0.5], 500)), ["a", "a (2)"]))
    assert "luck" in alike.page.findings[0]
    assert alike.summary["metrics"]["skill"] == {"value": None, "low": None, "high": None}
    assert (
        "played identically" in checked_analysis(run_of(tally_of([[0, 1]] * 500))).page.findings[0]
    )


def test_skill_is_the_best_players_with_bounds_widened_for_the_picking():
    summary = checked_analysis(
        run_of(tally_of(winners_with([0.1, 0.6, 0.3], 999), 3), "abc")
    ).summary
    best, skill = summary["players"][1]["win_rate"], summary["metrics"]["skill"]
    assert skill["value"] == pytest.approx((best["value"] - 1 / 3) * 1.5)
    assert skill["low"] < (best["low"] - 1 / 3) * 1.5 - 0.002


def test_minutes_follow_the_pace():
    summary = checked_analysis(run_of(tally_of([[0, 1]] * 9), pace=6, round_pace=30)).summary
    assert summary["metrics"]["minutes"]["value"] == (6 * 100 + 30 * 10) / 60


def test_one_deal_names_no_winner():
    page = checked_analysis(run_of(tally_of([[0, 0]]))).page
    assert (
        page.findings[0].startswith("There is no clear winner")
        and "only 2 games" in page.findings[1]
    )


def test_all_stalled():
    analysis = checked_analysis(run_of(tally_of([[-1, -1]] * 200)))
    assert analysis.page.findings[0].startswith("Nobody won")
    assert analysis.page.warnings[0].startswith("Games stall: 100% ended with no winner")
    assert analysis.summary["metrics"]["winning_margin"]["value"] is None
    assert analysis.frames["win_rates"]["value"].tolist() == [0, 0]


@pytest.mark.parametrize("tables", [[], [table_of(Tally.empty(2), "ab", role="main")]])
def test_nothing_played_says_how_to_go_on(tables):
    study = study_of("run", tables, complete=False, players=["a", "b"])
    study.output["directory"] = "my results"
    analysis = checked_analysis(study)
    assert analysis.page.warnings[0].endswith(command_line(["resume", "my results"]))
    assert [player["wins"] for player in analysis.summary["players"]] == [0, 0]
    assert "my results" not in str(analysis.summary)


def test_a_counter_that_an_older_tally_lacks_gives_an_unknown_metric():
    tally = tally_of(winners_with([0.5, 0.5], 500))
    for name in ("game.comebacks", "player.doubles", "histogram.points_left"):
        del tally.counts[name]
    metrics = checked_analysis(run_of(tally)).summary["metrics"]
    assert metrics["comebacks"] == {"value": None, "low": None, "high": None}
    assert metrics["shutouts"]["value"] == 0


def test_a_when_rule_that_never_applied_is_flagged():
    study = run_of(tally_of([[0, 1]] * 9))
    table = study.tables[0]
    table.players[1] = replace(table.players[1], when_rules=["shed > 1", "shed > 9"])
    table.tally["when.decisions"][1], table.tally["when.fired"][1, 0] = 50, 20
    analysis = checked_analysis(study)
    assert analysis.frames["when_rules"]["fired"].tolist() == [20, 0]
    (warning,) = analysis.page.warnings
    assert warning.startswith("Rule 2 of b (when shed > 9) never applied in 50 decisions")


def test_models_of_people_are_called_assumptions():
    study = run_of(tally_of([[0, 1]] * 9), ["child", "tuned"])
    study.tables[0].players[0].settings["traits"]["slip"] = 0.5
    page = checked_analysis(study).page
    assert "assumption" in for_terminal(page.blocks)[0].caption


def on_the_seats(chances, deals):
    """The finding at a table where each seat wins with these chances, and the rest stall."""
    seats = len(chances)
    outcomes = np.random.default_rng(1).choice(
        [*range(seats), -1], (deals, 1), p=[*chances, round(1 - sum(chances), 9)]
    )
    tally = tally_of(outcomes, seats)
    tally.counts["seat.wins"] = tally["player.wins"]
    page = checked_analysis(run_of(tally, "abcd"[:seats])).page
    (paragraph,) = [each for each in page.blocks if isinstance(each, str) and "going first" in each]
    assert paragraph.startswith(page.findings[-1])
    return paragraph


def test_stalls_do_not_count_against_any_seat():
    assert on_the_seats([0.46, 0.46], 20_000).startswith("The order of play hardly matters")
    assert "50%" not in on_the_seats([0.46, 0.46], 20_000)


def test_every_seat_is_judged_and_not_only_the_first():
    sentence = on_the_seats([0.25, 0.31, 0.25, 0.19], 20_000)
    assert sentence.startswith("The order of play makes a real difference")
    assert sentence.endswith("Of the others, seat 2 wins 30.9% and seat 4 wins 19.0%.")
    assert on_the_seats([0.25] * 4, 200).startswith("It is too close to call")


def test_unfinished_games_are_at_a_glance_only_if_there_are_any():
    for stalls in (0, 5):
        page = checked_analysis(run_of(tally_of([[0, 1]] * 200 + [[-1, 0]] * stalls))).page
        labels = [cell.text for cell in grid_titled(page, "At a glance").column(0)]
        assert ("Unfinished games" in labels) == bool(stalls)


def played(*players, games=400, **rules):
    return dossim.run(players, rules=dossim.Rules(**rules), games=games, seed=1, workers=1)


def chart_of(result, slug):
    blocks = result._analysis.page.blocks
    return next(block for block in blocks if isinstance(block, Chart) and block.slug == slug)


def grid_of(result, title):
    return grid_titled(result._analysis.page, title)


def test_the_page_opens_with_the_wins_and_the_points_and_says_who_plays():
    wins, points = played("greedy", "casual:label=Mum", "casual")._analysis.page.lead
    assert (wins.slug, points.slug) == ("win-rates", "final-score")
    assert "“Mum” makes a few mistakes" in wins.caption and "“greedy” gets rid" in wins.caption


def test_teams_are_judged_and_drawn_as_teams():
    result = played("greedy", "greedy", "random", "child", team_size=2, target_score=60)
    wins, points = result._analysis.page.lead
    assert wins.labels == list(points.shares) == ["team greedy", "team random + child"]
    assert points.title.startswith("team greedy has the highest final score")
    own = result.quartiles.query("habit == 'final_score' and name == 'child'").iloc[0]
    assert [*points.quartiles["team random + child"]] == own["lower_quartile":].tolist()
    assert chart_of(result, "seats").labels == ["seat 1 and seat 3", "seat 2 and seat 4"]


def test_what_never_happens_and_what_happens_once_read_properly():
    rules = {"number_copies": [0] * 10, "wild_dos_copies": 0, "hand_size": 1, "single_round": True}
    page = played("greedy", "greedy", wild_number_copies=10, **rules)._analysis.page
    text = " ".join(each for each in [*page.findings, *page.blocks] if isinstance(each, str))
    assert "one round of 1 turn," in text and "none of" not in text
    assert "There was no game in which play went on for more than 1 minute." in text


def test_a_figure_that_would_mislead_has_its_caveat_in_every_view():
    analysis = checked_analysis(run_of(tally_of([[0, 1]] * 100 + [[-1, -1]] * 100)))
    caveat = analysis.summary["caveats"]["minutes"]
    assert caveat == analysis.frames["metrics"].set_index("metric")["caveat"]["minutes"]
    assert caveat == grid_titled(analysis.page, "The other").rows[0][1].text
    assert "minutes" not in " ".join(analysis.page.findings)


def test_a_handicap_is_in_the_title_the_headline_and_the_caption():
    result = played("child:head_start=136,cards=3", "tuned")
    name = "child (with a head start of 136 points and a hand of 3 cards)"
    assert result._analysis.page.title == f"DOS: {name} v tuned"
    assert result.findings[0].startswith(f"{name} beats tuned, winning 9")
    assert name in chart_of(result, "win-rates").caption
    caption = grid_of(result, "Win rates").caption
    assert name in caption and "favour nobody" not in caption
    assert "Reward for skill" not in repr(result._analysis.page)


def test_the_conditions_of_a_player_in_the_middle_are_stated_too():
    result = played("tuned", "greedy:slip=0.1", "random:cards=20", games=900)
    assert "greedy (with slip=0.1)" in chart_of(result, "win-rates").caption


def test_the_caption_says_how_the_seats_were_really_shared_out():
    assert "favour nobody" in grid_of(played("greedy", "random"), "Win rates").caption
    assert "every seat" not in grid_of(played("greedy", "greedy"), "Win rates").caption


def test_reward_for_skill_names_its_player():
    glance = grid_of(played("random", "tuned"), "At a glance")
    assert "tuned wins" in glance.rows[-1][0].note


@pytest.mark.parametrize("rules", [{"single_round": True}, {"target_score": 1}])
def test_one_round_leaves_out_all_that_needs_several(rules):
    result = played("greedy", "random", **rules)
    page = result._analysis.page
    figures = [block for block in page.blocks if isinstance(block, Grid | Chart)][:-1]  # Not rules.
    titles = [getattr(each, "title", "") for each in (*page.sections, *page.blocks)]
    text = repr([page.findings, figures, titles])
    for words in ("inal score", "no round", "behind", "lead change", "Rounds won'", "Points per"):
        assert words not in text
    assert isinstance(page.lead[1], Distribution) and page.lead[1].slug == "round-points"
    assert result.to_dict()["metrics"]["shutouts"]["value"] == 1


def test_a_play_that_the_rules_forbid_is_not_charted():
    result = played("greedy", "random", double_match="off", colour_bonus="off", target_score=30)
    chart = chart_of(result, "habits")
    assert chart.labels == ["Singles", "Wild DOS", "Wild #", "Draws", "Lays"]
    assert "doubles" not in chart.title


def test_quartiles_are_those_of_the_scores():
    study = {"players": ["greedy", "random"], "games": 30, "seed": 2}
    scores = {"greedy": [], "random": []}
    events = list(dossim.replay(game=0, **study))
    ends = [k for k, event in enumerate(events) if event["event"] == "end_game"]
    for before, end in pairwise([-1, *ends]):
        for name, score in zip(events[before + 1]["seating"], events[end]["scores"], strict=True):
            scores[name].append(score)
    result = dossim.run(**study)
    frame = result.quartiles.query("habit == 'final_score'").set_index("name")
    rows = grid_of(result, "Points by player").rows[:2]
    for (name, own), row in zip(scores.items(), rows, strict=True):
        expected = np.quantile(own, [0.25, 0.5, 0.75], method="inverted_cdf").tolist()
        assert frame.loc[name, "count":].tolist() == [30, *expected]
        assert [cell.sort for cell in row[3:]] == expected
