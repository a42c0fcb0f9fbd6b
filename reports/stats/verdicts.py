"""Decides what may be claimed: verdicts on changes, and who is ahead of whom.

Something is "shown" when its test passes after Holm's correction over all the claims made with it.

A table's games may be looked at several times, to stop when its verdicts are settled. Each look is
another chance for luck to pass a test. So the looks are fixed beforehand, and each has its own
share of ALPHA. A p-value divided by the share of its look is then valid wherever play stops, and
for whatever reason, and Holm's correction can be applied to such p-values as usual.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Final, Literal, NamedTuple

from reports.stats.statistic import ALPHA, Statistic

Verdict = Literal["higher", "lower", "same", "undecided"]
HIGHER: Final = "higher"
LOWER: Final = "lower"
SAME: Final = "same"
UNDECIDED: Final = "undecided"

OrderedPairs = set[tuple[int, int]]  # In each pair, the first is shown to be ahead of the second.


@dataclass(frozen=True)
class Band:
    """The smallest change that matters: an amount, or a share of the baseline if that is more."""

    amount: float
    share: float = 0.0

    def half_width(self, baseline: float) -> float:
        """Return how far a value must move from `baseline`, up or down, to matter."""
        return max(self.amount, self.share * abs(baseline))

    def change_size(self, one: float, other: float) -> float:
        """Measure a change in multiples of the band, for putting findings in order.

        The band is taken at the geometric mean, so that a halving counts as much as a doubling.
        """
        return abs(other - one) / self.half_width(math.sqrt(abs(one * other)))


class Claim(NamedTuple):
    """The verdict that an estimate points to, with its p-value before Holm's correction."""

    verdict: Verdict
    p_value: float
    share: float = 1.0  # Of ALPHA, where the same claim has other chances: see Look.
    weight: float = 1.0  # In Holm's correction.


def holm(p_values: Sequence[float], weights: Sequence[float] = ()) -> list[bool]:
    """Say which tests pass Holm's correction, which keeps the chance of any error within ALPHA.

    The tests that have not yet passed share ALPHA in proportion to their weights, or else equally.
    """
    weights = weights or [1.0] * len(p_values)
    passes, remaining = [False] * len(p_values), sum(weights)
    for index in sorted(range(len(p_values)), key=lambda i: p_values[i] / weights[i]):
        if p_values[index] > ALPHA * weights[index] / remaining:
            break
        passes[index] = True
        remaining -= weights[index]
    return passes


def difference_claim(difference: Statistic, half_width: float) -> Claim:
    """Test whether a difference lies above, below or inside a fixed band around zero."""
    if abs(difference.value) <= half_width:
        return Claim(SAME, max(difference.p_value(half_width), difference.p_value(-half_width)))
    if difference.value > 0:
        return Claim(HIGHER, difference.p_value(half_width))
    return Claim(LOWER, difference.p_value(-half_width))


def change_claim(before: Statistic, after: Statistic, band: Band) -> Claim:
    """Test whether a change lies above, below or inside the band that is too small to matter."""
    if not band.share * before.value > band.amount:
        return difference_claim(after - before, band.amount)
    # The band is a share of the baseline, so the baseline's error blurs its edges too.
    from_top = after - before.scaled(1 + band.share)
    from_bottom = after - before.scaled(1 - band.share)
    if from_top.value > 0:
        return Claim(HIGHER, from_top.p_value(0))
    if from_bottom.value < 0:
        return Claim(LOWER, from_bottom.p_value(0))
    return Claim(SAME, max(from_top.p_value(0), from_bottom.p_value(0)))


def verdicts(claims: Sequence[Claim]) -> list[Verdict]:
    """Judge claims together. Each that fails Holm's correction is UNDECIDED."""
    passes = holm([each.p_value / each.share for each in claims], [each.weight for each in claims])
    return [
        claim.verdict if passed else UNDECIDED for claim, passed in zip(claims, passes, strict=True)
    ]


def lone_verdict(difference: Statistic, half_width: float) -> Verdict:
    """Judge one difference against a fixed band, with no other claims to correct for."""
    return verdicts([difference_claim(difference, half_width)])[0]


