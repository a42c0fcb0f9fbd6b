"""Judges which cells meet the targets given with --want, and says so in words."""

import math
from collections.abc import Sequence
from typing import Final, Literal

from reports.metrics import METRICS
from reports.page import Cell, Estimate, Finding
from reports.studies.sweep.cells import BROKEN, NOT_APPLICABLE, UNLEARNT, SweepCell, figure_text
from reports.studies.sweep.saved import Target
from reports.studies.sweep.slugs import OVERVIEW
from reports.wording import (
    GRID_DIGITS,
    decimal_places,
    format_exact_share,
    format_number,
    join_sentences,
    prose_list,
)

TargetStatus = Literal["surely", "perhaps", "unknown", "no"]
SURELY: Final = "surely"
PERHAPS: Final = "perhaps"
UNMEASURED: Final = "unknown"
MISSED: Final = "no"
WORST_FIRST: tuple[TargetStatus, ...] = (MISSED, UNMEASURED, PERHAPS, SURELY)

MAX_CELLS_NAMED = 6
MAX_DECIMALS = 8
WHY_UNJUDGED = {
    NOT_APPLICABLE: "what is wanted does not apply",
    BROKEN: "the game breaks down",
    UNLEARNT: "learning failed",
}
TARGETS_NOTE = (
    "A setting surely meets a target when the whole 95% interval lies within it, and perhaps does "
    "when the interval straddles a bound."
)


def cell_status(cell: SweepCell, targets: Sequence[Target]) -> TargetStatus:
    """Say whether a cell meets all of the targets, which is its worst status on any of them."""
    statuses = [target_status(cell.metrics[each["metric"]].estimate, each) for each in targets]
    return min(statuses, key=WORST_FIRST.index, default=SURELY)


def judged_cells(cells: Sequence[SweepCell], targets: Sequence[Target]) -> list[SweepCell]:
    """Keep the cells in which no target's metric is left out. Only these are recommended."""
    return [cell for cell in cells if not reason_unjudged(cell, targets)]


def reason_unjudged(cell: SweepCell, targets: Sequence[Target]) -> str:
    return max((cell.left_out(METRICS[each["metric"]]) for each in targets), default="")


def status_cell(cell: SweepCell, targets: Sequence[Target]) -> Cell:
    """Say in a grid whether a cell meets the targets, and why if its figures seem to disagree."""
    if reason := reason_unjudged(cell, targets):
        return Cell(reason)
    status, notes = cell_status(cell, targets), []
    for target in targets:
        estimate = cell.metrics[target["metric"]].estimate
        if target_status(estimate, target) == status and (note := rounding_note(estimate, target)):
            label = METRICS[target["metric"]].label.lower()
            notes.append(f"{label}: {note}" if len(targets) > 1 else note)
    return Cell(status, note="; ".join(notes))


def rounding_note(estimate: Estimate, target: Target) -> str:
    """Give more digits of a bound that rounding has moved onto or across an end of the target."""
    if estimate.low is None or estimate.high is None:
        return "" if estimate.value is None else "too few games for an interval"
    is_rate = METRICS[target["metric"]].is_rate
    shown = decimal_places(estimate, is_rate, GRID_DIGITS)
    ends = [end for end in (target["low"], target["high"]) if end is not None]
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


def target_status(estimate: Estimate, target: Target) -> TargetStatus:
    """Say whether an estimate's interval is inside a target, outside it or across one end."""
    if estimate.value is None:
        return UNMEASURED
    if estimate.low is None or estimate.high is None:
        return PERHAPS
    least = -math.inf if target["low"] is None else target["low"]
    most = math.inf if target["high"] is None else target["high"]
    if estimate.high < least or estimate.low > most:
        return MISSED
    return SURELY if least <= estimate.low and estimate.high <= most else PERHAPS


