"""The slugs by which a sweep's findings cite its grids."""

import re

from reports.metrics import METRICS, Metric

OVERVIEW, WINS, STRONG_PLAYER = "overview", "wins", "strong-player"


def chart_of(metric: Metric) -> str:
    return re.sub("[._]", "-", metric.name)


def grid_of(metric: Metric) -> str:
    """Return the slug of the grid that lists a metric, or a player's wins, for every cell."""
    if metric.name not in METRICS:
        return WINS
    return "metrics-" + re.sub("[^a-z]+", "-", metric.group.lower())
