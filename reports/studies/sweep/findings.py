"""Says in sentences which metrics respond to the settings, and from what value to what."""

from collections.abc import Sequence

from reports.metrics import METRICS
from reports.stats.verdicts import HIGHER, SAME
from reports.studies.captions import setting_text
from reports.studies.sweep.cells import SweepCell, as_numbers
from reports.studies.sweep.responses import WIN_RATE, Response
from reports.studies.sweep.saved import Axis
from reports.wording import format_distinctly, format_value
from simulator.config.values import written

MAX_FINDINGS = 5


def response_findings(
    cells: Sequence[SweepCell], axes: Sequence[Axis], responses: Sequence[Response]
) -> list[str]:
    """Give a sentence for each of the main responses, or one that says why there are none."""
    if main := main_responses(responses):
        return [f"{headline(cells, axes, response)}." for response in main]
    if len(cells) == 1:
        minutes = format_value(cells[0].metrics["minutes"].estimate)
        return [f"Only {cells[0]} was played; its games took about {minutes} minutes."]
    if all(response.verdict == SAME for response in responses):
        return ["Nothing that was measured changes by enough to matter over these settings."]
    return ["Nothing is shown to change by enough to matter, but more games might show something."]


def main_responses(responses: Sequence[Response]) -> list[Response]:
    """Choose at most one response that matters from each group of metrics, in reading order.

    A metric that leads its group is the first to get room. A player's wins are read first.
    """

    def claim_to_room(response: Response) -> tuple[bool, float]:
        return response.metric.leads_group, response.importance

    by_group: dict[str, list[Response]] = {}
    for response in responses:
        if response.importance:
            by_group.setdefault(response.metric.group, []).append(response)
    chosen = [max(group, key=claim_to_room) for group in by_group.values()]
    kept = sorted(chosen, key=claim_to_room, reverse=True)[:MAX_FINDINGS]
    return sorted(kept, key=lambda each: (each.metric.name != WIN_RATE, -each.importance))


def headline(cells: Sequence[SweepCell], axes: Sequence[Axis], response: Response) -> str:
    """Say how far one metric ranges and between which settings. It serves as a title too."""
    metric = response.metric
    if response.verdict == SAME:
        return f"{metric.label}: hardly any change"
    if response.verdict != HIGHER:
        return f"{metric.label}: no change is shown to matter"
    trend, start, end = trend_between_extremes(cells, axes, response)
    first, second = format_distinctly(response.values[start], response.values[end], metric.is_rate)
    if metric is not METRICS["skill"]:  # Its unit is too long for the middle of a sentence.
        first += f" {metric.unit_words}"
    at_start, at_end, aside = str(cells[start]), str(cells[end]), ""
    if key := dominant_setting(cells, response):
        at_start, at_end = (setting_text(key, cells[k].settings[key]) for k in (start, end))
        aside = f"; {next(other for other in cells[0].settings if other != key)} matters less"
    return f"{metric.label}: {trend} {first} at {at_start} to {second} at {at_end}{aside}"


def trend_between_extremes(
    cells: Sequence[SweepCell], axes: Sequence[Axis], response: Response
) -> tuple[str, int, int]:
    """Choose the words that lead into a metric's two extremes, and the cell to quote first.

    If the extremes are at the two ends of a single numeric setting, the metric is said to go up or
    down as the setting rises. Otherwise it is simply quoted from its lowest to its highest.
    """
    lowest, highest = response.extreme_cells
    if len(axes) == 1 and as_numbers(axes[0]["values"]):
        x = as_numbers([cell.settings[axes[0]["key"]] for cell in cells])
        if x and {x[lowest], x[highest]} == {min(x), max(x)}:
            if x[lowest] < x[highest]:
                return "up from", lowest, highest
            return "down from", highest, lowest
    return "from", lowest, highest


def dominant_setting(cells: Sequence[SweepCell], response: Response) -> str | None:
    """Find which of two settings accounts for most of a metric's range, if either does.

    One does if, wherever it is held fixed, the other moves the metric by under a third as much.
    """
    keys = list(cells[0].settings)
    if len(keys) != 2:
        return None
    lowest, highest = (response.values[k].value for k in response.extreme_cells)
    for key in keys:
        by_setting: dict[str, list[float]] = {}
        for cell, statistic in zip(cells, response.values, strict=True):
            if statistic.known:
                by_setting.setdefault(written(cell.settings[key]), []).append(statistic.value)
        if all(max(each) - min(each) < (highest - lowest) / 3 for each in by_setting.values()):
            return key
    return None
