"""How often each `when` rule of a TOML strategy applied, over all of a study's tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pandas as pd

from reports.frames import frame
from reports.page import Block, Cell, Estimate, Grid
from reports.wording import cell, count_cell, counted, player_cell
from simulator.results.saved_study import PlayedTable
from simulator.results.tags import Json


@dataclass(frozen=True)
class WhenRules:
    rows: list[Json]

    @classmethod
    def at(cls, tables: Sequence[PlayedTable]) -> Self:
        names: dict[str, str] = {}  # Players who differ in name only are counted together.
        rows: dict[tuple[str, int, str], Json] = {}
        for table in tables:
            for seat, player in enumerate(table.players):
                name = names.setdefault(player.identity, player.name)
                for index, when in enumerate(player.when_rules):
                    blank = {"name": name, "rule": index + 1, "when": when}
                    row = rows.setdefault((name, index, when), blank | {"fired": 0, "decisions": 0})
                    row["fired"] += int(table.tally["when.fired"][seat, index])
                    row["decisions"] += int(table.tally["when.decisions"][seat])
        return cls(list(rows.values()))

    def frame(self) -> pd.DataFrame:
        return frame(self.rows, ["name", "rule", "when", "fired", "decisions"])

    def warnings(self) -> list[str]:
        return [
            f"Rule {row['rule']} of {row['name']} (when {row['when']}) never applied in "
            f"{counted(row['decisions'], 'decision')}, so it had no effect. Check its condition."
            for row in self.rows
            if row["decisions"] and not row["fired"]
        ]

    def blocks(self) -> list[Block]:
        rows = [
            [
                player_cell(row["name"]),
                count_cell(row["rule"]),
                Cell(row["when"]),
                count_cell(row["fired"]),
                cell(Estimate(row["fired"] / row["decisions"] if row["decisions"] else None), True),
            ]
            for row in self.rows
        ]
        columns = ["Strategy", "Rule", "When", "Applied", "Share of decisions"]
        caption = "A rule applies at a decision if its condition holds for any move on offer."
        return [Grid("When rules", columns, rows, caption, in_terminal=True)] if rows else []
