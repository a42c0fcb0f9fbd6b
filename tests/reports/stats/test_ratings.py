"""Ratings and matchups recover strengths that are known."""

import numpy as np
import pytest

from reports.stats.matchups import EntrantTable, cycles, equilibrium, matchups, play_identically
from reports.stats.ratings import ratings
from tests.reports.synthetic import round_robin, tally_of, winners_with

ELOS = np.array([150, 0, -30, -120])


def elo_chance(i, j):
    return 1 / (1 + 10 ** ((ELOS[j] - ELOS[i]) / 400))


def table(winners, entrants):
    return EntrantTable(entrants, tally_of(winners, len(entrants)))


def test_ten_wins_to_one_are_400_points():
    rated = ratings([table([[0]] * 10_000 + [[1]] * 1000, [0, 1])], 2)
    assert [rating.value for rating in rated] == pytest.approx([200, -200], abs=0.1)


def test_a_strategy_in_two_seats_is_not_credited_twice():
    tables = [table([[0], [1], [2], [2]] * 1000, [0, 0, 1])]
    weak, strong = ratings(tables, 2)
    assert (strong - weak).value == pytest.approx(400 * np.log10(2), abs=0.2)
    assert matchups(tables)[1, 0].win_rate.value == pytest.approx(2 / 3)


def test_larger_tables_recover_the_strengths():
    strengths = 10 ** (ELOS / 400)
    seatings = [[k for k in range(4) if k != out] for out in range(4)]
    tables = [
        table(winners_with(strengths[seated] / strengths[seated].sum(), 5000, seated), seated)
        for seated in seatings
    ]
    assert [rating.value for rating in ratings(tables, 4)] == pytest.approx(ELOS, abs=6)


def test_ratings_and_their_differences_cover():
    covered = []
    for seed in range(150):
        played = round_robin(elo_chance, 4, 100, seed)
        rated = ratings([EntrantTable(each.tags["entrants"], each.tally) for each in played], 4)
        truths = [*zip(rated, ELOS, strict=True), (rated[1] - rated[2], 30)]
        covered += [m.estimate.low <= truth <= m.estimate.high for m, truth in truths]
    assert 0.925 <= np.mean(covered) <= 0.975


def test_never_losing_has_a_finite_rating_and_a_wide_interval():
    tables = [table([[0, 0]] * 50_000, pair) for pair in ([0, 1], [0, 2], [1, 2])]
    best, middle, worst = (rating.estimate for rating in ratings(tables, 3))
    assert best.value > middle.value > worst.value > -5000
    assert best.high - best.low > 400


def test_those_not_linked_by_a_game_have_no_rating():
    tables = [table([[0, 1]] * 9, [0, 1]), table([[0, 0]] * 9, [1, 2]), table([[-1, -1]], [2, 3])]
    assert [rating.known for rating in ratings(tables, 5)] == [True, True, True, False, False]


def test_cycles():
    assert cycles({(0, 1), (1, 2), (0, 2)}) == []
    assert cycles({(0, 1), (1, 2), (2, 0), (3, 0)}) == [[0, 1, 2]]
    assert cycles({(3, 1), (1, 2), (2, 0), (0, 3)}) == [[0, 3, 1, 2]]


def test_the_equilibrium_of_a_lopsided_cycle_and_of_a_dominant_strategy():
    cycle = np.array([[0, 0.1, -0.2], [-0.1, 0, 0.3], [0.2, -0.3, 0]])
    assert equilibrium(cycle) == pytest.approx([3 / 6, 2 / 6, 1 / 6], abs=1e-5)
    assert equilibrium(np.array([[0, -0.1], [0.1, 0]])) == [0, 1]


def test_identical_play_needs_every_counter_equal_over_many_deals():
    assert play_identically(tally_of([[0, 1]] * 200))
    assert not play_identically(tally_of([[0, 1]] * 5))
    differing = tally_of([[0, 1]] * 200)
    differing["player.doubles"][3, 0] += 1
    assert not play_identically(differing)
