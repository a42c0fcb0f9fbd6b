"""What reports say under effects, teams and the other kinds of scoring."""

import pytest

import dossim
from reports.page import Chart, Grid
from tests.reports.synthetic import grid_titled

SKIP = {"name": "Skip <b>", "when": "played", "cards": [5], "do": "skip"}
QUICK = {"games": 400, "seed": 2, "workers": 1}
UNTRAINED = {"skilled": "greedy", **QUICK}


def play(players, **rules):
    return dossim.run(players, rules=dossim.Rules(target_score=60, **rules), **QUICK)


def text_of(result):
    page = result._analysis.page
    paragraphs = [each for each in page.blocks if isinstance(each, str)]
    return " ".join([*result.findings, *paragraphs])


def titles_of(result):
    blocks = result._analysis.page.blocks
    return " | ".join(each.title for each in blocks if isinstance(each, Chart | Grid))


def counts_in(result, title):
    return {row[0].text: row[1].sort for row in grid_titled(result._analysis.page, title).rows}


def test_an_effect_is_counted_described_and_told():
    result = play(["greedy", "random"], effects=[SKIP])
    (row,) = result.effects.to_dict("records")
    assert row["meaning"] == "When a player plays a 5, the next player misses a turn."
    assert row["per_game"] == row["fired"] / 400 > 0.5
    assert counts_in(result, "Effects in play") == {"Skip <b>": row["fired"]}
    assert "random takes no account of effects" in text_of(result)


def test_players_who_heed_effects_are_not_said_to_ignore_them(tmp_path):
    (tmp_path / "sly.toml").write_text("[weights]\nshed = 10\nturns_gained = 5\n")
    text = text_of(play([tmp_path / "sly.toml", "planner"], effects=[SKIP]))
    assert "planner takes no account" in text


@pytest.mark.parametrize(
    "player", ["greedy", "child", "casual", "colour-first", "tuned:turns_gained=5"]
)
def test_nor_is_one_who_heeds_them_through_a_helper_or_a_setting(player):
    warnings = play([player, "tuned:label=Ann", "tuned:label=Bo"], effects=[SKIP]).to_dict()
    assert warnings["warnings"][0].startswith("Ann and Bo take no account of effects")


def test_only_the_players_at_the_main_tables_are_warned_of():
    rules = dossim.Rules(effects=[SKIP], target_score=30)
    options = {"table_sizes": 2, "skilled": "tuned", "games": 20, "seed": 1}
    result = dossim.compare("hand_size=5", play="child", rules=rules, **options)
    assert not [each for each in result.to_dict()["warnings"] if "no account" in each]


def test_an_effect_that_only_counts_needs_no_heeding():
    assert "no account" not in text_of(play(["greedy"] * 2, effects=[SKIP | {"do": "count"}]))


def test_an_effect_that_never_happens_is_flagged_once():
    rare = {"name": "Rare", "when": "row-cleared", "do": "count"}
    absent = {"name": "Two", "when": "played", "cards": [2], "do": "count"}
    few_cards = {"hand_size": 1, "row_size": 10}
    warnings = play(["greedy"] * 2, effects=[rare, absent], **few_cards).to_dict()["warnings"]
    assert warnings == [
        "The effect “Two” can never happen: the deck has none of its cards. The 2s in the deck "
        'are Wild DOS cards: write "W2" in its cards.',
        "The effect “Rare” never happened in 400 games, so these results say nothing of it. "
        "Check its when, cards and match.",
    ]


NOPE = {"name": "Nope", "to": ["Skip <b>"], "with": [7], "do": "cancel"}


def test_an_answer_is_counted_described_and_told():
    result = play(["greedy", "tuned"], effects=[SKIP], answers=[NOPE])
    (row,) = result.answers.to_dict("records")
    assert row["meaning"].startswith("When “Skip <b>” is about to fall on a player")
    assert 0 < row["given"] == result.to_dict()["answers"][0]["given"] < result.effects["fired"][0]
    assert counts_in(result, "Answers in play") == {"Nope": row["given"]}
    assert "deciding when to answer, fixed rules of common sense" in result.findings[0]
    assert "| Answers |" in titles_of(result)


def test_an_answer_that_is_never_given_is_flagged():
    rare = SKIP | {"when": "row-cleared", "cards": None}
    result = play(["greedy"] * 2, effects=[rare], answers=[NOPE], hand_size=1, row_size=10)
    assert "The answer “Nope” never happened in 400 games" in text_of(result)


def test_a_comparison_keeps_the_forms_of_an_answer_apart_and_its_brief_explains_them():
    stack = NOPE | {"name": "Stack", "do": "pass-on", "add": 1}
    rules = dossim.Rules(target_score=30, effects=[SKIP | {"do": "draw"}], answers=[stack])
    options = {"play": "greedy", "skilled": "tuned", "table_sizes": 3, **QUICK}
    result = dossim.compare("answers.Stack.add=3", rules=rules, **options)
    assert [each[-14:] for each in result.answers["meaning"]] == [
        " 1 card added.",
        "3 cards added.",
    ]
    assert repr(result._analysis.brief).count("Answer “Stack”") == 2


