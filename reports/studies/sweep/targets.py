"""Judges which cells meet the targets given with --want, and says so in a sentence."""

import math
from collections.abc import Sequence
from typing import Final, Literal

from reports.metrics import METRICS
from reports.page import Estimate
from reports.studies.sweep.cells import SweepCell
from reports.studies.sweep.saved import Target
from reports.wording import format_exact_share, format_with_unit, prose_list

TargetStatus = Literal["surely", "perhaps", "unknown", "no"]
SURELY: Final = "surely"
PERHAPS: Final = "perhaps"
UNMEASURED: Final = "unknown"
MISSED: Final = "no"
WORST_FIRST: tuple[TargetStatus, ...] = (MISSED, UNMEASURED, PERHAPS, SURELY)

MAX_CELLS_NAMED = 6


def cell_status(cell: SweepCell, targets: Sequence[Target]) -> TargetStatus:
    """Say whether a cell meets all of the targets, which is its worst status on any of them."""
    statuses = [target_status(cell.metrics[each["metric"]].estimate, each) for each in targets]
    return min(statuses, key=WORST_FIRST.index, default=SURELY)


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


def target_findings(cells: Sequence[SweepCell], targets: Sequence[Target]) -> list[str]:
    """Say which settings meet the targets, surely or perhaps, if any targets were given."""
    if not targets:
        return []
    noun = "targets" if len(targets) > 1 else "target"
    wanted = f"the {noun} ({'; '.join(map(target_phrase, targets))})"
    surely = cells_with_status(cells, targets, SURELY)
    perhaps = cells_with_status(cells, targets, PERHAPS)
    unsure = f"{cells_phrase(perhaps)} may do, but it would take more games to tell"
    if surely:
        choose = "choose from" if len(surely) > 1 else "choose"
        advice = f"To meet {wanted}, {choose} {cells_phrase(surely)}."
        return [f"{advice} Near the edge, {unsure}." if perhaps else advice]
    if perhaps:
        return [f"No setting surely meets {wanted}; {unsure}."]
    return [f"No setting tried meets {wanted}{nearest_cell_phrase(cells, targets)}."]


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
    return prose_list(f"({cell})" if len(cell.settings) > 1 else cell for cell in cells)


def nearest_cell_phrase(cells: Sequence[SweepCell], targets: Sequence[Target]) -> str:
    """Name the cell that came nearest to the target. With several targets, none is nearest."""
    target, metric = targets[0], METRICS[targets[0]["metric"]]
    measured = [cell for cell in cells if cell.metrics[metric.name].known]
    if len(targets) > 1 or not measured:
        return ""
    bounds = [bound for bound in (target["low"], target["high"]) if bound is not None]

    def distance(cell: SweepCell) -> float:
        return min(abs(cell.metrics[metric.name].value - bound) for bound in bounds)

    nearest = min(measured, key=distance)
    value = format_with_unit(nearest.metrics[metric.name].estimate, metric)
    return f"; the nearest was {nearest}, with {value}"
