"""Pooling the later rounds measures the starter's wins more closely, and measures the same."""

from dataclasses import replace

import numpy as np
import pytest

import dossim
from reports.measurement.starting import first_round_sets_the_scene, pooled_starter_wins
from reports.stats.estimates import rate
from simulator.results.tallies import Tally

SHORT = {"hand_size": 3, "target_score": 60}
SCORES_A_DRAW = {"name": "Consolation", "when": "no-match", "do": "score", "amount": 5}


def table_of(players, games, seed=1, **options):
    study = dossim.run(players, rules=dossim.Rules(**options), games=games, seed=seed)._study
    return study.tables[0]


def counted(table):
    tally = table.tally
    return rate(tally["game.starter_game_wins"], tally["game.games"], tally.deals)


@pytest.mark.parametrize(
    ("size", "options"),
    [
        (2, SHORT),
        (3, SHORT | {"next_starter": "winner"}),
        (4, SHORT | {"team_size": 2, "next_starter": "lowest-score"}),
        (3, {"hand_size": 3, "scoring": "rounds-won", "rounds": 3}),
        (2, SHORT | {"turn_limit": 12}),  # Many games stall.
    ],
)
def test_pooling_agrees_with_counting_and_is_closer(size, options):
    table = table_of(["greedy"] * size, 150_000, **options)
    pooled, plain = pooled_starter_wins(table), counted(table)
    assert (pooled - plain).p_value(0) > 0.001
    assert pooled.standard_error < 0.85 * plain.standard_error


def test_a_single_round_leaves_nothing_to_pool():
    table = table_of(["greedy"] * 3, 3_000, single_round=True)
    assert pooled_starter_wins(table).value == pytest.approx(counted(table).value)


def test_its_intervals_hold_the_true_share_as_often_as_they_should():
    truth = counted(table_of(["greedy"] * 3, 1_000_000, seed=0, **SHORT)).value
    tables = [table_of(["greedy"] * 3, 2_000, seed, **SHORT) for seed in range(1, 101)]
    estimates = [pooled_starter_wins(table).estimate for table in tables]
    assert 0.9 <= np.mean([each.low <= truth <= each.high for each in estimates]) < 1


@pytest.mark.parametrize(
    ("players", "options"),
    [
        (["greedy", "random"], {}),
        (["greedy", "greedy:head_start=20"], {}),
        (["greedy"] * 3, {"next_starter": "rotate"}),
        (["greedy"] * 3, {"scoring": "own-hand"}),
        (["greedy"] * 3, {"rounds": 3}),
        (["greedy"] * 3, {"effects": [SCORES_A_DRAW]}),
    ],
)
def test_games_are_counted_where_the_first_round_leaves_more_behind(players, options):
    table = table_of(players, 300, **options)
    assert not first_round_sets_the_scene(table)
    assert pooled_starter_wins(table).estimate == counted(table).estimate


def test_games_are_counted_in_a_tally_that_was_saved_without_first_rounds():
    table = table_of(["greedy"] * 2, 300)
    older = {name: each for name, each in table.tally.counts.items() if "first_round" not in name}
    table = replace(table, tally=Tally(table.tally.deals, older))
    assert pooled_starter_wins(table).estimate == counted(table).estimate
