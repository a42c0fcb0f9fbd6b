"""A sweep's cells: their metrics, which meet the targets, and how far each metric ranges."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from reports.metrics import (
    METRICS,
    Band,
    Metric,
    all_alike,
    best_player,
    measure_all,
    picked_win_rate,
)
from reports.page import Estimate
from reports.stats.estimates import Statistic, win_rate
from reports.stats.verdicts import HIGHER, SAME, UNDECIDED, Claim, claim, verdicts
from reports.studies.common import setting
from simulator.results.saved_study import PlayedTable, SavedStudy
from simulator.results.tags import Json

SURELY, PERHAPS, UNMEASURED, NO = "surely", "perhaps", "unknown", "no"
WIN_RATE = "win_rate"

# The table size may be what is swept, so the starter's edges stand in for the starter's wins.
SWEPT = [m for m in METRICS.values() if all(m.name != other.restates for other in METRICS.values())]


@dataclass(frozen=True)
class Swept:
    """One combination of settings."""

    settings: Json
    table: PlayedTable
    metrics: dict[str, Statistic]

    def __str__(self) -> str:
        return ", ".join(setting(key, value) for key, value in self.settings.items())

    def meets(self, targets: Sequence[Json]) -> str:
        found = {meets(self.metrics[target["metric"]].estimate, target) for target in targets}
        return next((level for level in (NO, UNMEASURED, PERHAPS) if level in found), SURELY)


def meets(estimate: Estimate, target: Json) -> str:
    if estimate.value is None:
        return UNMEASURED
    if estimate.low is None or estimate.high is None:
        return PERHAPS
    least = -math.inf if target["low"] is None else target["low"]
    most = math.inf if target["high"] is None else target["high"]
    if estimate.high < least or estimate.low > most:
        return NO
    return SURELY if least <= estimate.low and estimate.high <= most else PERHAPS


def read_cells(record: SavedStudy) -> list[Swept]:
    mains = [table for table in record.tagged(role="main") if table.tally.deals]
    # Skill has to mean one thing along a curve: skill tables count only if every cell needs one.
    beside = {table.tags["cell"]: table for table in record.tagged(role="skill")}
    beside = beside if all(map(all_alike, mains)) else {}
    cells = []
    for main in mains:
        skill_table = beside.get(main.tags["cell"])
        strong_wins = (
            win_rate(skill_table.tally, 0)
            if skill_table
            else picked_win_rate(main, best_player(main))
        )
        cells.append(Swept(main.tags["settings"], main, measure_all(record, main, strong_wins)))
    return cells


@dataclass(frozen=True)
class Response:
    """How one metric responds: its value in each cell, and the verdict on its whole range."""

    metric: Metric
    values: list[Statistic]
    verdict: str

    @property
    def ends(self) -> tuple[int, int]:
        return extremes(self.values)

    @property
    def size(self) -> float:
        if self.verdict != HIGHER:
            return 0.0
        return self.metric.matters.steps(*(self.values[cell].value for cell in self.ends))


def extremes(values: Sequence[Statistic]) -> tuple[int, int]:
    known = [cell for cell, value in enumerate(values) if value.known]
    return min(known, key=lambda k: values[k].value), max(known, key=lambda k: values[k].value)


def range_claim(values: Sequence[Statistic], band: Band) -> Claim:
    """The extremes were picked from every pair of cells, so the p-value pays for them all."""
    if len(values) < 2:
        return UNDECIDED, 1.0
    least, most = extremes(values)
    verdict, p_value = claim(values[least], values[most], band)
    pairs = len(values) * (len(values) - 1) / 2
    return verdict, p_value if verdict == SAME else min(1.0, p_value * pairs)


def swept_player(record: SavedStudy, cells: Sequence[Swept]) -> int | None:
    """The player whose win rate is followed: the one with a swept setting, or else the first."""
    sizes = {len(cell.table.players) for cell in cells}
    if len(sizes) != 1 or all(all_alike(cell.table) for cell in cells):
        return None
    owners = [axis["key"].split(".")[0] for axis in record.notes["axes"]]
    return next((int(owner) - 1 for owner in owners if owner.isdigit()), 0)


def responses(record: SavedStudy, cells: Sequence[Swept]) -> list[Response]:
    """For every metric that is known anywhere, in order of declaration."""
    curves = [(metric, [cell.metrics[metric.name] for cell in cells]) for metric in SWEPT]
    if (player := swept_player(record, cells)) is not None:
        wins = [win_rate(cell.table.tally, player) for cell in cells]
        curves.insert(0, (win_rate_metric(cells[0].table.names[player], player), wins))
    curves = [(metric, values) for metric, values in curves if any(v.known for v in values)]
    found = verdicts([range_claim(values, metric.matters) for metric, values in curves])
    return [Response(*curve, verdict) for curve, verdict in zip(curves, found, strict=True)]


def win_rate_metric(name: str, player: int) -> Metric:
    return Metric(
        WIN_RATE,
        "Skill",
        f"Wins of player {player + 1} ({name})",
        "The share of all games that this player wins.",
        "% of games",
        lambda seen: win_rate(seen.tally, player),
        Band(0.02),
        leads=True,
    )
