"""Reports how often each clause of a TOML strategy applied, over all of a study's tables.

Users know a clause as a "when rule", so the page and the JSON call it that.
"""

from collections.abc import Sequence
from typing import TypedDict

import pandas as pd

from reports.analysis import to_frame
from reports.page import Cell, Grid
from reports.stats.statistic import Estimate
from reports.studies.naming import namesake_key
from reports.wording import count_cell, counted, estimate_cell, player_cell
from simulator.results.saved_study import PlayedTable


class ClauseRow(TypedDict):
    """How often one clause of one strategy applied."""

    name: str  # The player's.
    rule: int  # The clause's number in its file, from 1.
    when: str  # Its condition.
    fired: int  # The decisions at which the condition held for some move.
    decisions: int


def clause_rows(tables: Sequence[PlayedTable]) -> list[ClauseRow]:
    """Add up each clause's counts. The copies of a player are counted together."""
    first_names: dict[tuple[str, str], str] = {}
    rows: dict[tuple[str, int, str], ClauseRow] = {}
    for table in tables:
        for position, player in enumerate(table.players):
            name = first_names.setdefault(namesake_key(player), player.name)
            for index, condition in enumerate(player.when_rules):
                blank = ClauseRow(name=name, rule=index + 1, when=condition, fired=0, decisions=0)
                row = rows.setdefault((name, index, condition), blank)
                row["fired"] += int(table.tally["when.fired"][position, index])
                row["decisions"] += int(table.tally["when.decisions"][position])
    return list(rows.values())


def clause_frame(clauses: Sequence[ClauseRow]) -> pd.DataFrame:
    return to_frame(clauses, ["name", "rule", "when", "fired", "decisions"])


def clause_warnings(clauses: Sequence[ClauseRow]) -> list[str]:
    """Warn of each clause that never applied, since its condition is probably a mistake."""
    return [
        f"Rule {clause['rule']} of {clause['name']} (when {clause['when']}) never applied in "
        f"{counted(clause['decisions'], 'decision')}, so it had no effect. Check its condition."
        for clause in clauses
        if clause["decisions"] and not clause["fired"]
    ]


def clause_grid(clauses: Sequence[ClauseRow]) -> Grid:
    columns = ["Strategy", "Rule", "When", "Applied", "Share of decisions"]
    rows = [clause_cells(clause) for clause in clauses]
    caption = "A rule applies at a decision if its condition holds for any move on offer."
    return Grid("When rules", columns, rows, caption, in_terminal=True, csv="when_rules")


def clause_cells(clause: ClauseRow) -> list[Cell]:
    """Make one clause's row of the grid."""
    share = clause["fired"] / clause["decisions"] if clause["decisions"] else None
    return [
        player_cell(clause["name"]),
        count_cell(clause["rule"]),
        Cell(clause["when"]),
        count_cell(clause["fired"]),
        estimate_cell(Estimate(share), percent=True),
    ]
