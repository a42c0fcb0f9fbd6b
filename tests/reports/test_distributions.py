"""Histograms keep their shares when they are regrouped for a chart."""

import numpy as np
import pytest

from reports.distributions import distribution_chart
from simulator.engine.recording.counters import VALUE_BINS
from simulator.results.tallies import VALUE_EDGES


def test_regrouping_a_histogram_keeps_its_shares_and_owns_up_to_what_is_left_off():
    counts = np.zeros(VALUE_BINS)
    counts[[3, 4, 77, 900]] = 500, 250, 249, 1
    words = {"slug": "s", "title": "t", "axis": "turns", "population": "games"}
    (chart,) = distribution_chart({"a": counts, "never": 0 * counts}, VALUE_EDGES, **words)
    filled = {e: s for e, s in zip(chart.edges, chart.shares["a"], strict=False) if s}
    assert filled == pytest.approx({2: 0.5, 4: 0.25, 76: 0.249})
    assert list(chart.shares) == ["a"] and "off the chart" in chart.caption
    assert "nothing to draw for never" in chart.caption


@pytest.mark.parametrize("seed", range(5))
def test_quartiles_are_those_of_the_values_counted(seed):
    rng = np.random.default_rng(seed)
    values = rng.integers(0, 60, rng.integers(1, 40))
    counts = np.histogram(values, VALUE_EDGES)[0]
    words = {"slug": "s", "title": "t", "axis": "points", "population": "games"}
    (chart,) = distribution_chart({"a": counts}, VALUE_EDGES, **words)
    expected = np.quantile(values, [0.25, 0.5, 0.75], method="inverted_cdf")
    assert list(chart.quartiles["a"]) == list(expected)
