"""Judges how each metric responds to the settings: whether its range is wide enough to matter."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

from reports.metrics import METRICS, Metric
from reports.stats.estimates import win_rate
from reports.stats.statistic import UNKNOWN, Statistic
from reports.stats.verdicts import (
    HIGHER,
    SAME,
    UNDECIDED,
    Band,
    Claim,
    Verdict,
    change_claim,
    verdicts,
)
from reports.studies.axes import Axis
from reports.studies.learning import failures_at
from reports.studies.skill import all_alike
from reports.studies.sweep.cells import SweepCell
from reports.studies.sweep.players import player_name, swept_settings, wins_measure_skill
from reports.targets.wanted import Target, metric_of

WIN_RATE = "win_rate"  # The name of a metric that only a sweep has: one player's share of games.
MAX_FEATURED = 10

# The table size may be what is swept, so the starter's edges stand in for the starter's wins.
RESTATED_METRICS = {metric.restates for metric in METRICS.values()}
SWEPT_METRICS = [metric for metric in METRICS.values() if metric.name not in RESTATED_METRICS]


@dataclass(frozen=True)
class Response:
    """How one metric responds to the settings."""

    metric: Metric
    values: list[Statistic]  # One for each cell.
    verdict: Verdict  # On the change from its lowest cell to its highest: HIGHER if that matters.
    is_judged: bool = True  # One that is not is shown all the same, with no claim made of it.

    @property
    def extreme_cells(self) -> tuple[int, int]:
        return extreme_indices(self.values)

    @property
    def importance(self) -> float:
        """The size of the range in bands, for putting findings in order. 0 unless it matters."""
        if self.verdict != HIGHER:
            return 0.0
        lowest, highest = self.extreme_cells
        return self.metric.band.change_size(self.values[lowest].value, self.values[highest].value)


def extreme_indices(values: Sequence[Statistic]) -> tuple[int, int]:
    """Find the indices of the lowest and the highest of the known values."""
    known = [index for index, value in enumerate(values) if value.known]
    return min(known, key=lambda k: values[k].value), max(known, key=lambda k: values[k].value)


def measure_responses(
    cells: Sequence[SweepCell], axes: Sequence[Axis], judges_skill: bool
) -> list[Response]:
    """Judge every metric that has a range over the cells: a player's wins, and then the rest."""
    unfit = [] if judges_skill and wins_measure_skill(cells, axes) else [METRICS["skill"]]
    metrics = [metric for metric in SWEPT_METRICS if metric not in unfit]
    curves = [(metric, [cell.value(metric) for cell in cells]) for metric in metrics]
    if (player := followed_player(cells, axes)) is not None:
        wins = [
            UNKNOWN
            if cell.is_broken or failures_at(cell.table)
            else win_rate(cell.table.tally, player)
            for cell in cells
        ]
        curves.insert(0, (win_rate_metric(player_name(cells[0].table, player, axes), player), wins))
    fewest = min(2, len(cells))
    curves = [(metric, values) for metric, values in curves if count_known(values) >= fewest]
    judged = verdicts([range_claim(values, metric.band) for metric, values in curves])
    return [Response(*curve, verdict) for curve, verdict in zip(curves, judged, strict=True)]


def count_known(values: Sequence[Statistic]) -> int:
    return sum(value.known for value in values)


def range_claim(values: Sequence[Statistic], band: Band) -> Claim:
    """Test the change from the lowest value to the highest against a band.

    Those two were picked as the furthest apart of all pairs, so a claim that they differ has its
    p-value multiplied by the number of pairs (Bonferroni's correction).
    """
    if count_known(values) < 2:
        return Claim(UNDECIDED, 1.0)
    lowest, highest = extreme_indices(values)
    claim = change_claim(values[lowest], values[highest], band)
    if claim.verdict == SAME:
        return claim
    pairs = comb(count_known(values), 2)
    return Claim(claim.verdict, min(1.0, claim.p_value * pairs))


def followed_player(cells: Sequence[SweepCell], axes: Sequence[Axis]) -> int | None:
    """Choose whose win rate to follow: the player with a swept setting, or else the first.

    Nobody is followed if the tables or teams vary in size, or if the sides are always alike.
    """
    sizes = {(len(cell.table.players), cell.table.teams) for cell in cells}
    if len(sizes) != 1 or all(all_alike(cell.table.by_team) for cell in cells):
        return None
    return next((player for player, _ in swept_settings(axes)), 0)


def is_win_rate(metric: Metric) -> bool:
    return metric.name == WIN_RATE or metric.name.endswith(".wins")


def win_rate_metric(name: str, player: int) -> Metric:
    """Declare one player's win rate as a metric, so that it is judged and drawn like the others."""
    return Metric(
        name=WIN_RATE,
        group="Skill",
        label=f"Wins of player {player + 1}, {name}",
        definition="The share of all games that this player wins.",
        unit="% of games",
        measure=lambda inputs: win_rate(inputs.tally, player),
        band=Band(0.02),
        leads_group=True,
    )


def featured_responses(
    cells: Sequence[SweepCell], responses: Sequence[Response], targets: Sequence[Target]
) -> list[Response]:
    """Choose what to chart: the targets, then wins, playing time and skill, then the strongest."""
    by_name = {response.metric.name: response for response in responses}
    wanted = [target["metric"] for target in targets]
    for metric in [*map(metric_of, targets), METRICS["minutes"]]:  # Shown even if not judged.
        values = [cell.value(metric) for cell in cells]
        by_name.setdefault(metric.name, Response(metric, values, UNDECIDED, is_judged=False))
    by_importance = sorted(responses, key=lambda response: -response.importance)
    strongest = [response.metric.name for response in by_importance if response.importance]
    wins = [] if any(is_win_rate(by_name[name].metric) for name in wanted) else [WIN_RATE]
    names = dict.fromkeys([*wanted, *wins, "minutes", "skill", *strongest])
    return [by_name[name] for name in names if name in by_name][: max(MAX_FEATURED, len(wanted))]
