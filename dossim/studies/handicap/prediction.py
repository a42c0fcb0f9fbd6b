"""Predicting a group's shares of the wins from the handicaps tried so far, to choose the next.

Each player has a strength, and wins in proportion to its exponential. The strength is a quadratic
in their help, fitted by ridge regression with most weight on the trials that were most even.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from reports.stats.statistic import Floats

# For each term of `terms`, its likely coefficient and how far off that may be. A head start is in
# units that make up about one unit of strength.
SHARED_PRIORS = np.array([(0.25, 0.3), (1, 0.5), (0, 0.03), (0, 0.2), (0, 0.05)])
OWN_SPREADS = np.array([10, 0.02, 0.05])  # Of a player's own constant and two slopes.
LEAST_ERROR, ERROR_GROWTH = 0.02, 0.15  # Of the model at an even trial; and with its unevenness.
OFFSETS = (-0.05, 0, 0.05)  # Players may be a little above or below one another, and still even.
# In strength. Of two ways to reach a strength, the one with more cards is better.
CARD_COST = 0.003


def terms(helps: Floats, player: int, players: int) -> Floats:
    """Make a row of the regression from each of a player's helps: cards fewer, and head start."""
    cards, start = helps.T
    own = np.zeros((len(helps), players, 3))
    own[:, player] = np.column_stack([np.ones(len(helps)), cards, start])
    return np.column_stack(
        [cards, start, cards**2, start**2, cards * start, own.reshape(len(helps), -1)]
    )


def strengths(options: list[Floats], tried: Floats, shortfalls: Floats) -> list[Floats]:
    """Predict each player's strength with each of their options, from a row for each trial."""
    players = len(options)
    rows = np.stack([terms(tried[:, at], at, players) for at in range(players)], axis=1)
    rows -= rows.mean(axis=1, keepdims=True)
    errors = LEAST_ERROR + ERROR_GROWTH * abs(shortfalls).max(axis=1, keepdims=True)
    known = (rows / errors[..., None]).reshape(-1, rows.shape[-1])
    likely = np.append(SHARED_PRIORS[:, 0], np.zeros(3 * players))
    spreads = np.append(SHARED_PRIORS[:, 1], np.tile(OWN_SPREADS, players))
    targets = np.append(-shortfalls / errors, likely / spreads)
    fitted = np.linalg.lstsq(np.vstack([known, np.diag(1 / spreads)]), targets, rcond=None)[0]
    return [terms(helps, at, players) @ fitted for at, helps in enumerate(options)]


def matched_options(options: list[Floats], strength: list[Floats]) -> Iterator[list[int]]:
    """Choose an option for each player, in the ways that leave them of nearly one strength.

    In each, someone keeps their own hand and someone their own head start.
    """
    players = range(len(options))
    for own_hand, own_start in product(players, repeat=2):
        costs = [CARD_COST * helps[:, 0] for helps in options]
        costs[own_hand][options[own_hand][:, 0] > 0] = np.inf
        costs[own_start][options[own_start][:, 1] > 0] = np.inf
        for level, offset in product(strength[own_start][costs[own_start] < np.inf], OFFSETS):
            yield [int((abs(strength[at] - level - offset) + costs[at]).argmin()) for at in players]
