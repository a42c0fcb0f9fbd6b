"""Judges a table against targets, leaving out any figure that would mislead there."""

from collections.abc import Sequence

from reports.metrics import METRICS, Metric, MetricValues
from reports.page import Cell
from reports.playing_time import overrun
from reports.stats.estimates import win_rate
from reports.studies.learning import failures_at
from reports.studies.trouble import breaks_down
from reports.targets.phrases import overrun_label
from reports.targets.status import BROKEN, NOT_APPLICABLE, UNLEARNT, Judgement
from reports.targets.wanted import Target, metric_named, time_limit, value_named
from reports.wording import estimate_cell, format_frequency
from simulator.results.saved_study import PlayedTable


def judge(
    targets: Sequence[Target],
    table: PlayedTable,
    metrics: MetricValues,
    skill_table: PlayedTable | None = None,
) -> list[Judgement]:
    """Judge a table against each target. `skill_table` is the one beside it, if it has one."""
    judgements, is_broken = [], breaks_down(table)
    for target in targets:
        metric = metric_named(target["metric"])
        left_out = why_left_out(metric, table, skill_table or table, is_broken)
        value = value_named(metric.name, table, metrics)
        judgements.append(Judgement(target, metric, value, left_out))
    return judgements


def wins_cell(table: PlayedTable, player: int) -> Cell:
    """Give a player's share of the games, unless the table is too small to seat them."""
    if player >= len(table.players):
        return Cell(NOT_APPLICABLE)
    return estimate_cell(win_rate(table.tally, player).estimate, percent=True)


def overrun_cells(targets: Sequence[Target], tables: Sequence[PlayedTable]) -> list[Cell]:
    """Give a heading, and each table's share of games that overrun the time wanted, if one is."""
    if (limit := time_limit(targets)) is None:
        return []
    shares = (
        Cell(BROKEN) if breaks_down(each) else estimate_cell(overrun(each, limit).estimate, True)
        for each in tables
    )
    return [Cell(overrun_label(targets)), *shares]


def overrun_sentence(targets: Sequence[Target], table: PlayedTable, where: str) -> str:
    """Say how many games take longer than is wanted, which an average that is on target hides."""
    limit = time_limit(targets)
    if limit is None or not (share := overrun(table, limit)).known:
        return ""
    how_many = format_frequency(share.estimate, "game")
    return f"Games vary in length: with {where}, play runs over {limit:g} minutes in {how_many}."


def why_left_out(
    metric: Metric, table: PlayedTable, skill_table: PlayedTable, is_broken: bool
) -> str:
    """Say why a metric's value at a table would mislead, or return nothing if it would not."""
    if not metric.applies(table):
        return NOT_APPLICABLE
    if is_broken and metric.group != METRICS["unfinished"].group:
        return BROKEN
    return UNLEARNT if failures_at(skill_table if metric.name == "skill" else table) else ""
