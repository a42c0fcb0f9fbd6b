"""A sweep's charts: curves of each featured metric, and a heatmap where two settings are swept."""

from collections.abc import Sequence
from dataclasses import dataclass

from reports.metrics import METRICS, Metric
from reports.page import Block, Curves, Estimate, Heatmap, Outline, Series
from reports.studies.axes import Axis, SettingValue, as_numbers, value_texts
from reports.studies.captions import setting_text
from reports.studies.sweep.cells import SweepCell, left_out_notes, setting_values
from reports.studies.sweep.findings import headline
from reports.studies.sweep.players import strong_players_note
from reports.studies.sweep.responses import Response, is_win_rate
from reports.studies.sweep.slugs import chart_of
from reports.studies.sweep.targets import cells_with_status
from reports.targets.phrases import ReferenceLine, ShadedBand, target_guides
from reports.targets.status import PERHAPS, SURELY
from reports.targets.wanted import Target
from reports.wording import estimate_cell, join_sentences, metric_axis
from simulator.config.values import written

MAX_CURVES = 6  # In one chart. A second setting with more values than this gets only the heatmap.


@dataclass(frozen=True)
class Surface:
    """One metric's values over the swept settings, ready to be drawn either way."""

    metric: Metric
    title: str
    caption: str
    axes: list[Axis]  # The one with more values is first, and runs across the chart.
    estimates: dict[tuple[str, ...], Estimate]  # By each axis's value, as text to be hashable.
    fair_share: float | None  # Only a player's win rate has one.

    def at(self, *values: SettingValue) -> Estimate:
        """Look up the cell with these values of the axes. One not yet played is unknown."""
        keys = (axis["key"] for axis in self.axes)
        return self.estimates.get(tuple(map(written, values, keys)), Estimate())


def response_charts(
    cells: Sequence[SweepCell],
    axes: Sequence[Axis],
    featured: Sequence[Response],
    targets: Sequence[Target],
) -> list[Block]:
    """Draw each featured metric as a heatmap, as curves, or as both."""
    charts: list[Block] = []
    for response in featured:
        if not any(value.known for value in response.values):
            continue
        surface = surface_of(cells, axes, response)
        if len(axes) == 2:
            charts.append(heatmap_chart(surface, target_outlines(cells, surface.axes, targets)))
        if len(axes) == 1 or len(surface.axes[1]["values"]) <= MAX_CURVES:
            charts.append(curves_chart(surface, targets))
    return charts


def surface_of(cells: Sequence[SweepCell], axes: Sequence[Axis], response: Response) -> Surface:
    """Arrange one metric's values by the settings of their cells."""
    longest_first = sorted(axes, key=lambda axis: -len(axis["values"]))
    estimates = {
        setting_values(cell, longest_first): statistic.estimate
        for cell, statistic in zip(cells, response.values, strict=True)
    }
    fair_share = cells[0].table.fair_share if is_win_rate(response.metric) else None
    title = headline(cells, axes, response)
    caption = caption_of(cells, axes, response.metric)
    return Surface(response.metric, title, caption, longest_first, estimates, fair_share)


def caption_of(cells: Sequence[SweepCell], axes: Sequence[Axis], metric: Metric) -> str:
    """Define a metric, name its strong player if it has one, and account for any gaps."""
    strong = strong_players_note(cells, axes) if metric is METRICS["skill"] else ""
    gaps = (f"It is not drawn where {why}." for why in left_out_notes(cells, [metric]).values())
    return join_sentences(metric.definition, strong, *gaps)


def curves_chart(surface: Surface, targets: Sequence[Target]) -> Curves:
    """Draw a metric against the first axis. Numbers are put in order, and words left as given."""
    metric, across = surface.metric, surface.axes[0]
    numbers = as_numbers(across["values"])
    x = sorted(numbers) if numbers else value_texts(across)
    reference, band = guides(surface, targets)
    return Curves(
        slug=chart_of(metric),
        title=surface.title,
        alt=f"{metric.label} against {across['key']}, with 95% bands. {surface.title}.",
        caption=surface.caption,
        percent=metric.is_rate,
        x=x,
        series=curve_series(surface, x),
        x_axis=across["key"],
        y_axis=metric_axis(metric),
        reference=reference,
        band=band,
    )


def curve_series(surface: Surface, x: Sequence[SettingValue]) -> list[Series]:
    """Make a single curve, or one for each value of the second axis if there is one."""
    if len(surface.axes) == 1:
        return [Series(surface.metric.label, [surface.at(value) for value in x])]
    second = surface.axes[1]
    return [
        Series(setting_text(second["key"], fixed), [surface.at(value, fixed) for value in x])
        for fixed in second["values"]
    ]


def guides(
    surface: Surface, targets: Sequence[Target]
) -> tuple[ReferenceLine | None, ShadedBand | None]:
    """Choose the line and the band behind the curves, to mark a fair share or a target.

    A target with both ends is a band. One with an open end is a line, in place of the fair share.
    """
    metric, reference, band = surface.metric, None, None
    if surface.fair_share:
        reference = (surface.fair_share, "fair share")
    elif metric.restates or metric is METRICS["skill"]:  # These are measured from a fair share.
        reference = (0, "fair share")
    elif metric is METRICS["starting_advantage"]:
        reference = (0, "no advantage")
    for target in targets:
        if target["metric"] == metric.name:
            line, strip = target_guides(target)
            reference, band = line or reference, strip or band
    return reference, band


def target_outlines(
    cells: Sequence[SweepCell], axes: Sequence[Axis], targets: Sequence[Target]
) -> list[Outline]:
    """Frame the cells that meet all the targets. The first of the axes runs across."""
    if not targets:
        return []
    columns, rows = map(value_texts, axes)
    wanted, outlines = "all targets" if len(targets) > 1 else "the target", []
    for status in (SURELY, PERHAPS):
        meeting = cells_with_status(cells, status)
        places = (setting_values(cell, axes) for cell in meeting)
        if framed := [(rows.index(y), columns.index(x)) for x, y in places]:
            outlines.append(Outline(f"{status} meets {wanted}", framed, dashed=status == PERHAPS))
    return outlines


def heatmap_chart(surface: Surface, outlines: list[Outline]) -> Heatmap:
    """Draw a metric over two settings."""
    metric, (across, down) = surface.metric, surface.axes
    rows = [[surface.at(x, y) for x in across["values"]] for y in down["values"]]
    return Heatmap(
        slug=f"{chart_of(metric)}-grid",
        title=surface.title,
        alt=f"{metric.label} for each {across['key']} and {down['key']}. {surface.title}.",
        caption=surface.caption,
        percent=metric.is_rate,
        rows=value_texts(down),
        columns=value_texts(across),
        values=[[estimate.value for estimate in row] for row in rows],
        texts=[[estimate_cell(estimate, metric.is_rate).text for estimate in row] for row in rows],
        row_axis=down["key"],
        column_axis=across["key"],
        scale=metric_axis(metric),
        centre=surface.fair_share,
        outlines=outlines,
    )
