"""Rates entrants on the Elo scale from the games that they won.

The model is that a seat wins in proportion to its entrant's strength (Bradley–Terry for two seats,
Luce for more). A rating is the log of a strength.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reports.stats.estimates import jackknife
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
    total = wins.sum(axis=0) + prior
    # One fit at a time, since all at once would take 100 MB for 40 entrants.
    log_strengths = np.array([fit_strengths(total - left_out, seats) for left_out in [0, *wins]])
    prior_errors = errors_from_prior(log_strengths[0], total, seats, prior)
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


def fit_strengths(wins: Floats, seats: Floats) -> Floats:
    """Fit log strengths that average zero to the wins (tables × entrants), by Newton's method."""
    games, log_strengths = wins.sum(axis=1, keepdims=True), np.zeros(seats.shape[1])
    for _ in range(MAX_NEWTON_STEPS):
        chances, covariance = model_at(log_strengths, games, seats)
        step = covariance @ (wins - games * chances).sum(axis=0)
        largest = np.abs(step).max()
        log_strengths += step / max(1, largest)  # A long step could overshoot.
        if largest < 1e-9:
            break
    return np.asarray(log_strengths - log_strengths.mean())


def model_at(log_strengths: Floats, games: Floats, seats: Floats) -> tuple[Floats, Floats]:
    """Return each entrant's chance at each table, and the covariance of the log strengths."""
    weights = seats * np.exp(log_strengths)
    chances = weights / weights.sum(axis=1, keepdims=True)
    expected = games * chances
    # The @ operator would start threads, which on a busy machine take fifty times as long.
    information = np.diag(expected.sum(axis=0)) - np.einsum("tk,tr->kr", expected, chances)
    # Only differences of strength are determined. The constant holds their mean at zero.
    return chances, np.linalg.inv(information + 1) - 1 / len(log_strengths) ** 2


def errors_from_prior(log_strengths: Floats, wins: Floats, seats: Floats, prior: Floats) -> Floats:
    """Return the standard errors that the prior's wins would add if they were real games.

    For an entrant who won or lost every game, that is all the error there is to see.
    """
    chances, covariance = model_at(log_strengths, wins.sum(axis=1, keepdims=True), seats)
    # How far one more win, at each table and by each entrant, would move each log strength.
    influence = covariance[None, :, :] - (chances @ covariance)[:, None, :]
    return np.asarray(np.sqrt(np.einsum("tk,tkr,tkr->r", prior, influence, influence)))
