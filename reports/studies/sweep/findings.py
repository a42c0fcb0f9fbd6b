"""Says in sentences which metrics respond to the settings, and from what value to what."""

from collections.abc import Sequence
from math import comb

from reports.metrics import METRICS, Metric
from reports.page import Finding
from reports.stats.statistic import ALPHA, UNKNOWN, Statistic
from reports.stats.verdicts import HIGHER, SAME, change_claim
from reports.studies.axes import Axis, as_numbers, value_texts
from reports.studies.captions import setting_text
from reports.studies.sweep.cells import SweepCell, figure_text, setting_values
from reports.studies.sweep.players import strong_player_phrase
from reports.studies.sweep.responses import WIN_RATE, Response
from reports.studies.sweep.slugs import OVERVIEW, STRONG_PLAYER, grid_of
from reports.studies.sweep.unused import changes_no_game, unused_findings
from reports.wording import format_distinctly, format_exact_share, join_sentences
from simulator.config.values import written

MAX_FINDINGS = 5


def response_findings(
    cells: Sequence[SweepCell], axes: Sequence[Axis], responses: Sequence[Response]
) -> list[Finding]:
    """Say which settings changed no game, and then the main responses or why there are none."""
    unused = unused_findings(cells, axes)
    if main := main_responses(responses):
        return [*unused, *(response_finding(cells, axes, response) for response in main)]
    if len(cells) == 1:
        return [lone_cell_finding(cells[0])]
    if unused and changes_no_game(cells):
        return unused
    text = "Nothing is shown to change by enough to matter. More games might show something."
    if all(response.verdict == SAME for response in responses):
        text = "With these players, nothing that was measured changes by enough to matter."
    if any(cell.is_broken for cell in cells):
        text = "The settings cannot be compared in full, because the game breaks down."
    return [*unused, Finding(text, [OVERVIEW])]


def lone_cell_finding(cell: SweepCell) -> Finding:
    only, metric = f"Only {cell.in_prose} was played.", METRICS["minutes"]
    if cell.is_broken:
        return Finding(f"{only} The game breaks down there.", [OVERVIEW])
    minutes = figure_text(cell.metrics[metric.name], metric)
    text = f"{only} Its games took {minutes} minutes on average."
    return Finding(text, [grid_of(metric)], [metric.name])


def main_responses(responses: Sequence[Response]) -> list[Response]:
    """Choose at most one response that matters from each group of metrics, in reading order.

    A metric that leads its group is the first to get room. Stalls are read first, and then a
    player's wins.
    """

    def claim_to_room(response: Response) -> tuple[bool, float]:
        return response.metric.leads_group, response.importance

    def reading_order(response: Response) -> tuple[bool, bool, float]:
        name = response.metric.name
        return name != "unfinished", name != WIN_RATE, -response.importance

    by_group: dict[str, list[Response]] = {}
    for response in responses:
        if response.importance:
            by_group.setdefault(response.metric.group, []).append(response)
    chosen = [max(group, key=claim_to_room) for group in by_group.values()]
    return sorted(sorted(chosen, key=claim_to_room, reverse=True)[:MAX_FINDINGS], key=reading_order)


def response_finding(
    cells: Sequence[SweepCell], axes: Sequence[Axis], response: Response
) -> Finding:
    """Give a metric's two extremes, and then what holds of one setting across the other."""
    metric = response.metric
    trends = [trend_across(cells, response, *pair) for pair in (axes, axes[::-1]) if len(pair) == 2]
    if metric is METRICS["skill"]:
        extremes, grid = skill_extremes(cells, axes, response), STRONG_PLAYER
    else:
        extremes, grid = f"{headline(cells, axes, response)}.", grid_of(metric)
    names = [metric.name] if metric.name in METRICS else []
    return Finding(join_sentences(extremes, *trends), [grid], names)


def skill_extremes(cells: Sequence[SweepCell], axes: Sequence[Axis], response: Response) -> str:
    """Say where skill counts for most and for least, by the strong player's real win rates."""
    least, most = (cells[index] for index in response.extreme_cells)
    sentences, named = [], ""
    for lead, cell in (("Skill counts for most", most), ("It counts for least", least)):
        who = strong_player_phrase(cell, axes)
        wins = figure_text(cell.strong.win_rate, METRICS["skill"])
        fair = format_exact_share(cell.table.fair_share)
        subject = "the same player" if who == named else who
        sentences.append(
            f"{lead} at {cell.in_prose}, where {subject} wins {wins} of games (a fair share "
            f"is {fair})."
        )
        named = who
    return join_sentences(*sentences)


def headline(cells: Sequence[SweepCell], axes: Sequence[Axis], response: Response) -> str:
    """Say how far one metric ranges and between which cells. It serves as a title too."""
    metric = response.metric
    if not response.is_judged:
        return metric.label
    if response.verdict == SAME:
        return f"{metric.label}: hardly any change with these players"
    if response.verdict != HIGHER:
        return f"{metric.label}: no change is shown to matter"
    trend, start, end = trend_between_extremes(cells, axes, response)
    first, second = distinct_figures(response.values[start], response.values[end], metric)
    # Skill's unit is too long for the middle of a sentence, and some units only repeat the label.
    if metric is not METRICS["skill"]:
        first += f" {metric.unit_words.removeprefix(metric.label.lower()).lstrip()}"
    at_start, at_end = cells[start].in_prose, cells[end].in_prose
    return f"{metric.label}: {trend} {first.rstrip()} at {at_start} to {second} at {at_end}"


def distinct_figures(first: Statistic, second: Statistic, metric: Metric) -> tuple[str, str]:
    """Write two values as the grids do, or with more digits if they would read the same."""
    texts = figure_text(first, metric), figure_text(second, metric)
    return texts if texts[0] != texts[1] else format_distinctly(first, second, metric.is_rate)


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


def trend_across(cells: Sequence[SweepCell], response: Response, axis: Axis, other: Axis) -> str:
    """Compare the values that one setting has in a metric's extreme cells, across the other.

    There is a sentence only if the gap is shown to matter at every value of the other setting. The
    two values were picked from all pairs, so each p-value is multiplied by the number of pairs.
    """
    key, pairs = axis["key"], comb(len(axis["values"]), 2)
    low, high = (written(cells[index].settings[key], key) for index in response.extreme_cells)
    if low == high or len(other["values"]) < 2:
        return ""
    places = (setting_values(cell, [axis, other]) for cell in cells)
    values = dict(zip(places, response.values, strict=True))
    for fixed in value_texts(other):
        lower, higher = (values.get((end, fixed), UNKNOWN) for end in (low, high))
        claim = change_claim(lower, higher, response.metric.band)
        if claim.verdict != HIGHER or claim.p_value * pairs > ALPHA:
            return ""
    more = "skill counts for more" if response.metric is METRICS["skill"] else "it is higher"
    at_high, at_low = setting_text(key, high), setting_text(key, low)
    return f"For every value of {other['key']} tried, {more} at {at_high} than at {at_low}."