def cells_with_status(
    cells: Sequence[SweepCell], targets: Sequence[Target], status: TargetStatus
) -> list[SweepCell]:
    return [cell for cell in cells if cell_status(cell, targets) == status]


def target_findings(cells: Sequence[SweepCell], targets: Sequence[Target]) -> list[Finding]:
    """Say which settings meet the targets, surely or perhaps, if any targets were given."""
    if not targets:
        return []
    judged = judged_cells(cells, targets)
    wanted = f"the {'targets' if len(targets) > 1 else 'target'} ({targets_phrase(targets)})"
    if not judged:
        text = f"No setting can be judged against {wanted}: {why_unjudged(cells, targets)}."
        return [Finding(text, [OVERVIEW])]
    text = advice(judged, targets, wanted)
    if unjudged := [cell for cell in cells if reason_unjudged(cell, targets)]:
        text += (
            f" That leaves out {cells_phrase(unjudged)}, where {why_unjudged(unjudged, targets)}."
        )
    return [Finding(text, [OVERVIEW], [target["metric"] for target in targets])]


def why_unjudged(cells: Sequence[SweepCell], targets: Sequence[Target]) -> str:
    reasons = dict.fromkeys(WHY_UNJUDGED[reason_unjudged(cell, targets)] for cell in cells)
    return prose_list(reasons, "or")


def advice(cells: Sequence[SweepCell], targets: Sequence[Target], wanted: str) -> str:
    """Recommend the cells that meet the targets, or else name the nearest."""
    surely = cells_with_status(cells, targets, SURELY)
    perhaps = cells_with_status(cells, targets, PERHAPS)
    unsure = f"It would take more games to tell whether {cells_phrase(perhaps)} will do."
    if surely:
        choose = "choose from" if len(surely) > 1 else "choose"
        choice = f"To meet {wanted}, {choose} {cells_phrase(surely)}."
        return f"{choice} {unsure}" if perhaps else choice
    if perhaps:
        return f"No setting surely meets {wanted}. {unsure}"
    if len(cells_with_status(cells, targets, UNMEASURED)) == len(cells):
        return f"No setting can be judged against {wanted}, for want of a measurement."
    return join_sentences(f"No setting tried meets {wanted}.", nearest_cell(cells, targets))


def targets_phrase(targets: Sequence[Target]) -> str:
    return "; ".join(map(target_phrase, targets))


def target_phrase(target: Target) -> str:
    """Put a target in words: "playing time 15 to 20 minutes", "comebacks at least 30%"."""
    metric = METRICS[target["metric"]]

    def bound_text(bound: float | None) -> str:
        if bound is None:
            return ""
        return format_exact_share(bound) if metric.is_rate else f"{bound:g}"

    low, high = bound_text(target["low"]), bound_text(target["high"])
    span = f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"
    unit = "" if metric.is_rate else f" {metric.unit}"
    return f"{metric.label.lower()} {span}{unit}"


def cells_phrase(cells: Sequence[SweepCell]) -> str:
    """List cells by their settings, or count them if there are too many to list."""
    if len(cells) > MAX_CELLS_NAMED:
        return f"{len(cells)} settings (marked in the table)"
    return prose_list(cell.in_prose for cell in cells)


def nearest_cell(cells: Sequence[SweepCell], targets: Sequence[Target]) -> str:
    """Name the cell that came nearest to the target. With several targets, none is nearest."""
    target, metric = targets[0], METRICS[targets[0]["metric"]]
    measured = [cell for cell in cells if cell.metrics[metric.name].known]
    if len(targets) > 1 or not measured:
        return ""
    bounds = [bound for bound in (target["low"], target["high"]) if bound is not None]

    def distance(cell: SweepCell) -> float:
        return min(abs(cell.metrics[metric.name].value - bound) for bound in bounds)

    nearest = min(measured, key=distance)
    value = figure_text(nearest.metrics[metric.name], metric)
    return f"The nearest was {nearest.in_prose}, with {value} {metric.unit_words}."
