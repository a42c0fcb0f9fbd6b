"""Puts targets, and how a table does against them, into words."""

from collections.abc import Sequence

from reports.metrics import Metric
from reports.page import Cell
from reports.stats.statistic import Estimate
from reports.targets.status import (
    BROKEN,
    NOT_APPLICABLE,
    UNLEARNT,
    UNMEASURED,
    Judgement,
    overall_status,
    reason_unjudged,
)
from reports.targets.wanted import (
    Target,
    ends_of,
    given_ends,
    in_sentence,
    metric_named,
    metric_of,
    time_limit,
)
from reports.wording import GRID_DIGITS, decimal_places, estimate_cell, format_number

ReferenceLine = tuple[float, str]
ShadedBand = tuple[float, float, str]

MAX_DECIMALS = 8
WHY_LEFT_OUT = {
    NOT_APPLICABLE: "the metric does not apply to the rules and players",
    BROKEN: "the game breaks down, so that the figure would be no guide to playing it",
    UNLEARNT: "a learner failed to learn the rules",
}
WHY_UNJUDGED = {
    NOT_APPLICABLE: "what is wanted does not apply",
    BROKEN: "the game breaks down",
    UNLEARNT: "learning failed",
}
TARGETS_NOTE = (
    "A target is surely met when the figure is shown to lie within it, and perhaps met when the "
    "figure is too near a bound to tell. With several figures near a bound, one could pass by "
    "luck, so each then needs more room than its 95% interval."
)


def wanted_phrase(targets: Sequence[Target]) -> str:
    """Name all the targets for a sentence: "the target (playing time 15 to 20 minutes)"."""
    return f"the {'targets' if len(targets) > 1 else 'target'} ({targets_phrase(targets)})"


def overrun_label(targets: Sequence[Target]) -> str:
    return f"Games over {time_limit(targets):g} minutes"


def targets_phrase(targets: Sequence[Target]) -> str:
    return "; ".join(map(target_phrase, targets))


def target_phrase(target: Target) -> str:
    """Put a target in words: "playing time 15 to 20 minutes", "comebacks at least 30%"."""
    return f"{metric_phrase(target)} {range_phrase(target)}"


def metric_phrase(target: Target) -> str:
    """Name what a target is about, for the middle of a sentence."""
    label = metric_of(target).label
    return label if "label" in target else in_sentence(label)


def range_phrase(target: Target) -> str:
    """Say what a target allows: "15 to 20 minutes", "at least 30%"."""
    metric = metric_named(target["metric"])

    def bound_text(bound: float | None) -> str:
        if bound is None:
            return ""
        return f"{bound * 100:g}%" if metric.is_rate else f"{bound:g}"

    low, high = bound_text(target["low"]), bound_text(target["high"])
    span = f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"
    return with_unit(span, metric)


def figure_phrase(judgement: Judgement) -> str:
    """Give a figure as a grid does, after its name: "playing time 15.2 minutes"."""
    metric, name = judgement.metric, metric_phrase(judgement.target)
    if judgement.status == UNMEASURED:
        return f"{name} not judged"
    figure = estimate_cell(judgement.value.estimate, metric.is_rate).text
    return f"{name} {with_unit(figure, metric)}"


def with_unit(figure: str, metric: Metric) -> str:
    """Add the unit to a figure that follows its metric's label, without repeating the label."""
    unit = metric.unit.removeprefix(metric.label.lower().replace(" per ", " a "))
    return figure if metric.is_rate else f"{figure} {unit.strip()}".strip()


def target_guides(target: Target) -> tuple[ReferenceLine | None, ShadedBand | None]:
    """Mark a target on a chart: with a band, or with a line if one of its ends is open."""
    least, most = ends_of(target)
    if target["low"] is None:
        return (most, "wanted: at most"), None
    if target["high"] is None:
        return (least, "wanted: at least"), None
    return None, (least, most, "wanted")


def mark_note(mark: str) -> str:
    """Explain a mark that stands in a grid for a value that is left out."""
    return f"“{mark}” means that {WHY_LEFT_OUT[mark]}."


def status_cell(judgements: Sequence[Judgement]) -> Cell:
    """Say in a grid whether a table meets the targets, and why if its figures seem to disagree."""
    if reason := reason_unjudged(judgements):
        return Cell(reason)
    status, notes = overall_status(judgements), []
    for each in judgements:
        if each.status == status and (note := rounding_note(each.value.estimate, each.target)):
            notes.append(f"{metric_phrase(each.target)}: {note}" if len(judgements) > 1 else note)
    return Cell(status, note="; ".join(notes))


def rounding_note(estimate: Estimate, target: Target) -> str:
    """Give more digits of a bound that rounding has moved onto or across an end of the target."""
    if estimate.low is None or estimate.high is None:
        return "" if estimate.value is None else "too few games for an interval"
    is_rate = metric_named(target["metric"]).is_rate
    shown = decimal_places(estimate, is_rate, GRID_DIGITS)
    ends = given_ends(target)
    for verb, bound in (("starts", estimate.low), ("ends", estimate.high)):
        needed = decimals_to_place(bound, ends, shown, scale=100 if is_rate else 1)
        if needed > shown:
            return f"unrounded, its interval {verb} at {format_number(bound, needed, is_rate)}"
    return ""


def decimals_to_place(bound: float, ends: Sequence[float], fewest: int, scale: int) -> int:
    """Count the decimal places at which a bound is seen to be on its true side of each end."""

    def sides(number: float) -> list[int]:
        gaps = (round(number - end * scale, MAX_DECIMALS) for end in ends)
        return [(gap > 0) - (gap < 0) for gap in gaps]

    places, exact = range(fewest, MAX_DECIMALS), bound * scale
    return next((n for n in places if sides(round(exact, n)) == sides(exact)), MAX_DECIMALS)
