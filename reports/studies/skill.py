"""Finds the strong player, whose win rate the `skill` metric is made from.

Where the players differ, it is whoever wins most. Where they are all alike, a study may play a
skill table as well, at which one strong player, the first, sits among weak ones.
"""

from collections.abc import Iterable
from dataclasses import replace

from reports.stats.estimates import win_rate
from reports.stats.statistic import UNKNOWN, Statistic
from simulator.results.saved_study import PlayedTable


def all_alike(table: PlayedTable) -> bool:
    """Say whether a table's players differ in name only."""
    return len({player.identity for player in table.players}) == 1


def best_player(table: PlayedTable) -> int:
    """Return the index of the player who won the most games."""
    return int(table.tally["player.wins"].sum(axis=0).argmax())


def best_player_win_rate(table: PlayedTable, chosen_at: PlayedTable) -> Statistic:
    """Measure, at `table`, the win rate of the player who won most at `chosen_at`.

    Luck may have helped that player to be chosen, so the bounds are widened. Among players who are
    all alike it could only have been luck, and the win rate is unknown.
    """
    if all_alike(table):
        return UNKNOWN
    return replace(win_rate(table.tally, best_player(chosen_at)), best_of=len(table.players))


def skill_table_win_rate(skill_table: PlayedTable) -> Statistic:
    """Measure the win rate of the strong player at a skill table."""
    return win_rate(skill_table.tally, 0)


def skill_lineup(skill_table: PlayedTable) -> str:
    """Say who sits at a skill table: "one tuned among casual players"."""
    strong, weak = skill_table.players[:2]
    return f"one {strong.name} among {weak.spec} players"


def skill_notes(lineups: Iterable[str]) -> list[str]:
    """Explain the skill tables in one sentence, given who sits at each, or in none if none do."""
    distinct = "; ".join(dict.fromkeys(lineups))
    if not distinct:
        return []
    return [
        f"Where all players are alike, reward for skill is measured at a further table: {distinct}."
    ]
