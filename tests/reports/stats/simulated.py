"""Default comparisons whose true effects are known, judged and stopped by the real rules.

`python -m tests.reports.stats.simulated` prints the figures in docs/statistics.md. Effects are in
bands, so 1 and −1 are the edges. Each metric's error is independent of the others', which is the
hardest case for a correction.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from reports.measurement.metrics import JUDGED_METRICS
from reports.stats.statistic import ALPHA, t_critical_value
from reports.stats.verdicts import (
    HIGHER,
    LOOKS,
    LOWER,
    MAIN_WEIGHT,
    SAME,
    UNDECIDED,
    Claim,
    look_reached,
    next_look,
    verdicts,
)
from simulator.engine.recording.counters import BUCKETS

KINDS = 9
NAMES = np.tile([metric.name for metric in JUDGED_METRICS], KINDS)
# Standard errors after 30,000 games, as they are for no-colour-bonus.
MAIN_ERRORS = {"minutes": 0.035, "skill": 0.09, "starter_wins_game": 0.17, "unfinished": 0.01}
ERRORS = np.array([MAIN_ERRORS.get(name, 0.06) for name in NAMES])
IS_MAIN = np.isin(NAMES, list(MAIN_ERRORS))
TABLES = 2 * np.repeat(range(KINDS), len(JUDGED_METRICS)) + (NAMES == "skill")

EFFECTS = {
    "all on an edge": lambda rng: rng.choice([-1.0, 1.0], len(NAMES)),
    "all just off an edge": lambda rng: 1 + ERRORS * rng.uniform(-0.3, 0.3, len(NAMES)),
    "all within 3 errors of an edge": lambda rng: 1 + ERRORS * rng.uniform(-3, 3, len(NAMES)),
    "the main ones on an edge": lambda rng: np.where(IS_MAIN, 1.0, 5.0),
    "just one on an edge": lambda rng: np.where(np.arange(len(NAMES)) == 0, 1.0, 5.0),
    "no change": lambda rng: np.zeros(len(NAMES)),
    "spread widely": lambda rng: rng.normal(0, np.where(NAMES == "starter_wins_game", 0.15, 2)),
}


class Outcome(NamedTuple):
    """For each claim of one comparison."""

    wrong: np.ndarray  # On an edge, every verdict counts as wrong.
    settled: np.ndarray
    covered: np.ndarray  # The 95% interval holds the true effect.
    games: np.ndarray


def comparison(effects, rng, looks=LOOKS):
    totals, played = np.zeros((len(NAMES), BUCKETS)), np.zeros(len(NAMES))
    due = np.full(2 * KINDS, looks[0].games)
    while (more := due[TABLES] - played).any():
        new = more > 0
        spread = ERRORS[new] * np.sqrt(30_000 * more[new] / BUCKETS)
        totals[new] += spread[:, None] * rng.standard_normal((new.sum(), BUCKETS))
        played += more
        values = effects + totals.sum(axis=1) / played
        errors = totals.std(axis=1, ddof=1) * np.sqrt(BUCKETS) / played
        reached = [look_reached(looks, games) for games in due]
        claims = claims_from(values, errors, [reached[table].share for table in TABLES])
        judged = verdicts(claims)
        main = np.flatnonzero(IS_MAIN)
        for table in {TABLES[i] for i in main if reached[TABLES[i]].is_open(claims[i], judged[i])}:
            due[table] = next_look(looks, due[table]).games
    settled = np.array(judged) != UNDECIDED
    wrong = settled & ((np.array(judged) != places(effects)) | (abs(effects) == 1))
    covered = abs(values - effects) <= t_critical_value(ALPHA, BUCKETS - 1) * errors
    return Outcome(wrong, settled, covered, played)


def places(effects):
    return np.select([effects > 1, effects < -1], [HIGHER, LOWER], SAME)


def claims_from(values, errors, shares):
    p_values = 2 * stdtr(BUCKETS - 1, -abs(abs(values) - 1) / errors)
    weights = np.where(IS_MAIN, MAIN_WEIGHT, 1.0)
    return list(map(Claim, places(values).tolist(), p_values.tolist(), shares, weights.tolist()))


def comparisons(effects, count, looks=LOOKS):
    """Simulate some comparisons. Each field of the outcome has a row for each."""
    rng = np.random.default_rng(1)
    outcomes = [comparison(EFFECTS[effects](rng), rng, looks) for _ in range(count)]
    return Outcome(*map(np.array, zip(*outcomes, strict=True)))


if __name__ == "__main__":
    for effects in EFFECTS:
        outcome = comparisons(effects, 2_000)
        covered = [outcome.covered[:, name == NAMES].mean() for name in MAIN_ERRORS]
        print(
            f"{effects}: any wrong verdict in {outcome.wrong.any(axis=1).mean():.1%};",
            f"intervals hold the truth {outcome.covered.mean():.1%} of the time,",
            f"and {min(covered):.1%} for the worst of the main metrics",
        )
