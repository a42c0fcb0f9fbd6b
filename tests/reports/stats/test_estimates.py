"""Intervals cover about 95% of the time, and stay honest at the edges."""

import numpy as np
import pytest
from scipy import stats

from reports.stats.estimates import length_quantile, rate, ratio, win_rate, win_rates
from reports.stats.statistic import Estimate
from simulator.results.tallies import Tally
from tests.reports.synthetic import by_bucket, tally_of, winners_with

TRIALS = 600


def coverage(measure, truth, trials=TRIALS):
    rng = np.random.default_rng(1)
    found = [measure(rng).estimate for _ in range(trials)]
    return np.mean([estimate.low <= truth <= estimate.high for estimate in found])


def about_95(share):
    return 0.925 <= share <= 0.975


@pytest.mark.parametrize(("deals", "chance"), [(20, 0.5), (100, 0.3), (1000, 0.9), (2000, 0.02)])
def test_clustered_rates_cover(deals, chance):
    def measure(rng):
        luck = rng.beta(2 * chance, 2 * (1 - chance), deals)
        return rate(by_bucket(rng.binomial(4, luck)), by_bucket([4] * deals), deals)

    assert about_95(coverage(measure, chance))


@pytest.mark.parametrize("deals", [15, 100, 1000])
def test_ratios_cover(deals):
    def measure(rng):
        rounds = 1 + rng.poisson(8, deals)
        turns = rng.poisson(rounds * rng.gamma(20, 0.5, deals))
        return ratio(by_bucket(turns), by_bucket(rounds), deals)

    assert about_95(coverage(measure, 10))


def lengths(luck, scale):
    return tally_of(
        np.zeros(luck.shape, int), turns=np.rint(scale * np.exp(0.4 * luck)).astype(int)
    )


def true_length(scale, share):
    return scale * np.exp(0.4 * stats.norm.ppf(share))


@pytest.mark.parametrize(
    ("deals", "scale", "share"),
    [(100, 200, 0.5), (200, 200, 0.9), (2000, 200, 0.9), (500, 12, 0.5)],
)
def test_quantiles_cover(deals, scale, share):
    def measure(rng):
        luck = (rng.normal(size=(deals, 1)) + rng.normal(size=(deals, 2))) / np.sqrt(2)
        return length_quantile(lengths(luck, scale), share)

    assert about_95(coverage(measure, true_length(scale, share), 400))


@pytest.mark.parametrize("share", [0.5, 0.9])
def test_paired_differences_of_quantiles_cover(share):
    def measure(rng):
        before = rng.normal(size=(600, 1))
        after = 0.8 * before + 0.6 * rng.normal(size=(600, 1))
        return length_quantile(lengths(after, 230), share) - length_quantile(
            lengths(before, 200), share
        )

    assert about_95(coverage(measure, true_length(30, share), 400))


def paired_rates(rng, deals=500):
    luck, games = rng.random(deals), by_bucket([1] * deals)
    return [rate(by_bucket(luck < chance), games, deals) for chance in (0.4, 0.5)]


def test_paired_differences_of_rates_cover():
    def measure(rng):
        before, after = paired_rates(rng)
        return after - before

    assert about_95(coverage(measure, 0.1))


def test_pairing_narrows_a_difference():
    before, after = paired_rates(np.random.default_rng(1), 5000)
    assert (after - before).standard_error < 0.6 * np.hypot(
        before.standard_error, after.standard_error
    )


def test_with_a_deal_in_each_bucket_a_mean_has_the_textbook_interval():
    turns = np.random.default_rng(1).poisson(50, 20)
    estimate = ratio(by_bucket(turns), by_bucket([1] * 20), 20).estimate
    expected = stats.ttest_1samp(turns, 0).confidence_interval()
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("winners", [winners_with([0.8, 0.2], 30), [[0, 1]] * 30, [[0, 0]] * 9])
def test_p_values_agree_with_the_bounds(winners):
    measured = win_rate(tally_of(winners), 0)
    assert measured.p_value(measured.estimate.low) == pytest.approx(0.05)


def test_winning_every_game_leaves_room_for_doubt():
    winner, loser = win_rates(tally_of([[0, 0]] * 100))
    assert (winner.value, winner.high, loser.value, loser.low) == (1, 1, 0, 0)
    assert winner.low == pytest.approx(stats.binomtest(100, 100).proportion_ci().low)


def test_splitting_every_deal_gives_bounds_that_close_in_slowly():
    few, many = (win_rates(tally_of([[0, 1]] * deals))[0] for deals in (3, 3000))
    assert few.low < 0.2 and few.high > 0.8
    assert 0.499 < many.low < 0.5 < many.high < 0.501


def test_one_deal_says_next_to_nothing():
    tally = tally_of([[0, 0]])
    assert win_rates(tally)[0] == Estimate(1, pytest.approx(0.025), 1)
    assert ratio(tally["game.turns"], tally["game.games"], 1).estimate == Estimate(100)
    assert length_quantile(tally, 0.5).estimate.low is None


def test_a_mean_that_never_varies_is_exact_only_after_many_deals():
    few, many = (ratio(by_bucket([7] * n), by_bucket([3] * n), n).estimate for n in (5, 500))
    assert few == Estimate(7 / 3)
    assert many == Estimate(7 / 3, 7 / 3, 7 / 3)


def test_a_quantile_stays_among_the_lengths_seen():
    assert length_quantile(tally_of([[0]] * 500, turns=[[10]] * 500), 0.9).value == 10


def test_nothing_played_is_unknown():
    assert win_rates(Tally.empty(2)) == [Estimate(), Estimate()]
    assert length_quantile(Tally.empty(2), 0.5).estimate == Estimate()
