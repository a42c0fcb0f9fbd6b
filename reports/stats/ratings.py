"""Rates entrants on the Elo scale from the games that they won.

The model is that a seat wins in proportion to its entrant's strength (Bradley–Terry for two seats,
Luce for more). A rating is the log of a strength.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reports.stats.estimates import jackknife, leave_one_out_totals
from reports.stats.matchups import EntrantTable, connected_groups
from reports.stats.statistic import UNKNOWN, Floats, Statistic
from simulator.engine.recording.counters import BUCKETS

ELO_PER_LOG_STRENGTH = 400 / math.log(10)  # 400 points are odds of ten to one.
PRIOR_WINS = 0.5  # Given to each entrant, so that one who never wins has a finite rating.
MAX_NEWTON_STEPS = 200


def ratings(tables: Sequence[EntrantTable], entrant_count: int) -> list[Statistic]:
    """Rate each entrant, so that the ratings average zero.

    Only entrants who are linked by games with a winner can be compared. The largest such group is
    rated, and everyone else's rating is unknown.
    """
    with_winners = [table for table in tables if table.tally["player.wins"].any()]
    group = max(connected_groups(with_winners), key=len, default=[])
    if len(group) < 2:
        return [UNKNOWN] * entrant_count
    group_tables = [table for table in with_winners if table.entrants[0] in group]
    rated = dict(zip(group, rate_group(group_tables, group), strict=True))
    return [rated.get(entrant, UNKNOWN) for entrant in range(entrant_count)]


def rate_group(tables: Sequence[EntrantTable], group: list[int]) -> list[Statistic]:
    """Rate a connected group of entrants, with errors from jackknifing the whole fit."""
    seats, wins = seats_and_wins(tables, group)
    prior = PRIOR_WINS * seats / seats.sum(axis=0).mean()
    log_strengths, prior_errors = fit_strengths(leave_one_out_totals(wins) + prior, seats, prior)
    non_empty, deals = wins.sum(axis=(1, 2)) > 0, max(table.tally.deals for table in tables)
    fitted = [jackknife(column, non_empty, deals) for column in log_strengths.T]
    return [
        replace(log_strength, extra_error=float(error)).scaled(ELO_PER_LOG_STRENGTH)
        for log_strength, error in zip(fitted, prior_errors, strict=True)
    ]


def seats_and_wins(tables: Sequence[EntrantTable], group: list[int]) -> tuple[Floats, Floats]:
    """Count the seats filled (tables × entrants) and games won (buckets × tables × entrants)."""
    seats = np.zeros((len(tables), len(group)))
    wins = np.zeros((BUCKETS, len(tables), len(group)))
    for row, table in enumerate(tables):
        for player, entrant in enumerate(table.entrants):
            column = group.index(entrant)
            seats[row, column] += 1
            wins[:, row, column] += table.tally["player.wins"][:, player]
    return seats, wins


def fit_strengths(wins: Floats, seats: Floats, prior: Floats) -> tuple[Floats, Floats]:
    """Fit log strengths by Newton's method, to many samples (samples × tables × entrants) at once.

    Return the log strengths for each sample, and the standard errors that the prior's wins would
    add to the first sample's if they were real games. For an entrant who won or lost every game,
    that is all the error there is to see.
    """
    size = seats.shape[1]
    games, log_strengths = wins.sum(axis=2, keepdims=True), np.zeros((len(wins), size))
    for _ in range(MAX_NEWTON_STEPS):
        weights = seats * np.exp(log_strengths)[:, None, :]
        chances = weights / weights.sum(axis=2, keepdims=True)
        expected = games * chances
        information = expected.sum(axis=1)[:, :, None] * np.eye(size)
        information -= expected.transpose(0, 2, 1) @ chances
        # Only differences of strength are determined. The constant holds their mean at zero.
        covariance = np.linalg.inv(information + 1) - 1 / size**2
        step = (covariance @ (wins - expected).sum(axis=1)[:, :, None])[:, :, 0]
        largest = np.abs(step).max(axis=1, keepdims=True)
        log_strengths += step / np.maximum(1, largest)  # A long step could overshoot.
        if largest.max() < 1e-9:
            break
    # How far one more win, at each table and by each entrant, would move each log strength.
    influence = covariance[0][None, :, :] - (chances[0] @ covariance[0])[:, None, :]
    prior_errors = np.sqrt(np.einsum("tk,tkr->r", prior, influence**2))
    return log_strengths - log_strengths.mean(axis=1, keepdims=True), prior_errors
