"""What may be claimed: verdicts on changes, and who is ahead of whom, with Holm's correction."""

from collections.abc import Sequence
from itertools import combinations

from reports.metrics import Band
from reports.stats.estimates import ALPHA, Statistic

HIGHER, LOWER, SAME, UNDECIDED = "higher", "lower", "same", "undecided"

Claim = tuple[str, float]  # the verdict that the estimate points to, and its p-value
Pairs = set[tuple[int, int]]


def holm(p_values: Sequence[float]) -> list[bool]:
    """Which claims stand, with at most a 5% chance that any of those is false."""
    stands = [False] * len(p_values)
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] > ALPHA / (len(p_values) - rank):
            break
        stands[index] = True
    return stands


def against_band(difference: Statistic, band: float) -> Claim:
    if abs(difference.value) <= band:
        return SAME, max(difference.p_value(band), difference.p_value(-band))
    if difference.value > 0:
        return HIGHER, difference.p_value(band)
    return LOWER, difference.p_value(-band)


def claim(before: Statistic, after: Statistic, band: Band) -> Claim:
    """Whether a change lies above, below or inside the band of changes too small to matter."""
    if not band.share * before.value > band.amount:
        return against_band(after - before, band.amount)
    # The band is a share of the baseline, so the baseline's error blurs its edges too.
    over, under = after - before.scaled(1 + band.share), after - before.scaled(1 - band.share)
    if over.value > 0:
        return HIGHER, over.p_value(0)
    if under.value < 0:
        return LOWER, under.p_value(0)
    return SAME, max(over.p_value(0), under.p_value(0))


def verdicts(claims: Sequence[Claim]) -> list[str]:
    stands = holm([p_value for _, p_value in claims])
    return [word if stood else UNDECIDED for (word, _), stood in zip(claims, stands, strict=True)]


def signs(differences: Sequence[Statistic]) -> list[int]:
    """1 or −1 for each difference that is shown to be above or below zero, and otherwise 0."""
    stands = holm([difference.p_value(0) for difference in differences])
    return [
        (1 if difference.value > 0 else -1) if stood else 0
        for difference, stood in zip(differences, stands, strict=True)
    ]


def directed(pairs: Sequence[tuple[int, int]], differences: Sequence[Statistic]) -> Pairs:
    """The pairs whose difference is shown, each with the greater one first."""
    shown = zip(pairs, signs(differences), strict=True)
    return {(i, j) if sign > 0 else (j, i) for (i, j), sign in shown if sign}


def shown_ahead(scores: Sequence[Statistic]) -> Pairs:
    """Every (i, j) where score i is shown to be above score j."""
    pairs = list(combinations([i for i, score in enumerate(scores) if score.known], 2))
    return directed(pairs, [scores[i] - scores[j] for i, j in pairs])


def best_first(scores: Sequence[Statistic]) -> list[int]:
    """Those with a known score, in order."""
    known = [i for i, score in enumerate(scores) if score.known]
    return sorted(known, key=lambda i: -scores[i].value)


def tiers(order: Sequence[int], ahead: Pairs) -> list[list[int]]:
    """Cut the order wherever everyone above the cut is shown to be ahead of everyone below."""
    found: list[list[int]] = []
    for place, player in enumerate(order):
        if all((i, j) in ahead for i in order[:place] for j in order[place:]):
            found.append([])
        found[-1].append(player)
    return found


def contenders(order: Sequence[int], ahead: Pairs) -> list[int]:
    """The first in the order, and all who are not shown to be behind them."""
    return [player for player in order if (order[0], player) not in ahead]
