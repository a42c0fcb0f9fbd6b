"""Student's t for whole degrees of freedom.

Importing scipy.special for this would take longer than all the rest of a run's analysis.
"""

import math
from functools import cache


def tails(t: float, freedom: int) -> float:
    """The chance of lying further than t from zero, on either side."""
    angle = math.atan(abs(t) / math.sqrt(freedom))
    cosine, odd = math.cos(angle), freedom % 2
    series, term = 0.0, cosine if odd else 1.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    inside = math.sin(angle) * series
    return max(0.0, 1 - (2 / math.pi * (angle + inside) if odd else inside))


@cache
def critical(risk: float, freedom: int) -> float:
    """The t that is exceeded with this chance, on either side."""
    low, high = 0.0, 1e9
    for _ in range(70):
        middle = (low + high) / 2
        low, high = (middle, high) if tails(middle, freedom) > risk else (low, middle)
    return high