def shown_signs(differences: Sequence[Statistic]) -> list[int]:
    """Return 1 or −1 for each difference that is shown to be above or below zero, or else 0."""
    passes = holm([difference.p_value(0) for difference in differences])
    return [
        (1 if difference.value > 0 else -1) if passed else 0
        for difference, passed in zip(differences, passes, strict=True)
    ]


def order_pairs(pairs: Sequence[tuple[int, int]], differences: Sequence[Statistic]) -> OrderedPairs:
    """Keep the pairs whose difference is shown, and put the greater of each first."""
    signed = zip(pairs, shown_signs(differences), strict=True)
    return {(i, j) if sign > 0 else (j, i) for (i, j), sign in signed if sign}


def shown_ahead(scores: Sequence[Statistic]) -> OrderedPairs:
    """Find every (i, j) where score i is shown to be above score j."""
    pairs = list(combinations([i for i, score in enumerate(scores) if score.known], 2))
    return order_pairs(pairs, [scores[i] - scores[j] for i, j in pairs])


def best_first(scores: Sequence[Statistic]) -> list[int]:
    """List the indices of the known scores, from the highest score to the lowest."""
    known = [i for i, score in enumerate(scores) if score.known]
    return sorted(known, key=lambda i: -scores[i].value)


def tiers(order: Sequence[int], ahead: OrderedPairs) -> list[list[int]]:
    """Cut the order wherever everyone above the cut is shown to be ahead of everyone below."""
    groups: list[list[int]] = []
    for rank, player in enumerate(order):
        if all((i, j) in ahead for i in order[:rank] for j in order[rank:]):
            groups.append([])
        groups[-1].append(player)
    return groups


def contenders(order: Sequence[int], ahead: OrderedPairs) -> list[int]:
    """List the first in the order, and all who are not shown to be behind them."""
    return [player for player in order if (order[0], player) not in ahead]


class Look(NamedTuple):
    """A number of games at which a table may stop."""

    games: int
    share: float  # Of ALPHA. The shares of a table's looks add up to at most 1.
    # A claim whose p-value is above this lies so near its band's edge that it is given up.
    futility: float

    def is_open(self, claim: Claim, verdict: Verdict) -> bool:
        """Say whether a claim is unsettled at this look, and more games might well settle it."""
        return verdict == UNDECIDED and claim.p_value <= self.futility


ONLY_LOOK = Look(games=0, share=1.0, futility=0.0)  # Of a table that never stops for its verdicts.

# Most claims are settled at the first looks, by so much that a small share serves. Those near a
# band's edge need 10,000 to 20,000 games, so those looks have most of ALPHA. The last two are for
# any claim that a single look at 30,000 games could have settled.
LOOKS = (
    Look(2_000, 0.02, 1.0),
    Look(5_000, 0.04, 1.0),
    Look(11_000, 0.20, 1.0),
    Look(15_000, 0.25, 1.0),
    Look(21_000, 0.20, 0.5),
    Look(30_000, 0.15, 0.05),
    Look(45_000, 0.07, 0.02),
    Look(70_000, 0.05, 0.0),
)
# At a table with a learner, more games also bring more learners: 4, 4, 6 and 10 of them. Training
# is slow, so such a table gives up sooner. The first look is only for a skill table, which has one
# claim. Any other has dozens, of which so small a share would leave many undecided.
LEARNER_LOOKS = (
    Look(6_000, 0.05, 1.0),
    Look(20_000, 0.45, 0.1),
    Look(60_000, 0.30, 0.02),
    Look(100_000, 0.20, 0.0),
)
# The claims that tables stop for count this many times as much as the others, in Holm's correction.
MAIN_WEIGHT = 20.0


def look_reached(looks: Sequence[Look], games: int) -> Look:
    """Return the last look that some games have reached. Too few for any count as the first."""
    if not looks:
        return ONLY_LOOK
    return max((look for look in looks if look.games <= games), default=looks[0])


def next_look(looks: Sequence[Look], games: int) -> Look:
    """Return the first look beyond some games, or the last look if there is none."""
    return min((look for look in looks if look.games > games), default=looks[-1])
