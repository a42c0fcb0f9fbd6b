"""The search of `design`, on made-up games whose right answers are known."""

import pytest

from dossim.studies.design.search import screening_levels
from tests.dossim.studies.design.models import (
    FAMILY,
    GAMES,
    IDLE,
    LENGTHS,
    Model,
    family,
    lengths,
    space_of,
)

BRISK = ["minutes=14..16", "short_rounds=..10%"]
FAIR = ["minutes=14..16", "each.wins=30%..37%"]


def model(want, seed=0, **options):
    return Model(space_of(**LENGTHS), lengths, want, seed, **options)


@pytest.mark.parametrize("seed", range(5))
def test_a_small_space_gives_its_simplest_answer_for_a_fraction_of_a_sweep_s_games(seed):
    game = model(BRISK, seed)
    outcome = game.search()
    assert outcome["tried"] == 468 and len(outcome["best"]) == 3
    assert all(map(game.meets, outcome["best"]))
    assert game.cost(outcome["best"][0]) == game.least_cost(margin=0)
    assert sorted(outcome["best"], key=game.cost) == outcome["best"]
    assert game.games < 468 * GAMES / 10


def test_one_large_change_is_preferred_to_two_small_ones():
    space = space_of(a=(range(11), 0), b=(range(11), 0), c=(range(11), 0))

    def formula(settings):
        return {"minutes": 30 - settings["a"] - 5 * min(settings["b"], settings["c"], 3)}

    best = Model(space, formula, ["minutes=..22.5"]).search()["best"]
    assert best == [{"a": 8}, {"a": 9}, {"b": 2, "c": 2}]


def test_a_baseline_that_is_on_target_is_the_only_answer():
    assert model(["minutes=25..35"]).search()["best"] == [{}]


def test_a_setting_keeps_to_the_values_given_even_if_the_baseline_would_do():
    game = Model(space_of(**LENGTHS | {"hand": ([4, 5, 6], 7)}), lengths, ["minutes=20..35"])
    assert game.search()["best"][0] == {"hand": 6}


@pytest.mark.parametrize("seed", range(2))
def test_three_settings_that_must_move_together_are_found_among_billions(seed):
    game = Model(space_of(**FAMILY, **IDLE), family, FAIR, seed)
    outcome = game.search(most=1_000)
    assert game.space.size > 10**10 and outcome["tried"] <= 1_000
    assert outcome["best"][0].keys() == FAMILY.keys() and game.meets(outcome["best"][0])


def test_biased_screening_is_corrected_with_few_finalists():
    game = model(["skill=54.5%.."], bias={0: -0.2})
    assert game.search()["best"][0] == {"target": 260}
    assert len(game.finalists) <= 7


def test_a_candidate_that_fails_on_fresh_deals_is_not_recommended():
    class Flattering(Model):
        def screen(self, candidates, games):
            return super().screen([each and {"target": 100} for each in candidates], games)

    game = Flattering(space_of(target=([100, 150, 190, 200], 200)), None, ["minutes=14..16"])
    game.formula = lambda settings: {"minutes": 0.15 * settings["target"]}
    assert game.search()["best"] == [{"target": 100}]


def test_a_target_out_of_reach_is_told_from_those_that_conflict():
    game = model(["short_rounds=..0.1%", "minutes=..12", "skill=10%..", "skill=50%.."])
    outcome = game.search()
    assert not outcome["best"] and outcome["conflicts"] == [[0], [1, 3]]
    figures = [game.true_values(each) for each in outcome["nearest"]]
    assert min(each[0] for each in figures) < 0.025  # The least that there is, is 2.1%.
    assert any(each[1] <= 12 for each in figures) and any(each[3] >= 0.5 for each in figures)


def test_a_target_too_narrow_for_the_games_is_left_in_doubt_at_a_bounded_cost():
    game = Model(space_of(**LENGTHS), lambda settings: {"minutes": 15}, ["minutes=14.99..15.01"])
    outcome = game.search()
    assert outcome["best"] and not outcome["conflicts"]
    assert game.games < 468 * GAMES / 2


def test_each_level_of_screening_has_four_times_the_games():
    assert screening_levels(20_000) == [312, 1_250, 5_000, 20_000]
    assert screening_levels(60) == [60]
