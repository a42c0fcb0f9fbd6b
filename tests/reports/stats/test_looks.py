"""Stopping at fixed looks keeps the chance of any wrong verdict within 5%."""

import pytest

from reports.stats.verdicts import LEARNER_LOOKS, LOOKS, ONLY_LOOK, look_reached, next_look
from tests.reports.stats.simulated import IS_MAIN, comparisons


@pytest.mark.parametrize("looks", [LOOKS, LEARNER_LOOKS])
def test_the_looks_spend_no_more_than_there_is(looks):
    assert sum(look.share for look in looks) <= 1 + 1e-9
    assert sorted(looks) == list(looks) and looks[-1].futility == 0


def test_games_rounded_up_to_whole_deals_count_as_their_look():
    assert look_reached(LOOKS, LOOKS[1].games + 2) == LOOKS[1]
    assert look_reached(LOOKS, 5) == LOOKS[0] and look_reached([], 5) == ONLY_LOOK
    assert next_look(LOOKS, LOOKS[1].games) == LOOKS[2]
    assert next_look(LOOKS, LOOKS[-1].games) == LOOKS[-1]


@pytest.mark.parametrize(
    "effects", ["all on an edge", "all just off an edge", "the main ones on an edge"]
)
def test_effects_on_and_near_the_edges_rarely_give_any_wrong_verdict(effects):
    assert comparisons(effects, 300).wrong.any(axis=1).mean() <= 0.05


def test_looks_that_each_spent_the_whole_of_alpha_would_give_too_many():
    careless = [look._replace(share=1.0) for look in LOOKS]
    assert comparisons("the main ones on an edge", 100, careless).wrong.any(axis=1).mean() > 0.1


def test_a_rule_that_changes_nothing_is_settled_early():
    outcome = comparisons("no change", 30)
    assert outcome.settled[:, IS_MAIN].all() and outcome.games.mean() < 25_000
