"""Of many tables that only just miss a target, none should pass by luck."""

import numpy as np

from reports.measurement.metrics import METRICS
from reports.measurement.targets import SURELY, Judgement, Target, judged_together
from reports.stats.statistic import Statistic
from simulator.engine.recording.counters import BUCKETS

AT_MOST_15 = Target(metric="minutes", low=None, high=15.0)


def table(minutes):
    """One whose playing time was measured with a standard error of 1."""
    value = Statistic(minutes, np.full(BUCKETS, BUCKETS**-0.5), BUCKETS, deals=20_000)
    return Judgement(None, METRICS["minutes"], value, None, AT_MOST_15)


def statuses(tables):
    return [each.status for each in tables]


def test_twelve_finalists_on_the_edge_rarely_give_a_false_surely():
    designs = [[*map(table, each)] for each in np.random.default_rng(1).normal(15, 1, (400, 12))]
    assert np.mean([SURELY in statuses(each) for each in designs]) > 0.2
    assert np.mean([SURELY in statuses(judged_together(each)) for each in designs]) <= 0.05


def test_only_the_tables_that_are_in_doubt_make_the_test_stricter():
    assert statuses(judged_together([table(12.8), *map(table, [2, 30] * 20)]))[0] == SURELY
    assert statuses(judged_together([table(12.8), *map(table, [15] * 11)]))[0] == "perhaps"
