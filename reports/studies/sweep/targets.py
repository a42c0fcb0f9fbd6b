"""Says which of a sweep's cells meet the targets given with --want."""

import math
from collections.abc import Sequence

from reports.page import Finding
from reports.stats.statistic import Estimate
from reports.studies.judging import overrun_sentence
from reports.studies.sweep.cells import SweepCell, figure_text
from reports.studies.sweep.slugs import OVERVIEW
from reports.targets.phrases import WHY_UNJUDGED, figure_phrase, wanted_phrase
from reports.targets.status import MISSED, PERHAPS, SURELY, UNMEASURED, TargetStatus, overhang
from reports.targets.wanted import Target, table_metrics
from reports.wording import join_sentences, prose_list

MAX_CELLS_NAMED = 6


def cells_with_status(cells: Sequence[SweepCell], status: TargetStatus) -> list[SweepCell]:
    return [cell for cell in cells if cell.status == status]


def target_findings(cells: Sequence[SweepCell], targets: Sequence[Target]) -> list[Finding]:
    """Say which settings meet the targets, surely or perhaps, if any targets were given."""
    if not targets:
        return []
    judged = [cell for cell in cells if not cell.unjudged]
    wanted = wanted_phrase(targets)
    if not judged:
        text = f"No setting can be judged against {wanted}: {why_unjudged(cells)}."
        return [Finding(text, [OVERVIEW])]
    text = advice(judged, targets, has_choice=len(cells) > 1)
    if unjudged := [cell for cell in cells if cell.unjudged]:
        text += f" That leaves out {cells_phrase(unjudged)}, where {why_unjudged(unjudged)}."
    return [Finding(text, [OVERVIEW], table_metrics(targets))]


def why_unjudged(cells: Sequence[SweepCell]) -> str:
    reasons = dict.fromkeys(WHY_UNJUDGED[cell.unjudged] for cell in cells)
    return prose_list(reasons, "or")


def advice(cells: Sequence[SweepCell], targets: Sequence[Target], has_choice: bool) -> str:
    """Recommend the cells that meet the targets, or else name the nearest."""
    wanted = wanted_phrase(targets)
    surely = cells_with_status(cells, SURELY)
    perhaps = cells_with_status(cells, PERHAPS)
    unsure = f"It would take more games to tell whether {cells_phrase(perhaps)} will do."
    if surely:
        choose = "choose from" if len(surely) > 1 else "choose"
        choice = f"To meet {wanted}, {choose} {cells_phrase(surely)}."
        if not has_choice:
            choice = f"With {cells_phrase(cells)}, the game meets {wanted}."
        overrun = overrun_sentence(targets, surely[0].table, surely[0].in_prose)
        return join_sentences(choice, unsure if perhaps else "", overrun)
    if perhaps:
        return f"No setting surely meets {wanted}. {unsure}"
    if len(cells_with_status(cells, UNMEASURED)) == len(cells):
        return f"No setting can be judged against {wanted}, for want of a measurement."
    return join_sentences(f"No setting tried meets {wanted}.", nearest_cell(cells, targets))


def cells_phrase(cells: Sequence[SweepCell]) -> str:
    """List cells by their settings, or count them if there are too many to list."""
    if len(cells) > MAX_CELLS_NAMED:
        return f"{len(cells)} settings (marked in the table)"
    return prose_list(cell.in_prose for cell in cells)


def nearest_cell(cells: Sequence[SweepCell], targets: Sequence[Target]) -> str:
    """Name the cell that came nearest to the targets, with the figures by which it missed."""

    def distance(cell: SweepCell) -> float:
        values = (Estimate(each.value.estimate.value) for each in cell.judgements)
        return math.hypot(*map(overhang, values, targets))

    nearest = min(cells_with_status(cells, MISSED), key=distance)
    missed = [each for each in nearest.judgements if each.status == MISSED]
    figures = prose_list(map(figure_phrase, missed))
    if len(targets) == 1:
        figures = f"{figure_text(missed[0].value, missed[0].metric)} {missed[0].metric.unit_words}"
    return f"The nearest was {nearest.in_prose}, with {figures}."
