"""Verdicts and rankings change_claim only what is shown."""

import numpy as np
import pytest

from reports.stats.estimates import rate, ratio
from reports.stats.statistic import UNKNOWN
from reports.stats.verdicts import (
    Band,
    change_claim,
    contenders,
    holm,
    shown_ahead,
    tiers,
    verdicts,
)
from tests.reports.synthetic import by_bucket


def mean_of(values):
    return ratio(by_bucket(values), by_bucket(np.ones(len(values))), len(values))


def test_holm_steps_down_and_stops_at_the_first_failure():
    assert holm([0.04, 0.001, 0.016, 0.02]) == [True] * 4
    assert holm([0.04, 0.001, 0.017, 0.02]) == [False, True, False, False]
    assert holm([]) == []


@pytest.mark.parametrize(
    ("after", "deals", "verdict"),
    [
        (130, 2000, "higher"),
        (70, 2000, "lower"),
        (105, 2000, "same"),
        (110, 2000, "undecided"),
        (105, 4, "undecided"),
        (130, 1, "undecided"),
    ],
)
@pytest.mark.parametrize("band", [Band(10), Band(1, 0.1)])
def test_a_verdict_needs_the_change_shown_beyond_or_inside_the_band(after, deals, verdict, band):
    rng = np.random.default_rng(2)
    old, new = (mean_of(rng.poisson(mean, deals)) for mean in (100, after))
    assert verdicts([change_claim(old, new, band)]) == [verdict]


@pytest.mark.parametrize(
    ("deals", "verdict"), [(1, "undecided"), (20, "undecided"), (5000, "same")]
)
def test_what_never_happens_on_either_side_is_the_same_only_after_many_deals(deals, verdict):
    never = rate(by_bucket([0] * deals), by_bucket([1] * deals), deals)
    assert verdicts([change_claim(never, never, Band(0.01))]) == [verdict]


def test_the_unknown_is_undecided():
    assert verdicts([change_claim(UNKNOWN, mean_of([1, 2, 3]), Band(1, 0.1))]) == ["undecided"]


def test_twenty_changes_on_the_edge_of_the_band_rarely_give_any_wrong_verdict():
    rng = np.random.default_rng(3)

    def any_wrong():
        pairs = [[mean_of(rng.poisson(mean, 64)) for mean in (100, 110)] for _ in range(20)]
        return set(verdicts([change_claim(*pair, Band(0, 0.1)) for pair in pairs])) != {"undecided"}

    assert sum(any_wrong() for _ in range(150)) <= 14


def test_only_real_gaps_put_one_player_ahead():
    rng = np.random.default_rng(4)
    scores = [mean_of(rng.poisson(mean, 500)) for mean in (100, 100, 90)]
    assert shown_ahead([*scores, UNKNOWN]) == {(0, 2), (1, 2)}


def test_a_tier_ends_only_where_all_above_are_ahead_of_all_below():
    ahead = {(0, 2), (0, 3), (1, 3), (2, 3)}
    assert tiers([0, 1, 2, 3], ahead) == [[0, 1, 2], [3]]
    assert contenders([0, 1, 2, 3], ahead) == [0, 1]
