"""Says whether a variant's impacts hold once strategies are tuned afresh for each set of rules."""

from collections.abc import Sequence
from enum import StrEnum

from reports.stats.verdicts import UNDECIDED, Verdict
from reports.studies.compare.changes import Change, Variant
from reports.studies.compare.impacts import Impact, impacts
from reports.studies.compare.saved import CUSTOM, RETUNED, SKILLED
from reports.wording import prose_list

CHECKED_LEVELS = (SKILLED, CUSTOM)  # The levels of play whose verdicts retuning puts to the test.


class RetuneOutcome(StrEnum):
    """What retuning does to a verdict. Each value follows "the verdict" in a finding."""

    HOLDS = "holds"
    HOLDS_IN_PART = "holds at some table sizes only"
    FAILS = "does not hold"
    UNSETTLED = "is undecided"


def retuning_finding(variant: Variant, main: Sequence[Impact]) -> str:
    """Say which of the main impacts hold after retuning, and name one that is new, if any is.

    The text is empty if no retuned tables were played.
    """
    retuned = [change for change in variant.changes if change.table_kind.level == RETUNED]
    if not retuned:
        return ""
    known_groups = {impact.metric.group for impact in main}
    new = [each.headline for each in impacts(retuned) if each.metric.group not in known_groups]
    parts = [*outcome_phrases(main, retuned), *new[:1]]
    if not parts:
        parts = ["no other change is shown" if main else "still nothing is shown to change"]
    return f"when strategies are tuned afresh for each set of rules, {'; '.join(parts)}"


def outcome_phrases(main: Sequence[Impact], retuned: Sequence[Change]) -> list[str]:
    """Write a phrase for each outcome, naming the metrics that had it."""
    labels: dict[RetuneOutcome, list[str]] = {outcome: [] for outcome in RetuneOutcome}
    for impact in main:
        if pairs := verdict_pairs(impact, retuned):
            labels[retune_outcome(pairs)].append(impact.metric.label.lower())
    phrases = [f"{outcome} for {prose_list(own)}" for outcome, own in labels.items() if own]
    return [f"{'it' if index else 'the verdict'} {phrase}" for index, phrase in enumerate(phrases)]


def verdict_pairs(impact: Impact, retuned: Sequence[Change]) -> list[tuple[Verdict, Verdict]]:
    """Pair each verdict that retuning puts to the test with the retuned one at its table size."""
    by_size = {
        change.table_kind.size: change.verdict
        for change in retuned
        if change.metric is impact.metric
    }
    return [
        (change.verdict, by_size.get(change.table_kind.size, UNDECIDED))
        for change in impact.changes
        if change.matters and change.table_kind.level in CHECKED_LEVELS
    ]


def retune_outcome(pairs: Sequence[tuple[Verdict, Verdict]]) -> RetuneOutcome:
    """Sum up one metric's verdicts at each table size, given without retuning and with it."""
    agree = [original == retuned for original, retuned in pairs]
    if any(retuned not in (original, UNDECIDED) for original, retuned in pairs):
        return RetuneOutcome.HOLDS_IN_PART if any(agree) else RetuneOutcome.FAILS
    return RetuneOutcome.HOLDS if all(agree) else RetuneOutcome.UNSETTLED
