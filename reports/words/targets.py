"""Puts targets, and how a table does against them, into words."""

from collections.abc import Sequence

from reports.measurement.figures import Case
from reports.measurement.metrics import Metric
from reports.measurement.players import in_sentence, metric_named
from reports.measurement.targets import (
    MISSED,
    PERHAPS,
    UNMEASURED,
    Judgement,
    Target,
    as_wanted,
    ends_of,
    given_ends,
    metric_of,
    overall_status,
    overrun_metrics,
    sizes_in,
    target_status,
    time_limit,
)
from reports.page import Cell, Prose, cited
from reports.wording import (
    PROSE_DIGITS,
    decimal_places,
    format_frequency,
    format_number,
    format_value,
    prose_list,
    unit_after,
)

ReferenceLine = tuple[float, str]
ShadedBand = tuple[float, float, str]

MAX_DECIMALS = 8
DIGITS = 3  # Of a figure that is set against a target.
TARGETS_NOTE = (
    "A target is surely met when the figure is shown to lie within it, and perhaps met when the "
    "figure is too near a bound to tell. With several figures near a bound, one could pass by "
    "luck, so each then needs more room than its 95% interval. Figures are judged before they are "
    "rounded."
)


def wanted_phrase(targets: Sequence[Target]) -> str:
    """Name all the targets for a sentence: "the target (playing time 15 to 20 minutes)"."""
    return f"the {'targets' if as_wanted(targets)[1:] else 'target'} ({targets_phrase(targets)})"


def targets_phrase(targets: Sequence[Target]) -> str:
    wanted = "; ".join(map(target_phrase, as_wanted(targets)))
    return f"with each of {sizes_phrase(targets)}: {wanted}" if sizes_in(targets) else wanted


def sizes_phrase(targets: Sequence[Target]) -> str:
    return f"{prose_list(sizes_in(targets))} players"


def target_phrase(target: Target) -> str:
    """Put a target in words: "playing time 15 to 20 minutes", "comebacks at least 30%"."""
    return f"{metric_phrase(as_wanted([target])[0])} {range_phrase(target)}{with_size(target)}"


def metric_phrase(target: Target) -> str:
    """Name what a target is about, for the middle of a sentence."""
    label = metric_of(target).label
    return (label if "label" in target else in_sentence(label)) + with_size(target)


def with_size(target: Target) -> str:
    return f" with {target['players']} players" if "players" in target else ""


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


def decimals_needed(judgement: Judgement, usual: int) -> int:
    """Add decimal places if rounding would move a miss onto or across a target's end."""
    if judgement.status != MISSED:
        return usual
    ends, scale = given_ends(judgement.target), 100 if judgement.metric.is_rate else 1
    return decimals_to_place(judgement.statistic.value, ends, usual, scale)


def judged_value(judgement: Judgement) -> str:
    value, is_rate = judgement.statistic, judgement.metric.is_rate
    usual = decimal_places(value.estimate, is_rate, DIGITS)
    if (needed := decimals_needed(judgement, usual)) > usual:
        return format_number(value.value, needed, is_rate)
    return format_value(value.estimate, is_rate, DIGITS)


def shared_decimals(judgements: Sequence[Judgement]) -> int:
    """Choose the decimal places for figures that stand side by side: as a rule, one at most."""

    def usual(each: Judgement) -> int:
        value, is_rate = each.statistic, each.metric.is_rate
        fewest = decimal_places(value.estimate, is_rate, PROSE_DIGITS)
        ends, scale = given_ends(each.target), 100 if is_rate else 1
        return min(1, decimals_to_place(value.value, ends, fewest, scale))

    return max(decimals_needed(each, usual(each)) for each in judgements if each.sound.known)


def figure_phrase(judgement: Judgement) -> Prose:
    """Give a figure after its name: "playing time 15.2 minutes"."""
    figure = with_unit(judged_value(judgement), judgement.metric)
    name = metric_phrase(as_wanted([judgement.target])[0])
    return Prose(f"{name} ", cited(figure, judgement.anchor), with_size(judgement.target))


def overrun_sentences(case: Case, targets: Sequence[Target], where: str) -> list[str]:
    """Say how many games take longer than is wanted, which an average hides, unless few do."""
    limit = f"{time_limit(targets) or 0:g}"
    overruns = (case.figure(metric) for metric in overrun_metrics(targets))
    return [
        Prose(
            f"Games vary: with {where}, play runs over {limit} {unit_after(limit, 'minutes')} in ",
            cited(format_frequency(overrun.statistic.estimate, "game"), overrun.anchor),
            ".",
        )
        for overrun in overruns
        if overrun.sound.value >= overrun.metric.band.amount
    ]


def with_unit(figure: str, metric: Metric) -> str:
    """Add the unit to a figure that follows its metric's label, without repeating the label."""
    unit = metric.unit.removeprefix(metric.label.lower().replace(" per ", " a "))
    return figure if metric.is_rate else f"{figure} {unit_after(figure, unit.strip())}".strip()


def target_guides(target: Target) -> tuple[ReferenceLine | None, ShadedBand | None]:
    """Mark a target on a chart: with a band, or with a line if one of its ends is open."""
    least, most = ends_of(target)
    if target["low"] is None:
        return (most, "wanted: at most"), None
    if target["high"] is None:
        return (least, "wanted: at least"), None
    return None, (least, most, "wanted")


def status_cell(judgements: Sequence[Judgement]) -> Cell:
    """Say in a grid whether a case meets the targets, and why if its figures seem to disagree."""
    status = overall_status(judgements)
    if status == UNMEASURED:
        caveats = dict.fromkeys(each.caveat for each in judgements if each.caveat)
        return Cell(status, note=prose_list(caveats))
    alone = (target_status(each.statistic.estimate, each.target) for each in judgements)
    if status == PERHAPS and PERHAPS not in alone:
        return Cell(status, note="too near the edge to be sure, among so many figures")
    return Cell(status)


def decimals_to_place(bound: float, ends: Sequence[float], fewest: int, scale: int) -> int:
    """Count the decimal places at which a bound is seen to be on its true side of each end."""

    def sides(number: float) -> list[int]:
        gaps = (round(number - end * scale, MAX_DECIMALS) for end in ends)
        return [(gap > 0) - (gap < 0) for gap in gaps]

    places, exact = range(fewest, MAX_DECIMALS), bound * scale
    return next((n for n in places if sides(round(exact, n)) == sides(exact)), MAX_DECIMALS)
