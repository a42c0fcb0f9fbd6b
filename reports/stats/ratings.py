"""Ratings on the Elo scale: a seat wins in proportion to its strength (Bradley–Terry, Luce)."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reports.stats.estimates import UNKNOWN, Floats, Statistic, jackknife, leaving_out
from reports.stats.matchups import linked_groups
from simulator.results.saved_study import PlayedTable
from simulator.results.tallies import BUCKETS

ELO = 400 / math.log(10)  # 400 points are odds of ten to one
PRIOR_WINS = 0.5  # shared out for each entrant, so that never winning has a finite rating
RATING_MEANS = (
    "Ratings are on the Elo scale and average 0: a lead of 100 is worth about 64 wins to 36, and "
    "a lead of 400 is worth 10 to 1."
)


def ratings(tables: Sequence[PlayedTable], entrants: int) -> list[Statistic]:
    """A rating for each entrant, with a mean of zero; unknown if no games link them to the rest."""
    won = [table for table in tables if table.tally["player.wins"].any()]
    rated = max(linked_groups(won), key=len, default=[])
    if len(rated) < 2:
        return [UNKNOWN] * entrants
    won = [table for table in won if table.tags["entrants"][0] in rated]
    seated = np.zeros((len(won), len(rated)))
    wins = np.zeros((BUCKETS, len(won), len(rated)))
    for number, table in enumerate(won):
        for player, entrant in enumerate(table.tags["entrants"]):
            seated[number, rated.index(entrant)] += 1
            wins[:, number, rated.index(entrant)] += table.tally["player.wins"][:, player]
    prior = PRIOR_WINS * seated / seated.sum(axis=0).mean()
    strengths, slack = fit(leaving_out(wins) + prior, seated, prior)
    used, deals = wins.sum(axis=(1, 2)) > 0, max(table.tally.deals for table in won)
    found = {
        entrant: replace(jackknife(strengths[:, k], used, deals), slack=float(slack[k])).scaled(ELO)
        for k, entrant in enumerate(rated)
    }
    return [found.get(entrant, UNKNOWN) for entrant in range(entrants)]


def fit(wins: Floats, seated: Floats, prior: Floats) -> tuple[Floats, Floats]:
    """Newton's method on every row of wins (rows × tables × entrants) at once.

    Gives log strengths by row, and the error that the prior's wins would have if they were real.
    That is all the error there is to see in an entrant who won, or lost, every game.
    """
    size = seated.shape[1]
    games, strengths = wins.sum(axis=2, keepdims=True), np.zeros((len(wins), size))
    for _ in range(200):
        weights = seated * np.exp(strengths)[:, None, :]
        chances = weights / weights.sum(axis=2, keepdims=True)
        expected = games * chances
        information = expected.sum(axis=1)[:, :, None] * np.eye(size)
        information -= expected.transpose(0, 2, 1) @ chances
        # Only differences of strength are determined. The constant holds their mean at zero.
        inverse = np.linalg.inv(information + 1) - 1 / size**2
        step = (inverse @ (wins - expected).sum(axis=1)[:, :, None])[:, :, 0]
        largest = np.abs(step).max(axis=1, keepdims=True)
        strengths += step / np.maximum(1, largest)
        if largest.max() < 1e-9:
            break
    pull = inverse[0][None, :, :] - (chances[0] @ inverse[0])[:, None, :]
    slack = np.sqrt(np.einsum("tk,tkr->r", prior, pull**2))
    return strengths - strengths.mean(axis=1, keepdims=True), slack
