"""compare, sweep and handicap, from their options to their answers."""

import pytest

import dossim
from dossim import InputError
from reports.studies.compare.saved import LevelTable


def changes_of(result, metric):
    return [each for each in result.to_dict()["changes"] if each["metric"] == metric]


def test_a_comparison_plays_each_level_and_size_and_answers_briefly():
    result = dossim.compare("no-colour-bonus", skilled="tuned", games=600, seed=1)
    lengths = changes_of(result, "turns_per_round")
    assert {(each["table"], each["players"]) for each in lengths} == {
        (level, size) for level in ("novice", "typical", "skilled") for size in (2, 3, 4)
    }
    assert {each["verdict"] for each in lengths} == {"higher"}
    assert 1 <= len(result.findings) <= 8


def test_it_says_when_a_rule_makes_two_strategies_one():
    result = dossim.compare("no-colour-bonus", play=["greedy", "colour-first"], games=600, seed=1)
    assert any("identically" in finding for finding in result.findings)


def test_both_sides_are_the_runs_of_that_seed():
    players = ["greedy", "random"]
    result = dossim.compare("hand_size=5", play=players, set="row_size=3", games=400, seed=3)
    (change,) = changes_of(result, "points_per_round")
    for side, hand in (("before", 7), ("after", 5)):
        alone = dossim.run(players, games=400, seed=3, set={"hand_size": hand, "row_size": 3})
        assert change[side] == alone.to_dict()["metrics"]["points_per_round"]


@pytest.mark.parametrize(
    ("variant", "hand_size", "colour_bonus"),
    [("no-colour-bonus", 7, "off"), ("colour_bonus=off", 5, "off"), ({"hand_size": 9}, 9, "both")],
)
def test_a_preset_is_a_whole_rule_set_and_a_setting_changes_the_baseline(
    variant, hand_size, colour_bonus
):
    baseline = dossim.Rules(hand_size=5)
    options = {"play": "greedy", "skilled": "tuned", "table_sizes": 2, "games": 1}
    result = dossim.compare([variant], rules=baseline, set="row_size=3", **options)
    played = result._study.table_with(LevelTable(1, "custom", 2))
    assert played.rules == dossim.Rules(hand_size=hand_size, colour_bonus=colour_bonus, row_size=3)


def test_a_rule_that_cannot_matter_yields_no_finding():
    result = dossim.compare("call_penalty=9", play=["greedy", "random"], games=2000, seed=1)
    assert not {"higher", "lower"} & set(result.changes["verdict"])
    assert set(result.changes["difference"].dropna()) == {0}


@pytest.mark.slow
def test_retuning_adds_a_table_for_each_side(brief_tuning, monkeypatch):
    monkeypatch.setattr("strategies.tuning.search.Tuning.population", 6)
    options = {"play": "greedy", "table_sizes": 2, "rules": "first-out", "games": 4, "seed": 1}
    result = dossim.compare("colour_bonus=off", retune=True, skilled="tuned", **options)
    assert set(result.changes["table"]) == {"custom", "retuned"}
    before, after = (result._study.table_with(LevelTable(side, "retuned", 2)) for side in (0, 1))
    assert before.players[0].identity != after.players[0].identity
    shared = [each for each in result._study.tables if each.tags["table"] == "retuned"]
    assert len({each.players[0].identity for each in shared}) == 8
    assert ", between 4 players trained apart" in repr(result._analysis.page)


@pytest.mark.parametrize(
    ("settings", "cells"),
    [
        ("hand_size=5..7", [{"hand_size": 5}, {"hand_size": 6}, {"hand_size": 7}]),
        ({"target_score": range(50, 101, 50)}, [{"target_score": 50}, {"target_score": 100}]),
        ("1.slip=0..0.2:0.1", [{"1.slip": 0}, {"1.slip": 0.1}, {"1.slip": 0.2}]),
        (
            ["players=2,3", "Color-Bonus=no"],
            [{"players": 2, "colour_bonus": "off"}, {"players": 3, "colour_bonus": "off"}],
        ),
    ],
)
def test_a_sweep_has_a_cell_for_each_setting(settings, cells):
    result = dossim.sweep(settings, skilled="tuned", games=8, seed=1).to_dict()
    assert [cell["settings"] for cell in result["cells"]] == cells


def test_sweeping_a_player_s_setting_changes_that_player_alone():
    options = {"play": ["greedy", "greedy"], "skilled": "tuned", "games": 3000, "seed": 1}
    result = dossim.sweep("1.slip=0,1", **options).to_dict()
    steady, erratic = (cell["players"][0]["win_rate"]["value"] for cell in result["cells"])
    assert steady == pytest.approx(0.5, abs=0.03)
    assert erratic == pytest.approx(0.09, abs=0.02)  # As random against greedy.


@pytest.mark.parametrize(("weak", "strong"), [("random", "greedy"), ("child", "tuned")])
@pytest.mark.slow
def test_a_handicap_is_even_on_other_seeds(weak, strong):
    found = dossim.handicap(weak, strong, games=10_000, seed=1).to_dict()
    again = dossim.run([found["player"], strong], games=30_000, seed=2)
    assert again.win_rates["value"][0] == pytest.approx(0.5, abs=0.02)


def test_a_single_round_is_evened_by_cards_or_said_not_to_be():
    found = dossim.handicap("random", "greedy", rules="first-out", games=20_000, seed=1).to_dict()
    assert found["head_start"] == 0
    assert found["cards"] < 7
    assert found["even"] == (abs(found["win_rate"]["value"] - 0.5) <= 0.02)


def test_no_handicap_is_offered_where_none_is_even():
    result = dossim.handicap(
        "child", "tuned", by="cards", set="hand_size=1,target_score=2000", games=400, seed=1
    )
    assert result.to_dict()["player"] is None
    assert result.findings[0].startswith("No help")


def test_equals_need_no_handicap():
    results = [dossim.handicap("greedy", "greedy", games=2000, seed=seed) for seed in range(4)]
    assert [result.to_dict()["head_start"] for result in results] == [None] * 4


@pytest.mark.parametrize(
    ("study", "message"),
    [
        (lambda: dossim.compare("no-color-bonuss"), "Did you mean 'no-colour-bonus'"),
        (lambda: dossim.compare("hand_size=30"), "deck is too small"),
        (lambda: dossim.compare("decks=2", play=["greedy"] * 3, table_sizes=2), "cannot seat"),
        (lambda: dossim.sweep("hand_sise=5..6"), "Did you mean 'hand_size'"),
        (lambda: dossim.sweep("hand_size=9..5"), "lower end first"),
        (lambda: dossim.sweep("target_score=1..9999"), "values at most"),
        (lambda: dossim.sweep("5.slip=0,1"), "count from 1 to 4"),
        (lambda: dossim.sweep("decks=1,2", want="comebacks=20..30"), "Write 20%"),
        (
            lambda: dossim.handicap("child", "tuned", by="head-start", rules="first-out"),
            "--by cards",
        ),
    ],
)
def test_mistakes_are_named_with_their_remedy(study, message):
    with pytest.raises(InputError, match=message):
        study()