def test_jump_ins_and_knock_outs_are_counted_for_the_table_and_for_each_player():
    bomb = {"when": "drawn", "cards": [9], "do": "knock-out"}
    result = play(["greedy", "random", "casual"], jump_in=True, effects=[bomb])
    habits = result.habits.groupby("habit")["value"].sum()
    assert result.incidents["name"].tolist() == ["Jump-in", "Knock-out"]
    assert result.incidents["per_round"][1] == pytest.approx(habits["knock_out_rate"])
    assert "Jump-in" in counts_in(result, "Jump-ins") and "Knock-outs" in titles_of(result)


def test_what_cannot_happen_at_a_table_is_warned_of_once():
    never = SKIP | {"cards": [2]}
    warnings = play(["greedy"] * 2, jump_in=True, effects=[never], answers=[NOPE]).findings
    assert [sum(word in each for each in warnings) for word in ("jump", "Nope")] == [1, 1]


def test_scores_below_zero_are_drawn():
    fine = {"when": "laid", "do": "score", "amount": -30}
    page = play(["greedy", "random"], effects=[fine], rounds=3)._analysis.page
    chart = next(each for each in page.blocks if getattr(each, "slug", "") == "final-score")
    assert chart.edges[0] < chart.quartiles["random"].median < 0
    assert all(sum(shares) > 0.99 for shares in chart.shares.values())


def test_a_sweep_keeps_the_forms_of_an_effect_apart():
    rules = dossim.Rules(target_score=30, effects=[SKIP | {"do": "draw"}])
    result = dossim.sweep(["effects.1.amount=1..2"], rules=rules, table_size=2, **UNTRAINED)
    assert [each[-14:] for each in result.effects["meaning"]] == [
        " draws 1 card.",
        "draws 2 cards.",
    ]


def test_a_warning_that_holds_under_one_variant_names_it():
    variants = ["rounds=3", "hand_size=5"]
    result = dossim.compare(
        variants, play=["greedy"], table_sizes=2, set="target_score=30", **UNTRAINED
    )
    assert "which ends the game. That is under “rounds=3”." in text_of(result)


def test_teams_win_together_against_a_fair_share_of_the_teams():
    result = play(["greedy", "casual", *["random"] * 4], team_size=2)
    wins = result.win_rates["wins"].tolist()
    assert wins[::2] == wins[1::2] and sum(wins[::2]) == result.to_dict()["games"]
    assert result.findings[0].startswith("team greedy + casual wins most often")
    assert "a fair share is 33.3%" in result.findings[0]
    skill = result.metrics.set_index("metric")["value"]["skill"]
    assert skill == pytest.approx((wins[0] / sum(wins[::2]) - 1 / 3) / (2 / 3))


def test_teams_of_the_same_players_are_alike():
    result = play(["greedy", "random", "random", "greedy"], team_size=2)
    assert result.findings[0].startswith("The teams all play alike")


def test_the_lowest_score_is_the_one_that_is_praised():
    result = play(["greedy", "random"], scoring="own-hand")
    assert "greedy has the lowest final score" in titles_of(result)
    assert "worth" not in text_of(result)


def test_hands_are_not_spoken_of_where_only_rounds_count():
    result = play(["greedy", "random"], scoring="rounds-won", rounds=5)
    assert "points on average" not in text_of(result)
    assert "round lost" not in titles_of(result)


def test_a_head_start_is_not_called_idle_where_it_can_decide_one_round():
    result = play(["random:head_start=500", "greedy"], rounds=1)
    assert result.win_rates["wins"].tolist() == [400, 0]
    assert "head start of random" not in text_of(result)


def test_a_change_of_teams_is_not_taken_for_a_change_in_fairness():
    result = dossim.compare(["team_size=2"], play=["casual"], set="target_score=60", **UNTRAINED)
    caveats = result.changes.set_index("metric")["caveat"]
    assert caveats["starter_wins_game"] == caveats["lead_changes"] == "fair share differs"
    fairness = next(t for t in result._analysis.page.lead[0].topics if t.heading.text == "Fairness")
    shares = [[cell.text for cell in row] for row in fairness.rows[2:]]
    assert shares == [["fair share", "25%"], ["fair in teams of 2", "50%"]]
    assert "wins it more often" not in text_of(result)


def test_a_tournament_of_teams_is_head_to_head():
    result = dossim.tournament(["greedy", "random"], set="team_size=2,target_score=60", **QUICK)
    assert result.matchups["value"].sum() == pytest.approx(1)
    assert "of games against random" in result.findings[1]
    assert result.to_dict()["equilibrium"] == [{"name": "greedy", "share": 1.0}]


def test_a_head_start_evens_a_game_of_teams_that_score_their_own_hands():
    rules = "team_size=2,scoring=own-hand,target_score=100"
    found = dossim.handicap("child", "greedy", set=rules, games=3000, seed=2, workers=1)
    spec = found.to_dict()["player"]
    again = dossim.run([spec, spec, "greedy", "greedy"], set=rules, games=4000, seed=9, workers=1)
    assert again.win_rates["value"][0] == pytest.approx(0.5, abs=0.04)
    assert f"{found.to_dict()['head_start']} points for team greedy" in text_of(found)
